import pytest

from companion.record.journal import Journal


@pytest.fixture
def journal(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    with Journal(tmp_path) as journal:
        yield journal
