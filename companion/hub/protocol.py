"""The topics, and the messages on them. A version may gain keys, so a reader ignores those it does not know."""

from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field, field_validator

ROOT = "backgammon/v1"
EVENT = f"{ROOT}/public/event"
MOST_BYTES = 2_000_000
BEAT_SECONDS = 5.0

Json = dict[str, Any]
Key = Annotated[str, Field(pattern=r"^[0-9a-f-]{1,40}$")]  # names a match among those of its table
Number = Annotated[int, Field(ge=0, lt=2**31)]
Tags = list[tuple[str, str]]


def from_table(table: int | str, name: str) -> str:
    return f"{ROOT}/tables/{table}/{name}"


def to_table(table: int, name: str) -> str:
    return f"{ROOT}/hub/{table}/{name}"


def public(table: int) -> str:
    return f"{ROOT}/public/tables/{table}"


# From a table


class Progress(BaseModel):
    """What has become of the last pairing that a table was sent."""

    id: str
    stage: Literal["waiting", "ready", "begun"]


class Alert(BaseModel):
    kind: str
    text: str
    number: Number | None  # of the event that has its picture
    player: int | None = None
    position: Any = None
    mend: Any = ()


class _Header(BaseModel):
    tags: Tags = []


class _Clock(BaseModel):
    left: tuple[float, float]
    delay: float
    player: int | None
    running: bool


class _Public(BaseModel):
    """What the hub itself reads of a public state."""

    settings: _Header = _Header()
    clock: _Clock | None = None


class State(BaseModel):
    """`public` is all that may go on to watchers."""

    public: Json
    match: Key | None = None
    version: str = ""
    alert: Alert | None = None
    troubles: list[str] = []
    offered: str | None = None  # a match that a restart has left open, in words
    pairing: Progress | None = None
    device: str = ""

    @field_validator("public")
    @classmethod
    def _can_be_read(cls, public: Json) -> Json:
        _Public.model_validate(public)
        return public


class Extent(BaseModel):
    count: Number
    started: AwareDatetime


class Index(BaseModel):
    matches: dict[Key, Extent]


class Call(BaseModel):
    """Something on a match's record that the director should look at."""

    number: Number
    kind: Literal["question", "illegal_stood", "note"]
    text: str
    options: list[str] = []


class Summary(BaseModel):
    """A match after its first `count` events."""

    count: Number
    started: AwareDatetime
    players: tuple[str, str]
    length: int
    score: tuple[int, int]
    winner: Literal[0, 1] | None
    over: bool
    forfeit: str | None = None  # its reason
    games: int
    tags: Tags
    calls: list[Call] = []


class Events(BaseModel):
    """Events as the journal holds them, numbered from `first`."""

    match: Key
    first: Number
    events: list[Json]
    summary: Summary


class Reply(BaseModel):
    id: str
    error: str | None = None
    code: str | None = None


# From the hub


class Want(BaseModel):
    match: Key
    first: Number


class WantPicture(BaseModel):
    match: Key
    number: Number


class Ruling(BaseModel):
    id: str
    version: str
    command: Json


class NextMatch(BaseModel):
    """With no `id`, the table has none."""

    id: str | None = None
    settings: Json = {}


class Time(BaseModel):
    unix: float
    utc_offset: int


class Presence(BaseModel):
    online: bool
    event: str = ""
    round: str = ""
    delay: float = 0
