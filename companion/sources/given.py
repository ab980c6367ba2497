"""Sightings that were made elsewhere, such as by the simulator."""

import queue
from collections.abc import Iterable
from typing import Literal

from companion.devices.camera import Picture
from companion.sighting import Sighting
from companion.sources.source import Source, Trouble


class GivenSource(Source):
    """They are given all at once, or pushed from any thread. Set `lost` to play a camera that has gone."""

    def __init__(self, sightings: Iterable[Sighting] | None = None) -> None:
        super().__init__(recorded=True)
        self.lost: str | None = None
        self._given = None if sightings is None else iter(sightings)
        self._pushed: queue.SimpleQueue[Sighting] = queue.SimpleQueue()
        self._ended = False

    @property
    def idle(self) -> bool:
        return False

    @property
    def finished(self) -> bool:
        return self._ended

    @property
    def over(self) -> Literal["board"]:
        return "board"

    def push(self, sighting: Sighting) -> None:
        self._pushed.put(sighting)

    def look(self, wait: float) -> Sighting | None:
        try:
            sighting = self._pushed.get(timeout=wait) if self._given is None else next(self._given)
        except queue.Empty:
            return None
        except StopIteration:
            self._ended = True
            return None
        self._tick(sighting.t)
        return sighting

    def trouble(self) -> Trouble | None:
        return "camera_lost" if self.lost else None

    def faults(self) -> list[str]:
        return [self.lost] if self.lost else []

    def picture(self) -> Picture | None:
        return self.frame.picture if self.frame else None
