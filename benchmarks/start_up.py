"""How long the quick commands take from start to finish, beside a bare Python and one that loads OpenCV.

python -m benchmarks.start_up
"""

import os
import resource
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.random_sheets import random_sheet
from companion.record.files import write_match

RUNS = 15
TARGET_S = 0.3


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(folder: str, name: str, *words: str) -> float:
    """The first run is not counted: it compiles the bytecode that an installed copy comes with."""
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
    cpu, wall = [], []
    for _ in range(RUNS + 1):
        began = children_cpu(), time.perf_counter()
        done = subprocess.run([sys.executable, *words], env=env, capture_output=True)
        cpu.append(children_cpu() - began[0])
        wall.append(time.perf_counter() - began[1])
        if done.stderr:
            sys.exit(done.stderr.decode())
    print(f"{name}: cpu_s={median(cpu[1:]):.3f} wall_s={median(wall[1:]):.3f} (median of {RUNS} runs)")
    return median(cpu[1:])


def main() -> int:
    with TemporaryDirectory() as folder:
        measure(folder, "python", "-c", "pass")
        measure(folder, "python with OpenCV", "-c", "import cv2")
        sheet, game = random_sheet(2), Path(folder, "game.mat")
        write_match(replace(sheet, games=sheet.games[:1]), game)
        commands = (["--help"], ["legal", "4HPwATDgc/ABMA", "31"], ["check", str(game)])
        slowest = max(measure(folder, f"companion {words[0]}", "-m", "companion", *words) for words in commands)
    return int(slowest > TARGET_S)


if __name__ == "__main__":
    sys.exit(main())
