"""Reading a match file for a command."""

from pathlib import Path

from companion.cli.complaints import warn
from companion.record.files import read_match
from companion.record.sheet import Sheet

ENCODINGS = "cp1254 (Turkish), cp1253 (Greek), cp1251 (Russian), cp1250 (Central European) or cp932 (Japanese)"


def read_and_warn(file: Path, encoding: str | None) -> Sheet:
    sheet = read_match(file, encoding)
    warn(file, sheet.warnings)
    names = [name for name in (*sheet.players, *dict(sheet.tags).values()) if not name.isascii()]
    if names and sheet.encoding_guessed:
        warn(file, [f"it is not UTF-8. If {names[0]!r} is misspelt, give --encoding, such as {ENCODINGS}"])
    return sheet
