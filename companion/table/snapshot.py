"""What a table tells of itself. Both values are immutable, so any thread may hold them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from companion.devices.camera import Picture
from companion.record.journal import Listing
from companion.record.match import Match
from companion.record.settings import Settings
from companion.referee.view import View

Status = Literal["watching", "hand", "cannot_see", "no_board", "camera_lost", "sensors_lost", "paused", "by_hand"]
Line = Sequence[tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Snapshot:
    version: int
    view: View
    match_id: int | None
    count: int  # of the match's events
    status: Status
    camera: Literal["board", "tray"] | None
    sensors: bool
    offered: Listing | None  # an open match that can be resumed
    faults: tuple[str, ...]
    unsaved: str | None  # why some events are not on the disk
    colours: Mapping[str, str]

    @property
    def match(self) -> Match:
        return self.view.match

    @property
    def settings(self) -> Settings:
        return self.view.match.settings

    @property
    def live(self) -> bool:
        return self.count > 0 and not self.match.over


@dataclass(frozen=True, eq=False)
class Inspection:
    """The camera's picture and the board's fit in it, in pixels, for setting up."""

    picture: Picture | None = None
    corners: Line | None = None
    outline: Sequence[Line] = ()
    problems: Sequence[str] = ()
