"""Do simulated matches come through GNU Backgammon with every position and score intact?

python -m benchmarks.through_gnubg [--matches 200]
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.random_sheets import random_sheet
from companion.record.files import read_match, write_match
from companion.record.files.text import column_name, short_name
from companion.record.gnubg import exported, numbered_steps, run_gnubg
from companion.record.sheet import Game, Sheet, Turn, facing


def differences(sheet: Sheet, suffix: str) -> Iterator[str]:
    """Where GNU Backgammon's view of our file, and our reading of the SGF that it then saves, leave the sheet."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_match(sheet, folder / f"ours{suffix}")
        commands = [
            f"set jacoby {'on' if sheet.options.jacoby else 'off'}",  # it ignores the tag
            "import mat ours.mat" if suffix == ".mat" else "load match ours.sgf",
            "show score",
            "save match theirs.sgf",
            "set player 0 name Left",  # its text export overflows on a long name that is not ASCII
            "set player 1 name Right",
            "export match text seen.txt",
        ]
        printed = run_gnubg(commands, folder)
        if complaint := re.search(r"(?im)^.*(warning|unrecogni[sz]ed|error|invalid).*$", printed):
            yield f"it says: {complaint[0]}"
        yield from _final_score(sheet, printed)
        for number, (game, score) in enumerate(zip(sheet.games, sheet.scores(), strict=True), 1):
            steps, seen = list(numbered_steps(game)), exported(folder, "seen", number)
            if len(steps) != len(seen):
                yield f"game {number} has {len(seen)} decisions instead of {len(steps)}"
            for step, (now, _) in zip(steps, seen, strict=False):
                wanted = (step.before, score, sheet.length, game.crawford)
                if (facing(now.position, now.on_roll), now.score, now.length, now.crawford) != wanted or (
                    isinstance(step.entry, Turn)
                    and (now.on_roll, now.roll, now.cube.value) != (step.entry.player, step.entry.roll, step.cube.value)
                ):
                    yield f"game {number}, turn {step.turn} differs"
        back = read_match(folder / "theirs.sgf")
    if len(back.games) != len(sheet.games) or not all(map(_kept, sheet.games, back.games)):
        yield "the SGF that it saves holds other games"
    shorten = column_name if suffix == ".mat" else short_name
    if back.players != tuple(shorten(name, player) for player, name in enumerate(sheet.players)):
        yield f"the names became {back.players}"


def _final_score(sheet: Sheet, printed: str) -> Iterator[str]:
    line = re.findall(r"The score \(after \d+ games?\) is: (.*)", printed)[0]
    if not re.match(r".* {}, .* {}\b".format(*sheet.final_score), line):
        yield f"the score is {line.strip()} instead of {sheet.final_score}"


def _kept(ours: Game, theirs: Game) -> bool:
    """Every turn in order, the last board and the result. Theirs may also have the filler rolls of a .mat."""
    turns = iter(_turns(theirs))
    ends = [([*game.steps()][-1].after, game.result and game.result[:2]) for game in (ours, theirs)]
    return all(turn in turns for turn in _turns(ours)) and ends[0] == ends[1]


def _turns(game: Game) -> list[Turn]:
    return [replace(entry, mark=None) for entry in game.entries if isinstance(entry, Turn)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=200)
    count: Counter[str] = Counter()
    for seed in range(parser.parse_args().matches):
        sheet = random_sheet(seed)
        turns = [step for game in sheet.games for step in game.steps() if isinstance(step.entry, Turn)]
        illegal = sum(step.entry.after is not None and not step.play() for step in turns)
        count.update(matches=1, games=len(sheet.games), turns=len(turns), illegal_plays=illegal)
        for suffix in (".mat", ".sgf"):
            fault = next(differences(sheet, suffix), None)
            count[f"intact_as_{suffix[1:]}"] += fault is None
            if fault:
                print(f"seed {seed} as {suffix}: {fault}")
    print(*(f"{name}={figure}" for name, figure in count.items()))
    return int(count["intact_as_mat"] + count["intact_as_sgf"] < 2 * count["matches"])


if __name__ == "__main__":
    sys.exit(main())
