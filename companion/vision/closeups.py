"""Take a close look at something that may be a die, in the full-size frame."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from companion.vision.confidence import CONFIDENCE
from companion.vision.nets import CLOSE_UP, CLOSE_UP_EDGES, NO_DIE, UNKNOWN_SLANT, Array, prepared, run
from companion.vision.tuning import TOO_SLANTED, TOO_SMALL

_GLANCES = ((1.0, 0.0), (0.9, 0.1), (1.1, -0.1))  # scale and turn: in a doubt, three glances err less than one
_TURNED = tuple((1.0, n * np.pi / 2) for n in (1, 2, 3))  # where nothing says which way is down


@dataclass(frozen=True)
class CloseUp:
    kinds: Array  # chances: a die's six faces, the cube's six, and neither
    lies: Array  # chances of each of LIES, by looks alone
    tilt: float  # degrees
    pixels: float = 40.0  # along its edge
    slant: float = 0.0  # the sine of the camera's angle
    each_look: tuple[Array, ...] = ()  # the `lies` of the last few looks that this one stands for

    @property
    def die(self) -> float:
        return float(self.kinds[:6].sum())

    @property
    def cube(self) -> float:
        return float(self.kinds[6:NO_DIE].sum())

    @property
    def settled(self) -> bool:
        """Whether it is surely nothing, or surely lies flat with a certain face up."""
        return bool(self.kinds[NO_DIE] > 0.99 or (self.kinds.max() > 0.999 and self.lies[1:3].sum() < 0.03))

    def agrees_with(self, other: "CloseUp") -> bool:
        """Whether both looks are sure of one face lying flat, or both are sure that a die does not lie flat."""
        if self.settled and other.settled:
            return bool(self.kinds.argmax() == other.kinds.argmax())
        return all(look.die > 0.99 and look.lies[1:3].sum() > 0.99 for look in (self, other))

    def favouring_cube(self, odds: float) -> "CloseUp":
        """The same chance of being either, with the cube's share of it raised."""
        kinds = self.kinds * ([1] * 6 + [odds] * 6 + [1])
        kinds[:NO_DIE] *= (self.die + self.cube) / kinds[:NO_DIE].sum()
        return replace(self, kinds=kinds)

    def numbered_as(self, closer: "CloseUp") -> "CloseUp":
        """With the cube's face taken from a closer look."""
        kinds = self.kinds.copy()
        kinds[6:NO_DIE] = np.array(closer.faces(cube=True)) * self.cube
        return replace(self, kinds=kinds)

    def averaged_with(self, other: "CloseUp", weight: int = 1) -> "CloseUp":
        """Two looks at one die are not independent evidence, so they are averaged and never multiplied.

        `weight` is the number of looks that the other stands for. How the die lies is the median of the looks,
        since one that is off centre can take a neighbour's side for the die's own.
        """
        kinds, tilt, looks = self.kinds + other.kinds * weight, self.tilt + other.tilt * weight, 1 + weight
        each_look = (*(other.each_look or (other.lies,))[-weight:], self.lies)
        lies = _shares(np.median(np.log(each_look), axis=0, keepdims=True))
        return replace(self, kinds=kinds / looks, lies=lies, tilt=tilt / looks, each_look=each_look)

    def faces(self, cube: bool = False) -> tuple[float, ...]:
        """The chance of each of a die's faces being on top, or of the cube's."""
        if cube:
            return tuple((self.kinds[6:NO_DIE] / self.cube * (1 - 6e-5) + 1e-5).tolist())
        top = self.pixels * np.sqrt(1 - max(self.slant, 0) ** 2)  # across its top face, which a slant shortens
        beyond_training = max(np.interp(top, *TOO_SMALL), np.interp(self.slant, *TOO_SLANTED))
        guessed = max(float(CONFIDENCE.guessed(self.pixels, self.slant)), float(beyond_training))
        return tuple(CONFIDENCE.faces(self.kinds[:6], guessed).tolist())


def _crop(frame: Array, centre: Array, edge: float, angle: float) -> Array:
    step = edge * CLOSE_UP_EDGES / CLOSE_UP
    fine = int(np.clip(round(step), 1, 4))  # sample finely and shrink, or a large die would alias
    axes = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * step / fine
    place = np.column_stack([axes, centre - axes @ np.full(2, (CLOSE_UP * fine - 1) / 2)])
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if step < 1 else cv2.INTER_LINEAR)
    crop = cv2.warpAffine(frame, place, (CLOSE_UP * fine,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    crop = cv2.resize(crop, (CLOSE_UP, CLOSE_UP), interpolation=cv2.INTER_AREA)
    return prepared(crop, max(int(crop[::3, ::3].max()), 24) * 0.95)


def close_up(
    frame: Array, centre: Array, edge: float, down: Array | None = None, slant: float = UNKNOWN_SLANT
) -> CloseUp:
    """`down` points from a die's top to its foot in the picture; `slant` is the sine of the camera's angle."""
    angle = 0.0 if down is None else float(np.arctan2(down[1], down[0]) - np.pi / 2)

    def glance(*ways: tuple[float, float]) -> Array:
        crops = [_crop(frame, centre, edge * scale, angle + turn) for scale, turn in ways]
        return run("dice", crops, slants=np.full(len(crops), slant, np.float32)).astype(float)

    said = glance(_GLANCES[0])
    look = _close_up(said)
    if not look.settled:
        look = _close_up(np.vstack([said, glance(*_GLANCES[1:], *(_TURNED if down is None else ()))]))
    return replace(look, pixels=edge, slant=slant)


def _close_up(said: Array) -> CloseUp:
    # The lies are averaged as log odds: a glance that catches more of a neighbour would outvote all the others.
    mean = said.mean(axis=0, keepdims=True)
    return CloseUp(_shares(said[:, : NO_DIE + 1]), _shares(mean[:, NO_DIE + 1 : -1]), float(mean[0, -1] * 20))


def _shares(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True)) + 1e-12
    return np.asarray((odds / odds.sum(axis=1, keepdims=True)).mean(axis=0))
