import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import BadInput
from companion.record.gnubg import find_gnubg, run_gnubg
from companion.record.ids import Situation, gnubg_id, parse_id, xgid
from companion.rules import BAR, START, Cube, position
from tests.rules.boards import positions, rolls, seeded

cubes = st.builds(Cube, st.sampled_from((1, 2, 64)), st.sampled_from((None, 0, 1)))
scores = st.tuples(st.integers(0, 24), st.integers(0, 24))
board = (positions(), st.integers(0, 1), rolls | st.none(), cubes, scores)


def test_the_opening_roll_of_a_match_in_both_spellings():
    now = Situation(START, roll=(3, 1), length=7)
    ids = "4HPwATDgc/ABMA:cInlAAAAAAAE", "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10"
    assert (gnubg_id(now), xgid(now)) == ids
    assert [parse_id(text) for text in ids] == [now, now]


@seeded
@given(st.builds(Situation, *board, st.just(25), st.booleans()) | st.builds(Situation, *board, jacoby=st.booleans()))
def test_a_situation_comes_back_from_either_id(now):
    assert parse_id(gnubg_id(now)) == parse_id(xgid(now)) == now


@pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
@pytest.mark.parametrize("on_roll", [0, 1])
@pytest.mark.parametrize("owner", [0, 1])
def test_gnubg_turns_our_xgid_into_our_ids(tmp_path, on_roll, owner):
    now = Situation(position({BAR: 1, 13: 4}, {BAR: 2, 6: 3}), on_roll, (5, 2), Cube(4, owner), (1, 3), 9)
    printed = run_gnubg([f"set xgid {xgid(now)}", "show board"], tmp_path)
    if on_roll == 0:  # it swaps the players to put the one on roll at the bottom
        now = replace(now, on_roll=1, cube=Cube(4, 1 - owner), score=(3, 1))
    assert ":".join(re.findall(r"Position ID: (\S+)\s+Match ID *: (\S+)", printed)[-1]) == gnubg_id(now)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4HPwATDgc/ABMA:cInl", "not a Match ID"),
        ("4HPwATDgc/ABMA:8P//AAAAAAAE", "not a roll"),
        ("XGID=-b----E-C---eE---c-e----B-:0:0:1:31", "not an XGID"),
        ("XGID=-b----P-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10", "fifteen"),
        ("XGID=-b----E-C---eE---c-e----B-:99:0:1:31:0:0:0:7:10", "cube"),
    ],
)
def test_a_malformed_id_names_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_id(text)


@pytest.mark.parametrize(
    "text",
    [
        "Position-ID: 4HPwATDgc/ABMA  Match-ID: cInlAAAAAAAE",
        "4HPwATDgc/ABMA cInlAAAAAAAE",
        " GNU Backgammon  Position ID: 4HPwATDgc/ABMA\r\n                 Match ID   : cInlAAAAAAAE\r\n",
        "Match ID cInlAAAAAAAE, Position ID 4HPwATDgc/ABMA",
        "GNUbgID=4HPwATDgc/ABMA:cInlAAAAAAAE",
        "GNUBg ID: 4HPwATDgc%2FABMA%3AcInlAAAAAAAE",
        "“4HPwATDgc/ABMA\u00a0cInlAAAAAAAE”",
        "xgid: -b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10",
        "-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10",
        "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10\n\nX:Ann   O:Bob\nScore is X:0 O:0 7 pt.(s) match.",
    ],
)
def test_ids_as_people_paste_them(text):
    assert parse_id(text) == Situation(START, roll=(3, 1), length=7)
