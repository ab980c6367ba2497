"""What follows from weighing histories: habits, second looks, breaks at any moment, and the fitted weights."""

import json
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from companion import decoding
from companion.control.commands import Pause
from companion.control.referee import Referee
from companion.decoding.habits import Habits
from companion.decoding.weights import shipped
from companion.record import events as ev
from companion.record.files import parse_match, write_mat
from companion.record.settings import Settings
from companion.record.sheets import to_sheet
from companion.rules import NACKGAMMON, parse_moves, position
from companion.sim import habits
from companion.sim.noise import NoisyCamera
from companion.sim.players import Players, frames
from companion.sim.scene import DieAt, HandAt
from tests.referee.tables import OPENED, Table, alarms, lines, misread, opened, said, watch
from training import referee as training


def test_a_habit_is_learned_for_the_player_who_shows_it():
    learned = Habits(shipped().habits)
    before = learned.cost("snatches", 0)
    for _ in range(10):
        learned.learn(0, {"snatches": True})
        learned.learn(1, {"snatches": False})
    assert learned.cost("snatches", 0) < 0.5 < before < learned.cost("snatches", 1)


def test_a_second_look_that_clears_the_play_prevents_the_call():
    table, asked = opened(), []
    misread(table, (8, 3, 2, 1e-5), (9, 0, 1, 1e-5))
    look_again = table.camera.look_again

    def see_better(doubt):
        asked.extend(doubt.places)
        table.distort = lambda sighting: sighting
        look_again(doubt)

    table.camera.look_again = see_better
    table.turn(0, 65, "24/18 13/8")
    table.throw(2, 1, x=0.2)
    assert sorted(asked) == sorted(table.seating.place(0, point) for point in (8, 9))
    assert (table.plays[2:], alarms(table.referee)) == (["0 65: 24/18 13/8"], [])


def test_one_die_is_not_called_off_the_board_by_a_source_that_cannot_search():
    table = opened()
    table.distort = lambda sighting: replace(sighting, second_looks=None)
    table.show(4, dice=(DieAt(6, 0.7, 0.5),))
    assert [warning.kind for warning in said(table.referee, ev.Warned)] == ["one_die"]
    assert table.referee.view().alert.text.startswith("Only one die can be seen.")
    assert not said(table.referee, ev.ThrowRejected)


def test_a_play_is_not_announced_while_a_point_that_it_changes_is_hidden():
    table = opened()
    table.throw(6, 5)
    table.hand(0.95, 0.1)
    table.move(0, "24/18 13/8")
    table.lift()
    assert table.plays == OPENED
    table.show(hands=())
    assert (table.plays[2:], table.game.turns[-1].mark) == (["0 65: 24/18 13/8"], None)


def test_a_blot_left_lying_that_the_game_goes_on_from_is_kept_in_the_match_file():
    table = Table(position({13: 5, 8: 10}, {20: 1, 6: 14}))
    table.throw(3, 1)
    table.position = position({13: 4, 12: 1, 8: 9, 5: 1}, {6: 14})
    table.show(mixed=(table.seating.place(0, 5),))
    table.lift()
    table.turn(1, 21, "6/4 6/5")
    assert [turn.illegal for turn in table.game.turns if turn.kind == "play"] == [True, False]
    assert len(parse_match(write_mat(to_sheet(table.referee.match)).encode()).games) == 1


@pytest.mark.parametrize("where", ["middle", "table"])
def test_hit_checkers_that_are_not_put_on_the_bar_and_piles_on_the_surface_are_no_fault(where):
    players = Players(4, Settings(length=1), habits.Habits(hit_checkers=where, piles_on_surface=True, cube_on_bar=True))
    referee = watch(players, 200)
    assert any(move.hit for turn in players.match.game.turns for move in turn.moves)
    assert (lines(referee.match), alarms(referee)) == (lines(players.match), [])


def test_the_variant_is_recognised_from_its_set_up():
    players = Players(2, Settings(length=3, variation="nackgammon"))
    players.settings = Settings(length=3)  # all that the referee is told
    referee = watch(players)
    assert referee.match.settings.variant == NACKGAMMON
    assert (lines(referee.match), alarms(referee)) == (lines(players.match), [])


@pytest.fixture(scope="module")
def film():
    players, camera, moments = Players(6, Settings(length=7), habits.Habits(human_pace=True)), NoisyCamera(6), []
    for moment in players.moments():
        moments.append(moment)
        if players.turns > 14:
            break
    return [camera.see(scene, t) for t, scene in frames(moments, fps=5)], lines(players.match)


