"""Pictures of the board, one JPEG an event. They are a convenience: the oldest give way to a cap or a full disk."""

import os
import shutil
from collections import deque
from contextlib import suppress
from pathlib import Path

RESERVE = 200_000_000  # bytes of the disk that pictures leave to the journal
JPEG_END = b"\xff\xd9"


class EvidenceFolder:
    def __init__(self, folder: Path, cap: int) -> None:
        self._folder, self._cap = folder, cap
        self._matches: deque[Path] | None = None  # the folders of the matches, oldest first
        self._oldest: deque[str] = deque()  # the next pictures to go, of the first of those
        self._used = 0

    def survey(self) -> deque[Path]:
        """Finds out, once, what is there."""
        if self._matches is None:
            self._matches = deque(sorted(self._folder.glob("*/")))
            self._used = sum(map(_size, self._folder.glob("*/*.jpg")))
        return self._matches

    def keep(self, key: str, number: int, jpeg: bytes) -> None:
        matches, folder = self.survey(), self._folder / key
        if len(jpeg) > self._cap:
            return
        with suppress(OSError):
            self._drop(self._used + len(jpeg) - self._cap)
            folder.mkdir(parents=True, exist_ok=True)
            if folder not in matches:
                matches.append(folder)
            if self._free() < RESERVE and self._drop(len(jpeg)) < len(jpeg):
                return
            self._used += (folder / f"{number:06}.jpg").write_bytes(jpeg)

    def read(self, key: str, number: int) -> bytes | None:
        with suppress(OSError):
            jpeg = (self._folder / key / f"{number:06}.jpg").read_bytes()
            return jpeg if jpeg.endswith(JPEG_END) else None  # a power cut may have cut it short
        return None

    def numbers(self, key: str) -> set[int]:
        return {int(name[:-4]) for name in _pictures(self._folder / key) if name[:-4].isdecimal()}

    def move(self, key: str, first: int, folder: Path) -> None:
        """Those from this number on, whose events are gone and whose numbers will be used again."""
        for number in self.numbers(key) - set(range(first)):
            with suppress(OSError):
                (self._folder / key / f"{number:06}.jpg").rename(folder / f"{key}-{number:06}.jpg")

    def delete(self, key: str) -> None:
        self._used -= sum(map(_size, (self._folder / key).glob("*.jpg")))
        shutil.rmtree(self._folder / key, ignore_errors=True)

    def make_room(self) -> bool:
        """Gives up the oldest pictures if the disk is full, and says whether there were any."""
        with suppress(OSError):
            return self._free() < RESERVE // 20 and self._drop(RESERVE // 10) > 0
        return False

    def _free(self) -> int:
        return shutil.disk_usage(self._folder).free

    def _drop(self, wanted: int) -> int:
        matches, dropped = self.survey(), 0
        while matches and dropped < wanted:
            self._oldest = self._oldest or deque(sorted(_pictures(matches[0])))
            if self._oldest:
                path = matches[0] / self._oldest.popleft()
                dropped += _size(path)
                path.unlink(missing_ok=True)
            else:
                with suppress(OSError):
                    matches.popleft().rmdir()
        self._used -= dropped
        return dropped


def _pictures(folder: Path) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if name.endswith(".jpg")]  # noqa: PTH208 - a tenth of the time
    except OSError:
        return []


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
