"""Tell a set's two colours apart, and remember them."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Array

Bgr = tuple[float, float, float]


def lab(colours: Array) -> Array:
    return np.asarray(cv2.cvtColor(np.asarray(colours, np.float32).reshape(-1, 1, 3) / 255, cv2.COLOR_BGR2Lab)[:, 0])


def two_groups(features: Array, weights: Array) -> Array:
    """The two centres that leave the least spread, tried from each of the first few paired with every other."""
    first, second = np.triu_indices(min(len(features), 3), 1, len(features))
    if not len(first):
        return np.repeat(features, 2, axis=0)
    centres = np.stack([features[first], features[second]], axis=1)
    for _ in range(3):
        apart = ((features - centres[:, :, None]) ** 2).sum(axis=3)
        members = (apart == apart.min(axis=1, keepdims=True)) * weights + 1e-9
        centres = members @ features / members.sum(axis=2, keepdims=True)
    return np.asarray(centres[(apart.min(axis=1) @ weights).argmin()])


@dataclass(frozen=True)
class Palette:
    """The two colours of checker, in a picture whose brightest parts are 255."""

    dark: Bgr
    light: Bgr

    @classmethod
    def of(cls, dark: Array, light: Array) -> "Palette":
        (b, g, r), (bb, gg, rr) = dark.clip(0, 255).tolist(), light.clip(0, 255).tolist()
        return cls((b, g, r), (bb, gg, rr))

    def lightness(self, colours: Array) -> Array:
        """Where each colour lies between the two: -1 at dark, 1 at light."""
        dark, light = lab(np.array([self.dark, self.light]))
        span = light - dark
        return np.asarray((2 * lab(colours) - dark - light) @ span / max(float(span @ span), 1))
