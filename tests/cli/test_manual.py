import re
from pathlib import Path

import pytest
import typer

from companion.cli.main import app

MANUAL = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"(?ms)^## (\S+)\n(.*?)(?=^## |\Z)", MANUAL))
COMMANDS = typer.main.get_command(app).commands


def options(command):
    own = {word for each in command.params for word in (*each.opts, *each.secondary_opts) if word.startswith("--")}
    return own.union(*map(options, getattr(command, "commands", {}).values()))


def test_the_manual_has_every_command_and_no_other():
    assert SECTIONS.keys() == COMMANDS.keys()


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_has_every_option(name):
    shared = SECTIONS["run"].partition("### Match options")[2] * (name == "transcribe")
    assert options(COMMANDS[name]) - set(re.findall(r"--[a-z-]+", SECTIONS[name] + shared)) == set()
