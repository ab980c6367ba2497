"""A director's evening, through the hub's API, with real tables and the real Mosquitto."""

import asyncio
import io
import json
import re
import shutil
import ssl
import threading
import zipfile
from dataclasses import replace

import httpx
import pytest

from companion.control import commands as cmd
from companion.hub import link, server
from companion.hub.codes import parse_broker, parse_code
from companion.hub.joining import Joining
from companion.hub.membership import FILE as MEMBERSHIP
from companion.hub.routes import event, results, tables
from companion.hub.tiles import SHARED_CODE
from companion.language import ENGLISH
from companion.record.files import parse_match
from companion.record.settings import Settings
from tests.hub.room import ILLEGAL, MATCH, HubTable, Room
from tests.standins.ports import free_port
from tests.standins.waiting import eventually

ONE_POINT = replace(MATCH, length=1)


def copied(room, number, table):
    def same():
        copies = {copy.key: copy for copy in room.hub.store.copies() if copy.table == number and not copy.superseded}
        own = {extent.key: table.journal.written(extent.id) for extent in table.journal.extents(1)}
        return own == {key: room.hub.store.events(copy.id, 0, 10**6) for key, copy in copies.items()}

    return eventually(same, 60)


def test_a_ruling_is_obeyed_as_the_directors_and_a_late_one_does_nothing(room):
    table = room.seat(1)
    table.begin()
    seen = room.in_step(1, table)["version"]
    assert room.rule(1, seen, type="pause").is_success
    assert table.table.snapshot.match.paused
    assert table.journal.events(1)[-1].by == "director"
    count = table.table.snapshot.count
    for command in ({"type": "undo"}, {"type": "delete", "number": count - 2}):
        late = room.rule(1, seen, **command)
        assert (late.status_code, late.json()["code"], table.table.snapshot.count) == (409, "outdated", count)
    refused = room.rule(1, room.in_step(1, table)["version"], type="let_stand")
    assert (refused.status_code, refused.json()["error"]) == (
        400,
        "there is no illegal play or void throw to let stand",
    )
    table.close()
    room.until(1, lambda state: not state["online"])
    assert "offline" in room.rule(1, seen, type="pause").json()["error"]


def stood(state):
    return [call for call in state["calls"] if call["kind"] == "illegal_stood"]


def test_a_fault_that_stood_waits_on_the_list_until_it_is_dismissed_or_corrected(room):
    table = room.seat(1)
    table.begin()
    table.do(ILLEGAL, cmd.EnterPlay("13/8 13/11", (5, 2), 1), replace(ILLEGAL, moves="13/8 13/10"))
    table.do(cmd.EnterPlay("13/8 13/11", (5, 2), 1))
    first, second = stood(room.in_step(1, table))
    assert first["text"].startswith("Game 1: Ann's 6-5: 13/9 13/7.")
    assert "Nearest legal play" in first["text"]
    assert room.http.delete(f"matches/{table.key}/calls/{first['number']}").is_success
    assert [call["number"] for call in stood(room.shown(1))] == [second["number"]]
    table.do(cmd.Correct(second["number"], moves="13/2"))
    room.until(1, lambda state: not stood(state))


def test_corrections_to_a_past_match_reach_the_hub_from_either_end(room, monkeypatch):
    monkeypatch.setattr(link, "BATCH", 3)
    table = room.seat(1)
    table.begin(ONE_POINT)
    table.do(cmd.Resign(0))
    past, play = table.key, table.table.snapshot.match.games[0].turns[0].number
    table.begin()
    table.table.correct(1, cmd.Correct(play, moves="24/20")).result(30)
    copied(room, 1, table)
    version = f"{past}:{len(table.journal.events(1))}"
    assert room.rule(1, version, type="correct", number=play, moves="13/9").is_success
    assert room.rule(1, version, type="correct", number=play, moves="24/20").status_code == 409
    copied(room, 1, table)
    text = room.http.get(f"matches/{past}/file").content
    assert b"13/10 10/9" in text or b"13/9" in text
    assert text == table.journal.exported(1).read_bytes()


def test_only_matches_since_joining_are_sent_and_the_one_in_play(room):
    table = room.enter_context(HubTable(room.folder / "table"))
    table.begin(Settings(("Private", "Game"), 1))
    table.do(cmd.Resign(0))
    table.begin()
    page = table.page()
    assert (
        httpx.post(f"{page}api/hub", json={"code": room.code(4).upper()}, timeout=60, trust_env=False).json()["table"]
        == 4
    )
    assert [(row["Table"], row["Player 1"]) for row in eventually(lambda: room.results())] == [("4", "Ann")]


