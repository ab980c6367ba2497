"""Reading and appending to the journal."""

import hashlib
import json
import logging
import os
import secrets
import sqlite3
import threading
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from companion.record.analysis import Analysis, Performance
from companion.record.codec import from_json, to_json
from companion.record.events import Event, event_from_json, event_to_json
from companion.record.files import write_match
from companion.record.folders import data_folder
from companion.record.journal.claim import Claim
from companion.record.journal.database import (
    JournalDamaged,
    JournalError,
    Unwritable,
    check,
    checkpoint,
    connect,
    connect_to_read,
    explained,
    transaction,
)
from companion.record.journal.evidence import EvidenceFolder
from companion.record.journal.listing import Extent, Listing, Source, listing_of, settings_of
from companion.record.journal.losses import Counts, set_aside
from companion.record.journal.observations import StoredObservations
from companion.record.match import Match, fold
from companion.record.settings import Settings
from companion.record.sheet import Sheet
from companion.record.sheets import to_sheet

log = logging.getLogger(__name__)
T = TypeVar("T")
EVIDENCE_MB = 2000
ROWS_AT_ONCE = 100  # so that a long read never keeps a write waiting
_HIGHEST = 2**63 - 1
AT_THE_TABLE = "SELECT * FROM matches WHERE source = 'table' ORDER BY recency DESC"


class Overtaken(JournalError):
    """The match was deleted or added to since it was read."""


