"""An open match, offered after a restart. A table with nobody at its controls must decide by the board alone."""

from datetime import datetime, timedelta

from companion.record.journal import Listing
from companion.record.match import Match
from companion.record.seating import HOMES, Seating
from companion.rules import START
from companion.sighting import Layout, Sighting

SAME_SITTING = timedelta(hours=3)
MOST_CHANGED = 12  # places; play may have gone on for a few turns while the power was off
STARTS = [Seating(0, home).layout(START) for home in HOMES]


class Offer:
    def __init__(self, listing: Listing, match: Match, now: datetime) -> None:
        self.listing = listing
        game = match.playing
        self._left = game.seating.layout(game.position) if game and game.position != START else None
        self._recent = now - listing.played < SAME_SITTING
        self._look: int | None = None

    def is_taken_up(self, sighting: Sighting) -> bool:
        """Whether the board is much as the match left it. Between games, that must also have been just now."""
        if sighting.look == self._look or sighting.hidden.any():
            return False
        self._look, seen = sighting.look, sighting.likeliest()
        from_start = min(_changed(seen, start) for start in STARTS)
        if self._left is None:
            return self._recent and from_start <= MOST_CHANGED // 2
        checkers, expected = (sum(map(abs, layout.places)) for layout in (seen, self._left))
        return _changed(seen, self._left) <= min(MOST_CHANGED, from_start - 1) and checkers >= max(expected - 4, 1)


def _changed(one: Layout, other: Layout) -> int:
    return sum(a != b for a, b in zip(one.places, other.places, strict=True))
