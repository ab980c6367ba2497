"""Rolls, plays, cube actions and undos that are entered by hand. They go by the record alone, not by the board."""

from dataclasses import replace

from companion.decoding.cube import may_beaver, refusal
from companion.decoding.history import State
from companion.errors import BadInput, IllegalEntry
from companion.record import events as ev
from companion.record.game import Game, play_event
from companion.record.seating import Seating
from companion.record.settings import ENGINE
from companion.record.sheet import facing, made_up_roll
from companion.referee import commands as cmd
from companion.referee.scorer import Scorer
from companion.rules import Play, Position, Roll, diagnose, find_play, legal_results, opening, parse_play
from companion.views.words import fault_words, refusal_words

_REPLIES: dict[str, type[ev.Took | ev.Passed | ev.Beavered]] = {
    "take": ev.Took,
    "pass": ev.Passed,
    "beaver": ev.Beavered,
}
_TURNS = (ev.GameStarted, ev.Seated, ev.BoardTaken, ev.Resigned, ev.OpeningTied, ev.OpeningWon, ev.Rolled, ev.Played)
_UNDOABLE = (*_TURNS, ev.Doubled, *_REPLIES.values(), ev.Swapped, ev.Forfeited, ev.Awarded)


def ordered(roll: Roll) -> Roll:
    return max(roll), min(roll)


def on_turn(game: Game) -> list[int]:
    """Who may be next to move a checker."""
    if game.turn is None:
        return [0, 1]
    return [game.turn, 1 - game.turn] if facing(game.position, game.turn).closed_out else [game.turn]


