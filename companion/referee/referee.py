"""Sightings and commands in, events out. The referee has no I/O and no clock of its own."""

import copy
from collections.abc import Iterable
from dataclasses import replace

from companion.errors import BadInput
from companion.record import events as ev
from companion.record.match import Match, Record
from companion.record.settings import Settings
from companion.referee.commands import Command
from companion.referee.cube import CubeWatch
from companion.referee.desk import NOTHING, Desk, Outcome
from companion.referee.dice import Dice
from companion.referee.entries import Entries
from companion.referee.games import Games
from companion.referee.orders import Orders
from companion.referee.turns import Turns
from companion.referee.view import Sight, View, view_of
from companion.referee.weighing import CALL, differs
from companion.sighting import Sighting

__all__ = ["Outcome", "Referee"]

BLIND = 2.0  # seconds without a view in which a move could have been missed
SAY_BLIND = 5.0  # and after which the players are told


class Referee:
    """Referees one table. Give it a match's `events` to resume that match.

    With `rematch`, the first opening throw after a match begins another. With `tray`, dice are thrown beside the board.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        events: Iterable[ev.Event] = (),
        rematch: bool = True,
        tray: bool = False,
    ) -> None:
        self._desk = desk = Desk(settings or Settings(), Record(events))
        self._dice = Dice()
        self._turns = Turns(desk, self._dice, tray)
        self._games = Games(desk, self._turns, rematch)
        self._cube = CubeWatch(desk, self._turns)
        self._orders = Orders(desk, self._turns, Entries(desk, self._turns))
        self._turns.restart()
        self._seen = Sighting(0.0)
        self._look: int | None = None
        self._looked = self._wake = self._last_view = 0.0
        self._unchecked = desk.unwatched  # the board has yet to be compared with the record
        self._view: View | None = None

    @property
    def match(self) -> Match:
        return self._desk.match

    @property
    def events(self) -> list[ev.Event]:
        return self._desk.record.events

    def see(self, sighting: Sighting) -> Outcome:
        """Take in a sighting. Pass every one, even if nothing has changed: time is kept by them."""
        desk = self._desk
        if sighting.look == self._look and sighting.t < self._wake:
            return NOTHING
        desk.t, desk.outcome = sighting.t, NOTHING
        if not desk.sighted or not desk.board.blind:
            self._last_view = desk.t
        if sighting.look != self._look:
            self._look, self._looked = sighting.look, desk.t
            desk.board.see(sighting)
            self._seen = self._cube.see(sighting)
        desk.sighted, desk.diceless = True, sighting.dice is None
        # Everything that waits is timed from a change, so a scene that has long been still needs few second looks.
        self._wake = desk.t + min(max(0.09, (desk.t - self._looked) / 4), 0.5)
        throw = self._dice.see(replace(self._seen, t=desk.t), self._turns.throws)
        if desk.match.paused:
            self._cube.forget()
            return NOTHING
        if throw:
            throw.excused = self._unchecked  # it was not seen to land, and may have been pushed since
            self._turns.throws.append(throw)
        self._mind_the_view()
        self._follow()
        return desk.outcome

    def obey(self, command: Command, t: float) -> Outcome:
        """Carry out a command, or raise BadInput and leave the record as it was."""
        desk = self._desk
        desk.t, desk.outcome = t, NOTHING
        saved, alert, ready = copy.copy(desk.record), desk.alert, desk.ready
        saved.events = list(saved.events)
        try:
            self._orders.obey(command)
        except BadInput:
            if desk.outcome.events:
                desk.record, desk.alert, desk.ready = saved, alert, ready
                self._turns.restart()
            raise
        desk.by_hand.update(range(max(len(self.events) - len(desk.outcome.events), 0), len(self.events)))
        self._unchecked |= desk.unwatched
        if desk.sighted and not desk.match.paused:
            self._follow()
        return desk.outcome

    def finish(self, t: float) -> Outcome:
        """Nothing more will be seen: record a play that lies complete, or a game that has been swept up."""
        desk = self._desk
        desk.t, desk.outcome = t, NOTHING
        if desk.sighted and not desk.match.paused and not desk.hushed:
            self._games.finish()
            self._cube.finish()
            if desk.match.playing:
                self._turns.finish()
        return replace(desk.outcome, confirmed=None)

    def view(self) -> View:
        desk, throws = self._desk, self._turns.throws
        sight: Sight = "blind" if desk.board.blind else "watching" if desk.board.clear else "hand"
        dice = throws[0].roll if throws and throws[0].announced and not (throws[0].void or throws[0].idle) else None
        view = view_of(desk.match, sight if desk.sighted else "none", desk.alert, dice, desk.ready)
        if self._view is None or view.match is not self._view.match or view != self._view:
            self._view = view
        return self._view

    def _follow(self) -> None:
        desk = self._desk
        if desk.hushed and all(throw.met and not throw.ended for throw in self._turns.throws):
            return
        self._games.follow()
        self._cube.follow()
        self._turns.follow()

    def _mind_the_view(self) -> None:
        desk, scribe = self._desk, self._turns.scribe
        if desk.board.blind and desk.t - self._last_view >= BLIND:
            desk.unwatched = self._unchecked = True
            for throw in self._turns.throws:
                throw.unwatched = True
            if desk.match.playing and desk.t - self._last_view >= SAY_BLIND:
                scribe.lost("The board cannot be seen.")
        elif self._unchecked and desk.settled:
            self._unchecked = False
            scribe.found()
            if desk.match.playing:
                self._check_the_board()

    def _check_the_board(self) -> None:
        """After a resume, a pause or a spell without a view."""
        desk, gaps, throws = self._desk, self._turns.gaps, self._turns.throws
        game = desk.game
        if differs(desk.evidence(), game.position) is None:
            desk.unwatched = False
            return
        seating, cost = self._games.likeliest_seating(game.position)
        if seating != game.seating and cost < desk.evidence().cost(game.position) / 4:
            desk.say(ev.Seated(seating))  # the camera or the board has been turned
            desk.unwatched = False
        elif (
            not throws
            and not self._dice.landing
            and self._games.likeliest_seating()[1] > CALL
            and (seen := gaps.catch_up(None))
        ):
            gaps.point_out(seen)
