"""Valid and void throws on simulated tables: python -m benchmarks.throws [--tables 100] [--seed 5000]

Each table has 40 valid throws, a third of them with a die touching a checker, a wall or its partner, and 10 void ones:
tilted by 20° or more, on a checker, or on the bar or frame. Every other table is ornate, under a leaning, noisy camera.
To save time five throws lie on the board at once. A throw is called void if either die's verdict is, as in
`companion read`. The referee asks for more certainty, so those given 95% are counted too.
"""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Iterator

import cv2
import numpy as np

from companion.devices.camera import Frame
from companion.record.seating import Seating
from companion.rules import START, legal_results
from companion.sighting import LIES, Layout, SeenDie, Sighting
from companion.sim.camera import SimCamera
from companion.sim.draw.filming import Conditions
from companion.sim.scene import DieAt, Scene
from companion.vision.photo import verdict
from companion.vision.watcher import Watcher

SIZE = (1340, 1080)  # the part of a 1080p frame that holds the board
PICTURES = 10
SURELY_VOID = 0.95


def some_layout(rng: np.random.Generator) -> Layout:
    position = START
    for _ in range(rng.integers(30)):
        results = sorted(legal_results(position, (int(rng.integers(1, 7)), int(rng.integers(1, 7)))))
        position = results[rng.integers(len(results))].flipped()
    return Seating().layout(position)


def five_throws(rng: np.random.Generator) -> list[DieAt]:
    """A void throw, and then four valid ones."""
    dice = []
    for n in range(10):
        lie = LIES[rng.choice([1, 1, 2, 3])] if n == 0 else "valid"
        x = rng.choice([-0.02, 0.5, 1.02]) if lie == "off_board" else rng.uniform(0.03, 0.43) + 0.54 * rng.integers(2)
        touching = n % 2 == 1 and rng.random() < 1 / 3
        dice.append(DieAt(int(rng.integers(1, 7)), x, rng.uniform(0.1, 0.9), lie, rng.uniform(0, 90), n // 2, touching))
    return dice


def seen_at(sighting: Sighting, spots: list[tuple[float, float]]) -> list[SeenDie | None]:
    """The die seen at each spot, pairing the nearest first."""
    dice = [die for die in sighting.dice or () if die.presence > 0.5]
    seen: list[SeenDie | None] = [None] * len(spots)
    pairs = [(math.dist((die.x, die.y), spot), n, die) for die in dice for n, spot in enumerate(spots)]
    for apart, n, die in sorted(pairs, key=lambda pair: pair[0]):
        if apart < 0.05 and seen[n] is None and die not in seen:
            seen[n] = die
    return seen


def table(seed: int) -> Iterator[tuple[list[DieAt], list[SeenDie | None]]]:
    rng = np.random.default_rng(seed)
    conditions = Conditions(textured=True, lean=rng.uniform(0, 30), noise=3) if seed % 2 else Conditions()
    camera, t = SimCamera(seed, SIZE, conditions=conditions), 0.0
    watcher = Watcher(corners=camera.corners)

    def show(scene: Scene) -> Sighting:
        nonlocal t
        frame = camera.draw(scene, t)
        for n in range(8):
            t += 0.2
            sighting = watcher.see(Frame(frame, t))
            if n >= 2 and sighting.clear:
                break
        return sighting

    for picture in range(PICTURES):
        if picture % 5 == 0:
            layout = some_layout(rng)
            show(Scene(layout))
        dice = five_throws(rng)
        seen = seen_at(show(Scene(layout, tuple(dice))), [camera.spot(die) for die in dice])
        for n in range(0, len(dice), 2):
            yield dice[n : n + 2], seen[n : n + 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seed", type=int, default=5000, help="of the first table")
    parser.add_argument("--false-calls", type=float, default=np.inf, help="fail if more valid throws are called void")
    parser.add_argument("--called", type=float, default=0, help="fail if a lower percentage of void throws are")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    valid, void = Counter[str](), Counter[str]()
    for seed in range(args.seed, args.seed + args.tables):
        for thrown, seen in table(seed):
            verdicts = [verdict(die) if die else "unseen" for die in seen]
            called = any(each in LIES[1:] for each in verdicts)
            outcome = "called void" if called else "a die unseen" if None in seen else min(verdicts)
            count = valid if thrown[0].lie == "valid" else void
            count[outcome] += 1
            count["surely void"] += any(die is not None and 1 - die.lies[0] > SURELY_VOID for die in seen)
            if called != (count is void):
                print(f"table {seed}: {[(die.lie, die.touching) for die in thrown]} was seen as {verdicts}", flush=True)
            count["a face misread"] += count is valid and any(
                die and die.value != true.value for die, true in zip(seen, thrown, strict=True)
            )
    throws = args.tables * PICTURES
    for name, count, total in (("valid", valid, 4 * throws), ("void", void, throws)):
        print(f"{total} {name} throws:", ", ".join(f"{outcome} {n}" for outcome, n in sorted((+count).items())))
    if valid["called void"] > args.false_calls or 100 * void["called void"] / throws < args.called:
        sys.exit("short of the floor")


if __name__ == "__main__":
    main()
