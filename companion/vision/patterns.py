"""Checkers of one set carry one pattern. Those that the net is sure of show what the others must look like."""

import cv2
import numpy as np

from companion.vision.nets import PITCH, Array, brightest

TURNS = 24
RINGS = np.array([0.08, 0.17, 0.26, 0.35])  # pitches from the middle
COLOUR_WEIGHT = 0.1  # of the mean colour beside the detail: light changes it more
LEAST_CONTRAST = 0.1  # as a share of white: a plain top matches anything plain
ODD = 0.12  # the same, by which a top must differ from the others
MOST_MODELS = 10
_ANGLES = np.arange(TURNS) * 2 * np.pi / TURNS
_POLAR = (RINGS[:, None, None] * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * PITCH).reshape(-1, 2)
_AREAS = np.repeat(RINGS / RINGS.sum() / TURNS, TURNS).astype(np.float32)
_ROLLS = np.add.outer(np.arange(TURNS), np.arange(TURNS)) % TURNS
_SLIPS = np.argwhere(np.hypot(*np.ogrid[-4:5, -4:5]) <= 4.2) * 1.5 - 6  # pixels by which a weak peak may be out


def _tops(picture: Array, centres: Array) -> Array:
    """Each top by ring, angle and colour."""
    spots = (centres[:, None] + _POLAR).astype(np.float32)
    tops = cv2.remap(picture, spots[..., 0], spots[..., 1], cv2.INTER_LINEAR)
    return tops.reshape(-1, len(RINGS), TURNS, 3).astype(np.float32)


def _parted(tops: Array) -> tuple[Array, Array]:
    """A row of detail for each top, weighted by the rings' areas, and its mean colour."""
    tops = tops.reshape(-1, len(_POLAR), 3)
    means = _AREAS @ tops
    return ((tops - means[:, None]) * np.sqrt(_AREAS)[:, None]).reshape(len(tops), -1), means


def pattern_match(picture: Array, sure: Array, doubtful: Array) -> tuple[Array, Array]:
    """How like a sure top, turned any way, a top near each doubtful pixel is (1 for the same), and where it is."""
    if not len(sure) or not len(doubtful):
        return np.zeros(len(doubtful)), doubtful
    soft = cv2.GaussianBlur(picture, (5, 5), 1)
    models = _tops(soft, sure[:: len(sure) // MOST_MODELS + 1])
    models = models[np.linalg.norm(_parted(models)[0], axis=1) > LEAST_CONTRAST * brightest(picture)]
    if not len(models):
        return np.zeros(len(doubtful)), doubtful
    seen, colours = _parted(_tops(soft, (doubtful[:, None] + _SLIPS).reshape(-1, 2)))
    turned, model_colours = _parted(models[:, :, _ROLLS].transpose(2, 0, 1, 3, 4))
    shared = (turned @ seen.T).reshape(TURNS, len(models), -1).max(axis=0)
    apart = np.square(model_colours[: len(models), None] - colours).sum(axis=2)
    total = np.square(turned[: len(models)]).sum(axis=1)[:, None] + np.square(seen).sum(axis=1) + COLOUR_WEIGHT * apart
    matches = (2 * shared / total).max(axis=0).reshape(len(doubtful), -1)
    return matches.max(axis=1), doubtful + _SLIPS[matches.argmax(axis=1)]


def odd_ones(picture: Array, centres: Array) -> Array:
    """Which of these checkers have a middle like no other's. There may be a die on them."""
    if len(centres) < 6:
        return np.zeros(len(centres), bool)
    middles = _tops(picture, centres)[:, :2].reshape(len(centres), -1, 3)
    looks = np.hstack([middles.mean(axis=1), middles.std(axis=1)])
    apart = np.sort(np.linalg.norm(looks[:, None] - looks, axis=2), axis=1)[:, 2]  # both dice may be on checkers
    return np.asarray(apart > max(3 * np.median(apart), ODD * brightest(picture)))
