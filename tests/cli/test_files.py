"""legal, check, convert and analyse, as a user runs them."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from companion.cli.main import app
from companion.errors import BadInput
from companion.record.files import read_match
from companion.record.gnubg import find_gnubg
from tests.record.files.samples import GNUBG


@pytest.fixture
def companion(tmp_path):
    (tmp_path / "fair.mat").write_text(GNUBG, encoding="utf-8")
    (tmp_path / "foul.mat").write_text(GNUBG.replace("8/4 6/4", "8/4"), encoding="utf-8")

    def run(*words, typed="", flags=()):
        command = [sys.executable, *flags, "-m", "companion", *words]
        env = {**os.environ, "COMPANION_HOME": str(tmp_path / "home")}
        return subprocess.run(command, input=typed, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")

    return run


def objects(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_legal_answers_each_line_until_a_bad_one(companion):
    done = companion("legal", "--json", typed="\ufeff4P8PAAAyAAAAAA 65\r\n\nnonsense 31\n")
    plays = [{"notation": "4/off(2)", "position_id": "4P8PAAACAAAAAA"}]
    assert objects(done) == [{"position_id": "4P8PAAAyAAAAAA", "roll": [6, 5], "plays": plays}]
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "line 3: 'nonsense' is not a Position ID" in done.stderr


def test_legal_takes_the_roll_from_an_xgid(companion):
    done = companion("legal", "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10")
    assert done.stdout.startswith("4HPwATDgc/ABMA with 3-1: 16 legal plays")


def test_check_explains_an_illegal_play_with_its_game_turn_and_line(companion):
    done = companion("check", "fair.mat", "foul.mat")
    assert done.returncode == 1
    assert done.stdout.splitlines()[0] == "fair.mat: Zoë 0, Bob 3; 3-point match, 2 games, no illegal plays"
    assert "game 2, turn 1, line 16, roll 4-2: Zoë played only the 4. Both dice can be played" in done.stdout


def test_check_goes_on_after_a_file_that_it_cannot_read(companion):
    done = companion("check", "missing.mat", "fair.mat", "--json")
    (report,) = objects(done)
    assert (report["games"], report["score"], report["illegal"]) == (2, [0, 3], [])
    assert (done.returncode, done.stderr) == (2, "companion: cannot read missing.mat: No such file or directory\n")


@pytest.mark.parametrize("words", [("--help",), ("check", "fair.mat"), ("legal", "4HPwATDgc/ABMA", "31")])
def test_the_quick_commands_load_nothing_slow(companion, words):
    done = companion(*words, flags=("-X", "importtime"))
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, loaded & {"typer", "cv2", "numpy", "fastapi", "onnxruntime"}) == (0, {"typer"})


def test_convert_replaces_a_file_only_when_told_to(companion, tmp_path):
    assert companion("convert", "fair.mat", "out.sgf").returncode == 0
    assert companion("convert", "foul.mat", "out.sgf").returncode == 2
    assert read_match(tmp_path / "out.sgf") == read_match(tmp_path / "fair.mat")
    assert companion("convert", "foul.mat", "out.sgf", "--force").returncode == 0
    assert read_match(tmp_path / "out.sgf") == read_match(tmp_path / "foul.mat")


def test_convert_gives_a_position_in_every_id(companion):
    (ids,) = objects(companion("convert", "4HPwATDgc/ABMA:cInlAAAAAAAE", "--json"))
    assert ids["xgid"] == "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10"


@pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
def test_analyse_shows_rates_a_graph_and_the_worst_plays(companion):
    done = companion("analyse", "fair.mat", "--plies", "0")
    assert done.returncode == 0
    assert all(words in done.stdout for words in ("Error rate", "Luck", "Zoë up, Bob down", "The worst decisions"))
    (report,) = objects(companion("analyse", "fair.mat", "--plies", "0", "--json"))
    assert [player["name"] for player in report["players"]] == ["Zoë", "Bob"]


def test_analyse_waits_while_a_match_is_being_played(companion, tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    monkeypatch.setattr("companion.record.journal.Journal.live", lambda _: True)
    done = CliRunner().invoke(app, ["analyse", str(tmp_path / "fair.mat")])
    assert isinstance(done.exception, BadInput)
    assert "being played" in str(done.exception)


def test_pasted_ids_need_no_quotes(companion):
    pasted = "Position-ID: 4HPwATDgc/ABMA  Match-ID: cInlAAAAAAAE"
    assert companion("convert", *pasted.split()).stdout.startswith("4HPwATDgc/ABMA:cInlAAAAAAAE\n")
    assert objects(companion("legal", "--json", *pasted.split(), "65"))[0]["roll"] == [6, 5]
    typed = f"{pasted}\n{pasted} 6 5\n4HPwATDgc/ABMA cInlAAAAAAAE 4-2\n"
    assert [answer["roll"] for answer in objects(companion("legal", "--json", typed=typed))] == [[3, 1], [6, 5], [4, 2]]


def test_a_name_that_is_not_utf8_is_mended_by_the_option_that_is_suggested(companion, tmp_path):
    (tmp_path / "old.mat").write_text(GNUBG.replace("Zoë", "Иван"), encoding="cp1251")
    assert "--encoding" in companion("check", "old.mat").stderr
    done = companion("convert", "old.mat", "new.mat", "--encoding", "cp1251")
    assert (done.stderr, read_match(tmp_path / "new.mat").players[0]) == ("", "Иван")
    assert "no encoding 'russian'" in companion("check", "old.mat", "--encoding", "russian").stderr
