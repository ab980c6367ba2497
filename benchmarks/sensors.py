"""How well the sensor decoder counts, on simulated boards with only the guided calibration.

python -m benchmarks.sensors [--boards N] [--turns N]
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from random import Random

import numpy as np

from calibration.sensors_board import SENSORS
from companion.rules import BAR, START, Position, game_value, legal_plays
from companion.sensors.reader import SensorReader
from companion.sighting import CHECKERS, Layout
from companion.sim.magnets import SimSensors
from companion.sim.scene import Scene

CONDITIONS = {
    "up to 6 mm out of place": {},
    "6 mm, a quarter of the rows nudged each turn": {"nudged": 0.25},
    "6 mm, twice the noise": {"noise": 0.06},
    "6 mm, 0.05 mT of drift since calibration": {"drift": 0.05},
    "6 mm, sensors 0.5 mm high or low": {"gain": 0.08},
    "up to 9 mm out of place": {"slack": 9.0},
}
SURE = 1e-3
READINGS = 8  # half a second. A point that is still hidden after that counts as wrong


def layouts(seed: int) -> Iterator[Layout]:
    """The position after each turn of random games. These build taller stacks than people do."""
    random = Random(seed)
    while True:
        position, light_moves = START, True
        while not game_value(position.flipped()):
            yield layout_of(position if light_moves else position.flipped())
            plays = legal_plays(position, (random.randint(1, 6), random.randint(1, 6)))
            position = (random.choice(plays).result if plays else position).flipped()
            light_moves = not light_moves


def layout_of(position: Position) -> Layout:
    points = [position.mover[point] - position.other[BAR - point] for point in range(1, BAR)]
    return Layout((*points[12:], *points[11::-1]), (position.other[BAR], position.mover[BAR]))


def measure(boards: int, turns: int, slack=6.0, noise=0.03, nudged=0.0, drift=0.0, gain=0.0) -> Counter[str]:
    tally: Counter[str] = Counter()
    for seed in range(boards):
        random = np.random.default_rng([seed, 1])
        board = SimSensors(seed, noise=noise)
        board.gains *= random.normal(1, gain, SENSORS)
        decoder, clock = SensorReader(board.calibrated()), count(0, 1.0)
        board.slack = slack
        board.offsets += random.normal(0, drift, SENSORS)
        for layout in islice(layouts(seed), turns):
            board.set_out(layout)
            for place in np.flatnonzero(random.random(24) < nudged):
                board.nudge(place)
            readings = [board.read(Scene(layout), next(clock)) for _ in range(READINGS)]
            started = time.process_time()
            sighting = [decoder.see(reading) for reading in readings][-1]
            tally["seconds"] += time.process_time() - started
            truth, seen = np.array(layout.places), sighting.likeliest()
            right = (np.clip(seen.places, -5, 5) == np.clip(truth, -5, 5)) & ~sighting.hidden
            tall = abs(truth) >= 5
            tally.update(
                turns=1,
                right=right.sum(),
                whole=int(right.all()),
                sure_and_wrong=(sighting.places[range(24), truth + CHECKERS] < SURE).sum(),
                tall=tall.sum(),
                tall_right=(seen.places == truth)[tall].sum(),
                bar_used=int(any(layout.bar)),
                bar_right=int(any(layout.bar) and seen.bar == layout.bar),
                complaints=int(bool(decoder.problems())),
            )
    return tally


def flips_reported(boards: int, turns: int) -> float:
    """Turns over one checker on a random point, at a random stage of a game."""
    reported = 0
    for seed in range(boards):
        random, board, clock = Random(seed), SimSensors(seed), count(0, 1.0)
        decoder = SensorReader(board.calibrated())
        for layout in islice(layouts(seed), random.randint(1, turns)):
            for _ in range(READINGS):
                decoder.see(board.read(Scene(layout), next(clock)))
        board.flip(random.choice(np.flatnonzero(layout.places).tolist()))
        for _ in range(READINGS):
            decoder.see(board.read(Scene(layout), next(clock)))
        reported += any("upside down" in problem for problem in decoder.problems())
    return reported / boards


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=25)
    parser.add_argument("--turns", type=int, default=200)
    options = parser.parse_args()
    print(f"{options.boards} simulated boards, {options.turns} positions each. Counts are capped at five.")
    print("| Checkers | Points right | Whole boards | Sure and wrong | Stacks exact | Bar, if used | False reports |")
    print("|---|---|---|---|---|---|---|")
    for name, condition in CONDITIONS.items():
        tally = measure(options.boards, options.turns, **condition)
        turns = tally["turns"]
        print(
            f"| {name} | {tally['right'] / turns / 24:.3%} | {tally['whole'] / turns:.1%} "
            f"| {tally['sure_and_wrong']} of {turns * 24} | {tally['tall_right'] / tally['tall']:.1%} "
            f"| {tally['bar_right'] / tally['bar_used']:.1%} | {tally['complaints'] / turns:.2%} |",
            flush=True,
        )
    print(
        f"A flipped checker is reported on {flips_reported(3 * options.boards, 90):.0%} of {3 * options.boards} boards"
    )
    print(f"CPU time for one reading: {tally['seconds'] / turns / READINGS * 1000:.2f} ms")


if __name__ == "__main__":
    main()