def test_joining_by_the_page_names_a_wrong_code_and_is_the_directors_alone(room):
    table = room.seat(1)
    with httpx.Client(base_url=table.page(), trust_env=False, timeout=60) as page:
        wrong = page.post("api/hub", json={"code": "2" + room.code(1)[1:]})
        assert (wrong.status_code, "refuses the password of table2" in wrong.json()["error"]) == (400, True)
        assert page.post("api/hub?as=player", json={"code": room.code(2)}).status_code == 403
        assert page.delete("api/hub?as=player").status_code == 403
        assert page.get("api/hub").json()["table"] == 1
        assert room.code(1).split("@")[0] not in page.get("api/hub").text
        assert page.delete("api/hub").json() == {"table": None}
    room.until(1, lambda state: not state["online"])
    assert parse_code(room.code(1)).secret[:4] + "-" not in (table.folder / MEMBERSHIP).read_text()


def test_a_damaged_membership_does_not_keep_a_table_from_playing(tmp_path):
    (tmp_path / MEMBERSHIP).write_text('{"format": 1, "co')
    with HubTable(tmp_path) as table:
        table.begin()
        assert table.joining.status() == {"table": None}


def test_results_keep_names_as_text_and_files_get_the_event_and_the_round(room):
    room.plan(event="Open", round="Round 4")
    table = room.seat(1)
    table.begin(Settings(("=1+1", '../Zoë "Z"; @x'), 1))
    table.do(cmd.Resign(1))
    copied(room, 1, table)
    (row,) = room.results(event="Open")
    assert list(row.values())[:10] == ["Open", "4", "1", "'=1+1", '../Zoë "Z"; @x', "1", "0", "1", "'=1+1", "finished"]
    assert room.results(event="Another") == []
    with zipfile.ZipFile(io.BytesIO(room.http.get("results.zip").content)) as archive:
        assert archive.namelist() == ["results.csv", "round-4_table-1_1-1_Zoë-Z-x_1.mat"]
        tags = dict(parse_match(archive.read(archive.namelist()[1])).tags)
    assert (tags["Event"], tags["Round"]) == ("Open", "4")


@pytest.mark.parametrize("more", [0, 3], ids=["shorter", "longer"])
def test_a_journal_that_was_put_back_wins_and_the_hubs_old_copy_is_kept(room, more):
    table = room.seat(1)
    table.begin()
    table.close()
    shutil.copytree(table.folder, room.folder / "backup")
    with HubTable(table.folder) as table:
        table.table.resume().result(30)
        table.do(cmd.EnterPlay("24/13", (6, 5), 0))
        copied(room, 1, table)
    with HubTable(room.folder / "backup") as table:
        table.joining.close()
        table.table.resume().result(30)
        table.do(*[cmd.Pause(True), cmd.Pause(False)] * more)
        with Joining(table.table):
            copied(room, 1, table)
    assert [row["State"] for row in room.results()] == ["superseded", "open"]


def test_what_a_full_disk_refused_is_fetched_again(room):
    table = room.seat(1)
    table.begin()
    copied(room, 1, table)
    with room.hub.store._open() as db:
        db.execute("PRAGMA max_page_count = 1")  # no more than it has
    table.do(*[cmd.Pause(True), cmd.Pause(False)] * 60)
    eventually(lambda: "disk is full" in "".join(room.hub.troubles))
    with room.hub.store._open() as db:
        db.execute("PRAGMA max_page_count = 100000")
    copied(room, 1, table)


def test_two_devices_with_one_code_are_reported(room):
    room.seat(1)
    room.enter_context(HubTable(room.folder / "twin", room.code(1)))
    room.until(1, lambda state: SHARED_CODE in state["troubles"])


def first_state(room, **query):
    with room.http.stream("GET", "stream", params=query) as stream:
        lines = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))
        return next(lines), next(lines)


def test_a_viewer_is_counted_only_while_it_watches(room):
    with room.http.stream("GET", "stream"):
        assert room.server.site.viewers == 1
    eventually(lambda: room.server.site.viewers == 0)


def test_a_watcher_gets_the_public_state_no_sooner_than_the_delay(room):
    room.seat(1).begin()
    room.until(1, lambda state: state["live"])
    assert "calls" in first_state(room)[1]
    about, state = first_state(room, **{"as": "watcher"})
    assert (about["role"], state["live"], "calls" in state, "alert" in state) == ("watcher", True, False, False)
    room.plan(delay=3600)
    about, ping = first_state(room, delay=0.001)
    assert (about["delay"], ping) == (3600, {})


def test_a_table_holds_its_own_watchers_back_by_the_hubs_delay_even_after_a_restart_without_the_hub(room):
    room.plan(delay=1800)
    table = room.seat(1)
    eventually(lambda: table.joining.delay() == 1800)
    code = room.code(2)
    table.close()
    room.close()
    with HubTable(table.folder) as table, HubTable(room.folder / "new", code) as new:
        assert (table.joining.delay(), new.joining.delay()) == (1800, 3600)
        table.joining.leave()
        assert table.joining.delay() == 0


