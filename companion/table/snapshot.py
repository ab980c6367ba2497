"""What a table tells of itself. It is immutable, so any thread may hold it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from companion.record.journal import Listing
from companion.record.match import Match
from companion.record.settings import Settings
from companion.referee.view import View

Status = Literal["watching", "hand", "cannot_see", "no_board", "camera_lost", "sensors_lost", "paused", "by_hand"]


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
    flaws: tuple[str, ...] = ()  # why the picture is too poor to referee by
    record_version: str = ""  # changes whenever the record does

    @property
    def match(self) -> Match:
        return self.view.match

    @property
    def settings(self) -> Settings:
        return self.view.match.settings

    @property
    def live(self) -> bool:
        return self.count > 0 and not self.match.over

    @property
    def sees_checkers(self) -> bool:
        """Whether a camera or sensors follow them, so that plays need not be entered."""
        filmed = self.camera == "board" and self.status != "camera_lost"
        return self.status != "by_hand" and (filmed or (self.sensors and self.status != "sensors_lost"))
