"""For each net: a batch cut from the drawn pictures, and how wrong the net is about it."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as surprise
from torch.nn.functional import cross_entropy, smooth_l1_loss

from companion.vision.nets import CLOSE_UP, NO_DIE, PITCH, STRIDE, Array, Map, brightest, prepared
from training.pictures import SHIFT, Sample

Losses = dict[str, Tensor]
BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # far faster where the processor has it, far slower where not
CROP = 160
CELLS = CROP // STRIDE


def recoloured(rng: Generator, picture: Array) -> Array:
    mix = np.eye(3)[rng.permutation(3)] if rng.random() < 0.25 else np.eye(3)
    grey = rng.uniform(-0.25, 0.4)
    mix = (mix * (1 - grey) + grey / 3) * np.exp(rng.normal(0, rng.choice([0.06, 0.06, 0.16]), (3, 1)))
    return cv2.transform(picture, mix)


def answer(net: nn.Module, pictures: list[Array], *more: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=BFLOAT16):
        return net(torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2), *more).float()


def _hard_ones(rng: Generator, samples: list[Sample], count: int) -> list[Sample]:
    """Each is the harder of two, by its last loss: most pictures have little left to teach."""
    pairs = rng.integers(len(samples), size=(count, 2))
    return [max((samples[n] for n in pair), key=lambda sample: sample.get("loss", np.inf)) for pair in pairs]


def _note(samples: list[Sample], losses: Tensor) -> None:
    for sample, loss in zip(samples, losses.tolist(), strict=True):
        sample["loss"] = (sample.get("loss", loss) + loss) / 2


def _crops(rng: Generator, sample: Sample) -> list[tuple[Array, Array, Array]]:
    """Two far-apart crops of one picture, so that a colour is matched across different light."""
    picture, cover, marks = sample["picture"], sample["cover"], sample["marks"].copy()
    for axis in (0, 1):
        if rng.random() < 0.5:
            picture, cover = cv2.flip(picture, 1 - axis), cv2.flip(cover, 1 - axis)
            marks[:, 1 + axis] = picture.shape[1 - axis] - 1 - marks[:, 1 + axis]
    picture = recoloured(rng, picture)
    white, crops = brightest(picture) * np.exp(rng.normal(0, 0.1)), []
    for _ in range(2):
        corner = marks[rng.integers(len(marks)), 1:3] - rng.uniform(10, CROP - 10, 2)
        x, y = corner.clip(0, np.array(picture.shape[1::-1]) - CROP).astype(int)
        shifted = marks.copy()
        shifted[:, 1:3] = (shifted[:, 1:3] - (x, y) + 0.5) / STRIDE - 0.5
        hands = cover[y // STRIDE :, x // STRIDE :][:CELLS, :CELLS] / np.float32(255)
        near = (np.abs(shifted[:, 1:3] - CELLS / 2) < CELLS / 2 + 2).all(axis=1)
        crops.append((prepared(picture[y : y + CROP, x : x + CROP], white), hands, shifted[near]))
    return crops


def _heat(marks: Array, hands: Array) -> Array:
    heat, cells = np.zeros((Map.COVER + 1, CELLS, CELLS), np.float32), np.arange(CELLS, dtype=np.float32)
    across, down = (np.exp(-((cells - marks[:, axis, None]) ** 2) / 2) for axis in (1, 2))
    for kind in range(Map.COVER):
        heat[kind] = np.minimum(down[marks[:, 0] == kind].T @ across[marks[:, 0] == kind], 1) * (1 - hands)
    heat[Map.COVER] = hands
    return heat


def boards(net: nn.Module, rng: Generator, samples: list[Sample]) -> Losses:
    chosen = _hard_ones(rng, samples, 8)
    crops = [crop for sample in chosen for crop in _crops(rng, sample)]
    maps = answer(net, [crop[0] for crop in crops])
    heat = torch.from_numpy(np.stack([_heat(marks, hands) for _, hands, marks in crops]))
    wrong = (
        surprise(maps[:, : Map.COVER + 1], heat, reduction="none")
        - torch.special.entr(heat)
        - torch.special.entr(1 - heat)
    )
    _note(chosen, wrong[:, Map.CHECKER].reshape(len(chosen), -1).mean(dim=1))
    weighted = wrong.mean(dim=(0, 2, 3)) * torch.tensor([200, 100, 60, 30, 30, 4])
    losses = dict(zip(("checker", "die", "cube", "tip", "base", "cover"), weighted, strict=True))

    marks = np.vstack([np.column_stack([crop[2], np.full(len(crop[2]), n)]) for n, crop in enumerate(crops)])
    x, y = np.rint(marks[:, 1:3] + rng.uniform(-0.4, 0.4, (len(marks), 2))).astype(int).T
    crop, within = marks[:, -1].astype(int), (np.minimum(x, y) >= 0) & (np.maximum(x, y) < CELLS)
    keep = within & (marks[:, 0] <= Map.CUBE) & (heat.numpy()[crop, Map.COVER, y % CELLS, x % CELLS] < 0.3)
    said, truth = maps[crop[keep], :, y[keep], x[keep]], torch.from_numpy(marks[keep]).float()
    sizes = smooth_l1_loss(said[:, Map.SIZE], (truth[:, 3] / PITCH).log(), beta=0.05, reduction="none")
    losses["size"] = (sizes * (1 + 3 * (truth[:, 0] > 0))).mean()

    said, truth = said[truth[:, 0] == 0], truth[truth[:, 0] == 0]
    facts = torch.stack([truth[:, 4] >= 2, truth[:, 4] >= 3, truth[:, 5] == 1, truth[:, 5] == 2], dim=1)
    losses["facts"] = 2 * surprise(said[:, Map.TWO_HIGH : Map.SHADE], facts.float())
    shades, picture = said[:, Map.SHADE :], truth[:, -1] // 2
    apart, paired = (shades[:, None] - shades).square().sum(dim=2), picture[:, None] == picture
    losses["shade"] = 2.5 * surprise(3 - apart[paired], (truth[:, 6, None] == truth[:, 6]).float()[paired])
    return losses


def dice(net: nn.Module, rng: Generator, samples: list[Sample]) -> Losses:
    batch, pictures = _hard_ones(rng, samples, 64) + [samples[n] for n in rng.integers(len(samples), size=64)], []
    for sample in batch:
        x, y = rng.integers(SHIFT + 1, size=2)
        picture = sample["picture"][y : y + CLOSE_UP, x : x + CLOSE_UP]
        if not 6 <= sample["kind"] < NO_DIE and rng.random() < 0.5:  # numerals do not bear mirroring
            picture = picture[:, ::-1]
        pictures.append(
            prepared(recoloured(rng, picture), max(int(picture[::3, ::3].max()), 24) * rng.uniform(0.8, 1.1))
        )
    slant, kind, lie, tilt = (
        torch.tensor([sample[key] for sample in batch]) for key in ("slant", "kind", "lie", "tilt")
    )
    said = answer(net, pictures, slant)
    kinds = said[:, : NO_DIE + 1].log_softmax(dim=1)
    right = torch.where(tilt > 25, kinds[:, :6].logsumexp(dim=1), kinds[range(len(batch)), kind])  # no face is on top
    lies = cross_entropy(said[:, NO_DIE + 1 : -1], lie, ignore_index=-1, reduction="none")
    _note(batch, lies - right)
    return {
        "kind": -right.mean(),
        "lie": lies[lie >= 0].mean(),
        "tilt": smooth_l1_loss(said[lie >= 0, -1], tilt[lie >= 0].float() / 20, beta=0.2),
    }


def outlines(net: nn.Module, rng: Generator, samples: list[Sample]) -> Losses:
    pictures, surfaces = [], []
    for n in rng.integers(len(samples), size=8):
        turns, step = int(rng.integers(4)), int(rng.choice([-1, 1]))
        picture, surface = (np.rot90(samples[n][key][::step], turns).copy() for key in ("picture", "surface"))
        pictures.append(prepared(recoloured(rng, picture)))
        surfaces.append(surface / np.float32(255))
    return {"surface": surprise(answer(net, pictures)[:, 0], torch.from_numpy(np.stack(surfaces)))}


LESSONS = {"boards": boards, "dice": dice, "outlines": outlines}
