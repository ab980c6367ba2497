"""What the parts of the referee share: the record, the board, the time, and what is to be said."""

from dataclasses import dataclass, replace

from companion.record import events as ev
from companion.record.game import Game
from companion.record.match import Match, Record
from companion.record.seating import Seating
from companion.record.settings import Settings
from companion.record.sheet import facing, score_after
from companion.referee.evidence import Board, Evidence
from companion.referee.view import Alert
from companion.rules import START, Position
from companion.sighting import Layout

RESTING = 1.5  # seconds after which a hand that has not moved is only resting


@dataclass(frozen=True)
class Outcome:
    """New events; and for vision, a layout to learn from, or word that what it has learned may be wrong."""

    events: tuple[ev.Event, ...] = ()
    confirmed: Layout | None = None
    unlearn: bool = False


NOTHING = Outcome()


class Desk:
    def __init__(self, settings: Settings, record: Record) -> None:
        self.record = record
        self.board = Board()
        self.t = 0.0
        self.alert: Alert | None = None
        self.unwatched = bool(record.events)  # play may have gone on unseen since the last entry
        self.sighted = False  # whether there is anything to see with
        self.diceless = False  # and whether it is blind to dice
        self.games_begun = 0
        self.ready: Seating | None = None  # how the checkers have been set up for a game that has not begun
        self.by_hand: set[int] = set()  # the numbers of the events that came from commands
        self.outcome = NOTHING
        self._hushed: bytes | None = None
        self._blank = Match(settings)

    @property
    def match(self) -> Match:
        return self.record.match if self.record.events else self._blank

    @property
    def settings(self) -> Settings:
        return self.match.settings

    @property
    def game(self) -> Game:
        return self.match.games[-1]

    @property
    def seating(self) -> Seating:
        return (None if self.match.playing else self.ready) or self.match.seating or Seating()

    @property
    def still(self) -> float:
        """For how many seconds the checkers and the hands have been as they are."""
        return self.t - self.board.changed

    @property
    def settled(self) -> bool:
        """Whether the view is as good as it is going to get."""
        return self.board.clear or (self.still >= RESTING and not self.board.blind)

    @property
    def hushed(self) -> bool:
        if self._hushed != self.board.readings():
            self._hushed = None
        return self._hushed is not None

    def hush(self) -> None:
        """A person has overruled the board: draw no conclusion from it until a checker moves or dice land."""
        self._hushed, self.alert = self.board.readings(), None

    def on_turn(self) -> list[int]:
        """Who may be next to move a checker."""
        game = self.game
        if game.turn is None or game.opening:
            return [0, 1]
        return [game.turn, 1 - game.turn] if facing(game.position, game.turn).closed_out else [game.turn]

    def name(self, player: int) -> str:
        return self.settings.players[player]

    def evidence(self, stale: bool = False) -> Evidence:
        return self.board.evidence(self.game.seating, stale)

    def say(self, event: ev.Event) -> int:
        """Put an event on the record, with any result that follows from it, and return its number."""
        if not self.record.events and not isinstance(event, ev.MatchStarted):
            self.say(ev.MatchStarted(self.settings))
        before = self.match
        event = replace(event, t=self.t)
        number = self.record.add(event)
        self.outcome = replace(self.outcome, events=(*self.outcome.events, event))
        first = 0 if isinstance(event, ev.Corrected | ev.Undone) else max(len(before.games) - 1, 0)
        for was, game in zip(before.games[first:], self.match.games[first:], strict=False):
            if game.result and game.result != was.result:
                self.say(ev.GameEnded(*game.result, score_after(game.score, game.result)))
        if self.match.winner not in (None, before.winner):
            self.say(ev.MatchEnded(self.match.winner, self.match.score))
        return number

    def new_match(self, settings: Settings) -> None:
        self.record, self.alert, self.by_hand = Record(), None, set()
        self.say(ev.MatchStarted(settings))

    def new_game(self, seating: Seating, position: Position = START, turn: int | None = None) -> None:
        """After a match is over this begins another, with the same names and settings."""
        if self.match.over:
            self.new_match(replace(self.settings, score=(0, 0)))
        self.games_begun += 1
        self.ready = None
        self.say(ev.GameStarted(seating, position, turn))

    def warn(self, warning: ev.Warned) -> None:
        self.say(warning)
        self.alert = Alert(warning.kind, warning.text, warning.player, warning.position, warning.mend)

    def clear(self, *kinds: str) -> None:
        if self.alert and self.alert.kind in kinds:
            self.alert = None

    def know(self, position: Position, surely: bool, doubted: bool = False) -> None:
        """The board shows this position. Vision learns from it only if it was seen whole and surely."""
        layout = self.seating.layout(position)
        self.board.anchor(layout, doubted)
        self.outcome = replace(self.outcome, confirmed=layout if surely and self.board.clear else None)

    def unlearn(self) -> None:
        self.board.forget(self.seating.layout(self.game.position if self.match.games else START))
        self.outcome = replace(self.outcome, confirmed=None, unlearn=True)
