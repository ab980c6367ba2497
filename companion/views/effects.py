"""What an edit would change besides the turn that it is aimed at, in sentences."""

from collections.abc import Iterator
from itertools import zip_longest

from companion.record.match import Game, Match
from companion.record.sheet import Result
from companion.views.roles import Audience
from companion.views.words import points_name, score_words, turn_words

MOST_TURNS = 6  # that are listed one by one


def effects(before: Audience, after: Audience, aim: int | None) -> list[str]:
    """The results come first, since they matter most."""
    turns = list(_turns(before, after, aim))
    if len(turns) > MOST_TURNS + 1:
        turns[MOST_TURNS:] = [f"{len(turns) - MOST_TURNS} more turns change."]
    return [*_results(before.match, after.match), *turns]


def _turns(before: Audience, after: Audience, aim: int | None) -> Iterator[str]:
    names = before.match.settings.players
    for old, new in zip_longest(before.match.games, after.match.games):
        was = {turn.number: turn for turn in before.turns(old)} if old else {}
        for turn in after.turns(new) if new else ():
            earlier, words = was.pop(turn.number, None), turn_words(turn, names)
            if turn.conflict and not (earlier and earlier.conflict):
                yield f"{words} no longer fits, and is marked as a conflict."
            elif earlier is None and not turn.by_hand:
                yield f"{words} is added."
            elif earlier and turn.number != aim and (earlier.roll, earlier.text) != (turn.roll, turn.text):
                yield f"{turn_words(earlier, names)} becomes {turn_words(turn, None)}."
        for turn in was.values():
            if turn.number != aim:
                yield "A gap is closed." if turn.kind == "board" else f"{turn_words(turn, names)} is taken out."


def _results(before: Match, after: Match) -> Iterator[str]:
    names = after.settings.players

    def worded(result: Result) -> str:
        return f"{names[result.winner]} wins {points_name(result.points)}"

    def result_of(game: Game | None) -> Result | None:
        return game.result if game else None

    for count, (old, new) in enumerate(zip_longest(before.games, after.games), 1):
        was, now = result_of(old), result_of(new)
        if was and not now:
            yield f"Game {count} loses its result ({worded(was)})."
        elif now and not was:
            yield f"Game {count} ends: {worded(now)}."
        elif was and now and was[:2] != now[:2]:
            yield f"Game {count}: {worded(now)}, in place of {worded(was).replace(' wins ', ' winning ')}."
        if old and new and new.crawford and not old.crawford:
            yield f"Game {count} becomes the Crawford game."
    if after.score != before.score:
        yield f"The score becomes {score_words(after.score, names)}."
    if after.winner != before.winner:
        yield "The match no longer has a winner." if after.winner is None else f"{names[after.winner]} wins the match."
