"""What calibration found out about one rig, as it is saved."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from calibration.colours import Palette
from calibration.files import replacing
from calibration.geometry import Corners, Geometry

VERSION = 2


class ProfileError(ValueError):
    """Its message is one line that names the cause."""


@dataclass(frozen=True)
class Profile:
    name: str
    geometry: Geometry
    tray: bool = False  # the camera hangs over a dice tray, not the board
    palette: Palette | None = None
    die_edge: Annotated[float, Field(gt=0.1, lt=2)] | None = None  # in pitches
    by_hand: bool = False  # a person placed the corners, so they hold even where no board can be made out

    @property
    def corners(self) -> Corners:
        return self.geometry.corners

    def to_json(self) -> str:
        return TypeAdapter(dict).dump_json({"version": VERSION, **asdict(self)}, indent=1).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> "Profile":
        try:
            fields = TypeAdapter(dict).validate_json(text)
            if (version := fields.pop("version", None)) not in (1, VERSION):
                newer = isinstance(version, int) and version > VERSION
                raise ProfileError(
                    "it was saved by a newer Backgammon Companion" if newer else "it has no known version"
                )
            profile = TypeAdapter(cls).validate_python(fields)
        except ValidationError as error:
            fault = error.errors()[0]
            raise ProfileError(f"{'.'.join(map(str, fault['loc'])) or 'not a profile'}: {fault['msg']}") from None
        if not _sound(profile.geometry):
            raise ProfileError("geometry: no board has these measures")
        if version == 1:  # corners that no fit had moved were a person's
            return replace(profile, by_hand=not (profile.geometry.bend or any(profile.geometry.fold)))
        return profile

    @classmethod
    def load(cls, path: Path) -> "Profile":
        try:
            return cls.from_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        except OSError as error:
            raise ProfileError(f"cannot read the profile {path}: {error.strerror}") from None
        except ProfileError as error:
            raise ProfileError(f"cannot use the profile {path}: {error}") from None

    def save(self, path: Path) -> None:
        """Whole or not at all."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(self.to_json().encode())
        except OSError as error:
            raise ProfileError(f"cannot save the profile {path}: {error.strerror}") from None


def _sound(geometry: Geometry) -> bool:
    quad = np.array(geometry.quad, np.float32)
    return bool(
        quad.shape == (4, 2)
        and len(geometry.fold) == 4
        and np.isfinite([*quad.ravel(), *geometry.fold]).all()
        and cv2.isContourConvex(quad)
        and min(geometry.size) > 0
        and 2 < geometry.width < 40
        and 0.5 < geometry.depth < 80
        and 0 < geometry.length < 0.5
        and abs(geometry.bend) < 1
    )
