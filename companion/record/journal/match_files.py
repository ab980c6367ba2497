"""Each match as a file: the one in the data folder, and a copy in the journal that spares writing it again."""

import hashlib
import sqlite3
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from companion.errors import BadInput
from companion.record.files import best_format, match_text, write_file
from companion.record.journal.database import explained
from companion.record.journal.verifications import Verifications
from companion.record.match import Match
from companion.record.sheet import CAUTION, Sheet
from companion.record.sheets import to_sheet

# All that a match's file depends on. Its events are only ever added to.
_DEPENDS_ON = """SELECT source, started,
    (SELECT max(number) FROM events WHERE match = id),
    (SELECT group_concat(number || fingerprint || name) FROM checks WHERE match = id),
    (SELECT body FROM verifications WHERE match = id)
    FROM matches WHERE id = ?"""


class MatchFile(NamedTuple):
    """A match in the format that carries it rightly. `caution` says why it may not be as it was played."""

    format: str
    caution: str | None
    content: bytes


class MatchFiles(Verifications):
    def sheet(self, id: int, match: Match | None = None) -> Sheet:
        """The score sheet. Only a match that was played at the table is dated by the journal."""
        listing = self.listing(id)
        date = (("EventDate", f"{listing.started:%Y.%m.%d}"), ("EventTime", f"{listing.started:%H.%M}"))
        own = ("Match ID", str(int(self._row(id)["key"], 16) % 2**31))  # other programs read it as a 32-bit number
        sheet = to_sheet(match or self.match(id), (own, *(date if listing.source == "table" else ())))
        return self._with_verification(id, sheet)

    def export(self, id: int, match: Match | None = None, count: int | None = None) -> Path:
        """Writes the match's own file in the data folder.

        `match` spares folding the events. With a `count` it is used only if the journal still has just so many.
        """
        with self._exporting, explained(self.folder / "matches"):
            match = match if count in (None, self.count(id)) else None
            file = _file_of(self.sheet(id, match)) if match and not match.over else self.file(id)
            old, path = self.exported(id), self.folder / "matches" / self.listing(id).file_name(f".{file.format}")
            path.parent.mkdir(exist_ok=True)
            write_file(file.content, path)
            if old != path:
                self._write(lambda: self._db.execute("UPDATE matches SET exported = ? WHERE id = ?", (path.name, id)))
                if old:  # it had other names, another date or the other format
                    old.unlink(missing_ok=True)
        return path

    def file(self, id: int, keep: bool = True) -> MatchFile:
        """A copy is kept until the match changes, since to fold the events takes many times as long as to read that.

        Without `keep` nothing is written, as befits a journal that has not been checked for damage.
        """
        stamp = self._stamp(id)
        for form, caution, body in self._rows(
            "SELECT format, caution, body FROM files WHERE match = ? AND stamp = ?", id, stamp
        ):
            with suppress(zlib.error):
                return MatchFile(form, caution, zlib.decompress(body))
        return self._keep_file(id, stamp, self.match(id)) if keep else _file_of(self.sheet(id))

    def exported(self, id: int) -> Path | None:
        name = self._row(id)["exported"]
        return self.folder / "matches" / Path(name).name if name else None

    def keep_file(self, id: int, match: Match) -> None:
        """`match` must be the fold of every event that the journal has of it."""
        with suppress(BadInput):
            self._keep_file(id, self._stamp(id), match)

    def _keep_file(self, id: int, stamp: str, match: Match) -> MatchFile:
        """On a full or read-only disk the copy is done without, and no picture gives way to it."""
        file = _file_of(self.sheet(id, match))
        values = (stamp, file.format, file.caution, zlib.compress(file.content), id)
        with self._mutex, suppress(sqlite3.Error):
            self._db.execute("REPLACE INTO files SELECT id, ?, ?, ?, ? FROM matches WHERE id = ?", values)
            self._written = True
        return file

    def _stamp(self, id: int) -> str:
        facts = [tuple(row) for row in self._rows(_DEPENDS_ON, id)]
        return hashlib.sha256(repr((_release(), facts)).encode()).hexdigest()[:24]


def _file_of(sheet: Sheet) -> MatchFile:
    form = best_format(sheet)
    return MatchFile(form, sheet.tag(CAUTION), match_text(sheet, form).encode())


@cache
def _release() -> str:
    """Another release may write a file otherwise."""
    from importlib.metadata import version

    return version("backgammon-companion")
