"""Keeps the likeliest histories of a table, and lets each new observation choose among them."""

import math
from collections.abc import Callable, Iterable

from companion import tuning
from companion.decoding.context import Context
from companion.decoding.habits import Habits
from companion.decoding.history import Entry, History
from companion.decoding.search import search
from companion.decoding.weights import Weights, shipped
from companion.record import events as ev
from companion.record.settings import Settings
from companion.tracking.observation import Observation, Throw

RECENT = 4  # entries in which histories are compared
THROWS_KEPT = 12


class Decoder:
    """`histories` are in order of probability. Their entries follow the `settled` ones, which can no longer change.

    `best` is the history to believe: the likeliest that has no illegal play of which the others are not sure.
    """

    def __init__(
        self,
        settings: Settings,
        histories: Iterable[History],
        habits: Habits | None = None,
        weights: Weights | None = None,
        hindsight: int = tuning.HINDSIGHT,
    ) -> None:
        self.settings, self.weights = settings, weights or shipped()
        self.habits = habits or Habits(self.weights.habits)
        self.throws: dict[float, Throw] = {}
        self.context: Context | None = None
        self.settled, self._learned, self._hindsight = 0, 0, hindsight
        self._rank(list(histories))

    @property
    def last(self) -> Observation | None:
        return self.context.seen if self.context else None

    def observe(self, seen: Observation) -> None:
        self._remember(seen.throws)
        self.context = context = Context(seen, self.throws, self.settings, self.weights, self.habits)
        roots = [each._replace(origin=n, charged=()) for n, each in enumerate(self.histories) if self._has_dice(each)]
        self._rank(search(context, roots or [self.best._replace(state=self.best.state.to_throw())]) or self.histories)
        self._learn()
        self.settle(len(self.best.entries) - self._hindsight)

    def chance(self, holds: Callable[[History], object]) -> float:
        """The summed probability of the histories of which this holds."""
        return sum(chance for history, chance in zip(self.histories, self.chances, strict=True) if holds(history))

    def chance_of(self, entry: Entry) -> float:
        key = entry.key
        return self.chance(lambda history: any(each.key == key for each in history.entries[-RECENT - 2 :]))

    def chance_illegal(self, throw: float | None) -> float:
        return self.chance(lambda history: throw in _accused(history))

    def rivals(self, index: int) -> list[tuple[ev.Played, float]]:
        """The plays that other histories have in the place of this one of the best, each with its probability."""
        mine, found = self.best.entries[index], dict[object, tuple[ev.Played, float]]()
        for history, chance in zip(self.histories, self.chances, strict=True):
            for entry in history.entries[index : index + 1]:
                play = entry.event
                if isinstance(play, ev.Played) and play.player == getattr(mine.event, "player", None):
                    first, so_far = found.get(entry.key, (play, 0.0))
                    found[entry.key] = first, so_far + chance
        return sorted((rival for key, rival in found.items() if key != mine.key), key=lambda each: -each[1])

    def settle(self, count: int) -> None:
        """The best history's first entries can no longer change."""
        if count > 0:
            keys = [entry.key for entry in self.best.entries[:count]]
            agreeing = (each for each in self.histories if [entry.key for entry in each.entries[:count]] == keys)
            self._rank([each._replace(entries=each.entries[count:]) for each in agreeing])
            self.settled += count

    def _remember(self, throws: Iterable[Throw]) -> None:
        """Keeps the last few throws, and those of the turn in hand and the one before, however long ago they were."""
        known = sorted((self.throws | {throw.t: throw for throw in throws}).items())
        states = (state for each in self.histories for state in (each.state, *(e.before for e in each.entries[-1:])))
        needed = {t for state in states for t in state.throws} | {t for t, _ in known[-THROWS_KEPT:]}
        self.throws = {t: throw for t, throw in known if t in needed}

    def _has_dice(self, history: History) -> bool:
        return all(t in self.throws for t in history.state.throws)

    def _rank(self, histories: list[History]) -> None:
        self.histories = sorted(histories, key=lambda each: each.total)
        odds = [math.exp(self.histories[0].total - each.total) for each in self.histories]
        self.chances = [each / sum(odds) for each in odds]
        self.best = next(filter(self._accuses_surely, self.histories), self.histories[0])

    def _accuses_surely(self, history: History) -> bool:
        return all(self.chance_illegal(throw) >= tuning.SURE for throw in _accused(history))

    def _learn(self) -> None:
        """A play teaches the table's habits once the game has gone on from it."""
        entries = self.best.entries[: None if self.best.state.mover is not None else -1]
        for entry in entries[max(self._learned - self.settled, 0) :]:
            if isinstance(entry.event, ev.Played):
                self.habits.learn(entry.event.player, entry.shown)
        self._learned = max(self._learned, self.settled + len(entries))


def _accused(history: History) -> set[float | None]:
    """The throws that it has as played illegally, of late."""
    return {entry.throw for entry in history.entries[-RECENT:] if isinstance(entry.event, ev.IllegalStood)}
