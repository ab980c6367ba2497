import os

import pytest

from benchmarks.random_sheets import random_sheet
from companion.errors import BadInput
from companion.record.analysis import Cancelled, analyse
from companion.record.files import parse_match
from companion.record.gnubg import find_gnubg
from companion.record.rating import CubeEquities, double_counts, play_counts
from companion.record.sheet import Sheet
from companion.rules import Cube

needs_gnubg = pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
BLUNDERS = parse_match(b"""7 point match
Game 1
Ann : 0                Bob : 0
1) 31: 8/5 6/5         61: 8/2 6/5
2)  Doubles => 2        Drops
""")


@needs_gnubg
def test_blunders_are_found_with_the_better_choice():
    counts = []
    analysis = analyse(BLUNDERS, 0, lambda done, total: counts.append(done / total))
    found = {(m.player, m.turn, m.kind, m.played, m.best) for m in analysis.mistakes}
    assert {(1, 2, "play", "8/2 6/5", "13/7 8/7"), (1, 3, "cube", "pass", "take")} <= found
    ann, bob = analysis.players
    assert (ann.name, ann.checker_error, bob.decisions) == ("Ann", 0, 2)
    assert bob.error_rate > 100
    assert ann.luck > 0.1
    assert 0.5 < analysis.graph[0].chance < analysis.graph[1].chance
    assert counts[-1] == 1


@needs_gnubg
@pytest.mark.parametrize("seed", [2, 32])
def test_the_plays_listed_add_up_to_gnubgs_own_total(seed):
    analysis = analyse(random_sheet(seed), 0)
    for player, performance in enumerate(analysis.players):
        losses = [m.loss for m in analysis.mistakes if (m.player, m.kind) == (player, "play")]
        assert sum(losses) == pytest.approx(performance.checker_error, abs=0.02)
        assert losses == sorted(losses, reverse=True)


@needs_gnubg
def test_it_can_be_stopped():
    with pytest.raises(Cancelled):
        analyse(random_sheet(2), 3, cancelled=lambda: True)


@needs_gnubg
def test_it_needs_no_terminal_as_on_windows(monkeypatch):
    expected = analyse(BLUNDERS, 0)
    monkeypatch.setattr("companion.record.gnubg._terminal", os.pipe)
    assert analyse(BLUNDERS, 0) == expected


def test_without_gnubg_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    with pytest.raises(BadInput, match="apt install gnubg"):
        analyse(BLUNDERS)


def test_a_match_with_no_plays_is_refused():
    with pytest.raises(BadInput, match="no plays"):
        analyse(Sheet())


@needs_gnubg
def test_the_rating_is_500_times_the_loss_for_each_counted_decision():
    ann, bob = analyse(BLUNDERS, 0).players
    # Bob's play and his pass count. His not doubling at the second roll is too obvious to.
    assert (ann.pr_decisions, bob.pr_decisions) == (2, 2)
    assert bob.pr == pytest.approx(500 * (bob.checker_error + bob.cube_error) / 2, abs=0.5)


@needs_gnubg
def test_a_cube_mistake_has_the_cube_as_it_was_before():
    sheet = parse_match(b"""0 point match
Game 1
Ann : 0                Bob : 0
1) 31: 8/5 6/5         Doubles => 2
2) Takes               61: 8/2 6/5
3) Doubles => 4        Drops
""")
    cubes = {(m.player, m.played): m.cube for m in analyse(sheet, 0).mistakes if m.kind == "cube"}
    assert cubes == {(1, "double"): Cube(), (0, "double"): Cube(2, 0), (1, "pass"): Cube(2, 0)}


@pytest.mark.parametrize(
    ("no_double", "take", "doubled", "counts"),
    [
        (0.5, 0.31, False, True),
        (0.5, 0.29, False, False),
        (0.5, 0.29, True, True),
        (1.25, 2.0, False, False),
        (1.15, 2.0, False, True),
        (-0.95, -0.97, False, False),
        (0.4, 0.4, True, False),
    ],
)
def test_an_obvious_cube_decision_counts_only_if_it_is_wrong(no_double, take, doubled, counts):
    assert double_counts(CubeEquities(no_double, take, 1.0), doubled) is counts


def test_a_play_counts_only_if_the_choice_matters():
    assert [play_counts(each) for each in ([], [0.3], [-1.0, -1.0], [0.301, 0.3])] == [False, False, False, True]
