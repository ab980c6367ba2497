"""Legal, illegal and unsure; and getting lost and found."""

from dataclasses import replace

import pytest

from companion.record import events as ev
from companion.record.seating import HOMES, Seating
from companion.record.settings import Settings
from companion.referee.commands import Answer, EndTurn, EnterRoll
from companion.referee.referee import Referee
from companion.rules import START, position
from companion.sighting import CHECKERS, SeenCube, SeenDie, Sighting
from companion.sim.scene import CubeAt, DieAt, HandAt
from tests.referee.tables import Table, alarms, opened, said

OPENED = ["0 31: 8/5 6/5", "1 42: 8/4 6/4"]


def misread(table, *errors):
    """Each error is (player 0's point, true count, count read, likelihood left to the true one), and persists."""

    def distort(sighting):
        places = sighting.places.copy()
        for point, true, read, doubt in errors:
            row = places[table.seating.place(0, point)]
            if row.argmax() == CHECKERS - true and row.min() < 1:
                row[CHECKERS - true], row[CHECKERS - read] = doubt, 1
        return replace(sighting, places=places)

    table.distort = distort


def doubt_die(table, value, other, chance):
    def doubted(die):
        faces = [1e-5] * 6
        faces[value - 1], faces[other - 1] = 1 - chance, chance
        return replace(die, faces=tuple(faces)) if die.value == value else die

    table.distort = lambda sighting: replace(sighting, dice=tuple(map(doubted, sighting.dice)))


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


def test_an_illegal_play_is_called_once_with_its_reason_and_its_mend():
    table = opened()
    table.turn(0, 65, "24/18 13/9")
    (call,) = said(table.referee, ev.IllegalPlay)
    assert call.reason.startswith("Ann played 24/18 13/9")
    assert call.mend == (ev.Carry(0, 9, 8),)
    table.move(0, "9/7")
    assert table.referee.view().alert.mend == (ev.Carry(0, 7, 8),)
    table.move(0, "7/8")
    assert (alarms(table.referee), table.referee.view().alert) == (["illegal_play"], None)
    assert table.plays[-1] == "0 65: 24/18 13/8"


def test_the_verdict_comes_within_half_a_second_of_the_hand_leaving():
    table = opened()
    table.throw(6, 5)
    table.move(0, "24/18")
    lifted = table.t + 0.2
    table.lift()
    assert 0 <= said(table.referee, ev.IllegalPlay)[0].t - lifted <= 0.5


def test_moving_the_opponents_checker_is_illegal():
    table = opened()
    table.throw(6, 5)
    table.move(0, "24/13")
    table.move(1, "13/10")
    table.lift()
    assert "opposing checker" in said(table.referee, ev.IllegalPlay)[0].reason


def test_an_illegal_play_that_is_mended_just_after_the_throw_is_recorded_as_mended():
    table = opened()
    table.turn(0, 65, "24/18 13/9")
    table.throw(2, 1, x=0.2)
    table.move(0, "9/8")
    table.move(1, "13/10")
    table.lift()
    assert table.plays[2:] == ["0 65: 24/18 13/8", "1 21: 13/10"]
    assert alarms(table.referee) == ["illegal_play"]


def test_a_throw_waits_its_turn_while_the_play_is_a_legal_beginning():
    table = opened()
    table.throw(6, 5)
    table.move(0, "24/18")
    table.throw(2, 1, x=0.2)
    table.move(0, "13/8")
    table.move(1, "13/10")
    table.lift()
    assert (table.plays[2:], alarms(table.referee)) == (["0 65: 24/18 13/8", "1 21: 13/10"], [])


def test_dice_left_down_by_a_forgetful_player_are_not_in_the_way():
    table = opened()
    table.throw(6, 5)
    table.move(0, "24/13")
    left = table.scene.dice
    table.throw(2, 1, x=0.2, beside=True)
    table.move(1, "13/10")
    table.show(dice=left)
    table.lift()
    table.turn(0, 43, "13/6")
    assert (table.plays[2:], alarms(table.referee)) == (["0 65: 24/13", "1 21: 13/10", "0 43: 13/6"], [])