@pytest.mark.parametrize("seed", range(24))
def test_a_cut_at_any_moment_invents_no_play_and_accuses_nobody(film, seed):
    (sightings, truth), random = film, Random(seed)
    start = random.randrange(60, len(sightings) - 350)
    referee, resumed = Referee(Settings(length=7)), start + random.randrange(5, 150)
    for sighting in sightings[:start]:
        referee.see(sighting)
    referee.lose_sight(sighting.t)
    for sighting in sightings[resumed:]:  # the next file's time follows on
        referee.see(replace(sighting, t=sighting.t - (resumed - start) / 5, since=sighting.since * np.nan))
    turns = referee.match.game.turns
    unmarked = [(t.kind, t.player, t.roll, t.after, t.cube) for t in turns if t.kind == "play" and not t.mark]
    assert set(unmarked) <= set(truth) and len(unmarked) >= 6
    assert not any(turn.illegal for turn in turns) and "illegal_play" not in alarms(referee)
    assert len(referee.match.games) == 1 and unmarked[-1] in truth[-3:]


def test_illegal_plays_are_expected_where_they_have_been_made_and_less_where_none_has():
    beginners, experts = Habits(shipped().habits), Habits(shipped().habits)
    assert beginners.slips() == pytest.approx(0)
    for turn in range(300):
        beginners.learn(turn % 2, {"slips": turn % 10 == 0})
        experts.learn(turn % 2, {"slips": False})
    assert (beginners.slips(), experts.slips()) == pytest.approx((np.log(3), -np.log(3)))


def test_dice_that_are_pushed_about_for_long_in_mid_play_are_still_that_turns_dice():
    table = opened()
    table.throw(6, 5)
    table.move(0, "24/18")
    for n in range(15):
        table.throw(6, 5, x=0.56 + 0.04 * (n % 6))
    table.move(0, "18/13")
    table.lift()
    assert table.plays == [*OPENED, "0 65: 24/13"] and alarms(table.referee) == []


def test_nothing_is_written_in_a_pause_when_the_view_breaks():
    table = opened()
    table.obey(Pause())
    table.turn(0, 65, "24/18")
    table.position = table.position.moved(parse_moves("18/13"))
    table.show(0.2)
    before = list(table.referee.events)
    table.referee.lose_sight(table.t)
    assert table.referee.events == before


def test_an_illegal_last_play_stands_and_ends_the_match_when_the_board_is_cleared():
    table = Table(position({5: 1, 4: 1, 3: 1}, {24: 2, 6: 5, 5: 5}), Settings(("Ann", "Bob"), 1))
    table.turn(0, 21, "5/off 4/off 3/off")
    assert alarms(table.referee) == ["illegal_play"] and not table.referee.match.over
    table.position = position({}, {})
    table.show(3)
    assert table.referee.match.winner == 0 and table.game.turns[-1].illegal


def test_every_weight_belongs_to_a_feature_that_the_decoder_names():
    folder = Path(decoding.__file__).parent
    source = "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.py"))
    built = re.compile(r"(lifted|gone|snatched|mending)[,:]|moving: (begun|whole|astray)|taken back: ")
    assert [name for name in shipped().features if f'"{name}"' not in source and not built.match(name)] == []
    assert json.loads((folder / "weights.json").read_text(encoding="utf-8"))["version"] == 1


def test_fitting_mends_a_weight_that_is_wrong(monkeypatch):
    monkeypatch.setattr(training, "TURNS_A_TABLE", 20)
    wrong = shipped()._replace(features=shipped().features | {"ended: dice down": -1.0})
    samples, _ = training.decode(wrong, seed=1)
    start = np.array(list(wrong.features.values()))
    fitted, _ = training.fit(samples, start, start, np.full(len(start), -np.inf))
    assert fitted[list(wrong.features).index("ended: dice down")] > -0.7


def test_a_roll_that_was_thrown_early_is_kept_over_a_restart_with_both_pairs_on_the_board():
    table = opened()
    table.throw(6, 5)
    table.move(0, "24/13")
    table.throw(3, 2, x=0.2, beside=True)
    table.restart()
    table.show()
    assert table.referee.view().roll == (3, 2)
    table.show(dice=table.scene.dice[2:])
    table.move(1, "13/10 13/11")
    table.lift()
    assert table.plays == [*OPENED, "0 65: 24/13", "1 32: 13/11 13/10"] and alarms(table.referee) == []


def test_a_slow_player_whose_dice_were_snatched_is_not_accused_in_a_pause():
    table = opened()
    table.throw(3, 3)
    table.lift()
    for move in ("6/3", "6/3", "13/10", "13/10"):
        table.position = table.position.moved(parse_moves(move))
        for _ in range(2):
            table.show(2.0, hands=())
            table.hand(0.7, seconds=0.8)
    table.show(hands=())
    table.throw(2, 1, x=0.2)
    assert table.plays == [*OPENED, "0 33: 13/10(2) 6/3(2)"] and alarms(table.referee) == []


def test_a_dance_may_have_been_missed_though_the_board_is_as_it_was():
    table = Table(position({25: 1, 13: 5, 8: 3, 6: 6}, {13: 5, 8: 2, 6: 4, 5: 2, 4: 2}))
    table.show(4, light=0)
    table.show(light=1)
    table.throw(2, 1, x=0.2)
    assert table.referee._follower.decoder.chance(lambda history: history.state.mover == 1) > 0.01
    table.move(1, "13/10")
    table.lift()
    assert table.plays[-1] == "1 21: 13/10" and table.game.turns[-2].mark == "inferred"
    assert alarms(table.referee) == []


