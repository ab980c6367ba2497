"""How long an event takes to reach each of 100 viewers: python -m benchmarks.viewers

The viewers are sockets in a second process, on loopback. The time runs from the moment that the table publishes an
event to the moment that a viewer has read it. A few more viewers connect and never read. The baseline is one viewer.
"""

import asyncio
import multiprocessing
import re
import socket
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from multiprocessing.connection import Connection
from pathlib import Path

from companion.record.journal import Journal
from companion.record.settings import Settings
from companion.sim import noise
from companion.sim.players import Players, frames
from companion.sources.given import GivenSource
from companion.table.table import Table
from companion.web.server import PageServer

EVENTS = 200
DEAD = 5
SPEED = 10  # times as fast as the simulated players really play
TARGET_MS = 200
REQUEST = b"GET /api/stream?as=watcher HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"


def watch(port: int, viewers: int, report: Connection) -> None:
    async def one() -> dict[int, float]:
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
        writer.write(REQUEST)
        await reader.readuntil(b"\r\n\r\n")
        heard = {}
        while size := int(await reader.readline() or b"0", 16):
            chunk = await reader.readexactly(size + 2)
            heard |= dict.fromkeys(map(int, re.findall(rb"(?m)^id: \d+:(\d+)$", chunk)), time.monotonic())
        writer.close()
        return heard

    async def everyone() -> list[dict[int, float]]:
        return await asyncio.gather(*(one() for _ in range(viewers)))

    report.send(asyncio.run(everyone()))


def measure(viewers: int, dead: int) -> list[float]:
    """Milliseconds for each event and viewer; infinite for one that never came."""
    settings, source, sight = Settings(("Ann", "Bo"), 25), GivenSource(), noise.NoisyCamera(0, noise.NONE)
    told: dict[int, float] = {}
    with ExitStack() as stack:
        journal = stack.enter_context(Journal(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        table = stack.enter_context(Table(source, journal, settings))
        table.subscribe(
            lambda now, new: told.update(dict.fromkeys(range(now.count - len(new), now.count), time.monotonic()))
        )
        server = stack.enter_context(PageServer(table, port=0))
        reports, report = multiprocessing.Pipe(duplex=False)
        audience = multiprocessing.get_context("spawn").Process(
            target=watch, args=(server.port, viewers, report), daemon=True
        )
        audience.start()
        for _ in range(dead):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(REQUEST)
        while server.viewers < viewers + dead and audience.is_alive():
            time.sleep(0.05)
        last = 0.0
        for t, scene in frames(Players(1, settings).moments()):
            time.sleep((t - last) / SPEED)
            last = t
            source.push(sight.see(scene, t))
            table.step()
            if len(told) >= EVENTS:
                break
        time.sleep(1)
        server.close()
        expected = dict(told)
        heard = reports.recv()
    return sorted(1000 * (viewer.get(n, float("inf")) - at) for viewer in heard for n, at in expected.items())


def main() -> int:
    print(f"{'viewers':>8} {'deliveries':>11} {'median':>9} {'99th':>9} {'slowest':>9}")
    for viewers, dead in ((1, 0), (100, DEAD)):
        times = measure(viewers, dead)
        figures = (statistics.median(times), times[len(times) * 99 // 100], times[-1])
        print(f"{viewers:>8} {len(times):>11}", *(f"{figure:>6.1f} ms" for figure in figures))
    print(f"Target: every delivery within {TARGET_MS} ms. {'Met' if times[-1] <= TARGET_MS else 'Missed'}.")
    return int(times[-1] > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
