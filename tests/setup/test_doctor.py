import json
from functools import partial
from itertools import count

import numpy as np
import pytest
from typer.testing import CliRunner

from calibration.geometry import Geometry
from calibration.profile import Profile
from calibration.sensors import START
from companion.cli.main import app
from companion.devices import clock
from companion.devices.camera import FakeCamera, Frame
from companion.devices.panel import open_panel
from companion.devices.rig import Rig, SensorSettings, rig_path, sensor_profile_path
from companion.devices.sensor_lines import LineReader
from companion.devices.sensor_link import FakeLink
from companion.record.folders import profile_path
from companion.setup import doctor
from companion.sighting import Layout
from companion.sim.camera import SimCamera
from companion.sim.magnets import SimSensors
from companion.sim.scene import Scene
from tests.standins.pins import Pins

OPENING = Scene(Layout(tuple(START.tolist())))
NO_CAMERA = {"source": "none"}


@pytest.fixture(autouse=True)
def install(tmp_path, monkeypatch):
    """A machine with no GPIO and no programs, but for those that a test installs."""
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "there-is-none")
    monkeypatch.setattr(clock, "MODEL", tmp_path / "model")
    monkeypatch.setattr(doctor, "SIGNAL_SECONDS", 0)

    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return install


def findings(part, buttons=False, prompt=print, **settings):
    found = doctor.examine(Rig(**{"camera": NO_CAMERA} | settings), buttons, prompt)
    return [f"{finding.verdict}: {finding.text}" for finding in found if finding.part == part]


def test_the_exit_status_tells_of_a_fault_and_the_other_parts_are_still_tried():
    rig_path().write_text('camera.source = "none"')
    assert CliRunner().invoke(app, ["doctor"]).exit_code == 0
    rig_path().write_text('camera.source = "pi"')
    done = CliRunner().invoke(app, ["doctor", "--json"])
    found = {line["part"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert done.exit_code == 1 and found["camera"]["verdict"] == "fault"
    assert "apt install rpicam-apps" in found["camera"]["text"] and found["panel"]["verdict"] == "note"


@pytest.mark.parametrize(("flags", "text"), [("0", "ok: Power"), ("50000", "power supply"), ("80000", "heat sink")])
def test_a_pi_s_power_and_heat(install, flags, text):
    clock.MODEL.write_text("Raspberry Pi 5 Model B")
    install("vcgencmd", f"echo throttled=0x{flags}")
    install("systemctl", "echo active")
    found = findings("system")
    assert "systemctl stop companion" in found[0] and text in found[-1]
    assert "python3-lgpio" in findings("panel")[0]


def test_a_folder_that_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "file"))
    assert findings("storage")[0].startswith("fault: Cannot write")


def test_a_journal_that_would_keep_the_table_from_starting(tmp_path):
    assert findings("storage")[-1] == "ok: The journal is sound."
    (tmp_path / "journal.sqlite").write_bytes(b"not a database" * 100)
    assert findings("storage")[-1].startswith("fault: The journal")


@pytest.mark.parametrize(("name", "why"), [("club", "no profile 'club'"), ("default", "of a dice tray")])
def test_a_profile_that_would_keep_the_table_from_starting(monkeypatch, name, why):
    tray = Geometry.through(((0, 0), (300, 0), (300, 200), (0, 200)), (320, 240))
    Profile("default", tray, tray=True).save(profile_path("default"))
    camera = FakeCamera(Frame(np.zeros((240, 320, 3), np.uint8), t) for t in count(0, 0.1))
    monkeypatch.setattr(doctor, "open_camera", lambda settings: camera)
    assert why in findings("camera", camera={"profile": name})[-1]


def test_crossed_and_dead_buttons_are_told_apart(monkeypatch):
    pins = Pins()
    monkeypatch.setattr(doctor, "open_panel", partial(open_panel, pin_factory=pins.factory))
    monkeypatch.setattr(doctor, "BUTTON_SECONDS", 0.01)
    wired = {"Press turn_top.": "turn_top", "Press turn_bottom.": "undo", "Press confirm.": "confirm"}
    found = findings("panel", buttons=True, prompt=lambda text: text in wired and pins.press(wired[text]))
    assert [finding.split(":")[0] for finding in found] == ["ok", "ok", "fault", "ok", "fault"]
    assert "That was undo" in found[2] and "GPIO 19" in found[4]
    assert all(pins[light].rises for light in ("green", "amber", "red"))


def test_a_voice_that_is_missing_or_has_no_speaker(install):
    speak = {"speak": True}
    assert "apt install espeak-ng" in findings("voice", voice=speak)[0]
    install("espeak-ng", "echo error: No such file or directory >&2")
    assert "aplay -l" in findings("voice", voice=speak)[0]
    install("espeak-ng", "true")
    assert findings("voice", voice=speak)[0].startswith("ok")


def test_the_sensor_board_uncalibrated_sound_and_with_a_dead_sensor(monkeypatch):
    board = SimSensors(1)
    link = FakeLink(board.read(OPENING, t) for t in count(0, 1 / 15))
    link.lines = LineReader()
    monkeypatch.setattr(doctor, "open_link", lambda settings: link)
    assert "not calibrated" in findings("sensors", checkers="sensors")[-1]
    board.calibrated().save(sensor_profile_path(SensorSettings()))
    rate, felt = findings("sensors", checkers="sensors")
    assert rate.startswith("ok: 15 scans") and "15 dark and 15 light" in felt
    board.dead, link.lines.damaged = {17}, 9
    cable, dead, _ = findings("sensors", checkers="sensors")
    assert "shorter USB cable" in cable and "multiplexer 1 channel 1" in dead


@pytest.mark.parametrize(("light", "fps", "verdicts"), [(1, 10, "ok ok"), (1, 2, "fault ok"), (0, 10, "ok fault")])
def test_the_camera_s_rate_and_view(monkeypatch, light, fps, verdicts):
    picture = SimCamera(1, plain=True).draw(Scene(OPENING.layout, light=light))
    camera = FakeCamera(Frame(picture, t) for t in count(0, 1 / fps))
    monkeypatch.setattr(doctor, "open_camera", lambda settings: camera)
    found = findings("camera", camera={})
    assert [finding.split(":")[0] for finding in found[:2]] == verdicts.split(), found
