"""200 tables on one hub: python -m benchmarks.hub [TABLES [SECONDS]]

The hub is the real command with its own Mosquitto, on loopback. Each table has a real journal and a real link, but no
referee: it writes the events of simulated silent matches to 5 points, with no clock, one match after another. People
take about 12 s for a turn, which is a roll and a play; here it takes 1.2 s on average.

For SECONDS, each event is timed from the moment that its table publishes it until a reader of the director's stream has
a state that includes it; a browser's drawing is left out. Then the hub and its broker are killed for SECONDS while play
goes on. At the end the hub's copy of each match is compared with the table's journal. Memory is read from /proc.
"""

import heapq
import http.client
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from bisect import bisect_left
from collections import defaultdict
from contextlib import closing, suppress
from datetime import datetime
from itertools import cycle
from pathlib import Path
from random import Random

from companion.hub.joining import Joining
from companion.hub.store import Store
from companion.record import events as ev
from companion.record.journal import Journal
from companion.record.match import Record
from companion.record.settings import Settings
from companion.referee.view import view_of
from companion.sim.habits import CLUB
from companion.sim.players import Players
from companion.table.snapshot import Snapshot

EVENT_SECONDS = 0.6
PER_PROCESS = 50  # the MQTT client's select() takes no more than 1,024 open files
TARGET_SECONDS, TARGET_MB = 0.5, 300


def simulated_matches():
    settings = Settings(("Ann", "Bo"), 5, silent=True, tags=(("Event", "Benchmark"), ("Round", "1")))
    games = (Players(seed, settings, CLUB).moments() for seed in range(100, 104))
    return [[ev.MatchStarted(settings), *(event for moment in game for event in moment.truth)] for game in games]


class ScriptedTable:
    """As much of a table as its link uses."""

    def __init__(self, folder, events):
        self.journal, self._events = Journal(folder), cycle(events)
        self.journal._db.execute("PRAGMA synchronous = OFF")  # 200 tables share one disk here
        self._record, self._id, self._listener = Record(), None, lambda *_: None
        self.times = []
        self._look()

    def subscribe(self, listener):
        self._listener = listener
        return lambda: None

    def call(self, job):
        job()

    def offer_time(self, *_):
        pass

    def step(self):
        event, now = next(self._events), datetime.now().astimezone()
        if isinstance(event, ev.MatchStarted):
            self._record = Record([event])
            self._id = self.journal.add([event], self._record.match, now, "table")
        else:
            self.journal.append(self._id, self._record.add(event), [event], self._record.match, now)
        self._look()
        self.times.append(((self._id, self.snapshot.count), time.monotonic()))
        self._listener(self.snapshot, (event,))

    def _look(self):
        view, count = view_of(self._record.match, "watching", None, None, None), len(self._record.events)
        self.snapshot = Snapshot(0, view, self._id, count, "watching", "board", False, None, (), None, {})


def play(home, codes, matches, orders):
    chance, tables = Random(min(codes)), {}
    for number, code in codes.items():
        tables[number] = ScriptedTable(home / str(number), [e for m in chance.sample(matches, len(matches)) for e in m])
        for _ in range(chance.randrange(1, 200)):  # so that they are not all at the start of a match
            tables[number].step()
        Joining(tables[number], code)
    orders.recv()
    due = sorted((time.monotonic() + chance.uniform(0, EVENT_SECONDS), number) for number in tables)
    while not orders.poll(max(due[0][0] - time.monotonic(), 0)):
        at, number = due[0]
        tables[number].step()
        heapq.heapreplace(due, (at + EVENT_SECONDS * chance.uniform(0.3, 1.7), number))
    orders.send({number: table.times for number, table in tables.items()})
    time.sleep(3600)