def test_nobody_is_accused_on_a_last_glimpse_before_the_view_broke():
    table = opened()
    table.throw(6, 5)
    table.move(0, "24/18 13/9")
    table.show(0.2, dice=(), hands=(HandAt(0.75, 0.05, "top"),))
    table.show(5, light=0)
    assert not said(table.referee, ev.IllegalPlay)


def test_no_throw_is_called_void_in_a_picture_too_poor_to_referee_by():
    table = opened()
    table.distort = lambda sighting: replace(sighting, flaws=("unclear",))
    table.throw(6, 5, lie="tilted")
    assert not said(table.referee, ev.ThrowRejected)


def test_a_cocked_die_that_was_not_seen_to_land_is_not_called():
    table = opened()
    table.show(3, light=0)
    table.show(light=1, dice=(DieAt(6, 0.7, 0.5, "tilted"), DieAt(5, 0.8, 0.5)))
    assert not said(table.referee, ev.ThrowRejected)


def test_one_of_three_things_that_look_like_dice_does_not_void_the_throw():
    table = opened()
    table.show(dice=(DieAt(6, 0.7, 0.5, "on_checker"), DieAt(5, 0.8, 0.5), DieAt(2, 0.9, 0.4)))
    assert not said(table.referee, ev.ThrowRejected)


def test_a_cocked_die_is_called_though_it_was_thrown_before_the_last_play_was_made():
    table = opened()
    table.throw(6, 5)
    table.move(0, "24/18")
    table.throw(4, 3, lie="tilted", x=0.2, beside=True)
    assert [call.player for call in said(table.referee, ev.ThrowRejected)] == [1]


def test_a_winning_roll_counts_as_played_when_the_board_is_cleared_instead():
    table = Table(position({2: 1, 1: 1}, {6: 5, 5: 5}))
    table.throw(6, 5)
    table.set_up()
    table.turn(0, 31, "8/5 6/5")
    assert [(turn.kind, turn.roll) for turn in table.referee.match.games[0].turns[-1:]] == [("play", (6, 5))]


def test_nobody_is_accused_from_a_position_that_was_taken_from_the_board_after_a_gap():
    table = opened()
    table.position = position({24: 2, 13: 2, 8: 3, 6: 3, 5: 2, 4: 3}, {24: 1, 13: 2, 9: 2, 8: 2, 6: 3, 4: 2, 3: 3})
    table.show()
    table.turn(0, 31, "8/5 13/11")
    assert not said(table.referee, ev.IllegalPlay)


def believing(table, *beliefs):
    """Gives the decoder these histories, each a probability and the turns, and has the referee speak."""
    follower = table.referee._follower
    decoder, histories = follower.decoder, []
    for chance, turns in beliefs:
        other = opened()
        for turn in turns:
            other.turn(*turn)
        histories.append(other.referee._follower.decoder.histories[0]._replace(total=-np.log(chance)))
    decoder._rank(histories)
    follower.tracker.second_looks = None
    follower._speak()
    return decoder


RIGHT, WRONG = (0, 65, "24/18 13/8"), (0, 65, "24/18 13/9")
ANSWER, WRONG_ANSWER = (1, 21, "13/11 6/5"), (1, 21, "13/11 6/4")


def test_a_play_that_looks_illegal_only_after_the_next_was_made_is_not_called():
    table = opened()
    table.turn(*RIGHT)
    table.turn(*ANSWER)
    believing(table, (0.98, [WRONG, ANSWER]), (0.02, [WRONG]))
    assert not said(table.referee, ev.IllegalPlay) and not table.referee.view().alert


def test_a_doubt_about_one_players_turn_does_not_put_the_fault_on_the_other():
    table = opened()
    table.turn(*RIGHT)
    table.turn(*ANSWER)
    decoder = believing(table, (0.77, [WRONG, ANSWER]), (0.21, [RIGHT, WRONG_ANSWER]), (0.02, [RIGHT, ANSWER]))
    assert not any(isinstance(entry.event, ev.IllegalStood) for entry in decoder.best.entries)


@pytest.mark.parametrize("points", [(24, 23), (6, 5)])
def test_the_second_look_takes_in_the_points_that_were_hard_to_read(points):
    table, asked = opened(), set()
    look_again = table.camera.look_again
    table.camera.look_again = lambda doubt: (asked.update(doubt.places), look_again(doubt))
    doubted = [table.seating.place(0, point) for point in points]

    def blurred(sighting):
        places, since = sighting.places.copy(), sighting.since.copy()
        places[doubted], since[doubted] = places[doubted].clip(0.02), np.nan
        return replace(sighting, places=places, since=since)

    table.distort = blurred
    table.turn(0, 51, "13/8")
    assert set(doubted) <= asked
