"""Where things are kept. The environment variable COMPANION_HOME puts them all in one folder of your choice."""

import os
import re
import unicodedata
from pathlib import Path

import platformdirs

from companion.errors import BadInput

APP = "backgammon-companion"


def data_folder() -> Path:
    home = os.environ.get("COMPANION_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path(APP, appauthor=False)


def profile_path(name: str, folder: Path | None = None) -> Path:
    """The file of a camera profile. Neither it nor its folder need exist."""
    if not re.fullmatch(r"\w[\w .-]{0,59}", name):
        raise BadInput(f"{name!r} cannot name a profile: use up to 60 letters, digits, spaces, dots and dashes")
    return (folder or data_folder()) / "profiles" / f"{name}.json"


def file_word(text: str) -> str:
    """Any text, such as a player's name, as a short part of a file name that every system accepts."""
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", text)).strip("-")[:24].rstrip("-") or "player"
