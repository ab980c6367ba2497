"""Keeps the match in hand in the journal, and holds on to whatever the disk refuses until it takes it."""

import copy
import logging
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from companion.devices.clock import WallClock
from companion.errors import BadInput
from companion.language import tr
from companion.record import events as ev
from companion.record.files import best_format, match_text
from companion.record.journal import Claim, Journal, JournalError, Overtaken
from companion.record.journal import Source as Origin
from companion.record.journal.observations import StoredObservations
from companion.record.match import Match, Record
from companion.record.settings import Settings
from companion.record.sheets import to_sheet
from companion.sources.source import Source
from companion.tracking.observation import Observation

log = logging.getLogger(__name__)
RETRY_SECONDS = 5.0
LOSS_SECONDS = 1800.0  # for which the table tells of a loss that the journal noticed as it opened
THROWS = (ev.Rolled, ev.ThrowRejected)
PICTURED = (*THROWS, ev.Played, ev.IllegalPlay, ev.Question, ev.Warned, ev.Doubled, ev.BoardTaken)
CHANGES = (ev.Undone, ev.Corrected, ev.Inserted, ev.Answered, ev.SettingsChanged, ev.Seated)


@dataclass
class KeptMatch:
    """A match on its way to the disk."""

    record: Record = field(default_factory=Record)
    id: int | None = None
    saved: int = 0  # how many of its events the journal has
    observed: list[bytes] = field(default_factory=list)  # these go to the disk with the next event
    stored: StoredObservations | None = None
    claim: Claim | None = None
    export_due: bool = False
    began: float = field(default_factory=time.monotonic)

    def release(self) -> None:
        if self.claim:
            self.claim.close()
            self.claim = None


