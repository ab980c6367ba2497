"""`companion convert`: a match file, or a position's ID, in another format."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.complaints import warn
from companion.errors import BadInput


def register(app: typer.Typer) -> None:
    app.command()(convert)


def convert(
    source: Annotated[str, typer.Argument(help="A match file; or a Position ID, POSITION:MATCH, or an XGID.")],
    target: Annotated[Path | None, typer.Argument(help="The file to write, ending in .mat or .sgf.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the target if it exists.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Convert a match file between .mat and SGF, or a position between IDs."""
    if target is not None:
        _convert_file(Path(source), target, force, as_json)
    elif re.search(r"\.\w+$", source):
        raise BadInput(f"say which file to write, as in: companion convert {source} match.sgf")
    else:
        _convert_id(source, as_json)


def _convert_file(source: Path, target: Path, force: bool, as_json: bool) -> None:
    from companion.record.files import read_match, write_match

    sheet = read_match(source)
    if target.exists() and not force:
        raise BadInput(f"{target} already exists; give --force to replace it")
    write_match(sheet, target)
    warn(source, sheet.warnings)
    report = {"file": str(target), "games": len(sheet.games), "warnings": sheet.warnings}
    print(json.dumps(report) if as_json else f"Wrote {target}")


def _convert_id(text: str, as_json: bool) -> None:
    from companion.record.ids import match_id, parse_id, xgid
    from companion.rules import position_id

    now = parse_id(text)
    ids = {"position_id": position_id(now.position), "match_id": match_id(now), "xgid": xgid(now)}
    print(json.dumps(ids) if as_json else "{position_id}:{match_id}\n{xgid}".format(**ids))
