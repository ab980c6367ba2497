"""What was seen on the board, and how surely.

Nothing here knows the rules. A *place* is one of the 24 points as the board lies before the camera: 0 to 11 run
along the top row from corner 1 to corner 2, and 12 to 23 along the bottom row from corner 4 to corner 3. A spot on
the table is (x, y), with corner 1 at (0, 0) and corner 3 at (1, 1); the frame and the trays lie outside that square.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Colour = Literal["dark", "light"]
Edge = Literal["top", "bottom"]
Lie = Literal["valid", "tilted", "on_checker", "off_board"]
Flaw = Literal["no_board", "doubtful_fit", "cut_off", "dark", "blurred", "glare", "steep", "small_dice", "unclear"]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

PLACES = 24
CHECKERS = 15
COUNTS = np.arange(-CHECKERS, CHECKERS + 1)
LIES: tuple[Lie, ...] = ("valid", "tilted", "on_checker", "off_board")
CUBE_FACES = (2, 4, 8, 16, 32, 64)
GRID = (10, 13)  # rows and columns of `Sighting.obscured`: about a checker each


def place_name(place: int) -> str:
    return f"{'top' if place < 12 else 'bottom'}:{place % 12}"


@dataclass(frozen=True)
class Layout:
    """Checkers by place, positive for light and negative for dark, and on the bar as (dark, light)."""

    places: tuple[int, ...] = (0,) * PLACES
    bar: tuple[int, int] = (0, 0)

    @property
    def top(self) -> tuple[int, ...]:
        return self.places[:12]

    @property
    def bottom(self) -> tuple[int, ...]:
        return self.places[12:]


@dataclass(frozen=True)
class SeenDie:
    """A die at rest. `faces` gives the chance of 1 to 6 being on top, and `lies` that of each of LIES."""

    x: float
    y: float
    faces: tuple[float, ...]
    lies: tuple[float, ...]
    presence: float = 1.0  # the chance that it is a die at all
    since: float | None = None  # when it came to rest here; the same after a hand has passed over it
    id: int | None = None  # the same for as long as it lies here, and never used for another

    @property
    def value(self) -> int:
        return self.faces.index(max(self.faces)) + 1

    @property
    def lie(self) -> Lie:
        return LIES[self.lies.index(max(self.lies))]


@dataclass(frozen=True)
class SeenCube:
    """The doubling cube. `faces` gives the chance of each of CUBE_FACES being on top; a logo counts as 64."""

    x: float
    y: float
    faces: tuple[float, ...]
    on_surface: bool  # not on the bar, the frame or a tray

    @property
    def value(self) -> int:
        return CUBE_FACES[self.faces.index(max(self.faces))]


@dataclass(frozen=True)
class Doubt:
    """What the referee wants looked at again before it makes a call."""

    places: tuple[int, ...] = ()  # 24 stands for the bar and the loose checkers
    dice: bool = False  # the dice in view, and the whole surface for one that was overlooked
    sure: bool = False  # the referee is sure already, so one look that plainly agrees is enough


@dataclass(frozen=True, eq=False)
class Sighting:
    """One look at the table. The defaults are a look that saw nothing.

    `places[p, count + 15]` is the likelihood of the evidence if place p holds that signed count, and `bar[colour, n]`
    likewise, dark first. Each row is scaled so that its best is 1, and none is ever 0. A row of ones is hidden.
    `mixed[p, count + 15]` is the likelihood, on the same scale, that the place holds that count and also one checker
    of the other colour, as when a blot is left lying under its hitter. The best of the two rows together is 1.
    `loose[colour, n]` is like `bar`, for checkers that lie on the surface and on no point.
    Sightings with the same `look` repeat one piece of evidence: only `t` differs.

    `since[p]` is the time from which place p, or for p = 24 the bar, has looked as it does now. A hand that passes
    over it and changes nothing leaves it the same, so two sightings with one `since` show one count. NaN is unknown.
    """

    t: float
    look: int = 0
    places: Floats = field(default_factory=lambda: np.ones((PLACES, len(COUNTS))))
    bar: Floats = field(default_factory=lambda: np.ones((2, CHECKERS + 1)))
    dice: tuple[SeenDie, ...] | None = None  # None from a source that cannot see dice
    cube: SeenCube | None = None
    obscured: Flags = field(default_factory=lambda: np.ones(GRID, bool))  # under a hand, or moving
    since: Floats = field(default_factory=lambda: np.full(PLACES + 1, np.nan))
    flaws: tuple[Flaw, ...] = ()  # why the picture is too poor to referee by
    mixed: Floats | None = None  # None from a source that cannot tell, like `loose`
    loose: Floats | None = None
    arms: tuple[Edge, ...] = ()  # the edges of the board from which an arm is reaching over it
    second_looks: int | None = None  # how many doubts it has looked into, or None if it cannot look again

    @property
    def hidden(self) -> Flags:
        """For each place, whether nothing is known of it."""
        return np.asarray(self.places.min(axis=1) >= 1)

    @property
    def clear(self) -> bool:
        """Whether the whole surface is in view and at rest."""
        return not self.obscured.any()

    def sees(self, x: float, y: float) -> bool:
        """Whether a die lying at this spot would be in `dice`."""
        rows, columns = GRID
        return not self.obscured[min(max(int(y * rows), 0), rows - 1), min(max(int(x * columns), 0), columns - 1)]

    def likeliest(self) -> Layout:
        """The best count for each place on its own. A hidden place reads as empty."""
        counts = np.where(self.hidden, 0, COUNTS[self.places.argmax(axis=1)])
        dark, light = self.bar.argmax(axis=1).tolist()
        return Layout(tuple(counts.tolist()), (dark, light))


def sure_of(layout: Layout, t: float = 0.0, look: int = 0, doubt: float = 1e-6) -> Sighting:
    """A clear sighting of just this layout, in which every other count has the likelihood `doubt`."""
    places = np.where(np.array(layout.places)[:, None] == COUNTS, 1.0, doubt)
    bar = np.where(np.array(layout.bar)[:, None] == np.arange(CHECKERS + 1), 1.0, doubt)
    return Sighting(t, look, places, bar, obscured=np.zeros(GRID, bool))


def fuse(camera: Sighting, sensors: Sighting) -> Sighting:
    """Join two independent sources. Dice, cube and hands are the camera's. Never fuse two frames of one scene."""
    places, bar = camera.places * sensors.places, camera.bar * sensors.bar
    # Sensors cannot tell a mixed place, so it stays as likely beside the best count as the camera found it.
    places *= camera.places.max(axis=1, keepdims=True) / places.max(axis=1, keepdims=True)
    only_felt = camera.hidden[:, None]
    return replace(
        camera,
        t=max(camera.t, sensors.t),
        look=camera.look + sensors.look,
        places=places,
        mixed=None if camera.mixed is None else np.where(only_felt, places.min(axis=1, keepdims=True), camera.mixed),
        bar=bar / bar.max(axis=1, keepdims=True),
    )
