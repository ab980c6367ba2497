"""Match files: .mat and SGF, to and from a score sheet."""

import os
import re
from pathlib import Path

from calibration.files import replacing
from companion.errors import BadInput
from companion.record.files.mat_reader import parse_mat
from companion.record.files.mat_writer import write_mat
from companion.record.files.sgf_reader import parse_sgf
from companion.record.files.sgf_writer import write_sgf
from companion.record.files.text import decode
from companion.record.sheet import Sheet

__all__ = ["MAX_BYTES", "parse_match", "read_match", "write_mat", "write_match", "write_sgf"]

MAX_BYTES = 8_000_000
_MAX_LINES = 100_000
_WRITERS = {".mat": write_mat, ".txt": write_mat, ".sgf": write_sgf}
_SGF = re.compile(r"\(\s{0,9};\s{0,9}[A-Z]{1,2}\s{0,9}\[")


def parse_match(data: bytes) -> Sheet:
    """Read the bytes of a match file. What was amiss but could be passed over is in the sheet's `warnings`."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"it is larger than the limit for a match file, {MAX_BYTES // 10**6} MB")
    if max(data.count(b"\n"), data.count(b"\r")) > _MAX_LINES:
        raise BadInput(f"it has more than {_MAX_LINES:,} lines")
    text = decode(data)
    if not text.strip():
        raise BadInput("it is empty")
    start = _SGF.search(text, 0, 2000)
    if start and not re.search(r"(?im)^ ?;|point match", text[: start.start()]):
        return parse_sgf("\n" * text.count("\n", 0, start.start()) + text[start.start() :])
    return parse_mat(text)


def read_match(path: str | os.PathLike[str]) -> Sheet:
    try:
        with Path(path).open("rb") as file:
            return parse_match(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except BadInput as error:
        raise BadInput(f"cannot read {path}: {error}") from None


def write_match(sheet: Sheet, path: str | os.PathLike[str]) -> None:
    """Write .mat or SGF, as the name's ending says. A file already there is replaced whole or not at all."""
    path = Path(path)
    if path.suffix.lower() not in _WRITERS:
        raise BadInput(f"cannot write {path}: the name must end in .mat, .txt or .sgf")
    data = _WRITERS[path.suffix.lower()](sheet).encode()
    try:
        with replacing(path) as file:
            file.write(data)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
