"""Running the installed GNU Backgammon, and reading the text that it exports."""

import os
import re
import select
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from companion.errors import BadInput
from companion.record.ids import Situation, parse_id
from companion.record.sheet import CubeAction, Game, Step

Progress = Callable[[int, int], None]

_POLL_SECONDS = 0.2


class Cancelled(Exception):
    """The caller asked for GNU Backgammon to be stopped."""


class Decision(NamedTuple):
    """One numbered move of a text export: a play or a cube action, and what is said about it."""

    situation: Situation
    text: str


def find_gnubg() -> str | None:
    # Debian puts it in /usr/games, which a service's PATH leaves out.
    return shutil.which("gnubg") or shutil.which("gnubg", path="/usr/games")


def run_gnubg(
    commands: Iterable[str],
    folder: Path,
    progress: Progress | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> str:
    """Run commands in `folder`, which also stands in for the user's own settings, and return what was printed."""
    program = find_gnubg()
    if program is None:
        raise BadInput("GNU Backgammon is not installed; on Debian or a Pi, install it with: sudo apt install gnubg")
    script = folder / "commands"
    script.write_text("\n".join(commands) + "\n")
    screen, terminal = os.openpty()  # it reports its progress only to a terminal
    with os.fdopen(screen, "rb", buffering=0) as output:
        with os.fdopen(terminal, "wb") as printed, script.open() as typed:
            process = subprocess.Popen(
                [program, "--tty", "--quiet", "--no-rc"],
                stdin=typed,
                stdout=printed,
                stderr=printed,
                cwd=folder,
                env={**os.environ, "HOME": str(folder), "LC_ALL": "C.UTF-8", "LANGUAGE": "C"},
            )
        try:
            text = b"".join(_watch(output.fileno(), progress, cancelled)).decode(errors="replace")
        except BaseException:
            process.kill()
            raise
        finally:
            process.wait()
    if process.returncode:
        raise BadInput(f"GNU Backgammon stopped with status {process.returncode}")
    return text


def _watch(screen: int, progress: Progress | None, cancelled: Callable[[], bool] | None) -> Iterator[bytes]:
    while not (cancelled and cancelled()):
        if not select.select([screen], [], [], _POLL_SECONDS)[0]:
            continue
        try:
            chunk = os.read(screen, 65536)
        except OSError:  # how Linux says that the other end has closed
            return
        if not chunk:
            return
        if progress and (counts := re.findall(rb"move: (\d+)/(\d+)\r", chunk)):
            progress(int(counts[-1][0]), int(counts[-1][1]))
        yield chunk
    raise Cancelled


def exported(folder: Path, stem: str, game: int) -> list[Decision]:
    """The decisions of a game, counted from 1, that `export match text STEM.txt` wrote."""
    path = folder / (f"{stem}.txt" if game == 1 else f"{stem}_{game:03}.txt")
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    blocks = re.split(r"(?m)^Move number \d+:", text)[1:]
    found = ((re.search(r"Position ID: (\S+)\s+Match ID *: (\S+)", block), block) for block in blocks)
    return [Decision(parse_id(f"{ids[1]}:{ids[2]}"), block) for ids, block in found if ids]


def numbered_steps(game: Game) -> Iterator[Step]:
    """The step behind each decision of an export. An illegal play is none; a beaver is two, with the take of it."""
    for step in game.steps():
        if isinstance(step.entry, CubeAction):
            yield from [step] * (2 if step.entry.action == "beaver" else 1)
        elif step.play():
            yield step
