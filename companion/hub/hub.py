"""The hub: hears the tables, and keeps the wall, the public view and the pairings up to date.

Everything here runs in one event loop.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from companion.errors import BadInput, Outdated
from companion.hub import protocol as p
from companion.hub import tiles
from companion.hub.client import Client
from companion.hub.codes import MOST_TABLES, Account
from companion.hub.feed import Feed, Reader
from companion.hub.matches import Matches
from companion.hub.store import Store
from companion.hub.tiles import RemoteTable
from companion.hub.tournament import FILE, LONGEST_DELAY, Tournament
from companion.record.codec import to_json

log = logging.getLogger(__name__)
T = TypeVar("T")
SILENT_SECONDS = 4 * p.BEAT_SECONDS  # after which a table is taken to be offline
REPLY_SECONDS = 10.0
ASK_AGAIN_SECONDS = 2.0
TICK_SECONDS = 0.1
MOST_WANTS = 10  # of one table at a time


class Hub:
    def __init__(self, folder: Path, tournament: Tournament, store: Store, account: Account) -> None:
        self._path, self.tournament, self.store = folder / FILE, tournament, store
        self.matches = Matches(store)
        self.tables = {number: RemoteTable(state) for number, state in store.states().items()}
        self.wall, self.public = Feed(), Feed(LONGEST_DELAY)
        self._subscribers = Reader(self.public)
        self._replies: dict[tuple[int, str], asyncio.Future[p.Reply]] = {}
        self._unsaved = "", float("-inf")  # why, and until when that is shown
        self._bookings_changed = False
        self._removed: set[int] = set()
        gone = p.EVENT, p.Presence(online=False).model_dump_json()
        self._client = Client(account, [p.from_table("+", "#")], self._hear, self._connection_changed, gone)
        self._send = self._client.send
        self._show_all()

    async def run(self) -> None:
        hearing = asyncio.create_task(self._client.run())
        try:
            while True:
                await asyncio.sleep(TICK_SECONDS)
                with self._outlasting():
                    self._tick()
        finally:
            hearing.cancel()
            self._client.close()

    @property
    def presence(self) -> p.Presence:
        event, round, delay = self.tournament.event, self.tournament.round, self.tournament.delay
        return p.Presence(online=self._client.connected, event=event, round=round, delay=delay)

    @property
    def troubles(self) -> list[str]:
        unsaved, until = self._unsaved
        return [text for text in (self._client.problem, time.monotonic() < until and unsaved) if text]

    # What the director does

    def change(self, how: Callable[[Tournament], T]) -> T:
        """Changes the tournament, whole and on the disk or not at all, and tells the tables."""
        changed = self.tournament.model_copy(deep=True)
        outcome = how(changed)
        changed.save(self._path)
        self.tournament = changed
        self._send(p.EVENT, self.presence, retain=True)  # each table answers, and is then sent its pairing
        self._show_all()
        return outcome

    async def rule(self, number: int, version: str, command: p.Json) -> None:
        if not self.tables.get(number, RemoteTable()).online:
            raise BadInput(f"table {number} is offline, so that was not done")
        ruling = p.Ruling(id=secrets.token_hex(8), version=version, command=command)
        answer = self._replies[number, ruling.id] = asyncio.get_running_loop().create_future()
        self._send(p.to_table(number, "ruling"), ruling)
        try:
            reply = await asyncio.wait_for(answer, REPLY_SECONDS)
        finally:
            del self._replies[number, ruling.id]
        if reply.error:
            raise (Outdated if reply.code == Outdated.code else BadInput)(reply.error)

    def dismiss(self, table: int, key: str, number: int) -> None:
        self.matches.dismiss(table, key, number)
        self._show(table)

    def forget(self, number: int) -> None:
        """Takes a table off the wall. Its matches stay."""
        self._removed.add(number)
        self.store.keep_state(number, None)
        self.tables[number] = RemoteTable()
        self._show(number)

    # What the tables say

    def _connection_changed(self) -> None:
        if self.presence.online:
            self._send(p.EVENT, self.presence, retain=True)
            self._subscribers = Reader(self.public)  # the broker may have forgotten everything
        else:
            for number in self.tables:
                self._lose(number)
            for number in self._removed:  # it could still speak until the broker read its accounts again
                self.forget(number)
            self._removed.clear()

    def _tick(self) -> None:
        for number, state in self._subscribers.read(self.tournament.delay):
            self._send(p.public(number), state, retain=True)
        silent = time.monotonic() - SILENT_SECONDS
        for number in [number for number, table in self.tables.items() if table.online and table.heard < silent]:
            self._lose(number)
        self.store.commit()

    def _lose(self, number: int) -> None:
        self.tables[number].online = False
        self._show(number)

    @contextmanager
    def _outlasting(self) -> Iterator[None]:
        """Whatever goes wrong, the tables will say it all again."""
        try:
            yield
        except BadInput as error:
            advice = "The tables keep everything, and will send it again."
            self._unsaved = f"The hub is not saving: {error}. {advice}", time.monotonic() + SILENT_SECONDS
        except Exception:
            log.exception("The hub met a fault of its own, and goes on.")

    def _hear(self, topic: str, payload: bytes) -> None:
        with self._outlasting():
            name, *about = topic.split("/")[3:]
            try:
                if name.isdecimal() and 1 <= int(name) <= MOST_TABLES:
                    self._take(int(name), about, payload)
            except ValidationError:
                log.warning("A message on %r cannot be read, and is passed over.", topic[:80])

    def _take(self, number: int, about: list[str], payload: bytes) -> None:
        match about:
            case ["online"] if payload == b"false" and number in self.tables:
                self._lose(number)
            case ["state"]:
                self._take_state(number, p.State.model_validate_json(payload))
            case ["events"]:
                self._take_events(number, p.Events.model_validate_json(payload))
            case ["index"] if number in self.tables:
                self._take_index(number, p.Index.model_validate_json(payload))
            case ["picture", key, event] if event.isdecimal() and (copy := self.matches.of[number].get(key)):
                self.store.keep_picture(copy.id, int(event), payload)
                self._show(number)
            case ["reply"]:
                reply = p.Reply.model_validate_json(payload)
                with suppress(KeyError, asyncio.InvalidStateError):
                    self._replies[number, reply.id].set_result(reply)

    def _take_state(self, number: int, state: p.State) -> None:
        table = self.tables.setdefault(number, RemoteTable())
        if not table.online:  # a Pi has no clock of its own
            now = datetime.now().astimezone()
            offset = (now.utcoffset() or timedelta()) // timedelta(minutes=1)
            self._send(p.to_table(number, "time"), p.Time(unix=now.timestamp(), utc_offset=offset))
        if not table.online or (table.state and table.state.device != state.device):
            table.devices.append(state.device)
        table.state, table.online, table.heard = state, True, time.monotonic()
        self._show(number)
        begun = state.pairing.id if state.pairing and state.pairing.stage == "begun" else None
        if booking := next((one for one in self.tournament.bookings if one.id == begun and not one.begun), None):
            booking.begun = True  # the table says so until it is sent the next, so this need not be on the disk yet
            self._bookings_changed = True
            self._show(number)

    def _take_events(self, number: int, sent: p.Events) -> None:
        before = self.matches.of[number].get(sent.match)
        want = self.matches.take(number, sent, self.tournament.event, self.tournament.round)
        if want:
            self._ask(number, "want", want, want.match, want.first)
        if sent.summary.calls != (before.summary.calls if before else []):
            self._show(number)

    def _take_index(self, number: int, index: p.Index) -> None:
        table, tournament = self.tables[number], self.tournament
        wants = self.matches.wanted(number, index)
        for want in wants[:MOST_WANTS]:
            self._ask(number, "want", want, want.match, want.first)
        table.behind = bool(wants)
        self._show(number)
        self.store.keep_state(number, table.state)
        if self._bookings_changed:
            tournament.save(self._path)
            self._bookings_changed = False
        booking = tournament.next_at(number)
        told = p.NextMatch(id=booking.id, settings=to_json(tournament.settings_of(booking))) if booking else None
        if told or (table.state and table.state.pairing):
            self._send(p.to_table(number, "next"), told or p.NextMatch())

    def _ask(self, number: int, name: str, message: BaseModel, key: str, event: int) -> None:
        """Not again while the answer may still be on its way."""
        table, now = self.tables.setdefault(number, RemoteTable()), time.monotonic()
        table.asked = {what: when for what, when in table.asked.items() if when > now - ASK_AGAIN_SECONDS}
        if (name, key, event) not in table.asked:
            table.asked[name, key, event] = now
            self._send(p.to_table(number, name), message)

    # What is shown

    def _show_all(self) -> None:
        for number in {*self.tables, *(one.table for one in self.tournament.bookings if not one.begun)}:
            self._show(number)

    def _show(self, number: int) -> None:
        table, booking = self.tables.setdefault(number, RemoteTable()), self.tournament.next_at(number)
        public = tiles.public(number, table, booking, self.tournament)
        calls = tiles.calls(table, self.matches.of[number], self.store)
        self.public.add(number, public)
        self.wall.add(number, public | tiles.private(table, booking) | {"calls": calls})
        for call in calls if table.online else ():
            if call["picture"] is None and call["match"] and call["number"] is not None:
                wanted = p.WantPicture(match=call["match"], number=call["number"])
                self._ask(number, "picture", wanted, wanted.match, wanted.number)
