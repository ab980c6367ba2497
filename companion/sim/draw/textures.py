"""Busy textures for surfaces and checker tops: marquetry, emblems, wear, and patches of any photos at hand."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from companion.sim.draw import materials as m
from companion.sim.draw.canvas import Array


class Textures:
    """`photos` are colour pictures and `glyphs` are white-on-black marks. With neither, everything is drawn."""

    def __init__(self, photos: Sequence[Array] = (), glyphs: Sequence[Array] = ()) -> None:
        self._photos, self._glyphs = photos, glyphs

    def patch(self, rng: Generator, size: tuple[int, int]) -> Array:
        """A piece of a photo, or of something as irregular."""
        if not self._photos:
            fields = (m.clouds(rng, size, grain, grain) for grain in np.exp(rng.uniform(1, 3.5, 3)))
            return m.tinted(rng, sum(fields, np.zeros(size[::-1], np.float32)), m.any_colour(rng), 0.25)
        photo = self._photos[int(rng.integers(len(self._photos)))]
        warp = cv2.getRotationMatrix2D(tuple(rng.random(2) * size), rng.uniform(0, 360), np.exp(rng.uniform(-0.9, 0.5)))
        warp[:, 2] = warp[:, 2] - warp[:, :2] @ (rng.random(2) * photo.shape[1::-1])
        return cv2.warpAffine(photo, warp, size, borderMode=cv2.BORDER_REFLECT)

    def mottled(self, rng: Generator, picture: Array, strength: float) -> Array:
        """The picture with a patch's light and shade, in about its own colours."""
        patch = self.patch(rng, picture.shape[1::-1])
        mean, spread = (each.ravel() for each in cv2.meanStdDev(patch))
        scale = 128 * strength / (spread.mean() + 8)
        gain = cv2.transform(patch, np.column_stack([np.eye(3) * scale, 128 - mean * scale]))
        return cv2.multiply(picture.clip(0, 255).astype(np.uint8), gain, scale=1 / 128)

    def emblem(self, rng: Generator, picture: Array, centre: Array, radius: float, colour: Array) -> None:
        """A letter, a logo or a monogram."""
        if not self._glyphs or rng.random() < 0.2:
            m.lettering(rng, picture, centre, radius * 1.3, colour, 2)
            return
        glyph = self._glyphs[int(rng.integers(len(self._glyphs)))]
        side = max(round(2 * radius), 3)
        _blend(picture, np.full((side, side, 3), colour.clip(0, 255), np.uint8), _shrunk(glyph, side) / 255, centre)

    def inlay(self, rng: Generator, picture: Array, centre: Array, radius: float, colours: list[Array]) -> None:
        """A round or square panel of marquetry, or of a photo."""
        side = max(round(2 * radius), 4)
        panel = marquetry(rng, side, colours) if rng.random() < 0.7 else self.patch(rng, (side, side))
        shape = np.zeros((side, side), np.uint8)
        corners, turn, reach = ((24, 0, 1), (4, np.pi / 4, 1.4), (4, 0, 1), (8, np.pi / 8, 1.05))[rng.integers(4)]
        m.polygon(shape, m.ring((side / 2, side / 2), radius * reach, corners, turn), np.array([255]))
        _blend(picture, self.mottled(rng, panel, rng.uniform(0, 0.2)), shape / 255, centre)

    def top(self, rng: Generator, side: int, colours: list[Array], surface: list[Array]) -> list[Array]:
        """One design of checker top, in each of the two colours. It may borrow those of the `surface`."""
        seed, kind, centre = int(rng.integers(1 << 30)), rng.random(), np.full(2, (side - 1) / 2)
        tops = []
        for colour in colours:
            same = np.random.default_rng(seed) if kind * 10 % 1 < 0.6 else rng
            top = self.mottled(same, np.full((side, side, 3), colour), same.uniform(0.02, 0.7 if kind < 0.25 else 0.2))
            if kind < 0.15 or 0.5 < kind < 0.65:  # patterned to the very edge, in the woods of the board
                woods = [colour, colour, colour * same.uniform(0.3, 0.8), *surface, m.any_colour(same)]
                pattern = marquetry(same, 2 * side, woods)[same.integers(side) :, same.integers(side) :][:side, :side]
                top = self.mottled(same, pattern, same.uniform(0.05, 0.45))
                top = cv2.addWeighted(top, 0.85, np.full_like(top, colour.clip(0, 255)), 0.15, 0)
            elif 0.25 < kind < 0.65:
                shades = [colour * same.uniform(0.3, 1), colour, m.timber(same, 0.5, 1), m.any_colour(same)]
                self.inlay(same, top, centre + same.normal(0, 1.5, 2), side * same.uniform(0.16, 0.48), shades)
                top = cv2.addWeighted(top, 0.8, np.full_like(top, colour.clip(0, 255)), 0.2, 0)
            elif kind > 0.65:
                ink = colour + (m.any_colour(same) - colour) * same.uniform(0.4, 1)
                ink = m.white(same) if same.random() < 0.4 else ink
                self.emblem(same, top, centre + same.normal(0, side / 9, 2), side * same.uniform(0.1, 0.3), ink)
            if same.random() < 0.4:  # a rim that is worn, or catches the light on one side
                arc = m.ring(centre + same.normal(0, 1.5, 2), side * same.uniform(0.36, 0.47))[: same.integers(6, 25)]
                m.stroke(top, arc, colour * same.uniform(0.2, 1.5) + same.uniform(0, 50), same.uniform(1, 4))
            tops.append(cv2.GaussianBlur(top, (0, 0), same.uniform(0.3, 1.3)))
        return tops

    def wear(self, rng: Generator, surface: Array, pitch: float, colours: list[Array]) -> None:
        """Stains, ring marks, and repairs whose veneer does not line up."""
        size = np.array(surface.shape[1::-1])
        for _ in range(rng.choice([0, 3, 10])):
            width, height = (pitch * rng.uniform((0.5, 1), (2.5, 5))).astype(int)
            x, y = rng.integers(8, size - (width, height) - 8)
            dx, dy = rng.integers(-6, 7, 2)
            piece = surface[y + dy : y + dy + height, x + dx : x + dx + width]
            surface[y : y + height, x : x + width] = cv2.convertScaleAbs(piece, alpha=rng.uniform(0.75, 1.2))
        for _ in range(rng.choice([0, 4, 14])):
            centre, colour = rng.random(2) * size, colours[rng.integers(len(colours))] * rng.uniform(0.4, 1.1)
            arc = m.ring(centre, pitch * rng.uniform(0.3, 0.6), 24, rng.integers(4) * np.pi / 2 + 0.6)
            if rng.random() < 0.6:
                m.polygon(surface, arc[: rng.integers(5, 10)], colour)
            m.stroke(surface, arc[: rng.integers(5, 13)], colour * rng.uniform(0.2, 1.2), rng.uniform(1, 3))
        surface[:] = self.mottled(rng, surface, rng.uniform(0, 0.5) ** 2)


