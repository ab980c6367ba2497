"""A table's link to its hub. The table never waits for it.

The journal is the outbox. New events are sent as they are written, and every few seconds so is the length of each
match. The hub asks for whatever it lacks, so the link need not remember what has arrived.
"""

import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from datetime import datetime
from functools import lru_cache, partial
from typing import Any

from pydantic import BaseModel

from companion.control import commands as cmd
from companion.errors import BadInput, Outdated
from companion.hub import protocol as p
from companion.hub import reports
from companion.hub.client import Client
from companion.hub.codes import parse_code
from companion.hub.membership import FILE, Membership
from companion.hub.next_match import NextMatch
from companion.hub.sharing import shared
from companion.language import tr
from companion.record import events as ev
from companion.record.journal import Extent
from companion.record.match import Match, fold
from companion.record.settings import Settings
from companion.table.snapshot import Snapshot
from companion.table.table import Table

log = logging.getLogger(__name__)
BATCH = 500  # events in one message
CALLS = (ev.IllegalPlay, ev.ThrowRejected, ev.Warned, ev.Lost)
# Rulings that still mean the same after another turn has been played.
ON_THE_STANDING = (cmd.Penalty, cmd.Forfeit, cmd.SetScore, cmd.SetClock, cmd.StopClock, cmd.Pause, cmd.EndMatch)


