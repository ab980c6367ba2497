"""How release 1 read a correction or an undo. Those that it stored are still read so, to give the same plays."""

from contextlib import suppress
from dataclasses import replace

from companion.errors import BadInput
from companion.record import events as ev
from companion.record.game import play_event
from companion.record.sheet import facing
from companion.rules import Position


def carried_over(play: ev.Played, before: Position) -> ev.Played:
    """The same play from a position that a correction may have changed: to the same end, or by the same moves."""
    if play.before in (None, before):
        return play
    ends = [play.position]
    with suppress(BadInput):
        ends.append(facing(facing(before, play.player).moved(play.moves).checked(), play.player))
    plays = [play_event(play.player, play.roll, before, end, play.mark) for end in ends]
    chosen = next((each for each in plays if not isinstance(each, ev.IllegalStood)), plays[-1])
    return replace(chosen, t=play.t, at=play.at, by=play.by, video=play.video)
