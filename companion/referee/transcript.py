"""Writes the best history into the record as far as it has stopped changing, and asks about what stays in doubt."""

from collections.abc import Sequence
from dataclasses import replace

from companion import tuning
from companion.decoding.decoder import Decoder
from companion.decoding.history import Step
from companion.decoding.resignations import resignations
from companion.decoding.throws import is_new
from companion.record import events as ev
from companion.referee.revision import NumberedEvent, revise
from companion.referee.scorer import Scorer

MOST_OPTIONS = 6
PLAYS_LATER = 2  # a doubt about the checkers is asked about only if this many more plays have not cleared it up


class Transcript:
    """`held` are the best history's last steps, which may still change: a play whose dice are down, say."""

    def __init__(self, scorer: Scorer, decoder: Decoder) -> None:
        self._scorer, self._decoder = scorer, decoder
        self._written: list[tuple[Step, int]] = []
        self._settled = 0
        self._asked: set[int] = set()
        self.held: tuple[Step, ...] = ()
        self.used = decoder.best.state.used  # the last throw of which the record has the play

    def update(self) -> list[Step]:
        """Returns the steps that it has just written."""
        decoder, steps = self._decoder, self._decoder.best.steps
        del self._written[: decoder.settled - self._settled]
        self._settled, written = decoder.settled, self._written
        same = 0
        while same < min(len(written), len(steps)) and written[same][0].event == steps[same].event:
            same += 1
        count = len(steps)
        while count > same and self._may_change(count - 1):
            count -= 1
        self.held, new = steps[count:], steps[same:count]
        if new or (written[same:] and not self._being_changed(written[same:])):
            self._write(same, new)
        self._ask()
        return list(new)

    def _being_changed(self, last: list[tuple[Step, int]]) -> bool:
        """A play that is picked up again stays in the record until there is another to put in its place."""
        accused = any(isinstance(step.event, ev.IllegalStood) for step in self.held)
        return len(last) == 1 and isinstance(last[0][0].event, ev.Played) and not accused

    def _may_change(self, index: int) -> bool:
        best, seen = self._decoder.best, self._decoder.last
        (event, thrown, _), later = best.steps[index], [step.event for step in best.steps[index + 1 :]]
        if seen is None or any(isinstance(each, ev.Played) for each in later):
            return seen is None
        next_throws = [throw for throw in seen.throws if throw.t > best.state.used and throw.roll]
        gone_on = best.moving or any(map(is_new, next_throws)) or any(isinstance(each, ev.Doubled) for each in later)
        match event:
            case ev.IllegalStood():
                return not gone_on and best.state.playing
            case ev.Played(mark="made_up"):
                return not best.moving and not later
            case ev.Played():
                lifted = any(throw.t == thrown and throw.lifted is not None for throw in seen.throws)
                over = lifted and (not seen.hidden.any() or self._decoder.agreed(index))
                return best.state.playing and not (over or gone_on or later or seen.cause in ("button", "end"))
            case ev.GameStarted():
                return any(map(is_far, best.steps[index + 1 :])) or not next_throws
            case ev.Resigned():
                return not later and seen.cause != "end" and self._scorer.t - (event.at or 0) < tuning.SWEPT_FOR
            case ev.BoardTaken():
                return True
        return not (gone_on or later or self._decoder.agreed(index))

    def _write(self, same: int, new: tuple[Step, ...]) -> None:
        scorer, record, old = self._scorer, self._scorer.record, self._written[same:]
        first, game = new[0] if new and not old else None, scorer.match.playing
        if first and isinstance(first.event, ev.Played) and first.throw is not None and game and not game.roll:
            scorer.add(ev.Rolled(first.event.player, first.event.roll, at=first.throw))  # only now known to be theirs
        entries = revise(
            scorer, [NumberedEvent(step.event, n) for step, n in old], [self._marked(step.event) for step in new]
        )
        self._written[same:] = zip(new, (entry.number for entry in entries), strict=True)
        used = [step.throw for step in new if step.throw is not None]
        self.used = max(used, default=old[0][0].before.used if old else self.used)
        if scorer.record is not record:  # another match has begun, and the last one is beyond revision
            begun = max(n for n, (step, _) in enumerate(self._written) if isinstance(step.event, ev.GameStarted))
            self._decoder.settle(begun)
            self._settled, self._written, self._asked = self._decoder.settled, self._written[begun:], set()
        for event, _, before in new:
            sides_changed = isinstance(event, ev.GameStarted) and event.seating.seat(0) != before.seating.seat(0)
            if sides_changed and len(scorer.match.games) > 1:
                scorer.add(ev.Noted(code="changed_sides", player=before.seating.dark))

    def _marked(self, event: ev.Event) -> ev.Event:
        if isinstance(event, ev.Played) and not event.mark:
            doubted = any(
                rival.behind < tuning.MARK
                for rival in self._decoder.rivals(event)
                if _is_legal(rival.other) and rival.other.mark != "made_up"
            )
            return replace(event, mark="inferred") if doubted else event
        return event

    def _ask(self) -> None:
        seen = self._decoder.last
        # Beside a board that fits nothing, or that hands are at work on, any rival looks near.
        if self._decoder.best.pending >= tuning.LOST or (seen and seen.busy and seen.cause != "throw"):
            return
        over = not self._decoder.best.state.playing or (seen is not None and seen.cause == "end")
        for age, (step, number) in enumerate(reversed(self._written[-PLAYS_LATER - 2 :])):
            if number not in self._asked and len(options := self._options(step, over or age >= PLAYS_LATER)) > 1:
                self._asked.add(number)
                self._scorer.add(ev.Question(tuple(map(ev.Option, options[:MOST_OPTIONS])), number, at=step.event.at))

    def _options(self, step: Step, last_chance: bool) -> Sequence[ev.Event]:
        play = step.event
        if isinstance(play, ev.Resigned):
            return resignations(step.before, self._scorer.match.settings)
        if not isinstance(play, ev.Played):
            return []
        rivals = (
            rival.other
            for rival in self._decoder.rivals(play)
            if rival.behind < (tuning.ASK if _is_legal(rival.other) else tuning.NEAR)
        )
        others = [other for other in rivals if (play.moves or other.moves) and (_is_legal(other) or not self.held)]
        urgent = any(not _is_legal(other) or other.position == play.position for other in others)
        return [play, *others] if urgent or last_chance else []


def is_far(step: Step) -> bool:
    """Whether a step takes the board as it lies, with more checkers out of place than could be pointed out."""
    taken = step.event
    return (
        isinstance(taken, ev.BoardTaken) and len(ev.carries(taken.position, step.before.position)) > tuning.MOST_ASTRAY
    )


def _is_legal(play: ev.Played) -> bool:
    return not isinstance(play, ev.IllegalStood)
