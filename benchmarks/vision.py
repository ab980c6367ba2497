"""How long vision takes on one thread, beside a Hough-circle reader: python -m benchmarks.vision"""

import time
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from companion.record.seating import Seating
from companion.rules import START
from companion.sim.camera import SimCamera
from companion.sim.scene import DieAt, Scene
from companion.vision.nets import PITCH, Array
from companion.vision.reading import locate, read
from companion.vision.squared import Squaring
from companion.vision.watcher import Watcher

TABLES, REPEATS = 10, 10


def hough(frame: Array, squaring: Squaring) -> None:
    """The usual way to find checkers. It reads no dice, cube or hands."""
    grey = cv2.medianBlur(cv2.cvtColor(squaring(frame), cv2.COLOR_BGR2GRAY), 3)
    cv2.HoughCircles(grey, cv2.HOUGH_GRADIENT, 1, PITCH * 0.7, param1=80, param2=16, minRadius=10, maxRadius=16)


def milliseconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    began = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - began) * 1000 / repeats


def main() -> None:
    cv2.setNumThreads(1)
    scene = Scene(Seating().layout(START), (DieAt(3, 0.7, 0.5), DieAt(5, 0.85, 0.48)))
    times = []
    for seed in range(TABLES):
        frame = SimCamera(seed).draw(scene)
        watcher, squaring = Watcher(), Squaring(locate(frame, None).geometry)
        for n in range(5):
            watcher.see(frame, n / 8)
        times.append(
            {
                "a full reading of a known board": milliseconds(partial(read, frame, squaring)),
                "Hough circles on the same board": milliseconds(partial(hough, frame, squaring)),
                "a frame in which nothing has changed": milliseconds(partial(watcher.see, frame, 1.0), 50),
                "finding the board, once": milliseconds(partial(locate, frame, None), 1),
            }
        )
    print(f"Milliseconds of CPU for a 1080p frame, over {TABLES} simulated tables")
    for name in times[0]:
        each = [table[name] for table in times]
        print(f"{name:<40}median {np.median(each):6.1f}   worst {max(each):6.1f}")


if __name__ == "__main__":
    main()
