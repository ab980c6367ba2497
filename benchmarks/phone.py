"""What a phone's page sends, and how late the table has it: python -m benchmarks.phone [SEED]

Chromium's fake camera shows a simulated game on a plain board in real time, at 1080p with fresh noise in every frame.
The page sends over HTTPS through a relay on loopback, which counts the bytes and plays the part of a slower network.
The delay runs from when a picture that will stay is put before the camera to when the table has it.
"""

import os
import socket
import statistics
import sys
import tempfile
import threading
import time
from contextlib import suppress
from itertools import cycle, groupby
from pathlib import Path
from socketserver import ThreadingTCPServer

import cv2
import numpy as np

from benchmarks.sensor_games import plays
from companion.sim.camera import SimCamera
from companion.sim.habits import Habits
from companion.sim.players import frames
from tests.standins.browser_camera import PhoneTable, SteppedFilm, alike, short_game, thumbnail
from tests.standins.waiting import eventually

FPS, NOISE, STILL_SECONDS = 10, 2.5, 15
NETWORKS = {"loopback": (np.inf, 0.0), "20 Mbit/s, 10 ms": (20e6, 0.01), "2 Mbit/s, 50 ms": (2e6, 0.05)}


class Relay(ThreadingTCPServer):
    daemon_threads, block_on_close = True, False

    def __init__(self, port: int, bits_a_second: float, round_trip: float) -> None:
        def carry(source: socket.socket, target: socket.socket, up: bool) -> None:
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with suppress(OSError):
                while data := source.recv(65536):
                    self.sent += up * len(data)
                    time.sleep(8 * len(data) / bits_a_second if up else round_trip)
                    target.sendall(data)
            with suppress(OSError):
                target.shutdown(socket.SHUT_RDWR)

        def connect(phone: socket.socket, *_: object) -> None:
            self.connections += 1
            with socket.create_connection(("127.0.0.1", port)) as table:
                threading.Thread(target=carry, args=(table, phone, False), daemon=True).start()
                carry(phone, table, True)

        super().__init__(("127.0.0.1", 0), connect)
        self.sent, self.connections, self.port = 0, 0, self.server_address[1]
        threading.Thread(target=self.serve_forever, daemon=True).start()


def measure(runs: list[tuple[bytes, int]], network: tuple[float, float], folder: Path):
    chance = np.random.default_rng(0)
    noises = cycle([chance.normal(0, NOISE, (1080, 1920)).astype(np.int8) for _ in range(5)])
    with PhoneTable(folder) as rig:
        camera, arrived, shown = rig.table.source.phone, [], []
        put = camera._newest.put
        camera._newest.put = lambda frame: (put(frame), arrived.append((frame.t, thumbnail(frame.picture))))
        film = SteppedFilm(folder / "film.y4m", cv2.imdecode(runs[0][0], cv2.IMREAD_COLOR))
        relay, phone = Relay(rig.server.secure_port, *network), rig.phone(film.path)
        phone.grant_permissions(["camera"])
        phone.new_page().goto(rig.url.replace(f":{rig.server.secure_port}/", f":{relay.port}/"))
        eventually(lambda: rig.table.snapshot.status == "watching", 60)

        def play(runs: list[tuple[bytes, int]]) -> float:
            began = due = time.monotonic()
            before = relay.sent
            for jpeg, count in runs:
                picture = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
                planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
                for n in range(count):
                    noisy = planes.copy()
                    noisy[:1080] = cv2.add(planes[:1080], next(noises), dtype=cv2.CV_8U)
                    time.sleep(max(due - time.monotonic(), 0))
                    film.show_planes(noisy)
                    if n == 0 and count >= FPS / 2:
                        shown.append((time.monotonic(), thumbnail(picture)))
                    due += 1 / FPS
            return 8e-6 * (relay.sent - before) / (time.monotonic() - began)

        still = play([(runs[0][0], STILL_SECONDS * FPS)])
        shown.clear()
        began, count = time.monotonic(), len(arrived)
        playing = play([*runs[1:], (runs[-1][0], 3 * FPS)])
        rate = (len(arrived) - count) / (time.monotonic() - began)
        match, calls = rig.table.snapshot.match, [event.type for event in rig.events]
    delays = [
        next((t - since for t, got in arrived if since < t < since + 5 and alike(got, picture)), np.inf)
        for since, picture in shown[:-1]
    ]
    return still, playing, rate, sorted(delays), match, calls


def main() -> None:
    seed = int(sys.argv[1]) if sys.argv[1:] else 11
    players, moments = short_game(seed, {2: "cock", 3: "illegal", 9: "double_pass"}, Habits(human_pace=True))
    lens, truth = SimCamera(seed, plain=True), plays(players.match)
    scenes = groupby(scene for _, scene in frames(moments, FPS))
    runs = [(cv2.imencode(".jpg", lens.draw(scene))[1], len(list(run))) for scene, run in scenes]
    print(f"{moments[-1].t:.0f} s of play, with one void throw and one illegal play.")
    for name, network in NETWORKS.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["COMPANION_HOME"] = folder
            still, playing, rate, delays, match, calls = measure(runs, network, Path(folder))
        seen = [delay for delay in delays if delay < np.inf]
        print(
            f"{name:<17} still {still:.2f} Mbit/s, in play {playing:.2f} Mbit/s at {rate:.1f} frames a second; "
            f"delay median {statistics.median(seen):.2f} s, slowest {seen[-1]:.2f} s, "
            f"{len(seen)} of {len(delays)} seen; "
            f"{(plays(match) & truth).total()} of {truth.total()} plays right, "
            f"{calls.count('throw_rejected')} void and {calls.count('illegal_play')} illegal called",
            flush=True,
        )


if __name__ == "__main__":
    main()
