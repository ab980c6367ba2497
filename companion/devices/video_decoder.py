"""Decodes those of a film's frames that are needed, and passes over the rest."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeAlias, cast

import av
import cv2
import numpy as np

from companion.devices.camera import Box, Picture
from companion.devices.video_frame import Converter

Packet: TypeAlias = "av.Packet[av.VideoStream]"

LONGEST_SKIP = 1.1  # seconds between key frames, as phones set them: too short to throw the dice and pick them up
MOST_HELD = 300  # packets, for a film whose times stand still
CELLS = 160  # across the box in which key frames are compared, so that a die covers several
CHANGE = 0.05  # the share of white by which a cell must differ


class VideoDecoder:
    """Saves work in two ways, which may be changed between any two frames.

    A frame on which no other depends is left out, if its neighbours are at most `gap` seconds apart.
    While `still` is a box, the frames between two key frames are left out if those two look the same there.
    The box is in the pictures that `convert` makes.
    """

    def __init__(self, stream: av.VideoStream) -> None:
        self.gap = 0.0
        self.still: Box | None = None
        self.convert: Converter | None = None
        self._stream, self._codec = stream, stream.codec_context
        self._tick = float(stream.time_base or 0)
        self._kept = deque[float](maxlen=20)  # the times of the latest frames that were asked for
        self._key_at = -math.inf
        self._shown: int | None = None  # the stamp of a key frame that has been given, and is being decoded again

    def frames(self, packets: Iterator[Packet]) -> Iterator[av.VideoFrame]:
        """The frames in the order in which they are shown. A damaged stretch is passed over."""
        for packet in packets:
            if self._key_came_soon(packet) and self.still:
                yield from self._drain()
                yield from self._skim(packet, packets, self.still)
            else:
                yield from self._decode([packet])
        yield from self._drain()

    def _key_came_soon(self, packet: Packet) -> bool:
        if not packet.is_keyframe or (t := self._time(packet)) is None:
            return False
        since, self._key_at = t - self._key_at, t
        return self.gap < since <= LONGEST_SKIP

    def _skim(self, key: Packet, packets: Iterator[Packet], box: Box) -> Iterator[av.VideoFrame]:
        """Goes from key frame to key frame until one looks different, and then decodes what led up to that one."""
        held = [key]
        if first := self._alone(key):
            resting = self._cells(first, box)
            yield first
            for packet in packets:
                if packet.is_keyframe:
                    frame = self._alone(packet) if self._key_came_soon(packet) and self.still else None
                    if frame and _alike(self._cells(frame, box), resting):
                        held = [packet]
                        yield frame
                        continue
                held.append(packet)
                if packet.is_keyframe or len(held) > MOST_HELD:
                    break
            self._shown = held[0].pts
        yield from self._decode(held)

    def _alone(self, key: Packet) -> av.VideoFrame | None:
        frames = [*self._decode([key]), *self._drain()]
        return frames[0] if frames else None

    def _cells(self, frame: av.VideoFrame, box: Box) -> Picture:
        left, top, width, height = box
        assert self.convert
        part = self.convert(frame)[top : top + height, left : left + width]
        scale = 1 / max(part.shape[1] // CELLS, 1)
        return cast(Picture, cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))

    def _decode(self, packets: Iterable[Packet]) -> Iterator[av.VideoFrame]:
        for packet in packets:
            self._codec.skip_frame = "DEFAULT" if self._needed(packet) else "NONREF"
            with suppress(av.FFmpegError):
                for frame in self._stream.decode(packet):
                    if self._shown is None or frame.pts is None or frame.pts > self._shown:
                        self._shown = None
                        yield frame

    def _drain(self) -> Iterator[av.VideoFrame]:
        """The frames that the decoder still holds. It then starts afresh."""
        end = cast(Packet, av.Packet())
        if self._stream.time_base:
            end.time_base = self._stream.time_base  # the frames take theirs from it
        yield from self._decode([end])
        self._codec.flush_buffers()
        self._kept.clear()
        self._shown = None

    def _needed(self, packet: Packet) -> bool:
        """A frame that lies between two others is stored after both, so its neighbours are known by now."""
        if (t := self._time(packet)) is None:
            return True
        before = max((kept for kept in self._kept if kept < t), default=-math.inf)
        after = min((kept for kept in self._kept if kept > t), default=math.inf)
        if after - before <= self.gap:
            return False
        self._kept.append(t)
        return True

    def _time(self, packet: Packet) -> float | None:
        return None if packet.pts is None or not self._tick else packet.pts * self._tick


def _alike(cells: Picture, others: Picture) -> bool:
    white = float(np.percentile(others, 97))
    return cells.shape == others.shape and cv2.norm(cells, others, cv2.NORM_INF) <= CHANGE * white
