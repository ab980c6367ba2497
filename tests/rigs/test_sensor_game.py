"""Magnets, the real firmware in MicroPython, a pty, the real serial driver, the decoder and a table: one whole game."""

from contextlib import closing
from dataclasses import replace
from random import Random

from benchmarks.sensor_games import plays, taps
from companion.devices import sensor_link
from companion.devices.rig import SensorSettings
from companion.devices.sensor_link import FakeLink, open_link
from companion.record import events as ev
from companion.record.journal import Journal
from companion.record.settings import Settings
from companion.sensors.reader import SensorReader
from companion.sim.magnets import SimSensors
from companion.sim.players import Players
from companion.sources.sensors import SensorSource
from companion.table.table import Table
from tests.standins.board import Cable, Pico
from tests.standins.waiting import eventually

SCANS = 4  # of each scene


class Wire:
    """Carries one scan at a time from the magnets to the driver, so that the game runs on the players' clock."""

    def __init__(self, cable, link):
        self.cable, self.link, self.pico = cable, link, Pico()
        self.corrupted = 0
        self._random = Random(1)

    def carry(self, voltages):
        if self.pico is None:
            return None
        if self._random.random() < 0.05:
            line = bytearray(self.pico.scan(voltages))
            line[self._random.randrange(14, 520)] ^= 1 << self._random.randrange(8)
            self.cable.send(bytes(line) + self._random.randbytes(20))
            self.corrupted += 1
        arrived = eventually(lambda: self.cable.send(self.pico.scan(voltages)) or self.link.read(0.5))
        return replace(arrived, t=voltages.t)

    def pull_out(self):
        self.close()
        assert eventually(lambda: self.link.problem) == sensor_link.UNPLUGGED

    def plug_in(self):
        self.pico = Pico()
        self.cable.plug_in()

    def close(self):
        if self.pico:
            self.pico.close()
        self.pico = None
        self.cable.pull_out()


def game_with_tall_stacks():
    for seed in range(50):
        players = Players(seed, script={6: "illegal"})
        moments = list(players.moments())
        if max(abs(count) for moment in moments for count in moment.scene.layout.places) >= 7:
            return players, moments
    raise AssertionError("nobody stacked seven checkers")


def test_a_game_is_refereed_through_the_real_firmware(tmp_path, monkeypatch):
    monkeypatch.setattr(sensor_link, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(sensor_link, "SILENCE_SECONDS", 60)
    (players, moments), board = game_with_tall_stacks(), SimSensors(seed=0)
    truth = [event for moment in moments for event in moment.truth]
    untapped = taps(truth, players.seating)
    (illegal,) = [event for event in truth if isinstance(event, ev.IllegalPlay)]
    unplugged = [event.t for event in truth if isinstance(event, ev.Rolled)][10] + 1  # a play is made meanwhile

    def readings():
        for moment in moments:
            if wire.pico and unplugged <= moment.t < unplugged + 2:
                wire.pull_out()
            elif not wire.pico and moment.t >= unplugged + 2:
                wire.plug_in()
            for scan in range(SCANS):
                yield wire.carry(board.read(moment.scene, moment.t + moment.seconds * scan / SCANS))

    cable, statuses = Cable(tmp_path / "pico"), set()
    with (
        open_link(SensorSettings(port=str(cable.port))) as link,
        closing(Wire(cable, link)) as wire,
        Journal(tmp_path) as journal,
    ):
        source = SensorSource(FakeLink(readings()), SensorReader(board.calibrated()))
        with Table(source, journal, Settings(length=1)) as table:
            while table.step():
                statuses.add(table.snapshot.status)
                while untapped and untapped[0][0] <= source.now:
                    table.submit(untapped.pop(0)[1])
        events, match = journal.events(table.snapshot.match_id), journal.match(table.snapshot.match_id)

    assert plays(match) == plays(players.match) and match.games[0].result == players.match.games[0].result
    assert match.games[0].result.how == "played"
    assert [event.position for event in events if isinstance(event, ev.IllegalPlay)] == [illegal.position]
    assert not any(isinstance(event, ev.Question | ev.Warned | ev.Lost) for event in events)
    assert "sensors_lost" in statuses and table.snapshot.status != "sensors_lost"
    assert wire.corrupted >= link.lines.missed > 20
