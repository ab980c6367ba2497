"""What was written against release 2 keeps working, and what it stored opens whole.

Release 2 wrote every other file here, and `surface.json` holds what it made of them. Never write them again.
The journal has a match that a camera followed, with questions and observations (1), one with a clock, corrections
and rulings (2), a tavla match (3), an analysed import (4), and a money session that is still open (5).
The names and routes that release 1 had already are held in `tests/release1`.
"""

import csv
import io
import json
import shutil
from pathlib import Path

import httpx
import pytest
import typer

from calibration.profile import Profile
from calibration.sensors import SensorProfile
from companion import rules
from companion.cli.main import app
from companion.devices.rig import load_rig
from companion.record.files import parse_match
from companion.record.journal import Journal
from companion.record.seating import Seating
from companion.record.sheet import Options
from companion.sensors.reader import SensorReader
from companion.sim.magnets import SimSensors
from companion.sim.scene import Scene
from companion.sources.source import Source
from companion.table.replay import open_replay
from companion.table.transcription import Transcription
from companion.tracking.observation import Observation
from tests.hub.conftest import mosquitto  # noqa: F401
from tests.hub.room import Room
from tests.web.served import ServedTable

HERE = Path(__file__).parent
THEN = json.loads((HERE / "surface.json").read_text(encoding="utf-8"))
# The keys of events that docs/api.md listed.
EVENT_KEYS = {
    *("number", "type", "by", "t", "at", "video", "settings", "position", "player", "roll", "moves", "mark", "value"),
    *("about", "points", "delay", "stopped", "used", "how", "score", "turn", "numbers", "corrects", "event", "before"),
    *("question", "option", "paused"),
}


def kept(then, now):
    """The part of what is given now that release 2 gave too. Sentences are free to be reworded."""
    if isinstance(then, dict):
        return {key: then[key] if key == "text" and now[key] else kept(then[key], now[key]) for key in then}
    if isinstance(then, list) and len(then) == len(now):
        return [kept(*pair) for pair in zip(then, now, strict=True)]
    return now


def documented(event):
    keys = EVENT_KEYS | {"reason"} if event["type"] in ("throw_rejected", "forfeit") else EVENT_KEYS
    keys = keys if event["type"] == "insertion" else keys - {"before"}
    return {key: documented(value) if key == "event" else value for key, value in event.items() if key in keys}


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    shutil.copy(HERE / "journal.sqlite", tmp_path)
    return tmp_path


@pytest.fixture
def client(home):
    with (
        ServedTable(home, Source()) as served,
        httpx.Client(base_url=served.url, timeout=60, trust_env=False) as client,
    ):
        yield client


@pytest.mark.parametrize("name", THEN["commands"])
def test_every_flag_is_still_taken(name):
    command = typer.main.get_command(app)
    for word in name.split():
        command = command.commands[word]
    assert set(THEN["commands"][name]) <= {word for each in command.params for word in each.opts + each.secondary_opts}


def test_the_library_still_takes_the_house_rules_by_their_names():
    roll, board = (3, 1), rules.position(mover={6: 1, 13: 1}, other={22: 1})
    ran = rules.position(mover={2: 1, 13: 1}, other={25: 1})
    assert rules.is_legal(board, roll, ran) and not rules.is_legal(board, roll, ran, hit_and_run=False)
    assert rules.diagnose(board, roll, ran, hit_and_run=False).fault.value == "hit_and_run"
    assert len(rules.legal_plays(board, roll, hit_and_run=False)) == len(rules.legal_plays(board, roll)) - 1
    assert rules.find_play(board, roll, ran, hit_and_run=False) is None
    assert roll not in rules.rolls_explaining(board, ran, hit_and_run=False)
    assert rules.points_won(3, rules.Cube(), backgammons=False) == 2
    options = Options(backgammons=False, hit_and_run=False)
    assert (options.backgammons, options.hit_and_run) == (False, False)


def test_the_library_still_takes_an_encoding():
    text = " 1 point match\n Game 1\n Şule : 0            Bob : 0\n  1) 31: 8/5 6/5\n"
    assert parse_match(text.encode("cp1254"), encoding="cp1254").players == ("Şule", "Bob")


@pytest.mark.parametrize("id", THEN["matches"])
def test_each_match_has_the_same_turns_and_result(home, id):
    then = THEN["matches"][id]
    with Journal(home) as journal:
        match = journal.match(int(id))
    games = [
        [[turn.kind, turn.player, turn.roll, turn.after, turn.illegal] for turn in game.turns if turn.kind != "note"]
        for game in match.games
    ]
    assert json.loads(json.dumps(games)) == then["games"]
    assert (list(match.score), match.winner) == (then["score"], then["winner"])


