"""How long `companion export --all` takes: python -m benchmarks.exporting FOLDER [MATCHES]

The match files in the folder are added to an empty journal, over and over until it has so many matches (2,000).
The command then runs as a process of its own, and its CPU time and the time by the clock are printed.
It runs a second time without the journal's copies of the files, as it does once after an upgrade.
"""

import os
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.errors import BadInput
from companion.record.files import read_match
from companion.record.journal import Journal
from companion.record.match import fold
from companion.record.sheets import from_sheet


def fill(home: Path, folder: Path, count: int) -> float:
    """Gives the mean number of turns in a match."""
    read = []
    for path in sorted(folder.iterdir())[:count]:
        with suppress(BadInput):
            events = from_sheet(read_match(path))
            read.append((events, fold(events)))
    chosen = list(islice(cycle(read), count))
    with Journal(home) as journal:
        for events, match in chosen:
            journal.add(events, match, datetime(2025, 3, 14, tzinfo=UTC), "import")
    return sum(len(game.turns) for _, match in chosen for game in match.games) / count


def export(home: Path, output: Path) -> str:
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "companion", "export", "--all", "-o", output]
    subprocess.run(command, env=os.environ | {"COMPANION_HOME": str(home)}, cwd=home, capture_output=True, check=True)
    after, waited = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - began
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"files={len(list(output.iterdir()))} cpu_s={cpu:.1f} wall_s={waited:.1f}"


def main() -> None:
    count = int(sys.argv[2]) if sys.argv[2:] else 2000
    with TemporaryDirectory() as name:
        home = Path(name, "home")
        print(f"turns_a_match={fill(home, Path(sys.argv[1]), count):.0f}")
        print("as imported:", export(home, Path(name, "files")), flush=True)
        with closing(sqlite3.connect(home / "journal.sqlite", isolation_level=None)) as database:
            if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'files'").fetchall():
                database.execute("DELETE FROM files")
                print("with no copies:", export(home, Path(name, "again")))


if __name__ == "__main__":
    main()