class Recorder:
    """It belongs to the table's thread, but for `record_of` and `unsaved_matches`."""

    def __init__(
        self, journal: Journal, clock: WallClock, video: str | None, filmed: datetime | None, fingerprint: str | None
    ) -> None:
        self._journal, self._clock, self._origin = journal, clock, video or ""
        self.of_video = video is not None
        self._source: Origin = "video" if self.of_video else "table"
        self._filmed, self._fingerprint = filmed, fingerprint
        self.can_go_on = fingerprint is not None
        self.entry = KeptMatch()
        self._earlier: list[KeptMatch] = []  # matches no longer in hand that are not yet wholly on the disk
        self._begun: dict[int, float] = {}  # the matches dated by this run's clock, and when they began
        self._retry = 0.0
        self.unsaved: str | None = None
        self._unexported: str | None = None
        self._loss_until = time.monotonic() + LOSS_SECONDS
        self._adding = threading.Lock()
        # A match file takes longer to write as a session goes on.
        self._exporter = ThreadPoolExecutor(1, "match file")
        self._exports: list[tuple[KeptMatch, Future[None]]] = []

    def faults(self) -> list[str]:
        loss = self._journal.loss if time.monotonic() < self._loss_until else None
        return list(filter(None, [self._unexported, loss]))

    def record_of(self, id: int) -> Record | None:
        """A copy, if the match is in hand or not yet wholly on the disk."""
        with self._adding:
            return next((copy.copy(entry.record) for entry in self._entries() if entry.id == id), None)

    def unsaved_matches(self) -> list[tuple[int | None, Match]]:
        return [(each.id, each.record.match) for each in self._entries() if each.saved < len(each.record.events)]

    def add(self, events: Sequence[ev.Event], observations: Iterable[Observation] = ()) -> None:
        for event in events:
            if isinstance(event, ev.MatchStarted):
                self._turn_to(KeptMatch())
            before = self.entry.record.match
            with self._adding:
                self.entry.record.add(event)
            match = self.entry.record.match
            # The referee's revisions of a game under way can wait for its end.
            amended = isinstance(event, CHANGES) and (event.by_hand or not match.playing)
            decided = (match.score, match.over) != (before.score, before.over) and bool(before.games)
            self.entry.export_due |= amended or decided
        self.entry.observed += (observation.to_bytes() for observation in observations)
        if events:
            self._save()

    def observations(self) -> Sequence[bytes]:
        """Those of the match in hand."""
        entry = self.entry
        if entry.id is None:
            return entry.observed
        entry.stored = entry.stored or self._journal.observations_on_demand(entry.id)
        entry.stored.refresh(entry.observed)
        return entry.stored

    def put_away(self) -> None:
        self._turn_to(KeptMatch())
        self.catch_up()

    def prepare(self, settings: Settings) -> None:
        """Puts the match in hand away, and keeps the settings of the next over a restart."""
        self.put_away()
        if not self.of_video:
            with suppress(JournalError):  # they are saved with the match, or the table then says that they are not
                self._journal.prepare(settings)

    def keep_evidence(self, events: Sequence[ev.Event], source: Source) -> None:
        """Keeps what the camera shows now with those of the events just added that call for a picture."""
        first, kinds = len(self.entry.record.events) - len(events), THROWS if source.over == "tray" else PICTURED
        numbers = [number for number, event in enumerate(events, first) if number >= 0 and isinstance(event, kinds)]
        wanted = numbers and self._journal.keeps_evidence and not self.unsaved
        if wanted and self.entry.id and (picture := source.picture()) is not None:
            from companion.table.clip_buffer import jpeg  # a table with no camera never loads OpenCV

            data = jpeg(picture, 80)
            with suppress(JournalError):  # a picture is never worth stopping for
                for number in numbers:
                    self._journal.keep_evidence(self.entry.id, number, data)

    def resume(self, id: int) -> None:
        listing = self._journal.listing(id)
        claim = self._journal.claim(id)
        try:
            record = Record(self._journal.events(id))
            stored = self._journal.observations_on_demand(id)
            if record.match.over and not self._fingerprint:  # a recording may go on to a rematch
                raise BadInput(tr("match {id} is over", id=str(id)))
        except BaseException:
            claim.close()
            raise
        # A kill may have come between its last event and its match file.
        self._turn_to(KeptMatch(record, id, len(record.events), stored=stored, claim=claim, export_due=True))
        if not self.of_video:
            with suppress(JournalError):
                self._journal.prepare(None)
                if listing.source == "video":  # from here on it is played, and not filmed
                    self._journal.finish_recording([id])

    def catch_up(self) -> None:
        """The work that can wait until everyone has been told: match files, and another try at a full disk."""
        self._hear_exports()
        due = self.unsaved or self._earlier or self.entry.export_due
        if due and time.monotonic() >= self._retry:
            self._save()
            self._export()
            self._retry = time.monotonic() + RETRY_SECONDS if self.unsaved else 0.0

    def redate(self) -> None:
        """Dates this run's matches again, by a clock that has just been set."""
        for id, began in self._begun.items():
            started = self._clock.now() - timedelta(seconds=time.monotonic() - began)
            with suppress(BadInput):  # deleted since, or a full disk: the old date will do
                was = self._journal.listing(id).started
                if abs(started - was) > timedelta(minutes=1) or started.utcoffset() != was.utcoffset():
                    self._journal.redate(id, started)
                    if self._journal.exported(id):
                        self._exporter.submit(self._journal.export, id)

    def close(self) -> None:
        self.entry.export_due = True
        self._save()
        self._export()
        self._exporter.shutdown()
        self._hear_exports()
        for entry in self._entries():
            entry.release()
            if entry.saved < len(entry.record.events):
                _rescue(entry.record)

    def _entries(self) -> list[KeptMatch]:
        return [entry for entry in (*self._earlier, self.entry) if entry.record.events]

    def _turn_to(self, entry: KeptMatch) -> None:
        if self.entry.record.events:
            self.entry.export_due = True
            self._earlier.append(self.entry)
        self.entry = entry

    def _save(self) -> None:
        try:
            for entry in self._entries():
                if entry.saved < len(entry.record.events):
                    self._save_one(entry)
        except JournalError as error:
            self.unsaved = tr(
                "The match is NOT being saved: {cause}. It is held in memory, so do not switch off.", cause=error
            )
        else:
            self.unsaved = None

    def _save_one(self, entry: KeptMatch) -> None:
        events, match, now = entry.record.events, entry.record.match, self._clock.now()
        if entry.id is not None:
            entry.claim = entry.claim or self._journal.claim(entry.id)
            try:
                self._journal.append(entry.id, entry.saved, events[entry.saved :], match, now, entry.observed)
            except Overtaken as error:  # possible only once it was over, and so let go
                log.warning("%s: this table's version is kept as a new match.", error)
                entry.release()
                entry.id = entry.stored = None
        if entry.id is None:
            started = self._filmed or now - timedelta(seconds=time.monotonic() - entry.began)
            entry.id = self._journal.add(
                events, match, started, self._source, self._origin, entry.observed, self._fingerprint
            )
            self._begun[entry.id] = entry.began
        entry.saved, entry.observed = len(events), []
        if match.over:
            entry.release()
        elif entry.claim is None:
            entry.claim = self._journal.claim(entry.id)

    def _export(self) -> None:
        for entry in self._entries():
            if entry.id is None or entry.saved < len(entry.record.events):
                continue
            if entry.export_due:
                export = self._exporter.submit(self._write_file, entry.id, entry.record.match, entry.saved)
                self._exports.append((entry, export))
            entry.export_due = False
            if entry is not self.entry:
                entry.release()
        self._earlier = [entry for entry in self._earlier if entry.export_due]

    def _write_file(self, id: int, match: Match, count: int) -> None:
        self._journal.checkpoint()
        if self._journal.has(id) and (match.games or self._journal.exported(id)):
            self._journal.export(id, match, count)

    def _hear_exports(self) -> None:
        while self._exports and self._exports[0][1].done():
            entry, export = self._exports.pop(0)
            error = export.exception()  # whatever keeps a file from being written, play goes on
            self._unexported = (
                tr("The journal has the match, but its match file is out of date: {cause}.", cause=error)
                if error
                else None
            )
            # If the match has been taken up again since, this entry is behind it.
            if error and (entry is self.entry or entry.id != self.entry.id):
                entry.export_due, self._retry = True, time.monotonic() + RETRY_SECONDS
                self._earlier += [entry] * all(entry is not each for each in self._entries())


def _rescue(record: Record) -> None:
    """The last resort for a match that the journal never took: the log, and the folder for temporary files."""
    sheet = to_sheet(record.match)
    text = match_text(sheet, form := best_format(sheet))
    log.error("The journal could not take this match. Keep it as a .%s file:\n\n%s", form, text)
    with suppress(OSError):
        path = Path(tempfile.mkdtemp(prefix="companion-")) / f"unsaved.{form}"
        path.write_text(text, encoding="utf-8")
        log.error("It is also in %s, which may not outlast a restart.", path)
