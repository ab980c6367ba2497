"""The three learned detectors, and what they take and give. The recipe is in `training/`."""

from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

PITCH = 28  # pixels to a point's width in the squared-up board
STRIDE = 4  # pixels to a cell of the maps
CLOSE_UP = 56  # pixels along a close-up of a die
CLOSE_UP_EDGES = 2.3  # and the same in edges of that die
CUBE_ZOOM = 0.6  # a cube's numeral is read from a close-up of this share of that
UNKNOWN_SLANT = -0.5
NO_DIE = 12  # the last of the close-up's kinds, after a die's six faces and the cube's six


class Map(IntEnum):
    """What the board net says of each cell. The first five peak where such a thing is; the rest describe it."""

    CHECKER = 0
    DIE = 1
    CUBE = 2
    TIP = 3
    BASE = 4
    COVER = 5  # a hand or a cup
    SIZE = 6  # log of the width in pitches
    TWO_HIGH = 7
    THREE_HIGH = 8
    ON_BAR = 9
    OFF = 10
    SHADE = 11  # from here on: near for checkers of one colour, far for two


SHADES = 3


def brightest(picture: Array) -> float:
    """The level that counts as white: all but glints are darker."""
    sparse = picture[::6, ::6]
    levels = np.bincount(np.maximum(np.maximum(sparse[..., 0], sparse[..., 1]), sparse[..., 2]).ravel()).cumsum()
    return max(float(levels.searchsorted(0.97 * levels[-1])), 24.0)


def prepared(picture: Array, white: float | None = None) -> Array:
    """Rows, columns and colours as the nets take them: exposure evened out, and shadows lifted."""
    curve = (np.minimum(np.arange(256) / (white or brightest(picture)), 1.5) + 0.01) ** 0.6 * 3 - 1.8
    return cv2.LUT(picture, curve.astype(np.float32))


@cache
def _session(name: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every size of picture
    options.enable_cpu_mem_arena = False  # and each net would keep the room for its largest
    weights = Path(__file__).with_name("weights") / f"{name}.onnx"
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def run(name: str, pictures: list[Array], **more: Array) -> Array:
    """Put prepared pictures of one size through a net."""
    batch = np.array([picture.transpose(2, 0, 1) for picture in pictures], order="C")
    del pictures  # a whole board's is some megabytes
    return np.asarray(_session(name).run(None, {"pictures": batch, **more})[0])


def maps_of(name: str, picture: Array, white: float | None = None) -> Array:
    """The maps of a picture of any size."""
    height, width = picture.shape[:2]
    step = 32 if name == "outlines" else 16  # the net's coarsest cell
    padded = cv2.copyMakeBorder(picture, 0, -height % step, 0, -width % step, cv2.BORDER_CONSTANT)
    maps = run(name, [prepared(padded, white or brightest(picture))])[0]
    return np.asarray(maps[:, : height // STRIDE, : width // STRIDE])


def chance(logits: Array | float) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.maximum(logits, -30))))


def odds_of(chances: Array | float) -> Array:
    """The log odds of these chances."""
    within = np.clip(chances, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(within / (1 - within)))


def flipped_maps(picture: Array, flip: int, white: float | None = None) -> Array:
    """The board net's maps of a picture that it is shown in a mirror, turned back again."""
    return np.flip(maps_of("boards", cv2.flip(picture, flip), white), {-1: (1, 2), 0: (1,), 1: (2,)}[flip])


def as_chances(maps: Array) -> Array:
    """Peaks are averaged as chances, and the other maps as they are."""
    return np.concatenate([chance(maps[: Map.COVER]), maps[Map.COVER :]])


def as_maps(chances: Array) -> Array:
    return np.concatenate([odds_of(chances[: Map.COVER]), chances[Map.COVER :]])
