"""The `companion` command."""

import importlib
import pkgutil
import sys

import typer

from companion.cli import commands
from companion.errors import BadInput

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def companion() -> None:
    """Watch a backgammon board, referee the game and log the match."""


for module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{module.name}").register(app)


def main() -> None:
    try:
        app(prog_name="companion")
    except BadInput as error:
        print(f"companion: {error}", file=sys.stderr)
        sys.exit(2)
