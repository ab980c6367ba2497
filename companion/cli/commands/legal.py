"""`companion legal`: the legal plays of a position."""

import json
import sys
from typing import Annotated

import typer

from companion.errors import BadInput


def register(app: typer.Typer) -> None:
    app.command()(legal)


def legal(
    position: Annotated[str | None, typer.Argument(help="A Position ID, POSITION:MATCH, or an XGID.")] = None,
    roll: Annotated[str | None, typer.Argument(help="Two dice, such as 31, unless the ID holds them.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a position.")] = False,
) -> None:
    """List the legal plays of a position.

    With no arguments, reads one position and roll a line from standard input.
    """
    if position is not None:
        _answer(position, roll, as_json)
        return
    if sys.stdin.isatty():
        print("Type a position and a roll, as in 4HPwATDgc/ABMA 31. Ctrl-D ends.", file=sys.stderr)
    for number, line in enumerate(iter(lambda: sys.stdin.buffer.readline(1000), b""), 1):
        if words := line.decode("utf-8-sig", "replace").split():
            try:
                _answer(words[0], " ".join(words[1:]), as_json)
            except BadInput as error:
                raise BadInput(f"line {number}: {error}") from None


def _answer(text: str, dice: str | None, as_json: bool) -> None:
    from companion.record.ids import parse_id
    from companion.rules import legal_plays, parse_roll, position_id

    situation = parse_id(text)
    roll = parse_roll(dice) if dice else situation.roll
    if roll is None:
        raise BadInput("give a roll after the position, as in 4HPwATDgc/ABMA 31")
    plays = [(play.notation, position_id(play.result)) for play in legal_plays(situation.position, roll)]
    if as_json:
        listed = [{"notation": notation, "position_id": result} for notation, result in plays]
        print(json.dumps({"position_id": position_id(situation.position), "roll": roll, "plays": listed}), flush=True)
        return
    count = f"{len(plays)} legal play{'s' * (len(plays) != 1)}" if plays else "no legal play"
    print(f"{position_id(situation.position)} with {roll[0]}-{roll[1]}: {count}")
    for notation, result in plays:
        print(f"  {notation:<28}{result}")
