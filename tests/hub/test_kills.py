"""The real commands, with the broker, the hub and a table killed in turn in the middle of a match."""

import io
import os
import re
import signal
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack, closing, suppress
from random import Random

import httpx

from companion.hub.store import Store
from companion.record.journal import Journal
from companion.record.match import Match
from companion.record.settings import Settings
from tests.standins.ports import free_port
from tests.standins.waiting import eventually
from tests.table.killing import typed_lines

NAMES = {1: ("Ann", "Bo"), 2: ("Cy", "Di")}


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 5):
        return True
    return False


class Evening(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.port, self.broker_port = folder, free_port(), free_port()
        self.http = self.enter_context(
            httpx.Client(base_url=f"http://127.0.0.1:{self.port}/api/", timeout=60, trust_env=False)
        )
        self.tables, self.chance = {}, Random(4)

    def companion(self, home, *words, **pipes):
        environment = os.environ | {"COMPANION_HOME": str(self.folder / home)}
        command = [sys.executable, "-m", "companion", *map(str, words)]
        process = self.enter_context(subprocess.Popen(command, env=environment, bufsize=0, **pipes))
        self.callback(process.kill)
        return process

    def start_hub(self):
        words = ("--port", self.port, "--broker-port", self.broker_port, "--tables", 2)
        self.hub = self.companion("hub", "hub", *words, stdout=subprocess.PIPE)
        said = b"".join(self.hub.stdout.readline() for _ in range(4)).decode()
        return re.findall(r"--hub (\S+)", said)

    def start_table(self, number, *words):
        run = ("run", "--camera", "none", "--no-page", "--resume", *words)
        self.tables[number] = self.companion(str(number), *run, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)

    def written(self, number):
        with Journal(self.folder / str(number)) as journal:
            return {extent.key: journal.written(extent.id) for extent in journal.extents(1)}

    def copied(self, number):
        with closing(Store(self.folder / "hub" / "hub")) as store:
            return {copy.key: store.events(copy.id, 0, 10**6) for copy in store.copies() if copy.table == number}

    def match(self, number):
        with Journal(self.folder / str(number)) as journal:
            return journal.match(1) if journal.has(1) else Match(Settings(NAMES[number]))

    def type(self, number, lines, then):
        self.tables[number].stdin.write(lines)
        eventually(lambda: then(self.match(number)), 120)

    def play(self, turns=4):
        for number in self.tables:
            wanted = turns_of(match := self.match(number)) + turns
            self.type(number, typed_lines(match, self.chance, turns), lambda now, n=wanted: turns_of(now) == n)

    def catch_up(self):
        eventually(lambda: all(self.copied(number) == self.written(number) for number in self.tables), 120)


def turns_of(match):
    return sum(len(game.turns) for game in match.games)


def test_the_hub_ends_with_the_tables_match_files_whatever_is_killed(tmp_path, mosquitto):
    with Evening(tmp_path) as evening:
        codes = evening.start_hub()
        for number, code in enumerate(codes, 1):
            Journal(tmp_path / str(number)).close()
            evening.start_table(number, "--hub", code, "--names", ",".join(NAMES[number]), "--length", 5)
        evening.play()
        evening.catch_up()

        pid_file = tmp_path / "hub" / "hub" / "mosquitto.pid"
        os.kill(broker := int(pid_file.read_text()), signal.SIGKILL)
        evening.play()
        evening.catch_up()
        assert int(pid_file.read_text()) != broker

        evening.hub.kill()
        eventually(lambda: not is_listening(evening.broker_port))  # its broker goes with it
        evening.play()
        turns = turns_of(evening.match(1))
        evening.type(1, b"undo\n", lambda match: turns_of(match) < turns)
        evening.play()
        assert evening.copied(1) != evening.written(1)

        evening.tables[1].kill()  # with events that the hub has never had
        evening.tables[1].wait()
        assert evening.start_hub() == codes
        evening.start_table(1)
        for score in ((0, 3), (0, 6)):
            evening.play()
            for number, (loser, _) in NAMES.items():
                evening.type(number, f"resign {loser} backgammon\n".encode(), lambda now, to=score: now.score == to)
        evening.catch_up()

        assert any(event["type"] == "undo" for events in evening.copied(1).values() for event in events)
        with zipfile.ZipFile(io.BytesIO(evening.http.get("results.zip").content)) as archive:
            assert len(archive.namelist()) == 3
            for number, process in evening.tables.items():
                process.terminate()
                assert process.wait(60) == 0
                (own,) = (tmp_path / str(number) / "matches").iterdir()
                (name,) = (name for name in archive.namelist() if name.startswith(f"table-{number}_"))
                assert archive.read(name) == own.read_bytes()


def test_a_table_that_is_stopped_tells_the_hub_what_it_wrote_last(tmp_path, mosquitto):
    with Evening(tmp_path) as evening:
        code, _ = evening.start_hub()
        Journal(tmp_path / "1").close()
        evening.start_table(1, "--hub", code, "--names", "Ann,Bo", "--length", 5, "--clock")
        evening.play()
        evening.catch_up()
        evening.tables[1].terminate()
        assert evening.tables[1].wait(60) == 0
        assert evening.match(1).clock.stopped == "restart"
        evening.catch_up()
