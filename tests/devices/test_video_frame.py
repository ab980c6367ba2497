import av
import numpy as np
import pytest

from companion.devices.camera import Frame
from companion.devices.video import VideoFile


def chequered(path, codec="libx264", pixels="yuv420p", turn=0):
    """Squares of six pixels in strong colours, so that a shift of one pixel shows."""
    squares = np.random.default_rng(1).integers(50, 206, (16, 24, 3), np.uint8)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, 10)
        stream.codec_context.width, stream.codec_context.height, stream.codec_context.pix_fmt = 144, 96, pixels
        if turn:
            stream.set_display_rotation(turn)
        picture = av.VideoFrame.from_ndarray(squares.repeat(6, 0).repeat(6, 1), "bgr24")
        container.mux(stream.encode(picture) + stream.encode())
    with VideoFile(path) as video:
        return video.read()


@pytest.mark.parametrize("how", [{}, {"codec": "mjpeg", "pixels": "yuvj420p"}, {"pixels": "yuv420p10le"}, {"turn": 90}])
def test_a_shrunk_part_of_a_frame_is_that_of_its_picture(tmp_path, how):
    frame = chequered(tmp_path / "game.mov", **how)
    assert frame.size == frame.picture.shape[1::-1]
    for box in [(0, 0, 96, 96), (7, 3, 80, 88), (8, 5, 80, 88), (15, 2, 80, 88)]:
        for by in (1, 2, 4):
            assert np.allclose(frame.shrunk(box, by), Frame(frame.picture, 0).shrunk(box, by), atol=5)


def test_a_film_that_is_stored_bottom_first_is_shrunk_too(tmp_path):
    frame = chequered(tmp_path / "game.avi", "amv", "yuvj420p")
    assert np.allclose(frame.shrunk((8, 0, 96, 96), 4), Frame(frame.picture, 0).shrunk((8, 0, 96, 96), 4), atol=5)


def test_a_frame_that_is_only_searched_for_movement_is_never_made_a_picture(tmp_path):
    frame = chequered(tmp_path / "game.mov")
    assert frame.shrunk((0, 0, *frame.size), 4).shape == (24, 36, 3)
    assert frame._converted is None
