"""A match's turns as lines of text."""

from collections.abc import Iterator

from companion.printable import printable
from companion.record.match import Game, Match
from companion.views.words import roll_name

MARKS = {"inferred": "inferred", "made_up": "no throw"}


def turn_lines(game: Game, match: Match, hushed: bool = False) -> Iterator[str]:
    """Each begins with the number that `correct` takes. Hushed, they give away no fault."""
    names = [printable(name)[:20] for name in match.settings.players]
    width = max(map(len, names))
    for turn in game.turns:
        if hushed and turn.kind == "note":
            continue
        marks = [MARKS.get(turn.mark or ""), turn.corrected and "corrected", turn.illegal and not hushed and "ILLEGAL"]
        noted = ", ".join(mark for mark in marks if mark)
        who, roll = "" if turn.player is None else names[turn.player], roll_name(turn.roll) if turn.roll else ""
        yield f"{'#' + str(turn.number):>6}  {who:<{width}}  {roll:<3}  {printable(turn.text)}" + f"  ({noted})" * bool(
            noted
        )
    if game.result:
        winner, points, _ = game.result
        yield f"{'':8}{names[winner]} wins {points} point{'s' * (points != 1)}."
