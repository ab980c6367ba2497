"""What release 2 stored and said. In `release2`, table 1 changed its number to 2 in the middle of its second match."""

import csv
import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from companion.control import commands as cmd
from companion.hub import protocol as p
from companion.hub.codes import parse_code
from companion.hub.membership import FILE, Membership, from_format_1
from companion.hub.stored import load
from companion.record.files import parse_match
from tests.hub.room import ILLEGAL, OPENING, HubTable, Room
from tests.standins.ports import free_port
from tests.standins.waiting import eventually

HERE = Path(__file__).parent
SAID = [json.loads(line) for line in (HERE / "release2" / "messages.jsonl").read_text().splitlines()]


def test_what_the_first_version_stored_still_opens(tmp_path, mosquitto):
    shutil.copytree(HERE / "version1", tmp_path, dirs_exist_ok=True)
    with Room(tmp_path) as room:
        assert [(row["Event"], row["Winner"]) for row in room.results()] == [("Club night", "Bo")]
        assert parse_match(room.http.get(f"matches/{room.shown(1)['match']}/file").content).winner == 1
        assert room.shown(1)["next"]["players"] == ["Cy", "Di"]
    membership = load(Membership, tmp_path / "table1" / FILE, from_format_1)
    assert (membership.code, membership.pairing.settings["players"]) == ("1-bbbb-bbbb-bbbb@127.0.0.1", ["Cy", "Di"])


def test_an_event_of_release_2_goes_on_and_its_table_rejoins_by_tls_with_the_code_that_it_has(
    tmp_path, mosquitto, hurried
):
    shutil.copytree(HERE / "release2", tmp_path, dirs_exist_ok=True)
    port, stored = free_port(), json.loads((tmp_path / "table" / FILE).read_text())
    code = f"{stored['code'].rpartition(':')[0]}:{port}"
    (tmp_path / "table" / FILE).write_text(json.dumps(stored | {"code": code}))
    then = list(csv.DictReader((tmp_path / "results.csv").read_text(encoding="utf-8-sig").splitlines()))
    Room(tmp_path, broker_port=port).close()  # the second start finds it upgraded
    with Room(tmp_path, broker_port=port) as room, HubTable(tmp_path / "table", code) as table:
        now = [{name: row[name] for name in then[0]} for row in room.results()]
        assert now == [then[0], then[1] | {"State": "superseded"}, then[1]]  # one match, where it had two
        assert [(one["round"], one["players"]) for one in room.waiting()] == [
            ("2", ["Eve", "Flo"]),
            ("3", ["Gus", "Hal"]),
        ]
        assert [call["kind"] for call in room.shown(1)["calls"]] == ["illegal_stood"]  # the other was dismissed
        room.until(2, lambda state: state["online"])
        eventually(lambda: load(Membership, table.folder / FILE, from_format_1).code == room.code(2))
        if not table.table.snapshot.live:
            table.table.resume().result(30)
        table.do(cmd.Concede(0))
        table.set_up_for("Gus", "Hal")
        eventually(lambda: room.results()[-1]["Winner"])
        counted = [row for row in room.results() if row["State"] != "superseded"]
        assert [(row["Round"], row["Winner"], bool(row["Pairing"])) for row in counted] == [
            ("1", "Bo", True),
            ("2", "Di", True),
        ]


@pytest.mark.parametrize(
    ("old", "new"),
    [("@hub.local:2000", "{}@hub.local:2001"), ("@club:1883", "mqtt://{}@club"), ("@[::1]", "{}@[::1]")],
)
def test_a_code_of_release_2_is_given_the_port_and_the_form_of_today(old, new):
    assert from_format_1({"code": f"1-bbbb-bbbb-bbbb{old}", "after": 0}).code == new.format("1-bbbb-bbbb-bbbb")


def test_a_program_that_speaks_as_a_table_of_release_2_is_understood(room):
    account = parse_code(room.code(1)).account
    table = room.subscriber(account.user, account.password)
    eventually(lambda: any(topic == p.EVENT and json.loads(said)["online"] for topic, said in list(table.heard)))
    for message in SAID:
        if message["topic"].startswith(p.from_table(1, "")):
            assert table.publish(message["topic"], message["payload"]) == "Success"
    wanted = [("Spring Open", "1", "Bo", "ruling"), ("Spring Open", "2", "", "")]
    eventually(lambda: [(r["Event"], r["Round"], r["Winner"], r["Forfeit"]) for r in room.results()] == wanted)


def keys(data, path=""):
    if isinstance(data, list):
        return {key for item in data for key in keys(item, path)}
    inner = data.items() if isinstance(data, dict) else ()
    return {path, *(key for name, value in inner for key in keys(value, f"{path}/{name}"))}


def keys_by_topic(messages):
    """Of table 1 and the event. The keys of events are left out: they are the journal's, which has versions."""
    found = {
        key
        for topic, payload in messages
        if payload and "/2/" not in topic and not topic.endswith(("/2", "/3", "index"))
        for key in keys(json.loads(payload), topic)
    }
    return {key for key in found if "/events/events/" not in key}


def test_every_key_of_release_2_is_still_on_its_topic(room):
    listener, table = room.subscriber("hub", room.hub.tournament.secrets[0]), room.seat(1)

    def hear(topic, text):
        """Only the newest state is passed on, so each must be heard before the next takes its place."""
        eventually(lambda: any(on == topic and text in payload for on, payload in list(listener.heard)))

    room.pair("Round 1\n1: Ann v Bo")
    hear(p.public(1), b'"next":{')
    table.set_up_for("Ann", "Bo")
    table.do(*OPENING)
    hear(p.public(1), b'"trail":[{')
    table.do(ILLEGAL)
    assert room.rule(1, room.in_step(1, table)["version"], type="forfeit", player=0).is_success

    then = keys_by_topic((message["topic"], message["payload"]) for message in SAID)
    assert len(then) > 150
    with suppress(AssertionError):  # the next line names the keys that never came
        eventually(lambda: then <= keys_by_topic(list(listener.heard)))
    assert then - keys_by_topic(list(listener.heard)) == set()
