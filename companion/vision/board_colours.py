"""The board's and the checkers' colours, for drawing its likeness on the page."""

import numpy as np

from calibration.colours import Palette
from companion.sighting import CHECKERS
from companion.vision.nets import brightest
from companion.vision.reading import BoardReading


def board_colours(reading: BoardReading, palette: Palette) -> dict[str, str]:
    geometry = reading.geometry
    inward = geometry.landmarks[[0, 3]] * 0.35 + geometry.landmarks[[1, 2]] * 0.65
    bare = np.abs(reading.places.argmax(axis=1) - CHECKERS).reshape(2, 12) < 3
    odd = np.add.outer([0, 1], np.arange(12)) % 2 == 1
    along_bar = np.linspace(0, geometry.depth, 15)
    spots = {
        "surface": geometry.landmarks[[1, 2], :11].reshape(-1, 2) + np.array([0.5, 0]),
        "frame": np.column_stack([np.full(15, geometry.width / 2 - geometry.bar / 4), along_bar]),
        "point_a": inward[~odd & (bare | ~(bare & ~odd).any())],
        "point_b": inward[odd & (bare | ~(bare & odd).any())],
    }
    colours = {"dark": np.array(palette.dark), "light": np.array(palette.light)}
    for name, some in spots.items():
        x, y = reading.squaring.pixels(some).astype(int).T
        colours[name] = np.median(reading.picture[y, x], axis=0) * 245 / brightest(reading.picture)
    return {name: "#" + bgr[::-1].clip(0, 255).astype(np.uint8).tobytes().hex() for name, bgr in colours.items()}