class Journal:
    """Safe from any thread. A method that writes returns once the disk has it.

    On a disk that is full or read-only it opens all the same, for reading. `loss` says what it has just found missing.
    """

    def __init__(self, folder: Path | None = None, evidence_mb: float = EVIDENCE_MB) -> None:
        self.folder = folder or data_folder()
        self.path = self.folder / "journal.sqlite"
        self._evidence = EvidenceFolder(self.folder / "evidence", int(evidence_mb * 1e6))
        self._mutex = threading.RLock()
        self._exporting = threading.Lock()
        self._counts = Counts(self.path)
        self._read_only = self._written = False
        self.loss: str | None = None
        self._open()

    def _open(self) -> None:
        if not os.path.exists(self.path):  # noqa: PTH110 - pathlib raises if it may not look
            self._counts.clear()
        try:
            with explained(self.path):
                self._db = connect(self.path)
        except Unwritable as unwritable:
            try:
                self._db, self._read_only = connect_to_read(self.path), True
                self._db.execute("SELECT count(*) FROM matches")
            except (sqlite3.Error, OSError):
                raise unwritable from None
        with suppress(sqlite3.Error):  # what cannot even be asked is for `check` to tell
            if losses := self._counts.losses(self._db):
                self.loss = set_aside(self.path, self._db, self._evidence, losses)
                log.warning(self.loss)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._mutex:
            self.checkpoint()
            self._db.close()

    def checkpoint(self) -> None:
        """Takes what was written out of the write-ahead log, where one damaged byte loses all that follows it."""
        with self._mutex, suppress(sqlite3.Error):  # the log still has it
            if self._written and checkpoint(self._db):
                self._written = False
                self._counts.clear()

    def check(self) -> None:
        """Reads the whole file for damage. Call it before writing, so that damage is never built on."""
        with self._mutex, explained(self.path):
            check(self._db, self.path)
            self._evidence.survey()
        self._with_room(self._connect_to_write)

    def check_events(self) -> None:
        """Reads the whole file, and every event against its checksum. It needs no room on the disk."""
        with self._mutex, explained(self.path):
            check(self._db, self.path)
        for listing in self.matches():
            self.written(listing.id)

    def matches(self) -> list[Listing]:
        """Newest first."""
        return [listing_of(row, self.path) for row in self._rows("SELECT * FROM matches ORDER BY id DESC")]

    def has(self, id: int) -> bool:
        return 0 < id < 2**63 and bool(self._rows("SELECT 1 FROM matches WHERE id = ?", id))

    def listing(self, id: int) -> Listing:
        return listing_of(self._row(id), self.path)

    def count(self, id: int) -> int:
        """How many events the match has."""
        return int(self._rows("SELECT coalesce(max(number) + 1, 0) FROM events WHERE match = ?", id)[0][0])

    def events(self, id: int, first: int = 0) -> list[Event]:
        self._row(id)
        starts = range(first, self.count(id), ROWS_AT_ONCE)
        return [event_from_json(data) for start in starts for data in self.written(id, start, start + ROWS_AT_ONCE)]

    def written(self, id: int, first: int = 0, end: int = _HIGHEST) -> list[dict[str, Any]]:
        """The events from `first` to just before `end`, as the JSON that was stored."""
        self._row(id)
        query = "SELECT number, CAST(body AS BLOB), crc FROM events WHERE match = ? AND number >= ? AND number < ?"
        rows = self._rows(f"{query} ORDER BY number", id, first, end)
        for expected, (number, body, crc) in enumerate(rows, first):
            if number != expected or not body or zlib.crc32(body) != crc:
                raise JournalDamaged(self.path, f"event {expected} of match {id} is not as it was written")
        return [json.loads(body) for _, body, _ in rows]

    def extents(self, first: int, last: int = _HIGHEST) -> list[Extent]:
        """Of the matches with these ids and those between."""
        count = "SELECT coalesce(max(number), -1) + 1 FROM events WHERE match = id"
        query = f"SELECT id, source, started, ({count}) FROM matches WHERE id BETWEEN ? AND ? ORDER BY id"
        rows = self._rows(query, first, last)
        return [Extent(id, self._key(id), source, datetime.fromisoformat(at), n) for id, source, at, n in rows]

    def last_id(self) -> int:
        return int(self._rows("SELECT coalesce(max(id), 0) FROM matches")[0][0])

    def observations(self, id: int) -> list[bytes]:
        """What the table saw of a match, in the order in which it was stored."""
        self._row(id)
        return list(StoredObservations(self._rows, id))

    def observations_on_demand(self, id: int) -> StoredObservations:
        return StoredObservations(self._rows, id)

    def match(self, id: int) -> Match:
        return fold(self.events(id))

    def sheet(self, id: int, match: Match | None = None) -> Sheet:
        """The score sheet. Only a match that was played at the table is dated by the journal."""
        listing = self.listing(id)
        date = (("EventDate", f"{listing.started:%Y.%m.%d}"), ("EventTime", f"{listing.started:%H.%M}"))
        own = ("Match ID", str(int(self._row(id)["key"], 16) % 2**31))  # other programs read it as a 32-bit number
        return to_sheet(match or self.match(id), (own, *(date if listing.source == "table" else ())))

    def analysis(self, id: int) -> Analysis | None:
        """It is kept until the plays, the results or the rules of the match change."""
        for (body,) in self._rows("SELECT body FROM analyses WHERE match = ?", id):
            analysis = from_json(Analysis, json.loads(body))
            named = zip(analysis.players, self.listing(id).players, strict=True)
            return replace(analysis, players=tuple(replace(player, name=name) for player, name in named))
        return None

    def performances(self) -> dict[int, tuple[Performance, ...]]:
        """Of each match that has been analysed."""
        rows = self._rows("SELECT match, json_extract(body, '$.players') FROM analyses")
        return {id: tuple(from_json(Performance, one) for one in json.loads(players)) for id, players in rows}

    def keep_analysis(self, id: int, match: Match, analysis: Analysis) -> None:
        """Keeps the analysis of `match`, unless the journal's match has become another meanwhile."""

        def keep() -> None:
            if self.has(id) and _fingerprint(self.match(id)) == (fingerprint := _fingerprint(match)):
                self._db.execute(
                    "REPLACE INTO analyses VALUES (?, ?, ?)", (id, fingerprint, json.dumps(to_json(analysis)))
                )

        self._write(keep)

    def evidence(self, id: int, number: int) -> bytes | None:
        return self._evidence.read(self._key(id), number)

    def pictured(self, id: int) -> set[int]:
        return self._evidence.numbers(self._key(id))

    def last_settings(self) -> Settings | None:
        """The names and settings of the match last played, for a new one."""
        rows = self._rows(f"{AT_THE_TABLE} LIMIT 1")
        return settings_of(rows[0], self.path).for_rematch() if rows else None

    def names(self) -> list[str]:
        """Who has played here, the most recent first."""
        names = (
            name for row in self._rows(f"{AT_THE_TABLE} LIMIT 200") for name in settings_of(row, self.path).players
        )
        return [name for name in dict.fromkeys(names) if name not in Settings().players]

    def open_match(self) -> Listing | None:
        """The match last played, if it is unfinished and nobody is playing it."""
        for row in self._rows(f"{AT_THE_TABLE} LIMIT 1"):
            if row["state"] == "open" and not Claim.is_held(self._lock(row["id"])):
                return listing_of(row, self.path)
        return None

    def live(self) -> bool:
        """Whether any process is refereeing a match at the table."""
        rows = self._rows("SELECT id FROM matches WHERE source = 'table' AND state = 'open' ORDER BY recency DESC")
        return any(Claim.is_held(self._lock(row["id"])) for row in rows)

    def claim(self, id: int) -> Claim:
        with explained(self.path):
            try:
                return Claim(self._lock(id))
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise JournalError(f"match {id} is being played just now") from None

    def add(
        self,
        events: Sequence[Event],
        match: Match,
        started: datetime,
        source: Source,
        origin: str = "",
        observations: Sequence[bytes] = (),
    ) -> int:
        """Stores a new match, and gives its id. `match` is the fold of its events."""

        def insert() -> int:
            id: int = self._db.execute(
                "INSERT INTO matches (key, source, origin, started, played) VALUES (?, ?, ?, ?, ?) RETURNING id",
                (secrets.token_hex(4), source, _text(origin), started.isoformat(), started.isoformat()),
            ).fetchall()[0][0]
            self._append(id, 0, events, match, started, observations)
            return id

        id = self._write(insert)
        self._counts.note(self._key(id), len(events))
        return id

    def append(
        self,
        id: int,
        first: int,
        events: Sequence[Event],
        match: Match,
        now: datetime | None = None,
        observations: Sequence[bytes] = (),
    ) -> None:
        """Adds the events numbered from `first`, all or none. `now` is given in play, and not for a review."""
        with self._mutex:
            self._write(lambda: self._append(id, first, events, match, now, observations))
            self._counts.note(self._key(id), first + len(events))

    def keep_evidence(self, id: int, number: int, jpeg: bytes) -> None:
        with self._mutex:
            self._evidence.keep(self._key(id), number, jpeg)

    def redate(self, id: int, started: datetime) -> None:
        self._write(lambda: self._db.execute("UPDATE matches SET started = ? WHERE id = ?", (started.isoformat(), id)))

    def export(self, id: int, match: Match | None = None) -> Path:
        """Writes the match's own .mat file in the data folder."""
        with self._exporting, explained(self.folder / "matches"):
            old, path = self.exported(id), self.folder / "matches" / self.listing(id).file_name()
            path.parent.mkdir(exist_ok=True)
            write_match(self.sheet(id, match), path)
            if old != path:
                self._write(lambda: self._db.execute("UPDATE matches SET exported = ? WHERE id = ?", (path.name, id)))
                if old:  # it had other names or another date
                    old.unlink(missing_ok=True)
        return path

    def exported(self, id: int) -> Path | None:
        name = self._row(id)["exported"]
        return self.folder / "matches" / Path(name).name if name else None

    def delete(self, id: int) -> None:
        """Removes a match with its pictures and its own .mat file."""

        def remove() -> None:
            self._db.execute("DELETE FROM matches WHERE id = ?", (id,))
            for table in ("events", "observations", "analyses"):
                self._db.execute(f"DELETE FROM {table} WHERE match = ?", (id,))

        key = self._key(id)
        with closing(self.claim(id)), self._exporting, self._mutex:
            exported = self.exported(id)
            self._counts.note(key, 0)
            self._write(remove)
            self._evidence.delete(key)
        for path in filter(None, (exported, self._lock(id))):
            with suppress(OSError):
                path.unlink()

    def _append(
        self,
        id: int,
        first: int,
        events: Sequence[Event],
        match: Match,
        now: datetime | None,
        observations: Sequence[bytes],
    ) -> None:
        state = "open" if not match.over else "left" if match.winner is None else "finished"
        score = (min(points, 2**63 - 1) for points in match.score)  # SQLite's largest; the events hold the truth
        listed = self._db.execute(
            "UPDATE matches SET settings = ?, score0 = ?, score1 = ?, games = ?, state = ? WHERE id = ?",
            (json.dumps(to_json(match.settings)), *score, len(match.games), state, id),
        )
        last = self._db.execute("SELECT coalesce(max(number), -1) FROM events WHERE match = ?", (id,)).fetchone()[0]
        if not listed.rowcount or last + 1 != first:
            raise Overtaken(f"match {id} was changed or deleted by another program")
        if events and self._rows("SELECT 1 FROM analyses WHERE match = ?", id):
            self._db.execute("DELETE FROM analyses WHERE match = ? AND fingerprint != ?", (id, _fingerprint(match)))
        if now:
            self._db.execute(
                "UPDATE matches SET played = ?, recency = (SELECT max(recency) + 1 FROM matches) WHERE id = ?",
                (now.isoformat(), id),
            )
        for number, event in enumerate(events, first):
            body = json.dumps(event_to_json(event), separators=(",", ":"))
            self._db.execute("INSERT INTO events VALUES (?, ?, ?, ?)", (id, number, body, zlib.crc32(body.encode())))
        self._db.executemany(
            "INSERT INTO observations (match, body) VALUES (?, ?)", ((id, one) for one in observations)
        )

    def _write(self, change: Callable[[], T]) -> T:
        def commit() -> T:
            self._connect_to_write()
            with transaction(self._db):
                self._written = True
                return change()

        return self._with_room(commit)

    def _connect_to_write(self) -> None:
        if self._read_only:
            reading, self._db, self._read_only = self._db, connect(self.path), False
            reading.close()

    def _with_room(self, write: Callable[[], T]) -> T:
        with self._mutex, explained(self.path):
            try:
                return write()
            except (sqlite3.OperationalError, OSError):
                if not self._evidence.make_room():
                    raise
                return write()

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._mutex, explained(self.path):
            return self._db.execute(query, values).fetchall()

    def _row(self, id: int) -> sqlite3.Row:
        if 0 < id < 2**63 and (rows := self._rows("SELECT * FROM matches WHERE id = ?", id)):
            return rows[0]
        raise JournalError(f"the journal has no match {id}")

    def _key(self, id: int) -> str:
        """Names the folder of a match's pictures. The random part keeps a new journal from finding an old one's."""
        return f"{id:06}-{self._row(id)['key']}"

    def _lock(self, id: int) -> Path:
        return self.folder / "locks" / str(id)


def _fingerprint(match: Match) -> str:
    """Of all that an analysis depends on."""
    settings = match.settings
    rules = (settings.length, settings.cube, settings.jacoby, settings.beavers, settings.cube_limit)
    games = [
        (game.score, game.crawford, game.result, [(t.kind, t.player, t.roll, t.after, t.cube) for t in game.turns])
        for game in match.games
    ]
    return hashlib.sha256(json.dumps([rules, games]).encode()).hexdigest()


def _text(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return name.encode(errors="replace").decode()
