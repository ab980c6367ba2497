"""The match, as a fold over its events."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from companion.errors import BadInput
from companion.record import events as ev
from companion.record.game import Game, Turn, advance, swapped
from companion.record.seating import Seating
from companion.record.settings import Settings
from companion.record.sheet import score_after
from companion.rules import START, Score, is_crawford, match_winner

__all__ = ["Game", "Match", "Record", "Turn", "fold"]

_NEED_A_GAME = (ev.Rolled, ev.Played, ev.Doubled, ev.Took, ev.Passed, ev.Beavered, ev.Resigned, ev.BoardTaken)


@dataclass(frozen=True)
class Match:
    settings: Settings = field(default_factory=Settings)
    games: tuple[Game, ...] = ()
    seating: Seating | None = None
    questions: tuple[tuple[int, ev.Question], ...] = ()  # still open, each with its number
    paused: bool = False
    closed: bool = False  # by the players, with no winner

    @property
    def game(self) -> Game | None:
        return self.games[-1] if self.games else None

    @property
    def playing(self) -> Game | None:
        """The game that is under way."""
        return self.game if self.game and not self.game.result and not self.closed else None

    @property
    def score(self) -> Score:
        return score_after(self.game.score, self.game.result) if self.game else self.settings.score

    @property
    def winner(self) -> int | None:
        scores = (score_after(game.score, game.result) for game in self.games if self.settings.length)
        return next((won for score in scores if (won := match_winner(self.settings.length, score)) is not None), None)

    @property
    def over(self) -> bool:
        return self.closed or (self.winner is not None and not self.playing)


class Record:
    """A match's events, and the match that they fold into."""

    def __init__(self, events: Iterable[ev.Event] = ()) -> None:
        self.events: list[ev.Event] = []
        self.match = Match()
        self._undone: frozenset[int] = frozenset()
        self._restarts = {0: self.match}  # the match before each game, so that an undo need not refold it all
        for event in events:
            self.add(event)

    def add(self, event: ev.Event) -> int:
        """Append an event and return its number. If it cannot follow, raise BadInput and change nothing."""
        number = len(self.events)
        if isinstance(event, ev.MatchStarted) != (number == 0):
            raise BadInput("a match begins with its settings, and only once")
        if isinstance(event, ev.Undone | ev.Corrected):
            self._refold(event)
        else:
            match = _apply(self.match, event, number, False)
            if isinstance(event, ev.GameStarted):
                self._restarts[number] = self.match
            self.match = match
        self.events.append(event)
        return number

    def stands(self, number: int) -> bool:
        return number not in self._undone

    def _refold(self, last: ev.Undone | ev.Corrected) -> None:
        events = [*self.events, last]
        targets = list(last.numbers) if isinstance(last, ev.Undone) else [last.number]
        if not targets or not all(0 < n < len(self.events) and not isinstance(events[n], ev.Undone) for n in targets):
            raise BadInput("there is no such event to undo or correct")
        undone = self._undone.union(targets) if isinstance(last, ev.Undone) else self._undone
        targets += [event.number for event in (events[n] for n in targets) if isinstance(event, ev.Corrected)]
        restarts = {number: match for number, match in self._restarts.items() if number <= min(targets)}
        first = max(restarts)
        standing = [(number, events[number]) for number in range(first, len(events)) if number not in undone]
        swaps = [number for number, event in standing if isinstance(event, ev.Swapped)]
        starts = [number for number, event in standing if isinstance(event, ev.GameStarted)]
        instead = {}
        for number, event in standing:
            if isinstance(event, ev.Corrected):
                # It names the players as they were named by then, and will be swapped along with the rest.
                until = min([number, *(start for start in starts if start > event.number)])
                turned = sum(event.number < swap < until for swap in swaps) % 2
                instead[event.number] = _other_players(event.event) if turned else event.event
        match = restarts[first]
        for number, event in standing:
            if isinstance(event, ev.GameStarted):
                restarts[number] = match
            meant = replace(instead[number], t=event.t) if number in instead else event
            match = _apply(match, meant, number, number in instead)
        self.match, self._undone, self._restarts = match, undone, restarts


def fold(events: Iterable[ev.Event]) -> Match:
    return Record(events).match


def _apply(match: Match, event: ev.Event, number: int, corrected: bool) -> Match:
    match event:
        case ev.MatchStarted(settings):
            return Match(settings)
        case ev.SettingsChanged(settings):
            return _rescored(match, settings)
        case ev.MatchEnded(player=None):
            return replace(match, closed=True)
        case ev.Paused(paused):
            return replace(match, paused=paused)
        case ev.Question():
            return replace(match, questions=(*match.questions, (number, event)))
        case ev.Answered(question):
            return replace(match, questions=tuple(asked for asked in match.questions if asked[0] != question))
        case ev.Undone() | ev.Corrected():
            settled = event.numbers if isinstance(event, ev.Undone) else (event.number,)
            return replace(match, questions=tuple(asked for asked in match.questions if asked[1].about not in settled))
        case ev.GameStarted(seating, position, turn, score):
            game = Game(seating, score or (0, 0), score is not None, position=position, turn=turn, opening=turn is None)
            game = _scored(game, match)
            if position != START or turn is not None:
                first = Turn(number, event.t, "board", turn, "Begun from the board", START, position, game.cube)
                game = replace(game, turns=(first,))
            return replace(match, games=(*match.games, game), seating=seating)
        case ev.Swapped() if match.game:
            game = swapped(match.game)
            mirrored = {turn.number for turn in game.turns}
            questions = tuple(asked for asked in match.questions if asked[1].about not in mirrored)
            return replace(match, games=(*match.games[:-1], game), seating=game.seating, questions=questions)
        case ev.Seated(seating):
            games = (*match.games[:-1], replace(match.playing, seating=seating)) if match.playing else match.games
            return replace(match, games=games, seating=seating)
    if match.game is None:
        if isinstance(event, _NEED_A_GAME):
            raise BadInput("no game has begun")
        return match
    game = advance(match.game, match.settings, event, number, corrected)
    return match if game is match.game else replace(match, games=(*match.games[:-1], game))


def _other_players(event: ev.Event) -> ev.Event:
    if isinstance(event, ev.Played):
        before = event.before.flipped() if event.before else None
        return replace(event, player=1 - event.player, position=event.position.flipped(), before=before)
    return (
        replace(event, player=1 - event.player) if isinstance(event, ev.Resigned | ev.Passed | ev.Beavered) else event
    )


def _scored(game: Game, match: Match) -> Game:
    """The game as the next of this match: with the score before it, and whether it is the Crawford game."""
    score = game.score if game.score_given else match.score
    last = next((earlier.score for earlier in reversed(match.games) if earlier.result), None)
    crawford = match.settings.crawford and is_crawford(match.settings.length, score, last)
    return replace(game, score=score, crawford=crawford)


def _rescored(match: Match, settings: Settings) -> Match:
    """A new length or starting score changes the score before each game, and which one is the Crawford game."""
    fresh = replace(match, settings=settings, games=())
    for game in match.games:
        fresh = replace(fresh, games=(*fresh.games, _scored(game, fresh)))
    return fresh
