"""A camera, read by vision."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from companion.devices.camera import Camera, Picture
from companion.errors import BadInput
from companion.sighting import Doubt, Sighting
from companion.sources.source import NOTHING, Inspection, Line, Source, Trouble

if TYPE_CHECKING:
    from calibration.profile import Profile
    from companion.vision.tray import TrayWatcher
    from companion.vision.watcher import Watcher


class CameraSource(Source):
    """With no `camera`, it is idle."""

    def __init__(self, camera: Camera | None, watcher: "Watcher | TrayWatcher") -> None:
        super().__init__(recorded=camera is not None and not camera.live)
        self.camera, self.watcher, self.seen = camera, watcher, NOTHING

    @property
    def idle(self) -> bool:
        return self.camera is None

    @property
    def finished(self) -> bool:
        return self.camera is not None and self.camera.finished

    @property
    def over(self) -> Literal["board", "tray"] | None:
        return None if self.camera is None else "tray" if self.watcher.tray else "board"

    def look(self, wait: float) -> Sighting | None:
        if self.camera is None:
            return None
        if frame := self.camera.read(wait):
            self.frame, self.seen = frame, self.watcher.see(frame)
        elif self.camera.problem and not self.finished:
            self.watcher.lose_sight()
            self.frame, self.seen = None, replace(NOTHING, second_looks=self.watcher.second_looks)
        else:
            return None
        return replace(self.seen, t=self._tick(frame.t if frame else None))

    def look_again(self, doubt: Doubt) -> None:
        self.watcher.look_again(doubt)

    def look_afresh(self) -> None:
        self.seen = NOTHING
        if corners := self.watcher.corners:
            with suppress(BadInput):
                self.watcher.set_corners(tuple(corners))

    def trouble(self) -> Trouble | None:
        if self.camera is None:
            return "by_hand"
        return "camera_lost" if self.camera.problem else "no_board" if self.watcher.corners is None else None

    def faults(self) -> list[str]:
        return [self.camera.problem] if self.camera and self.camera.problem else []

    def flaws(self) -> tuple[str, ...]:
        from companion.vision.problems import SENTENCES

        return tuple(SENTENCES[flaw] for flaw in self.seen.flaws)

    def colours(self) -> Mapping[str, str]:
        return self.watcher.colours() if hasattr(self.watcher, "colours") else {}

    def picture(self) -> Picture | None:
        return None if self.frame is None else self.watcher.picture()

    def inspect(self) -> Inspection:
        if self.frame is None:
            return super().inspect()
        problems = self.faults() + self.watcher.problems()
        return Inspection(self.frame.picture, self.watcher.corners, self.watcher.outline(), problems)

    def set_corners(self, corners: Line | None) -> None:
        if self.camera is None:
            super().set_corners(corners)
        self.watcher.set_corners(None if corners is None else tuple(corners))
        if self.frame is not None:
            self.watcher.search_now()

    def profile(self, name: str) -> "Profile":
        return super().profile(name) if self.camera is None else self.watcher.profile(name)

    def close(self) -> None:
        if self.camera:
            self.camera.close()
