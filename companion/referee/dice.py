"""Follows the dice from look to look: which make a throw, which were only pushed, and when they are lifted."""

import math
from itertools import permutations

from companion.referee.throws import SURELY_A_DIE, SURELY_VOID, Die, Throw
from companion.sighting import SeenDie, Sighting

PARTNER = 0.5  # seconds that a lone die waits for the other to come to rest
TOGETHER = 2.0  # dice that appear within this many seconds may have been thrown together
TRACE = 0.3  # what is believed in this much less than the die that lay there is only the mark of its going
PROOF = 4  # throws that must have been seen plainly before a missing die means anything
LIFTED = 0.6  # seconds for which the dice's spots must be empty, while a hand hides some other part


class Dice:
    def __init__(self) -> None:
        self.down: list[Throw] = []  # on the board, whether or not they have been played
        self.misses = 0  # how often a die that was there went unseen, or nearly
        self._plain = 0  # throws of which both dice were plain to see
        self._loose: list[Die] = []  # in no throw: just landed, spare, or too faint to trust
        self._look: int | None = None

    @property
    def trusted(self) -> bool:
        """Whether dice show so well at this table that one which is not seen is not there."""
        return self._plain >= PROOF and not self.misses

    @property
    def landing(self) -> bool:
        """Whether a die has come to rest that is in no throw yet."""
        return any(_in_play(die) for die in self._loose)

    def see(self, sighting: Sighting, unplayed: list[Throw]) -> Throw | None:
        """Returns a throw that is new. Those from before are kept up to date."""
        if sighting.dice is None:
            return None
        if sighting.look != self._look:
            self._look = sighting.look
            self._match(sighting, sighting.dice)
        new = self._group(sighting.t, unplayed) if self._loose else None
        for throw in list(self.down):
            gone = [die.gone for die in throw.dice if die.gone is not None]
            if (
                gone
                and all(die.gone is not None or not _believed(die.first) for die in throw.dice)
                and not self.landing
            ):
                throw.seen_lifted = sighting.clear
                if throw.seen_lifted or new or sighting.t - max(gone) >= LIFTED:
                    throw.ended = True
                    self.down.remove(throw)
        return new

    def merge(self, throw: Throw, again: Throw) -> None:
        """What was taken for a new throw is the dice of this one, come back into view."""
        throw.dice, throw.ended, throw.idle = again.dice, again.ended, False
        self.down = [throw if each is again else each for each in self.down]

    def _match(self, sighting: Sighting, dice: tuple[SeenDie, ...]) -> None:
        unmatched = list(dice)
        for throw in self.down:
            for die in throw.dice:
                was_gone = die.gone is not None
                _follow(die, unmatched, sighting)
                self.misses += was_gone and die.present
        for n, die in enumerate(self._loose):
            _follow(die, unmatched, sighting)
            if not _believed(die.first) and _in_play(die):  # a real die has landed where a faint one was
                self._loose[n] = Die(die.last, sighting.t)
        self._loose = [die for die in self._loose if die.gone is None]
        for seen in unmatched:
            trace = seen.presence < TRACE and any(die.lies_at(seen) for throw in self.down for die in throw.dice)
            self._loose.append(Die(seen, -math.inf if trace else sighting.t))

    def _group(self, t: float, unplayed: list[Throw]) -> Throw | None:
        fresh = sorted(filter(_in_play, self._loose), key=lambda die: (-die.since, -die.last.presence))[:2]
        recent = [die for die in self._loose if t - die.since < TOGETHER and die.present and not _in_play(die)]
        newest = self.down[-1] if self.down and self.down[-1] in unplayed else None
        if len(fresh) == 1 and newest and len(newest.dice) == 1 and newest.dice[0].gone is None:
            newest.dice += self._claim(fresh)
            newest.landed = t
            self.misses += newest.void == "off_board"
            return None
        if len(fresh) == 1 and t - fresh[0].since < PARTNER:
            return None
        if len(fresh) == 2 and newest and len(newest.dice) == 1 and not newest.void:
            # Both were pushed, and the one that had gone unseen is now in view.
            same = next((new for new in fresh if not newest.dice[0].present and _may_be(newest.dice[0], new)), None)
            if same:
                newest.dice[0].move(same)
                newest.dice += [die for die in self._claim(fresh) if die is not same]
                newest.excused = True
                return None
        on_bar = [die for die in recent if die.last.presence > 0.5 and 0.4 < die.last.x < 0.6 and 0 < die.last.y < 1]
        pushable = [throw for throw in reversed(self.down) if throw in unplayed or len(fresh) == 2]
        if ((fresh or on_bar) and any(self._pushed(throw, fresh + on_bar) for throw in pushable)) or not fresh:
            return None
        throw = Throw(t, self._claim(fresh))
        if len(fresh) == 1:
            return self._lone(throw, newest, recent)
        plain = all(die.first.presence > SURELY_A_DIE for die in fresh)
        self._plain, self.misses = self._plain + plain, self.misses + (not plain)
        self.down.append(throw)
        return throw

    def _pushed(self, throw: Throw, arrivals: list[Die]) -> bool:
        """Take the dice that have just appeared for those of this throw, if they show the same."""
        absent = [die for die in throw.dice if not die.present]
        if throw.void and len(absent) == len(throw.dice):
            return False
        for order in permutations(absent, len(arrivals)):
            pairs = list(zip(order, arrivals, strict=True))
            if all(_may_be(die, new) and not (throw.void and _cocked(die)) for die, new in pairs):
                for die, new in pairs:
                    die.move(*self._claim([new]))
                return True
        return False

    def _lone(self, throw: Throw, newest: Throw | None, recent: list[Die]) -> Throw | None:
        """One die has landed and no other with it."""
        kept = [die for die in newest.dice if die.present] if newest else []
        if newest and len(kept) == 1 and any(die.gone is not None for die in newest.dice):
            if not newest.void:  # knocked over on being pushed
                next(die for die in newest.dice if not die.present).move(throw.dice[0])
                return None
            newest.ended = True  # only the cocked die was thrown again
            self.down.remove(newest)
            throw.dice += kept
        elif faint := [die for die in recent if _on_surface(die.last)]:
            throw.dice += self._claim([max(faint, key=lambda die: die.last.presence)])
            self.misses += 1
        else:
            throw.strayed = any(die.last.presence > 0.5 for die in recent)
        self.down.append(throw)
        return throw

    def _claim(self, dice: list[Die]) -> list[Die]:
        self._loose = [die for die in self._loose if die not in dice]
        return dice


