import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from companion.devices import capture, rpicam
from companion.devices.cameras import open_camera
from companion.devices.exposure import Exposure
from companion.devices.rig import CameraSettings
from companion.errors import BadInput
from tests.standins.waiting import eventually
from tests.standins.webcam import StandInWebcam

UNLOCKED = CameraSettings(lock=False)


def grey(level):
    return np.full((48, 64, 3), level, np.uint8)


def sees(camera, level):
    return eventually(lambda: (frame := camera.read()) and abs(frame.picture.mean() - level) < 3)


def test_the_pi_camera_is_found_and_uses_its_whole_field(picam):
    with open_camera("auto") as camera:
        sees(camera, 100)
    first = picam.calls[0]
    assert (first["mode"], first["width"], first["height"]) == ("2304:1296:10", 1920, 1080)
    assert (first["codec"], first["q"], first["o"], first["t"]) == ("mjpeg", 90, "-", 0)


def test_a_cropping_mode_is_passed_over_and_the_shape_of_the_sensor_kept():
    imx219 = rpicam._modes("""
    Modes: 'SRGGB10_CSI2P' : 1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
                             1920x1080 [47.57 fps - (680, 692)/1920x1080 crop]
                             3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]
           'SRGGB8' : 1640x1232 [83.70 fps - (0, 0)/3280x2464 crop]""")
    assert " ".join(rpicam.framing(imx219, UNLOCKED)) == "--mode 1640:1232:10 --width 1640 --height 1232"


def test_the_pi_camera_is_locked_where_it_settled_save_for_what_was_set(picam):
    with open_camera("pi", CameraSettings(lens_position=1.1)):
        eventually(lambda: len(picam.calls) == 2)
    settling, locked = picam.calls[:2]
    assert settling["shutter"] is None
    assert (locked["shutter"], locked["gain"], locked["awbgains"]) == (19994, 2.1, "1.900000,1.600000")
    assert locked["lens_position"] == 1.1


def test_the_pi_camera_goes_back_to_automatic_when_unlocked(picam):
    with closing(rpicam.PiFeed(0, CameraSettings())) as feed:
        for step in (feed.lock, feed.unlock):
            feed.grab()
            step()
        feed.grab()
    assert picam.calls[-1]["shutter"] is None and len(picam.calls) == 3


def test_a_slow_reader_gets_the_newest_frame(picam):
    with open_camera("pi", UNLOCKED) as camera:
        shown = time.monotonic()
        picam.show(grey(200))
        eventually(lambda: (frame := camera._newest._value) and frame.picture.mean() > 190)
        frame = camera.read()
        assert frame.picture.mean() > 190 and frame.t > shown


@pytest.mark.parametrize("fault", ["unplugged", "stalled"])
def test_a_lost_pi_camera_is_reported_and_comes_back(picam, monkeypatch, fault):
    monkeypatch.setattr(rpicam, "STALL_SECONDS", 0.3)
    with open_camera("pi", UNLOCKED) as camera:
        picam.set(fault)
        assert "Lost the camera (pi)" in eventually(lambda: camera.problem)
        picam.show(grey(30))
        picam.set(fault, False)
        sees(camera, 30)
        eventually(lambda: camera.problem is None)
    assert len(picam.calls) >= 2


@pytest.mark.parametrize(("fault", "cause"), [("unplugged", "ribbon cable"), ("busy", "another program")])
def test_a_pi_camera_that_will_not_open_is_bad_input(picam, fault, cause):
    picam.set(fault)
    with pytest.raises(BadInput, match=cause):
        open_camera("pi")


@pytest.mark.parametrize(("source", "cause"), [("pi", "not installed"), ("/dev/video987", "plugged"), ("none", "none")])
def test_a_camera_that_is_not_there_is_bad_input(monkeypatch, tmp_path, source, cause):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BadInput, match=cause):
        open_camera(source)


@pytest.fixture
def stream():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if server.level else 404)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            while server.level:
                jpeg = cv2.imencode(".jpg", grey(server.level))[1].tobytes()
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                try:
                    self.wfile.write(head.encode() + jpeg + b"\r\n")
                except OSError:
                    return
                time.sleep(0.005)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.level, server.url = 100, f"http://club:secret@127.0.0.1:{server.server_port}/video"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.level = 0
        server.shutdown()


def test_a_stream_that_drops_is_reported_without_its_password_and_comes_back(stream):
    with open_camera(stream.url) as camera:
        sees(camera, 100)
        stream.level = 0
        assert "secret" not in eventually(lambda: camera.problem)
        stream.level = 180
        sees(camera, 180)


