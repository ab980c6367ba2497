"""What the referee says as things happen: rolls, void throws and illegal plays.

Each is said when the histories that have it add up to `SURE`, and a call only after vision has looked again.
"""

from dataclasses import replace

from companion import tuning
from companion.decoding.context import Context
from companion.decoding.decoder import Decoder
from companion.decoding.dice import why_void
from companion.decoding.history import Entry, History, Phase, State
from companion.decoding.plays import is_over
from companion.decoding.throws import rolls
from companion.record import events as ev
from companion.record.game import GameRecord
from companion.record.match import Match
from companion.record.sheet import facing
from companion.referee.scorer import Scorer
from companion.referee.second_looks import SecondLooks
from companion.referee.transcript import Transcript
from companion.referee.warnings import warning
from companion.rules import Roll
from companion.sighting import Doubt
from companion.tracking.observation import Throw
from companion.tracking.tracker import Tracker

Call = ev.IllegalPlay | ev.ThrowRejected | ev.Warned | ev.Lost


class Calls:
    """`showing` is the call whose fault is still on the table, and `in_hand` the throw that is being played.

    `dice` is a roll that is not yet known to be anybody's.
    """

    def __init__(self, scorer: Scorer, tracker: Tracker) -> None:
        self._scorer, self._tracker = scorer, tracker
        self.looks = SecondLooks(tracker)
        self.showing: Call | None = None
        self.dice: Roll | None = None
        self.in_hand: Throw | None = None
        # Each of these is a throw, by its time: the last that was called void, played illegally, and announced.
        self._void: float | None = None
        self._accused: float | None = None
        self._announced: float | None = None
        self._unsaid = False  # what is showing is not in the record

    def take_up(self, call: Call | None, throw: float | None) -> None:
        """Goes on from the record, with this call showing."""
        self.showing, self._announced = call, None
        self.dice = self.in_hand = None
        self._accused = throw if isinstance(call, ev.IllegalPlay) else self._accused
        self._void = throw if isinstance(call, ev.ThrowRejected) else self._void

    def excuse(self) -> None:
        """A person has said what the dice show, so what was called of them no longer holds."""
        self._void = self._accused = None

    def hear(self, written: list[Entry]) -> None:
        """Takes note of what has gone into the record."""
        for entry in written:
            if isinstance(entry.event, ev.Played) and entry.throw == self._void is not None:
                self._void = None
                self._scorer.add(ev.Noted(code="void_throw_stands", player=entry.event.player))
        if written and not isinstance(self.showing, ev.Lost):
            self.showing = None

    def update(self, decoder: Decoder, transcript: Transcript) -> None:
        self.dice = self.in_hand = None
        if (game := self._scorer.match.playing) and decoder.context:
            self._call_illegal(decoder)
            self._call_void(decoder)
            self._announce(decoder, transcript, game)
        if not isinstance(self.showing, ev.IllegalPlay | ev.ThrowRejected):
            self._warn(warning(self._scorer.match, decoder, transcript, self._tracker, self.showing))

    def _announce(self, decoder: Decoder, transcript: Transcript, game: GameRecord) -> None:
        """The roll is that of the first turn which is not in the record."""
        best = decoder.best
        states = [*(entry.before for entry in transcript.held), best.state._replace(throws=_in_play(best))]
        state = next((each for each in states if each.throws), None)
        if (
            state is None
            or state.position != game.position
            or game.offer is not None
            or state.throws[0] <= transcript.used
        ):
            return
        assert decoder.context
        dice, player = decoder.context.dice(state), state.mover or 0
        if not any(throw.roll for throw in dice) or decoder.chance(lambda each: _plays(each, dice[0].t)) < 0.5:
            return
        roll, doubt = rolls(dice)[0]
        if doubt > tuning.MARK and dice[-1].lifted is None and self._tracker.dice.in_view(dice[-1]):
            self.looks.answered(dice[-1].t, Doubt(dice=True))  # by the time of a call they will have gone
        self.in_hand = replace(dice[0], lifted=dice[-1].lifted)
        if dice[0].t == self._void:  # it stands only once it has been played
            return
        self.showing = None if isinstance(self.showing, ev.ThrowRejected) else self.showing
        if decoder.chance(lambda each: _plays(each, dice[0].t, player)) < tuning.SURE and game.turn != player:
            self.dice = roll
        elif (game.turn, game.roll) != (player, roll):
            if game.roll and self._announced not in (None, dice[0].t):
                self._scorer.add(ev.ThrowWithdrawn(player))
            self._scorer.add(ev.Rolled(player, roll, at=dice[0].t))
        self._announced = dice[0].t

    def _call_void(self, decoder: Decoder) -> None:
        assert decoder.context
        throw = self._tracker.dice.throws[-1] if self._tracker.dice.throws else None
        if (
            throw is None
            or throw.t not in decoder.throws
            or throw.t == self._void
            or throw.voided
            or throw.found
            or throw.lifted is not None
        ):
            return
        states, voids = zip(*(_void_in(decoder.context, each, throw) for each in decoder.histories), strict=True)
        shares = [void * odds for void, odds in zip(voids, decoder.chances, strict=True)]
        chance = sum(shares)
        player = int(sum(share for state, share in zip(states, shares, strict=True) if state.mover) > chance / 2)
        state = states[shares.index(max(shares))]
        lone = len(throw.dice) == 1
        if self._tracker.flawed or (not (throw.alone and chance) if lone else chance < tuning.LOOK_AGAIN):
            return
        # One die in view says nothing of where the other is, until the whole surface has been searched.
        if lone and not throw.searched and self._tracker.clear:
            self.looks.answered((throw.t, self._tracker.still_since), Doubt(dice=True))
        sure = chance >= tuning.SURE
        looked = throw.searched if lone else self.looks.answered(throw.t, Doubt(dice=True, sure=sure))
        if looked and sure and self._tracker.dice.in_view(throw):
            self._void = throw.t
            self._say(ev.ThrowRejected(player, why_void(decoder.context, state)[0], at=throw.t))

    def _call_illegal(self, decoder: Decoder) -> None:
        """A turn gets one call, and none once the next has been played. The way to mend it is kept up to date."""
        latest = (each.entries[-1] for each in decoder.histories if isinstance(each.last, ev.IllegalStood))
        entry = next(latest, None)
        if entry is None or not isinstance(entry.event, ev.IllegalStood):
            return
        assert decoder.context
        chance = decoder.chance_illegal(entry.throw)
        if decoder.chance(lambda each: _played_since(each, entry)) > 0.5:
            return
        # A last glimpse before the view broke cannot be looked at again.
        if chance < tuning.LOOK_AGAIN or self._tracker.blind or not is_over(decoder.context, entry.before):
            return
        call = illegal_call(replace(entry.event, at=entry.at), self._scorer.match)
        doubt = Doubt(_deciding_places(call, entry, decoder), sure=chance >= tuning.SURE)
        if entry.throw == self._accused:
            self.showing = call if isinstance(self.showing, ev.IllegalPlay) else self.showing
        elif self.looks.answered(entry.key, doubt) and doubt.sure:
            self._accused = entry.throw
            self._say(call)

    def _say(self, call: Call) -> None:
        self.showing = call
        # A remark must not open a match, least of all over one that could still be taken up.
        self._unsaid = not self._scorer.record.events or self._scorer.match.over
        if not self._unsaid:
            self._scorer.add(call)

    def _warn(self, warning: ev.Warned | ev.Lost | None) -> None:
        if isinstance(self.showing, ev.Lost) and not isinstance(warning, ev.Lost):
            self._scorer.add(ev.Found())
        if warning is None or (_kind(warning) == _kind(self.showing) and not self._unsaid):
            self.showing = warning
        else:
            self._say(warning)


