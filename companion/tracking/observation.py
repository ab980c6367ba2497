"""What tracking tells the decoder, and the bytes that the journal keeps of it."""

import json
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from companion.sighting import COUNTS, PLACES, Flags, Floats, SeenCube, SeenDie

VERSION = 1
ROWS = PLACES + 2  # the places, then dark's and light's checkers on the bar
Cause = Literal["throw", "rest", "still", "cube", "button", "break", "end"]


@dataclass(frozen=True)
class Throw:
    """Dice that came to rest together, or a roll that a person gave. It is known by `t`, when it landed."""

    t: float
    dice: tuple[SeenDie, ...] = ()  # the likeliest first, if there are more than two
    lifted: float | None = None
    given: tuple[int, int] | None = None
    player: int | None = None  # the thrower, if a person named them
    repeats: bool = False  # it may be the dice of the throw before, moved
    found: bool = False  # it was not seen to land
    voided: bool = False  # by a person
    snatched: bool = False  # its lifting does not show that the play is over

    @cached_property
    def roll(self) -> tuple[int, int] | None:
        if self.given or len(self.dice) < 2:
            return self.given
        high, low = sorted((die.value for die in self.dice[:2]), reverse=True)
        return high, low


@dataclass(frozen=True, eq=False)
class Observation:
    """The table at a moment when a turn may have ended. `costs[row, count + 15]` is 0 for the likeliest count."""

    t: float
    cause: Cause
    costs: Floats
    hidden: Flags
    since: Floats  # as in a Sighting, for each row
    throws: tuple[Throw, ...] = ()  # the last few, oldest first
    cube: SeenCube | None = None
    busy: bool = False  # a hand is at work over the board
    unwatched: float = -1.0  # when the view was last broken, or too poor to accuse by
    diceless: bool = False  # the table has nothing to see dice with

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """The likeliest count of each row. Of those that a sensor cannot tell apart, it is the least."""
        return np.asarray(COUNTS[(self.costs + np.abs(COUNTS) / 1000).argmin(axis=1)])

    def to_bytes(self) -> bytes:
        rest = {name: getattr(self, name) for name in ("t", "cause", "busy", "unwatched", "diceless")}
        arrays = {
            "costs": np.rint(self.costs * 10).astype(np.uint8).tobytes().hex(),
            "hidden": self.hidden.tolist(),
            "since": [None if np.isnan(t) else t for t in self.since.tolist()],
        }
        things = {"throws": self.throws, "cube": self.cube}
        return zlib.compress(
            json.dumps({"version": VERSION} | rest | arrays | things, separators=(",", ":"), default=_fields).encode()
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> "Observation":
        fields = json.loads(zlib.decompress(data))
        del fields["version"]
        fields["costs"] = np.frombuffer(bytes.fromhex(fields["costs"]), np.uint8).reshape(ROWS, len(COUNTS)) / 10
        fields["hidden"], fields["since"] = np.array(fields["hidden"]), np.array(fields["since"], float)
        throws = (each | {"dice": [SeenDie(**_frozen(die)) for die in each["dice"]]} for each in fields["throws"])
        fields["throws"] = tuple(Throw(**_frozen(throw)) for throw in throws)
        fields["cube"] = fields["cube"] and SeenCube(**_frozen(fields["cube"]))
        return cls(**fields)


def _fields(value: object) -> dict[str, Any]:
    return {name: each for name, each in vars(value).items() if name != "roll"}


def _frozen(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
