"""The CPU time of transcribing videos, beside that of only decoding them: python -m benchmarks.transcribing VIDEO...

Each is a whole process, start-up included, held to one core where the system allows it. The board is found without
help, unless a VIDEO.json beside the video has "corners" and --corners is given.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

TARGET = 1.5
DECODE = "import sys, cv2\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"


def cpu_seconds(*words: object, home: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"COMPANION_HOME": home}
    done = subprocess.run([sys.executable, *map(str, words)], env=environment, capture_output=True, text=True)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        sys.exit(done.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def corner_option(video: Path) -> str:
    corners = json.loads(video.with_suffix(".json").read_text())["corners"]
    return "--corners=" + ",".join(str(value) for corner in corners for value in corner)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--corners", action="store_true")
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    decoding = transcribing = 0.0
    print(f"{'':<24} {'decoding':>10} {'transcribing':>13} {'ratio':>6}")
    for video in args.videos:
        with tempfile.TemporaryDirectory() as home:
            baseline = cpu_seconds("-c", DECODE, video, home=home)
            options = [corner_option(video)] if args.corners else []
            ours = cpu_seconds("-m", "companion", "transcribe", video, *options, home=home)
        print(f"{video.name:<24} {baseline:>8.1f} s {ours:>11.1f} s {ours / baseline:>6.2f}", flush=True)
        decoding, transcribing = decoding + baseline, transcribing + ours
    ratio = transcribing / decoding
    print(f"In all {ratio:.2f} times. Target: at most {TARGET:g}. {'Met' if ratio <= TARGET else 'Missed'}.")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