def _kind(call: Call | None) -> object:
    return call.kind if isinstance(call, ev.Warned) else type(call)


def _void_in(context: Context, history: History, throw: Throw) -> tuple[State, float]:
    """The chance that a history gives to this throw's being void, and the state in which it would be."""
    state = history.state
    if state.phase == Phase.MOVING and state.used < throw.t and len(throw.dice) > 1 and "throw waits" in history.moment:
        state = state._replace(mover=1 - (state.mover or 0), throws=(throw.t,), opening=False)  # it was thrown early
        return state, why_void(context, state)[1]
    return state, float(state.phase == Phase.VOID and state.throws == (throw.t,))


def _in_play(history: History) -> tuple[float, ...]:
    return history.state.throws if history.state.phase in (Phase.THROWN, Phase.MOVING) else ()


def _plays(history: History, throw: float, player: int | None = None) -> bool:
    """Whether the history has this throw as played, or being played; and by this player, if one is given."""
    turns = [(entry.throw, entry.before.mover) for entry in history.entries[-2:]]
    turns += [(each, history.state.mover) for each in _in_play(history)[:1]]
    return any(thrown == throw and player in (None, mover) for thrown, mover in turns)


def _played_since(history: History, entry: Entry) -> bool:
    """Whether the history ends with a play of a later throw than this entry's."""
    last = history.entries[-1].throw if isinstance(history.last, ev.Played) else None
    return last is not None and entry.throw is not None and last > entry.throw


def _deciding_places(call: ev.IllegalPlay, entry: Entry, decoder: Decoder) -> tuple[int, ...]:
    """The places that would be otherwise after the nearest legal play, or after the likeliest if that is a rival."""
    rivals = (
        ev.carries(call.position, each.last.position)
        for each, chance in zip(decoder.histories, decoder.chances, strict=True)
        if chance >= tuning.ASK and type(each.last) is ev.Played and each.entries[-1].throw == entry.throw
    )
    carries = (*call.mend, *next(rivals, ()))
    ends = ((carry.player, point) for carry in carries for point in (carry.source, carry.target) if point)
    places = {24 if point == 25 else entry.before.seating.place(player, point) for player, point in ends}
    return tuple(sorted(places))


def illegal_call(play: ev.IllegalStood, match: Match) -> ev.IllegalPlay:
    variant = match.settings.variant
    before = play.before or variant.start
    found = variant.diagnose(facing(before, play.player), play.roll, facing(play.position, play.player))
    mend = ev.carries(play.position, facing(found.nearest.result, play.player)) if found else ()
    if match.game and (chosen := match.game.chosen_for(play.player, play.roll, before)):
        mend = ev.carries(play.position, chosen.position)
    return ev.IllegalPlay(play.player, play.roll, play.position, mend=mend, before=before, at=play.at)
