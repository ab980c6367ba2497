"""What was written against release 1 keeps working, and what it stored opens whole.

Release 1 wrote every other file here: `surface.json` holds its public names, and what it made of `journal.sqlite` and
`rig.toml`. Never write them again.
"""

import doctest
import inspect
import json
import pkgutil
import shutil
from pathlib import Path

import httpx
import pytest
import typer

from calibration.sensors import SensorProfile
from companion.cli.main import app
from companion.devices.rig import load_rig
from companion.record.journal import Journal
from companion.record.seating import Seating
from companion.rules import START
from companion.sensors.reader import SensorReader
from companion.sim.magnets import SimSensors
from companion.sim.scene import Scene
from companion.sources.source import Source
from companion.table.replay import open_replay
from companion.table.transcription import Transcription
from tests.web.served import ServedTable

HERE = Path(__file__).parent
THEN = json.loads((HERE / "surface.json").read_text(encoding="utf-8"))
SENTENCES = {"text", "label", "reason"}  # for people, and free to be reworded


def kept(then, now):
    """The part of what is given now that release 1 gave too."""
    if isinstance(then, dict):
        return {key: then[key] if key in SENTENCES and now[key] else kept(then[key], now[key]) for key in then}
    if isinstance(then, list) and len(then) == len(now):
        return [kept(*pair) for pair in zip(then, now, strict=True)]
    return now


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


@pytest.mark.parametrize("name", THEN["library"])
def test_every_python_name_is_still_called_as_it_was(name):
    then, now = THEN["library"][name], pkgutil.resolve_name(name)
    assert [each for each in then.get("attributes", ()) if not hasattr(now, each)] == []
    if "parameters" in then:
        signature = inspect.signature(now)
        assert list(signature.parameters)[: len(then["parameters"])] == then["parameters"]
        assert sum(each.default is each.empty for each in signature.parameters.values()) <= then["required"]


def test_the_library_examples_still_run_as_shown():
    outcome = doctest.testfile(str(HERE / "library.txt"), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 10 and outcome.failed == 0


def test_a_journal_with_a_correction_and_an_undo_gives_the_same_turns(home):
    with Journal(home) as journal:
        turns = journal.match(1).game.turns
    now = [[turn.kind, turn.player, turn.roll, turn.after, turn.illegal] for turn in turns if turn.kind != "note"]
    assert json.loads(json.dumps(now)) == THEN["turns"]


def test_its_events_are_served_with_the_same_keys_and_values(client):
    *stored, added = client.get("api/matches/1/events").json()["events"]
    assert kept(THEN["events"], stored) == THEN["events"]
    # Release 1 remade a later play in silence when one was corrected. The upgrade has written that down.
    assert (added["type"], added["by"], added["corrects"]) == ("correction", "referee", 9)
    assert set(THEN["listing"]) <= client.get("api/matches").json()["matches"][0].keys()


def test_every_route_and_command_still_answers(client):
    asked = set()

    def ask(route, **values):
        method, path = route.split()
        asked.add(route)
        answer = client.request(method, path.replace("ID", "1").replace("YYYY-MM-DD", evening), json=values or None)
        assert answer.status_code == 200, (route, values, answer.text)
        return answer

    evening = client.get("api/matches").json()["matches"][0]["evening"]
    ask("POST /api/matches/ID/commands", type="correct", number=3, moves="24/18")
    ask("POST /api/matches/ID/resume")
    for command in (
        {"type": "start_match", "settings": {"players": ["Ann", "Bob"], "length": 3}},
        {"type": "roll", "roll": [3, 1]},
        {"type": "play", "moves": "8/5 6/5"},
        {"type": "correct", "moves": "24/20"},
        {"type": "cube", "action": "double"},
        {"type": "cube", "action": "take", "player": 0},
        {"type": "roll", "roll": [2, 1], "player": 1},
        {"type": "void_throw"},
        {"type": "undo"},
        {"type": "pause"},
        {"type": "pause", "paused": False},
        {"type": "swap_colours"},
        {"type": "change_settings", "settings": {"players": ["Ann", "Cy"], "length": 3}},
        {"type": "resign", "player": 0, "value": 1},
        {"type": "end_match"},
    ):
        state = ask("POST /api/commands", **command).json()
    assert set(THEN["state"]) <= state.keys() and state["score"] == [0, 2]
    for route in ["POST /api/rematch", *(route for route in THEN["routes"] if route.startswith("GET"))]:
        if "stream" not in route and "evidence" not in route:  # tests/web has these two
            ask(route)
    ask("DELETE /api/matches/ID")
    assert len(asked) == len(THEN["routes"]) - 2


def test_a_clip_replays_with_its_calls(home):
    replay = open_replay([HERE / "clip.zip"])
    with Journal(home) as journal:
        work = Transcription(replay, journal, "clip.zip", replay.clip.settings)
        work.run()

    def substance(events):
        kinds = ("play", "throw_rejected", "illegal_play")
        return [(event.type, event.player, getattr(event, "position", None)) for event in events if event.type in kinds]

    assert substance(work.matches[0].record.events) == substance(replay.clip.said)
    assert len(substance(replay.clip.said)) == 5


def test_the_settings_mean_the_same():
    assert kept(THEN["rig"], load_rig(HERE / "rig.toml").model_dump(mode="json")) == THEN["rig"]


def test_a_sensor_profile_still_reads_its_board():
    board, layout = SimSensors(0), Seating().layout(START)
    decoder = SensorReader(SensorProfile.from_json((HERE / "sensors.json").read_text()))
    seen = [decoder.see(board.read(Scene(layout), n / 15)) for n in range(30)][-1]
    assert [max(-5, min(count, 5)) for count in seen.likeliest().places] == list(layout.places)