def test_dice_pushed_onto_the_bar_are_not_lifted():
    table = opened()
    table.throw(6, 5)
    table.move(0, "24/18")
    table.show(dice=(DieAt(6, 0.5, 0.4, "off_board"), DieAt(5, 0.5, 0.6, "off_board")))
    table.move(0, "18/13")
    table.lift()
    assert (table.plays[2:], alarms(table.referee)) == (["0 65: 24/13"], [])


def test_a_die_under_a_hand_is_not_off_the_board():
    table = opened()
    table.hand(0.85)
    table.throw(6, 5, x=0.65)
    table.show(3)
    table.show(hands=())
    assert (table.game.roll, alarms(table.referee)) == ((6, 5), [])


def test_only_the_cocked_die_is_thrown_again():
    table = opened()
    table.throw(6, 5, lie="tilted")
    table.show(1.4, dice=(DieAt(2, 0.9, 0.45), table.scene.dice[1]))
    assert (table.game.roll, alarms(table.referee)) == ((5, 2), ["throw_rejected"])


def test_a_die_that_may_be_cocked_is_not_called():
    table = opened()
    table.distort = lambda s: replace(s, dice=tuple(replace(die, lies=(0.4, 0.6, 0, 0)) for die in s.dice))
    table.turn(0, 65, "24/13")
    assert (len(table.plays), alarms(table.referee)) == (3, [])


def test_a_lone_die_is_no_longer_called_once_a_die_has_gone_unseen():
    table = opened()
    table.turn(0, 21, "6/3")
    table.turn(1, 21, "6/3")
    table.distort = lambda sighting: replace(sighting, dice=sighting.dice[:1])
    table.turn(0, 65, "24/18 13/8")
    table.turn(1, 21, "13/11 6/5")
    assert table.plays[4:] == ["0 65: 24/18 13/8", "1 21: 13/11 6/5"]
    assert alarms(table.referee) == ["throw_rejected"]


def test_a_faint_phantom_is_no_die():
    table = opened()
    phantom = SeenDie(0.3, 0.3, (1 / 6,) * 6, (1, 0, 0, 0), 0.3)
    table.distort = lambda sighting: replace(sighting, dice=(*sighting.dice, phantom))
    table.turn(0, 65, "24/13")
    assert (len(table.plays), alarms(table.referee)) == (3, [])


def test_a_resting_hand_does_not_hold_up_the_other_side():
    table = opened()
    table.throw(6, 1)
    table.move(0, "13/7 8/7")
    table.hand(0.95, 0.9)
    table.show(2, dice=())
    assert table.plays[2:] == ["0 61: 13/7 8/7"]


def test_a_fault_that_a_resting_hand_hid_is_called_when_it_leaves():
    table = opened()
    table.throw(6, 1)
    table.show(hands=(HandAt(0.9, 0.1, "top"),))
    table.move(0, "13/7 8/7 24/22")
    table.show(2, dice=())
    table.show(hands=())
    assert (alarms(table.referee), table.plays) == (["illegal_play"], OPENED)


def test_one_misread_point_is_no_illegal_play_however_long_it_is_seen():
    table = opened()
    misread(table, (18, 1, 2, 0.002))
    table.turn(0, 65, "24/18 13/8")
    table.show(30)
    assert (table.plays[2:], alarms(table.referee)) == (["0 65: 24/18 13/8"], [])


def test_points_that_look_as_they_did_hold_what_they_held():
    table = Table()
    misread(table, (13, 5, 4, 0.003))
    table.show(hands=())
    table.turn(0, 31, "8/5 6/5")
    misread(table, (13, 5, 4, 0.003), (18, 1, 2, 0.003))
    table.turn(1, 42, "8/4 6/4")
    table.turn(0, 61, "24/18 6/5")
    assert (table.plays[2:], alarms(table.referee)) == (["0 61: 24/18 6/5"], [])


