import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.random_sheets import random_sheet
from benchmarks.through_gnubg import differences
from companion.errors import BadInput
from companion.record.files import parse_match, read_match, write_mat, write_match, write_sgf
from companion.record.files.text import one_line
from companion.record.gnubg import find_gnubg
from companion.record.sheet import Game, Options, Result, SetPosition, Sheet, Turn, made_up_roll
from companion.rules import BAR, START, parse_play, position
from tests.record.files.samples import GNUBG

needs_gnubg = pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
SAMPLE = parse_match(GNUBG.encode())


def closed_out():
    board = position({BAR: 1}, {**dict.fromkeys(range(1, 7), 2), 13: 3})
    after = parse_play(board.flipped(), (2, 1), "13/10")
    opening = Turn(0, (3, 1), parse_play(START, (3, 1), "8/5 6/5"))
    turns = Turn(0, made_up_roll(board), board, "made_up"), SetPosition(board), Turn(1, (2, 1), after)
    return Sheet(length=3, games=(Game((opening, SetPosition(board), *turns), Result(1, 2, "resigned")),))


@pytest.mark.parametrize("sheet", [*map(random_sheet, range(6)), closed_out(), Sheet(length=7, score=(2, 3))])
def test_a_sheet_comes_back_as_it_was_written(sheet):
    mat, sgf = (parse_match(write(sheet).encode()) for write in (write_mat, write_sgf))
    assert (mat, mat.warnings, sgf.warnings) == (sheet, (), ())
    assert replace(sgf, options=replace(sgf.options, beavers=sheet.options.beavers)) == sheet  # SGF has no such rule


def test_a_remark_on_a_turn_does_not_look_like_a_roll():
    turns = [Turn(n % 2, (6, 5), None, "inferred") for n in range(12)]
    head = write_mat(Sheet(games=(Game(tuple(turns)),))).partition(" Game 1")[0]
    assert "turn 11" in head and not re.search("[1-6]{2}:", head)


def test_an_unplayed_roll_before_a_set_position_does_not_become_an_illegal_play():
    game = Game((Turn(1, (3, 1), None), SetPosition(position({6: 3}, {5: 2}))))
    assert parse_match(write_sgf(Sheet(games=(game,))).encode()).games == (game,)


@pytest.mark.parametrize("options", [Options(crawford=False), Options(cube=False), Options(cube_limit=8)])
def test_a_mat_keeps_the_rules_of_the_match(options):
    assert parse_match(write_mat(Sheet(length=5, options=options)).encode()).options == options


names = st.text(st.one_of(st.characters(), st.sampled_from(' :;,"[]()\\1#\n')), min_size=1, max_size=50).filter(
    one_line
)


@settings(derandomize=True, deadline=None, database=None)
@given(names, names, names)
def test_any_name_survives(left, right, event):
    sheet = replace(SAMPLE, players=(left, right), tags=(("Event", event),))
    for write in (write_mat, write_sgf):
        back = parse_match(write(sheet).encode())
        assert (*back.players, back.tag("Event")) == (one_line(left), one_line(right), one_line(event))
        assert back.games == sheet.games


@needs_gnubg
@pytest.mark.parametrize("suffix", [".mat", ".sgf"])
@pytest.mark.parametrize("sheet", [*map(random_sheet, (0, 2, 25, 32)), closed_out()])
def test_every_position_and_score_comes_through_gnubg(sheet, suffix):
    assert list(differences(sheet, suffix)) == []


@needs_gnubg
def test_the_comparison_notices_a_file_that_gnubg_misreads(monkeypatch):
    def spoiled(sheet, path):
        path.write_text(write_mat(sheet).replace("31: 8/5 6/5", "31: 24/21 24/23"), encoding="utf-8")

    monkeypatch.setattr("benchmarks.through_gnubg.write_match", spoiled)
    assert "game 1, turn 2 differs" in differences(SAMPLE, ".mat")


def test_a_failed_write_names_its_cause_and_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder.mat").mkdir()
    for name, cause in (("a.xg", "must end in"), ("missing/a.mat", "No such file"), ("folder.mat", "directory")):
        with pytest.raises(BadInput, match=cause):
            write_match(SAMPLE, tmp_path / name)
    write_match(SAMPLE, tmp_path / "a.SGF")
    assert read_match(tmp_path / "a.SGF") == SAMPLE
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.SGF", "folder.mat"]
