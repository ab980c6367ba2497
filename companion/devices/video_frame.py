"""A frame of a film. Most are only searched for movement, so one is made a picture only when that is asked for."""

import threading
from functools import cache
from typing import cast

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, VideoReformatter
from numpy.typing import NDArray

from companion.devices.camera import Box, Frame, Picture

TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
USUAL_FORMATS = ("yuv420p", "yuvj420p")  # a plane of brightness, and two of colour at half its width and height


class Converter:
    """Turns a film's decoded frames into upright pictures, all of the size of the `first`."""

    def __init__(self, first: av.VideoFrame) -> None:
        self._stored, self.turn = (first.width, first.height), TURNS.get(first.rotation % 360)
        self.size = self._stored[::-1] if first.rotation % 180 == 90 else self._stored
        self._reformatter, self._in_use = VideoReformatter(), threading.Lock()

    def __call__(self, frame: av.VideoFrame) -> Picture:
        with self._in_use:
            picture = self._reformatter.reformat(frame, *self._stored, "bgr24", threads=1).to_ndarray()
        return cast(Picture, picture if self.turn is None else cv2.rotate(picture, self.turn))


class VideoFrame(Frame):
    def __init__(self, decoded: av.VideoFrame, convert: Converter, t: float) -> None:
        self._decoded, self._convert, self.t = decoded, convert, t
        self._converted: Picture | None = None

    @property
    def picture(self) -> Picture:
        if self._converted is None:
            self._converted = self._convert(self._decoded)
        return self._converted

    @property
    def size(self) -> tuple[int, int]:
        return self._convert.size

    def shrunk(self, box: Box, by: int) -> Picture:
        """Shrinks the planes before it mixes them into colours. The hues may differ a little from the picture's."""
        frame = self._decoded
        upright = self._convert.turn is None and frame.planes[0].line_size > 0  # some films are stored bottom first
        as_shown = upright and (frame.width, frame.height) == self.size
        if by != 4 or not as_shown or frame.format.name not in USUAL_FORMATS:
            return super().shrunk(box, by)
        left, top, width, height = box
        size, (luma, *chroma) = (width // by, height // by), map(_rows, frame.planes)
        planes = [cv2.resize(luma[top : top + height, left : left + width], size)]
        planes += (cv2.resize(plane[_colours_of(top, height), _colours_of(left, width)], size) for plane in chroma)
        return cast(Picture, cv2.transform(cv2.merge(planes), _mixture(frame.color_range == ColorRange.JPEG)))


def _rows(plane: VideoPlane) -> Picture:
    return np.frombuffer(cast(bytes, plane), np.uint8).reshape(-1, plane.line_size)


def _colours_of(start: int, length: int) -> slice:
    """The samples of colour for the middle two of every four pixels. From an odd start, those two share one."""
    return slice((start + 1) // 2, (start + length) // 2, 1 + start % 2)


@cache
def _mixture(full_range: bool) -> NDArray[np.float32]:
    """From Y, U, V and a constant to blue, green and red, as BT.601 has it."""
    black, spans = (0, (255, 255, 255)) if full_range else (16, (219, 224, 224))
    weights = np.array([[1, 1.772, 0], [1, -0.344, -0.714], [1, 0, 1.402]]) * 255 / spans
    return np.column_stack([weights, -weights @ (black, 128, 128)]).astype(np.float32)
