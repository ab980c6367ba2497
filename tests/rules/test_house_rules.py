import random

import pytest

from companion.rules import ROLLS, START, Cube, diagnose, legal_plays, legal_results, parse_play, points_won, position


def allowed(board, roll):
    return {play.notation for play in legal_plays(board, roll, hit_and_run=False)}


def forbidden(board, roll):
    results = legal_results(board, roll, hit_and_run=False)
    return {play.notation for play in legal_plays(board, roll) if play.result not in results}


def test_the_hitter_stays_at_home_but_runs_elsewhere():
    assert forbidden(position({13: 1, 6: 1}, {21: 1, 14: 1}), (2, 1)) == {"6/4*/3"}


def test_it_may_not_come_off_either():
    assert forbidden(position({6: 2, 5: 1}, {21: 1}), (4, 1)) == {"5/4*/off"}


def test_it_moves_on_when_no_other_checker_can_play_the_die():
    assert "6/4*/3" in allowed(position({24: 1, 6: 1}, {21: 1, 2: 2}), (2, 1))


def test_a_second_checker_may_go_by_way_of_the_point():
    board = position({13: 2, 6: 2}, {21: 1})
    results = legal_results(board, (2, 2), hit_and_run=False)
    assert parse_play(board, (2, 2), "13/11 6/4* 6/2") in results
    assert parse_play(board, (2, 2), "13/11(2) 6/4*/2") not in results


def test_it_only_ever_takes_away_plays_that_leave_a_point_where_they_hit():
    chance, board, taken = random.Random(1), START, 0
    for _ in range(1500):
        roll = chance.choice(ROLLS)
        plays, results = legal_plays(board, roll), legal_results(board, roll, hit_and_run=False)
        assert results and results <= legal_results(board, roll)
        for play in plays:
            ran = any(hit and target <= 6 and not play.result.mover[target] for _, target, hit in play.moves)
            assert ran or play.result in results
            taken += play.result not in results
        board = chance.choice(sorted(results)).flipped()
        board = START if board.is_race else board
    assert taken > 50


def test_the_diagnosis_names_the_rule_and_a_play_that_keeps_it():
    board = position({13: 1, 6: 1}, {21: 1})
    after = parse_play(board, (2, 1), "6/4*/3")
    assert diagnose(board, (2, 1), after) is None
    found = diagnose(board, (2, 1), after, hit_and_run=False)
    assert found.fault == "hit_and_run" and "hit on the 4-point and moved that checker on" in found.deed
    assert found.nearest.notation in allowed(board, (2, 1))


@pytest.mark.parametrize(("value", "points"), [(1, 2), (2, 4), (3, 4)])
def test_a_backgammon_counts_two(value, points):
    assert points_won(value, Cube(2, 0), backgammons=False) == points
