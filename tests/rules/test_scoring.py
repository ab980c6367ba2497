from random import Random

import pytest

from companion.rules import (
    BAR,
    ROLLS,
    START,
    Cube,
    double_refusal,
    game_value,
    is_crawford,
    legal_results,
    match_winner,
    opening,
    points_won,
    position,
    value_range,
)


@pytest.mark.parametrize(("loser", "value"), [({24: 14}, 1), ({18: 15}, 2), ({19: 1, 6: 14}, 3), ({BAR: 1, 6: 14}, 3)])
def test_single_gammon_and_backgammon(loser, value):
    assert game_value(position({}, loser)) == value
    assert game_value(position({1: 1}, {6: 15})) == 0


@pytest.mark.parametrize(
    ("board", "bounds"),
    [
        (START, (1, 3)),
        (position({6: 5}, {24: 1, 6: 13}), (1, 1)),
        (position({1: 2}, {13: 5, 6: 10}), (2, 2)),
        (position({1: 1}, {23: 5, 6: 10}), (3, 3)),
        (position({6: 15}, {7: 1, 6: 14}), (1, 1)),
        (position({6: 15}, {6: 15}), (1, 1)),
        (position({2: 4}, {9: 2, 6: 13}), (1, 2)),
    ],
)
def test_what_a_resignation_can_be_worth(board, bounds):
    assert value_range(board) == bounds


def test_no_race_ends_below_the_least_that_was_promised():
    random = Random(1)
    for _ in range(100):
        far = random.randint(7, 20)
        board = position({random.randint(1, 4): random.randint(1, 6)}, {far: (n := random.randint(1, 9)), 6: 15 - n})
        least, _ = value_range(board)
        while not game_value(board):
            board = max(legal_results(board.flipped(), random.choice([(6, 6), *ROLLS]))).flipped()
            board = max(legal_results(board, (2, 1)))
        assert game_value(board) >= least


def test_the_higher_die_starts_and_a_tie_is_thrown_again():
    assert [opening(5, 2), opening(2, 5), opening(3, 3)] == [0, 1, None]


def test_the_cube():
    assert [Cube().taken(1), Cube().beavered(0), Cube().raised()] == [(2, 1), (4, 0), (2, None)]
    assert double_refusal(Cube(), 0) is double_refusal(Cube(2, 0), 0, limit=4) is None
    assert "opponent owns" in double_refusal(Cube(2, 1), 0)
    assert "Crawford" in double_refusal(Cube(), 0, crawford=True)
    assert "opening" in double_refusal(Cube(), 0, opening=True)
    assert "not in use" in double_refusal(Cube(), 0, enabled=False)
    assert "past 4" in double_refusal(Cube(4, 0), 0, limit=4)


def test_jacoby_counts_a_gammon_only_after_a_take():
    assert [points_won(2, Cube()), points_won(2, Cube(), True), points_won(2, Cube(2, 1), True)] == [2, 1, 4]


def test_the_crawford_game_comes_once():
    assert is_crawford(5, (4, 2), (3, 2))
    assert not is_crawford(5, (4, 3), (4, 2))
    assert not is_crawford(5, (4, 4), (4, 2))
    assert not is_crawford(1, (0, 0))
    assert not is_crawford(0, (4, 2))


def test_a_money_session_has_no_winner():
    assert [match_winner(5, (4, 4)), match_winner(5, (4, 6)), match_winner(0, (9, 0))] == [None, 1, None]
