import pytest

from companion.errors import BadInput
from companion.hub import next_match, protocol
from companion.hub.broker import find_mosquitto
from tests.hub.room import Room
from tests.web.conftest import browser, visit  # noqa: F401


@pytest.fixture
def mosquitto():
    try:
        return find_mosquitto()
    except BadInput:
        pytest.skip("Mosquitto is not installed")


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(protocol, "BEAT_SECONDS", 0.3)
    monkeypatch.setattr(next_match, "RESULT_SECONDS", 0.0)


@pytest.fixture
def room(tmp_path, mosquitto, hurried):
    with Room(tmp_path) as room:
        yield room
