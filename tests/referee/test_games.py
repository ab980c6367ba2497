"""Where games begin and end."""

import pytest

from companion.control.referee import Referee
from companion.decoding.history import Phase
from companion.record import events as ev
from companion.record.seating import HOMES, Seating
from companion.record.settings import Settings
from companion.rules import START, position
from companion.sim.scene import DieAt, HandAt
from tests.referee.tables import Table, alarms, opened, said


@pytest.mark.parametrize("home", HOMES)
def test_direction_and_colours_are_learned_from_the_starting_position(home):
    table = Table()
    table.seating = Seating(0, home)
    table.show()
    table.turn(1, 65, "24/13")
    assert (table.game.seating, table.plays) == (Seating(0, home), ["1 65: 24/13"])


def test_nothing_is_said_until_a_game_begins():
    table = Table()
    table.show(30)
    assert (table.referee.events, table.referee.view().phase) == ([], "opening")


def test_a_gammon_is_scored_with_the_last_dice_still_down():
    table = Table(position({1: 2}, {8: 15}))
    table.throw(6, 5)
    table.move(0, "1/off(2)")
    assert said(table.referee, ev.GameEnded) == [ev.GameEnded(0, 2, "played", (2, 0))]


def test_a_resignation_that_the_position_settles_is_not_asked_about():
    table = Table(position({1: 3}, {6: 10}))
    table.turn(0, 65, "1/off(2)")
    table.set_up()
    assert (table.game.result, alarms(table.referee)) == ((0, 1, "resigned"), [])


def test_checkers_swept_into_the_trays_end_the_last_game():
    table = Table(position({3: 5}, {6: 12}))
    table.turn(0, 65, "3/off(2)")
    table.set_up(position({}, {}))
    table.referee.finish(table.t)
    assert table.game.result == (0, 1, "resigned")


def test_sweeping_up_one_checker_at_a_time_is_no_illegal_play():
    table = opened()
    table.throw(6, 5)
    table.lift()
    for player, move in ((0, "5/8"), (1, "4/8"), (0, "5/6"), (1, "4/6")):
        table.move(player, move)
    table.show(20)
    assert (table.game.result.how, alarms(table.referee)) == ("resigned", ["question"])


def test_a_checker_set_up_too_far_forward_is_pointed_out():
    table = Table()
    table.move(0, "8/7")
    table.show(4)
    assert table.referee.view().alert.mend == (ev.Carry(0, 7, 8),)
    table.set_up()
    assert table.referee.view().alert is None


def test_a_wrong_set_up_that_is_played_from_stands():
    table = Table()
    table.move(0, "13/14")
    table.show(2)
    table.turn(0, 31, "8/5 6/5")
    assert (alarms(table.referee), table.game.position) == (["warning"], table.position)


def test_after_a_match_an_opening_throw_begins_another():
    table = Table(position({1: 2}, {1: 2}), Settings(("Ann", "Bob"), 1))
    table.turn(0, 65, "1/off(2)")
    table.set_up()
    table.turn(1, 31, "8/5 6/5")
    assert not table.referee.match.over
    assert (table.referee.match.settings.players, len(table.referee.match.games)) == (("Ann", "Bob"), 1)


def test_the_last_dice_of_a_game_are_picked_up_one_at_a_time_for_the_opening():
    table = Table(position({1: 2}, {1: 2}))
    table.throw(6, 5)
    table.move(0, "1/off(2)")
    table.position = START
    table.show()
    table.show(dice=(DieAt(3, 0.2, 0.5), table.scene.dice[1]))
    table.show(dice=(DieAt(3, 0.2, 0.5), DieAt(1, 0.9, 0.5)))
    assert (table.referee.view().roll, alarms(table.referee)) == ((3, 1), [])


def test_checkers_left_lying_after_an_early_pass_are_no_wrong_set_up():
    table = opened()
    table.cube(2, x=0.3)
    table.cube(64)
    table.show(10)
    assert (table.referee.match.score, alarms(table.referee)) == ((1, 0), [])


def test_a_set_up_that_is_wrong_from_the_first_look_is_pointed_out():
    table = Table()
    table.referee = Referee(Settings())
    table.move(0, "8/7")
    table.show(4)
    assert (table.referee.view().alert.kind, table.referee.events) == ("set_up", [])


def test_the_last_play_before_a_resignation_outlasts_the_setting_up():
    light = {6: 5, 5: 4, 4: 2, 3: 2, 2: 1}
    table = Table(position({6: 3, 4: 2, 3: 1, 2: 1, 1: 4}, light))
    table.throw(6, 3)
    table.position = position({6: 2, 4: 2, 2: 1, 1: 4}, light)
    table.lift()
    table.position = position({6: 3, 4: 2, 2: 1, 1: 4}, light)
    table.hand(0.9, seconds=1.2)
    table.position = position({24: 2, 13: 5, 8: 3, 6: 5}, light)
    table.hand(0.02, 0.55, 1.2)
    table.show(1.2, hands=(*(HandAt(x, 0.3, "top") for x in (0.35, 0.65, 0.85)), HandAt(0.02, 0.7, "bottom")))
    table.set_up()
    table.referee.finish(table.t)
    assert [turn.text for turn in table.referee.match.games[0].turns[1:]] == ["6/off 3/off", "Resigns a single game"]


def test_a_game_has_its_result_when_the_film_ends_with_the_checkers_half_set_up():
    table = Table(position({3: 5}, {6: 12}))
    table.turn(0, 65, "3/off(2)")
    table.position = position({6: 5, 8: 3, 13: 5, 24: 1}, {6: 5, 8: 3, 13: 5, 24: 1})
    table.show()
    decoder = table.referee._follower.decoder  # as if the others had fallen out of the beam
    decoder._rank([each for each in decoder.histories if each.state.phase == Phase.DISORDER])
    table.referee.finish(table.t)
    assert table.referee.match.games[0].result == (0, 1, "resigned")
