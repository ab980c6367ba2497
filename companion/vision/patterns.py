"""Checkers of one set carry one pattern. Those that the net is sure of show what the others must look like."""

import cv2
import numpy as np

from companion.vision.nets import PITCH, Array, brightest

TURNS = 24
RINGS = np.array([0.08, 0.17, 0.26, 0.35])  # pitches from the middle
LEAST_CONTRAST = 0.06  # as a share of white: a plain top matches anything plain
ODD = 0.12  # the same, by which a top must differ from the others
MOST_MODELS = 16
_ANGLES = np.arange(TURNS) * 2 * np.pi / TURNS
_POLAR = (RINGS[:, None, None] * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * PITCH).reshape(-1, 2)
_SLIPS = np.argwhere(np.hypot(*np.ogrid[-4:5, -4:5]) <= 4.2) * 1.5 - 6  # pixels by which a weak peak may be out


def _tops(picture: Array, centres: Array) -> Array:
    """Each top by ring, angle and colour, less its mean, and weighted by the rings' areas."""
    spots = (centres[:, None] + _POLAR).astype(np.float32)
    tops = cv2.remap(picture, spots[..., 0], spots[..., 1], cv2.INTER_LINEAR).astype(np.float32)
    tops = tops.reshape(-1, len(RINGS), TURNS, 3)
    weights = np.sqrt(RINGS / RINGS.mean(), dtype=np.float32)[:, None, None]
    return np.asarray((tops - tops.mean(axis=(1, 2), keepdims=True)) * weights)


def _unit(tops: Array) -> Array:
    rows = tops.reshape(-1, len(RINGS) * TURNS * 3)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1))


def pattern_match(picture: Array, sure: Array, doubtful: Array) -> Array:
    """How well a top near each doubtful pixel correlates with a sure one, turned any way. Plain ones give 0."""
    if not len(sure) or not len(doubtful):
        return np.zeros(len(doubtful))
    soft = cv2.GaussianBlur(picture, (5, 5), 1)
    models = _tops(soft, sure)
    contrast = models.std(axis=(1, 2, 3)) / brightest(picture)
    models = models[contrast > LEAST_CONTRAST]
    if not len(models):
        return np.zeros(len(doubtful))
    models = models[:: len(models) // MOST_MODELS + 1]
    turned = _unit(np.stack([np.roll(models, turn, axis=2) for turn in range(TURNS)]))
    seen = _unit(_tops(soft, (doubtful[:, None] + _SLIPS).reshape(-1, 2)))
    return np.asarray((seen @ turned.T).reshape(len(doubtful), -1).max(axis=1))


def odd_ones(picture: Array, centres: Array) -> Array:
    """Which of these checkers have a middle like no other's. There may be a die on them."""
    if len(centres) < 6:
        return np.zeros(len(centres), bool)
    spots = (centres[:, None] + _POLAR[: 2 * TURNS]).astype(np.float32)
    middles = cv2.remap(picture, spots[..., 0], spots[..., 1], cv2.INTER_LINEAR)
    looks = np.hstack([middles.mean(axis=1), middles.std(axis=1)])
    apart = np.sort(np.linalg.norm(looks[:, None] - looks, axis=2), axis=1)[:, 2]  # both dice may be on checkers
    return np.asarray(apart > max(3 * np.median(apart), ODD * brightest(picture)))
