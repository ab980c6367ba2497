from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.profile import Profile
from companion.sim.camera import SimCamera
from companion.sim.scene import CubeAt, DieAt, HandAt, Scene
from companion.vision import problems
from companion.vision.tray import TrayWatcher
from companion.vision.watcher import Watcher
from tests.vision.film import Film
from tests.vision.layouts import MOVED, START

DICE = (DieAt(6, 0.7, 0.5, spin=10), DieAt(2, 0.85, 0.47, spin=50))


def test_a_still_board_is_not_read_again_for_sensor_noise(film):
    rng, readings = np.random.default_rng(0), film.watcher.readings

    def noisy(picture):
        return cv2.add(picture, rng.normal(0, 4, picture.shape), dtype=cv2.CV_8U)

    looks = [film.show(Scene(START), 1, noisy) for _ in range(5)]
    assert film.watcher.readings == readings and len({look.look for look in looks}) == 1 and looks[-1].clear


def test_a_change_is_hidden_until_it_has_come_to_rest(film):
    look = film.show(Scene(MOVED), 1)
    assert look.hidden[19] and not look.hidden[0] and not look.clear
    look = film.show(Scene(MOVED), 2)
    assert look.clear and look.likeliest() == MOVED


def test_a_resting_hand_does_not_blind_the_other_side(film):
    look = film.show(Scene(START, DICE, hands=(HandAt(0.05, 0.45, "top"),)))
    assert look.hidden[0] and not look.hidden[6] and not look.clear
    assert sorted(die.value for die in look.dice) == [2, 6]


@pytest.mark.parametrize("x", [0.6, 0.7, 0.8, 0.9])
def test_the_board_is_clear_as_soon_as_a_hand_that_rested_has_taken_the_dice_away(film, x):
    film.show(Scene(START, DICE))
    film.show(Scene(START, hands=(HandAt(x, 0.62, "bottom"),)), 7)
    look = film.show(Scene(START), 3)
    assert look.clear and look.dice == ()


def test_a_hand_that_never_rests_does_not_blind_the_other_side(film):
    for n in range(8):
        look = film.show(Scene(START, DICE, hands=(HandAt(0.1 + 0.04 * (n % 2), 0.4, "top"),)), 1)
    assert sorted(die.value for die in look.dice) == [2, 6]


def test_a_cube_put_down_where_boards_have_badges_is_seen_and_stays_seen_under_a_hand(film):
    offer = Scene(START, cube=CubeAt(2, 0.23, 0.5))
    assert film.show(offer).cube.value == 2
    film.show(replace(offer, hands=(HandAt(0.23, 0.5, "top"),)))
    assert film.show(offer).cube.on_surface and not film.show(Scene(START)).cube.on_surface


@pytest.mark.parametrize("knock", [(0.008, 0.004), (0.09, 0.03)])
def test_a_knocked_camera_is_followed(film, knock):
    look = film.show(Scene(MOVED, knock=knock), 24)
    assert look.clear and look.likeliest() == MOVED
    assert np.abs(np.subtract(film.watcher.corners, film.camera.corners) - np.multiply(knock, 1280)).max() < 5


def test_changing_light_is_followed(film):
    look = film.show(Scene(MOVED, light=0.4))
    assert look.clear and look.likeliest() == MOVED


def test_a_covered_camera_sees_nothing_and_then_recovers(film):
    look = film.show(Scene(START, light=0), 20)
    assert look.hidden.all() and not look.clear and "dark" in film.watcher.problems()[0]
    assert film.show(Scene(MOVED), 20).likeliest() == MOVED


def test_a_profile_serves_a_camera_of_another_size(film):
    profile = Profile.from_json(film.watcher.profile("club").to_json())
    other = Film(film.camera, Watcher(profile))
    assert other.show(Scene(MOVED), spoil=lambda picture: cv2.resize(picture, (960, 540))).likeliest() == MOVED


def test_the_colours_and_the_evidence_are_the_board_s(film):
    colours = {name: bytes.fromhex(code[1:]) for name, code in film.watcher.colours().items()}
    assert max(colours["dark"]) < 90 < 180 < min(colours["light"])
    assert max(colours["surface"]) == colours["surface"][1]
    assert 700 < film.watcher.picture().shape[1] < 1000 and len(film.watcher.outline()) == 26


def glare(picture):
    return cv2.add(picture, cv2.blur(cv2.circle(np.zeros_like(picture), (500, 360), 110, (220,) * 3, -1), (40, 40)))


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3), "blurred"),
        (lambda picture: picture // 6, "too dark"),
        (lambda picture: picture[:620], "cut off at the bottom"),
        (lambda picture: cv2.resize(picture, (960, 540)), "pixels wide"),
        (glare, "glares"),
    ],
)
def test_a_fault_of_the_rig_is_named(camera, spoil, word):
    film = Film(camera, Watcher())
    film.show(Scene(START), spoil=spoil)
    assert word in " ".join(film.watcher.problems())


@pytest.mark.parametrize(("pixels", "advised"), [(15.4, True), (15.6, False), (16, False)])
def test_dice_of_sixteen_pixels_are_enough(film, pixels, advised):
    geometry = film.watcher.geometry
    advice = problems.of_rig(film.camera.draw(Scene(START)), geometry, pixels / geometry.pitch)
    assert any("15 pixels wide and needs 16" in each for each in advice) == advised and len(advice) == advised


def test_a_good_rig_has_no_problems():
    film = Film(SimCamera(3, plain=True), Watcher())
    assert film.show(Scene(START)).likeliest() == START and film.watcher.problems() == []


@pytest.mark.parametrize(("lie", "x"), [("valid", 0.3), ("tilted", 0.02), ("off_board", 1.12)])
def test_dice_in_a_tray_are_read_and_judged(lie, x):
    camera = SimCamera(2, (1280, 720), tray=True)
    film = Film(camera, TrayWatcher(camera.corners))
    assert film.show(Scene()).dice == ()
    first, second = sorted(film.show(Scene(dice=(DieAt(5, x, 0.5, lie), DICE[0])), 8).dice, key=lambda d: abs(d.x - x))
    assert (first.lie, second.lie, second.value) == (lie, "valid", 6)
