"""The SQLite file: its format, and what can go wrong with it, in plain words."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.errors import BadInput

VERSION = 2
APPLICATION_ID = int.from_bytes(b"BGCo")
BUSY_SECONDS = 5.0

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


def damaged(path: Path, how: object) -> JournalError:
    return JournalError(
        f"the journal {path} is damaged ({how}) and was left as it is: move it away to begin a new one; "
        f"the match files in {path.parent / 'matches'} do not depend on it"
    )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns the errors of SQLite and of the disk into JournalErrors."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise JournalError(f"the disk that holds {path.parent} is full") from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise damaged(path, error) from error
        if code == sqlite3.SQLITE_BUSY:
            raise JournalError(f"another program has locked the journal {path}") from error
        raise JournalError(f"cannot use {path}: {getattr(error, 'strerror', None) or error}") from error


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
    except BaseException:
        connection.close()
        raise
    connection.row_factory = sqlite3.Row
    return connection


def check(connection: sqlite3.Connection, path: Path) -> None:
    verdict = connection.execute("PRAGMA quick_check(1)").fetchall()[0][0]
    if verdict != "ok":
        raise damaged(path, verdict.splitlines()[-1])


def _version(connection: sqlite3.Connection, path: Path) -> int:
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if (application, version, tables) == (0, 0, 0):
        return 0
    if application != APPLICATION_ID:
        raise damaged(path, "it is some other program's database")
    if version > VERSION:
        raise JournalError(
            f"the journal {path} is of format {version} and this program knows only {VERSION}: upgrade the program"
        )
    return int(version)
