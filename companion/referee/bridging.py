"""Innocent explanations of a board that does not follow from the record: missed turns, or an earlier play misread."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from companion.errors import BadInput
from companion.record.events import IllegalStood, Played
from companion.record.game import Game
from companion.record.match import Match
from companion.record.sheet import facing
from companion.record.version1 import carried_over
from companion.referee.evidence import SURE, Evidence
from companion.referee.throws import RollCosts
from companion.referee.weighing import SURE_DICE, Candidate, Verdict, weigh
from companion.rules import CHECKERS, OFF, Position, game_value, legal_results

BEAM = 5  # first plays that are followed up
LATE_CHANGE = 5.0  # the price of supposing that a play was changed after the opponent had thrown


class Revision(NamedTuple):
    """Another play in the place of an earlier one, and the price of believing in it."""

    number: int
    play: Played
    price: float


def two_turns(
    evidence: Evidence, player: int, before: Position, first: RollCosts, second: RollCosts
) -> tuple[Verdict, Verdict] | None:
    """A legal play by this player and then one by the other that lead to the board as it is seen."""
    best: tuple[float, Verdict, Verdict] | None = None
    for plays in _by_own_checkers(evidence, player, before, first):
        if not game_value(facing(plays[0].after, player)):
            reply = weigh(evidence, 1 - player, plays[0].after, second)
            cost = plays[0].cost + reply.best.cost
            if reply.kind == "legal" and (best is None or cost < best[0]):
                best = cost, Verdict("legal", plays[0].cost, tuple(plays)), reply
    return best[1:] if best else None


def _by_own_checkers(evidence: Evidence, player: int, before: Position, rolls: RollCosts) -> Iterator[list[Candidate]]:
    """The results that best fit the player's own checkers, each with the rolls that lead to it and their costs."""
    ways: dict[Position, list[Candidate]] = {}
    for roll, cost in rolls.items():
        for result in legal_results(facing(before, player), roll) if cost < SURE_DICE else ():
            ways.setdefault(result, []).append(Candidate(cost, player, roll, before, facing(result, player)))
    results = list(ways)
    costs = evidence.side_costs(results, player)
    for n in costs.argsort(kind="stable")[:BEAM]:
        if costs[n] < costs.min() + SURE:
            yield sorted(ways[results[n]])


def late_changes(evidence: Evidence, game: Game) -> list[Revision]:
    """The other legal plays of the last turn that fit the board."""
    last = game.last_play
    if not last or not last.roll or last.player is None:
        return []
    plays = (plays[0] for plays in _by_own_checkers(evidence, last.player, last.before, {last.roll: 0.0}))
    return [Revision(last.number, play.event(last.mark), LATE_CHANGE) for play in plays if play.after != last.after]


def best_revision(
    evidence: Evidence, game: Game, revisions: Iterable[Revision], rolls: RollCosts, plain: Verdict
) -> Revision | None:
    """The change to an earlier play that makes this turn fit the evidence far better than `plain` does."""
    best, least = None, plain.cost - 1
    for revision in revisions:
        if revision.price < least and (before := _position_after(game, revision)):
            verdict = weigh(evidence, plain.best.player, before, rolls)
            if verdict.kind in ("legal", "unmoved") and verdict.cost + revision.price < least:
                best, least = revision, verdict.cost + revision.price
    return best


def other_boards(match: Match) -> Iterator[Position]:
    """How the board would lie now if a question of this game, still unanswered, had another answer."""
    game = match.games[-1]
    plays = {turn.number: turn for turn in game.turns if turn.kind == "play"}
    for _, question in match.questions:
        for option in question.options[1:] if question.about in plays else ():
            if isinstance(option.event, Played) and option.event.position != plays[question.about].after:
                counts = np.array(game.position) + np.array(option.event.position) - plays[question.about].after
                with suppress(BadInput):
                    board = Position(*map(tuple, counts.tolist())).checked()
                    if board.mover[OFF] < CHECKERS > board.other[OFF]:
                        yield board


def _position_after(game: Game, revision: Revision) -> Position | None:
    """Where the game would stand, if the plays since then would all still be legal."""
    turns = [turn for turn in game.turns if turn.number >= revision.number]
    if not turns or turns[0].number != revision.number or turns[0].before != revision.play.before:
        return None
    position = revision.play.position
    for turn in turns[1:]:
        if turn.kind == "board":
            return None
        if turn.roll and turn.player is not None:
            play = carried_over(Played(turn.player, turn.roll, turn.after, turn.moves, None, turn.before), position)
            if isinstance(play, IllegalStood):
                return None
            position = play.position
    return None if game_value(position) or game_value(position.flipped()) else position
