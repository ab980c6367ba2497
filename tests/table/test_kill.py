from random import Random

from tests.table.killing import Tally, kill_once


def test_every_announced_event_survives_a_kill_and_the_match_goes_on(tmp_path):
    chance, tally = Random(0), Tally()
    for _ in range(4):
        kill_once(tmp_path, chance, tally)
    assert tally.announced > 20
