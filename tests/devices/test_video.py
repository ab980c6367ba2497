import threading
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import av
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


def phone_film(path, size=(64, 48), tags=(), hdr=False, turn=0):
    """Dark, with a bright top left corner."""
    picture = np.full((size[1], size[0], 3), 60, np.uint8)
    picture[:16, :16] = 200
    with av.open(str(path), "w", options={"movflags": "use_metadata_tags"}) as container:
        container.metadata.update(tags)
        stream = container.add_stream("libx264", 10, {"preset": "ultrafast"})
        (stream.width, stream.height), stream.pix_fmt = size, "yuv420p10le" if hdr else "yuv420p"
        if hdr:  # BT.2020 with HLG, as an iPhone films
            stream.color_primaries, stream.color_trc, stream.colorspace = 9, 18, 9
        if turn:
            stream.set_display_rotation(turn)
        container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")) + stream.encode())
    return path


@pytest.mark.parametrize("turn", [0, 90, 180, -90])
def test_a_phone_s_film_stands_as_opencv_shows_it(tmp_path, turn):
    path = phone_film(tmp_path / "game.mov", turn=turn)
    (frame,) = read_all(VideoFile(path))
    assert frame.picture.shape[:2] == ((64, 48) if turn % 180 else (48, 64))
    assert np.allclose(frame.picture, cv2.VideoCapture(str(path)).read()[1], atol=4)


def test_an_hdr_film_is_read_without_mapping_its_tones(tmp_path):
    (frame,) = read_all(VideoFile(phone_film(tmp_path / "game.mov", hdr=True)))
    assert (frame.picture[4, 4, 1], frame.picture[40, 40, 1]) == pytest.approx((200, 60), abs=5)


@pytest.mark.parametrize(
    ("tags", "when"),
    [
        ({}, None),
        ({"creation_time": "1970-01-01T00:00:05Z"}, None),
        ({"com.apple.quicktime.creationdate": "some day"}, None),
        ({"creation_time": "2025-03-04T19:30:00Z"}, "2025-03-04T19:30:00Z"),
        (
            {"creation_time": "2025-06-01T00:00:00Z", "com.apple.quicktime.creationdate": "2025-03-04T21:30:00+0200"},
            "2025-03-04T19:30:00Z",
        ),
    ],
)
def test_a_film_tells_when_it_was_made(tmp_path, tags, when):
    with VideoFile(phone_film(tmp_path / "game.mov", tags=tags)) as video:
        assert video.recorded == (when and datetime.fromisoformat(when))


@pytest.mark.parametrize("decoder_s_limit", ["99999", "2000"])
def test_a_film_with_too_large_a_frame_is_refused(tmp_path, monkeypatch, decoder_s_limit):
    monkeypatch.setattr("companion.devices.video.MOST_PIXELS", 1000)
    monkeypatch.setattr("companion.devices.video.DECODER_LIMIT", {"max_pixels": decoder_s_limit})
    with pytest.raises(BadInput, match="more than 17 megapixels a frame"):
        VideoFile(phone_film(tmp_path / "game.mov"))