class Link:
    """All its work is done on a thread of its own."""

    def __init__(self, table: Table, membership: Membership) -> None:
        self._table, self._journal, self._membership = table, table.journal, membership
        self.code = parse_code(membership.code or "", needs_pin=False)
        self.hub = p.Presence(online=False)
        self._next = NextMatch(table, membership, self._save)
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._last_call: tuple[int | None, int] | None = None  # its match and its number
        self._header = lru_cache(1)(self._read_header)
        number = self.code.table
        self.client = Client(
            self.code.account,
            [p.to_table(number, "#"), p.EVENT],
            lambda topic, payload: self._later(self._hear, topic.rpartition("/")[2], payload),
            lambda: self._later(self._announce),
            will=(p.from_table(number, "online"), "false"),
        )
        self._unsubscribe = table.subscribe(lambda snapshot, events: self._later(self._changed, snapshot, events))
        self._heard = table.snapshot  # the newest whose events have been passed on
        self._thread = threading.Thread(target=self._work, name="hub", daemon=True)
        self._thread.start()
        self.client.start()

    def close(self) -> None:
        self._unsubscribe()
        self._jobs.put(None)
        self._thread.join(10)
        self.client.close()

    def _later(self, job: Callable[..., None], *arguments: object) -> None:
        self._jobs.put(partial(job, *arguments))

    def _work(self) -> None:
        due, last_fault = 0.0, ""
        while True:
            if time.monotonic() >= due:
                due = time.monotonic() + p.BEAT_SECONDS
                self._later(self._beat)
            try:
                if (job := self._jobs.get(timeout=max(due - time.monotonic(), 0))) is None:
                    return
                job()
            except queue.Empty:
                pass
            except Exception as error:  # the next beat makes up for whatever was not sent
                if str(error) != last_fault:
                    foreseen = isinstance(error, BadInput | p.Unreadable)
                    log.error("The link to the hub met a fault: %s", error, exc_info=not foreseen)
                last_fault = str(error)

    def _send(self, name: str, message: BaseModel | bytes) -> None:
        self.client.send(p.from_table(self.code.table, name), message)

    def _save(self) -> None:
        self._membership.save(self._journal.folder / FILE)

    # What the table has to tell

    def _shared(self) -> dict[str, Extent]:
        return shared(self._journal, self._membership)

    def _in_hand(self, snapshot: Snapshot) -> Extent | None:
        """A match that is played while the table is joined is shared, however it began."""
        id, membership = snapshot.match_id, self._membership
        if id is None or not (found := self._journal.extents(id, id)):
            return None
        if id not in membership.also and (id <= membership.after or found[0].source != "table"):
            if not snapshot.live and found[0].key not in self._shared():
                return None
            membership.also.append(id)
            self._save()
        return found[0]

    def _announce(self) -> None:
        self.client.send(p.from_table(self.code.table, "online"), b"true", retain=True)
        if self.client.connected and self.client.pin != self.code.address.pin:
            self.code = replace(self.code, address=replace(self.code.address, pin=self.client.pin))
            self._membership.code = str(self.code)
            self._save()

    def _beat(self) -> None:
        self._tell_state(self._in_hand(self._heard))
        if self.client.connected:
            matches = {key: p.Extent(count=one.count, started=one.started) for key, one in self._shared().items()}
            self._send("index", p.Index(matches=matches))

    def _changed(self, snapshot: Snapshot, events: tuple[ev.Event, ...]) -> None:
        self._heard = snapshot
        first, extent = snapshot.count - len(events), self._in_hand(snapshot)
        self._next.notice(snapshot)
        for number, event in enumerate(events, first):
            if isinstance(event, CALLS) and number >= 0:
                self._last_call = snapshot.match_id, number
        if extent and events and not snapshot.unsaved and self.client.connected:
            self._tell_events(extent, max(first, 0), snapshot.match, snapshot.count)
        self._tell_state(extent)

    def _tell_state(self, extent: Extent | None) -> None:
        if (snapshot := self._heard) is not self._table.snapshot:
            return  # a newer one is waiting, and must not go ahead of its events
        offered = snapshot.offered and any(one.id == snapshot.offered.id for one in self._shared().values())
        progress = self._next.follow(snapshot, busy=snapshot.live or bool(offered))
        if self.client.connected:
            call = self._last_call[1] if self._last_call and self._last_call[0] == snapshot.match_id else None
            state = reports.state_of(snapshot, extent.key if extent else None, call)
            state.offered = state.offered if offered else None
            state.pairing, state.device = progress, self._membership.device
            self._send("state", state)

    def _tell_events(self, extent: Extent, first: int, match: Match, count: int) -> None:
        """`match` is the fold of the first `count` events."""
        header = self._header(extent.id, extent.started, match.settings)
        summary = reports.summary_of(match, count, extent.started, header)
        events = self._journal.written(extent.id, first, min(first + BATCH, count))
        self._send("events", p.Events(match=extent.key, first=first, events=events, summary=summary))

    def _read_header(self, id: int, _started: datetime, settings: Settings) -> p.Tags:
        """The tags of the match's file, which change only with its date or its settings."""
        return list(self._journal.sheet(id, Match(settings)).tags)

    # What the hub asks

    def _hear(self, name: str, payload: bytes) -> None:
        match name:
            case "event":
                self._meet(p.decode(p.Presence, payload))
            case "want":
                self._resend(p.decode(p.Want, payload))
            case "picture":  # the table keeps a picture just after it has told of the event
                wanted = p.decode(p.WantPicture, payload)
                self._table.call(lambda: self._later(self._tell_picture, wanted))
            case "next" if self._next.receive(p.decode(p.NextMatch, payload)):
                self._changed(self._heard, ())
            case "adopt":
                adoption, snapshot = p.decode(p.Adoption, payload), self._table.snapshot
                if (extent := self._in_hand(snapshot)) and extent.key == adoption.match:
                    self._next.adopt(snapshot, adoption.settings)
            case "seen":
                seen = p.decode(p.Seen, payload)
                if extent := self._shared().get(seen.match):
                    self._table.correct(extent.id, cmd.Acknowledge(tuple(seen.numbers)), "director")
            case "time":
                told = p.decode(p.Time, payload)
                self._table.offer_time(told.unix, told.utc_offset)
            case "ruling":
                self._rule(p.decode(p.Ruling, payload))

    def _meet(self, hub: p.Presence) -> None:
        self.hub, membership = hub, self._membership
        if hub.online and (membership.hub, membership.delay) != (hub.hub, hub.delay):
            membership.hub, membership.delay = hub.hub, hub.delay
            self._save()
        self._beat()

    def _resend(self, want: p.Want) -> None:
        if extent := self._shared().get(want.match):
            snapshot = self._table.snapshot
            if snapshot.match_id == extent.id and snapshot.count >= extent.count and not snapshot.unsaved:
                self._tell_events(extent, want.first, snapshot.match, snapshot.count)
            else:
                events = self._journal.events(extent.id)
                self._tell_events(extent, want.first, fold(events), len(events))

    def _tell_picture(self, wanted: p.WantPicture) -> None:
        extent = self._shared().get(wanted.match)
        picture = self._journal.evidence(extent.id, wanted.number) if extent else None
        fits = picture and len(picture) < p.MOST_BYTES - 1000
        self._send(f"picture/{wanted.match}/{wanted.number}", picture if picture and fits else b"")

    def _rule(self, ruling: p.Ruling) -> None:
        def reply(error: BaseException | None) -> None:
            cause = error.message if isinstance(error, BadInput) else str(error) if error else None
            code = getattr(error, "code", BadInput.code) if error else None
            self._send("reply", p.Reply(id=ruling.id, error=cause, code=code))

        try:
            self._submit(ruling).add_done_callback(lambda done: self._later(reply, done.exception()))
        except BadInput as error:
            reply(error)

    def _submit(self, ruling: p.Ruling) -> Future[Any]:
        snapshot, (key, _, count) = self._table.snapshot, ruling.version.partition(":")
        in_hand, named = self._in_hand(snapshot), self._shared().get(key)
        key_in_hand = in_hand.key if in_hand else None
        current = ruling.version == reports.version_of(snapshot, key_in_hand)
        if current and ruling.command == {"type": "resume"}:
            return self._table.resume()
        if named and ruling.command == {"type": "undo_forfeit"}:
            return self._undo_forfeit(named.id, f"{named.id}:{count}")
        command = cmd.command_from_json(ruling.command)
        standing = ruling.version == reports.standing_of(snapshot, key_in_hand)
        if current or (standing and isinstance(command, ON_THE_STANDING)):
            return self._table.submit(command, "director", snapshot.record_version)
        if named and isinstance(command, cmd.Edit):
            return self._table.correct(named.id, command, "director", f"{named.id}:{count}")
        raise Outdated(tr("the record has just changed, so that was not done: look again"))

    def _undo_forfeit(self, id: int, version: str) -> Future[Any]:
        """The match goes on, unless another is in play by now. A game that was begun only to be forfeited goes too."""
        match = self._journal.match(id)
        if not (match.forfeit and match.game):
            raise Outdated(tr("the record has just changed, so that was not done: look again"))
        turns = match.game.turns
        number = next(turn.number for turn in turns if turn.forfeit)
        command = cmd.Delete(number) if len(turns) > 1 else cmd.DeleteGame(len(match.games))
        undone = self._table.correct(id, command, "director", version)
        undone.add_done_callback(lambda done: done.exception() or self._table.snapshot.live or self._table.resume(id))
        return undone
