import numpy as np
import pytest

from calibration.geometry import Geometry
from companion.sim.scene import DieAt, Scene
from companion.vision.ornaments import Ornaments
from companion.vision.reading import read
from companion.vision.squared import Squaring
from tests.vision.layouts import START


@pytest.fixture(scope="module")
def looks(camera):
    """The first die stands in for a badge: it is in both pictures. The cube lies in its tray."""
    squaring = Squaring(Geometry.through(camera.corners, (1280, 720)))
    badge, die = DieAt(1, 0.25, 0.5), DieAt(4, 0.75, 0.5)
    return [read(camera.draw(Scene(START, dice)), squaring) for dice in ((badge,), (badge, die))]


def left(ornaments, reading):
    blocks = ornaments.without(reading.blocks, reading.squaring, reading.picture)
    return sorted(int(np.argmax(block.look.faces())) + 1 if block.is_die else 64 for block in blocks)


def test_what_has_lain_on_the_surface_through_two_turns_is_part_of_the_board(looks):
    ornaments = Ornaments()
    for _ in range(2):
        ornaments.learn(looks[0].picture.copy())
    assert left(ornaments, looks[1]) == [4, 64]


def test_a_throw_that_came_before_the_last_turn_was_confirmed_is_kept(looks):
    ornaments = Ornaments()
    ornaments.learn(looks[1].picture)
    assert left(ornaments, looks[1]) == [1, 4, 64]