def test_a_penalty_is_given_once_though_two_phones_send_it_and_play_goes_on(room):
    table = room.seat(1)
    table.begin()
    standing = room.in_step(1, table)["standing"]
    table.do(cmd.EnterPlay("24/13", (6, 5), 0))
    assert [room.rule(1, standing, type=kind, player=0).status_code for kind in ("penalty",) * 2] == [200, 409]
    assert room.rule(1, room.in_step(1, table)["standing"], type="undo").status_code == 409
    assert table.table.snapshot.match.score == (0, 1)


def test_an_alert_stays_until_it_is_dismissed_and_is_then_seen_at_the_table_too(room):
    table = room.seat(1)
    table.begin()
    table.do(ILLEGAL)
    assert [call["kind"] for call in room.in_step(1, table)["calls"]] == ["illegal_play"]
    table.do(cmd.Undo(), cmd.EnterPlay("24/13", (6, 5), 0), cmd.EnterPlay("13/8 13/11", (5, 2), 1))
    (call,) = room.in_step(1, table)["calls"]
    assert (call["kind"], call["text"].startswith("Game 1: "), "standing" in call) == ("illegal_play", True, False)
    assert len(table.table.snapshot.match.alerts) == 1
    room.http.delete(f"matches/{table.key}/calls/{call['number']}")
    assert room.shown(1)["calls"] == []
    eventually(lambda: not table.table.snapshot.match.alerts)


def test_what_a_table_reports_reaches_the_wall_in_the_readers_language_also_after_a_restart(room):
    table = room.seat(1)
    table.begin()
    table.do(ILLEGAL, cmd.EnterPlay("13/8 13/11", (5, 2), 1))
    room.in_step(1, table)
    refusal = room.http.post("tables/1/rulings?lang=en-XA", json={"version": "old", "command": {"type": "undo"}})
    texts = [refusal.json()["error"]]
    eventually(lambda: room.hub.store.states().get(1) and room.hub.store.states()[1].match)
    room.close()
    with Room(room.folder) as room:
        state = first_state(room, lang="en-XA")[1]
    texts += [call["text"] for call in state["calls"]]
    assert [(text[0], bool(re.search("record|Game|legal play", text))) for text in texts] == [("⟦", False)] * 2


def test_only_the_director_may_use_the_api(room):
    for route in (route for part in (tables, event, results) for route in part.router.routes):
        path = route.path.removeprefix("/api/").format(table=1, key="a", number=1, id="a")
        assert room.http.request(*route.methods, path, params={"as": "watcher"}, json={}).status_code == 403
    elsewhere = {"x-forwarded-for": "192.168.1.20"}
    cards = room.http.get("codes").json()["cards"]
    assert room.http.get("codes", headers=elsewhere).status_code == 403
    room.http.get(cards[1]["url"])
    assert room.http.get("codes", headers=elsewhere).status_code == 200


def test_from_another_machine_the_directors_key_goes_only_by_https(tmp_path, mosquitto, monkeypatch):
    monkeypatch.setattr(server, "EVERY_INTERFACE", "127.0.0.1")
    monkeypatch.setattr(server, "hosts", lambda: ["127.0.0.1"])
    with Room(tmp_path, lan=True, broker=parse_broker(f"mqtt://127.0.0.1:{free_port()}")) as room:
        address = room.http.get("codes").json()["cards"][1]["url"]
        assert address.startswith("https://")
        assert address in room.server.welcome()
        trusted = ssl.create_default_context(cafile=tmp_path / "hub" / "page-certificate.pem")
        assert "Secure" in httpx.get(address, verify=trusted, timeout=60, trust_env=False).headers["set-cookie"]

        app, key = server.make_app(room.server.site, True, ENGLISH), address.rpartition("/")[2]

        async def from_a_phone(scheme, path):
            transport, cookie = httpx.ASGITransport(app, client=("192.168.1.20", 1)), f"companion_hub_key={key}"
            async with httpx.AsyncClient(transport=transport) as phone:
                return await phone.get(f"{scheme}://127.0.0.1/{path}", headers={"cookie": cookie})

        assert "set-cookie" not in asyncio.run(from_a_phone("http", f"join/{key}")).headers
        assert [asyncio.run(from_a_phone(one, "api/codes")).status_code for one in ("http", "https")] == [403, 200]


def test_a_beat_does_not_send_a_state_ahead_of_its_events(room, monkeypatch):
    table = room.seat(1)
    table.begin()
    room.in_step(1, table)
    sent, played, its_link = [], threading.Event(), table.joining.link
    monkeypatch.setattr(its_link, "_send", lambda name, _: sent.append(name))
    its_link._later(lambda: (played.wait(30), sent.clear(), its_link._beat()))
    table.do(ILLEGAL)
    played.set()
    eventually(lambda: {"events", "state"} <= set(sent))
    assert sent.index("events") < sent.index("state")
