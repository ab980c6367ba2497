"""What it costs to transcribe videos: python -m benchmarks.transcribing VIDEO... [--beside CHECKOUT] [OPTIONS]

The baseline is OpenCV reading every frame. Each figure is the CPU time of a whole process, with its start-up and the
search for the board, and its peak memory (Linux). The processes for one video run at the same time, so that a busy
machine slows them alike. With --beside, another checkout of the project, such as the last release, runs with them.

With --cores it gives the time on the clock instead, held to one core and then to two. That needs an idle machine.
A folder may then stand for a video, and is transcribed as a queue.

With --minutes, each video is first cut or repeated to that length. With --as, it is encoded again as a phone records:
with noise, a key frame each second, and 16 Mbit/s for 1080p at 30 frames a second. Both need the ffmpeg program.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent.parent
DECODE = "import sys, cv2\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"

X264 = "-c:v libx264 -preset veryfast"
KINDS = {  # frames a second, the height, Mbit/s, and the encoder
    "phone": (30, 1080, 16, f"{X264} -bf 3"),
    "no-b-frames": (30, 1080, 16, f"{X264} -bf 0"),
    "60fps": (60, 1080, 24, f"{X264} -bf 3"),
    "4k": (30, 2160, 45, f"{X264} -bf 3"),
    "hevc": (30, 1080, 8, "-c:v libx265 -preset ultrafast -x265-params log-level=error"),
}


class Cost(NamedTuple):
    cpu: float
    clock: float
    megabytes: float


def run(checkout: Path, *words: object) -> Cost:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as said:
        command, began = [sys.executable, *map(str, words)], time.monotonic()
        paths = os.pathsep.join([str(checkout.resolve()), os.environ.get("PYTHONPATH", "")])
        environment = os.environ | {"COMPANION_HOME": home, "PYTHONPATH": paths}
        with subprocess.Popen(command, cwd=home, env=environment, stdout=said, stderr=said) as process:
            _, status, used = os.wait4(process.pid, 0)
        said.seek(0)
        if "Traceback" in (text := said.read()) or os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(text)
    return Cost(used.ru_utime + used.ru_stime, time.monotonic() - began, used.ru_maxrss * 1024 / 1e6)


def remade(video: Path, kind: str | None, minutes: float | None) -> Path:
    """Encoding is slow, so the result is kept in the temporary folder."""
    if not (kind or minutes):
        return video
    made = Path(tempfile.gettempdir(), f"{video.stem}-{kind or 'copy'}-{minutes or 'all'}.mp4")
    if not made.exists():
        source = ["-stream_loop", "-1", "-i", video, "-t", str(60 * minutes)] if minutes else ["-i", video]
        how = "-c copy"
        if kind:
            fps, height, rate, encoder = KINDS[kind]
            how = f"-vf fps={fps},scale=-2:{height},noise=alls=6:allf=t {encoder} -b:v {rate}M -g {fps}"
        part = made.with_suffix(".part.mp4")
        subprocess.run(["ffmpeg", "-v", "error", "-y", *source, *how.split(), part], check=True)
        part.rename(made)
    return made


def transcribe(checkout: Path, video: Path) -> Cost:
    return run(checkout, "-m", "companion", "transcribe", video.resolve(), "-o", "out" if video.is_dir() else "out.mat")


def beside_decoding(video: Path, checkouts: list[Path]) -> None:
    with ThreadPoolExecutor(1 + len(checkouts)) as pool:
        decoding = pool.submit(run, HERE, "-c", DECODE, video.resolve())
        costs = list(pool.map(transcribe, checkouts, [video] * len(checkouts)))
    baseline = decoding.result().cpu
    print(f"{video.name}: decoding takes {baseline:.1f} s")
    for checkout, cost in zip(checkouts, costs, strict=True):
        print(f"  {cost.cpu / baseline:.2f} times that ({cost.cpu:.1f} s) and {cost.megabytes:.0f} MB in {checkout}")


def on_two_cores(video: Path, checkouts: list[Path]) -> None:
    cores = sorted(os.sched_getaffinity(0))
    for checkout in checkouts:
        seconds = []
        for count in (1, 2):
            os.sched_setaffinity(0, cores[:count])
            seconds.append(transcribe(checkout, video).clock)
        one, two = seconds
        print(f"{video.name}: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast in {checkout}")
    os.sched_setaffinity(0, cores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--beside", type=Path, action="append", default=[])
    parser.add_argument("--cores", action="store_true")
    parser.add_argument("--as", dest="kind", choices=KINDS)
    parser.add_argument("--minutes", type=float)
    args = parser.parse_args()
    measure = on_two_cores if args.cores else beside_decoding
    for video in args.videos:
        measure(remade(video, args.kind, args.minutes), [HERE, *args.beside])
        sys.stdout.flush()


if __name__ == "__main__":
    main()
