"""The time to find all legal plays of a position, beside bgsage's C++ if that is installed. One thread, CPU time.

python -m benchmarks.legal_plays [POSITIONS.jsonl]

Each line of the file has a "position_id" and "dice". Without one, the positions are those of random games.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.random_sheets import random_sheet
from companion.record.sheet import Turn, facing
from companion.rules import BAR, Position, Roll, from_position_id, legal_plays, plays

TARGET_MS = 0.5


def cases_from(path: Path | None) -> list[tuple[Position, Roll]]:
    if path:
        lines = map(json.loads, path.read_text().splitlines())
        return [(from_position_id(line["position_id"]), tuple(line["dice"])) for line in lines]
    steps = (step for seed in range(20) for game in random_sheet(seed).games for step in game.steps())
    return [(facing(s.before, s.entry.player), s.entry.roll) for s in steps if isinstance(s.entry, Turn)]


def uncached(position: Position, roll: Roll) -> Sequence[object]:
    plays._search.cache_clear()
    return legal_plays(position, roll)


def as_bgsage_board(position: Position) -> list[int]:
    points = (position.mover[point] - position.other[BAR - point] for point in range(1, BAR))
    return [position.other[BAR], *points, position.mover[BAR]]


def measure(name: str, find: Callable[..., Sequence[object]], cases: Sequence[tuple[object, ...]]) -> float:
    runs = []
    for _ in range(3):
        began = time.process_time()
        found = sum(len(find(*case)) for case in cases)
        runs.append(1000 * (time.process_time() - began) / len(cases))
    print(f"{name}: positions={len(cases)} plays={found} mean_ms={sorted(runs)[1]:.3f} (median of 3 runs)")
    return sorted(runs)[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("positions", nargs="?", type=Path)
    cases = cases_from(parser.parse_args().positions)
    ours = measure("companion", uncached, cases)
    try:
        from bgsage.board import possible_moves
    except ImportError:
        print("bgsage: not installed (pip install -e '.[benchmarks]')")
    else:
        measure("bgsage", possible_moves, [(as_bgsage_board(position), *roll) for position, roll in cases])
    return int(ours > TARGET_MS)


if __name__ == "__main__":
    raise SystemExit(main())
