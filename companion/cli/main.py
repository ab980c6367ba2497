"""The `companion` command."""

import importlib
import io
import pkgutil
import sys

import typer

from companion.cli import commands
from companion.cli.complaints import complain
from companion.errors import BadInput

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def companion() -> None:
    """Watch a backgammon board, referee the game and log the match."""


for module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{module.name}").register(app)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot spell is no reason to stop
    try:
        app(prog_name="companion")
    except BadInput as error:
        sys.exit(complain(error))
    except OSError as error:  # even asking whether a file exists can fail
        sys.exit(complain(f"cannot use {error.filename}: {error.strerror}" if error.filename else error))
