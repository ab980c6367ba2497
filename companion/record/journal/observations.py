"""A match's observations, read as they are asked for: a correction needs a few of a long session's many."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from typing import overload


class StoredObservations(Sequence[bytes]):
    """`unsaved` follow those of the journal. `refresh` takes in what has been stored since."""

    def __init__(self, rows: Callable[..., list[sqlite3.Row]], match: int) -> None:
        self._rows, self._match = rows, match
        self._ids: list[int] = []
        self.refresh()

    def refresh(self, unsaved: Sequence[bytes] = ()) -> None:
        query = "SELECT json_group_array(id) FROM observations WHERE match = ? AND id > ?"
        self._ids += sorted(json.loads(self._rows(query, self._match, self._ids[-1] if self._ids else 0)[0][0]))
        self._unsaved = unsaved

    def __len__(self) -> int:
        return len(self._ids) + len(self._unsaved)

    def __iter__(self) -> Iterator[bytes]:
        return map(self.__getitem__, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> bytes: ...

    @overload
    def __getitem__(self, index: slice) -> list[bytes]: ...

    def __getitem__(self, index: int | slice) -> bytes | list[bytes]:
        wanted = range(len(self))[index]
        if isinstance(wanted, range):
            return [self[each] for each in wanted]
        if wanted >= len(self._ids):
            return self._unsaved[wanted - len(self._ids)]
        return bytes(self._rows("SELECT body FROM observations WHERE id = ?", self._ids[wanted])[0][0])
