"""The event stream. Each change is encoded once for a role, and each viewer reads on at its own pace.

Nothing here runs on the table's thread, and nothing is queued for a viewer, so a slow one costs the others nothing.
"""

import asyncio
import contextlib
import json
import time
from bisect import bisect_right
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from companion.record.events import Event
from companion.record.journal import Journal, JournalError
from companion.table.snapshot import Snapshot
from companion.views.roles import Audience, Role
from companion.web import state

MAX_DELAY = 600
PING_SECONDS = 5.0
_MAX_UPDATES = 10 * MAX_DELAY


@dataclass(frozen=True)
class _Update:
    """One change of the table, ready to send."""

    serial: int
    at: float
    events: dict[Role, bytes]
    watched: bytes  # the watcher's state, kept for those who watch with a delay


def _message(name: str, data: object, label: str = "") -> bytes:
    head = f"id: {label}\n" if label else ""
    return f"{head}event: {name}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n".encode()


def _event_messages(snapshot: Snapshot, first: int, events: Sequence[Event], role: Role) -> bytes:
    audience = Audience(snapshot.match, role)
    told = (state.event(number, event, audience) for number, event in enumerate(events, first))
    match = snapshot.match_id
    return b"".join(_message("event", {"match": match, **one}, f"{match}:{one['number']}") for one in told if one)


class Feed:
    def __init__(self, snapshot: Snapshot, journal: Journal, clock: Callable[[], float] = time.monotonic) -> None:
        self.viewers = 0
        self._journal = journal
        self._clock = clock
        self._updates: deque[_Update] = deque(maxlen=_MAX_UPDATES)
        self._changed = asyncio.Event()
        self._closed = False
        self.publish(snapshot, ())

    def publish(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        self._snapshot = snapshot
        self._states = {role: _message("state", state.state(snapshot, role)) for role in Role}
        told = {role: _event_messages(snapshot, snapshot.count - len(events), events, role) for role in Role}
        self._add(told)

    def journal_changed(self, match: int) -> None:
        """Tells the pages that a match has been edited or deleted, which the state need not show."""
        self._add(dict.fromkeys(Role, _message("journal", {"match": match})))

    def _add(self, told: dict[Role, bytes]) -> None:
        now = self._clock()
        serial = self._updates[-1].serial + 1 if self._updates else 0
        self._updates.append(_Update(serial, now, told, self._states[Role.watcher]))
        while len(self._updates) > 1 and self._updates[1].at < now - MAX_DELAY - 2 * PING_SECONDS:
            self._updates.popleft()
        self.wake()

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def close(self) -> None:
        self._closed = True
        self.wake()

    async def stream(self, role_now: Callable[[], Role], delay: float = 0, after: str = "") -> AsyncGenerator[bytes]:
        """The role is asked for again and again, since its key may be renewed. A delayed stream is a watcher's."""
        self.viewers += 1
        try:
            done = self._due(delay)
            unsent = b"retry: 1000\n\n"
            if after and not delay:
                unsent += await self._missed(after, role_now())
            shown, spoke = b"", self._clock()
            while done + 1 >= (first := self._updates[0].serial):  # else it fell too far behind, and must reconnect
                changed, closed, due = self._changed, self._closed, self._due(delay)
                role = Role.watcher if delay else role_now()
                unsent += b"".join(e.events[role] for e in islice(self._updates, done + 1 - first, due + 1 - first))
                done = due
                if due >= first:
                    latest = self._updates[due - first].watched if delay else self._states[role]
                    if latest != shown:  # an alert that is hidden must not show even as a message
                        unsent, shown = unsent + latest, latest
                if not unsent and self._clock() >= spoke + PING_SECONDS:
                    unsent = _message("ping", {})
                if unsent:
                    spoke = self._clock()
                    yield unsent
                    unsent = b""
                if closed:
                    return
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(min(spoke + PING_SECONDS, self._next_due(done, delay)) - self._clock()):
                        await changed.wait()
        finally:
            self.viewers -= 1

    def _due(self, delay: float) -> int:
        """The serial of the newest update that is old enough."""
        return self._updates[0].serial + bisect_right(self._updates, self._clock() - delay, key=lambda e: e.at) - 1

    def _next_due(self, done: int, delay: float) -> float:
        index = max(done + 1 - self._updates[0].serial, 0)
        return self._updates[index].at + delay if index < len(self._updates) else float("inf")

    async def _missed(self, after: str, role: Role) -> bytes:
        """The present match's events since the one that a viewer last heard."""
        snapshot = self._snapshot
        match, _, number = after.partition(":")
        if snapshot.match_id is None:
            return b""
        first = int(number) + 1 if match == str(snapshot.match_id) and number.isdecimal() else 0
        try:
            events = await asyncio.to_thread(self._journal.events, snapshot.match_id, first)
        except JournalError:
            return b""
        return _event_messages(snapshot, first, events[: max(snapshot.count - first, 0)], role)
