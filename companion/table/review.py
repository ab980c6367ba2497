"""Second thoughts about a match in the journal."""

from contextlib import closing

from companion.errors import BadInput
from companion.record.events import Author, Event, MatchStarted
from companion.record.journal import Journal
from companion.referee.commands import Command
from companion.referee.referee import Referee


def amend(journal: Journal, id: int, command: Command, by: Author = "player") -> tuple[Event, ...]:
    """Applies a command to a match that no table has in hand."""
    journal.listing(id)
    with closing(journal.claim(id)):
        past = journal.events(id)
        referee = Referee(events=past, observations=lambda: journal.observations(id))
        events = referee.obey(command, past[-1].t, by).events
        if any(isinstance(event, MatchStarted) for event in events):
            raise BadInput("that cannot be done to a past match")
        journal.append(id, len(past), events, referee.match)
        journal.export(id, referee.match)
    return events
