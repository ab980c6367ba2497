"""Brings the record up to date with a board that has moved on without it, before anyone is accused."""

from companion.record import events as ev
from companion.record.sheet import facing
from companion.referee.bridging import Revision, best_revision, late_changes, two_turns
from companion.referee.desk import Desk
from companion.referee.evidence import SURE, Evidence
from companion.referee.scribe import Scribe
from companion.referee.throws import ANY_ROLL, RollCosts, Throw
from companion.referee.weighing import ASK, CALL, MOST_ASTRAY, Verdict, candidates, differs, weigh
from companion.rules import Position, beginnings, legal_results, rolls_explaining

MOST_ASTRAY_AT_START = 8
ILL_FIT = 5.0  # a play that costs more sends the referee back over the earlier ones


class Gaps:
    def __init__(self, desk: Desk, scribe: Scribe) -> None:
        self.desk, self.scribe = desk, scribe
        self.dropped: Throw | None = None  # the last throw, if it was lifted unplayed

    def on_turn(self) -> list[int]:
        """Who may be next to move a checker."""
        game = self.desk.game
        if game.turn is None or game.opening:
            return [0, 1]
        return [game.turn, 1 - game.turn] if facing(game.position, game.turn).closed_out else [game.turn]

    def give_turn(self, player: int) -> None:
        game = self.desk.game
        if game.turn == 1 - player and facing(game.position, game.turn).closed_out:
            self.scribe.no_throw(game.turn)

    def amend(self) -> bool:
        """The last play may be changed for another legal one until the opponent throws."""
        desk, last = self.desk, self.desk.game.last_play
        if not last or not last.roll or last.player is None:
            return False
        evidence = desk.evidence()
        verdict = weigh(evidence, last.player, last.before, {last.roll: 0.0})
        if not verdict.sure or evidence.cost(last.after) - verdict.best.cost < CALL:
            return False
        self.scribe.revise(Revision(last.number, verdict.best.event(last.mark), 0.0))
        desk.know(desk.game.seating.layout(verdict.best.after), surely=True)
        return True

    def catch_up(self, throw: Throw | None) -> Position | None:
        """Fill in any turns that were missed. Returns the board as seen if it still differs from the record."""
        desk, evidence = self.desk, self.desk.evidence(stale=True)
        position = desk.game.position
        cost = evidence.cost(position)
        if cost < CALL or (throw and self.under_way(evidence, throw)) or self.amend():
            return None
        verdicts = [weigh(evidence, player, position, ANY_ROLL) for player in self.on_turn()]
        one = min(verdicts, key=lambda verdict: verdict.best.cost)
        if one.kind == "legal" and one.best.cost < cost - CALL:
            self.give_turn(one.best.player)
            self.scribe.play(one, None)
            return None
        seen = differs(evidence, position)
        if seen is None or any(self.two(evidence, player, None, None) for player in self.on_turn()):
            return None
        return None if self.skipped(evidence, None) else seen

    def under_way(self, evidence: Evidence, throw: Throw) -> bool:
        """Whether the board shows this very throw being played: its dice were seen late."""
        position, roll = self.desk.game.position, throw.roll
        for player in self.on_turn() if roll else ():
            start = facing(position, player)
            if roll and evidence.costs([*beginnings(start, roll), *legal_results(start, roll)], player).min() < SURE:
                return True
        return False

    def two(self, evidence: Evidence, player: int, first: Throw | None, second: Throw | None) -> bool:
        """Record a turn of this player's and one of the other's, if both have moved and that explains it."""
        position = self.desk.game.position
        if not (evidence.moved(position, 0) and evidence.moved(position, 1)):
            return False
        both = two_turns(evidence, player, position, _costs(first), _costs(second))
        if both:
            self.scribe.play(both[0], first, on_board=False)
            self.scribe.play(both[1], second)
        return both is not None

    def skipped(self, evidence: Evidence, throw: Throw | None) -> bool:
        """Only the player who is not on turn has moved, and legally: account for the other's turn, and record it."""
        desk, game = self.desk, self.desk.game
        if game.turn is None or evidence.moved(game.position, game.turn):
            return False
        player, last = game.turn, game.last_play
        verdict = weigh(evidence, 1 - player, game.position, _costs(throw))
        if verdict.kind != "legal" or verdict.best.after == game.position:
            return False
        start = facing(game.position, player)
        costs = _costs(self.dropped) if self.dropped and not self.dropped.void else ANY_ROLL
        blocked = {roll: min(costs.get(roll, SURE), ASK) for roll in rolls_explaining(start, start)}
        if blocked and not (self.dropped and self.dropped.given):
            stays = [c for c in candidates(evidence, player, game.position, blocked) if c.after == game.position]
            self.scribe.play(Verdict("legal", tuple(stays)), self.dropped, on_board=False)
        elif throw is None:
            return False
        elif self.dropped and self.dropped.roll and not self.dropped.void:
            desk.say(ev.IllegalStood(player, self.dropped.roll, game.position, (), "inferred", game.position))
        elif last and last.before == last.after:  # what passed for a lost turn was a void throw
            desk.say(ev.Undone((last.number,)))
        else:
            desk.say(ev.Noted(f"{desk.name(player)} was not seen to take a turn."))
            self.scribe.take_board(game.position, 1 - player)
        self.scribe.play(verdict, throw)
        return True

    def revise(self, evidence: Evidence, throw: Throw, plain: Verdict) -> bool:
        """Change an earlier play, if the board now shows that it was misread or was changed late."""
        if plain.best.cost < ILL_FIT or plain.kind == "unmoved":
            return False
        revisions = [*self.scribe.revisions, *late_changes(evidence, self.desk.game)]
        revision = best_revision(evidence, self.desk.game, revisions, throw.costs(), plain)
        if revision:
            self.scribe.revise(revision)
        return revision is not None

    def point_out(self, seen: Position) -> bool:
        """Say that the board is not as the record has it. Returns whether a few checkers would put it right."""
        desk, position = self.desk, self.desk.game.position
        mend = ev.carries(seen, position)
        if len(mend) > (MOST_ASTRAY_AT_START if desk.game.opening else MOST_ASTRAY):
            self.scribe.lost("The board is far from the record. It will be taken as it lies when play goes on.")
            return False
        if not desk.alert or desk.alert.position != seen:
            self.scribe.astray(seen, position)
        return True


def _costs(throw: Throw | None) -> RollCosts:
    return throw.costs() if throw else ANY_ROLL
