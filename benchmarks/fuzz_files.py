"""Feed the match-file and ID readers mangled input. Anything but a sheet or BadInput is a fault.

python -m benchmarks.fuzz_files [--rounds 20000]
"""

import argparse
import re
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import replace
from random import Random

from benchmarks.random_sheets import random_sheet
from companion.errors import BadInput
from companion.record.files import parse_match, write_mat, write_sgf
from companion.record.ids import gnubg_id, parse_id, xgid

IDS = (b"XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10", b"4HPwATDgc/ABMA:cInlAAAAAAAE")
WORDS = (
    *b"( ) [ ] ; : / * \\ - 0 25 99 66: 21: ???? (15) bar off Doubles Takes Drops Beavers Raccoons Wins Losses".split(),
    *b";W[double] ;B[double] ;B[take] ;W[drop] ;PL[B]DI[66] AE[a:y] AW[a:y] CV[64] CP[b] RE[B+3] GM[6] C[x]".split(),
    *(b"\n", b"\r", b"\t", b"\0", b"\xff", "²٣".encode(), b"9" * 5000, b" " * 5000, b"\n Game 2\n", b"Illegal play ("),
    b"\n; Set Pos=-A----------------------a-/19\n",
    b"\n; Set Pos=--------------------------/0\n",
)


def samples() -> list[bytes]:
    """Small files, made of the beginnings and ends of games."""
    sheets = [random_sheet(seed) for seed in range(12)]
    starts = [replace(s, games=tuple(replace(g, entries=g.entries[:14]) for g in s.games[:2])) for s in sheets]
    wholes = [replace(sheet, games=sheet.games[:1]) for sheet in sheets[:3]]
    return [write(sheet).encode() for sheet in starts + wholes for write in (write_mat, write_sgf)]


def mangle(data: bytes, random: Random) -> bytes:
    for _ in range(random.choice((1, 1, 2, 4, 10))):
        at, other = random.randint(0, len(data)), random.randint(0, len(data))
        if random.random() < 0.5:
            at = random.choice([at, *(gap.end() for gap in re.finditer(rb"[ \n\]]", data))])
        new = random.choice((random.choice(WORDS), data[other : other + random.choice((1, 1, 9, 80))], b"", b"3"))
        data = data[:at] + new + data[at + random.choice((0, 0, 1, 1, 3, 40)) :]
    return data


def try_file(data: bytes) -> None:
    """Whatever is read can be judged, written and read again, to the same score."""
    try:
        sheet = parse_match(data)
    except BadInput as error:
        assert "\n" not in str(error)
        return
    for game in sheet.games:
        for step in game.steps():
            step.after.checked()
            step.diagnosis()
    for write in (write_mat, write_sgf):
        assert parse_match(write(sheet).encode()).final_score == sheet.final_score


def try_id(data: bytes) -> None:
    now = None
    with suppress(BadInput):
        now = parse_id(data.decode(errors="replace"))
    if now:
        assert parse_id(xgid(now)).position == parse_id(gnubg_id(now)).position == now.position


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20_000)
    rounds, files, faults, slowest = parser.parse_args().rounds, samples(), 0, 0.0
    for seed in range(rounds):
        random, began = Random(seed), time.process_time()
        try:
            try_file(mangle(random.choice(files), random))
            try_id(mangle(random.choice(IDS), random))
        except Exception as error:
            faults += 1
            print(f"seed {seed}: {error!r} at {traceback.extract_tb(error.__traceback__)[-1]}")
        slowest = max(slowest, time.process_time() - began)
    print(f"rounds={rounds} faults={faults} slowest_s={slowest:.2f}")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
