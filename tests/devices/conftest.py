import pytest

from tests.standins.picam import StandInCamera


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    monkeypatch.setattr("companion.devices.live.RETRY_SECONDS", 0.02)
    return tmp_path


@pytest.fixture
def picam(tmp_path, monkeypatch):
    return StandInCamera(tmp_path / "picam", monkeypatch)
