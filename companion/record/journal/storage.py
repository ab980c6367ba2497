"""The journal's folder and its database: opening, checking, and writing all or nothing."""

import logging
import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

from companion.record.folders import data_folder
from companion.record.journal.connection import connect, connect_to_read
from companion.record.journal.database import (
    Unwritable,
    check,
    checkpoint,
    explained,
    transaction,
)
from companion.record.journal.evidence import EvidenceFolder
from companion.record.journal.losses import Counts, set_aside

log = logging.getLogger(__name__)
T = TypeVar("T")
EVIDENCE_MB = 2000


class Storage:
    """Safe from any thread. A method that writes returns once the disk has it.

    On a disk that is full or read-only it opens all the same, for reading. `loss` says what it has just found missing.
    """

    def __init__(self, folder: Path | None = None, evidence_mb: float = EVIDENCE_MB) -> None:
        self.folder = folder or data_folder()
        self.path = self.folder / "journal.sqlite"
        self._evidence = EvidenceFolder(self.folder / "evidence", int(evidence_mb * 1e6))
        self.keeps_evidence = evidence_mb > 0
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
