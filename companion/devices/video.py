"""A recording, read frame by frame on its own clock.

PyAV decodes it, not OpenCV, which maps the tones of an HDR film at eight times the cost of decoding it.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, cast

import av
import cv2
from av.container import InputContainer

from companion.devices.camera import Box, Camera, Frame
from companion.devices.pictures import refuse_heic
from companion.devices.video_decoder import Packet, VideoDecoder
from companion.devices.video_frame import Converter, VideoFrame
from companion.errors import BadInput
from companion.language import tr
from companion.printable import ADDRESS, is_plain_path, public_address

MOST_PIXELS = 17_000_000  # a frame of 5.3K; 8K takes more memory to decode than a small Pi has
MEGAPIXELS = MOST_PIXELS // 10**6
DECODER_LIMIT = {"max_pixels": str(2 * MOST_PIXELS)}  # opening a film decodes a frame before its size can be asked
# A tag that is not UTF-8 stops PyAV 18, the last for Python 3.11. Later ones take it, and refuse this argument.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
SLACK = 1.0  # seconds by which a whole film may fall short of its header
THREADS = 6  # for decoding; they often wait for each other, so it takes this many to keep two cores busy
THIN = 1_500_000  # bits a second, up to which one thread decodes faster than vision reads, and more are a waste
TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")  # FFmpeg is glad to play a text file as a film
FRAMES_AHEAD, PIXELS_AHEAD = 8, 17_000_000  # decoded while vision works on an earlier frame
DATE_TAGS = ("com.apple.quicktime.creationdate", "creation_time")  # the first keeps the time zone, and outlasts edits
NO_VIDEO = tr("{file} is not a video, or is damaged or cut short")
FIRST_YEAR = 2001  # a camera whose clock was never set says 1904, 1970 or 2000


class VideoFile(Camera):
    """With `fps`, surplus frames are skipped so that about that many are left each second.

    `recorded` is when the film says that it was made, or None. Some cameras give its start, and some its end.
    `gap` and `still` let the decoder leave frames out, as `VideoDecoder` describes. It runs on a thread of its own,
    always the same number of frames ahead, so the frames that come do not depend on which thread is quicker.
    """

    def __init__(self, path: Path, fps: float | None = None) -> None:
        self.name, self.live, self.finished = str(path), False, False
        self.gap = 0.0
        self.still: Box | None = None
        self._interval = 1 / fps if fps else 0.0
        self._problem: str | None = None
        self._thread = ThreadPoolExecutor(1, "video")
        self._ahead = deque[Future[av.VideoFrame | None]]()
        self._frames: Iterator[av.VideoFrame]
        with ExitStack() as opened:
            self._container = opened.enter_context(_open(path))
            self._stream = stream = _film_stream(self._container, path)
            stated = float(stream.average_rate or stream.guessed_rate or 0)
            self.fps = stated if 0 < stated <= 1000 else 25.0
            self.duration = self._stated_seconds() or None
            self.recorded = _date(self._container.metadata)
            width, height = stream.codec_context.width, stream.codec_context.height
            self._convert: Converter | None = None
            self._lead = min(max(PIXELS_AHEAD // (width * height), 1), FRAMES_AHEAD)
            self._start = float((stream.start_time or 0) * (stream.time_base or 0))
            self._due = 0.0
            self._begin()
            self._first = self._next(self._frames)
            if self._first is None:
                raise BadInput(tr("{file} has no frame that can be read: it is damaged or cut short", file=path))
            opened.pop_all()

    @property
    def problem(self) -> str | None:
        return self._problem

    @property
    def end(self) -> float:
        """When the last frame that was decoded is over."""
        return self._t + 1 / self.fps

    def read(self, timeout: float = 0.1) -> Frame | None:
        first, self._first = self._first, None
        return first or (None if self.finished else self._next(iter(self._decoded_ahead, None)))

    def pace(self, fps: float) -> None:
        """From now on, leave about this many frames each second."""
        if self._interval != 1 / fps:
            self._interval, self._due = 1 / fps, self._t + 1 / fps

    def seek(self, seconds: float) -> None:
        """The next frame is the one at this time. Call it before the first is read."""
        if seconds > 0:
            self._first, self._due = None, seconds
            with suppress(av.FFmpegError):  # a film with no index is read from where it stands
                self._container.seek(int((self._start + seconds) * av.time_base))
                self._begin()

    def close(self) -> None:
        self.finished, self._first = True, None
        self._thread.shutdown(cancel_futures=True)
        self._ahead.clear()
        self._frames = iter(())  # it refers back to this, so the decoder's frames would be kept for long
        self._container.close()

    def _stated_seconds(self) -> float:
        stream = self._stream
        if self._container.format.name == "avi":  # FFmpeg scales its duration down to the bytes that are there
            return stream.frames / self.fps
        return float((stream.duration or 0) * (stream.time_base or 0)) or (self._container.duration or 0) / av.time_base

    def _begin(self) -> None:
        self._decoder = VideoDecoder(self._stream)
        self._frames = self._decoder.frames(self._packets())
        self._t = self._stamp = -1 / self.fps
        self._reached = self._last_picture = 0.0

    def _packets(self) -> Iterator[Packet]:
        """Those of the picture. Where nothing more can be found, the film ends."""
        streams = [self._stream, *self._container.streams.audio]
        ticks = {stream.index: float(stream.time_base or 0) for stream in streams}
        with suppress(av.FFmpegError, OSError):
            for packet in self._container.demux(streams):
                ours, tick = packet.stream.index == self._stream.index, ticks[packet.stream.index]
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None and tick and not packet.is_discard:
                    self._reached = max(self._reached, (stamp + (packet.duration or 0)) * tick)
                    self._last_picture = stamp * tick - self._start if ours else self._last_picture
                if ours and packet.size:
                    yield cast(Packet, packet)

    def _decoded_ahead(self) -> av.VideoFrame | None:
        while len(self._ahead) <= self._lead:
            self._ahead.append(self._thread.submit(self._decode, self.gap, self.still))
        return self._ahead.popleft().result()

    def _decode(self, gap: float, still: Box | None) -> av.VideoFrame | None:
        self._decoder.gap, self._decoder.still, self._decoder.convert = gap, still, self._convert
        return next(self._frames, None)

    def _next(self, frames: Iterator[av.VideoFrame]) -> Frame | None:
        for frame in frames:
            stamp = -1.0 if frame.pts is None else frame.time - self._start
            step = stamp - self._stamp if stamp > self._stamp else 1 / self.fps  # a film's clock may start again
            self._t, self._stamp = stamp if stamp > self._t else self._t + step, stamp
            if self._t >= self._due - 0.5 / self.fps:
                self._due = max(self._due + self._interval, self._t + self._interval / 2)
                self._convert = self._convert or Converter(frame)
                return VideoFrame(frame, self._convert, self._t)
        self.finished, self._problem = True, self._broken_off()
        return None

    def _broken_off(self) -> str | None:
        """A header's count of frames says nothing of a trimmed film, and its duration may be the sound's.

        So a film is whole if its picture or its sound reaches that duration, and its last pictures can be decoded.
        """
        stated = self.duration or 0.0
        if max(self._reached, self._t) >= stated - SLACK and self._t >= self._last_picture - SLACK:
            return None
        seen, whole = round(self._t), round(max(stated, self._last_picture))
        return tr("{file} breaks off after {seen} s of {whole} s.").format(file=self.name, seen=seen, whole=whole)


def _open(path: Path) -> InputContainer:
    if ADDRESS.match(str(path)):
        raise BadInput(f"{public_address(str(path))} is an address: download the film, or watch a stream with `run`")
    try:
        with path.open("rb") as file:
            start = file.read(32)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if not start:
        raise BadInput(tr("{file} is empty", file=path))
    refuse_heic(start, str(path))
    name = str(path.absolute())  # else FFmpeg takes "final:1.mp4" for an address
    if not is_plain_path(name):
        raise BadInput(f"cannot open {name!r}: give it a plainer name")
    try:
        return cast(InputContainer, av.open(name, options=DECODER_LIMIT, **ANY_TAGS))
    except av.FFmpegError:
        raise BadInput(NO_VIDEO.format(file=path)) from None


def _film_stream(container: InputContainer, path: Path) -> av.VideoStream:
    stream = cast(av.VideoStream | None, container.streams.best("video"))
    if stream is None or not stream.codec_context or stream.codec_context.name in TEXT_CODECS:
        raise BadInput(NO_VIDEO.format(file=path))
    if cv2.haveImageReader(container.name) and not _moves(container.name):
        raise BadInput(tr("{file} is a picture, not a video", file=path))
    codec = stream.codec_context
    if not codec.width:
        cause = tr("{file} is damaged or cut short, or has more than {limit} megapixels a frame")
        raise BadInput(cause.format(file=path, limit=MEGAPIXELS))
    if codec.width * codec.height > MOST_PIXELS:
        cause = tr("{file} has more than {limit} megapixels a frame: export it in 4K or less")
        raise BadInput(cause.format(file=path, limit=MEGAPIXELS))
    codec.thread_type, codec.thread_count = "AUTO", 1 if 0 < container.bit_rate <= THIN else THREADS
    codec.options = dict(DECODER_LIMIT)
    return stream


def _moves(name: str) -> bool:
    """A GIF or a run of JPEGs begins as a picture does."""
    with suppress(av.FFmpegError), av.open(name, options=DECODER_LIMIT, **ANY_TAGS) as container:
        packets = (packet for packet in container.demux(video=0) if packet.size)
        return next(packets, None) is not None and next(packets, None) is not None
    return False


def _date(tags: Mapping[str, str]) -> datetime | None:
    for tag in DATE_TAGS:
        with suppress(KeyError, ValueError, OverflowError, OSError):
            when = datetime.fromisoformat(tags[tag].partition(";")[0])  # FFmpeg joins a tag that is given twice
            if when.year >= FIRST_YEAR:
                return when if when.utcoffset() else when.astimezone()
    return None