def test_a_doubtful_fault_is_asked_about_and_the_legal_play_stands_meanwhile():
    table = opened()
    misread(table, (8, 3, 2, 0.01), (9, 0, 1, 0.05))
    table.turn(0, 65, "24/18 13/8")
    ((number, question),) = table.referee.match.questions
    assert [option.label for option in question.options] == ["6-5: 24/18 13/8", "6-5: 24/18 13/9 (not legal)"]
    assert (alarms(table.referee), table.game.turns[-1].mark) == (["question"], "inferred")
    assert not any(outcome.confirmed for outcome in table.outcomes[-5:])
    table.obey(Answer(number, 1))
    assert table.game.turns[-1].illegal


def test_a_misread_play_is_put_right_when_the_board_shows_it():
    table = Table(position({3: 1, 2: 4, 1: 3}, {6: 10}))
    misread(table, (1, 2, 3, 0.02))
    table.turn(0, 51, "3/off 1/off")
    table.turn(1, 65, "6/off 6/1")
    table.turn(0, 21, "2/off 1/off")
    table.turn(1, 65, "6/off 6/1")
    table.turn(0, 21, "2/off 1/off")
    assert table.game.position == table.position
    assert "illegal_play" not in alarms(table.referee)


def test_the_play_tells_a_doubtful_die():
    table = opened()
    doubt_die(table, 5, 4, 0.3)
    table.turn(0, 65, "24/18 13/9")
    assert (table.plays[2:], table.game.turns[-1].mark) == (["0 64: 24/18 13/9"], "inferred")
    assert alarms(table.referee) == []


@pytest.mark.parametrize(("chance", "answer"), [(0.01, "question"), (0.001, "illegal_play")])
def test_a_die_that_was_read_surely_is_not_bent_to_fit(chance, answer):
    table = opened()
    doubt_die(table, 5, 4, chance)
    table.turn(0, 65, "24/18 13/9")
    assert alarms(table.referee) == [answer]


def test_dice_never_seen_are_asked_about_when_several_rolls_fit():
    table = opened()
    table.move(0, "13/8")
    table.turn(1, 21, "13/10")
    (question,) = said(table.referee, ev.Question)
    assert {option.event.roll for option in question.options} == {(4, 1), (3, 2)}
    assert len(table.plays) == 4


def test_sure_positions_are_confirmed_to_vision():
    table = opened()
    assert [outcome.confirmed for outcome in table.outcomes if outcome.confirmed] == [
        table.seating.layout(each) for each in (START, *(turn.after for turn in table.game.turns))
    ]


def test_two_turns_under_a_cover_are_bridged():
    table = opened()
    table.throw(6, 5)
    table.show(6, light=0.0)
    assert table.referee.view().alert.kind == "lost"
    table.move(0, "24/18 13/8")
    table.lift()
    table.turn(1, 31, "8/5 6/5")
    table.show(light=1.0)
    assert table.plays[2:] == ["0 65: 24/18 13/8", "1 31: 8/5 6/5"]
    assert (alarms(table.referee), table.referee.view().alert) == (["lost"], None)


def test_after_a_long_gap_the_board_is_taken_as_it_lies():
    table = opened()
    table.show(6, light=0.0)
    table.move(0, "24/13(2) 13/7(3) 13/9(2)")
    table.move(1, "24/14(2) 13/8(3) 13/5(2)")
    table.show(light=1.0)
    table.turn(1, 21, "8/5")
    table.turn(0, 21, "9/6")
    assert [turn.kind for turn in table.game.turns[2:]] == ["board", "play", "play"]
    assert table.game.position == table.position
    assert set(alarms(table.referee)) == {"lost"}


def test_a_knocked_checker_is_pointed_out_and_nobody_is_accused():
    table = opened()
    table.move(0, "13/14")
    table.turn(0, 65, "24/13")
    table.turn(1, 21, "8/5")
    assert said(table.referee, ev.Warned)[0].mend == (ev.Carry(0, 14, 13),)
    assert (alarms(table.referee), table.game.position) == (["warning"], table.position)


def test_a_resumed_match_goes_on_with_the_dice_that_lie_there():
    table = opened()
    table.throw(6, 5)
    table.referee = Referee(events=table.referee.events)
    table.show(2)
    table.move(0, "24/13")
    table.lift()
    assert (table.plays, alarms(table.referee)) == ([*OPENED, "0 65: 24/13"], [])


