"""A live table's memory, with page and hub, over ten evenings: python -m benchmarks.memory [--drawn N] (Linux)

An evening is 900 turns of 7-point matches, about three hours. To keep the run short, only the first turns of each are
drawn (1080p, in another process) and read by the real vision; for the rest the simulator makes the sightings. The
frames are decoded from JPEG on a thread of their own, as a Pi's camera has it. Drawn pictures compress better than a
camera's, so those in the clip buffer are padded until it is full. A clip is saved each evening. One viewer follows the
event stream, and fetches the camera's picture and the newest match as a page does. The page keeps the last hour for
delayed viewers, so it is given the simulated time. The hub and its Mosquitto are other processes, and are not counted.
"""

import argparse
import multiprocessing
import re
import sys
import tempfile
import threading
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from companion.devices.camera import FakeCamera, Frame
from companion.hub.joining import Joining
from companion.record.journal import Journal
from companion.record.settings import Settings
from companion.sim import noise
from companion.sim.habits import CLUB
from companion.sim.players import Players, frames
from companion.sources.camera import CameraSource
from companion.table.clip_buffer import MOST_BYTES, ClipBuffer, jpeg
from companion.table.table import Table
from companion.table.wiring import open_watcher
from companion.web.feed import Feed
from companion.web.server import PageServer

EVENINGS, TURNS, FPS = 10, 900, 5
TARGET_MB, FLAT_MB = 300, 15
SIZE, PADDING = (1920, 1080), 6
SETTINGS = Settings(("Ann", "Bo"), 7)
LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def megabytes(kind: str) -> float:
    return int(re.findall(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def draw(pipe: Connection) -> None:
    from companion.sim.camera import SimCamera

    lens = SimCamera(0, SIZE, plain=True)
    pipe.send(lens.corners)
    while True:
        pipe.send_bytes(cv2.imencode(".jpg", lens.draw(pipe.recv()), [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes())


def run_hub(pipe: Connection, folder: Path) -> None:
    from companion.hub.server import HubServer

    with HubServer(folder, port=0, broker_port=0) as server:
        pipe.send(str(server.site.code(1)))
        pipe.recv()


class MixedSource(CameraSource):
    """Real vision while `drawn`, and the simulator's sightings otherwise."""

    def __init__(self, pipe: Connection) -> None:
        self.drawn, self.scene, self.t = True, None, 0.0
        self._pipe, self._noisy = pipe, noise.NoisyCamera(0)
        super().__init__(FakeCamera(self._frames()), open_watcher(None, pipe.recv()))

    def _frames(self) -> Iterator[Frame]:
        scene, camera, newest = None, ThreadPoolExecutor(1), None
        while True:
            if self.scene is not scene:
                scene = self.scene
                self._pipe.send(scene)
                decode = partial(cv2.imdecode, np.frombuffer(self._pipe.recv_bytes(), np.uint8), cv2.IMREAD_COLOR)
            this, newest = newest or camera.submit(decode), camera.submit(decode)  # one frame waits while one is read
            yield Frame(this.result(), self.t)

    def look(self, wait):
        if self.drawn:
            return super().look(wait)
        self.frame, self._t = None, self.t
        return self._noisy.see(self.scene, self.t)


def follow(url: str) -> None:
    with suppress(OSError), LOCAL.open(f"{url}api/stream") as stream:
        while stream.read(4096):
            pass


def play_an_evening(table: Table, source: MixedSource, url: str, evening: int, drawn: int) -> int:
    turns = 0
    while turns < TURNS:
        players, began = Players(100 * evening + turns, SETTINGS, CLUB), source.t + 1
        table.start(SETTINGS)
        for t, source.scene in frames(players.moments(), FPS):
            was_drawn, source.drawn, source.t = source.drawn, turns + players.turns <= drawn, began + t
            if was_drawn and not source.drawn:
                table.save_clip()
            table.step()
            if source.drawn and t % 2 == 0:
                LOCAL.open(f"{url}api/camera/picture").read()
        LOCAL.open(f"{url}api/matches/{table.snapshot.match_id}").read()
        turns += players.turns
    return turns


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drawn", type=int, default=12, help="turns of each evening that go through vision")
    parser.add_argument("--evenings", type=int, default=EVENINGS, choices=range(2, 101), metavar="N")
    args = parser.parse_args()
    pipe, far_end = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=draw, args=(far_end,), daemon=True).start()
    with ExitStack() as stack:
        journal = stack.enter_context(Journal(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        source = MixedSource(pipe)
        table = stack.enter_context(Table(source, journal, SETTINGS, clips=ClipBuffer()))
        hub_pipe, hub_end = multiprocessing.Pipe()
        hub = multiprocessing.get_context("spawn").Process(target=run_hub, args=(hub_end, journal.folder / "hub"))
        hub.start()
        stack.callback(hub.join)
        stack.callback(hub_pipe.send, "stop")
        stack.enter_context(Joining(table, hub_pipe.recv()))
        stack.enter_context(patch("companion.web.server.Feed", partial(Feed, clock=lambda: source.t)))
        stack.enter_context(patch("companion.table.clip_buffer.jpeg", lambda *picture: jpeg(*picture) * PADDING))
        url = stack.enter_context(PageServer(table, port=0)).url
        threading.Thread(target=follow, args=(url,), daemon=True).start()
        print(f"{'at rest':<10} {megabytes('VmRSS'):>6.0f} MB")
        resident, turns = [], 0
        for evening in range(1, args.evenings + 1):
            turns += play_an_evening(table, source, url, evening, args.drawn)
            resident.append(megabytes("VmRSS"))
            print(
                f"evening {evening:<2} {resident[-1]:>6.0f} MB, peak {megabytes('VmHWM'):.0f} MB, {turns} turns",
                flush=True,
            )
        buffered = min(path.stat().st_size for path in journal.folder.glob("clips/*.zip"))
    peak, growth = megabytes("VmHWM"), resident[-1] - resident[1]
    met = peak <= TARGET_MB and buffered > 0.7 * MOST_BYTES and growth <= FLAT_MB
    print(
        f"Peak {peak:.0f} MB, and the smallest clip had {buffered / 1e6:.0f} of the buffer's {MOST_BYTES / 1e6:.0f} MB."
    )
    print(f"{growth:+.0f} MB from the second evening to the last.")
    print(f"Target: {TARGET_MB} MB, and flat to within {FLAT_MB} MB. {'Met' if met else 'Missed'}.")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
