"""Read a single photo, with no profile and no history."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from calibration.geometry import Corners
from companion.errors import BadInput
from companion.sighting import PLACES, Layout, SeenDie
from companion.vision import finding
from companion.vision.counting import best_layout
from companion.vision.nets import STRIDE, Array
from companion.vision.reading import Reading, locate, place_windows, read
from companion.vision.squared import Squaring

SURE_LIE = 0.7
LEGIBLE = 0.5


def load_picture(path: Path) -> Array:
    """Upright, as its EXIF says."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if not data:
        raise BadInput(f"{path} is empty")
    # The decoders fill in a missing end with grey, or complain on their own, so look for the end first.
    cut_jpeg = data.startswith(b"\xff\xd8") and data.rfind(b"\xff\xd9") < _last_scan(data)
    if cut_jpeg or (data.startswith(b"\x89PNG") and b"IEND" not in data):
        raise BadInput(f"{path} is cut short: the end of the picture is missing")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None:
        raise BadInput(f"{path} is not a picture that can be read (JPEG, PNG, WebP, TIFF or BMP)")
    return picture


def _last_scan(jpeg: bytes) -> int:
    """Where the main picture's data begins: past the headers, which may hold a whole thumbnail."""
    at = 2
    while at + 4 <= len(jpeg) and jpeg[at] == 0xFF and jpeg[at + 1] != 0xDA:
        at += 1 if jpeg[at + 1] == 0xFF else 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return at


def save_picture(path: Path, picture: Array) -> None:
    if path.suffix.lower() not in (".jpg", ".jpeg", ".png", ".webp"):
        raise BadInput(f"cannot save {path}: its name must end in .jpg, .png or .webp")
    try:
        path.write_bytes(cv2.imencode(path.suffix, picture)[1].tobytes())
    except OSError as error:
        raise BadInput(f"cannot save {path}: {error.strerror}") from None


def verdict(die: SeenDie) -> str:
    """A die that is surely void but of an unclear kind gets the likelier kind."""
    if die.lie == "off_board" or abs(die.lies[0] - 0.5) > SURE_LIE - 0.5:
        return die.lie
    return "unsure"


def legible(faces: tuple[float, ...]) -> int | None:
    return faces.index(max(faces)) + 1 if max(faces) > LEGIBLE else None


@dataclass(frozen=True)
class Photo:
    reading: Reading
    layout: Layout
    unsure: list[int]  # places; 24 is the bar

    @classmethod
    def of(cls, picture: Array, corners: Corners | None = None) -> "Photo":
        fit = locate(picture, corners)
        reading = read(picture, Squaring(fit.geometry))
        layout, unsure = best_layout(reading.places, reading.bar)
        windows = place_windows(reading.squaring, np.array(layout.places), 1 / STRIDE)
        hidden = [n for n, window in enumerate(windows) if reading.covered[window].any()]
        return cls(
            reading, layout, sorted({*unsure, *(hidden if fit.agreement > finding.FOUND else range(PLACES + 1))})
        )

    @property
    def throw(self) -> str | None:
        verdicts = [verdict(die) for _, die in self.reading.dice if die.presence > 0.5 and die.lie != "off_board"]
        if len(verdicts) < 2:
            return "off_board" if verdicts else None
        return min(verdicts, key=["tilted", "on_checker", "unsure", "valid"].index)
