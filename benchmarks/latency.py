"""From the hand leaving, or the dice landing, to the verdict: python -m benchmarks.latency [--turns N]

A simulated camera films simulated players, at a human pace, at 1080p and the default rate. The table's clock advances
by the CPU time of each step, times the slowdown, plus the time that it waits for the disk. As with a real camera, a
table that falls behind gets the newest frame. A verdict that never comes counts as infinitely late. The camera's own
delay is not counted, nor is its decoding, which has a thread of its own. The baseline is compute that costs nothing:
what remains is the waiting for a picture to come to rest. Opening rolls are left out, as who starts shows only when a
checker moves.
"""

import argparse
import math
import sys
import tempfile
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path

from companion.devices.camera import FakeCamera, Frame
from companion.devices.rig import CameraSettings
from companion.record import events as ev
from companion.record.journal import Journal
from companion.record.settings import Settings
from companion.sim.camera import SimCamera
from companion.sim.habits import Habits
from companion.sim.players import Moment, Players
from companion.sources.camera import CameraSource
from companion.table.clip_buffer import ClipBuffer
from companion.table.table import Table
from companion.table.wiring import open_watcher

FPS, LATEST = CameraSettings().fps, 4.0
TARGET, ILLEGAL_TARGET = 0.5, 0.8
VERDICTS = ("roll", "play", "throw_rejected", "illegal_play")
SETTINGS = Settings(length=25)
HABITS = Habits(human_pace=True, rates={"cock": 0.1, "on_checker": 0.05, "illegal": 0.1, "try": 0.1, "think": 0.05})


class Clock:
    """Runs only while the table works, or waits for the disk."""

    def __init__(self, slowdown: float) -> None:
        self._slowdown, self._t, self._cpu = slowdown, 0.0, time.thread_time()

    def now(self) -> float:
        return self._t + (time.thread_time() - self._cpu) * self._slowdown

    def set(self, t: float) -> None:
        self._t, self._cpu = t, time.thread_time()


def film(moments: Sequence[Moment], lens: SimCamera, clock: Clock) -> Iterator[Frame]:
    starts, number = [moment.t for moment in moments], -1
    while True:
        now = clock.now()
        number = max(number + 1, int(now * FPS))
        t = number / FPS
        if t >= moments[-1].t + moments[-1].seconds:
            return
        picture = lens.draw(moments[bisect_right(starts, t) - 1].scene)
        clock.set(max(now, t))  # drawing is not the table's work
        yield Frame(picture, t)


def some_play(seed: int, turns: int) -> list[Moment]:
    players, moments = Players(seed, SETTINGS, HABITS), []
    for moment in players.moments():
        if players.turns > turns + 1:
            break
        moments.append(moment)
    return moments


def delays(seed: int, turns: int, slowdown: float) -> dict[str, list[float]]:
    moments, lens, clock = some_play(seed, turns), SimCamera(seed, plain=True), Clock(slowdown)
    said: list[tuple[float, ev.Event]] = []

    class TimedJournal(Journal):
        def append(self, *args, **more):
            t, began = clock.now(), time.perf_counter()
            cpu = time.thread_time()
            super().append(*args, **more)
            clock.set(t + time.perf_counter() - began + (time.thread_time() - cpu) * max(slowdown - 1, 0))

    with tempfile.TemporaryDirectory() as folder, TimedJournal(Path(folder)) as journal:
        source = CameraSource(FakeCamera(film(moments, lens, clock)), open_watcher(None, lens.corners))
        with Table(source, journal, SETTINGS, clips=ClipBuffer()) as table:
            table.subscribe(lambda _, events: said.extend((clock.now(), event) for event in events))
            clock.set(0.0)
            table.run()
    found: dict[str, list[float]] = {kind: [] for kind in VERDICTS}
    opening = True
    for true in (event for moment in moments for event in moment.truth if event.t < moments[-1].t - LATEST):
        if true.type in VERDICTS and not (opening and true.type == "roll") and not getattr(true, "mark", None):
            same = (
                at - true.t
                for at, event in said
                if (event.type, getattr(event, "player", None)) == (true.type, true.player)
            )
            found[true.type].append(max(next((late for late in same if -1 < late < LATEST), math.inf), 0.0))
        opening = true.type == "game_start" or (opening and true.type != "roll")
    return found


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1] if values else math.nan


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=30, help="on each table")
    parser.add_argument("--tables", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0, help="of the first table")
    parser.add_argument("--slowdowns", type=float, nargs="+", default=[0, 1, 9], help="9 stands for a Pi 4")
    args = parser.parse_args()
    print(f"{'slowdown':<10} {'verdicts':>8} {'missed':>6} {'median':>8} {'95th':>8}   95th of", *VERDICTS)
    met = True
    for slowdown in args.slowdowns:
        tables = [delays(seed, args.turns, slowdown) for seed in range(args.seed, args.seed + args.tables)]
        kinds = [[late for table in tables for late in table[kind]] for kind in VERDICTS]
        every = [late for kind in kinds for late in kind]
        met &= percentile(every, 0.95) <= TARGET and not percentile(kinds[-1], 0.95) > ILLEGAL_TARGET
        print(
            f"{slowdown:<10g} {len(every):>8} {every.count(math.inf):>6}",
            f"{percentile(every, 0.5):>6.2f} s {percentile(every, 0.95):>6.2f} s          ",
            *(f"{percentile(kind, 0.95):.2f}" for kind in kinds),
            flush=True,
        )
    print(f"Target: {TARGET} s, and {ILLEGAL_TARGET} s for an illegal play. {'Met' if met else 'Missed'}.")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
