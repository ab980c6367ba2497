"""A table that a phone may be the camera of."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from companion import tuning
from companion.devices.camera import Camera
from companion.devices.phone import PhoneCamera
from companion.errors import BadInput
from companion.sighting import Sighting
from companion.sources.camera import CameraSource
from companion.sources.source import NOTHING

if TYPE_CHECKING:
    from companion.vision.tray import TrayWatcher
    from companion.vision.watcher import Watcher

SEARCH_SECONDS = 10.0


class PhoneSource(CameraSource):
    """With `find_attached`, it uses the machine's own camera whenever there is one and no phone is in use.

    A laptop's camera usually faces its user, so a phone takes its place. A phone that is lost stays the camera.
    """

    phone: PhoneCamera

    def __init__(self, watcher: "Watcher | TrayWatcher", find_attached: Callable[[], Camera] | None = None) -> None:
        self.phone = PhoneCamera()
        super().__init__(None if find_attached else self.phone, watcher)
        self._find_attached = find_attached
        self._attached: Camera | None = None
        self._attaching = threading.Lock()
        self._closed = threading.Event()
        self._last_seen: float | None = None
        if find_attached:
            self._attach_or_release()
            self.camera = self._attached
            threading.Thread(target=self._search, name="camera search", daemon=True).start()

    @property
    def idle(self) -> bool:
        return not (self.camera or self._attached or self.phone.in_use)

    def look(self, wait: float) -> Sighting | None:
        # A table that has had a camera never goes back to none: the referee must hear that it has lost sight.
        wanted = self.phone if self.phone.in_use else self._attached or (self.camera and self.phone)
        if wanted is not self.camera:
            if self._last_seen is not None:
                self.watcher.set_corners(None)
                self.breaks += 1
            self.camera, self.frame, self.seen = wanted, None, NOTHING
        sighting = super().look(wait)
        if sighting and self.frame is not None:
            if self._last_seen is not None and sighting.t - self._last_seen >= tuning.BLIND:
                self.breaks += 1  # a network that stalls may have hidden a play
            self._last_seen = sighting.t
        return sighting

    def close(self) -> None:
        self._closed.set()
        self._attach_or_release()

    def _search(self) -> None:
        while not self._closed.wait(SEARCH_SECONDS):
            self._attach_or_release()

    def _attach_or_release(self) -> None:
        """Opening and closing a camera can take seconds, which the table's thread does not have."""
        with self._attaching:
            if self.phone.in_use or self._closed.is_set():
                attached, self._attached = self._attached, None
                if attached:
                    attached.close()
            elif self._find_attached and not self._attached:
                with suppress(BadInput):
                    self._attached = self._find_attached()
