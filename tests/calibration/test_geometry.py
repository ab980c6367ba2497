import numpy as np
import pytest

from calibration import lattice
from calibration.colours import Palette
from calibration.geometry import Geometry
from calibration.sides import part
from companion.sim.draw.canvas import View

SIZE = (1920, 1080)
QUAD = ((520.0, 130.0), (1410.0, 170.0), (1440.0, 990.0), (450.0, 960.0))


def marks_of(truth, rough, rng):
    """The true landmarks as they appear on the rough board, less a few, and with a few false ones."""
    pixels = truth.pixels(truth.landmarks)
    spots = rough.landmarks.copy()
    for _ in range(20):
        spots += (pixels - rough.pixels(spots)) @ np.linalg.inv(rough.stretch(rough.extent / 2)).T
    marks = np.dstack([spots + rng.normal(0, 0.02, spots.shape), np.ones((4, 12))])
    found = []
    for lines in (marks[[1, 2]], marks[[0, 3]]):
        false = np.column_stack([rng.random((3, 2)) * rough.extent, np.full(3, 0.6)])
        found.append(np.vstack([lines.reshape(-1, 3)[rng.random(24) > 0.2], false]))
    return found


@pytest.mark.parametrize(("bar", "bend"), [(0.4, 0), (1.8, 0), (1.0, -0.25)])
def test_rough_corners_the_bar_and_a_wide_lens_are_fitted(bar, bend):
    rng = np.random.default_rng(1)
    truth = Geometry(SIZE, QUAD, width=12 + bar, length=0.37, bend=bend)
    rough = Geometry.through(np.array(truth.corners) + rng.uniform(-45, 45, (4, 2)), SIZE)
    fitted = lattice.fit(rough, *marks_of(truth, rough, rng))
    assert np.abs(fitted.pixels(fitted.landmarks) - truth.pixels(truth.landmarks)).max() < 0.1 * truth.pitch
    assert fitted.bar == pytest.approx(bar, abs=0.1)
    assert fitted.bend == pytest.approx(bend, abs=0.1)


def test_the_camera_is_placed_from_the_corners_alone():
    eye = (11, 16, 20)
    view = View.looking(eye, (6.5, 5.5, 0), 1500, 0.2, SIZE)
    geometry = Geometry.through(view.project([(0, 0, 0), (13, 0, 0), (13, 11, 0), (0, 11, 0)]), SIZE)
    assert geometry.depth == pytest.approx(11, abs=0.3)
    assert geometry.eye == pytest.approx(eye, abs=1.5)


def test_a_turned_board_has_the_same_points_in_reverse():
    geometry = Geometry(SIZE, QUAD, fold=(0.1, 0.05, -0.02, 0.08))
    turned = geometry.turned()
    assert turned.pixels(turned.landmarks) == pytest.approx(geometry.pixels(geometry.landmarks)[::-1, ::-1], abs=0.01)


def test_one_checker_of_the_other_colour_is_a_group_of_its_own():
    features, spots = np.array([[0.0], [0.2], [-0.2], [0.1], [4.0]]), np.arange(10.0).reshape(5, 2)
    second = part(features, spots, np.ones(5))
    assert (second[:4] * second[4] < -25).all()
    assert part(features[:4], spots[:4], np.ones(4)) is None


def test_a_dark_checker_in_glare_is_told_from_a_light_one_in_shade():
    spots, light = np.column_stack([np.arange(12.0), np.zeros(12)]), np.arange(12) % 2
    second = part((1.5 * light + 0.25 * spots[:, 0])[:, None], spots, np.full(12, 2.0))
    assert ((second * second[1] > 0) == light).all()


def test_a_palette_tells_red_from_blue():
    palette = Palette(dark=(200, 90, 30), light=(50, 50, 230))
    blue, red = palette.lightness(np.array([(230, 120, 60), (30, 30, 170)]))
    assert blue < -0.5 and red > 0.5
