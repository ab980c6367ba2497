"""Draw what was seen over the picture."""

import cv2
import numpy as np

from calibration.geometry import Geometry
from companion.sighting import CUBE_FACES, Layout
from companion.vision.candidates import Candidate
from companion.vision.nets import Array
from companion.vision.reading import BoardReading

GOOD, DOUBTFUL, BAD, LIGHT, DARK = (80, 230, 80), (0, 200, 255), (60, 60, 255), (255, 220, 60), (255, 80, 220)
Ink = tuple[int, int, int]


def outline(geometry: Geometry, tray: bool = False) -> list[list[tuple[float, float]]]:
    """The fitted halves and points, as lines of pixels."""
    width, depth = geometry.extent
    spans = [(0, width)] if tray else [(0, 6), (width - 6, width)]
    lines = [np.array([(x0, 0), (x1, 0), (x1, depth), (x0, depth), (x0, 0)]) for x0, x1 in spans]
    lines = [
        np.linspace(line[:-1], line[1:], 7, axis=1).reshape(-1, 2) for line in lines
    ]  # a lens bends the long sides
    if not tray:
        bases, tips = geometry.landmarks[[0, 3]].reshape(-1, 2), geometry.landmarks[[1, 2]].reshape(-1, 2)
        lines += list(np.stack([bases - (0.5, 0), tips, bases + np.array([0.5, 0])], axis=1))
    return [[(round(x, 1), round(y, 1)) for x, y in geometry.pixels(line).tolist()] for line in lines]


def _label(picture: Array, text: str, centre: Array, height: float, ink: Ink) -> None:
    scale = max(height / 24, 0.4)
    (width, tall), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
    x = int(np.clip(centre[0] - width / 2, 2, max(picture.shape[1] - width - 2, 2)))
    y = int(np.clip(centre[1] + tall / 2, tall + 2, picture.shape[0] - 3))
    cv2.rectangle(picture, (x - 2, y - tall), (x + width + 2, y + 3), (0, 0, 0), cv2.FILLED)
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, ink, 1, cv2.LINE_AA)


def _ring(picture: Array, centre: Array, radius: float, ink: Ink) -> None:
    cv2.circle(
        picture, (round(centre[0]), round(centre[1])), round(radius), ink, max(round(radius / 12), 1), cv2.LINE_AA
    )


def draw_candidate(picture: Array, candidate: Candidate, edge: float, text: str, ink: Ink = GOOD) -> None:
    _ring(picture, candidate.pixel, edge * 0.9, ink)
    _label(picture, text, candidate.pixel - (0, edge * 1.4), edge * 0.6, ink)


def draw_fit(frame: Array, geometry: Geometry, tray: bool = False) -> Array:
    picture = frame.copy()
    lines = [np.rint(np.array(line) * 4).astype(np.int32) for line in outline(geometry, tray)]
    cv2.polylines(picture, lines, False, GOOD, 1, cv2.LINE_AA, 2)
    return picture


def draw_reading(frame: Array, reading: BoardReading, layout: Layout, unsure: list[int]) -> Array:
    geometry, checkers = reading.geometry, reading.checkers
    picture, pitch = draw_fit(frame, geometry), geometry.pitch
    for top, presence, light in zip(geometry.pixels(checkers.tops), checkers.presence, checkers.light, strict=True):
        if presence > 0.1:
            _ring(picture, top, pitch * 0.3, DOUBTFUL if presence < 0.5 else LIGHT if light > 0 else DARK)
    for place, count in enumerate(layout.places):
        if count or place in unsure:
            spot = (geometry.columns[place % 12], -0.4 if place < 12 else geometry.depth + 0.4)
            text = f"{abs(count)}{'L' * (count > 0)}{'D' * (count < 0)}{'?' * (place in unsure)}"
            _label(picture, text, geometry.pixels(spot), pitch * 0.3, DOUBTFUL if place in unsure else GOOD)
    for candidate, die in reading.dice:
        text = str(die.value) if die.lie == "valid" else f"{die.value} {die.lie.replace('_', ' ')}"
        draw_candidate(
            picture,
            candidate,
            candidate.edge * pitch,
            text,
            DOUBTFUL if die.presence < 0.5 else GOOD if die.lie == "valid" else BAD,
        )
    for candidate in reading.candidates:
        if not candidate.is_die:
            draw_candidate(
                picture,
                candidate,
                candidate.edge * pitch,
                f"cube {CUBE_FACES[int(np.argmax(candidate.look.faces(True)))]}",
            )
    return picture