def test_its_observations_and_its_analysis_are_still_read(home):
    with Journal(home) as journal:
        times = [Observation.from_bytes(stored).t for stored in journal.observations(1)]
        ratings = [[player.name, player.pr] for player in journal.analysis(4).players]
    assert len(times) == THEN["matches"]["1"]["observations"] and times == sorted(times) and times[-1] > times[0]
    assert ratings == THEN["analysis"]


def test_its_matches_are_served_with_the_same_keys_and_values(client):
    keys = ("id", "started", "evening", "event", "players", "length", "score", "games", "state", "source")
    listings = [{key: listing[key] for key in keys} for listing in THEN["listings"]]
    assert kept(listings, client.get("api/matches").json()["matches"]) == listings
    for id, match in THEN["matches"].items():
        events = [documented(event) for event in match["events"]]
        assert kept(events, client.get(f"api/matches/{id}/events").json()["events"]) == events


def test_its_open_session_goes_on_from_where_it_stood(client):
    state, then = client.post("api/matches/5/resume").json(), THEN["resumed"]
    keys = ("match", "live", "settings", "score", "game", "phase", "position", "turn", "roll", "cube", "seating")
    assert kept({key: then[key] for key in keys}, state) == {key: then[key] for key in keys}
    assert {"version", "clock", "may_double", "engine_play", "advice", "flaws"} <= state.keys()
    assert client.post("api/commands", json={"type": "play", "moves": "8/4 6/4"}).json()["turn"] == 1 - then["turn"]


def test_the_commands_and_edits_that_it_added_still_answer(client):
    def send(type, **values):
        answer = client.post("api/commands", json={"type": type, **values})
        assert answer.status_code == 200, (type, answer.text)
        return answer.json()

    settings = {"players": ["Ann", "Bob"], "length": 7, "clock": True, "hit_and_run": False, "backgammons": False}
    send("prepare", settings=settings)
    send("start_match", settings=settings)
    send("play", moves="8/5 6/5", roll=[3, 1], player=0)
    send("play", moves="8/4 6/4", roll=[4, 2])
    state = send("play", moves="24/13", roll=[6, 5])
    first, second, third = (turn["number"] for turn in state["turns"])
    send("replace", number=first, player=0, roll=[6, 1], moves="13/7 8/7", version=state["version"])
    assert client.post("api/commands", json={"type": "undo", "version": state["version"]}).status_code == 409
    send("delete", number=second)
    state = send("insert", before=third, player=1, roll=[5, 3], moves="8/3 6/3")
    assert [turn["roll"] for turn in state["turns"]] == [[6, 1], [5, 3], [6, 5]]
    send("stop_clock")
    assert send("set_clock", player=0, seconds=90)["clock"]["left"][0] == 90
    assert send("penalty", player=0, points=2)["score"] == [0, 2]
    assert send("set_score", score=[1, 3])["score"] == [1, 3]
    state = send("forfeit", player=1)
    assert (state["winner"], state["settings"]["hit_and_run"], state["settings"]["backgammons"]) == (0, False, False)


def test_a_clip_with_sensors_and_a_command_replays_with_its_calls(home):
    replay = open_replay([HERE / "clip.zip"])
    with Journal(home) as journal:
        work = Transcription(replay, journal, "clip.zip", replay.clip.settings)
        work.run()

    def substance(events):
        kinds = ("play", "throw_rejected", "illegal_play")
        return [(event.type, event.player, getattr(event, "position", None)) for event in events if event.type in kinds]

    record = work.matches[0].record
    assert substance(record.events) == substance(replay.clip.said)
    assert len(substance(replay.clip.said)) == 5 and record.match.settings.players == ("Cy", "Di")


def test_the_settings_mean_the_same():
    assert kept(THEN["rig"], load_rig(HERE / "rig.toml").model_dump(mode="json")) == THEN["rig"]


def test_a_camera_profile_keeps_all_that_it_held():
    then = json.loads((HERE / "camera.json").read_text())
    del then["version"]
    assert kept(then, json.loads(Profile.load(HERE / "camera.json").to_json())) == then


def test_a_sensor_profile_still_reads_its_board():
    board, layout = SimSensors(1), Seating().layout(rules.START)
    reader = SensorReader(SensorProfile.from_json((HERE / "sensors.json").read_text()))
    seen = [reader.see(board.read(Scene(layout), n / 15)) for n in range(30)][-1]
    assert [max(-5, min(count, 5)) for count in seen.likeliest().places] == list(layout.places)


@pytest.mark.usefixtures("mosquitto")
def test_a_hub_keeps_its_results_and_its_next_pairing(tmp_path):
    """`tournament/table1` is the table that played them, with its journal and its membership."""
    shutil.copytree(HERE / "tournament", tmp_path, dirs_exist_ok=True)
    with Room(tmp_path) as room:
        results = list(csv.DictReader(io.StringIO(room.http.get("results.csv").content.decode("utf-8-sig"))))
        assert kept(THEN["results"], results) == THEN["results"]
        assert room.shown(1)["next"]["players"] == ["Gus", "Hal"]
