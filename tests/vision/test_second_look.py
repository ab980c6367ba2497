"""Looking again at what the referee doubts."""

from dataclasses import replace

import numpy as np
import pytest

from companion.sighting import CHECKERS, Doubt
from companion.sim.camera import SimCamera
from companion.sim.scene import DieAt, HandAt, Scene
from companion.vision.nets import Map
from companion.vision.tray import TrayWatcher
from companion.vision.watcher import Watcher
from tests.vision.film import Film
from tests.vision.layouts import START

DICE = (DieAt(6, 0.7, 0.5, spin=10), DieAt(2, 0.85, 0.47, spin=50))
EVERYTHING = Doubt(tuple(range(25)), dice=True)


def answer(film, scene, doubt=EVERYTHING):
    """The sighting two frames, or a quarter of a second, after the doubt."""
    before = film.show(scene, 1)
    film.watcher.look_again(doubt)
    after = film.show(scene, 2)
    assert after.second_looks == before.second_looks + 1 and after.look > before.look
    return after


def test_a_second_look_at_a_plain_board_confirms_it(film):
    before = film.show(Scene(START, DICE))
    after = answer(film, Scene(START, DICE))
    assert after.likeliest() == START and (after.since == before.since).all()
    assert [(die.id, die.value) for die in after.dice] == [(die.id, die.value) for die in before.dice]


@pytest.mark.parametrize(("dice", "whole_board"), [(DICE, False), (DICE[:1], True)])
def test_only_a_missing_die_has_the_whole_board_read_again(film, dice, whole_board):
    film.show(Scene(START, dice))
    before = film.watcher._placed.still.maps.copy()
    assert len(answer(film, Scene(START, dice), Doubt(dice=True)).dice) == len(dice)
    read_again = (film.watcher._placed.still.maps != before).any(axis=0).mean()
    assert read_again > 0.9 if whole_board else read_again == 0


