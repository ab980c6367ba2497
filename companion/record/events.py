"""Everything that can happen in a match. The record is a list of these, and only ever grows.

An event's number is its index in that list. Players are 0 and 1, and every position has player 0 as its mover.
The journal stores the `type` and the field names: never rename one, and give any new field a default.
"""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from companion.record.codec import from_json, to_json
from companion.record.seating import Seating
from companion.record.settings import Settings
from companion.record.sheet import Ending
from companion.rules import START, Cube, Move, Position, Roll, Score, shifts

Mark = Literal["inferred", "made_up", "entered"]
Void = Literal["tilted", "on_checker", "off_board", "wrong_half", "voided"]
Author = Literal["referee", "player", "director", "file", "engine"]
Refusal = Literal["no_cube", "crawford", "opening", "opponents_cube", "limit", "after_throw"]
Forfeit = Literal["time", "penalty", "ruling"]
Stop = Literal["pause", "call", "ruling", "restart", "time"]


class VideoTime(NamedTuple):
    file: str
    seconds: float


@dataclass(frozen=True)
class Carry:
    """A checker to pick up and put down, in its own player's numbering."""

    player: int
    source: int
    target: int


def carries(seen: Position, wanted: Position) -> tuple[Carry, ...]:
    return tuple(Carry(0 if own else 1, source, target) for own, source, target in shifts(seen, wanted))


@dataclass(frozen=True)
class Event:
    """`t` is when it was said and `at` when it happened, on the table's clock. Journal 1 has only `t`."""

    type: ClassVar[str] = ""
    t: float = field(default=0.0, kw_only=True, compare=False)
    at: float | None = field(default=None, kw_only=True, compare=False)
    by: Author | None = field(default=None, kw_only=True, compare=False)
    video: VideoTime | None = field(default=None, kw_only=True, compare=False)  # of `at`

    @property
    def by_hand(self) -> bool:
        """Whether it was entered, and not seen."""
        return self.by in ("player", "director", "engine")


def event_to_json(event: Event) -> dict[str, Any]:
    return dict(to_json(event))


def event_from_json(data: object) -> Event:
    return from_json(Event, data)


# The match and its games


@dataclass(frozen=True)
class MatchStarted(Event):
    type = "match_start"
    settings: Settings


@dataclass(frozen=True)
class SettingsChanged(Event):
    type = "settings"
    settings: Settings


@dataclass(frozen=True)
class GameStarted(Event):
    """`turn` is given for a game that is taken up in the middle, and so has no opening throw."""

    type = "game_start"
    seating: Seating
    position: Position = START
    turn: int | None = None
    score: Score | None = None  # only where a match file's score jumps, as when it leaves out a game


@dataclass(frozen=True)
class Seated(Event):
    type = "seating"
    seating: Seating


@dataclass(frozen=True)
class Swapped(Event):
    """The names were on the wrong colours: all that either player has done in the last game was the other's."""

    type = "swap"


@dataclass(frozen=True)
class BoardTaken(Event):
    """The record goes on from a position that it was not played to. With no `turn`, either player may be next."""

    type = "board_taken"
    position: Position
    turn: int | None
    cube: Cube | None = None


@dataclass(frozen=True)
class Resigned(Event):
    """`points` overrides the value and the cube, for a match file whose result does not follow from them."""

    type = "resign"
    player: int
    value: int = 1
    mark: Mark | None = None
    points: int | None = None


@dataclass(frozen=True)
class Forfeited(Event):
    """The player loses the match: the game in hand is worth whatever the opponent still needs."""

    type = "forfeit"
    player: int
    reason: Forfeit = "ruling"


@dataclass(frozen=True)
class Awarded(Event):
    """Points that are added to each score by a ruling. In mid-game they count as won before that game."""

    type = "award"
    points: Score


@dataclass(frozen=True)
class ClockSet(Event):
    """From `t` on it is this player's time, with `delay` free seconds to come, and it runs unless it is `stopped`."""

    type = "clock"
    player: int | None
    used: tuple[float, float]  # of each reserve, in seconds
    delay: float
    stopped: Stop | None = None
    head_start: int = 0  # the points that shortened the reserves


@dataclass(frozen=True)
class GameEnded(Event):
    """An announcement only: the result follows from the turns, so that it follows their corrections too."""

    type = "game_end"
    player: int
    points: int
    how: Ending
    score: Score


@dataclass(frozen=True)
class MatchEnded(Event):
    """With a player it announces the winner. With none it closes the match or session as it stands."""

    type = "match_end"
    player: int | None
    score: Score


# Throws and plays


