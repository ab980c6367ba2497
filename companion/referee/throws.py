"""A throw: the dice on the board, what they show and how they lie."""

import math
from dataclasses import dataclass, field

import numpy as np

from companion.record.events import Played, Void
from companion.record.settings import Settings
from companion.rules import ROLLS, Position, Roll
from companion.sighting import Floats, SeenDie

SAME_SPOT = 0.018
SURELY_VOID = 0.85
SURELY_A_DIE = 0.9
SURELY_READ = 0.99
READINGS = 5  # kept for each die
TUMBLED = 0.3  # the chance that a die which was knocked over is played as it now lies

RollCosts = dict[Roll, float]
ANY_ROLL: RollCosts = {roll: math.log(2) * (roll[0] == roll[1]) for roll in ROLLS}
_UNREAD = np.full(6, 1 / 6)


class Die:
    """One die, followed from look to look by its spot."""

    def __init__(self, seen: SeenDie, t: float) -> None:
        self.first = seen
        self.lies = seen.lies  # where it landed, which no later push can change
        self.pushed = False
        self.readings = [seen]
        self.since = t
        self.present = True
        self.left = t  # when it was last missed
        self.gone: float | None = None  # since when its spot has been in view and empty
        self.former: Floats | None = None
        self.faces: Floats = np.array(seen.faces)

    @property
    def last(self) -> SeenDie:
        return self.readings[-1]

    def read(self, seen: SeenDie) -> None:
        """Readings of one die share their errors, so they are not multiplied: the middle one is taken."""
        self.present, self.gone = True, None
        if [seen] != self.readings[-1:]:
            self.readings = [*self.readings[1 - READINGS :], seen]
            faces = np.median([reading.faces for reading in self.readings], axis=0)
            faces /= faces.sum()
            if not self.pushed:
                self.lies = tuple(np.median([reading.lies for reading in self.readings], axis=0).tolist())
            self.faces = faces if self.former is None else TUMBLED * faces + (1 - TUMBLED) * self.former

    def move(self, to: "Die") -> None:
        """It was pushed, and is the same die that has just been seen elsewhere."""
        self.pushed = True
        if self.faces.argmax() != to.faces.argmax():
            self.former, self.readings = self.faces, []
        self.read(to.last)

    def lies_at(self, seen: SeenDie) -> bool:
        return math.hypot(seen.x - self.last.x, seen.y - self.last.y) < SAME_SPOT

    def could_show(self, seen: SeenDie) -> bool:
        return float(self.faces @ seen.faces) > 0.02


@dataclass(eq=False)
class Throw:
    """A throw, and what the referee has made of it so far. One that was tapped in or never seen has no dice."""

    landed: float
    dice: list[Die] = field(default_factory=list)
    given: Roll | None = None  # by a person, whose word outranks the camera's
    player: int | None = None  # the thrower, if a person named them
    strayed: bool = False  # its second die was seen off the board
    ended: bool = False  # the dice were lifted, or a turn button was pressed
    seen_lifted: bool = False  # and the whole surface has been seen without them
    void: Void | None = None
    excused: bool = False  # it is not to be called void, however it lies
    met: bool = False  # the board has been checked against the record
    found: Position | None = None  # the board at that check, if it differed
    unwatched: bool = False  # the board was out of sight for a while, so nobody may be accused
    announced: bool = False
    idle: bool = False  # lifted with no checker moved
    called: bool = False  # its one call of an illegal play has been made
    complete: Played | None = None  # the last legal play seen while the dice were down

    @property
    def roll(self) -> Roll | None:
        if self.given or len(self.dice) < 2:
            return self.given
        first, second = (int(die.faces.argmax()) + 1 for die in self.dice)
        return max(first, second), min(first, second)

    @property
    def real(self) -> bool:
        """One die alone may be a trick of the light."""
        return len(self.dice) != 1 or self.dice[0].first.presence > SURELY_A_DIE

    @property
    def doubted(self) -> bool:
        """Whether the dice may well show another roll."""
        return not self.given and (len(self.dice) < 2 or min(die.faces.max() for die in self.dice) < SURELY_READ)

    def costs(self) -> RollCosts:
        """For each roll, how much less likely it is than the best reading."""
        if self.given:
            return {self.given: 0.0}
        faces = [die.faces if die.last.presence > 0.5 else (die.faces + _UNREAD) / 2 for die in self.dice]
        if self.void == "tilted":  # a cocked die shows two faces, and the players may have taken either
            faces = [(each + _UNREAD) / 2 for each in faces]
        first, second = [*faces, _UNREAD, _UNREAD][:2]
        table = np.outer(first, second)
        chances = (table + table.T - np.diag(table.diagonal()) + 1e-12).tolist()
        best = max(map(max, chances))
        return {(high, low): math.log(best / chances[high - 1][low - 1]) for high, low in ROLLS}

    def fault(self, settings: Settings) -> tuple[Void, Die] | None:
        """Why the way a die lies surely voids the throw."""
        for die in self.dice:
            _, tilted, on_checker, off_board = die.lies
            reasons: dict[Void, float] = {"tilted": tilted, "off_board": off_board}
            if settings.on_checker == "void":
                reasons["on_checker"] = on_checker
            if sum(reasons.values()) > SURELY_VOID and die.first.presence > SURELY_A_DIE:
                return max(reasons, key=lambda reason: reasons[reason]), die
        return ("off_board", self.dice[0]) if self.strayed and self.real and not self.roll else None

    @property
    def halves(self) -> set[bool]:
        """For each half of the board that has a die, whether it is the one on the right of the picture."""
        return {die.first.x > 0.5 for die in self.dice if die.first.presence > SURELY_A_DIE}
