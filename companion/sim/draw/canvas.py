"""A camera over the table, and a picture to paint through it."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Window = tuple[slice, slice]


@dataclass(frozen=True, eq=False)
class View:
    """A pinhole camera at `eye`. `matrix` takes (x, y, z, 1) to pixels of a picture of `size` (width, height)."""

    matrix: Array
    eye: Array
    size: tuple[int, int]

    @classmethod
    def looking(cls, eye: ArrayLike, at: ArrayLike, focal: float, roll: float, size: tuple[int, int]) -> "View":
        place = np.asarray(eye, float)
        ahead = np.asarray(at, float) - place
        ahead /= np.linalg.norm(ahead)
        across = np.array([np.cos(roll), np.sin(roll), 0.0])
        across -= ahead * (across @ ahead)
        across /= np.linalg.norm(across)
        turn = np.array([across, np.cross(across, ahead), ahead])
        lens = np.array([[focal, 0, (size[0] - 1) / 2], [0, focal, (size[1] - 1) / 2], [0, 0, 1]])
        return cls(lens @ np.column_stack([turn, -turn @ place]), place, size)

    def project(self, points: ArrayLike) -> Array:
        seen = np.asarray(points, float) @ self.matrix[:, :3].T + self.matrix[:, 3]
        return np.asarray(seen[..., :2] / seen[..., 2:])

    def plane(self, z: float) -> Array:
        """The homography from (x, y) at this height to pixels."""
        return np.column_stack([self.matrix[:, :2], self.matrix[:, 2] * z + self.matrix[:, 3]])

    def scale_at(self, point: ArrayLike) -> float:
        """Pixels to a point width."""
        here, right, down = self.project(np.asarray(point) + np.array([[0, 0, 0], [0.1, 0, 0], [0, 0.1, 0]]))
        return 10 * float(np.sqrt(abs(np.linalg.det(np.array([right - here, down - here])))))

    def warped(self, homography: Array, size: tuple[int, int]) -> "View":
        return View(homography @ self.matrix, self.eye, size)


@dataclass(frozen=True, eq=False)
class Lamp:
    towards: Array  # unit vector from the table to the lamp
    shadow: float  # how dark its shadows are, 0 to 1
    softness: float  # their blur, in point widths
    ambient: float  # the share of light that comes from everywhere

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Lamp":
        lean, turn = rng.uniform(0.05, 0.95), rng.uniform(0, 2 * np.pi)
        towards = np.array([np.sin(lean) * np.cos(turn), np.sin(lean) * np.sin(turn), np.cos(lean)])
        softness = float(np.exp(rng.uniform(np.log(0.01), np.log(0.2))))
        return cls(towards, rng.uniform(0.05, 0.75), softness, rng.uniform(0.25, 0.85))

    def lit(self, normals: Array) -> Array:
        """Brightness of surfaces, with a level one at 1."""
        direct = np.maximum(normals @ self.towards.astype(np.float32), 0) / np.float32(self.towards[2])
        return np.asarray(self.ambient * (0.8 + 0.2 * normals[..., 2]) + (1 - self.ambient) * direct)

    def cast(self, points: Array, level: float) -> Array:
        """Where the shadows of points fall at this height."""
        fallen = points - np.maximum(points[:, 2:] - level, 0) * self.towards / self.towards[2]
        fallen[:, 2] = level
        return np.asarray(fallen)


def fill(mask: Array, outline: Array, colour: Any = 255) -> None:
    """Fill the convex hull of some pixels, to a sixteenth of a pixel."""
    hull = cv2.convexHull(np.rint(outline.clip(-2e4, 2e4) * 16).astype(np.int32))
    cv2.fillConvexPoly(mask, hull, colour, cv2.LINE_AA, 4)


class Canvas:
    """The camera is above everything, so at each pixel the highest thing is the one that is seen."""

    def __init__(self, view: View, lamp: Lamp) -> None:
        self.view, self.lamp = view, lamp
        width, height = view.size
        self.picture: Array = np.zeros((height, width, 3), np.uint8)
        self.heights: Array = np.zeros((height, width), np.float32)

    def copy(self) -> "Canvas":
        twin = Canvas(self.view, self.lamp)
        twin.picture, twin.heights = self.picture.copy(), self.heights.copy()
        return twin

    def window(self, pixels: Array, margin: float = 1.0) -> Window | None:
        """The part of the picture around these pixels, or None if they are out of it."""
        (left, top), (right, bottom) = pixels.min(axis=0).tolist(), pixels.max(axis=0).tolist()
        width, height = self.view.size
        x0, y0 = max(int(left - margin), 0), max(int(top - margin), 0)
        x1, y1 = min(int(right + margin) + 2, width), min(int(bottom + margin) + 2, height)
        return (slice(y0, y1), slice(x0, x1)) if x0 < x1 and y0 < y1 else None

    def mask(self, window: Window, pixels: Array) -> Array:
        mask = np.zeros(self.heights[window].shape, np.uint8)
        fill(mask, pixels - origin(window))
        return mask.astype(np.float32) / 255

    def paint(self, window: Window, colour: Array, alpha: Array, z: float | Array) -> None:
        heights, picture = self.heights[window], self.picture[window]
        alpha = alpha * (heights <= z + 1e-3)
        picture[:] = cv2.blendLinear(colour.clip(0, 255).astype(np.uint8), picture, alpha, 1 - alpha)
        np.copyto(heights, z, where=alpha > 0.6, casting="same_kind")

    def shade(self, points: Array, level: float, reach: float = 0.1) -> None:
        """Drop the shadow of a convex thing on whatever lies about this height."""
        pixels = self.view.project(self.lamp.cast(points, level))
        blur = max(self.lamp.softness * self.view.scale_at(points[0]), 0.4)
        if window := self.window(pixels, 2.5 * blur):
            shadow = soften(self.mask(window, pixels), blur) * (np.abs(self.heights[window] - level) < reach)
            self.picture[window] = self.picture[window] * (1 - self.lamp.shadow * shadow)[..., None]

    def sheet(self, texture: Array, corner: tuple[float, float], grain: float, z: float, border: int) -> Array:
        """A level texture of `grain` pixels to a point width, as the camera sees it."""
        while self.view.scale_at((6, 6, z)) < 0.55 * grain and min(texture.shape[:2]) > 16:
            texture, grain = cv2.pyrDown(texture), grain / 2
        placed = np.array([[1 / grain, 0, corner[0]], [0, 1 / grain, corner[1]], [0, 0, 1]])
        return cv2.warpPerspective(texture, self.view.plane(z) @ placed, self.view.size, borderMode=border)


def origin(window: Window) -> Array:
    return np.array([window[1].start, window[0].start])


def soften(picture: Array, sigma: float) -> Array:
    if sigma < 3:
        return cv2.GaussianBlur(picture, (0, 0), sigma)
    box = (int(sigma * 2.4) | 1,) * 2
    return cv2.blur(cv2.blur(picture, box), box)
