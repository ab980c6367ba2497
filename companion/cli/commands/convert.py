"""`companion convert`: a match file, or a position's ID, in another format."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.options import Encoding
from companion.errors import BadInput

SOURCE_HELP = "A match file and the .mat or .sgf to write; or a Position ID, with its Match ID or not, or an XGID."


def register(app: typer.Typer) -> None:
    app.command()(convert)


def convert(
    words: Annotated[list[str], typer.Argument(metavar="SOURCE [TARGET]", help=SOURCE_HELP)],
    force: Annotated[bool, typer.Option("--force", help="Replace the target if it exists.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    encoding: Encoding = None,
) -> None:
    """Convert a match file between .mat and SGF, or a position between IDs."""
    source, files = words[0], any(re.search(r"\.\w+$", word) for word in words)  # no ID has a dot
    if not files:
        _convert_id(" ".join(words), as_json)
    elif len(words) == 2:
        _convert_file(Path(source), Path(words[1]), force, as_json, encoding)
    else:
        raise BadInput(f"say which one file to read and which to write, as in: companion convert {source} match.sgf")


def _convert_file(source: Path, target: Path, force: bool, as_json: bool, encoding: str | None) -> None:
    from companion.cli.match_files import read_and_warn
    from companion.record.files import write_match

    sheet = read_and_warn(source, encoding)
    if target.exists() and not force:
        raise BadInput(f"{target} already exists; give --force to replace it")
    write_match(sheet, target)
    report = {"file": str(target), "games": len(sheet.games), "warnings": sheet.warnings}
    print(json.dumps(report) if as_json else f"Wrote {target}")


def _convert_id(text: str, as_json: bool) -> None:
    from companion.record.ids import match_id, parse_id, xgid
    from companion.rules import position_id

    now = parse_id(text)
    ids = {"position_id": position_id(now.position), "match_id": match_id(now), "xgid": xgid(now)}
    print(json.dumps(ids) if as_json else "{position_id}:{match_id}\n{xgid}".format(**ids))
