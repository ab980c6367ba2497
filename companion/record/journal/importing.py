"""From a score sheet into the journal."""

from datetime import datetime

from companion.errors import BadInput
from companion.record.journal.journal import Journal
from companion.record.journal.listing import Listing, tagged_date
from companion.record.match import fold
from companion.record.sheet import Sheet
from companion.record.sheets import from_sheet


def import_sheet(journal: Journal, sheet: Sheet, origin: str) -> tuple[Listing, bool]:
    """Gives the match's listing, and whether it is new: the same match is not imported twice."""
    try:
        events = from_sheet(sheet)
    except BadInput as error:
        raise BadInput(f"cannot import {origin}: {error}") from None
    match = fold(events)
    if match.score != sheet.final_score:
        raise BadInput(f"cannot import {origin}: its scores do not follow from its games (see `companion check`)")
    for listing in journal.matches():
        alike = (listing.source, listing.players, listing.score) == ("import", match.settings.players, match.score)
        if alike and journal.events(listing.id)[: len(events)] == events:
            return listing, False
    started = tagged_date(dict(sheet.tags)) or datetime.now().astimezone()
    return journal.listing(journal.add(events, match, started, "import", origin)), True
