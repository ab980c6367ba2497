"""Weighs the legal results of a throw against every other position. Positions have player 0 as their mover."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from companion.record.events import Mark, Played
from companion.record.game import play_event
from companion.record.sheet import facing
from companion.referee.evidence import MISSING, SURE, Evidence
from companion.referee.throws import RollCosts
from companion.rules import BAR, OFF, Position, Roll, is_legal, legal_results, shifts
from companion.rules.positions import HOME

ASK = 3.5  # some other position is this much likelier than any legal one: ask
CALL = 9.0  # and this much: it is an illegal play
SURE_DICE = 6.6  # a roll that costs more is never tried: dice that were read surely are not bent to fit a play
CLOSE_ROLLS = 0.75  # two rolls that fit a play and are this near each other are asked about
CLOSE_PLAYS = 4.6  # and two legal plays
KEPT = 7.5  # a legal result that lost by less is remembered, in case the board shows later that it was right
FAR = 35.0  # a position that costs more is not on the board, whatever else may be
MOST_ASTRAY = 4  # checkers that one wrong play can leave out of place

Kind = Literal["legal", "unsure", "illegal", "unmoved", "disorder"]


class Candidate(NamedTuple):
    """One thing that a player may have done."""

    cost: float
    player: int
    roll: Roll
    before: Position
    after: Position

    def event(self, mark: Mark | None = None) -> Played:
        return play_event(self.player, self.roll, self.before, self.after, mark)


@dataclass(frozen=True)
class Verdict:
    """`legal` lists the legal plays, likeliest first. `seen` is what the board shows, if that is none of them."""

    kind: Kind
    cost: float  # of the likeliest innocent reading
    legal: tuple[Candidate, ...]
    seen: Candidate | None = None

    @property
    def best(self) -> Candidate:
        return self.legal[0]

    @property
    def doubts(self) -> list[Candidate]:
        """What else may have happened that would change the record."""
        best = self.best
        near = [
            c for c in self.legal[1:] if c.cost - best.cost < (CLOSE_ROLLS if c.after == best.after else CLOSE_PLAYS)
        ]
        return near + ([self.seen] if self.seen else [])

    @property
    def sure(self) -> bool:
        """Whether it is sure of the position, if perhaps not of the roll."""
        return self.kind == "legal" and all(doubt.after == self.best.after for doubt in self.doubts)


def candidates(evidence: Evidence, player: int, before: Position, rolls: RollCosts) -> list[Candidate]:
    """The legal plays that come anywhere near the evidence, likeliest first."""
    found: list[Candidate] = []
    for roll, dice_cost in rolls.items():
        if dice_cost < SURE_DICE:
            results = list(legal_results(facing(before, player), roll))
            costs = evidence.costs(results, player) + dice_cost
            near = (costs < costs.min() + KEPT).nonzero()[0]
            found += (Candidate(float(costs[n]), player, roll, before, facing(results[n], player)) for n in near)
    found.sort()
    return [candidate for candidate in found if candidate.cost < found[0].cost + KEPT]


def weigh(evidence: Evidence, player: int, before: Position, rolls: RollCosts) -> Verdict:
    return _weigh(evidence, player, before, tuple(rolls.items()))


@lru_cache(maxsize=8)
def _weigh(evidence: Evidence, player: int, before: Position, costs: tuple[tuple[Roll, float], ...]) -> Verdict:
    rolls = dict(costs)
    legal = tuple(candidates(evidence, player, before, rolls))
    best = legal[0]
    if best.cost < ASK:
        return Verdict("legal", best.cost, legal)
    unmoved = evidence.cost(before)
    position, cost = evidence.as_seen(best.after, _missing(best) if best.cost < FAR else (0, 0))
    if unmoved + SURE < best.cost and not evidence.movers(before):
        return Verdict("unmoved", unmoved, legal)
    read = min(rolls, key=lambda roll: rolls[roll])
    if best.cost - cost < ASK or is_legal(facing(before, player), read, facing(position, player)):
        return Verdict("legal", best.cost, legal)
    if position == before:
        return Verdict("unmoved", unmoved, legal)
    seen = Candidate(cost, player, read, before, position)
    # One checker may lie unseen on top of another, so its absence alone is only asked about.
    vanished = any(price and position[each][OFF] > best.after[each][OFF] for each, price in enumerate(_missing(best)))
    sure = best.cost - cost > CALL + vanished * MISSING
    if not _in_disorder(seen, best):
        return Verdict("illegal" if sure else "unsure", best.cost, legal, seen)
    # Nobody plays like that, so on weak evidence it is a misreading.
    return Verdict("disorder", best.cost, legal, seen) if sure else Verdict("legal", best.cost, legal)


def plainly_legal(evidence: Evidence, player: int, before: Position, rolls: RollCosts) -> Verdict | None:
    """A cheap look for a play that needs no weighing against the illegal ones."""
    legal = tuple(candidates(evidence, player, before, rolls))
    return Verdict("legal", legal[0].cost, legal) if legal[0].cost < ASK else None


def _missing(play: Candidate) -> tuple[float, float]:
    """A checker that is not seen is not thereby borne off, unless its side is nearly ready to bear off."""
    own = 0.0 if sum(play.after[play.player][HOME + 1 :]) <= 2 else MISSING
    return (MISSING, own) if play.player else (own, MISSING)


def left_on_blot(seen: Candidate, legal: Candidate) -> Position | None:
    """If a hit blot is still on its point and the hitter is missing, the two lie together: that position."""
    now, due = facing(seen.after, seen.player), facing(legal.after, seen.player)
    points = [point for point in range(1, BAR) if due.mover[point] and now.other[BAR - point] == 1]
    if not points or now.mover[OFF] <= due.mover[OFF]:
        return None
    mover = list(now.mover)
    mover[OFF] -= 1
    mover[points[0]] += 1
    return facing(Position(due.mover, now.other), seen.player) if tuple(mover) == due.mover else None


def _in_disorder(seen: Candidate, nearest: Candidate) -> bool:
    """Whether the board looks less like a wrong play than like checkers being swept up, or several turns missed."""
    before, after = facing(seen.before, seen.player), facing(seen.after, seen.player)
    moved = shifts(before, after)
    backward = sum(shift.own and shift.target > shift.source for shift in moved)
    theirs = sum(max(now - was, 0) for was, now in zip(before.other[:BAR], after.other[:BAR], strict=True))
    returned = any(shift.source == OFF for shift in moved)
    astray = [shift for shift in shifts(after, facing(nearest.after, seen.player)) if shift.own]
    return returned or backward + theirs > 2 or len(astray) > MOST_ASTRAY


def differs(evidence: Evidence, expected: Position) -> Position | None:
    """The board as seen, if it surely is not as expected."""
    cost = evidence.cost(expected)
    if cost <= CALL:
        return None
    position, least = evidence.as_seen(expected, (2 * MISSING, 2 * MISSING) if cost < FAR else (0, 0))
    return position if cost - least > CALL else None
