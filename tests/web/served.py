"""A real table and its page on loopback, with simulated players who move only when told."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from companion.control.commands import Command
from companion.control.referee import Outcome
from companion.devices.camera import Frame
from companion.record.events import Event
from companion.record.journal import Journal
from companion.sighting import Doubt, Sighting
from companion.sim import noise
from companion.sim.players import Players, frames
from companion.sim.scene import Scene
from companion.sources.given import GivenSource
from companion.sources.source import NOTHING, Source
from companion.table.table import Table
from companion.views.roles import Role
from companion.web.server import PageServer


class ServedTable(ExitStack):
    def __init__(self, folder: Path, source: Source | None = None) -> None:
        super().__init__()
        if source is None:
            source = GivenSource()
            source.frame = Frame(np.full((90, 160, 3), 90, np.uint8), 0)
        self.source = source
        self.journal = self.enter_context(Journal(folder))
        self.table = self.enter_context(Table(source, self.journal))
        self.events: list[Event] = []
        self.table.subscribe(lambda _, events: self.events.extend(events))
        self._frames: Iterator[tuple[float, Scene]] = iter(())
        self._sight = noise.NoisyCamera(0, noise.NONE)
        self._stepping, self._done = threading.Lock(), threading.Event()
        stepper = threading.Thread(target=self._take_commands, daemon=True)
        stepper.start()
        self.callback(stepper.join)
        self.callback(self._done.set)
        self.server = self.enter_context(PageServer(self.table, port=0))
        self.url = self.server.url

    def _take_commands(self) -> None:
        while not self._done.wait(0.01):
            with self._stepping:
                self.table.step()

    def do(self, *commands: Command) -> None:
        for command in commands:
            self.table.submit(command).result(30)

    def address(self, role: Role) -> str:
        return f"{self.url}join/{self.server._site.keys.of(role)}"

    def seat(self, players: Players) -> None:
        self._frames = frames(players.moments())

    def see(self, sighting: Sighting) -> Outcome:
        """As a referee does, so that the referee's test tables can play here."""
        with self._stepping:
            self.source.push(sighting)
            self.table.step()
        return Outcome()

    def doubts(self) -> list[Doubt]:
        """The table has passed them to its own source already."""
        return []

    def until(self, kind: type[Event], then: Callable[[Scene], None] = lambda _: None) -> Event:
        """Let the players go on until the referee announces such an event. `then` gets each scene first."""
        heard = len(self.events)
        for t, scene in self._frames:
            then(scene)
            self.see(self._sight.see(scene, t))
            if found := [event for event in self.events[heard:] if isinstance(event, kind)]:
                return found[0]
        raise AssertionError(f"the match ended with no {kind.__name__}")

    def lose_camera(self) -> None:
        """As a camera that has gone, it gives sightings of nothing."""
        self.source.lost = "The camera was unplugged."
        for tick in range(100):
            self.see(replace(NOTHING, t=1000 + tick / 10))

    def reopen(self) -> None:
        self.server = self.enter_context(PageServer(self.table, port=self.server.port))
