"""Reading pairings, as they are typed or as a spreadsheet saves them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from companion.encoding import decode
from companion.errors import BadInput
from companion.hub.codes import MOST_TABLES
from companion.record.settings import LONGEST_MATCH, LONGEST_NAME

MOST_BYTES = 500_000
MOST_PAIRINGS = 2000
SEPARATORS = "\t;,|"
_PLAYER = "(?:player|name|team|side|p)"
HEADINGS = {
    "table": r"(?:table|board|tbl)(?:no|nr|num|number)?",
    "first": rf"{_PLAYER}(?:1|a|one)(?:name)?|(?:first|1st){_PLAYER}?|{_PLAYER}|dark|black|home",
    "second": rf"{_PLAYER}(?:2|b|two)(?:name)?|(?:second|2nd){_PLAYER}?|{_PLAYER}|light|white|away|opponent",
    "length": r"(?:match)?(?:length|points|pts|to)",
    "round": r"(?:round|rd|rnd)(?:no|nr|num|number)?",
}
_VERSUS = r"(?:v|[vV][sS]\.?|v\.|versus)"  # a capital V is likelier an initial
_TYPED = (
    r"(?:(?:[Tt]able ?)?(?P<table>\d+) ?[:.),; ] ?)?(?P<first>.+?) (?:{}) (?P<second>.+?)(?:,? to (?P<length>\d+))?"
)
_FORMS = "write `1: Ann v Bob`, or give columns headed Table, Player 1 and Player 2"

Row = tuple[int, list[str]]  # with its line's number


@dataclass(frozen=True)
class Pairing:
    table: int
    players: tuple[str, str]
    length: int | None = None  # else the event's
    round: str = ""  # else the event's


@dataclass
class PairingSheet:
    pairings: list[Pairing] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was passed over or assumed


def read_pairings(data: bytes, encoding: str | None = None) -> PairingSheet:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("that is a workbook: save it as CSV, or copy its cells and paste them")
    if len(data) > MOST_BYTES:
        raise BadInput(f"that is more than the limit for pairings, {MOST_BYTES // 1000} kB")
    text, guessed = decode(data, encoding)
    reading = PairingSheet(notes=["The file is not Unicode, so check the names with accents."] * guessed)
    lines: dict[int, Pairing] = {}
    for line, cells in _entries(unicodedata.normalize("NFC", text), reading.notes):
        try:
            if pairing := _pairing(cells):
                lines[line] = pairing
            elif name := next(filter(_is_player, (cells.get("first", ""), cells.get("second", ""))), None):
                reading.notes.append(f"Line {line}: {name} has no opponent, and gets no table.")
        except BadInput as error:
            raise BadInput(f"line {line}: {error}") from None
        if len(lines) > MOST_PAIRINGS:
            raise BadInput(f"there can be {MOST_PAIRINGS:,} pairings at most")
    if not lines:
        raise BadInput(f"there is no line with two players: {_FORMS}")
    reading.pairings = list(_seated(lines, reading.notes))
    return reading


def _entries(text: str, notes: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each line that should be a pairing, with its cells by their meaning."""
    text = re.sub(r"(?i)\A\"?sep=.\"?(?=\n)", "", text)  # Excel's hint
    tables = [_rows(text, separator) for separator in SEPARATORS]
    for rows in tables:
        for at, (_, cells) in enumerate(rows[:30]):
            if (columns := _columns(cells)).keys() >= {"first", "second"}:
                if unused := [cell for index, cell in enumerate(cells) if cell and index not in columns.values()]:
                    notes.append(f"Not used: the column {', '.join(unused)[:200]}.")
                return _under_headings(rows[at:], columns)
            if len(columns) > 2:
                missing = "Player 2" if "first" in columns else "Player 1"
                raise BadInput(f"line {rows[at][0]}: there is no column headed {missing}")
    return _without_headings(text, tables)


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [_tidy(cell) for cell in cells]) for cells in reader]
    except csv.Error:
        raise BadInput(f"line {reader.line_num}: it is too long, or a quotation mark is not closed") from None
    return [(line, cells) for line, cells in rows if any(cells)]


def _tidy(cell: str) -> str:
    """Without stray spaces, or the marks that keep a spreadsheet from taking text for a number or a formula."""
    cell = " ".join(re.sub(r"\x1b\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f\u200b]", "", cell).split())
    return re.sub(r"""^="(.*)"$|^'([-=+@\d].*)""", lambda found: found[1] or found[2] or "", cell)


