"""A film behind OpenCV's real `VideoCapture`, the USB driver, and a table wired as `run` wires it: one game."""

from benchmarks.sensor_games import plays
from companion.devices import live
from companion.devices.rig import Rig
from companion.record import events as ev
from companion.record.journal import Journal
from companion.record.settings import Settings
from companion.sim.camera import SimCamera
from companion.sim.players import Players, frames
from companion.table.wiring import open_table
from tests.standins.webcam import StandInWebcam

FPS = 6


def test_a_game_is_refereed_live_from_a_webcam_that_is_plugged_in_late(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    monkeypatch.setattr(live, "RETRY_SECONDS", 0.02)
    settings = Settings(length=3)
    players = Players(seed=1, settings=settings, script={2: "cock", 3: "illegal", 5: "double_pass"})
    moments = []
    for moment in players.moments():
        moments.append(moment)
        if any(isinstance(event, ev.Passed) for event in moment.truth):
            break
    lens = SimCamera(1, (1280, 720), plain=True)
    webcam = StandInWebcam(tmp_path / "usb", monkeypatch, (lens.draw(scene) for _, scene in frames(moments, FPS)), FPS)
    webcam.keep_in_step(monkeypatch)
    rig, heard = Rig(camera={"source": "987", "fps": FPS}, panel={"enabled": False}), []

    with Journal(tmp_path) as journal:
        with open_table(rig, journal, corners=lens.corners, settings=settings) as table:
            table.subscribe(lambda snapshot, events: heard.extend(event.type for event in events))
            table.step()
            assert table.snapshot.status == "camera_lost"
            webcam.plug_in()
            for _ in range(webcam.frames):
                webcam.turns.release()
                table.step(60)
            assert table.snapshot.status == "watching"
            webcam.device.unlink()
            webcam.turns.release()
        match = journal.match(table.snapshot.match_id)

    assert (heard.count("throw_rejected"), heard.count("illegal_play")) == (1, 1)
    assert plays(match) == plays(players.match) and match.games[0].result == players.match.games[0].result
