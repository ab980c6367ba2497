"""200 tables on one hub: python -m benchmarks.hub [TABLES [SECONDS]]

The hub is the real command with its own Mosquitto, on loopback, and each table has a real link to it. So that one
machine can be 200 tables, they have no referee and their journals are lists: they go through four simulated silent
matches to 5 points, with no clock, whose states are worked out beforehand. People take about 12 s for a turn, which is
a roll and a play; here it takes 1.2 s on average.

For SECONDS, each event is timed from the moment that its table publishes it until a reader of the director's stream has
a state that includes it; a browser's drawing is left out. Then the hub and its broker are killed for SECONDS while play
goes on. At the end the hub's copy of each match is compared with what was played. Memory is read from Linux's /proc.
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
from pathlib import Path
from random import Random

from companion.hub.link import Link
from companion.hub.membership import Membership
from companion.hub.store import Store
from companion.record import events as ev
from companion.record.journal import Extent
from companion.record.match import Record
from companion.record.settings import Settings
from companion.record.sheets import to_sheet
from companion.referee.view import view_of
from companion.sim.habits import CLUB
from companion.sim.players import Players
from companion.table.snapshot import Snapshot
from companion.views.roles import Role
from companion.web import state
from tests.standins.ports import free_port

EVENT_SECONDS = 0.6
PER_PROCESS = 100  # tables
STARTED = datetime.now().astimezone()
TARGET_SECONDS, TARGET_MB = 0.5, 300


def simulated_matches():
    settings = Settings(("Ann", "Bo"), 5, silent=True, tags=(("Event", "Benchmark"), ("Round", "1")))
    games = (Players(seed, settings, CLUB).moments() for seed in range(100, 104))
    return [[ev.MatchStarted(settings), *(event for moment in game for event in moment.truth)] for game in games]


class Script:
    """A match's events, each with what a table shows after it."""

    def __init__(self, events):
        self.events, self.written, self.views = events, json.loads(json.dumps(list(map(ev.event_to_json, events)))), []
        record = Record()
        for event in events:
            record.add(event)
            self.views.append(view_of(record.match, "watching", None, None, None))


def snapshot(view, id=None, count=0):
    return Snapshot(0, view, id, count, "watching", "board", False, None, (), None, {})


class ScriptedTable:
    """As much of a table and its journal as a link uses."""

    def __init__(self, folder, number, scripts, count):
        self.journal, self.folder, self._number, self._scripts = self, folder, number, scripts
        self._extents, self.times = [self._extent(1, count)], []
        self.snapshot = snapshot(self._script(1).views[count - 1], 1, count)

    def _script(self, id):
        return self._scripts[id % len(self._scripts)]

    def _extent(self, id, count):
        return Extent(id, f"{id:06}-{self._number:08x}", "table", STARTED, count)

    def step(self):
        id, count = self.snapshot.match_id, self.snapshot.count + 1
        if count > len(self._script(id).events):
            id, count = id + 1, 1
        self._extents[id - 1 :] = [self._extent(id, count)]
        self.snapshot = snapshot(self._script(id).views[count - 1], id, count)
        self.times.append(((id, count), time.monotonic()))
        self._listener(self.snapshot, (self._script(id).events[count - 1],))

    def subscribe(self, listener):
        self._listener = listener

    def call(self, job):
        job()

    def extents(self, first, last=None):
        return self._extents[first - 1 : last]

    def written(self, id, first, end):
        return self._script(id).written[first:end]

    def events(self, id):
        return self._script(id).events[: self._extents[id - 1].count]

    def sheet(self, id, match):
        return to_sheet(match)

    def offer_time(self, *_):
        pass

    def evidence(self, *_):
        pass


def play(home, codes, matches, orders):
    os.setsid()
    chance, scripts, tables = Random(min(codes)), list(map(Script, matches)), {}
    states = {id(view): state.state(snapshot(view), Role.watcher) for script in scripts for view in script.views}
    state.state = lambda now, role: states[id(now.view)]
    for number, code in codes.items():
        tables[number] = ScriptedTable(home, number, chance.sample(scripts, len(scripts)), chance.randrange(1, 250))
        Link(tables[number], Membership(code=code))
    orders.recv()
    due = sorted((time.monotonic() + chance.uniform(0, EVENT_SECONDS), number) for number in tables)
    while not orders.poll(max(due[0][0] - time.monotonic(), 0)):
        at, number = due[0]
        tables[number].step()
        heapq.heapreplace(due, (at + EVENT_SECONDS * chance.uniform(0.3, 1.7), number))
    orders.recv()
    orders.send({number: table.times for number, table in tables.items()})
    orders.send(
        {(n, one.key): table.written(one.id, 0, one.count) for n, table in tables.items() for one in table.extents(1)}
    )
    orders.poll(None)  # until the benchmark has ended


class Hub:
    def __init__(self, home, tables, broker_port):
        words = ["hub", "--port", "0", "--broker-port", str(broker_port), "--tables", str(tables)]
        environment = os.environ | {"COMPANION_HOME": str(home)}
        command = [sys.executable, "-m", "companion", *words]
        # Linux shares the processors between sessions, so it is not one among the tables' 400 threads.
        self.process = subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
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
                if line.startswith(b'data: {"age"') and (told := json.loads(line[6:]))["online"] and told["match"]:
                    self.online.add(told["table"])
                    place = int(told["match"].partition("-")[0]), int(told["version"].partition(":")[2])
                    self.shown[told["table"]].append((place, time.monotonic()))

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


def differences(store, played):
    copied = {(copy.table, copy.key): store.events(copy.id, 0, 10**9) for copy in store.copies()}
    return sum(copied.get(match) != played.get(match) for match in copied.keys() | played.keys())


def main(tables=200, seconds=60):
    matches, workers = simulated_matches(), []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home, port = Path(folder), free_port()
        with closing(Hub(home, tables, port)) as hub, closing(Store(home / "hub")) as store:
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
            end, cpu, busy = time.monotonic(), hub.cpu_seconds() - cpu, os.getloadavg()[0]
            time.sleep(3)
            shown, megabytes = hub.shown, hub.megabytes()
        time.sleep(seconds)
        with (
            closing(Hub(home, tables, port)) as hub,
            closing(Store(home / "hub")) as store,
        ):
            caught_up = wait_for(lambda: len(hub.online) == tables and all_there(store, hub.shown))
            time.sleep(10)
            published, played = {}, {}
            for _, orders in workers:
                orders.send("stop")
            for _, orders in workers:
                published |= orders.recv()
                played |= orders.recv()
            wait_for(lambda: not differences(store, played), 60)
            events, differing = sum(map(len, played.values())), differences(store, played)
            megabytes = max(megabytes, hub.megabytes())
        for process, _ in workers:
            process.kill()
    times = sorted(delays(published, shown, start, end))
    slow = times[len(times) * 99 // 100]
    print(f"{tables} tables, {len(times) / (end - start):.0f} events a second.")
    print(f"The load average was {load:.1f} before play and {busy:.1f} after.")
    print(f"On the wall: median {statistics.median(times):.2f} s, 99% {slow:.2f} s, slowest {times[-1]:.2f} s.")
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
