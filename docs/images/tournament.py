"""The director's wall in a simulated round, as `companion demo --tables` plays it."""

import time
from contextlib import ExitStack
from pathlib import Path

from companion.cli.demo_tournament import SimulatedTable, pair_first_round
from companion.hub.server import HubServer
from companion.sim.camera import SimCamera
from docs.images.screenshots import chromium, open_page, save, screenshot
from tests.standins.waiting import eventually

TABLES, FRAMES = 4, 340


def make(folder: Path) -> None:
    pair_first_round(folder, "Spring Open", TABLES)
    with ExitStack() as stack:
        hub = stack.enter_context(HubServer(folder, 0, False, broker_port=0))
        lens, room = SimCamera(0, (640, 360), plain=True), []
        for number in range(1, TABLES + 1):
            code = str(hub.site.code(number, "127.0.0.1"))
            room.append(stack.enter_context(SimulatedTable(number, folder / str(number), code, lens)))

        def all_paired() -> bool:
            for one in room:
                one.table.step()
            return all(one.table.snapshot.match.settings.pairing for one in room)

        eventually(all_paired, 120)
        for _ in range(FRAMES):
            for one in room:
                one.step()
        wall = open_page(stack.enter_context(chromium()), f"{hub.url}wall", (1280, 800))
        wall.get_by_alt_text("What table").first.wait_for()
        time.sleep(3)  # for the last reports to reach the hub
        save(screenshot(wall), "wall.jpg")
