"""Whatever fails or changes during an event, each result arrives once, under the round in which it was played."""

from contextlib import ExitStack
from random import Random

import pytest

from companion.control import commands as cmd
from companion.hub.codes import parse_code
from tests.hub.room import OPENING, HubTable, Room
from tests.standins.ports import free_port
from tests.standins.waiting import eventually

DEVICES, ROUNDS, SPARE_NUMBERS = 2, 3, 3
MISHAPS_PER_ROUND = 4


class Event(ExitStack):
    def __init__(self, folder, seed):
        super().__init__()
        self.folder, self.chance, self.port = folder, Random(seed), free_port()
        self.room, self.name, self.expected, self.story = None, "Open", [], []
        self.start_hub()
        self.room.plan(event=self.name, rules={"length": 1})
        self.codes = {number: self.room.code(number) for number in range(1, DEVICES + SPARE_NUMBERS + 1)}
        self.numbers = list(range(1, DEVICES + 1))
        self.tables = [self.enter_context(HubTable(folder / str(n), self.codes[n])) for n in self.numbers]

    def start_hub(self, _=None):
        self.room = self.room or self.enter_context(Room(self.folder, broker_port=self.port))

    def stop_hub(self, _):
        if self.room:
            self.room = self.room.close()

    def restart_broker(self, _):
        if self.room:
            self.room.server.mosquitto.restart()

    def rename_event(self, _):
        if self.room:
            self.name += "!"
            self.room.plan(event=self.name)

    def change_round(self, _):
        if self.room:
            self.room.plan(round=str(self.chance.randint(1, 9)))

    def restart_table(self, device):
        table = self.tables[device]
        live = table.table.snapshot.live
        table.close()
        table = self.tables[device] = self.enter_context(HubTable(table.folder))
        if live and not table.table.snapshot.live:
            table.table.resume().result(30)

    def leave(self, device):
        self.tables[device].joining.leave()

    def join(self, device):
        self.tables[device].joining.join(parse_code(self.codes[self.numbers[device]]))

    def renumber(self, device):
        self.numbers[device] = self.chance.choice([number for number in self.codes if number not in self.numbers])
        self.join(device)

    def mishap(self, renumbering=True):
        kinds = [self.stop_hub, self.stop_hub, self.start_hub, self.restart_broker, self.rename_event]
        kinds += [self.change_round, self.restart_table, self.leave, self.join] + [self.renumber] * 2 * renumbering
        kind, device = self.chance.choice(kinds), self.chance.randrange(DEVICES)
        self.story.append(f"{kind.__name__} {device}")
        kind(device)

    def mend(self):
        self.start_hub()
        for device, table in enumerate(self.tables):
            if not table.joining.link:
                self.join(device)

    def play_round(self, round):
        """The same names meet in every round, so that nothing can be told by them."""
        self.mend()
        names = [(f"A{device}", f"B{device}") for device in range(DEVICES)]
        lines = (f"{number}: {first} v {second}" for number, (first, second) in zip(self.numbers, names, strict=True))
        pairings = self.room.pair("\n".join([f"Round {round}", *lines]))["pairings"]
        self.mishap(renumbering=False)  # while they are on their way; a pairing stays with its number
        self.mend()
        for table, pairing in zip(self.tables, pairings, strict=True):
            assert table.set_up_for(*pairing["players"]).settings.pairing == pairing["id"], self.story
            table.do(OPENING[0])
        steps = [*range(DEVICES), *[None] * MISHAPS_PER_ROUND]
        self.chance.shuffle(steps)
        for device in steps:
            if device is None:
                self.mishap()
            else:
                loser, pairing = self.chance.randrange(2), pairings[device]
                self.tables[device].do(OPENING[1], cmd.Resign(loser))
                self.expected.append((str(round), str(pairing["table"]), pairing["id"], names[device][1 - loser]))

    def results(self):
        return sorted((row["Round"], row["Table"], row["Pairing"], row["Winner"]) for row in self.room.results())


@pytest.mark.parametrize("seed", range(3))
def test_each_result_arrives_once_under_its_round(tmp_path, mosquitto, hurried, seed):
    with Event(tmp_path, seed) as event:
        for round in range(1, ROUNDS + 1):
            event.play_round(round)
        event.mend()
        for number in event.numbers:
            event.room.until(number, lambda state: state["online"] and not state["behind"])
        eventually(lambda: event.results() == sorted(event.expected), 60)
        assert {(row["Event"], row["State"]) for row in event.room.results()} == {(event.name, "finished")}
        assert event.room.waiting() == []
        assert [table.journal.last_id() for table in event.tables] == [ROUNDS] * DEVICES
