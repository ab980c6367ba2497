import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from companion.devices.camera import FakeCamera, Frame
from companion.devices.cameras import open_camera
from companion.devices.video import VideoFile
from companion.errors import BadInput


def film(path, frames=60, fps=20):
    codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    writer = cv2.VideoWriter(str(path), codec, fps, (64, 48))
    noise = np.random.default_rng(1).integers(0, 8, (48, 64, 3), np.uint8)
    for number in range(frames):
        writer.write(noise + np.uint8(4 * number))
    writer.release()
    return path


def read_all(camera):
    with camera:
        return list(iter(camera.read, None))


@pytest.mark.parametrize("name", ["game.avi", "game.mp4", "final: café 100%d.mp4"])
def test_a_film_gives_every_frame_on_its_own_clock(tmp_path, name):
    camera = open_camera(film(tmp_path / f"draft{name[-4:]}").rename(tmp_path / name))
    frames = read_all(camera)
    assert [frame.t for frame in frames] == pytest.approx(np.arange(60) / 20)
    assert [frame.picture.mean() for frame in frames] == pytest.approx(np.arange(60) * 4 + 3.5, abs=4)
    assert (camera.live, camera.finished, camera.problem, camera.duration) == (False, True, None, 3)


@pytest.mark.parametrize(("fps", "count"), [(10, 30), (8, 24), (20, 60), (30, 60)])
def test_surplus_frames_are_skipped(tmp_path, fps, count):
    assert len(read_all(VideoFile(film(tmp_path / "game.avi"), fps))) == pytest.approx(count, abs=1)


def test_a_film_that_breaks_off_gives_what_it_has_and_says_so(tmp_path):
    path = film(tmp_path / "game.avi", fps=5)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    camera = open_camera(path)
    assert 10 < len(read_all(camera)) < 40
    assert "breaks off" in camera.problem


def test_what_is_no_film_is_refused_in_one_line(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("White doubled, and should not have.\n" * 500)
    (tmp_path / "cut.mp4").write_bytes(film(tmp_path / "whole.mp4").read_bytes()[:2000])
    cv2.imwrite(str(tmp_path / "photo.jpg"), np.zeros((48, 64, 3), np.uint8))
    causes = {"missing.mp4": "No such file", "": "directory", "empty.mp4": "is empty", "notes.txt": "not a video"}
    for name, cause in (causes | {"cut.mp4": "cut short", "photo.jpg": "is a picture"}).items():
        with pytest.raises(BadInput, match=cause):
            open_camera(str(tmp_path / name))


def test_a_recording_on_a_web_server_is_not_taken_for_a_live_stream(tmp_path):
    film(tmp_path / "game.avi")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        with pytest.raises(BadInput, match="download it"):
            open_camera(f"http://127.0.0.1:{server.server_port}/game.avi")
        server.shutdown()


def test_the_fake_camera_can_be_lost_and_ends():
    frame = Frame(np.zeros((2, 2, 3), np.uint8), 0)
    camera = FakeCamera([None, frame])
    assert camera.read() is None and camera.problem and not camera.finished
    assert camera.read() is frame and not camera.problem
    assert camera.read() is None and camera.finished


def test_a_film_changes_its_pace_from_the_next_frame(tmp_path):
    with VideoFile(film(tmp_path / "game.avi"), 10) as video:
        times = []
        for fps in (10, 2.5, 2.5, 10, 10):
            times.append(video.read().t)
            video.pace(fps)
    assert times == pytest.approx([0, 0.1, 0.5, 0.9, 1.0])
