"""What to make of a turn that has ended: accept it, ask, call it illegal, or keep watching."""

from typing import Literal

from companion.record.sheet import facing
from companion.referee.desk import Desk
from companion.referee.evidence import Evidence
from companion.referee.gaps import Gaps
from companion.referee.scribe import Scribe
from companion.referee.throws import Throw
from companion.referee.weighing import Verdict, left_on_blot, weigh
from companion.rules import is_beginning

HOLD = 0.15  # seconds of clear view before a question, or a call that rests on the dice being gone

Fate = Literal["open", "played", "unplayed"]


def unfinished(verdict: Verdict) -> bool:
    """Whether the board shows a legal play that has been begun and not finished."""
    seen = verdict.seen
    return bool(seen and is_beginning(facing(seen.before, seen.player), seen.roll, facing(seen.after, seen.player)))


class Judge:
    def __init__(self, desk: Desk, scribe: Scribe, gaps: Gaps) -> None:
        self.desk, self.scribe, self.gaps = desk, scribe, gaps

    def rule(self, throw: Throw, player: int | None, evidence: Evidence, final: bool, on_board: bool = True) -> Fate:
        """Until the ruling is `final`, a doubt can wait and a fault can be mended.

        `on_board` is false if the evidence is from before the opponent began to move.
        """
        desk = self.desk
        verdict = self._weigh(throw, player, evidence)
        mending = throw.called and not final
        if not (mending or throw.idle) and (final or desk.settled) and self.gaps.revise(evidence, throw, verdict):
            verdict = self._weigh(throw, player, evidence)
        if not mending and (final or desk.settled) and self.gaps.explain(evidence, throw, verdict):
            return "played"
        if self._unplayed(throw, verdict, evidence):
            throw.idle = not throw.called
            if throw.idle or not final:
                return "unplayed" if final else "open"
        if self._acceptable(throw, verdict, evidence, final):
            self.scribe.play(verdict, throw, on_board)
            return "played"
        if throw.idle or verdict.kind == "unmoved":  # what is moved after that is no play: often it is a resignation
            return "unplayed" if final else "open"
        return self._fault(throw, verdict, final, on_board) if final or desk.settled else "open"

    @property
    def _steady(self) -> bool:
        return self.desk.settled and self.desk.still >= HOLD

    def _acceptable(self, throw: Throw, verdict: Verdict, evidence: Evidence, final: bool) -> bool:
        """Whether to record the likeliest legal play now, with a question if there is a doubt."""
        best, in_view = verdict.best, self.desk.board.in_view
        if verdict.sure:
            return final or in_view or best.after == best.before or bool(evidence.movers(best.before))
        doubtful = verdict.kind == "unsure" or (verdict.kind == "illegal" and not (throw.roll or throw.unwatched))
        may_ask = doubtful and not throw.idle and (final or not throw.called)
        return (verdict.kind == "legal" or may_ask) and (final or (in_view and self._steady))

    def _weigh(self, throw: Throw, player: int | None, evidence: Evidence) -> Verdict:
        players = self.desk.on_turn() if player is None else [player]
        verdicts = (weigh(evidence, each, self.desk.game.position, throw.costs()) for each in players)
        return min(verdicts, key=lambda verdict: verdict.best.cost)

    def _unplayed(self, throw: Throw, verdict: Verdict, evidence: Evidence) -> bool:
        """A throw that is void, half seen or already lifted is not played without a sign that it was."""
        before = verdict.best.before
        half_seen = throw.dice and not throw.roll and not (throw.real and verdict.best.after == before)
        if throw.void or throw.idle or half_seen:
            return evidence.cost(before) <= verdict.best.cost and not evidence.movers(before)
        return verdict.kind == "unmoved"

    def _fault(self, throw: Throw, verdict: Verdict, final: bool, on_board: bool) -> Fate:
        """No legal play fits the board. Nobody is accused unless the whole turn was watched."""
        desk, seen = self.desk, verdict.seen
        if seen is None:
            return "open"
        shared = left_on_blot(seen, verdict.best)
        accused = verdict.kind == "illegal" and not (throw.unwatched or throw.found or throw.void)
        if accused and (final or (desk.board.clear and self._steady) or not unfinished(verdict)):
            self.scribe.illegal(seen._replace(after=shared or seen.after), throw)
        if not final:
            return "open"
        if shared:  # no record can hold both colours on a point, so the hit is written as it was meant
            self.scribe.write(verdict.best.event("inferred"), throw)
            return "played"
        if accused:
            self.scribe.write(seen.event("inferred" if throw.doubted else None), throw)
        else:
            self.scribe.take_board(seen.after, None)
        if on_board:
            desk.know(seen.after, surely=False)
        return "played"
