"""Turning bytes into text, and what the formats have to do to names and remarks."""

import codecs
import re
import unicodedata

from companion.record.sheet import Mark

MARK_WORDS: dict[Mark, str] = {
    "inferred": "inferred, not seen",
    "made_up": "made-up roll for a player who could not move and did not throw",
}
MARKS = {words: mark for mark, words in MARK_WORDS.items()}
CENTRED_WORDS = "the cube is in the middle"
FILLER_WORDS = "the ???? roll before the set position is made up, so that GNU Backgammon follows it"
NAME_BYTES = 31  # GNU Backgammon cuts there, even inside a character


def decode(data: bytes) -> str:
    """The text of a file in any encoding that people save in, with plain line ends."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        text = data.decode("utf-32", "replace")
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif data[:200].count(0) > len(data[:200]) / 3:
        text = data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    else:
        text = "\n".join(map(_decode_line, data.split(b"\n")))  # an edited file may mix two encodings
    text = re.sub(r"\x1b\[[0-9;]{0,20}m", "", text)  # colours, in text that was saved from a terminal
    return re.sub(r"\r{1,2}\n|\r", "\n", text).replace("\ufeff", "").rstrip("\0\x1a")


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")


def one_line(text: str) -> str:
    """Without line breaks or control characters, and short enough for GNU Backgammon's line buffer."""
    plain = (" " if unicodedata.category(letter) in ("Cc", "Cs") or letter == "\ufeff" else letter for letter in text)
    return " ".join("".join(plain).split())[:200].rstrip()


def column_name(name: str, player: int) -> str:
    """A name as a .mat score line can hold it. A colon would end it, and a comma before a number begin a rating."""
    plain = re.sub(r":|,(?=\s*\+?\d)", " ", one_line(name)).lstrip(";# ")
    return short_name(plain, player)


def short_name(name: str, player: int) -> str:
    """A name that GNU Backgammon keeps as it is. It doubles a backslash on every load and save."""
    plain = one_line(name).replace("\\", "/")
    return plain.encode()[:NAME_BYTES].decode(errors="ignore").strip() or f"Player {player + 1}"
