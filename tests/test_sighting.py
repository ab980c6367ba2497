from dataclasses import replace

import numpy as np

from companion.sighting import GRID, Layout, Sighting, fuse, sure_of

LAYOUT = Layout((7, -2, *[0] * 21, 1), (0, 2))


def test_a_look_that_saw_nothing_hides_every_place():
    look = Sighting(0)
    assert look.hidden.all() and not look.clear and not look.sees(0.5, 0.5)


def test_a_sure_sighting_gives_its_layout_back():
    assert sure_of(LAYOUT).likeliest() == LAYOUT


def test_a_hand_on_one_side_leaves_the_other_in_view():
    obscured = np.zeros(GRID, bool)
    obscured[:, :6] = True
    look = Sighting(0, obscured=obscured)
    assert look.sees(0.9, 0.5) and look.sees(1.1, -0.1) and not look.sees(0.1, 0.5)


def test_fusing_lets_each_source_settle_what_the_other_cannot():
    camera, sensors = sure_of(LAYOUT), sure_of(LAYOUT)
    camera.places[1] = 1  # under a hand
    sensors.places[0, 20:] = 1  # five or more
    fused = fuse(replace(camera, dice=()), sensors)
    assert fused.likeliest() == LAYOUT and fused.dice == () and not fused.hidden.any()
    assert np.sort(fused.places, axis=1)[:, -2].max() < 1e-5
