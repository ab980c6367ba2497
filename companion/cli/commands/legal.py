"""`companion legal`: the legal plays of a position."""

import json
import sys
from typing import Annotated

import typer

from companion.errors import BadInput
from companion.rules import from_position_id, legal_plays, parse_roll, position_id


def register(app: typer.Typer) -> None:
    app.command()(legal)


def legal(
    position: Annotated[str | None, typer.Argument(help="A GNU Backgammon Position ID.")] = None,
    roll: Annotated[str | None, typer.Argument(help="Two dice, such as 31.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a position.")] = False,
) -> None:
    """List the legal plays of a position."""
    if position is not None:
        _answer(position, roll or "", as_json)
        return
    for line in sys.stdin:
        if line.strip():
            _answer(*line.split(), as_json)


def _answer(text: str, dice: str, as_json: bool) -> None:
    roll = parse_roll(dice)
    plays = [
        {"notation": p.notation, "position_id": position_id(p.result)}
        for p in legal_plays(from_position_id(text), roll)
    ]
    print(json.dumps({"position_id": text, "roll": roll, "plays": plays}))
