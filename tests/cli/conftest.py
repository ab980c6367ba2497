import sys

import pytest

from companion.cli.main import main


@pytest.fixture
def companion(monkeypatch, capsys):
    def call(*words):
        monkeypatch.setattr(sys, "argv", ["companion", *map(str, words)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return call
