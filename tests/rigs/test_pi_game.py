"""A stand-in `rpicam-vid` process, the real vision and referee, and gpiozero's mock pins: one game."""

from functools import partial

from benchmarks.sensor_games import plays
from companion.devices import rpicam
from companion.devices.camera import FakeCamera, Frame
from companion.devices.cameras import open_camera
from companion.devices.panel import TUNES, open_panel
from companion.devices.rig import CameraSettings, PanelSettings
from companion.record import events as ev
from companion.record.journal import Journal
from companion.record.settings import Settings
from companion.sim.camera import SimCamera
from companion.sim.players import Players, frames
from companion.sources.camera import CameraSource
from companion.table.table import Table
from companion.vision.watcher import Watcher
from tests.standins.picam import StandInCamera
from tests.standins.pins import Pins
from tests.standins.waiting import eventually


def test_a_game_is_refereed_from_the_pi_camera_to_the_pins(tmp_path, monkeypatch):
    monkeypatch.setattr(rpicam, "STALL_SECONDS", 60)
    settings = Settings(length=3)
    players = Players(seed=1, settings=settings, script={2: "cock", 3: "illegal_stands", 5: "double_pass"})
    moments = []
    for moment in players.moments():
        moments.append(moment)
        if any(isinstance(event, ev.Passed) for event in moment.truth):
            break
    lens, picam, pins = SimCamera(1, (1280, 720), plain=True), StandInCamera(tmp_path / "picam", monkeypatch), Pins()
    picam.set("in_step")

    def filmed():
        """One frame at a time through the process, so that the game runs on the players' clock."""
        for t, scene in frames(moments, fps=6):
            picam.show(lens.draw(scene))
            yield Frame(eventually(camera.read).picture, t)

    def sounded(signal):
        notes = [hertz for hertz, _ in TUNES[signal] if hertz]
        return eventually(lambda: pins["buzzer"].notes[-len(notes) :] == notes)

    heard, calls = [], []
    with open_camera("pi", CameraSettings(lock=False)) as camera, Journal(tmp_path) as journal:
        camera.read()
        source = CameraSource(FakeCamera(filmed()), Watcher(corners=lens.corners))
        panel = partial(open_panel, PanelSettings(hold_seconds=0.5), pin_factory=pins.factory)
        with Table(source, journal, settings, panel) as table:
            table.subscribe(lambda snapshot, events: heard.extend(events))
            while (greens := pins["green"].rises, table.step())[1]:
                news = {event.type for event in heard}
                heard.clear()
                if "throw_rejected" in news:
                    assert sounded("void") and eventually(lambda: pins.lit == ["red"])
                    calls.append("void")
                elif "illegal_play" in news:
                    assert sounded("illegal") and pins.lit == ["red"]
                    calls.append("illegal")
                    pins.press("confirm")
                elif news & {"roll", "play", "illegal_stood"}:
                    assert pins["green"].rises > greens and not pins["red"].state
                    calls += news & {"illegal_stood"}
                    assert "roll" not in news or "illegal_stood" not in news  # the button did it, not the next throw
            pins["confirm"].drive_low()
            assert eventually(lambda: table.shutdown_asked)
        match = journal.match(table.snapshot.match_id)

    assert calls == ["void", "illegal", "illegal_stood"] and pins["amber"].rises == 0
    assert plays(match) == plays(players.match) and match.games[0].result == players.match.games[0].result