def marquetry(rng: Generator, side: int, colours: list[Array]) -> Array:
    """A square of small pieces, repeated round its middle as in a kaleidoscope."""
    panel, folds = np.full((side, side, 3), colours[0].clip(0, 255), np.uint8), int(rng.choice([3, 4, 4, 6, 8]))
    turns = np.exp(2j * np.pi * np.arange(folds) / folds)[:, None]
    for reach in np.linspace(0.75, 0.12, rng.integers(3, 9)) * side:
        piece = reach * rng.uniform((0.2, 0.8, 0.5), 1) * np.exp(1j * np.pi / folds * rng.permutation([0, 1, -1]))
        pieces = np.vstack([turns * piece, turns * piece.conj()][: rng.integers(1, 3)]) + side / 2 * (1 + 1j)
        colour = colours[rng.integers(len(colours))]
        for corners in np.dstack([pieces.real, pieces.imag]):
            m.polygon(panel, corners, colour * rng.uniform(0.85, 1.1))
    return panel


def _shrunk(picture: Array, side: int) -> Array:
    return cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)


def _blend(picture: Array, piece: Array, alpha: Array, centre: Array) -> None:
    """Lay a square piece over the picture, moved in from the edge if it would not fit."""
    side = min(len(piece), *picture.shape[:2])
    x, y = np.rint(centre - side / 2).astype(int).clip(0, np.array(picture.shape[1::-1]) - side)
    under, alpha = picture[y : y + side, x : x + side], alpha[:side, :side].astype(np.float32)
    under[:] = cv2.blendLinear(piece[:side, :side], under, alpha, 1 - alpha)
