import threading
import time

import av
import numpy as np
import pytest

from companion.devices.video import VideoFile

FPS, BOARD = 30, (0, 0, 96, 96)
PYRAMID = "bframes=3:b-adapt=0"
ENCODINGS = {
    "h264": ("libx264", PYRAMID),
    "open groups": ("libx264", PYRAMID + ":open-gop=1"),
    "no b-frames": ("libx264", "bframes=0"),
    "hevc": ("libx265", PYRAMID + ":log-level=none:pools=none"),
}


def film(path, codec="libx264", options=PYRAMID, keys=30, seconds=8, die=(5.2, 99), scale=1.0):
    """A board on the left, on which a die lies between these times, and a clock that ticks on the right."""
    options = {f"{codec[3:]}-params": f"{options}:keyint={keys}:min-keyint={keys}:scenecut=0"}
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, FPS, options)
        stream.codec_context.width, stream.codec_context.height = round(128 * scale), round(96 * scale)
        for number in range(seconds * FPS):
            picture = np.full((96, 128, 3), 110, np.uint8)
            picture[:, 112:] = 60 + 40 * (number // 10 % 4)
            picture[40:46, 40:46] = 220 if die[0] <= number / FPS < die[1] else 110
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode())
    return path


def frames_of(path, gap=0.0, still=None):
    """By their numbers. Each must come once, and in order."""
    with VideoFile(path) as video:
        video.gap, video.still = gap, still
        frames = [(round(frame.t * FPS), frame.picture) for frame in iter(video.read, None)]
        assert video.problem is None
    assert (np.diff([number for number, _ in frames]) > 0).all()
    return dict(frames)


def are_among(some, every):
    return all((picture == every[number]).all() for number, picture in some.items())


@pytest.mark.parametrize("encoding", ["h264", "hevc"])
def test_frames_that_nothing_depends_on_are_left_out(tmp_path, encoding):
    path = film(tmp_path / "game.mp4", *ENCODINGS[encoding])
    every, some = frames_of(path), frames_of(path, gap=0.14)
    assert list(every) == list(range(240))
    assert len(some) < 150 and are_among(some, every)


@pytest.mark.parametrize(("gap", "widest"), [(0.14, 4), (0.07, 2), (0.05, 1)])
def test_a_long_run_of_such_frames_leaves_no_wider_gap(tmp_path, gap, widest):
    path = film(tmp_path / "game.mp4", options="bframes=12:b-adapt=0:b-pyramid=none")
    assert np.diff(list(frames_of(path, gap))).max() == widest


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_still_board_is_followed_by_key_frames_and_a_throw_is_seen_when_it_happens(tmp_path, encoding):
    path = film(tmp_path / "game.mp4", *ENCODINGS[encoding])
    every, some = frames_of(path), frames_of(path, still=BOARD)
    assert [number for number in some if 30 <= number <= 150] == [30, 60, 90, 120, 150]
    assert set(range(150, 181)) <= set(some) and 239 in some
    assert are_among(some, every)


@pytest.mark.parametrize("scale", [0.25, 3])
def test_a_throw_is_seen_after_the_film_has_changed_its_size(tmp_path, scale):
    parts = film(tmp_path / "first.ts", seconds=1), film(tmp_path / "second.ts", scale=scale)
    (path := tmp_path / "game.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    with VideoFile(path) as video:
        video.still = (32, 32, 24, 24)
        lit = [frame.picture[43, 43, 0] > 150 for frame in iter(video.read, None)]
    assert sum(lit) > 20 and len(lit) < 200


def test_key_frames_far_apart_could_hide_a_whole_turn_and_are_not_trusted(tmp_path):
    path = film(tmp_path / "game.mp4", keys=60, die=(4.2, 5.8))
    assert len(frames_of(path, still=BOARD)) == 240


def test_the_frames_that_come_do_not_depend_on_how_fast_they_are_read(tmp_path):
    path = film(tmp_path / "game.mp4", die=(99, 99))

    def times(pause):
        with VideoFile(path) as video:
            for frame in iter(video.read, None):
                time.sleep(pause)
                video.gap, video.still = 0.14, BOARD if frame.t > 1.5 else None
                yield frame.t

    assert list(times(0)) == list(times(0.005))


def test_a_film_that_is_closed_early_leaves_no_thread_behind(tmp_path):
    path, before = film(tmp_path / "game.mp4", seconds=1), set(threading.enumerate())
    with VideoFile(path) as video:
        assert video.read() and video.read()
    assert video.read() is None and set(threading.enumerate()) <= before
