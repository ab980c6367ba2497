"""Why a play is illegal, and how to put it right."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from itertools import combinations, permutations
from typing import NamedTuple, cast

from companion.language import Message, sentences, tr, trn
from companion.rules.plays import Play, find_play, is_legal, legal_plays, orders
from companion.rules.positions import BAR, HOME, OFF, Move, Position, Roll, Side, rearmost
from companion.rules.writing import notation


class Fault(StrEnum):
    MISCOUNT = "miscount"  # moved by numbers that were not thrown
    DIE_UNPLAYED = "die_unplayed"  # left a die that could be played
    LOWER_DIE = "lower_die"  # played the lower die when only one could be played
    BLOCKED_POINT = "blocked_point"  # landed on one, or went by way of it
    BAR_IGNORED = "bar_ignored"  # moved with a checker still on the bar
    BLOT_NOT_LIFTED = "blot_not_lifted"  # hit, but did not put the blot on the bar
    BACKWARD = "backward"
    EARLY_BEAR_OFF = "early_bear_off"  # before all the checkers were home
    WRONG_BEAR_OFF = "wrong_bear_off"  # from a point that the roll does not allow
    OPPONENT_MOVED = "opponent_moved"  # moved one of the opponent's checkers
    TOO_MANY_MOVES = "too_many_moves"  # moved more checkers than there were dice
    CANNOT_MOVE = "cannot_move"  # moved on a roll that cannot be played
    HIT_AND_RUN = "hit_and_run"  # at home, where that is not allowed


class Shift(NamedTuple):
    """A checker to pick up and put down, the mover's `own` or the opponent's, numbered from its own side."""

    own: bool
    source: int
    target: int


@dataclass(frozen=True)
class Diagnosis:
    """The rule that was broken, the legal play most like what was done, and the shifts that lead there."""

    fault: Fault
    deed: str  # what the player did, as the rest of a sentence that begins with their name
    advice: str
    nearest: Play
    mend: tuple[Shift, ...]
    messages: tuple[Message, ...] = field(default=(), compare=False, repr=False)  # the deed and the advice, whole

    def words(self, name: str) -> str:
        """What the player did, and what they could have done. It is a message, which can be translated."""
        return sentences(*(each.format(name=name) for each in self.messages)) or f"{name} {self.deed}. {self.advice}."


# Translators: In this file {play} is notation such as "8/5 6/5", {roll} is such as "3-1", and {point} is from 1 to 24.
_NEAREST = tr("Nearest legal play: {play}.")


class _Finding(NamedTuple):
    fault: Fault
    deed: Message
    advice: Message = _NEAREST


_BAR_IGNORED = _Finding(Fault.BAR_IGNORED, tr("{name} moved another checker while one was still on the bar."))
_EARLY_BEAR_OFF = _Finding(Fault.EARLY_BEAR_OFF, tr("{name} bore off before all the checkers were home."))
_PLAYED_ONLY = {
    # Translators: Of the four moves of a double. {die} is the number on both dice.
    1: tr("{name} played only one of the {die}s."),
    2: tr("{name} played only two of the {die}s."),
    3: tr("{name} played only three of the {die}s."),
}
_CAN_BE_PLAYED = {
    # Translators: Of the four moves of a double.
    2: tr("Two can be played: {play}."),
    3: tr("Three can be played: {play}."),
    4: tr("All four can be played: {play}."),
}


def shifts(before: Position, after: Position) -> tuple[Shift, ...]:
    """The fewest checkers to move to turn one position into the other."""
    own = (Shift(True, *move[:2]) for move in _net_moves(before.mover, after.mover))
    theirs = (Shift(False, *move[:2]) for move in _net_moves(before.other, after.other))
    return (*own, *theirs)


def diagnose(position: Position, roll: Roll, after: Position, hit_and_run: bool = True) -> Diagnosis | None:
    """What is wrong with leaving `after` on this roll; None if nothing is."""
    return _diagnosis(position, cast(Roll, tuple(roll)), after, hit_and_run)


@lru_cache(maxsize=16)  # an illegal play is diagnosed again and again for as long as it lies there
def _diagnosis(position: Position, roll: Roll, after: Position, hit_and_run: bool) -> Diagnosis | None:
    if is_legal(position, roll, after, hit_and_run):
        return None
    plays = legal_plays(position, roll, hit_and_run) or (Play((), position),)
    nearest = min(plays, key=lambda play: _distance(position, after, play.result))
    if after.other == position.other and rearmost(after.mover) > HOME:
        # A checker that cannot have been borne off may lie hidden with the blot that it hit.
        hidden = (play for play in plays for move in play.moves if move.hit and _lacks(after, play, move.target))
        if play := next(hidden, None):
            nearest, after = play, Position(play.result.mover, after.other)
    finding = (
        (None if hit_and_run else _ran_on(position, roll, after))
        or _opponents_checkers(position, after, nearest)
        or _by_the_dice(position, roll, after, nearest)
        or _not_by_the_dice(position, roll, after, nearest)
    )
    advice = (
        finding.advice.format(play=nearest.notation)
        if nearest.moves
        else tr("{roll} cannot be played.", roll=_name(roll))
    )
    in_english = finding.deed.removeprefix("{name} ").removesuffix("."), advice.removesuffix(".")
    return Diagnosis(finding.fault, *in_english, nearest, shifts(after, nearest.result), (finding.deed, advice))


def _lacks(after: Position, play: Play, point: int) -> bool:
    return _net_moves(play.result.mover, after.mover) == [Move(point, OFF)]


def _name(roll: Roll) -> str:
    return f"{max(roll)}-{min(roll)}"


def _surplus(side: Side, over: Side) -> list[int]:
    more = [point for point in range(BAR, -1, -1) if side[point] > over[point]]
    return [point for point in more for _ in range(side[point] - over[point])]


def _net_moves(before: Side, after: Side) -> list[Move]:
    return [Move(*ends) for ends in zip(_surplus(before, after), _surplus(after, before), strict=True)]


def _distance(before: Position, after: Position, result: Position) -> tuple[int, int, int, int]:
    """Fewest checkers to shift; then hits kept; then most of the checkers that were chosen; then shortest shifts."""
    mend = shifts(after, result)
    put_back = sum(was > now < then for was, now, then in zip(before.mover, after.mover, result.mover, strict=True))
    hits_undone = sum(Shift(False, BAR - point, BAR) not in mend for point in after.shared_points)
    return len(mend), hits_undone, put_back, sum(abs(shift.source - shift.target) for shift in mend)


def _ran_on(before: Position, roll: Roll, after: Position) -> _Finding | None:
    play = find_play(before, roll, after)
    for _, point, hit in play.moves if play else ():
        if hit and point <= HOME and not after.mover[point]:
            deed = tr("{name} hit on the {point}-point and moved that checker on, which this table does not allow.")
            return _Finding(Fault.HIT_AND_RUN, deed.format(point=point))
    return None


def _opponents_checkers(before: Position, after: Position, nearest: Play) -> _Finding | None:
    landed = [point for point in range(BAR - 1, OFF, -1) if after.mover[point] > before.mover[point]]
    for point in landed:
        if before.other[BAR - point] > 1:
            return _Finding(
                Fault.BLOCKED_POINT, tr("{name} landed on the {point}-point, which is blocked.").format(point=point)
            )
    hits = [point for point in landed if before.other[BAR - point]]
    lifted = after.other[BAR] - before.other[BAR]
    # A blot that the roll does not reach was not hit, though a checker was put down on it.
    hits = [point for point in hits if not (after.other[BAR - point] and nearest.result.other[BAR - point])]
    for point in hits:
        if after.other[BAR - point] or lifted < len(hits):
            deed = tr("{name} hit on the {point}-point but did not put the blot on the bar.").format(point=point)
            return _Finding(Fault.BLOT_NOT_LIFTED, deed)
    if after.mover == nearest.result.mover and after.other == before.other:
        point = next(move.target for move in nearest.moves if move.hit)
        deed = tr("{name} hit on the {point}-point on the way but did not lift the blot.").format(point=point)
        return _Finding(Fault.BLOT_NOT_LIFTED, deed)
    for source, target, _ in _net_moves(before.other, after.other):
        # A blot may have been hit in passing, if the mover's own play is at fault too.
        passed = target == BAR and before.other[source] == 1 and after.mover != before.mover
        if not passed or after.mover == nearest.result.mover:
            return _Finding(Fault.OPPONENT_MOVED, _moved_opposing(source, target))
    return None


def _moved_opposing(source: int, target: int) -> Message:
    """The points are given from the opponent's side, and named from the mover's."""
    if source == BAR:
        return tr("{name} took an opposing checker off the bar.")
    if source == OFF:
        return tr("{name} brought back an opposing checker that was borne off.")
    if target == BAR:
        return tr("{name} moved an opposing checker from the {point}-point to the bar.").format(point=BAR - source)
    if target == OFF:
        return tr("{name} moved an opposing checker from the {point}-point to the tray.").format(point=BAR - source)
    deed = tr("{name} moved an opposing checker from the {source}-point to the {target}-point.")
    return deed.format(source=BAR - source, target=BAR - target)


def _moved_backward(source: int, target: int) -> Message:
    if source == OFF:
        return tr("{name} brought back a checker that was borne off.")
    if target == BAR:
        return tr("{name} moved backward, from the {point}-point to the bar.").format(point=source)
    return tr("{name} moved backward, from the {source}-point to the {target}-point.").format(
        source=source, target=target
    )


def _by_the_dice(before: Position, roll: Roll, after: Position, nearest: Play) -> _Finding | None:
    """Find the moves that the player made, supposing that they counted right, and the rule that forbids them."""
    readings = [
        (used, broken) for dice in orders(roll) for used, broken in _readings(before, after.mover, dice) if used
    ]
    if after.mover == before.mover:
        advice = tr("{roll} can be played: {play}.").format(roll=_name(roll))
        return _Finding(Fault.DIE_UNPLAYED, tr("{name} did not move."), advice)
    if not readings:
        return None
    # A short play that breaks no rule on its way is the kindest reading; else the one with all the dice.
    used, broken = min(readings, key=lambda reading: (bool(reading[1]), -len(reading[0]), len(reading[1])))
    if broken:
        return broken[0]
    if len(used) < len(nearest.moves):
        if roll[0] != roll[1]:
            deed = tr("{name} played only the {die}.").format(die=used[0])
            return _Finding(Fault.DIE_UNPLAYED, deed, tr("Both dice can be played: {play}."))
        deed = _PLAYED_ONLY[len(used)].format(die=used[0])
        return _Finding(Fault.DIE_UNPLAYED, deed, _CAN_BE_PLAYED[len(nearest.moves)])
    if used == (min(roll),) and roll[0] != roll[1]:
        deed = tr("{name} played the {low} instead of the {high}.").format(low=min(roll), high=max(roll))
        return _Finding(Fault.LOWER_DIE, deed, tr("When only one die can be played, it must be the higher: {play}."))
    return _Finding(Fault.OPPONENT_MOVED, tr("{name} put a blot on the bar without hitting it."))


def _readings(
    now: Position, goal: Side, dice: tuple[int, ...]
) -> Iterator[tuple[tuple[int, ...], tuple[_Finding, ...]]]:
    """Every way to reach `goal` by the first few of `dice` with no other rule: the dice used and the rules broken."""
    wanted = _net_moves(now.mover, goal)
    if not wanted:
        yield (), ()
    if not wanted or len(wanted) > len(dice) or any(move.target > move.source for move in wanted):
        return
    for source in range(wanted[0].source, OFF, -1):
        if now.mover[source]:
            move = Move(source, max(source - dice[0], OFF))
            broken = tuple(_broken_by(now, move, dice[0]))
            for used, later in _readings(now.moved([move]), goal, dice[1:]):
                yield (dice[0], *used), broken + later


def _broken_by(now: Position, move: Move, die: int) -> Iterator[_Finding]:
    last = rearmost(now.mover)
    if last == BAR != move.source:
        yield _BAR_IGNORED
    elif move.target == OFF and last > HOME:
        yield _EARLY_BEAR_OFF
    elif move.target == OFF and die > move.source < last:
        deed = tr("{name} bore off from the {point}-point with a {die} while a checker stood on the {higher}-point.")
        yield _Finding(Fault.WRONG_BEAR_OFF, deed.format(point=move.source, die=die, higher=last))
    if move.target != OFF and now.other[BAR - move.target] > 1:
        deed = tr("{name} went by way of the {point}-point, which is blocked.").format(point=move.target)
        yield _Finding(Fault.BLOCKED_POINT, deed)


def _not_by_the_dice(before: Position, roll: Roll, after: Position, nearest: Play) -> _Finding:
    moves, dice = _net_moves(before.mover, after.mover), orders(roll)[0]
    if len(moves) <= 5:  # which checker went where is a guess: take the one in which most moves fit a die
        pairings = (
            [Move(move.source, end.target) for move, end in zip(moves, ends, strict=True)]
            for ends in permutations(moves)
        )
        forward = all(move.target < move.source for move in moves)
        moves = max(
            (paired for paired in pairings if not forward or all(move.target < move.source for move in paired)),
            key=lambda paired: _fit(*_misfits(paired, dice)),
        )
    last = rearmost(after.mover)
    for source, target, _ in moves:
        if target > source:
            return _Finding(Fault.BACKWARD, _moved_backward(source, target))
    if last == BAR and any(move.source != BAR for move in moves):
        return _BAR_IGNORED
    if (after.mover[OFF] > before.mover[OFF] and last > HOME) or Move(BAR, OFF) in moves:
        return _EARLY_BEAR_OFF
    played = notation(moves)
    if not nearest.moves:
        deed = tr("{name} played {play}.").format(play=played)
        return _Finding(Fault.CANNOT_MOVE, deed)
    if len(moves) > len(dice):
        deed = trn(
            "{name} moved {count} checker with {roll}.", "{name} moved {count} checkers with {roll}.", len(moves)
        )
        return _Finding(Fault.TOO_MANY_MOVES, deed.format(roll=_name(roll)))
    misfits, _ = _misfits(moves, dice)
    for source, target, _ in misfits:
        if target == OFF:
            deed = tr("{name} bore off from the {point}-point, too far for this {roll}.").format(point=source)
            return _Finding(Fault.WRONG_BEAR_OFF, deed.format(roll=_name(roll)))
    pips = sum(move.source - move.target for move in moves)
    deed = tr("{name} played {play}, which does not fit {roll}.")
    if pips != sum(dice) and after.mover[OFF] == before.mover[OFF]:
        deed = trn(
            "{name} played {play}, which is {count} pip, with {roll}.",
            "{name} played {play}, which is {count} pips, with {roll}.",
            pips,
        )
    return _Finding(Fault.MISCOUNT, deed.format(play=played, roll=_name(roll)))


def _fit(misfits: list[Move], left: list[int]) -> tuple[int, bool]:
    """A move that is wrong is more likely to have had a die than none."""
    return -len(misfits), bool(left)


def _misfits(moves: list[Move], dice: tuple[int, ...]) -> tuple[list[Move], list[int]]:
    """The moves and the dice that are left over when each move in turn takes the dice that add up to it."""
    left, misfits = list(dice), []
    for move in sorted(moves, key=lambda move: move.target == OFF):
        pips = move.source - move.target
        sets = (chosen for size in range(1, len(left) + 1) for chosen in combinations(sorted(left), size))
        chosen = next((c for c in sets if sum(c) == pips or (move.target == OFF and sum(c) > pips)), None)
        if chosen is None:
            misfits.append(move)
        for die in chosen or ():
            left.remove(die)
    return misfits, left
