"""What the watcher makes of time: since when things have lain still, and what it learns of the board."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.sim.camera import SimCamera
from companion.sim.draw.filming import ROUGH
from companion.sim.scene import CubeAt, DieAt, HandAt, Scene
from companion.vision.watcher import Watcher
from tests.vision.film import Film
from tests.vision.layouts import MOVED, START

DICE = (DieAt(6, 0.7, 0.5, spin=10), DieAt(2, 0.85, 0.47, spin=50))
OTHER_DICE = (DieAt(3, 0.65, 0.47, spin=30), DieAt(4, 0.9, 0.53, spin=70))
BADGE = DieAt(1, 0.25, 0.5)  # a die that is never lifted stands in for an ornament that looks just like one


def values(look):
    return sorted(die.value for die in look.dice if die.presence > 0.5)


def arrivals(look):
    return {die.value: (die.since, die.id) for die in look.dice}


def test_only_the_places_that_changed_get_a_new_since(film):
    before, after = film.show(Scene(START)), film.show(Scene(MOVED))
    assert np.flatnonzero(before.since != after.since).tolist() == [16, 18, 19]
    assert (after.since[[16, 18, 19]] > before.t).all()


def test_a_hand_that_changes_nothing_leaves_every_since_alone(film):
    before = film.show(Scene(START, DICE))
    for x in (0.55, 0.7, 0.85):
        under = film.show(Scene(START, DICE, hands=(HandAt(x, 0.35, "bottom"),)))
        assert under.hidden.any() and np.isnan(under.since[:24][under.hidden]).all()
    after = film.show(Scene(START, DICE))
    assert (after.since == before.since).all() and arrivals(after) == arrivals(before)


@pytest.mark.parametrize("y", [0.05, 0.15, 0.25, 0.35])
def test_a_half_covered_point_is_hidden_and_not_undercounted(film, y):
    look = film.show(Scene(START, hands=(HandAt(0.58, y, "top"),)), 12)
    assert look.hidden[6] and (look.hidden | (np.array(look.likeliest().places) == START.places)).all()


@pytest.mark.parametrize("again", [replace(DICE[0], value=5), replace(DICE[0], spin=55)])
def test_a_die_thrown_again_to_the_same_spot_is_new(film, again):
    before = arrivals(film.show(Scene(START, DICE)))
    film.show(Scene(START, DICE, hands=(HandAt(0.68, 0.4, "bottom"),)), 2)
    after = arrivals(film.show(Scene(START, (again, DICE[1]))))
    assert after[again.value][0] > before[6][0] and after[2] == before[2]
    assert after[again.value][1] not in (before[6][1], before[2][1])


def test_dice_that_were_lifted_are_new_even_if_they_fall_just_as_before(film):
    before = film.show(Scene(START, DICE))
    film.show(Scene(START))
    assert len({die.id for die in before.dice + film.show(Scene(START, DICE)).dice}) == 4


def test_dice_keep_their_ids_when_the_light_changes(film):
    before = film.show(Scene(START, DICE))
    assert arrivals(film.show(Scene(START, DICE, light=0.5), 12)) == arrivals(before)


@pytest.mark.parametrize("seats", [("top",), ("bottom",), ("top", "bottom")])
def test_an_arm_is_told_by_the_edge_that_it_comes_from(film, seats):
    hands = tuple(HandAt(0.25 + 0.5 * n, 0.5, seat) for n, seat in enumerate(seats))
    assert film.show(Scene(START, hands=hands), 1).arms == seats
    assert film.show(Scene(START, hands=hands), 12).arms == seats
    assert film.show(Scene(MOVED, DICE), 1).arms == ()


def test_a_die_in_the_very_middle_of_a_checker_is_no_logo():
    camera = SimCamera(8038, (1280, 720))
    film = Film(camera, Watcher(corners=camera.corners))
    film.show(Scene(START))
    look = film.show(Scene(START, (DieAt(5, 0.04, 0.1, "on_checker"), DICE[0])))
    assert sorted(die.lie for die in look.dice if die.presence > 0.9) == ["on_checker", "valid"]


def test_a_die_on_a_checker_that_lay_there_before_is_surely_void(film):
    look = film.show(Scene(START, (DieAt(5, 0.04, 0.1, "on_checker"), DICE[0])))
    assert sorted(die.lies[0] > 0.01 for die in look.dice) == [False, True]


def test_no_point_is_read_from_a_corner_that_a_cut_away_leaves_still(film):
    rng = np.random.default_rng(0)

    def cut_away(picture):
        other = cv2.resize(rng.integers(256, size=(18, 32, 3), dtype=np.uint8), (1280, 720))
        other[360:, 850:] = (60, 110, 40)
        return other

    assert all(film.show(Scene(START), 1, cut_away).hidden.all() for _ in range(12))
    assert film.show(Scene(START), 20).likeliest() == START


def test_a_knock_is_followed_at_once_and_what_was_learnt_stays(film):
    before, after = film.show(Scene(START, DICE)), film.show(Scene(START, DICE, knock=(0.06, 0.02)), 4)
    assert after.clear and (after.since == before.since).all()


def test_a_die_that_was_lost_under_a_fingertip_is_the_same_die_again(film):
    before = film.show(Scene(START, DICE))
    x, y = next(each.pixel for each, die in film.watcher.reading.dice if die.value == 6).astype(int).tolist()
    hidden = film.show(Scene(START, DICE), spoil=lambda p: cv2.circle(p.copy(), (x, y), 20, (140, 160, 210), -1))
    assert values(hidden) == [2]
    assert arrivals(film.show(Scene(START, DICE))) == arrivals(before)


def test_a_large_die_does_not_hide_the_checker_that_it_lies_on():
    camera = SimCamera(102, (1340, 1080))
    film = Film(camera, Watcher(corners=camera.corners))
    film.show(Scene(START))
    for x, y in ((0.04, 0.9), (0.58, 0.3), (0.96, 0.05), (0.35, 0.95)):
        look = film.show(Scene(START, (DieAt(2, x, y, "on_checker"), DICE[0])))
        assert sorted(die.lie for die in look.dice) == ["on_checker", "valid"] and look.likeliest() == START
        film.show(Scene(START))


def test_dice_keep_their_since_when_the_camera_is_knocked(film):
    before = film.show(Scene(START, DICE))
    assert arrivals(film.show(Scene(START, DICE, knock=(0.06, 0.02)), 24)) == arrivals(before)


def test_dice_that_lie_there_at_the_start_are_seen_and_so_is_the_next_throw_there(camera):
    film = Film(camera, Watcher())
    assert values(film.show(Scene(MOVED, DICE))) == [2, 6]
    assert values(film.show(Scene(MOVED))) == []
    assert values(film.show(Scene(MOVED, DICE))) == [2, 6]


def test_what_never_arrived_and_outlasts_a_throw_is_part_of_the_board(camera):
    film = Film(camera, Watcher())
    film.show(Scene(START, (BADGE,)), 16)
    assert values(film.show(Scene(START, (BADGE, *DICE)))) == [2, 6]
    assert values(film.show(Scene(START, (BADGE,)))) == []
    look = film.show(Scene(START, (BADGE, *OTHER_DICE)))
    assert values(look) == [3, 4] and not look.cube.on_surface


def test_a_die_that_was_taken_for_part_of_the_board_is_unlearnt_when_it_goes(camera):
    film = Film(camera, Watcher())
    film.show(Scene(START, (BADGE,)), 16)
    for dice in ((BADGE, *DICE), (BADGE, *OTHER_DICE), ()):
        film.show(Scene(START, dice))
    assert values(film.show(Scene(START, (BADGE, DICE[0])))) == [1, 6]


def test_a_die_that_waits_while_the_other_pair_is_thrown_is_still_a_die(film):
    film.show(Scene(START, DICE), 16)
    assert values(film.show(Scene(START, DICE + OTHER_DICE))) == [2, 3, 4, 6]


def test_a_cube_that_was_always_on_the_surface_is_a_badge(camera):
    film = Film(camera, Watcher())
    badge = Scene(START, cube=CubeAt(64, 0.25, 0.5))
    film.show(badge, 16)
    assert film.show(replace(badge, dice=DICE)).cube is None


@pytest.mark.parametrize("blur", [1.3, 4])
def test_a_blur_while_the_camera_hunts_for_focus_changes_nothing(film, blur):
    before = film.show(Scene(START, DICE))
    film.show(Scene(MOVED, DICE), 8, lambda picture: cv2.GaussianBlur(picture, (0, 0), blur))
    after = film.show(Scene(START, DICE))
    assert (after.since == before.since).all() and arrivals(after) == arrivals(before)


def test_sway_shadows_and_exposure_change_nothing_on_an_ornate_board():
    film = Film(SimCamera(4, (1280, 720), conditions=ROUGH), Watcher())
    film.show(Scene(START))
    before = film.show(Scene(START, DICE), 24)
    looks = [film.show(Scene(START, DICE), 1) for _ in range(56)]
    assert (looks[-1].likeliest(), values(looks[-1]), looks[-1].flaws) == (START, [2, 6], ())
    assert (looks[-1].since == before.since).all() and arrivals(looks[-1]) == arrivals(before)
    assert np.mean([look.hidden for look in looks]) < 0.1