def shake_a_checker(film, place, change):
    """Alters what the net has said of one checker on this place."""
    placed, checkers = film.watcher._placed, film.watcher.reading.checkers
    x, y = (placed.squaring.pixels(checkers.tops[checkers.places == place][0]) // 4).astype(int)
    change(placed.still.maps[:, y - 3 : y + 4, x - 3 : x + 4])


def test_a_doubt_about_points_far_apart_has_only_those_read_again(film):
    shake_a_checker(film, 0, lambda maps: maps[Map.CHECKER].fill(-9))
    before = film.watcher._placed.still.maps.copy()
    assert answer(film, Scene(START), Doubt((0, 5, 18, 23))).likeliest() == START
    assert 0.05 < (film.watcher._placed.still.maps != before).any(axis=0).mean() < 0.35


@pytest.mark.parametrize(
    ("change", "glances"),
    [
        (lambda maps: None, 1),
        (lambda maps: maps[Map.CHECKER].fill(-9), 3),
        (lambda maps: maps[Map.CHECKER].clip(None, -1, out=maps[Map.CHECKER]), 3),
        (lambda maps: maps[Map.TWO_HIGH].fill(1), 3),
    ],
    ids=["plain", "missed", "faint", "piled"],
)
def test_one_glance_is_enough_only_if_it_plainly_agrees(film, change, glances):
    shake_a_checker(film, 6, change)
    film.watcher.look_again(Doubt((6,), sure=True))
    (look,) = film.watcher._doubts
    assert film.show(Scene(START), 2).second_looks == 1 and look.glances == glances


@pytest.mark.parametrize(("first_read", "sure", "glances"), [(0, True, 1), (1, True, 3), (0, False, 3)])
def test_dice_get_every_glance_if_a_face_differs_or_the_referee_is_unsure(film, first_read, sure, glances):
    film.show(Scene(START, DICE))
    track = next(track for track in film.watcher._tracker.tracks if track.candidate.kind == 1)
    look = track.candidate.look
    track.candidate = replace(track.candidate, look=replace(look, kinds=np.roll(look.kinds, first_read)))
    film.watcher.look_again(Doubt(dice=True, sure=sure))
    (look,) = film.watcher._doubts
    assert sorted(die.value for die in film.show(Scene(START, DICE), 2).dice) == [2, 6] and look.glances == glances


def test_a_place_that_a_hand_covers_just_after_the_doubt_has_been_looked_at_again(film):
    film.watcher.look_again(Doubt((6,), sure=True))
    (look,) = film.watcher._doubts
    covered = film.show(Scene(START, hands=(HandAt(0.58, 0.5, "top"),)), 1)
    assert covered.hidden[6] and (covered.second_looks, look.glances) == (1, 1)


def test_the_frame_that_was_read_does_not_count_as_a_second_look(film):
    readings = film.watcher.readings
    while film.watcher.readings == readings:
        film.show(Scene(START, DICE), 1)
    film.watcher.look_again(Doubt(dice=True, sure=True))
    assert [look.glances for look in film.watcher._doubts] == [0]


def test_nor_does_the_frame_that_answered_another_doubt(film):
    film.watcher.look_again(Doubt((6,), sure=True))
    assert film.show(Scene(START), 1).second_looks == 1
    film.watcher.look_again(Doubt((6,), sure=True))
    assert [look.glances for look in film.watcher._doubts] == [0]


def test_it_finds_a_checker_that_the_first_look_missed(film):
    shake_a_checker(film, 0, lambda maps: maps[Map.CHECKER].fill(-9))
    film.watcher._read_again(film.watcher._placed, True, film.t)
    doubted = answer(film, Scene(START), Doubt((6,))).places[0]
    seen = answer(film, Scene(START), Doubt((0,))).places[0]
    assert (doubted.argmax() - CHECKERS, seen.argmax() - CHECKERS) == (-4, -5) and seen[CHECKERS - 4] < 0.2


def test_it_finds_a_die_that_was_overlooked(film):
    film.show(Scene(START, DICE))
    tracker = film.watcher._tracker
    tracker.tracks = [track for track in tracker.tracks if track.candidate.kind != 1]
    assert [die.value for die in answer(film, Scene(START, DICE), Doubt((0,))).dice] == [6]
    assert sorted(die.value for die in answer(film, Scene(START, DICE), Doubt(dice=True)).dice) == [2, 6]


def test_it_finds_a_die_that_rolled_onto_the_table_but_not_a_spare_one(film):
    spare, off = DieAt(3, -0.35, 0.3, "off_board"), DieAt(5, 1.35, 0.5, "off_board")
    film.show(Scene(START, (spare,), hands=(HandAt(0.3, 0.5, "top"),)))
    film.show(Scene(START, (spare,)))
    thrown = Scene(START, (spare, DICE[0], off))
    film.show(thrown)
    seen = answer(film, thrown, Doubt(dice=True))
    assert sorted((die.lie, die.x > 1) for die in seen.dice) == [("off_board", True), ("valid", False)]
    assert film.show(Scene(START, (spare,))).dice == ()


@pytest.mark.parametrize("hiding", [{"hands": (HandAt(0.58, 0.5, "top"),)}, {"light": 0}])
def test_it_is_answered_in_time_when_nothing_can_be_seen(film, hiding):
    scene = replace(Scene(START), **hiding)
    film.show(scene)
    assert answer(film, scene).hidden[6]


def test_it_is_answered_before_the_board_is_found(camera):
    assert answer(Film(camera, Watcher()), Scene(START, light=0)).hidden.all()


def test_a_tray_numbers_its_dice_and_looks_again_too():
    camera = SimCamera(2, (1280, 720), tray=True)
    film = Film(camera, TrayWatcher(camera.corners))
    film.show(Scene())
    before = {die.id: die.value for die in film.show(Scene(dice=DICE), 8).dice}
    assert sorted(before.values()) == [2, 6]
    assert {die.id: die.value for die in answer(film, Scene(dice=DICE)).dice} == before