@dataclass(frozen=True)
class OpeningTied(Event):
    type = "opening_tie"


@dataclass(frozen=True)
class OpeningWon(Event):
    """Where the starter throws afresh. A camera cannot tell whose die was the higher."""

    type = "opening_won"
    player: int | None = None


@dataclass(frozen=True)
class Rolled(Event):
    type = "roll"
    player: int
    roll: Roll


@dataclass(frozen=True)
class ThrowRejected(Event):
    type = "throw_rejected"
    player: int
    reason: Void


@dataclass(frozen=True)
class ThrowWithdrawn(Event):
    """The players themselves took a throw for void."""

    type = "throw_withdrawn"
    player: int


@dataclass(frozen=True)
class Played(Event):
    """If a change alters the position `before` this play, the same moves are made from the new one, or conflict."""

    type = "play"
    player: int
    roll: Roll
    position: Position
    moves: tuple[Move, ...] = ()
    mark: Mark | None = None
    before: Position | None = None


@dataclass(frozen=True)
class IllegalStood(Played):
    type = "illegal_stood"


@dataclass(frozen=True)
class IllegalPlay(Event):
    """The call. The turn stays open until the play is mended or stands."""

    type = "illegal_play"
    player: int
    roll: Roll
    position: Position
    reason: str = ""  # the sentence, in journal 1
    mend: tuple[Carry, ...] = ()
    before: Position | None = None


@dataclass(frozen=True)
class Chosen(Event):
    """The engine's play, which a person is to make on the board. The turn is recorded as it is then seen."""

    type = "engine_play"
    player: int
    roll: Roll
    before: Position
    position: Position
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Advised(Event):
    """The tutor's, about the turn with this number, which ended in `position`. `better` is a play or a cube action."""

    type = "advice"
    player: int
    about: int
    position: Position
    better: str
    loss: float
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True)
class PlayedOn(Event):
    """The tutor's advice was not taken."""

    type = "play_on"


# The cube


@dataclass(frozen=True)
class Doubled(Event):
    type = "double"
    player: int


@dataclass(frozen=True)
class Took(Event):
    type = "take"
    player: int


@dataclass(frozen=True)
class Passed(Event):
    type = "pass"
    player: int


@dataclass(frozen=True)
class Beavered(Event):
    type = "beaver"
    player: int


# Questions and changes


@dataclass(frozen=True)
class Option:
    event: Event
    label: str = ""  # in journal 1


@dataclass(frozen=True)
class Question(Event):
    """Which event belongs at number `about`? The first option is the likeliest, and is what stands there now."""

    type = "question"
    options: tuple[Option, ...]
    about: int
    text: str = ""  # in journal 1


@dataclass(frozen=True)
class Answered(Event):
    type = "answer"
    question: int
    option: int
    because: int | None = None


@dataclass(frozen=True)
class Corrected(Event):
    """From now on, `event` stands in the place of the one with this number. One by the referee is a revision.

    A correction or an undo with no `by` is from journal 1, and rewrites the plays after it as release 1 did.
    """

    type = "correction"
    number: int
    event: Event
    because: int | None = None  # the number of a person's edit that this follows from


@dataclass(frozen=True)
class Inserted(Event):
    """`event` belongs just before the one numbered `before`, and is known by this one's number.

    At the end of a game `before` is the next game's start, or in the last game this event's own number.
    """

    type = "insertion"
    before: int
    event: Event
    because: int | None = None


@dataclass(frozen=True)
class Undone(Event):
    type = "undo"
    numbers: tuple[int, ...]
    because: int | None = None
    stepwise: bool = False  # by the Undo command, whose next use goes further back instead of undoing this


# Remarks


@dataclass(frozen=True)
class Warned(Event):
    type = "warning"
    kind: Literal["set_up", "double", "board", "engine_play"]
    player: int | None = None
    position: Position | None = None
    mend: tuple[Carry, ...] = ()
    refusal: Refusal | None = None  # of a double
    text: str = ""  # in journal 1


@dataclass(frozen=True)
class Noted(Event):
    """A remark of the referee's has a `code`. `text` is for a match file's own comments, and for journal 1."""

    type = "note"
    text: str = ""
    code: Literal["void_throw_stands", "changed_sides"] | None = None
    player: int | None = None


@dataclass(frozen=True)
class Lost(Event):
    type = "lost"
    code: Literal["cannot_see", "lost_track"] = "lost_track"
    text: str = ""  # in journal 1


@dataclass(frozen=True)
class Found(Event):
    type = "found"


@dataclass(frozen=True)
class Paused(Event):
    type = "pause"
    paused: bool = True
