import cv2
import numpy as np
import pytest

from companion.errors import BadInput
from companion.sighting import Layout, sure_of
from companion.sim.camera import SimCamera
from companion.sim.scene import CubeAt, DieAt, HandAt, Scene
from companion.vision.corners import checked, parse_corners
from companion.vision.counting import best_layout
from companion.vision.photo import Photo
from tests.vision.layouts import CROWDED, START

GOOD_DIE = DieAt(3, 0.75, 0.5, spin=20)


def test_stacks_and_the_bar_are_counted_and_the_tray_is_not(camera):
    photo = Photo.of(camera.draw(Scene(CROWDED)), camera.corners)
    assert (photo.layout, photo.unsure, photo.throw) == (CROWDED, [], None)


def test_boards_of_many_kinds_are_found_and_read():
    right = 0
    for seed in range(6):
        photo = Photo.of(SimCamera(seed, (1280, 720)).draw(Scene(START)))
        right += sum(seen == count for seen, count in zip(photo.layout.places, START.places, strict=True))
    assert right >= 0.97 * 6 * 24


@pytest.mark.parametrize("degrees", [35, 90, 180])
def test_the_board_is_found_at_any_rotation(camera, degrees):
    turn = cv2.getRotationMatrix2D((640, 360), -degrees, 1) + np.array([[0, 0, -90], [0, 0, 190]])
    photo = Photo.of(cv2.warpAffine(camera.draw(Scene(CROWDED)), turn, (1100, 1100)))
    assert photo.layout.places == CROWDED.places[:: 1 if degrees == 35 else -1]


def test_rough_corners_are_made_exact(camera):
    rough = np.array(camera.corners) + np.array([(20, -15), (25, 10), (-15, 20), (20, 15)])
    photo = Photo.of(camera.draw(Scene(START)), tuple(rough))
    assert np.abs(np.subtract(photo.reading.geometry.corners, camera.corners)).max() < 5


def test_a_picture_without_a_board_is_refused():
    with pytest.raises(BadInput, match="no backgammon board"):
        Photo.of(SimCamera(1, (640, 360), tray=True).draw(Scene()))


@pytest.mark.parametrize("value", range(1, 7))
def test_every_face_is_read(camera, value):
    photo = Photo.of(camera.draw(Scene(START, (DieAt(value, 0.2, 0.5, spin=value * 13), GOOD_DIE))), camera.corners)
    assert sorted(die.value for _, die in photo.reading.dice) == sorted([value, 3])
    assert photo.throw == "valid"


@pytest.mark.parametrize(("lie", "x"), [("tilted", 0.3), ("on_checker", 0.3), ("off_board", 0.5)])
def test_a_void_throw_is_named(camera, lie, x):
    assert Photo.of(camera.draw(Scene(START, (DieAt(4, x, 0.5, lie), GOOD_DIE))), camera.corners).throw == lie


@pytest.mark.parametrize("cube", [CubeAt(), CubeAt(2, 0.25, 0.5), CubeAt(8, -0.08, 0.9)])
def test_the_cube_is_read_and_is_no_die(camera, cube):
    reading = Photo.of(camera.draw(Scene(START, cube=cube)), camera.corners).reading
    assert (reading.cube.value, reading.cube.on_surface, reading.dice) == (cube.face, cube.x > 0, [])


def test_places_under_a_hand_are_unsure(camera):
    photo = Photo.of(camera.draw(Scene(START, hands=(HandAt(0.33, 0.45, "top"),))), camera.corners)
    assert 4 in photo.unsure and 11 not in photo.unsure


def test_a_sixteenth_checker_is_dropped_where_it_is_least_sure():
    look = sure_of(Layout((*START.places[:-1], 3)))
    look.places[23, 15 + 2] = 0.01
    assert best_layout(look.places, look.bar) == (START, [23])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2,3", "eight numbers"),
        ("a,0,500,0,500,400,0,400", "eight numbers"),
        ("nan,0,500,0,500,400,0,400", "pixel positions"),
        ("0,0,500,400,500,0,0,400", "cross"),
        ("0,0,0,400,500,400,500,0", "anticlockwise"),
        ("0,0,9,0,9,9,0,9", "too close"),
        ("900,0,1400,0,1400,400,900,400", "outside the picture"),
    ],
)
def test_impossible_corners_are_refused_with_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        checked(parse_corners(text), (640, 480))


@pytest.mark.parametrize("step", [(0.039, 0), (0, 0.041), (0.028, 0.03)])
def test_dice_side_by_side_are_two_flat_dice(camera, step):
    dice = (DieAt(5, 0.7, 0.48), DieAt(3, 0.7 + step[0], 0.48 + step[1]))
    photo = Photo.of(camera.draw(Scene(START, dice)), camera.corners)
    assert (sorted(die.value for _, die in photo.reading.dice), photo.throw) == ([3, 5], "valid")
