"""The SQLite file: its format, and what can go wrong with it, in plain words."""

import errno
import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from companion.errors import BadInput

VERSION = 2
APPLICATION_ID = int.from_bytes(b"BGCo")
BUSY_SECONDS = 5.0
FULL = 256 * 1024  # with fewer bytes free than these, an error of the disk is its being full

_VERSION_1 = (
    """CREATE TABLE matches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, source TEXT NOT NULL, origin TEXT NOT NULL,
        started TEXT NOT NULL, played TEXT NOT NULL, recency INTEGER NOT NULL DEFAULT 0,
        settings TEXT, score0 INTEGER, score1 INTEGER, games INTEGER, state TEXT, exported TEXT)""",
    """CREATE TABLE events (
        match INTEGER NOT NULL, number INTEGER NOT NULL, body TEXT NOT NULL, crc INTEGER NOT NULL,
        PRIMARY KEY (match, number))""",
    """CREATE TRIGGER events_never_change BEFORE UPDATE ON events
        BEGIN SELECT RAISE(ABORT, 'events are never changed'); END""",
    """CREATE TRIGGER events_go_with_their_match BEFORE DELETE ON events
        WHEN EXISTS (SELECT 1 FROM matches WHERE id = OLD.match)
        BEGIN SELECT RAISE(ABORT, 'events go only with their whole match'); END""",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
# Events are never rewritten: the fields that version 2 gave them all have defaults.
_VERSION_2 = (
    "CREATE TABLE observations (id INTEGER PRIMARY KEY, match INTEGER NOT NULL, body BLOB NOT NULL)",
    "CREATE INDEX observations_by_match ON observations (match)",
    "CREATE TABLE analyses (match INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL, body TEXT NOT NULL)",
)
UPGRADES = (_VERSION_1, _VERSION_2)  # each from the version before; a blank file is version 0


class JournalError(BadInput):
    """The journal cannot do what was asked. Nothing in it has changed."""


class Unwritable(JournalError):
    """The fault is the disk's, so the journal may still be read."""


class JournalDamaged(JournalError):
    def __init__(self, path: Path, how: object) -> None:
        self.what = f"the journal {path} is damaged ({how}) and was left as it is"
        super().__init__(
            f"{self.what}: save its matches with `companion export --all -o FOLDER`, then move {path.name}* away; "
            f"the match files in {path.parent / 'matches'} do not depend on it"
        )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns the errors of SQLite and of the disk into JournalErrors."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if cause := _disk_fault(path, code, getattr(error, "errno", None)):
            raise Unwritable(cause) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise JournalDamaged(path, error) from error
        if code == sqlite3.SQLITE_BUSY:
            raise JournalError(f"another program has locked the journal {path}") from error
        raise Unwritable(f"cannot use {path}: {getattr(error, 'strerror', None) or error}") from error


def _disk_fault(path: Path, code: int, number: int | None) -> str | None:
    """SQLite calls a full disk or a read-only one an "I/O error" as often as not, so the disk itself is asked."""
    full, fixed = code == sqlite3.SQLITE_FULL or number in (errno.ENOSPC, errno.EDQUOT), number == errno.EROFS
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
        with suppress(OSError):
            full = shutil.disk_usage(path.parent).free < FULL
            fixed = code == sqlite3.SQLITE_READONLY or not os.access(path.parent, os.W_OK)
    if fixed:
        return f"{path.parent} is read-only, or is not this user's to write in"
    return f"the disk that holds {path.parent} is full" if full else None


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def connect(path: Path) -> sqlite3.Connection:
    """Opens, creates or upgrades the journal. Any other file, or a newer journal, is refused before any write."""
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        version = _version(connection, path)
        if 0 < version < VERSION:
            check(connection, path)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        if version < VERSION:
            with transaction(connection):
                for upgrade in UPGRADES[_version(connection, path) :]:  # another process may have come first
                    for statement in upgrade:
                        connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {VERSION}")
            checkpoint(connection)
    except BaseException:
        connection.close()
        raise
    connection.row_factory = sqlite3.Row
    return connection


def connect_to_read(path: Path, damaged: bool = False) -> sqlite3.Connection:
    """Needs no room on the disk and writes nothing to it. It takes no locks, so it is for when nobody can write."""
    log, system = Path(f"{path}-wal"), "win32" if sys.platform == "win32" else "unix"
    how = f"vfs={system}-none" if log.exists() and log.stat().st_size else "immutable=1"
    address = f"{path.absolute().as_uri()}?mode=ro&{how}"
    connection = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
    try:
        connection.execute(f"PRAGMA writable_schema = {int(damaged)}")  # lets it open a file that is cut short
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory, and not in a file
        connection.execute("PRAGMA temp_store = MEMORY")
        for upgrade in () if damaged else UPGRADES[max(_version(connection, path), 1) :]:
            for statement in filter(lambda each: each.startswith("CREATE TABLE"), upgrade):
                connection.execute(statement.replace("TABLE", "TEMP TABLE", 1))
    except BaseException:
        connection.close()
        raise
    connection.row_factory = sqlite3.Row
    return connection


def connect_in_memory() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    connection.executescript(";".join(statement for upgrade in UPGRADES for statement in upgrade))
    connection.row_factory = sqlite3.Row
    return connection


def checkpoint(connection: sqlite3.Connection) -> bool:
    """Moves all that is in the log into the database, unless that would mean waiting for another program."""
    connection.execute("PRAGMA busy_timeout = 0")
    try:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        connection.execute(f"PRAGMA busy_timeout = {1000 * BUSY_SECONDS:.0f}")


def check(connection: sqlite3.Connection, path: Path) -> None:
    verdict = connection.execute("PRAGMA quick_check(1)").fetchall()[0][0]
    if verdict != "ok":
        raise JournalDamaged(path, verdict.splitlines()[-1])


def _version(connection: sqlite3.Connection, path: Path) -> int:
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if (application, version, tables) == (0, 0, 0):
        return 0
    if application != APPLICATION_ID:
        raise JournalDamaged(path, "it is some other program's database")
    if version > VERSION:
        raise JournalError(
            f"the journal {path} is of format {version} and this program knows only {VERSION}: upgrade the program"
        )
    return int(version)
