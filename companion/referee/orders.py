"""Carries out commands. One that cannot be carried out raises BadInput, with the reason for the player."""

from dataclasses import replace

from companion.errors import BadInput
from companion.record import events as ev
from companion.record.game import Game
from companion.record.seating import HOMES, Seating
from companion.record.sheet import facing
from companion.referee import commands as do
from companion.referee.desk import Desk
from companion.referee.edits import edit
from companion.referee.entries import Entries
from companion.referee.throws import Throw
from companion.referee.turns import Turns
from companion.rules import BAR, START, Position, game_value

_UNDOABLE = (
    *(ev.GameStarted, ev.Seated, ev.BoardTaken, ev.Resigned, ev.OpeningTied, ev.Rolled, ev.Played),
    *(ev.Doubled, ev.Took, ev.Passed, ev.Beavered, ev.Corrected, ev.Swapped),
)
_NO_POSITION = Position((15,) + (0,) * BAR, (15,) + (0,) * BAR)


class Orders:
    def __init__(self, desk: Desk, turns: Turns, entries: Entries) -> None:
        self.desk, self.turns, self.entries = desk, turns, entries

    def obey(self, command: do.Command) -> None:
        desk = self.desk
        match command:
            case do.StartMatch(settings):
                desk.new_match(settings)
                self.turns.restart()
            case do.EndMatch():
                if desk.match.over or not desk.record.events:
                    raise BadInput("no match is being played")
                desk.say(ev.MatchEnded(None, desk.match.score))
                desk.alert = None
                self.turns.restart()
            case do.ChangeSettings(settings):
                desk.say(ev.SettingsChanged(settings))
            case do.Pause(paused):
                if paused != desk.match.paused:
                    desk.say(ev.Paused(paused))
                    desk.unwatched = True
                    self.turns.restart()
            case do.Answer(question, option):
                self._answer(question, option)
            case do.Undo():
                self._undo()
            case do.EnterRoll():
                self.entries.roll(command)
            case do.EnterPlay():
                self.entries.play(command)
            case do.EnterCube():
                self.entries.cube(command)
            case do.Correct():
                self.entries.correct(command)
            case do.Resign(player, value):
                self._game()
                desk.say(ev.Resigned(player, value, "entered"))
                desk.alert = None
                self.turns.restart()
            case do.EndTurn(seat):
                self._end_turn(None if seat is None else self._game().seating.at(seat))
            case do.VoidThrow():
                self._void_throw()
            case do.LetStand():
                self._let_stand()
            case do.Confirm():
                if desk.match.questions and not (desk.alert and desk.alert.kind in ("illegal_play", "void_throw")):
                    self._answer(desk.match.questions[-1][0], 0)
                else:
                    self._let_stand()
            case do.SwapColours():
                self._swap_colours()
            case do.TakeBoard():
                self._take_board(command)
            case do.Edit():
                for event in edit(desk.record, command):
                    desk.say(event)

    def _game(self) -> Game:
        if not self.desk.match.playing:
            raise BadInput("no game is being played")
        return self.desk.game

    def _answer(self, number: int, option: int) -> None:
        question = dict(self.desk.match.questions).get(number)
        if question is None:
            raise BadInput("that question is not open")
        if not 0 <= option < len(question.options):
            raise BadInput("that is not one of the answers")
        self.desk.say(ev.Answered(number, option))
        if option:
            self.entries.replace(question.about, question.options[option].event)
        self.turns.scribe.settle(question.about)

    def _undo(self) -> None:
        desk, record = self.desk, self.desk.record
        for number, event in reversed(list(enumerate(record.events))):
            closed = isinstance(event, ev.MatchEnded) and event.player is None
            if record.stands(number) and (closed or isinstance(event, _UNDOABLE)):
                # A roll that was withdrawn must not come back into force when what followed it is undone.
                if isinstance(event, ev.Rolled) and desk.game.thrown != number:
                    continue
                desk.say(ev.Undone((number,)))
                desk.unlearn()
                desk.hush()
                self.turns.throws.clear()
                self.turns.restart()
                return
        raise BadInput("there is nothing to undo")

    def _end_turn(self, player: int | None) -> None:
        game, throws = self._game(), self.turns.throws
        if player is not None and player not in self.desk.on_turn():
            return
        if not throws and game.turn is not None and game.offer is None and facing(game.position, game.turn).closed_out:
            moved = self.desk.sighted and self.desk.evidence().movers(game.position)
            if player == game.turn or (player is None and not moved):
                self.turns.scribe.no_throw(game.turn)
                return
        if not self.desk.sighted:
            self.entries.forced_play()
            return
        if game.offer is not None:
            self.desk.say(ev.Took(1 - game.offer))
        if not throws:
            throws.append(Throw(self.desk.t, met=True, unwatched=self.desk.unwatched))
        throws[0].ended = True

    def _void_throw(self) -> None:
        game, throws = self._game(), self.turns.throws
        if not throws or not (game.roll or throws[0].roll):
            raise BadInput("there is no throw to void")
        self.desk.say(ev.ThrowRejected(game.turn or 0, "voided"))
        self.desk.clear("illegal_play", "void_throw")
        del throws[0]

    def _let_stand(self) -> None:
        desk, alert = self.desk, self.desk.alert
        throw = self.turns.throws[0] if self.turns.throws else None
        if alert and alert.kind == "void_throw" and throw:
            if throw.roll is None:
                raise BadInput("only one die was seen: enter the roll")
            desk.say(ev.Noted("A throw that was called void stands."))
            desk.alert, throw.void, throw.excused = None, None, True
        elif alert and alert.kind == "illegal_play" and alert.position and alert.player is not None and throw:
            self.entries.record(alert.player, throw.roll or (0, 0), alert.position, stand=True)
        elif alert and alert.kind in ("board", "set_up") and alert.position:
            self._take_board(do.TakeBoard())
        else:
            raise BadInput("there is no illegal play or void throw to let stand")

    def _swap_colours(self) -> None:
        """The game under way has been credited to the wrong names from its start, so all of it changes hands."""
        desk = self.desk
        game = desk.match.playing
        if not game:
            seating = desk.ready or desk.match.seating or Seating()
            desk.say(ev.Seated(replace(seating, dark=1 - seating.dark)))
            desk.ready = desk.ready and desk.match.seating
            return
        desk.say(ev.Swapped())
        desk.alert = None
        self.turns.scribe.revisions.clear()
        self.turns.restart()

    def _take_board(self, command: do.TakeBoard) -> None:
        desk, game = self.desk, self.desk.match.playing
        if not desk.sighted or not (desk.board.in_view or desk.settled):
            raise BadInput("the board cannot be seen whole just now")
        if command.cube and (
            command.cube.owner not in (None, 0, 1) or command.cube.value not in [2**n for n in range(13)]
        ):
            raise BadInput("the cube's value must be 1, 2, 4 and so on, and its owner 0, 1 or nobody")
        known = game.seating if game else desk.match.seating or Seating()
        homes = (command.home,) if command.home is not None else (known.home,) if game else HOMES
        near, step = (game.position, 0.1) if game and homes == (known.home,) else (_NO_POSITION, 0.0)
        seatings = [Seating(known.dark, home) for home in homes]
        seen = {each: desk.board.evidence(each, stale=True).as_seen(near, (0, 0), step)[0] for each in seatings}
        seating = min(seen, key=lambda each: sum(seen[each].pips))  # checkers gather toward their homes
        position = seen[seating]
        if game_value(position) or game_value(position.flipped()):
            raise BadInput("the board does not show a game in progress: one side has no checkers on it")
        turn = command.player
        if not game:
            desk.new_game(seating, position, turn)
        elif seating != game.seating:
            desk.say(ev.Seated(seating))
        if game or command.cube or (turn is None and position != START):
            desk.say(ev.BoardTaken(position, turn, command.cube))
        self.turns.scribe.found()
        desk.alert, desk.unwatched = None, False
        desk.unlearn()
        desk.know(position, surely=False)
        self.turns.restart()
