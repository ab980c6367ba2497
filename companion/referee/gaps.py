"""Brings the record up to date with a board that has moved on without it, before anyone is accused."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import NamedTuple

from companion.record import events as ev
from companion.record.sheet import facing
from companion.referee.bridging import Revision, best_revision, late_changes, other_boards, two_turns
from companion.referee.desk import Desk
from companion.referee.evidence import SURE, Evidence
from companion.referee.scribe import Scribe
from companion.referee.throws import ANY_ROLL, RollCosts, Throw
from companion.referee.weighing import ASK, CALL, MOST_ASTRAY, Candidate, Verdict, differs, weigh
from companion.rules import Position, beginnings, legal_results, rolls_explaining

MOST_ASTRAY_AT_START = 8
ILL_FIT = 5.0  # a position that costs more sends the referee looking for another story
UNSEEN = 3.0  # the price of supposing that a turn went unseen


class Story(NamedTuple):
    """One way in which the board may have come to be as it is, and how to put that on the record."""

    cost: float
    write: Callable[[], None]


class Gaps:
    def __init__(self, desk: Desk, scribe: Scribe) -> None:
        self.desk, self.scribe = desk, scribe
        self.dropped: Throw | None = None  # the last throw, if it was lifted unplayed

    def amend(self) -> bool:
        """The last play may be changed for another legal one until the opponent throws."""
        desk, last, throw = self.desk, self.desk.game.last_play, self.scribe.last_throw
        evidence = desk.evidence()
        if not last or not last.roll or last.player is None or (cost := evidence.cost(last.after)) < ILL_FIT:
            return False
        verdict = weigh(evidence, last.player, last.before, throw.costs() if throw else {last.roll: 0.0})
        if not verdict.sure or verdict.best.cost > min(cost - ILL_FIT, CALL):
            return False
        read = throw is not None and throw.roll == verdict.best.roll
        self.scribe.revise(Revision(last.number, verdict.best.event(None if read else last.mark), 0.0))
        desk.know(verdict.best.after, surely=read)
        return True

    def revise(self, evidence: Evidence, throw: Throw, plain: Verdict) -> bool:
        """Change an earlier play, if the board now shows that it was misread or was changed late."""
        if plain.cost < ILL_FIT:
            return False
        revisions = [*self.scribe.revisions, *late_changes(evidence, self.desk.game)]
        revision = best_revision(evidence, self.desk.game, revisions, throw.costs(), plain)
        if revision:
            self.scribe.revise(revision)
        return revision is not None

    def catch_up(self, throw: Throw | None) -> Position | None:
        """Before a throw, fill in any turns that were missed. Returns the board as seen if it still differs."""
        desk, evidence = self.desk, self.desk.evidence(stale=True)
        position = desk.game.position
        if self.amend() or (cost := evidence.cost(position)) < SURE:
            return None
        if throw and self._under_way(evidence, throw):
            throw.unwatched = throw.given is None  # those moves may instead be a whole turn that was missed
            return None
        doubted = min(other_boards(desk.match), key=evidence.cost, default=position)
        if evidence.cost(doubted) < cost - SURE:  # the game is going on from what was asked about
            self.scribe.take_board(doubted, desk.game.turn)
            position, cost = doubted, evidence.cost(doubted)
        if cost < CALL:
            return None
        stories = [self.one(evidence, player, position, None) for player in desk.on_turn()]
        stories += [self.two(evidence, player, None, None) for player in desk.on_turn()]
        return None if tell([*stories, self.skipped(evidence, None)], cost) else differs(evidence, position)

    def _under_way(self, evidence: Evidence, throw: Throw) -> bool:
        """Whether the board shows this very throw being played: its dice were seen late."""
        rolls = [throw.roll] if throw.roll else [roll for roll, cost in throw.costs().items() if cost < ASK]
        for player, roll in product(self.desk.on_turn(), rolls):
            start = facing(self.desk.game.position, player)
            if evidence.costs([*beginnings(start, roll), *legal_results(start, roll)], player).min() < ASK:
                return True
        return False

    def explain(self, evidence: Evidence, throw: Throw, plain: Verdict) -> bool:
        """After a throw that no play fits, look for an innocent explanation, and record it."""
        if plain.cost < SURE:
            return False
        player = plain.best.player
        stories = [self.skipped(evidence, throw), self.two(evidence, player, throw, throw)]
        stories += [self.one(evidence, player, board, throw) for board in other_boards(self.desk.match)]
        if throw.unwatched or throw.found or self.desk.game.turn is None:
            stories.append(self.two(evidence, player, throw, None))
            stories += [self.two(evidence, first, None, throw) for first in self.desk.on_turn()]
        if throw.found:
            stories += [self.one(evidence, each, throw.found, throw) for each in (player, 1 - player)]
        return tell(stories, plain.cost)

    def one(self, evidence: Evidence, player: int, start: Position, throw: Throw | None) -> Story | None:
        """One legal play, from the record's position or from another at which the board was found."""
        verdict = weigh(evidence, player, start, _costs(throw))

        def write() -> None:
            if start != self.desk.game.position:
                self.scribe.take_board(start, player)
            self.scribe.play(verdict, throw)

        return Story(verdict.cost + UNSEEN, write) if verdict.kind == "legal" else None

    def two(self, evidence: Evidence, player: int, first: Throw | None, second: Throw | None) -> Story | None:
        """A turn of this player's, and then one of the other's."""
        position = self.desk.game.position
        both = len(evidence.movers(position)) == 2 and two_turns(
            evidence, player, position, _costs(first), _costs(second)
        )
        if not both:
            return None

        def write() -> None:
            self.scribe.play(both[0], first, on_board=False)
            self.scribe.play(both[1], second)

        return Story(both[0].cost + both[1].cost + UNSEEN * (1 + (first is second is None)), write)

    def skipped(self, evidence: Evidence, throw: Throw | None) -> Story | None:
        """Only the player who is not on turn has moved, and legally."""
        game = self.desk.game
        if game.turn is None or evidence.movers(game.position) != [1 - game.turn]:
            return None
        player, start = game.turn, facing(game.position, game.turn)
        verdict = weigh(evidence, 1 - player, game.position, _costs(throw))
        if verdict.kind != "legal" or not (throw or rolls_explaining(start, start)):
            return None

        def write() -> None:
            self._lost_turn(player)
            self.scribe.play(verdict, throw)

        return Story(verdict.cost + UNSEEN, write)

    def _lost_turn(self, player: int) -> None:
        """Account for a turn in which this player moved nothing."""
        desk, game, dropped = self.desk, self.desk.game, self.dropped
        start, last = facing(game.position, player), game.last_play
        costs = dropped.costs() if dropped else ANY_ROLL
        stays = [(costs.get(roll, CALL), roll) for roll in rolls_explaining(start, start)]
        plays = sorted(Candidate(cost, player, roll, game.position, game.position) for cost, roll in stays)
        if start.closed_out and not dropped:
            self.scribe.give_turn(1 - player)
        elif plays and (plays[0].cost < SURE or (dropped and dropped.void)):
            self.scribe.play(Verdict("legal", plays[0].cost, tuple(plays)), dropped, on_board=False)
        elif dropped and dropped.roll and not dropped.void and not (last and last.before == last.after):
            desk.say(ev.IllegalStood(player, dropped.roll, game.position, (), "inferred", game.position))
        elif last and last.before == last.after:  # what passed for the other's lost turn was a void throw
            desk.say(ev.Undone((last.number,)))
        else:
            desk.say(ev.Noted(f"{desk.name(player)} was not seen to take a turn."))
            self.scribe.take_board(game.position, 1 - player)

    def point_out(self, seen: Position) -> bool:
        """Say that the board is not as the record has it. Returns whether a few checkers would put it right."""
        game = self.desk.game
        near = len(ev.carries(seen, game.position)) <= (MOST_ASTRAY_AT_START if game.opening else MOST_ASTRAY)
        if near:
            self.scribe.astray(seen, game.position)
        else:
            self.scribe.lost("The board is far from the record. It will be taken as it lies when play goes on.")
        return near


def tell(stories: Iterable[Story | None], plain: float) -> bool:
    """Record the best story, if it fits the board, and far better than having none."""
    best = min((story for story in stories if story), key=lambda story: story.cost, default=None)
    if best is None or best.cost > min(plain - ASK, 3 * SURE):
        return False
    best.write()
    return True


def _costs(throw: Throw | None) -> RollCosts:
    return throw.costs() if throw else ANY_ROLL