def _columns(cells: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(cells):
        word = re.sub(r"[\W_]", "", re.sub(r"\(.{2,20}\)", "", unicodedata.normalize("NFKC", cell).lower()))
        meant = (name for name, pattern in HEADINGS.items() if name not in columns and re.fullmatch(pattern, word))
        if name := next(meant, None):
            columns[name] = index
    return columns


def _under_headings(rows: list[Row], columns: dict[str, int]) -> Iterator[tuple[int, dict[str, str]]]:
    (_, headings), round = rows[0], ""
    for line, cells in rows[1:]:
        if _columns(cells) == columns:  # the headings again, as on each printed page
            continue
        if any(cells[len(headings) :]):
            raise BadInput(f"line {line}: it has more cells than there are headings: put a name with a comma in quotes")
        named = {name: cells[index] if index < len(cells) else "" for name, index in columns.items()}
        round = named.get("round") or round  # a merged cell is saved only in its first row
        yield line, named | {"round": round}


def _without_headings(text: str, tables: list[list[Row]]) -> Iterator[tuple[int, dict[str, str]]]:
    by_line, round = [dict(rows) for rows in tables], ""
    for line, raw in enumerate(text.split("\n"), 1):
        words = _tidy(raw.strip(f"{SEPARATORS} "))
        splits = ([cell for cell in rows.get(line, ()) if cell] for rows in by_line)
        cells = next((cells for cells in splits if len(cells) > 1), [])
        if heading := re.fullmatch(r"(?i)round ?(\w+):?", words):
            round = heading[1]
        elif named := _typed(words, cells) or _in_order(cells):
            yield line, named | {"round": round}
        elif words:
            raise BadInput(f"line {line}: “{words[:60]}” is not a pairing: {_FORMS}")


def _typed(words: str, cells: list[str]) -> dict[str, str] | None:
    """A dash between the names counts only on a line with no cells, since a name may have one."""
    if len(words) > 3 * LONGEST_NAME or any(re.fullmatch(_VERSUS, cell) for cell in cells):
        return None
    for between in (_VERSUS,) if cells else (_VERSUS, "[-–—]", "V"):
        if found := re.fullmatch(_TYPED.format(between), words):
            return {name: value.strip(SEPARATORS) for name, value in found.groupdict("").items()}
    return None


def _in_order(cells: list[str]) -> dict[str, str] | None:
    cells = [cell for cell in cells if not re.fullmatch(f"{_VERSUS}|-", cell)]
    names = ["table", "first", "second", "length"][0 if cells and _whole(cells[0]) is not None else 1 :]
    return dict(zip(names, cells, strict=False)) if names.index("second") < len(cells) <= len(names) else None


def _whole(cell: str) -> int | None:
    """Such as 3, 3.0, #3, Table 3 or 7 points."""
    number = r"\d{1,6}(?:[.,]0{0,2})?|\d\.\d{1,9}e\+0?[0-2]"
    found = re.fullmatch(rf"(?i)(?:table|board|round|t|#|no\.?)? ?({number}) ?(?:points?|pts?\.?)?", cell)
    value = float(found[1].replace(",", ".")) if found else 0.5
    return int(value) if value.is_integer() else None


def _is_player(name: str) -> bool:
    return name.lower().strip("()-–— ") not in ("", "bye")


def _pairing(cells: dict[str, str]) -> Pairing | None:
    players, table, length = (cells["first"], cells["second"]), cells.get("table"), cells.get("length")
    if not all(map(_is_player, players)):
        return None
    for name in players:
        if len(name) > LONGEST_NAME:
            raise BadInput(f"a name can have {LONGEST_NAME} characters at most; is a quotation mark not closed?")
        if re.fullmatch(r"#(N/A|REF!|NAME\?|VALUE!|DIV/0!)", name) or "\ufffd" in name:
            raise BadInput(f"“{name}” is not a name: the spreadsheet has an error there, or the encoding is wrong")
    if players[0].casefold() == players[1].casefold():
        raise BadInput(f"{players[0]} is on both sides")
    if table and not 1 <= (_whole(table) or 0) <= MOST_TABLES:
        raise BadInput(f"the table must be a number from 1 to {MOST_TABLES}, not “{table[:40]}”")
    if length and not 1 <= (_whole(length) or 0) <= LONGEST_MATCH:
        raise BadInput(f"the length must be a number from 1 to {LONGEST_MATCH}, not “{length[:40]}”")
    round = str(_whole(cells["round"]) or cells["round"][:LONGEST_NAME])
    return Pairing(_whole(table or "") or 0, players, _whole(length or ""), round)


def _seated(lines: dict[int, Pairing], notes: list[str]) -> Iterator[Pairing]:
    """Where no table is named, each round takes them in order from 1."""
    numbered, counts = any(pairing.table for pairing in lines.values()), Counter[str]()
    taken: dict[tuple[str, str], int] = {}
    if not numbered:
        notes.append("No tables were given, so they are numbered from 1.")
    for line, pairing in lines.items():
        counts[pairing.round] += 1
        table = pairing.table if numbered else counts[pairing.round]
        if not 1 <= table <= MOST_TABLES:
            raise BadInput(f"line {line}: it has no table, though other lines have" if numbered else "too many tables")
        for what in (f"table {table}", *pairing.players):
            if (earlier := taken.setdefault((pairing.round, what.casefold()), line)) != line:
                raise BadInput(f"line {line}: {what} is on line {earlier} too, in the same round")
        yield replace(pairing, table=table)
