"""What a command is answered with: versions, the codes of refusals, and edits that silent mode limits."""

import threading
import time
from dataclasses import replace

import pytest

from companion.control.commands import ChangeSettings, EndMatch, EnterRoll, Resign, StartMatch
from companion.record import events as ev
from companion.record.analysis import Cancelled
from companion.rules import START, Move
from companion.sim.players import Players
from companion.views.roles import Role
from companion.web.state import state
from tests.table.matches import store
from tests.web.pages import MATCH, enter, filmed

SILENT = replace(MATCH, silent=True)


def refusal(answer):
    return answer.status_code, answer.json().get("code")


@pytest.mark.parametrize("settings", [MATCH, SILENT])
def test_a_command_meant_for_an_older_version_changes_nothing(tapped, phone, settings):
    enter(tapped, "31 8/5 6/5", "42 8/4 6/4", settings=settings)
    player = phone(tapped.table, Role.player)
    version = player.get("/api/state").json()["version"]
    now = player.post("/api/commands", type="undo", version=version).json()
    assert now["version"] != version
    assert refusal(player.post("/api/commands", type="undo", version=version)) == (409, "outdated")
    assert refusal(player.post("/api/rematch", version=version)) == (409, "outdated")
    assert refusal(player.post("/api/matches/1/commands", type="delete", number=2, version=version))[0] == 409
    assert player.get("/api/state").json() == now
    assert player.ask("POST", "/api/rematch").json()["match"] == 2


def test_a_past_match_has_a_version_too(tapped, phone):
    store(tapped.journal, filmed("31 8/5 6/5", "42 8/4 6/4"), "video")
    player = phone(tapped.table, Role.player)
    edit = {"type": "insert", "kind": "double", "version": player.get("/api/matches/1").json()["version"]}
    assert [player.post("/api/matches/1/commands", **edit).status_code for _ in range(2)] == [200, 409]


def test_a_hidden_alert_does_not_show_in_a_players_version(served, phone):
    served.do(StartMatch(SILENT))
    served.seat(Players(1, SILENT, script={3: "illegal"}))
    player, versions = phone(served.table, Role.player), []
    for _ in range(2):
        served.until(ev.Played)
    served.until(ev.IllegalPlay, lambda _: versions.append(served.table.snapshot))
    assert versions[-1].record_version != served.table.snapshot.record_version
    assert player.get("/api/state").json()["version"] == state(versions[-1], Role.player)["version"]


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ({"type": "play", "roll": [6, 2], "moves": "13/10"}, "illegal_play"),
        ({"type": "play", "moves": "13/10"}, "bad_input"),
        ({"type": "play", "roll": [6, 2], "moves": "13/5", "player": 0}, "bad_input"),
        ({"type": "delete", "number": 99}, "no_such_turn"),
        ({"type": "undo", "version": 3}, "bad_input"),
        ({"type": "start_match", "settings": {"score": [10**19, 0]}}, "bad_input"),
        ({"type": "change_settings", "settings": {"score": [10**19, 0]}}, "bad_input"),
    ],
)
def test_only_an_illegal_play_is_refused_as_one(tapped, phone, command, code):
    enter(tapped, "31 8/5 6/5")
    assert refusal(phone(tapped.table, Role.player).post("/api/commands", **command)) == (400, code)
    assert refusal(phone(tapped.table).post("/api/commands", **command)) == (403, "forbidden")


def test_no_edit_or_undo_lets_a_player_end_the_silence_or_reopen_the_match(tapped, phone):
    enter(tapped, "31 8/5 6/5")
    tapped.do(ChangeSettings(replace(SILENT, length=1)))
    player = phone(tapped.table, Role.player)
    assert player.post("/api/commands", type="revert", number=3).status_code == 403
    assert player.get("/api/matches/1").json()["changes"] == []
    assert player.post("/api/commands", type="undo").json()["hushed"]
    tapped.do(EnterRoll((3, 1)), Resign(0))
    (resignation,) = tapped.table.snapshot.match.game.turns
    assert player.post("/api/matches/1/commands", type="delete", number=resignation.number).status_code == 403
    change = {"type": "replace", "kind": "resign", "number": resignation.number, "player": 1}
    assert player.post("/api/matches/1/commands", **change).status_code == 200


def test_a_gap_that_one_play_explains_is_closed_with_one_choice(tapped, phone):
    record = filmed()
    record.add(ev.BoardTaken(START.moved([Move(8, 5), Move(6, 5)]), 1, by="referee"))
    store(tapped.journal, record, "video")
    player = phone(tapped.table, Role.player)

    def step():
        return player.get("/api/matches/1").json()["played"][0]["steps"][0]

    assert [choice["label"] for choice in step()["check"]["choices"]] == [
        "3-1: 8/5 6/5",
        "1-1: 8/5 6/5",
        "Leave the gap",
    ]
    assert phone(tapped.table).get("/api/matches/1").json()["played"][0]["steps"][0]["check"] is None
    player.post("/api/matches/1/commands", **step()["check"]["choices"][0]["command"])
    assert (step()["text"], step()["check"]) == ("8/5 6/5", None)


def test_deleting_a_match_stops_its_analysis(tapped, phone, monkeypatch):
    begun = threading.Event()

    def analyse(sheet, progress, cancelled):
        begun.set()
        while not cancelled():
            time.sleep(0.01)
        raise Cancelled

    monkeypatch.setattr("companion.web.analyses.analyse", analyse)
    enter(tapped, "31 8/5 6/5")
    tapped.do(EndMatch())
    director = phone(tapped.table, Role.director)
    director.post("/api/matches/1/analysis")
    assert begun.wait(30)
    director.ask("DELETE", "/api/matches/1")
    assert director.site.analyses._job.ended.wait(30)


def test_in_a_silent_match_rulings_are_the_directors(tapped, phone):
    tapped.do(StartMatch(replace(SILENT, length=5, clock=True)))
    player, director = phone(tapped.table, Role.player), phone(tapped.table, Role.director)
    assert player.post("/api/commands", type="penalty", player=0).status_code == 403
    assert player.post("/api/commands", type="set_clock", player=0, seconds=999).status_code == 403
    assert director.post("/api/commands", type="penalty", player=0).json()["score"] == [0, 1]
    assert "only the director" in player.post("/api/commands", type="undo").json()["error"]
    clock = player.post("/api/commands", type="end_turn", player=0).json()["clock"]
    assert 0 < clock.pop("delay") <= 12  # it is running
    assert clock == {"left": [540, 540], "player": 1, "running": True, "stopped": None}


def test_aids_are_refused_to_watchers_and_in_a_silent_match(tapped, phone):
    draft = {"start": START, "position": START, "player": 0, "roll": [6, 5], "point": 24}
    player = phone(tapped.table, Role.player)
    assert [way[-1]["to"] for way in player.post("/api/continuations", **draft).json()["ways"]] == [18, 13]
    for fault in ({"point": 23}, {"start": [[1], [2]]}, {"roll": [0, 7]}):
        assert player.post("/api/continuations", **draft | fault).status_code == 400
    tapped.do(StartMatch(replace(SILENT, aids=True)), EnterRoll((6, 5)))
    assert player.post("/api/continuations", **draft).status_code == 403
    assert player.post("/api/hint").status_code == player.get("/api/plays").status_code == 400
    assert phone(tapped.table).post("/api/hint").status_code == 403
