"""The two colours of a set of checkers."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.geometry import Array

Bgr = tuple[float, float, float]


def lab(colours: Array) -> Array:
    if not len(colours):
        return np.empty((0, 3))
    return np.asarray(cv2.cvtColor(np.asarray(colours, np.float32).reshape(-1, 1, 3) / 255, cv2.COLOR_BGR2Lab)[:, 0])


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
