"""Kills `companion run` at random moments and resumes it: python -m benchmarks.kills [TIMES]

The rolls and plays are typed as fast as it takes them, so most kills fall within a write or an export. After each,
every announced event must be in the journal, the earlier ones unchanged, and the next run must go on from the last.
SIGKILL does not test the disk's own promise to keep what it has acknowledged, which a power cut does.
"""

import sys
import tempfile
from pathlib import Path
from random import Random

from tests.table.killing import Tally, kill_once


def main() -> None:
    chance, tally = Random(1), Tally()
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(int(sys.argv[1]) if sys.argv[1:] else 200):
            kill_once(Path(folder), chance, tally)
    print(
        f"{tally.kills} kills in {tally.matches} matches: all {tally.announced} announced events were in the journal,"
    )
    print(f"and {tally.unannounced} more that the kill had kept from being announced.")


if __name__ == "__main__":
    main()
