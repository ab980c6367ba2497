"""Made-up matches, for the tests of the journal, the table and their commands."""

import random
from datetime import UTC, datetime

from companion.record import events as ev
from companion.record.game import play_event
from companion.record.match import Record
from companion.record.seating import Seating
from companion.record.settings import Settings
from companion.record.sheet import facing
from companion.rules import ROLLS, legal_plays

EVENING = datetime(2025, 3, 14, 19, 30, tzinfo=UTC)
ANN_AND_BOB = Settings(("Ann", "Bob"), length=5)


def some_turns(turns=6, settings=ANN_AND_BOB, seed=0):
    """The record of that many legal turns, or of fewer if the game ends."""
    chance, record = random.Random(seed), Record([ev.MatchStarted(settings), ev.GameStarted(Seating())])
    for turn in range(turns):
        if game := record.match.playing:
            player, roll = turn % 2, chance.choice(ROLLS) if turn else (3, 1)
            plays = sorted(legal_plays(facing(game.position, player), roll))
            after = facing(chance.choice(plays).result, player) if plays else game.position
            record.add(ev.Rolled(player, roll, t=10.0 * turn))
            record.add(play_event(player, roll, game.position, after))
    return record


def store(journal, record=None, source="table", when=EVENING):
    record = record or some_turns()
    return journal.add(record.events, record.match, when, source)
