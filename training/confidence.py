"""Fit what the shipped nets' outputs are worth, on pictures that they never saw: python -m training.confidence"""

import json
from collections.abc import Callable, Iterator
from importlib.resources import files
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from companion.vision.nets import CLOSE_UP, NO_DIE, PITCH, STRIDE, Array, Map, maps_of, prepared, run
from companion.vision.peaks import peaks
from training import pictures
from training.pictures import SHIFT, Sample

HEIGHTS = [0.04, 0.15, 0.3, 0.45, 0.65, 0.9]  # of a checker's peak: the knots of the curve
BOARDS, CLOSE_UPS = 300, 4000
HELD_OUT = 10**6  # a seed that no shard has


def _drawn(draw: Callable[[Generator], Iterator[Sample]], count: int) -> Iterator[Sample]:
    rng = np.random.default_rng(HELD_OUT)
    return islice((sample for _ in range(count) for sample in draw(rng)), count)


def _minimised(loss: Callable[[Tensor], Tensor], start: list[float]) -> list[float]:
    values = torch.tensor(start, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([values], max_iter=200, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        (now := loss(values)).backward()
        return now

    optimiser.step(step)
    return [round(value, 2) for value in values.tolist()]


def checker_odds() -> list[float]:
    """The log odds that a peak of each height is a checker, by logistic regression."""
    heights, truths = [], []
    for sample in _drawn(pictures.boards, BOARDS):
        found, marks = peaks(maps_of("boards", sample["picture"]), [Map.CHECKER], HEIGHTS[0], 2.2), sample["marks"]
        tops, taken = marks[marks[:, 0] == Map.CHECKER, 1:3], set()
        covered = cv2.dilate(sample["cover"], np.ones((7, 7), np.uint8))
        for cell, height in zip(found.cells, found.presence, strict=True):
            apart = np.linalg.norm(tops - ((cell + 0.5) * STRIDE - 0.5), axis=1)
            near = [n for n in np.argsort(apart)[:2] if apart[n] < 0.45 * PITCH and n not in taken]
            taken.update(near[:1])
            if not covered[int(cell[1]), int(cell[0])]:
                heights.append(height)
                truths.append(float(bool(near)))
    basis = torch.tensor(np.column_stack([np.interp(heights, HEIGHTS, knot) for knot in np.eye(len(HEIGHTS))]))
    truth = torch.tensor(truths, dtype=torch.float64)

    def loss(odds: Tensor) -> Tensor:  # the second term keeps a knot with no errors from running off
        return binary_cross_entropy_with_logits(basis @ odds, truth, reduction="sum") + odds.square().sum() / 200

    return _minimised(loss, [0.0] * len(HEIGHTS))


def _temperature(logits: Array, truths: Array) -> float:
    said, truth = torch.tensor(logits, dtype=torch.float64), torch.tensor(truths)
    return _minimised(lambda temperature: cross_entropy(said / temperature, truth), [1.0])[0]


def close_up_temperatures() -> dict[str, float]:
    """What the close-up net's logits must be divided by for its chances to come true as often as they say."""
    samples, said, middle = list(_drawn(pictures.dice, CLOSE_UPS)), [], slice(SHIFT // 2, SHIFT // 2 + CLOSE_UP)
    for sample in samples:
        picture = sample["picture"][middle, middle]
        picture = prepared(picture, max(int(picture[::3, ::3].max()), 24) * 0.95)
        said.append(run("dice", [picture], slants=np.array([sample["slant"]], np.float32))[0])
    logits, (kind, lie, tilt) = np.array(said), (np.array([s[key] for s in samples]) for key in ("kind", "lie", "tilt"))
    return {
        "kind_temperature": _temperature(logits[tilt <= 25, : NO_DIE + 1], kind[tilt <= 25]),
        "lie_temperature": _temperature(logits[lie >= 0, NO_DIE + 1 : -1], lie[lie >= 0]),
    }


def main() -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    fitted = json.dumps({"checker_heights": HEIGHTS, "checker_odds": checker_odds(), **close_up_temperatures()})
    Path(str(files("companion.vision") / "weights" / "confidence.json")).write_text(fitted + "\n")
    print(fitted)


if __name__ == "__main__":
    main()
