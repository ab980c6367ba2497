"""What a list of matches says of each."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from companion.record.folders import file_word

Source = Literal["table", "video", "import"]
State = Literal["open", "finished", "left"]


@dataclass(frozen=True)
class Listing:
    id: int
    started: datetime
    played: datetime  # when it was last played
    players: tuple[str, str]
    length: int
    score: tuple[int, int]
    games: int
    state: State
    source: Source
    origin: str  # the name of the video or the file that it came from

    def file_name(self, suffix: str = ".mat") -> str:
        left, right = map(file_word, self.players)
        return f"{self.started:%Y-%m-%d_%H%M}_{left}_{right}_{self.id}{suffix}"

    def __str__(self) -> str:
        stake = f"to {self.length}" if self.length else "for money"
        return f"{self.players[0]} {self.score[0]}, {self.players[1]} {self.score[1]}, {stake}"
