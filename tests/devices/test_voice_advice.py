import shlex
import sys

import pytest

from companion.devices import voice
from companion.language import load_language


@pytest.mark.parametrize("has_pip", [True, False])
def test_the_command_for_the_japanese_voice_installs_into_the_programs_own_python(monkeypatch, has_pip):
    monkeypatch.setattr(voice.shutil, "which", lambda program: program)
    monkeypatch.setattr(voice, "find_spec", lambda name: name == "pip" and has_pip)
    monkeypatch.setattr(sys, "executable", "/home/Ada Lee/bin/python")
    words = shlex.split(voice.missing_for_speech(load_language("ja")))
    assert sys.executable in words and words[-2:] == ["fugashi", "ipadic"] and (words[0] != "uv") == has_pip
