from contextlib import ExitStack

import cv2
import numpy as np
import pytest

from companion.devices import phone
from companion.devices.camera import FakeCamera
from companion.devices.live import STALL_SECONDS
from companion.devices.phone import CameraTaken, PhoneCamera, TooManyFrames, WholeFrameNeeded
from companion.errors import BadInput
from companion.sources import phone as source_module
from companion.sources.phone import PhoneSource
from companion.table.wiring import open_watcher
from tests.standins.waiting import eventually


def jpeg(grey, width=64, height=48):
    return cv2.imencode(".jpg", np.full((height, width, 3), grey, np.uint8))[1].tobytes()


@pytest.fixture
def camera():
    camera = PhoneCamera(lambda: camera.time)
    camera.time = 100.0
    return camera


def test_a_part_is_laid_over_the_last_frame_and_an_empty_one_repeats_it(camera):
    camera.show("a", 1, jpeg(50))
    first = camera.read()
    camera.show("a", 2, jpeg(200, 16, 16), (32, 16))
    camera.time += 0.25
    camera.show("a", 3, b"", (0, 0))
    newest, expected = camera.read(), np.full((48, 64, 3), 50)
    expected[16:32, 32:48] = 200
    assert (newest.picture == expected).all() and newest.t == 100.25
    assert (first.picture == 50).all()
    assert camera.read(0) is None


def test_a_part_is_never_laid_over_the_wrong_frame(camera):
    with pytest.raises(WholeFrameNeeded):
        camera.show("a", 1, b"", (0, 0))
    camera.show("a", 2, jpeg(50))
    with pytest.raises(WholeFrameNeeded):
        camera.show("a", 4, jpeg(9, 16, 16), (0, 0))
    camera.show("a", 1, jpeg(200))  # late
    assert (camera.read().picture == 50).all()


@pytest.mark.parametrize(
    ("data", "at", "why"),
    [
        (b"", None, "must be a JPEG"),
        (cv2.imencode(".png", np.zeros((8, 8), np.uint8))[1].tobytes(), None, "must be a JPEG"),
        (jpeg(50)[:-10], None, "cut short"),
        (jpeg(50, 3840, 2160), None, "4 megapixels"),
        (jpeg(50, 16, 16), (56, 0), "outside the picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_frame_is_refused_by_its_fault(camera, data, at, why):
    camera.show("a", 1, jpeg(50))
    with pytest.raises(BadInput, match=why):
        camera.show("a", 2, data, at)


def test_one_sends_at_a_time_until_it_leaves_or_falls_silent(camera):
    assert "Waiting for a phone" in camera.problem
    camera.show("a", 1, jpeg(50))
    camera.leave("b")
    with pytest.raises(CameraTaken), camera.receiving("b"):
        pass
    assert camera.problem is None
    camera.time += STALL_SECONDS
    assert "Lost the phone" in camera.problem
    camera.show("b", 1, jpeg(50))
    with pytest.raises(CameraTaken):
        camera.show("a", 2, b"", (0, 0))
    camera.leave("b")
    assert "Lost the phone" in camera.problem
    camera.show("a", 3, jpeg(50))


def test_frames_may_come_neither_too_fast_nor_too_many_at_once(camera):
    for _ in range(phone.MOST_A_SECOND):
        with camera.receiving("a"):
            pass
    with pytest.raises(TooManyFrames), camera.receiving("a"):
        pass
    camera.time += 1
    with ExitStack() as arriving:
        for _ in range(phone.MOST_AT_ONCE):
            arriving.enter_context(camera.receiving("a"))
        with pytest.raises(TooManyFrames), camera.receiving("a"):
            pass


def test_a_phone_takes_the_place_of_an_attached_camera_until_it_is_stopped(monkeypatch):
    monkeypatch.setattr(source_module, "SEARCH_SECONDS", 0.01)
    opened = []

    class Attached(FakeCamera):
        def __init__(self):
            super().__init__([])
            opened.append(self)

        def close(self):
            opened.remove(self)

    source = PhoneSource(open_watcher(None, None), Attached)
    assert [source.camera] == opened
    source.phone.show("a", 1, jpeg(50))
    assert source.look(1) and source.frame.size == (64, 48)
    eventually(lambda: not opened)
    source.phone.leave("a")
    assert source.look(0) and source.trouble() == "camera_lost"
    source.phone.leave("a", for_good=True)
    eventually(lambda: (source.look(0), [source.camera] == opened)[1])
    source.close()
    assert not opened


def test_a_stall_of_the_network_is_a_break_in_what_was_seen(camera):
    source = PhoneSource(open_watcher(None, None))
    source.phone = source.camera = camera
    camera.time = source._opened
    for number, (pause, breaks) in enumerate([(0, 0), (1, 0), (3, 1), (0.1, 1)]):
        camera.time += pause
        camera.show("a", number, jpeg(50))
        assert source.look(0) and source.breaks == breaks
