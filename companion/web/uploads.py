"""Video files on their way to the disk, piece by piece, in a folder that goes when they are done with."""

import re
import secrets
import shutil
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from companion.errors import BadInput
from companion.record.journal import Claim, explained

MOST_BYTES, MOST_FILES = 50 * 10**9, 50
PIECE = 4 * 2**20
RESERVE = 500 * 10**6  # bytes of the disk that are left to the journal and its pictures
_CLAIM = "claim"


class NoRoom(BadInput):
    code = "no_room"


class Upload:
    """`files` are names and sizes, in the order of play. Safe from any thread."""

    def __init__(self, root: Path, files: Sequence[tuple[str, int]]) -> None:
        self.id, self.files, self.size = secrets.token_hex(8), tuple(files), sum(size for _, size in files)
        self.folder, self.received, self.heard = root / self.id, 0, time.monotonic()
        self.paths = [self.folder / str(number) / _plain(name) for number, (name, _) in enumerate(files)]
        self._lock, self._closed = threading.Lock(), False
        if not 0 < len(files) <= MOST_FILES:
            raise BadInput(f"choose from 1 to {MOST_FILES} files")
        if empty := [name for name, size in files if size <= 0]:
            raise BadInput(f"{empty[0]} is empty")
        if self.size > MOST_BYTES:
            raise BadInput(f"that is {_amount(self.size)}, and the page takes {_amount(MOST_BYTES)} at most")
        with explained(self.folder):
            root.mkdir(exist_ok=True)
            self._check_room(root)
            self._claim = Claim(self.folder / _CLAIM)

    @property
    def next(self) -> tuple[int, int] | None:
        """The file and the place in it that are wanted now, or None once all has come."""
        offset = self.received
        for number, (_, size) in enumerate(self.files):
            if offset < size:
                return number, offset
            offset -= size
        return None

    def write(self, file: int, offset: int, piece: bytes) -> None:
        """Any piece but the one that is wanted is passed over, so sending one again does no harm."""
        with self._lock, explained(self.folder):
            if self._closed or (file, offset) != self.next:
                return
            if offset + len(piece) > self.files[file][1]:
                raise BadInput(f"{self.files[file][0]} is longer than it was said to be")
            self._check_room(self.folder)
            self.paths[file].parent.mkdir(exist_ok=True)
            with self.paths[file].open("ab") as written:
                written.write(piece)
            self.received += len(piece)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._claim.close()
            shutil.rmtree(self.folder, ignore_errors=True)

    def without_folders(self, message: str) -> str:
        for path, (name, _) in zip(self.paths, self.files, strict=True):
            message = message.replace(str(path), name)
        return message

    def _check_room(self, folder: Path) -> None:
        room, needed = max(shutil.disk_usage(folder).free - RESERVE, 0), self.size - self.received
        if needed > room:
            raise NoRoom(f"the table's disk has {_amount(room)} to spare, and the video needs {_amount(needed)}")


def clear_abandoned(root: Path) -> None:
    """What a program that was killed left behind."""
    for folder in root.glob("*/"):
        if not Claim.is_held(folder / _CLAIM):
            shutil.rmtree(folder, ignore_errors=True)


def _plain(name: str) -> str:
    """The record names its video, so the name is kept as far as every system allows."""
    kept = "".join(letter if letter.isprintable() else "_" for letter in name[-60:])
    return re.sub(r'[<>:"/\\|?*]', "_", kept).strip(". ") or "video"


def _amount(size: int) -> str:
    return f"{size / 10**9:.1f} GB" if size >= 10**9 else f"{size / 10**6:.0f} MB"
