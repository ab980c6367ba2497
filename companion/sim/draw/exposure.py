"""What light and a cheap camera do to a clean drawing."""

import cv2
import numpy as np
from numpy.random import Generator

from companion.sim.draw import materials as m
from companion.sim.draw.canvas import Array, Canvas, fill, soften


def add_glare(canvas: Canvas, rng: Generator, scale: float, strength: float) -> None:
    """A lamp mirrored in varnish. `scale` is pixels to a point width."""
    width, height = canvas.view.size
    spread = scale * rng.uniform(0.8, 4, 2)
    x, y = (
        (np.arange(n, dtype=np.float32) - rng.uniform(0, n)) / s for n, s in zip((width, height), spread, strict=True)
    )
    sheen = np.outer(np.exp(-y * y), np.exp(-x * x)) * (1 + rng.uniform(0, 0.15) * m.clouds(rng, (width, height), 2, 3))
    sheen *= np.where(canvas.heights > 0, rng.uniform(0.1, 1), 1) * strength
    tint = m.hsv(rng.choice([0.1, 0.6]), rng.uniform(0, 0.4), 1)
    canvas.picture = cv2.add(canvas.picture, cv2.merge([cv2.convertScaleAbs(sheen, alpha=float(c)) for c in tint]))


def lighting(rng: Generator, size: tuple[int, int], scale: float, unevenness: float) -> Array:
    """A gain for each pixel and colour, 128 for unchanged: uneven lamps, and now and then somebody's shadow."""
    coarse, reach = (size[0] // 4 + 1, size[1] // 4 + 1), scale * rng.uniform(1, 3.5)
    level, warmth = m.clouds(rng, coarse, reach, reach), m.clouds(rng, coarse, 2 * reach, 2 * reach)
    gain = np.exp(unevenness * (level[..., None] + warmth[..., None] * np.array([0.25, 0, -0.25], np.float32)))
    if rng.random() < 1.5 * unevenness:
        shadow = np.zeros(coarse[::-1], np.uint8)
        fill(shadow, rng.uniform(-0.3, 1.3, (4, 2)) * coarse)
        gain *= 1 - soften(shadow, scale * rng.uniform(0.02, 0.25))[..., None] * np.float32(rng.uniform(0.2, 0.6) / 255)
    gain *= np.exp(rng.normal(0, 0.06, 3))
    return np.asarray(cv2.resize(cv2.convertScaleAbs(gain, alpha=128), size))


def photograph(rng: Generator, picture: Array, scale: float, coarsest: float) -> Array:
    """Light it, and put it through a sensor that may have as few as `coarsest` pixels for each of ours."""
    size = picture.shape[1::-1]
    picture = cv2.multiply(picture, lighting(rng, size, scale, rng.uniform(0.02, 0.28)), scale=1 / 128)
    detail = min(rng.uniform(coarsest, 1.3), 1)
    picture = cv2.resize(picture, None, fx=detail, fy=detail, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.4:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 0.9))
    if rng.random() < 0.3:
        amount = rng.uniform(0.3, 1.6)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), 1.3), -amount, 0)
    exposure = rng.uniform(0.22, 0.6) if rng.random() < 0.2 else rng.uniform(0.7, 1.3)
    haze, gamma = rng.uniform(-0.04, 0.06) + 0.15 * rng.random() ** 6, np.exp(rng.normal(0, 0.2))
    curve = (np.linspace(0, 1, 256) ** gamma * (1 - haze) + haze) * exposure * 255
    picture = cv2.LUT(picture, curve.clip(0, 255).astype(np.uint8))
    grain = rng.standard_normal(picture.shape[:2], np.float32) * np.float32(0.3 + 5 * exposure * rng.random() ** 3)
    picture = cv2.add(picture, cv2.merge([grain] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.7:
        packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 98))])[1]
        picture = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return cv2.resize(picture, size, interpolation=cv2.INTER_CUBIC if rng.random() < 0.5 else cv2.INTER_LINEAR)
