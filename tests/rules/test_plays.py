import pytest
from hypothesis import given

from companion.errors import BadInput
from companion.rules import (
    BAR,
    OFF,
    ROLLS,
    START,
    Move,
    beginnings,
    find_play,
    from_position_id,
    is_beginning,
    legal_plays,
    legal_results,
    parse_moves,
    parse_play,
    parse_roll,
    position,
    position_id,
    rolls_explaining,
)
from tests.rules.boards import positions, rolls, seeded


def written(board, roll):
    return {play.notation for play in legal_plays(board, roll)}


def test_a_blocked_point_may_be_jumped_but_not_landed_on():
    assert written(position({13: 1}, {15: 2}), (3, 4)) == {"13/6"}
    assert written(position({13: 1}, {15: 2, 16: 2}), (3, 4)) == set()


def test_a_hit_on_the_way_is_another_result():
    assert written(position({13: 1}, {15: 1}), (3, 4)) == {"13/10*/6", "13/6"}


def test_the_bar_comes_first():
    assert written(position({BAR: 2, 13: 1}, {6: 2}), (6, 1)) == {"bar/24"}


def test_both_dice_are_played_if_any_order_allows_it():
    board = position({24: 1, 8: 1}, {7: 2, 8: 2, 24: 2})
    assert written(board, (6, 1)) == {"24/23 8/2"}


def test_if_either_die_but_not_both_can_be_played_it_is_the_higher():
    assert written(position({24: 1}, {12: 2}), (5, 6)) == {"24/18"}


def test_a_double_is_played_as_far_as_it_goes():
    assert written(position({24: 1}, {13: 2}), (4, 4)) == {"24/16"}


def test_bearing_off_waits_for_the_last_checker():
    assert written(position({8: 1, 2: 1}, {1: 1}), (2, 2)) == {"8/off"}
    assert written(position({9: 1, 1: 1}, {1: 1}), (2, 1)) == {"9/6"}


def test_a_high_die_bears_off_only_the_highest_checker():
    assert written(position({4: 2, 2: 1}, {1: 1}), (6, 5)) == {"4/off(2)"}
    assert written(position({6: 1, 2: 1}, {24: 2}), (5, 5)) == set()


def test_a_roll_that_cannot_be_played_leaves_the_board_as_it_is():
    board = position({BAR: 1}, dict.fromkeys(range(1, 7), 2))
    assert board.closed_out
    assert legal_results(board, (3, 1)) == {board}
    assert find_play(board, (3, 1), board).moves == ()
    assert rolls_explaining(board, board) == ROLLS


def test_a_first_move_that_wastes_the_other_die_is_no_beginning():
    board = position({24: 1, 8: 1}, {7: 2, 8: 2, 24: 2})
    assert is_beginning(board, (6, 1), board.moved([Move(24, 23)]))
    assert not is_beginning(board, (6, 1), board.moved([Move(8, 7)]))


def test_a_play_can_tell_its_roll():
    assert rolls_explaining(START, parse_play(START, (3, 1), "8/5 6/5")) == ((1, 1), (3, 1))
    assert rolls_explaining(START, parse_play(START, (6, 5), "24/13")) == ((6, 5),)


def test_notation_gathers_checkers_and_keeps_hits():
    assert "8/4*(2) 6/2(2)" in written(position({8: 2, 6: 2}, {21: 1}), (4, 4))
    assert parse_moves("Bar/22*(2), 24/18*/13") == ((25, 22, True), (25, 22, False), (24, 18, True), (18, 13, False))


def test_an_unmarked_hit_on_the_way_is_assumed_only_when_there_is_no_other_way():
    assert parse_play(position({13: 1}, {15: 1}), (4, 3), "13/6").other[BAR] == 0
    assert parse_play(position({13: 1}, {15: 1, 16: 2}), (4, 3), "13/6").other[BAR] == 1


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: position({6: 16}, {}), "fifteen"),
        (lambda: position({6: 1}, {19: 1}), "both sides"),
        (lambda: position({26: 1}, {}), "numbered"),
        (lambda: parse_roll("70"), "not a roll"),
        (lambda: legal_plays(START, (7, 0)), "not a roll"),
        (lambda: parse_moves("26/20"), "not a move"),
        (lambda: parse_play(START, (2, 1), "5/2"), "no checker"),
        (lambda: from_position_id("4HPwATDgc/ABM"), "14 letters"),
        (lambda: from_position_id("/" * 14), "fifteen"),
        (lambda: from_position_id("AAAAAAAAAAAAgA"), "neither side"),
    ],
)
def test_bad_input_names_its_cause(attempt, cause):
    with pytest.raises(BadInput, match=cause):
        attempt()


def test_the_starting_position():
    assert (position_id(START), START.pips, START.is_race) == ("4HPwATDgc/ABMA", (167, 167), False)


def every_sequence(board, dice):
    """The rules once more, by brute force: each way to play on until stuck, as the boards passed through."""
    steps = []
    for source in range(1, BAR + 1) if dice else ():
        target, behind = source - dice[0], sum(board.mover[source + 1 :])
        if not board.mover[source] or (board.mover[BAR] and source != BAR):
            continue
        if board.other[BAR - target] < 2 if target > 0 else not sum(board.mover[7:]) and (target == 0 or not behind):
            steps.append(board.moved([Move(source, max(target, OFF))]))
    return [[board, *rest] for step in steps for rest in every_sequence(step, dice[1:])] or [[board]]


@seeded
@given(positions(), rolls)
def test_results_and_beginnings_agree_with_brute_force(board, roll):
    high, low = roll
    first = every_sequence(board, [high] * 4 if high == low else [high, low])
    ways = first + (every_sequence(board, [low, high]) if high != low else [])
    longest = max(map(len, ways))
    ways = [way for way in (first if longest == 2 and len(first[0]) == 2 else ways) if len(way) == longest]
    results = {way[-1] for way in ways}
    assert legal_results(board, roll) == legal_results(board, (low, high)) == results
    assert beginnings(board, roll) == {stop for way in ways for stop in way} - results


@seeded
@given(positions(), rolls)
def test_a_play_is_its_moves_and_its_notation_and_explains_its_roll(board, roll):
    plays = legal_plays(board, roll)
    for play in plays:
        assert board.moved(play.moves) == play.result == play.result.checked()
        assert parse_play(board, roll, play.notation) == play.result
    for play in plays[:2]:
        assert set(rolls_explaining(board, play.result)) == {r for r in ROLLS if play.result in legal_results(board, r)}


@seeded
@given(positions())
def test_a_position_comes_back_from_its_id_and_its_repr(board):
    assert from_position_id(position_id(board)) == board == eval(repr(board))
