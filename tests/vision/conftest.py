import pytest

from companion.sim.camera import SimCamera
from companion.sim.scene import Scene
from companion.vision.watcher import Watcher
from tests.vision.film import Film
from tests.vision.layouts import START


@pytest.fixture(scope="session")
def camera():
    return SimCamera(3, (1280, 720), plain=True)


@pytest.fixture
def film(camera):
    film = Film(camera, Watcher(corners=camera.corners))
    assert film.show(Scene(START)).likeliest() == START
    return film