def test_a_resumed_match_says_how_the_board_differs():
    table = opened()
    table.referee = Referee(events=table.referee.events)
    table.move(1, "13/15")
    assert table.referee.view().alert.mend == (ev.Carry(1, 15, 13),)
    table.move(1, "15/13")
    assert table.referee.view().alert is None


def test_a_resumed_match_follows_a_board_that_has_been_turned_round():
    table = opened()
    table.turn(0, 65, "24/13")
    table.referee, table.seating = Referee(events=table.referee.events), Seating(0, 0)
    table.show()
    table.turn(1, 21, "13/10")
    assert (len(table.plays), alarms(table.referee)) == (4, [])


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
    assert (table.game.result.how, alarms(table.referee)) == ("resigned", ["question"])


def test_a_wrong_set_up_that_is_played_from_stands():
    table = Table()
    table.move(0, "13/14")
    table.turn(0, 31, "8/5 6/5")
    assert (alarms(table.referee), table.game.position) == (["warning"], table.position)


def test_a_double_seen_only_on_the_takers_side_is_recorded():
    table = opened()
    table.cube(2, y=0.1)
    assert (table.game.cube, [turn.kind for turn in table.game.turns[2:]]) == ((2, 1), ["double", "take"])


def test_a_throw_after_a_double_is_a_take():
    table = opened()
    table.cube(2, x=0.3)
    table.turn(0, 65, "24/13")
    assert (table.game.cube, len(table.plays)) == ((2, 1), 3)


def test_a_redouble_by_the_wrong_player_is_pointed_out():
    table = opened()
    table.cube(2, x=0.3)
    table.cube(2, y=0.1)
    table.cube(4, x=0.3)
    assert table.referee.view().alert.text == "Ann may not double: the opponent owns the cube."
    table.cube(2, y=0.1)
    assert (table.referee.view().alert, table.game.offer) == (None, None)


def test_a_double_after_the_throw_is_pointed_out():
    table = opened()
    table.throw(6, 5)
    table.cube(2, x=0.3)
    table.show(4)
    assert (alarms(table.referee), table.game.offer) == (["warning"], None)


def test_a_double_that_is_withdrawn_is_no_pass():
    table = opened()
    table.cube(2, x=0.3)
    table.cube(64)
    table.turn(0, 65, "24/13")
    assert (table.referee.match.score, table.game.cube, len(table.plays)) == ((0, 0), (1, None), 3)


@pytest.mark.parametrize("rematch", [True, False])
def test_after_a_match_an_opening_throw_begins_another(rematch):
    table = Table(position({1: 2}, {1: 2}), Settings(("Ann", "Bob"), 1), rematch=rematch)
    table.turn(0, 65, "1/off(2)")
    table.set_up()
    table.turn(1, 31, "8/5 6/5")
    assert table.referee.match.over != rematch
    assert (table.referee.match.settings.players, len(table.referee.match.games)) == (("Ann", "Bob"), 1)


def sensors(sighting):
    """No dice, no cube, and no telling five checkers from more."""
    places = sighting.places.copy()
    for tall in (slice(0, CHECKERS - 4), slice(CHECKERS + 5, None)):
        places[:, tall] = places[:, tall].max(axis=1, keepdims=True)
    return Sighting(sighting.t, sighting.look, places, sighting.bar, obscured=sighting.obscured)


def sensor_table():
    table = Table()
    table.distort = sensors
    table.move(0, "")
    return table


@pytest.mark.parametrize("named", [False, True])
def test_sensors_with_the_dice_tapped_in(named):
    table = sensor_table()
    for player, roll, moves in ((0, (6, 5), "24/13"), (1, (6, 5), "24/13"), (0, (5, 2), "13/6"), (1, (2, 1), "13/10")):
        table.obey(EnterRoll(roll, player if named else None))
        table.move(player, moves)
    table.obey(EndTurn("bottom"))
    assert len(table.plays) == 3
    table.obey(EndTurn("top"))
    assert (table.plays, alarms(table.referee)) == (["0 65: 24/13", "1 65: 24/13", "0 52: 13/6", "1 21: 13/10"], [])


