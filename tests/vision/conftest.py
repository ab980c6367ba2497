import pytest

from companion.sim.camera import SimCamera


@pytest.fixture(scope="session")
def camera():
    return SimCamera(3, (1280, 720), plain=True)