def test_a_stream_that_will_not_open_is_bad_input(stream):
    stream.level = 0
    with pytest.raises(BadInput, match="no video comes"):
        open_camera(stream.url)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("rtsp://admin:secret@127.0.0.1:PORT/live", "rtsp://127.0.0.1:PORT"),
        ("http://127.0.0.1:PORT/user=admin&password=secret&channel=1", "http://127.0.0.1:PORT"),
        ("http://127.0.0.1:PORT/video?pwd=my secret", "http://127.0.0.1:PORT"),
        ("http://127.0.0.1:PORT/password=top@secret/1", "http://..."),
    ],
)
def test_no_password_is_shown_wherever_it_stands(stream, source, shown):
    stream.level, port = 0, str(stream.server_port)
    with pytest.raises(BadInput) as refusal:
        open_camera(source.replace("PORT", port))
    assert f"the camera ({shown.replace('PORT', port)}): " in str(refusal.value)
    assert "secret" not in str(refusal.value)


@pytest.fixture
def webcam(tmp_path, monkeypatch):
    return StandInWebcam(tmp_path / "webcam", monkeypatch, [grey(100)] * 200, fps=15)


def test_a_usb_camera_is_asked_for_mjpg_then_locked_and_left_automatic(webcam):
    def automatic():
        keys = (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_WB)
        return [webcam.controls[key] for key in keys]

    webcam.plug_in()
    feed = capture.UsbFeed(str(webcam.device), CameraSettings())
    assert next(iter(webcam.controls.items())) == (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    assert feed.grab().mean() == pytest.approx(100, abs=3)
    feed.lock()
    assert automatic() == [1, 0, 0]
    feed.close()
    assert automatic() == [3, 1, 1]


def test_a_usb_camera_that_is_away_at_first_is_looked_for(webcam):
    with open_camera("987", wait=True) as camera:
        assert camera.problem == "Cannot open the camera (987): it is not plugged in. Looking for it."
        webcam.plug_in()
        sees(camera, 100)


def test_a_pi_camera_that_is_away_at_first_is_looked_for(picam):
    picam.set("unplugged")
    with open_camera("pi", UNLOCKED, wait=True) as camera:
        assert "ribbon cable" in camera.problem
        picam.set("unplugged", False)
        sees(camera, 100)


def test_whatever_opencv_throws_is_a_problem_of_the_camera(webcam):
    webcam.plug_in()
    refused = CameraSettings.model_construct(width=True)
    with pytest.raises(BadInput, match=r"cannot open the camera \(987\)"):
        open_camera("987", refused)
    with open_camera("987", refused, wait=True) as camera:
        assert "Cannot open the camera (987)" in camera.problem and camera.read(0) is None


def test_a_usb_camera_is_reopened_by_a_name_that_survives_replugging(monkeypatch, tmp_path):
    link = tmp_path / "usb-Acme_Webcam-video-index0"
    link.symlink_to(tmp_path / "video2")
    monkeypatch.setattr(capture, "BY_ID", tmp_path)
    assert capture.lasting_name(str(tmp_path / "video2")) == str(link)


@pytest.mark.parametrize(("states", "held"), [("12", "1.1"), ("221", "1.1"), ("11", None), ("13", None)])
def test_the_pi_camera_s_focus_is_held_only_where_it_was_sharp(states, held):
    frames = [f"AfState={state}\nLensPosition=1.{number}\n\n" for number, state in enumerate(states)]
    assert rpicam.settled_options("".join(frames) + "LensPosition=9.0\n").get("--lens-position") == held


class Lens:
    """Notes when it is locked and unlocked."""

    def __init__(self):
        self.steps = []
        self.exposure = Exposure(self, fps=10)

    def lock(self):
        self.steps.append("lock")

    def unlock(self):
        self.steps.append("unlock")

    def watch(self, level, seconds):
        for _ in range(seconds * 10):
            self.exposure.see(grey(level() if callable(level) else level))


def test_the_lock_outlasts_a_shadow_and_a_cover_but_not_new_light():
    lens = Lens()
    for level, seconds in [(120, 5), (50, 3), (120, 1), (3, 60), (120, 1)]:
        lens.watch(level, seconds)
    assert lens.steps == ["lock"]
    lens.watch(50, 10)
    assert lens.steps == ["lock", "unlock", "lock"]


def test_a_camera_whose_picture_jumps_on_locking_is_left_automatic():
    lens = Lens()
    lens.watch(lambda: 30 if lens.steps[-1:] == ["lock"] else 120, 60)
    assert lens.steps == ["lock", "unlock"] * Exposure.TRIES


def test_the_lock_waits_for_the_focus_to_come_to_rest():
    lens, sharp = Lens(), np.random.default_rng(0).integers(60, 180, (48, 64, 3), np.uint8)
    for number in range(80):
        lens.exposure.see(cv2.GaussianBlur(sharp, (0, 0), 0.5 + abs(number % 30 - 15) / 8))
    assert lens.steps == []
    for _ in range(11):
        lens.exposure.see(sharp)
    assert lens.steps == ["lock"]