def test_sensors_call_an_illegal_play_at_the_turn_button():
    table = sensor_table()
    table.obey(EnterRoll((6, 5)))
    table.move(0, "24/18 13/9")
    table.obey(EndTurn())
    assert alarms(table.referee) == ["illegal_play"]


def test_sensors_with_no_dice_at_all_infer_each_roll():
    table = sensor_table()
    for player, moves in ((0, "8/5 6/5"), (1, "8/4 6/4"), (0, "13/7 8/7"), (1, "13/9 13/8")):
        table.move(player, moves)
    assert table.plays == [*OPENED, "0 61: 13/7 8/7"]
    assert {turn.mark for turn in table.game.turns} == {"inferred"}


def test_dice_in_a_tray_have_no_wrong_half():
    table = Table(settings=Settings(landing="right_half"), tray=True)
    table.turn(0, 31, "8/5 6/5")
    table.throw(4, 2, x=0.7)
    assert (table.game.roll, alarms(table.referee)) == ((4, 2), [])


def test_a_closed_out_player_presses_the_turn_button():
    table = Table(position({6: 2, 5: 2, 4: 2, 3: 2, 2: 2, 1: 2, 20: 3}, {25: 1, 4: 14}))
    table.turn(0, 21, "20/17")
    table.obey(EndTurn("top"))
    assert (table.game.turns[-1].mark, table.game.turn, alarms(table.referee)) == ("made_up", 0, [])


def test_a_blot_that_is_left_under_the_hitter_is_called():
    table = Table(position({13: 5, 8: 10}, {20: 1, 6: 14}))
    table.throw(3, 1)
    table.position = position({13: 4, 12: 1, 8: 9}, {20: 1, 6: 14})
    table.lift()
    assert "did not put the blot on the bar" in said(table.referee, ev.IllegalPlay)[0].reason


def test_a_hit_checker_that_is_not_seen_on_the_bar_is_not_thereby_borne_off():
    table = Table(position({13: 5, 8: 10}, {20: 1, 6: 14}))
    table.throw(3, 1)
    table.position = position({13: 4, 12: 1, 8: 9, 5: 1}, {6: 14})
    table.lift()
    assert table.game.position[1][25] == 1
    assert "illegal_play" not in alarms(table.referee)


def test_a_false_die_on_the_bar_is_not_taken_for_a_pushed_one():
    table = opened()
    table.throw(6, 5)
    table.show(0.4, dice=(*table.scene.dice, DieAt(5, 0.5, 0.4, "off_board")))
    table.move(0, "24/13")
    table.show(dice=table.scene.dice[2:])
    assert table.plays[2:] == ["0 65: 24/13"]


def test_the_last_dice_of_a_game_are_picked_up_one_at_a_time_for_the_opening():
    table = Table(position({1: 2}, {1: 2}))
    table.throw(6, 5)
    table.move(0, "1/off(2)")
    table.position = START
    table.show()
    table.show(dice=(DieAt(3, 0.2, 0.5), table.scene.dice[1]))
    table.show(dice=(DieAt(3, 0.2, 0.5), DieAt(1, 0.9, 0.5)))
    assert (table.referee.view().roll, alarms(table.referee)) == ((3, 1), [])


def test_a_cube_that_was_turned_under_a_cover_is_taken_as_it_lies():
    table = opened()
    table.show(3, light=0.0)
    table.cube(2, y=0.1)
    table.turn(0, 65, "24/18 13/8")
    table.show(light=1.0)
    assert (table.game.cube, table.game.turn) == ((2, 1), 1)


def test_a_doubted_fault_that_is_played_on_from_is_taken_as_it_lies_with_no_call():
    table = Table(position({6: 3, 5: 4}, {6: 10}))
    table.distort = lambda sighting: replace(sighting, places=sighting.places.clip(5e-4))
    table.turn(0, 65, "6/off")
    table.turn(1, 65, "6/off 6/1")
    assert (alarms(table.referee), table.game.position) == (["question"], table.position)
    assert [(turn.kind, turn.illegal) for turn in table.game.turns[1:3]] == [("play", False), ("board", False)]


