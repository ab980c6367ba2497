import json
from itertools import count, islice

import numpy as np
import pytest
from typer.testing import CliRunner

from calibration.sensors import START, SensorError, SensorProfile
from calibration.sensors_board import SENSORS, UNDER, Build
from companion.cli.main import app
from companion.devices.rig import SensorSettings, sensor_profile_path
from companion.devices.sensor_link import FakeLink
from companion.errors import BadInput
from companion.sensors.reader import SensorReader, load_sensor_profile
from companion.setup.sensor_guide import calibrate_sensors, watch_sensors
from companion.sighting import Layout
from companion.sim.magnets import SimSensors
from companion.sim.scene import Scene

OPENING = Layout(tuple(START.tolist()))


class Maker:
    """Does to a simulated board what the guide asks, with a mistake if one is given."""

    def __init__(self, board, set_ups=(OPENING,)):
        self.board, self.told = board, []
        self._layout, self._sliding, self._set_ups = Layout(), iter(()), iter(set_ups)
        self.link = FakeLink(self._scan(t) for t in count(0, 0.07))

    def _scan(self, t):
        reading = next(self._sliding, None) or self.board.read(Scene(self._layout), t)
        return type(reading)(t, reading.values, reading.rail)

    def tell(self, text):
        self.told.append(text)
        if "Slide" in text:
            self._sliding = iter(self.board.sweep())

    def progress(self, text):
        pass

    def ask_for(self, text):
        self._sliding = iter(())
        if "starting position" in text:
            self._layout = next(self._set_ups)

    def calibrate(self):
        return calibrate_sensors(self.link, Build(), self)


def reads(board, profile, layout):
    decoder = SensorReader(profile)
    return [decoder.see(board.read(Scene(layout), t)) for t in range(6)][-1].likeliest()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))


def test_the_command_calibrates_and_saves(monkeypatch):
    maker = Maker(SimSensors(1))
    monkeypatch.setattr("companion.devices.sensor_link.open_link", lambda settings: maker.link)
    monkeypatch.setattr("companion.cli.commands.calibrate_sensors.Terminal", lambda: maker)
    assert "Saved as" in CliRunner().invoke(app, ["calibrate-sensors"]).output
    profile = load_sensor_profile(SensorSettings())
    assert profile.baseline == pytest.approx(maker.board.offsets, abs=0.04)
    assert profile.noise == pytest.approx(0.03, abs=0.005)
    assert reads(maker.board, profile, OPENING) == OPENING


def test_with_nobody_at_the_keyboard_nothing_is_saved(monkeypatch):
    monkeypatch.setattr("companion.devices.sensor_link.open_link", lambda settings: Maker(SimSensors(1)).link)
    assert "keyboard" in str(CliRunner().invoke(app, ["calibrate-sensors"], input="").exception)
    assert not sensor_profile_path(SensorSettings()).exists()


def test_either_pole_either_direction_and_sensors_face_down_are_all_fine():
    board = SimSensors(2)
    board.gains *= np.random.default_rng(0).choice([-1, 1], SENSORS)
    mirrored = Layout(OPENING.top[::-1] + OPENING.bottom[::-1])
    assert reads(board, Maker(board, [mirrored]).calibrate(), OPENING) == OPENING


def test_an_open_and_a_stuck_sensor_are_named():
    maker = Maker(SimSensors(3))
    maker.board.dead, maker.board.gains[20] = {3}, 0
    assert np.flatnonzero(np.equal(maker.calibrate().polarity, 0)).tolist() == [3, 20]
    assert "multiplexer 0 channel 3" in maker.told[-2] and "multiplexer 1 channel 4" in maker.told[-1]


def test_a_wrong_set_up_is_pointed_out_and_asked_for_again():
    wrong = Layout((5, 0, 0, -3, 0, *OPENING.places[5:]))
    maker = Maker(SimSensors(4), [Layout(), wrong, OPENING])
    assert reads(maker.board, maker.calibrate(), OPENING) == OPENING
    assert "not the starting position" in maker.told[-2] and "top:3, top:4:" in maker.told[-1]


@pytest.mark.parametrize(
    ("part", "value", "cause"),
    [("supply", 0.01, "supply"), ("noise", 0.3, "jitter"), ("gains", 0, "felt"), ("dead", range(128), "No sensor")],
)
def test_a_board_that_cannot_work_is_refused_with_the_cause(part, value, cause):
    maker = Maker(SimSensors(5))
    setattr(maker.board, part, value)
    with pytest.raises(BadInput) as refusal:
        maker.calibrate()
    assert cause in " ".join([*maker.told, str(refusal.value)])


def test_a_pulled_cable_ends_the_calibration():
    maker = Maker(SimSensors(5))
    maker.link = FakeLink([*islice(iter(maker.link.read, None), 30), None])
    with pytest.raises(BadInput, match="not connected"):
        maker.calibrate()


def test_one_point_can_be_watched_before_the_rest_is_built():
    board = SimSensors(6, slack=0)
    board.dead = set(range(SENSORS)) - set(UNDER[0].tolist())
    scenes = [Scene()] * 21 + [Scene(Layout((-2,) + (0,) * 23))]
    rows = next(watch_sensors(FakeLink(board.read(scene, 0) for scene in scenes))).splitlines()[1:6]
    assert [float(row.split()[0]) for row in rows] == pytest.approx([-1.3, -1.3, 0, 0, 0], abs=0.15)
    assert {row.split()[1] for row in rows} == {"."}


VERSION_1 = {
    "format": "sensor profile",
    "version": 1,
    "baseline": [0.25] * 128,
    "polarity": [1] * 128,
    "noise": 0.03,
    "strength": 1.1,
    "build": {"pitch": 33.0, "depth": 18.0, "checker": 10.0},
}


def test_a_version_1_profile_opens_and_is_written_back_the_same():
    assert json.loads(SensorProfile.from_json(json.dumps(VERSION_1)).to_json()) == VERSION_1


@pytest.mark.parametrize("key", list(VERSION_1)[1:])
@pytest.mark.parametrize("junk", [None, "x", [], [float("nan")] * 128, 1e300, {}])
def test_a_damaged_or_newer_profile_is_refused(key, junk):
    with pytest.raises(SensorError):
        SensorProfile.from_json(json.dumps(VERSION_1 | {key: junk}))


def test_a_missing_or_cut_profile_says_how_to_get_one():
    with pytest.raises(BadInput, match="not calibrated"):
        load_sensor_profile(SensorSettings())
    path = sensor_profile_path(SensorSettings())
    path.parent.mkdir()
    path.write_text(json.dumps(VERSION_1)[:200])
    with pytest.raises(BadInput, match=r"damaged.*calibrate-sensors"):
        load_sensor_profile(SensorSettings())
