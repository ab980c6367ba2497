"""What to make of a turn that has ended: accept it, ask, call it illegal, or keep watching."""

from typing import Literal

from companion.record.sheet import facing
from companion.referee.desk import Desk
from companion.referee.evidence import Evidence
from companion.referee.gaps import Gaps
from companion.referee.scribe import Scribe
from companion.referee.throws import Throw
from companion.referee.weighing import Verdict, weigh
from companion.rules import is_beginning

HOLD = 0.2  # seconds of clear view before anyone is accused or asked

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
        if not (mending or throw.idle) and (final or self._steady) and self.gaps.revise(evidence, throw, verdict):
            verdict = self._weigh(throw, player, evidence)
        if not mending and (final or self._steady) and self.gaps.explain(evidence, throw, verdict):
            return "played"
        if self._unplayed(throw, verdict, evidence):
            throw.idle = not throw.called
            if throw.idle or not final:
                return "unplayed" if final else "open"
        whole = final or (self._steady and desk.board.in_view)
        doubtful = verdict.kind == "unsure" or (verdict.kind == "illegal" and not (throw.roll or throw.unwatched))
        if verdict.sure or (whole and (verdict.kind == "legal" or (doubtful and not mending and not throw.idle))):
            self.scribe.play(verdict, throw, on_board)
            return "played"
        if throw.idle or verdict.kind == "unmoved":  # what is moved after that is no play: often it is a resignation
            return "unplayed" if final else "open"
        return self._fault(throw, verdict, final, on_board) if final or self._steady else "open"

    @property
    def _steady(self) -> bool:
        return self.desk.settled and self.desk.still >= HOLD

    def _weigh(self, throw: Throw, player: int | None, evidence: Evidence) -> Verdict:
        players = self.desk.on_turn() if player is None else [player]
        verdicts = (weigh(evidence, each, self.desk.game.position, throw.costs()) for each in players)
        return min(verdicts, key=lambda verdict: verdict.best.cost)

    def _unplayed(self, throw: Throw, verdict: Verdict, evidence: Evidence) -> bool:
        """A throw that is void, or was half seen, gets no benefit of the doubt that it was played."""
        if throw.void or (throw.dice and not throw.roll):
            return evidence.cost(self.desk.game.position) <= verdict.best.cost and not evidence.movers(
                verdict.best.before
            )
        return verdict.kind == "unmoved"

    def _fault(self, throw: Throw, verdict: Verdict, final: bool, on_board: bool) -> Fate:
        """No legal play fits the board. Nobody is accused unless the whole turn was watched."""
        desk, seen = self.desk, verdict.seen
        if seen is None:
            return "open"
        accused = verdict.kind == "illegal" and not (throw.unwatched or throw.found or throw.void)
        if accused and (final or desk.board.clear or not unfinished(verdict)):  # the dice may be under a hand
            self.scribe.illegal(seen, throw)
        if not final:
            return "open"
        if accused:
            self.scribe.write(seen.event(), throw)
        else:
            self.scribe.take_board(seen.after, None)
        if on_board:
            desk.know(seen.after, surely=False)
        return "played"