def test_a_void_throw_is_not_played_when_one_die_of_the_next_is_seen():
    table = opened()
    table.throw(6, 5, lie="tilted")
    table.lift()
    table.hand(0.95)
    table.show(dice=(DieAt(3, 0.6, 0.5), DieAt(2, 0.95, 0.55)))
    table.move(0, "13/10")
    table.move(0, "13/11")
    table.show(dice=(), hands=())
    assert (table.plays[2:], alarms(table.referee)) == (["0 32: 13/11 13/10"], ["throw_rejected"])


def test_something_that_may_be_the_cube_is_no_double_unless_it_is_taken():
    table = opened()
    table.distort = lambda sighting: replace(sighting, cube=SeenCube(0.3, 0.5, (0.3, 0.15, 0.15, 0.1, 0.1, 0.2), True))
    table.show(hands=(), light=0.9)
    table.turn(0, 65, "24/13")
    assert ([turn.kind for turn in table.game.turns], alarms(table.referee)) == (["play"] * 3, [])


def test_checkers_left_lying_after_an_early_pass_are_no_wrong_set_up():
    table = opened()
    table.cube(2, x=0.3)
    table.cube(64)
    table.show(10)
    assert (table.referee.match.score, alarms(table.referee)) == ((1, 0), [])


def test_a_checker_that_has_vanished_is_asked_about():
    table = opened()
    table.turn(0, 65, "24/18 13/off")
    assert alarms(table.referee) == ["question"]


def test_the_faint_mark_of_a_lifted_die_does_not_keep_the_turn_open():
    table = opened()
    table.throw(6, 5)
    table.move(0, "24/13")
    table.distort = lambda sighting: replace(sighting, dice=(SeenDie(0.7, 0.5, (1 / 6,) * 6, (1, 0, 0, 0), 0.15),))
    table.lift()
    assert table.plays[2:] == ["0 65: 24/13"]


@pytest.mark.parametrize(("reply", "lines"), [("take", ["double", "take"]), ("pass", ["double", "pass"])])
def test_a_lone_die_that_appears_as_the_cube_goes_is_the_cube(reply, lines):
    table = opened()
    table.show(3, cube=None, dice=(DieAt(1, 0.3, 0.5),))
    table.show(dice=(), cube=CubeAt(2, y=0.1) if reply == "take" else CubeAt())
    table.referee.finish(table.t)
    assert ([turn.kind for turn in table.game.turns[2:]], alarms(table.referee)) == (lines, [])


def test_a_push_brings_an_unseen_die_into_view():
    table = opened()
    table.hand(0.95)
    table.show(dice=(DieAt(6, 0.6, 0.5), DieAt(5, 0.95, 0.55)))
    table.show(dice=(DieAt(6, 0.2, 0.5), DieAt(5, 0.3, 0.5)), hands=())
    assert (table.game.roll, said(table.referee, ev.ThrowWithdrawn)) == ((6, 5), [])


def test_a_missed_turn_that_looks_like_the_beginning_of_the_next_roll():
    table = opened()
    table.move(0, "13/9")
    table.turn(1, 22, "13/11(2) 24/22(2)")
    assert (table.game.position, len(table.plays)) == (table.position, 4)
    assert "illegal_play" not in alarms(table.referee)


def test_two_faint_dice_with_plain_pips_are_a_throw():
    table = opened()
    table.distort = lambda sighting: replace(sighting, dice=tuple(replace(die, presence=0.3) for die in sighting.dice))
    table.turn(0, 65, "24/18 13/8")
    assert (table.plays[2:], alarms(table.referee)) == (["0 65: 24/18 13/8"], [])


@pytest.mark.parametrize(("chance", "mark"), [(0.6, "inferred"), (1.0, None)])
def test_an_illegal_play_that_stands_is_marked_if_its_roll_was_hard_to_read(chance, mark):
    table = opened()
    faces = (1 - chance + 1e-6, 1e-6, 1e-6, 1e-6, 1e-6, chance)
    table.distort = lambda seen: replace(
        seen, dice=tuple(replace(d, faces=faces) if d.value == 6 else d for d in seen.dice)
    )
    table.turn(0, 62, "13/11")
    table.turn(1, 21, "13/11 6/5")
    assert [(stood.roll, stood.mark) for stood in said(table.referee, ev.IllegalStood)] == [((6, 2), mark)]
