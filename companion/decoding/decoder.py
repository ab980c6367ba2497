"""Keeps the likeliest histories of a table, and lets each new observation choose among them."""

from collections.abc import Iterable
from dataclasses import replace

from companion import tuning
from companion.decoding.history import History, Rival, Step
from companion.decoding.search import Search, survival
from companion.decoding.throws import Waiting
from companion.record import events as ev
from companion.record.settings import Settings
from companion.tracking.observation import Observation


class Decoder:
    """`best` is the history to believe. Its steps follow the `settled` ones, which can no longer change."""

    def __init__(self, settings: Settings, histories: Iterable[History], breadth: tuning.Breadth) -> None:
        self._settings, self._breadth = settings, breadth
        self.histories = list(histories)
        self.best = self.histories[0]
        self.settled = 0
        self._rivals: list[Rival] | None = None
        self.last: Observation | None = None

    def observe(self, observation: Observation) -> None:
        histories = self._without_old_throws(observation)
        search = Search(observation, self._settings)
        for history in histories:
            search.extend(history, rare=False)
        before = min(history.cost + history.owed for history in histories)
        unseen = observation.diceless or (observation.unwatched > self.best.rested and search.best > before)
        if unseen or search.best >= before + tuning.TROUBLE - 1e-6:
            for history in sorted(histories, key=survival)[: self._breadth.rare_from]:
                search.extend(history, rare=True)
        found = _merged(each for each in search.found if survival(each) <= search.best + tuning.BEAM)
        self.histories, self.last = _pruned(found, self._breadth), observation
        self.best, self._rivals = _without_doubtful_accusations(self.histories), None
        self.settle(len(self.best.steps) - self._breadth.hindsight)

    def rivals(self, play: ev.Played) -> list[Rival]:
        """The other plays that histories near the best have for this turn, the nearest first."""
        if self._rivals is None:
            others = (other for other in self.histories if other.total < self.best.total + tuning.MARK)
            self._rivals = [*self.best.rivals, *filter(None, map(self.best.rival_in, others))]
        found: dict[object, Rival] = {}
        for rival in sorted((each for each in self._rivals if each.play == play), key=lambda each: each.behind):
            found.setdefault((rival.other.roll, rival.other.position), rival)
        return list(found.values())

    @property
    def near(self) -> list[History]:
        return [each for each in self.histories if each.total < self.best.total + tuning.NEAR]

    def agreed(self, index: int) -> bool:
        """Whether every history near the best has the best one's step at this index."""
        step = self.best.steps[index]
        return all(any(other.event == step.event for other in each.steps[index : index + 1]) for each in self.near)

    def _without_old_throws(self, observation: Observation) -> list[History]:
        """A throw that is no longer observed was never played, by any history that has not used it."""
        oldest = observation.throws[0].t if observation.throws else 0.0
        old = [throw for throw in self.last.throws if throw.t < oldest] if self.last else []
        if not (self.last and old):
            return self.histories
        histories = []
        for each in self.histories:
            prices = Waiting(self.last, self._settings, each.state.used, each.state.opening).drop
            state = each.state._replace(used=max(each.state.used, old[-1].t))
            histories.append(replace(each, state=state, cost=each.cost + sum(prices.get(throw.t, 0) for throw in old)))
        return histories

    def settle(self, count: int) -> None:
        """The best history's first steps can no longer change."""
        if count <= 0:
            return
        settled = _events(self.best.steps[:count])
        self.histories = [each for each in self.histories if _events(each.steps[:count]) == settled]
        for each in self.histories:
            each.steps = each.steps[count:]
            each.rivals = tuple(rival for rival in each.rivals if rival.play not in settled)
        self.settled += count


def _events(steps: tuple[Step, ...]) -> list[ev.Event]:
    return [step.event for step in steps]


def _merged(histories: Iterable[History]) -> list[History]:
    """Of those that have come to the same state only the likeliest goes on, and remembers the others as rivals."""
    kept: dict[object, History] = {}
    for history in sorted(histories, key=lambda each: (round(each.total, 6), each.since)):
        first = kept.setdefault((history.state, history.moving, history.accusations), history)
        rival = first.rival_in(history) if first is not history and history.total < first.total + tuning.MARK else None
        if rival and rival[:2] not in [each[:2] for each in first.rivals]:
            first.rivals = (*first.rivals, rival)
    return list(kept.values())


def _pruned(histories: list[History], breadth: tuning.Breadth) -> list[History]:
    """The likeliest, and the best of two kinds that their many variants would crowd out.

    Those are the ones with most left unexplained, as while a play is mended, and those that explain the whole board.
    """
    at_rest = [each for each in histories if each.state.playing and not each.moving]
    few = breadth.rare_from
    kept = [*histories[: breadth.histories], *sorted(histories, key=survival)[:few], *at_rest[:few]]
    return [each for each in histories if any(each is other for other in kept)]


def _without_doubtful_accusations(histories: list[History]) -> History:
    """The likeliest history whose illegal plays are in every history near it."""
    near = [each for each in histories if each.total < histories[0].total + tuning.NEAR]
    certain = frozenset.intersection(*(each.accusations for each in near))
    return min(near, key=lambda each: len(each.accusations - certain))
