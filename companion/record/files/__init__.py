"""Match files: .mat and SGF, to and from a score sheet."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from calibration.files import replacing
from companion.encoding import decode
from companion.errors import BadInput
from companion.record.files.mat_reader import parse_mat
from companion.record.files.mat_writer import write_mat
from companion.record.files.sgf_reader import parse_sgf
from companion.record.files.sgf_writer import write_sgf
from companion.record.sheet import Sheet

__all__ = ["MAX_BYTES", "parse_match", "read_match", "write_mat", "write_match", "write_sgf"]

MAX_BYTES = 8_000_000
_MAX_LINES = 100_000
_WRITERS = {".mat": write_mat, ".txt": write_mat, ".sgf": write_sgf}
_SGF = re.compile(r"\(\s{0,9};\s{0,9}[A-Z]{1,2}\s{0,9}\[")
_SGF_ENCODING = re.compile(rb"(?<![A-Z])CA\s{0,9}\[\s{0,9}([\w.:-]{1,40})\s{0,9}\]")
_COLOURS = re.compile(r"\x1b\[[0-9;]{0,20}m")  # in text that was saved from a terminal
_OTHER_FORMATS = {
    rb"RGMH": "eXtreme Gammon's own .xg or .xgp format: open it there, and export it as a Jellyfish .mat file",
    rb'\{[^\n]{0,200}"format" ?: ?"BGF"': "BGBlitz's own .bgf format: open it there, and export it as a .mat file",
    rb"PK\x03\x04": "a zip archive: unpack it first",
}


def parse_match(data: bytes, encoding: str | None = None) -> Sheet:
    """Read the bytes of a match file. What was amiss but could be passed over is in the sheet's `warnings`."""
    for start, what in _OTHER_FORMATS.items():
        if re.match(start, data):
            raise BadInput(f"it is {what}")
    if len(data) > MAX_BYTES:
        raise BadInput(f"it is larger than the limit for a match file, {MAX_BYTES // 10**6} MB")
    if max(data.count(b"\n"), data.count(b"\r")) > _MAX_LINES:
        raise BadInput(f"it has more than {_MAX_LINES:,} lines")
    text, guessed = decode(data, encoding)
    if guessed and (declared := _declared_encoding(data)):  # an editor that saves it as Unicode leaves CA as it was
        with suppress(BadInput):
            text, guessed = decode(data, declared)
    return replace(_parse(_COLOURS.sub("", text)), encoding_guessed=guessed)


def _declared_encoding(data: bytes) -> str | None:
    """What an SGF file says of itself. Where that is UTF-8 or SGF's default, the bytes have already told more."""
    found = _SGF_ENCODING.search(data)
    name = found[1].decode() if found else ""
    return name if name and not re.match(r"(?i)utf|(iso.?8859|latin).?1$|(us-)?ascii|punycode|idna", name) else None


def _parse(text: str) -> Sheet:
    if not text.strip():
        raise BadInput("it is empty")
    start = _SGF.search(text, 0, 2000)
    if start and not re.search(r"(?im)^ ?;|point match", text[: start.start()]):
        return parse_sgf("\n" * text.count("\n", 0, start.start()) + text[start.start() :])
    return parse_mat(text)


def read_match(path: str | os.PathLike[str], encoding: str | None = None) -> Sheet:
    try:
        with Path(path).open("rb") as file:
            return parse_match(file.read(MAX_BYTES + 1), encoding)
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
