"""Single pictures of simulated tables that no net was trained on: python -m benchmarks.random_tables [TABLES]"""

import sys
from collections import Counter

import cv2
import numpy as np

from companion.errors import BadInput
from companion.record.seating import Seating
from companion.rules import START, legal_results
from companion.sighting import LIES, Layout
from companion.sim.camera import SimCamera
from companion.sim.scene import DieAt, Scene
from companion.vision.photo import Photo


def some_layout(rng: np.random.Generator) -> Layout:
    position = START
    for _ in range(rng.integers(30)):
        results = sorted(legal_results(position, (int(rng.integers(1, 7)), int(rng.integers(1, 7)))))
        position = results[rng.integers(len(results))].flipped()
    return Seating().layout(position)


def main() -> None:
    cv2.setNumThreads(1)
    tables, count = int(sys.argv[1]) if sys.argv[1:] else 100, Counter[str]()
    for seed in range(1000, 1000 + tables):
        rng, lie = np.random.default_rng(seed), LIES[max(seed % 6 - 2, 0)]
        layout, values = some_layout(rng), rng.integers(1, 7, 2).tolist()
        first = DieAt(values[0], 0.5 if lie == "off_board" else 0.25, rng.uniform(0.2, 0.8), lie, rng.uniform(0, 90))
        second = DieAt(values[1], rng.uniform(0.6, 0.95), rng.uniform(0.3, 0.7), spin=rng.uniform(0, 90))
        count["valid" if lie == "valid" else "void"] += 1
        try:
            photo = Photo.of(SimCamera(seed).draw(Scene(layout, (first, second))))
        except BadInput:
            continue
        wrong = {n for n in range(24) if photo.layout.places[n] != layout.places[n]}
        count.update(found=1, points=24 - len(wrong))
        wrong |= {24} if photo.layout.bar != layout.bar else set()
        count.update(exact=int(not wrong), silent=int(bool(wrong - set(photo.unsure))))
        rejected = photo.throw in LIES[1:]
        if lie == "valid":
            read = sorted(die.value for _, die in photo.reading.dice if die.presence > 0.5 and die.lie != "off_board")
            count.update(rolls=int(read == sorted(values)), valid_rejected=int(rejected))
        else:
            count.update(void_rejected=int(rejected), void_accepted=int(photo.throw == "valid"))
    print(f"{tables} simulated tables, corners not given: {count['found']} found")
    print(f"points right: {count['points'] / 24 / tables:.2%}")
    print(f"pictures wholly right: {count['exact']}; with a wrong place that was not flagged: {count['silent']}")
    print(f"{count['valid']} valid throws: {count['rolls']} read rightly, {count['valid_rejected']} rejected")
    print(f"{count['void']} void throws: {count['void_rejected']} rejected, {count['void_accepted']} accepted")


if __name__ == "__main__":
    main()
