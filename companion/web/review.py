"""A match laid out to be stepped through."""

from collections.abc import Collection, Sequence

from companion.record.events import Event, IllegalPlay, ThrowRejected
from companion.record.match import Game, Match, Turn
from companion.rules import START, Cube
from companion.views.words import describe
from companion.web import state
from companion.web.state import Json

Call = tuple[int, IllegalPlay | ThrowRejected]


def games(match: Match, events: Sequence[Event], pictured: Collection[int], hushed: bool) -> list[Json]:
    """Each game's turns, and between them the referee's calls, which a director may want to look at again."""
    calls = [] if hushed else [(n, e) for n, e in enumerate(events) if isinstance(e, IllegalPlay | ThrowRejected)]
    laid_out = []
    for game in match.games:
        end = len(events) if game is match.game else max((turn.number for turn in game.turns), default=-1)
        own, calls = [call for call in calls if call[0] < end], [call for call in calls if call[0] >= end]
        steps = [_turn(turn, pictured, hushed) for turn in state.shown_turns(game, hushed)]
        for call in own:
            index = next((i for i, step in enumerate(steps) if step["number"] > call[0]), len(steps))
            steps.insert(index, _call(call, game, match, pictured))
        laid_out.append(
            {
                "seating": state.seating(game.seating),
                "score": game.score,
                "crawford": game.crawford,
                "result": game.result._asdict() if game.result else None,
                "start": game.turns[0].before if game.turns else game.position,
                "steps": steps,
            }
        )
    return laid_out


def _turn(turn: Turn, pictured: Collection[int], hushed: bool) -> Json:
    return state.turn(turn, hushed) | {
        "before": turn.before,
        "after": turn.after,
        "cube": turn.cube._asdict(),
        "moves": state.moves(turn),
        "pictures": [number for number in (turn.thrown, turn.number) if number in pictured],
    }


def _call(call: Call, game: Game, match: Match, pictured: Collection[int]) -> Json:
    number, event = call
    last = next((turn for turn in reversed(game.turns) if turn.number < number), None)
    before = last.after if last else game.turns[0].before if game.turns else START
    illegal = event if isinstance(event, IllegalPlay) else None
    return {
        "number": number,
        "player": event.player,
        "kind": "illegal_play" if illegal else "void_throw",
        "roll": illegal.roll if illegal else None,
        "text": describe(event, match),
        "before": before,
        "after": illegal.position if illegal else before,
        "cube": (last.cube if last else Cube())._asdict(),
        "moves": [],
        "mend": [state.carry(one) for one in illegal.mend] if illegal else [],
        "pictures": [number] if number in pictured else [],
    }