class Entries:
    """`ready` is how the checkers have been set up for a game that has not begun."""

    def __init__(self, scorer: Scorer, ready: Seating | None = None) -> None:
        self._scorer, self._ready = scorer, ready

    @property
    def game(self) -> Game:
        if not (game := self._scorer.match.playing):
            raise BadInput("no game is being played")
        return game

    def begin(self) -> Game:
        """The game under way. A roll or a play begins one."""
        match = self._scorer.match
        if not match.playing:
            if match.over:
                raise BadInput("the match is over: start a new one")
            self._scorer.add(ev.GameStarted(self._ready or match.seating or Seating()))
        if self.game.offer is not None:
            raise BadInput("the double must be taken or passed first")
        return self.game

    def roll(self, roll: Roll, player: int | None) -> None:
        """A roll that cannot be played ends the turn."""
        game, scorer = self.begin(), self._scorer
        if player is None and game.opening and game.turn is None and not game.decided:
            player = opening(*roll)
            if player is None or scorer.match.settings.opening == "afresh":
                scorer.add(ev.OpeningTied() if player is None else ev.OpeningWon(player))
                return
        scorer.add(ev.Rolled(self._player(player), ordered(roll)))
        if self._results() == {game.position}:
            self.forced_play()

    def play(self, command: cmd.EnterPlay, dice: Roll | None = None) -> None:
        """`dice` are in view, but not yet known to be anybody's."""
        game = self.begin()
        roll, named = command.roll or game.roll or dice, command.player
        if named is None and game.turn is None and game.opening and command.roll:
            named = opening(*command.roll)
        player = self._player(named)
        if roll is None and not command.moves.strip() and facing(game.position, player).closed_out:
            self.no_throw(player)
        elif roll is None:
            raise BadInput("enter the roll first")
        else:
            after = parse_play(facing(game.position, player), roll, command.moves)
            self.record(player, ordered(roll), facing(after, player), command.stand)

    def record(self, player: int, roll: Roll, after: Position, stand: bool = False) -> None:
        """In a silent match an illegal play stands, as refusing it would point it out."""
        before, settings = self.game.position, self._scorer.match.settings
        fault = diagnose(facing(before, player), roll, facing(after, player), settings.hit_and_run)
        if fault and not (stand or (settings.silent and self._scorer.by == "player")):
            raise IllegalEntry(fault_words(fault, settings.players[player]))
        after = facing(facing(after, player).checked(), player)
        self._scorer.add(play_event(player, roll, before, after, "entered", settings.hit_and_run))

    def forced_play(self) -> None:
        game, results = self.game, self._results()
        if len(results) != 1 or game.turn is None or game.roll is None:
            raise BadInput("enter the play" if results else "enter the roll first")
        self.record(game.turn, game.roll, results.pop())

    def no_throw(self, player: int) -> None:
        position = self.game.position
        roll = self.game.roll or made_up_roll(facing(position, player))
        self._scorer.add(ev.Played(player, roll, position, (), None if self.game.roll else "made_up", position))

    def cube(self, command: cmd.EnterCube) -> None:
        offer, settings = self.game.offer, self._scorer.match.settings
        if command.action == "double":
            if self.begin().roll:
                raise BadInput("a double must come before the throw")
            player = 0 if self.game.opening else self._player(command.player)
            if why := refusal(settings, State.of(self._scorer.match, 0), player):
                raise BadInput(refusal_words(why))
            self._scorer.add(ev.Doubled(player))
        elif offer is None or command.player == offer:
            raise BadInput("no double is waiting for that reply")
        elif command.action == "beaver" and not may_beaver(settings):
            raise BadInput("beavers are not allowed")
        else:
            self._scorer.add(_REPLIES[command.action](1 - offer))

    def resign(self, player: int, value: int) -> None:
        if not self._scorer.match.playing:
            raise BadInput("no game is being played")
        self._scorer.add(ev.Resigned(player, value, "entered"))

    def swap_colours(self) -> None:
        """A game under way has been credited to the wrong names from its start, so all of it changes hands."""
        match = self._scorer.match
        seating = self._ready or match.seating or Seating()
        self._scorer.add(ev.Swapped() if match.playing else ev.Seated(replace(seating, dark=1 - seating.dark)))

    def choose(self, roll: Roll, moves: str) -> None:
        game, settings = self.game, self._scorer.match.settings
        if not settings.engine or ENGINE not in on_turn(game):
            raise BadInput("it is not the engine's turn")
        play = self._legal(facing(game.position, ENGINE), roll, moves)
        self._scorer.add(ev.Chosen(ENGINE, ordered(roll), game.position, facing(play.result, ENGINE), play.moves))

    def advise(self, command: cmd.Advise) -> None:
        match = self._scorer.match
        turn = match.game.last_turn if match.game and match.settings.helped else None
        if turn is None or turn.number != command.number or turn.player is None:
            raise BadInput("the tutor has no say about that turn")
        moves = self._legal(facing(turn.before, turn.player), turn.roll, command.better).moves if turn.roll else ()
        self._scorer.add(ev.Advised(turn.player, turn.number, turn.after, command.better, command.loss, moves))

    def _legal(self, before: Position, roll: Roll, moves: str) -> Play:
        if play := find_play(before, roll, parse_play(before, roll, moves), self._scorer.match.settings.hit_and_run):
            return play
        raise IllegalEntry("that is not a legal play")

    @property
    def advice(self) -> ev.Advised | None:
        match = self._scorer.match
        return match.game.open_advice if match.game and not match.over else None

    def take_back(self, advice: ev.Advised) -> None:
        """Its roll is then to be played again."""
        _, turn = self._scorer.match.find(advice.about) or (None, None)
        self._take_back(advice.about, advice.about)
        if turn and turn.roll and not self.game.roll:
            self._scorer.add(ev.Rolled(advice.player, turn.roll))

    def undo(self) -> None:
        """Takes back all that a person's last command did, or else the last thing that the referee recorded."""
        record = self._scorer.record
        standing = (n for n in reversed(range(len(record.events))) if record.stands(n))
        last = next(filter(self._can_undo, standing), None)
        if last is None:
            raise BadInput("there is nothing to undo")
        first, event = last, record.events[last]
        while event.by_hand and first > 1 and record.events[first - 1].t == event.t:
            first -= 1
        self._take_back(first, last)

    def _take_back(self, first: int, last: int) -> None:
        record = self._scorer.record
        # Whatever the referee has said since, and the engine has done, was of a turn that is no more.
        said = (ev.Rolled, ev.ThrowRejected, ev.ThrowWithdrawn, ev.IllegalPlay, ev.Noted, ev.PlayedOn)
        since = enumerate(record.events[last + 1 :], last + 1)
        later = [n for n, event in since if isinstance(event, said) or event.by == "engine"]
        numbers = {
            *range(first, last + 1),
            *later,
            *(n for each in range(first, last + 1) for n in record.consequences(each)),
        }
        kept = {n for n in numbers if not record.stands(n) or isinstance(record.events[n], ev.ClockSet)}
        self._scorer.add(ev.Undone(tuple(sorted(numbers - kept)), stepwise=True))

    def _can_undo(self, number: int) -> bool:
        event, match = self._scorer.record.events[number], self._scorer.match
        if event.by == "engine":  # it would only do the same again
            return False
        if isinstance(event, ev.Undone):
            return event.by_hand and not event.stepwise
        if isinstance(event, ev.Corrected | ev.Inserted):
            return event.by != "referee"
        if isinstance(event, ev.SettingsChanged) and match.settings.silent and self._scorer.by == "player":
            return False  # it might end the silence
        if isinstance(event, ev.Awarded | ev.Forfeited) and match.settings.silent and self._scorer.by == "player":
            raise BadInput("only the director may take back a ruling")
        if isinstance(event, ev.ThrowRejected | ev.SettingsChanged):
            return event.by_hand
        if isinstance(event, ev.Rolled) and not event.by_hand:  # one that was withdrawn must not come back
            return match.game is not None and match.game.thrown == number
        return isinstance(event, _UNDOABLE) or (isinstance(event, ev.MatchEnded) and event.player is None)

    def _player(self, named: int | None) -> int:
        game = self.game
        player = game.turn if named is None else named
        if player is None:
            raise BadInput("say which player it is")
        if player not in on_turn(game) and not game.opening:
            raise BadInput(f"it is {self._scorer.match.settings.players[1 - player]}'s turn")
        if game.turn == 1 - player and not game.opening:
            self.no_throw(game.turn)
        return player

    def _results(self) -> set[Position]:
        game = self.game
        if game.roll is None or game.turn is None:
            return set()
        results = legal_results(facing(game.position, game.turn), game.roll, self._scorer.match.settings.hit_and_run)
        return {facing(result, game.turn) for result in results}
