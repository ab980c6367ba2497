"""Vision and the referee on simulated club play, through drawn pictures of random tables.

Run as `python -m benchmarks.drawn_turns [TURNS] [--tables N]`. The corners are given and there is no profile.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import cv2

from benchmarks.marking import club_players, mark, summary, until
from companion.record.events import Event
from companion.referee.referee import Referee
from companion.sighting import Sighting
from companion.sim.camera import SimCamera
from companion.sim.players import frames
from companion.vision.watcher import Watcher

FPS = 8


def watch(seed: int, turns: int, referee: Referee, truth: list[Event]) -> Iterator[Sighting]:
    camera = SimCamera(seed)
    watcher = Watcher(corners=camera.corners)
    for t, scene in frames(until(club_players(seed), turns, truth), FPS):
        sighting = watcher.see(camera.draw(scene), t)
        outcome = referee.see(sighting)
        if outcome.unlearn:
            watcher.unlearn()
        if outcome.confirmed:
            watcher.confirm(outcome.confirmed)
        yield sighting
    referee.finish(t)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("turns", type=int, nargs="?", default=2000)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seed", type=int, default=2000, help="of the first table")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    count: Counter[str] = Counter()
    with suppress(KeyboardInterrupt):  # Ctrl-C gives the figures so far
        for seed in range(args.seed, args.seed + args.tables):
            referee, truth = Referee(), list[Event]()
            for _ in watch(seed, args.turns // args.tables, referee, truth):
                pass
            faults: list[str] = []
            here = mark(truth, referee, lambda what, t, faults=faults: faults.append(f"{what} at {t:.0f} s"))
            print(
                f"table {seed}: {here['plays right']} of {here['plays']} plays right", *faults[:8], sep="; ", flush=True
            )
            count += here
    print(summary(count))
    print(f"CPU time, with the drawing: {time.process_time() / count['plays']:.2f} s a turn")


if __name__ == "__main__":
    main()