class Hub:
    def __init__(self, home, tables, broker_port):
        words = ["hub", "--port", "0", "--broker-port", str(broker_port), "--tables", str(tables)]
        environment = os.environ | {"COMPANION_HOME": str(home)}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "companion", *words], env=environment, stdout=subprocess.PIPE, text=True
        )
        self.port = int(self.process.stdout.readline().split(":")[3].split("/")[0])
        self.codes = [self.process.stdout.readline().split()[-1] for _ in range(tables + 1)][1:]
        self.online, self.shown = set(), defaultdict(list)
        self._broker = home / "hub" / "mosquitto.pid"
        threading.Thread(target=self._read_wall, daemon=True).start()

    def _read_wall(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", "/api/stream")
        with suppress(OSError, http.client.HTTPException, ValueError):
            for line in connection.getresponse():
                if line.startswith(b'data: {"age"') and (state := json.loads(line[6:]))["online"] and state["match"]:
                    self.online.add(state["table"])
                    place = int(state["match"].partition("-")[0]), int(state["version"].partition(":")[2])
                    self.shown[state["table"]].append((place, time.monotonic()))

    def megabytes(self):
        """The peaks of the hub, Mosquitto and the process between them, added up."""
        broker = int(self._broker.read_text())
        return sum(status(pid, "VmHWM") for pid in (self.process.pid, broker, status(broker, "PPid"))) / 1024

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def close(self):
        self.process.kill()
        self.process.wait()


def status(pid, name):
    return int(Path(f"/proc/{pid}/status").read_text().split(f"\n{name}:")[1].split()[0])


def wait_for(condition, seconds=300):
    began = time.monotonic()
    while not condition() and time.monotonic() < began + seconds:
        time.sleep(0.5)
    return time.monotonic() - began


def delays(published, shown, start, end):
    for number, times in published.items():
        for place, at in times:
            if start <= at < end:
                index = bisect_left(shown[number], (place, 0))
                yield shown[number][index][1] - at if index < len(shown[number]) else float("inf")


def compare(home, store, tables):
    """How many events the tables have since joining, and how many matches differ at the hub."""
    copies, events, differing = {(copy.table, copy.key): copy.id for copy in store.copies()}, 0, 0
    for number in range(1, tables + 1):
        first = min(json.loads((home / str(number) / "hub-membership.json").read_text())["also"])
        with Journal(home / str(number)) as journal:
            for extent in journal.extents(first):
                events += extent.count
                differing += journal.written(extent.id) != store.events(copies.get((number, extent.key), 0), 0, 10**9)
    return events, differing


def main(tables=200, seconds=60):
    matches, workers = simulated_matches(), []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        with closing(Hub(home, tables, 0)) as hub, closing(Store(home / "hub")) as store:
            codes = list(enumerate(hub.codes, 1))
            for first in range(0, tables, PER_PROCESS):
                orders, theirs = multiprocessing.Pipe()
                arguments = (home, dict(codes[first : first + PER_PROCESS]), matches, theirs)
                process = multiprocessing.get_context("spawn").Process(target=play, args=arguments, daemon=True)
                process.start()
                workers.append((process, orders))
            wait_for(lambda: len(hub.online) == tables == len(store.copies()))
            for _, orders in workers:
                orders.send("play")
            start, cpu, load = time.monotonic(), hub.cpu_seconds(), os.getloadavg()[0]
            time.sleep(seconds)
            end, cpu = time.monotonic(), hub.cpu_seconds() - cpu
            time.sleep(3)
            shown, megabytes = hub.shown, hub.megabytes()
        time.sleep(seconds)
        with closing(Hub(home, tables, hub.codes[0].rpartition(":")[2])) as hub, closing(Store(home / "hub")) as store:
            caught_up = wait_for(lambda: len(hub.online) == tables and all_there(store, hub.shown))
            time.sleep(10)
            published = {}
            for _, orders in workers:
                orders.send("stop")
            for _, orders in workers:
                published |= orders.recv()
            wait_for(lambda: not compare(home, store, tables)[1], 60)
            events, differing = compare(home, store, tables)
            megabytes = max(megabytes, hub.megabytes())
        for process, _ in workers:
            process.kill()
    times = sorted(delays(published, shown, start, end))
    slow = times[len(times) * 99 // 100]
    print(f"{tables} tables, {len(times) / (end - start):.0f} events a second; the load was {load:.1f} before play.")
    print(
        f"On the wall: median {statistics.median(times):.3f} s, 99th percentile {slow:.3f} s, slowest {times[-1]:.3f} s."
    )
    print(f"The hub with its broker: {megabytes:.0f} MB at the peak. The hub used {cpu / (end - start):.0%} of a core.")
    print(f"After {seconds} s away it caught up in {caught_up:.0f} s.")
    print(f"The tables have {events:,} events, and {differing} matches differ at the hub.")
    met = slow <= TARGET_SECONDS and megabytes < TARGET_MB and not differing
    print(f"Targets: {TARGET_SECONDS} s, {TARGET_MB} MB, nothing lost. {'Met' if met else 'Missed'}.")
    return int(not met)


def all_there(store, shown):
    """Whether the hub has every event up to the first state that each table sent it."""
    have = {(copy.table, int(copy.key.partition("-")[0])): copy.count for copy in store.copies()}
    return all(have.get((number, id), 0) >= count for number, (((id, count), _), *_) in list(shown.items()))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
