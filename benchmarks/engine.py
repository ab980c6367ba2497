"""How long GNU Backgammon takes over a turn at each strength: its cube decision and its play together.

python benchmarks/engine.py [TURNS] [SEED]
"""

import statistics
import sys
import time
from random import Random

from companion.record.engine import Engine
from companion.record.ids import Situation
from companion.record.settings import Settings
from companion.rules import START, game_value


def turns(strength, count, seed):
    """It plays itself, with the cube in the middle of a 7-point match."""
    dice, board, engine, settings = Random(seed), START, Engine(), Settings(length=7)
    for _ in range(count):
        now = Situation(board, roll=(dice.randint(1, 6), dice.randint(1, 6)), length=7)
        began = time.perf_counter()
        engine.cube(now, settings, strength)
        after = engine.plays(now, settings, strength)[0].play.result
        yield time.perf_counter() - began
        board = START if game_value(after) else after.flipped()


if __name__ == "__main__":
    count, seed = (int(each) for each in [*sys.argv[1:], *(40, 1)[len(sys.argv) - 1 :]])
    for strength in range(1, 6):
        seconds = list(turns(strength, count, seed))
        print(f"strength {strength}: slowest {max(seconds):.2f} s, median {statistics.median(seconds):.2f} s")
