"""`companion demo --tables`: simulated players at real tables, joined to a real hub through Mosquitto."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.cli.terminal.session import open_in_browser, stopping
from companion.control.commands import EndTurn
from companion.errors import BadInput
from companion.hub import results
from companion.hub.joining import Joining
from companion.hub.pairings import Pairing
from companion.hub.server import HubServer
from companion.hub.tournament import FILE, USUAL_RULES, Tournament
from companion.language import Language
from companion.record import events as ev
from companion.record.journal import Journal
from companion.sim.camera import SimCamera
from companion.sim.noise import NoisyCamera
from companion.sim.players import Moment, Players, frames
from companion.sim.scene import Scene
from companion.sources.given import GivenSource
from companion.table.clip_buffer import jpeg
from companion.table.snapshot import Snapshot
from companion.table.table import Table
from companion.views.roles import is_alert

FPS = 5
PATIENCE_SECONDS = 120.0
LINGER_SECONDS = 3.0
RULES = replace(USUAL_RULES, length=3, clock=True, delay=2)
NAMES = "Ada Ben Cleo Dara Emre Farah Goran Hana Ivo Juno Kofi Lena Mina Nils Omar Pia".split()  # noqa: SIM905
INCIDENTS = ("illegal", "cock", "illegal_stands", "unseen_dice")


def name(player: int) -> str:
    return f"{NAMES[player % len(NAMES)]} {'BCDFGHKLMNPRSTVW'[(5 * player + player // len(NAMES)) % 16]}."


class SimulatedTable(ExitStack):
    """The referee is given sightings, since no machine could draw and read so many films. Only faults are drawn."""

    def __init__(self, number: int, folder: Path, code: str, lens: SimCamera) -> None:
        super().__init__()
        self._number, self._lens, self._sight = number, lens, NoisyCamera(number)
        self._source = GivenSource()
        self._scene: Scene | None = None
        self._frames: Iterator[tuple[float, Scene]] | None = None
        self.table = self.enter_context(Table(self._source, self.enter_context(Journal(folder))))
        self.table.subscribe(self._keep_pictures)
        self.enter_context(Joining(self.table, code))
        self.done = False

    def step(self) -> None:
        """The players sit down when their pairing has come, and wait while the director has paused them."""
        match = self.table.snapshot.match
        if self._frames is None and match.settings.pairing:
            self._frames = frames(
                self._pressing(Players(self._number, match.settings, script=self._script()).moments()), FPS
            )
        if self._frames and not (match.paused or self.done):
            if not match.over and (frame := next(self._frames, None)):
                self._scene = frame[1]
                self._source.push(self._sight.see(frame[1], frame[0]))
            else:
                self.done = True
        self.table.step()

    def _pressing(self, moments: Iterator[Moment]) -> Iterator[Moment]:
        """The players press the clock when a play or a cube action is done."""
        for moment in moments:
            for event in moment.truth:
                if isinstance(event, ev.Played | ev.Doubled | ev.Took):
                    self.table.submit(EndTurn(player=event.player))
            yield moment

    def _script(self) -> dict[int, str]:
        first = 3 + 2 * (self._number % 7)
        faults = {turn: INCIDENTS[(self._number + n) % len(INCIDENTS)] for n, turn in enumerate(range(first, 60, 13))}
        doubles = {first + 5: "double_take"} | dict.fromkeys(range(first + 18, 200, 9), "double_pass")
        return faults | doubles

    def _keep_pictures(self, snapshot: Snapshot, events: tuple[ev.Event, ...]) -> None:
        for number, event in enumerate(events, snapshot.count - len(events)):
            if is_alert(event) and self._scene and snapshot.match_id:
                self.table.journal.keep_evidence(snapshot.match_id, number, jpeg(self._lens.draw(self._scene), 80))


def pair_first_round(home: Path, event: str, tables: int) -> None:
    tournament = Tournament()
    tournament.set_rules(RULES)
    tournament.rename_event(event)
    tournament.go_to(tournament.round_named("1", tournament.event))
    tournament.book([Pairing(n + 1, (name(2 * n), name(2 * n + 1))) for n in range(tables)])
    tournament.save(home / FILE)


def demo_tournament(
    tables: int, speed: float, port: int | None, lan: bool, browser: bool, output: Path | None, language: Language
) -> None:
    stop = threading.Event()
    with ExitStack() as stack:
        stack.enter_context(stopping(stop.set))
        home = Path(stack.enter_context(TemporaryDirectory(prefix="companion-demo-")))
        pair_first_round(home, "Demonstration Open", tables)
        server = stack.enter_context(HubServer(home, port, lan, broker_port=0, language=language))
        print(f"A simulated round of silent matches at {tables} table{'s' * (tables > 1)}.")
        print(server.welcome(), flush=True)
        if browser:
            open_in_browser(f"{server.url}wall")
        lens, room = SimCamera(0, (640, 360), plain=True), []
        for number in range(1, tables + 1):
            code = str(server.site.code(number, "127.0.0.1"))
            room.append(stack.enter_context(SimulatedTable(number, home / str(number), code, lens)))
        _play(room, speed, stop)
        if not stop.is_set():
            _await_hub(server, room)
        played = server.hub.results
        print("\nThe results:\n\n" + results.results_csv(played).decode("utf-8-sig").replace("\r", ""), flush=True)
        if output:
            output.write_bytes(results.results_zip(server.hub.store, played))
            print(f"Wrote {output}")
        if sys.stdout.isatty() and server.site.viewers and not stop.is_set():
            print("The wall stays up. Close it, or press Ctrl-C.")
            seen = time.monotonic()
            while not stop.wait(0.1) and time.monotonic() - seen < LINGER_SECONDS:
                seen = time.monotonic() if server.site.viewers else seen
                for one in room:
                    one.table.step()


def _play(room: list[SimulatedTable], speed: float, stop: threading.Event) -> None:
    began = time.monotonic()
    for frame in count():
        for one in room:
            one.step()
        if stop.is_set() or all(one.done for one in room):
            return
        playing = any(one.table.snapshot.live and not one.table.snapshot.match.paused for one in room)
        if speed:
            stop.wait(max(began + frame / FPS / speed - time.monotonic(), 0))
        elif not playing:
            stop.wait(0.01)


def _await_hub(server: HubServer, room: list[SimulatedTable]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    written = sum(extent.count for one in room for extent in one.table.journal.extents(1))
    while sum(copy.count for copy in server.hub.store.copies()) < written or len(server.hub.tournament.filings) < len(
        room
    ):
        if time.monotonic() > deadline:
            raise BadInput(f"the hub did not get every match: {' '.join(server.hub.troubles)}")
        time.sleep(0.1)
