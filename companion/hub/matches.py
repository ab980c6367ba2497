"""Takes in the tables' events, each exactly once and in order, and says which are still wanted."""

from collections import defaultdict
from dataclasses import replace

from companion.hub import protocol as p
from companion.hub.store import Copy, Store


class Matches:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._load()

    def _load(self) -> None:
        copies, self._rollbacks = self._store.copies(), self._store.rollbacks
        self._superseded: list[Copy] = []
        self.of: defaultdict[int, dict[str, Copy]] = defaultdict(dict)  # by table, and then by key
        for copy in copies:
            self._hold(copy)

    def _check(self) -> None:
        """What the disk has refused must be asked for again."""
        if self._rollbacks != self._store.rollbacks:
            self._load()

    def all(self) -> list[Copy]:
        current = (copy for copies in self.of.values() for copy in copies.values())
        return sorted([*self._superseded, *current], key=lambda copy: copy.id)

    def wanted(self, table: int, index: p.Index) -> list[p.Want]:
        self._check()
        wants = []
        for key, extent in index.matches.items():
            if (copy := self.of[table].get(key)) and extent.count < copy.count:
                self._supersede(copy)
                copy = None
            if copy is None or (copy.count, copy.summary.started) != (extent.count, extent.started):
                wants.append(_want(key, copy))
        return wants

    def take(self, table: int, sent: p.Events, event: str, round: str) -> p.Want | None:
        """Gives what to ask for next, if the table has more."""
        self._check()
        copy = self.of[table].get(sent.match)
        have = copy.count if copy else 0
        if sent.first > have:
            return _want(sent.match, copy)
        known, fresh = sent.events[: have - sent.first], sent.events[have - sent.first :]
        if copy and known and known != self._store.events(copy.id, sent.first, sent.first + len(known)):
            self._supersede(copy)
            return _want(sent.match, None)
        copy = copy or Copy(self._store.next_id(), table, sent.match, event, round, 0, sent.summary)
        if sent.summary.count >= have:
            self._keep(copy := replace(copy, count=have + len(fresh), summary=sent.summary), fresh)
        return _want(sent.match, copy) if fresh and copy.count < sent.summary.count else None

    def dismiss(self, table: int, key: str, number: int) -> None:
        self._check()
        if copy := self.of[table].get(key):
            self._keep(replace(copy, dismissed=tuple(sorted({*copy.dismissed, number}))))

    def _supersede(self, copy: Copy) -> None:
        """The table is right, but what it once said is not thrown away."""
        self._keep(replace(copy, superseded=True))
        del self.of[copy.table][copy.key]

    def _keep(self, copy: Copy, added: list[p.Json] | None = None) -> None:
        self._store.keep(copy, added)
        self._hold(copy)

    def _hold(self, copy: Copy) -> None:
        if copy.superseded:
            self._superseded.append(copy)
        else:
            self.of[copy.table][copy.key] = copy


def _want(key: str, copy: Copy | None) -> p.Want:
    """From the last event that is here, which shows that both still tell the same match."""
    return p.Want(match=key, first=max(copy.count - 1, 0) if copy else 0)
