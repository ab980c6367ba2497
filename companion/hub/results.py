"""The results, for a spreadsheet and as match files."""

import csv
import io
import zipfile
from collections.abc import Sequence

from companion.errors import BadInput
from companion.hub.protocol import Json
from companion.hub.store import Copy, Store
from companion.record.events import event_from_json
from companion.record.files import write_mat, write_sgf
from companion.record.folders import file_word
from companion.record.match import fold
from companion.record.sheets import to_sheet

COLUMNS = {
    "event": "Event",
    "round": "Round",
    "table": "Table",
    "first": "Player 1",
    "second": "Player 2",
    "first_score": "Score 1",
    "second_score": "Score 2",
    "length": "Length",
    "winner": "Winner",
    "state": "State",
    "forfeit": "Forfeit",
    "started": "Started",
    "id": "Match",
}


def result(copy: Copy) -> Json:
    summary, tags = copy.summary, copy.tags
    state = "open" if not summary.over else "left" if summary.winner is None else "finished"
    return {
        "event": tags.get("Event", ""),
        "round": tags.get("Round", ""),
        "table": copy.table,
        **dict(zip(("first", "second"), summary.players, strict=True)),
        **dict(zip(("first_score", "second_score"), summary.score, strict=True)),
        "length": summary.length,
        "winner": "" if summary.winner is None else summary.players[summary.winner],
        "won": summary.winner,
        "state": "superseded" if copy.superseded else state,
        "forfeit": summary.forfeit or "",
        "started": f"{summary.started:%Y-%m-%d %H:%M}",
        "id": f"T{copy.table}-{copy.key}",
    }


def results_csv(copies: Sequence[Copy], separator: str = ",") -> bytes:
    text = io.StringIO()
    # Quoted throughout, so that no part of a name becomes a cell of its own under another separator.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS.values())
    writer.writerows([_as_text(row[name]) for name in COLUMNS] for row in map(result, copies))
    return text.getvalue().encode("utf-8-sig")  # by that mark Excel knows it for Unicode


def _as_text(cell: object) -> object:
    """A spreadsheet would take it for a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell


def match_file(store: Store, copy: Copy, form: str = "mat") -> bytes:
    match = fold(map(event_from_json, store.events(copy.id, 0, copy.count)))
    return (write_mat if form == "mat" else write_sgf)(to_sheet(match, copy.tags.items())).encode()


def file_name(copy: Copy, form: str = "mat") -> str:
    round = f"round-{file_word(copy.tags['Round'])}_" if "Round" in copy.tags else ""
    names = "_".join(map(file_word, copy.summary.players))
    return f"{'superseded/' * copy.superseded}{round}table-{copy.table}_{names}_{copy.id}.{form}"


def results_zip(store: Store, copies: Sequence[Copy], form: str = "mat") -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("results.csv", results_csv(copies))
        for copy in copies:
            try:
                if copy.summary.games:
                    archive.writestr(file_name(copy, form), match_file(store, copy, form))
            except BadInput as error:
                advice = f"This match cannot be written: {error}. Table {copy.table} may run a later version.\n"
                archive.writestr(file_name(copy, "txt"), advice)
    return packed.getvalue()