def _follow(die: Die, unmatched: list[SeenDie], sighting: Sighting) -> None:
    there = (seen for seen in unmatched if die.lies_at(seen) and seen.presence > TRACE * die.first.presence)
    seen = next((seen for seen in there if die.present or die.could_show(seen)), None)
    if seen:
        unmatched.remove(seen)
        die.read(seen)
        return
    if die.present:
        die.present, die.left = False, sighting.t
    # A hand beside the board hides no part of the surface, so a spare die is not missed until the view is clear.
    in_view = sighting.sees(die.last.x, die.last.y) if _on_surface(die.last) else sighting.clear
    if in_view and die.gone is None:
        die.gone = sighting.t


def _may_be(die: Die, new: Die) -> bool:
    """Whether a die that has appeared may be this one, which had left its spot by then."""
    return die.left <= new.since and die.could_show(new.last)


def _on_surface(seen: SeenDie) -> bool:
    return 0 <= seen.x <= 1 and 0 <= seen.y <= 1 and seen.lies[3] < SURELY_VOID


def _in_play(die: Die) -> bool:
    return die.present and _believed(die.last) and _on_surface(die.last)


def _believed(seen: SeenDie) -> bool:
    """Pips that can be counted make up for an outline that is hard to see."""
    return seen.presence > 0.5 or (seen.presence > 0.2 and max(seen.faces) > 0.9)


def _cocked(die: Die) -> bool:
    return die.lies[0] < 0.5
