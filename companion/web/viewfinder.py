"""The camera's picture and the board's fit. However many pages look, the table is asked only now and then."""

import threading
import time
from concurrent.futures import Future

import cv2

from companion.sources.source import Inspection
from companion.table.table import Table

WIDTH = 1024
_PICTURE_SECONDS = 0.2
_FIT_SECONDS = 0.5


class Viewfinder:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._lock = threading.Lock()
        self._picture: tuple[float, bytes] | None = None
        self._fit: tuple[float, Future[Inspection]] | None = None

    def picture(self) -> bytes | None:
        with self._lock:
            frame = self._table.frame
            if frame is None:
                return None
            if self._picture is None or time.monotonic() > self._picture[0] + _PICTURE_SECONDS:
                scale = min(1.0, WIDTH / max(frame.shape[:2]))
                _, encoded = cv2.imencode(
                    ".jpg", cv2.resize(frame, None, fx=scale, fy=scale), [cv2.IMWRITE_JPEG_QUALITY, 78]
                )
                self._picture = time.monotonic(), encoded.tobytes()
            return self._picture[1]

    def fit(self, afresh: bool = False) -> Future[Inspection]:
        if afresh or self._fit is None or (self._fit[1].done() and time.monotonic() > self._fit[0] + _FIT_SECONDS):
            self._fit = time.monotonic(), self._table.inspect()
        return self._fit[1]
