"""Keeps two programs from writing one match, or one folder."""

import sqlite3
from contextlib import closing
from pathlib import Path


class Claim:
    """It is a lock on an empty database, so it ends with its process, however."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        self._lock = sqlite3.connect(path, 0.25, isolation_level=None, check_same_thread=False)
        try:
            self._lock.execute("PRAGMA journal_mode = OFF")
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error:
            self.close()
            raise

    def close(self) -> None:
        self._lock.close()

    @staticmethod
    def is_held(path: Path) -> bool:
        if not path.exists():
            return False
        try:
            with closing(sqlite3.connect(path, 0)) as probe:
                probe.execute("SELECT count(*) FROM sqlite_master")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        return False
