"""Part groups of checkers into two colours, under light that differs from one end of the board to the other."""

import numpy as np

from calibration.geometry import Array

MOST = 15  # checkers of one colour
SPREAD = 0.12  # the usual squared distance of a group's features from those of its colour
REACH = 4.5  # pitches over which the light changes
UNEVEN = 1.5  # how much of a difference the light makes, in units of that spread
LEAST_GAP = 0.7  # the squared distance under which two colours are one


def part(features: Array, spots: Array, counts: Array) -> Array | None:
    """Log odds that each group is of the second colour; None if all are of one.

    A group's features are its colour's, plus a smooth field of light and glare, plus noise. For any parting, least
    squares gives the rest, so the partings are compared by what they leave unexplained.
    """
    size = len(features)
    if size < 2:
        return None
    light = UNEVEN * np.exp(-((spots[:, None] - spots) ** 2).sum(axis=2) / (2 * REACH**2))
    weights = np.linalg.inv(np.diag(0.5 + 0.5 / counts) + light + 1e4)
    pull = weights @ features
    total, flips = float((features * pull).sum()), 1 - 2 * np.eye(size)

    def unexplained(signs: Array) -> Array:
        return np.asarray(total - ((signs @ pull) ** 2).sum(axis=-1) / ((signs @ weights * signs).sum(axis=-1) + 1e-2))

    def cost(signs: Array, spread: float) -> Array:
        surplus = (np.abs(signs @ counts) + counts.sum()) / 2 - MOST
        return np.asarray(unexplained(signs) / (2 * spread) + 2 * (surplus - 0.3).clip(0, 3))

    centred = features - features.mean(axis=0)
    ranks = (centred @ np.linalg.svd(centred, full_matrices=False)[2][0]).argsort().argsort()
    tries = np.where(ranks >= np.arange(1, size)[:, None], 1.0, -1.0)
    spread = SPREAD + unexplained(tries).min() / size
    for _ in range(3):
        nearby = np.concatenate([tries[:, None], tries[:, None] * flips], axis=1)
        tries = nearby[np.arange(len(tries)), cost(nearby, spread).argmin(axis=1)]
    best = tries[cost(tries, spread).argmin()]
    gap = float(((2 * best @ pull / (best @ weights @ best + 1e-2)) ** 2).sum())
    if abs(best.sum()) == size or (gap < LEAST_GAP and counts.sum() < MOST + 0.5):
        return None
    spread = (float(unexplained(best)) + 4 * SPREAD) / (size + 2)
    alone, with_another = cost(best * flips, spread), cost(best * flips[:, None] * flips, spread)
    rivals = np.minimum(alone, (with_another + 1e9 * np.eye(size)).min(axis=1)) if size > 3 else alone
    return np.asarray(best * (rivals - cost(best, spread)).clip(0.1))
