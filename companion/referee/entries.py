"""Rolls, plays and cube actions that are entered by hand, and corrections of earlier ones."""

from companion.errors import BadInput, IllegalEntry
from companion.record import events as ev
from companion.record.game import Game, play_event
from companion.record.seating import Seating
from companion.record.sheet import facing
from companion.referee import commands as do
from companion.referee.cube import may_beaver, refusal
from companion.referee.desk import Desk
from companion.referee.throws import Throw
from companion.referee.turns import Turns
from companion.rules import Position, Roll, diagnose, legal_results, opening, parse_play, rolls_explaining


class Entries:
    def __init__(self, desk: Desk, turns: Turns) -> None:
        self.desk, self.turns = desk, turns

    def _game(self) -> Game:
        """The game under way. A roll or a play begins one."""
        desk = self.desk
        if not desk.match.playing:
            if desk.match.over:
                raise BadInput("the match is over: start a new one")
            desk.new_game(desk.ready or desk.match.seating or Seating())
            self.turns.restart()
        if desk.game.offer is not None:
            raise BadInput("the double must be taken or passed first")
        return desk.game

    def roll(self, command: do.EnterRoll) -> None:
        """With the board in view, tapped dice are one more throw, unless they say what the dice in hand show."""
        desk, game, roll, player = self.desk, self._game(), _ordered(command.roll), command.player
        throws = self.turns.throws
        seen = throws and throws[0].dice and not throws[0].idle
        if not desk.sighted:
            self._blind_roll(command)
        elif (seen and (player is None or player in desk.on_turn())) or (throws and game.roll and player == game.turn):
            self._reread(throws[0], roll)
        else:
            throws.append(Throw(desk.t, given=roll, player=player))

    def _blind_roll(self, command: do.EnterRoll) -> None:
        desk, player = self.desk, command.player
        if player is None and self.turns.calls.deciding:
            player = opening(*command.roll)
            if player is None:
                desk.say(ev.OpeningTied())
                return
            if desk.settings.opening == "afresh":
                self.turns.calls.decided(player)
                return
        player = self._player(player)
        desk.say(ev.Rolled(player, _ordered(command.roll)))
        self.turns.restart()
        if self._results() == {desk.game.position}:
            self.forced_play()

    def _reread(self, throw: Throw, roll: Roll) -> None:
        throw.given, throw.void, throw.called = roll, None, False
        self.desk.clear("void_throw", "illegal_play")
        if self.desk.game.roll not in (None, roll) and self.desk.game.turn is not None:
            self.desk.say(ev.Rolled(self.desk.game.turn, roll))

    def _player(self, named: int | None) -> int:
        game = self.desk.game
        player = named if named is not None else game.turn if game.turn is not None else self.turns.calls.starter
        if player is None:
            raise BadInput("say which player it is")
        if player not in self.desk.on_turn():
            raise BadInput(f"it is {self.desk.name(1 - player)}'s turn")
        self.turns.scribe.give_turn(player)
        return player

    def _results(self) -> set[Position]:
        game = self.desk.game
        if game.roll is None or game.turn is None:
            return set()
        return {facing(result, game.turn) for result in legal_results(facing(game.position, game.turn), game.roll)}

    def forced_play(self) -> None:
        game, results = self.desk.game, self._results()
        if len(results) != 1 or game.turn is None or game.roll is None:
            raise BadInput("enter the play" if results else "enter the roll first")
        self.record(game.turn, game.roll, results.pop())

    def play(self, command: do.EnterPlay) -> None:
        game, throws = self._game(), self.turns.throws
        roll = command.roll or game.roll or (throws[0].roll if throws else None)
        player = self._player(command.player)
        if roll is None and not command.moves.strip() and facing(game.position, player).closed_out:
            self.turns.scribe.no_throw(player)
            return
        if roll is None:
            raise BadInput("enter the roll first")
        after = parse_play(facing(self.desk.game.position, player), roll, command.moves)
        self.record(player, _ordered(roll), facing(after, player), command.stand)

    def record(self, player: int, roll: Roll, after: Position, stand: bool = False) -> None:
        self.turns.scribe.write(self._checked(player, roll, self.desk.game.position, after, stand), None)
        self.turns.throws.clear()
        self.turns.restart()
        self.desk.hush()

    def _checked(self, player: int, roll: Roll, before: Position, after: Position, stand: bool) -> ev.Played:
        diagnosis = diagnose(facing(before, player), roll, facing(after, player))
        if diagnosis and not stand:
            raise IllegalEntry(diagnosis.words(self.desk.name(player)))
        return play_event(player, roll, before, facing(facing(after, player).checked(), player), "entered")

    def cube(self, command: do.EnterCube) -> None:
        desk = self.desk
        if not desk.match.playing:
            raise BadInput("no game is being played")
        if command.action == "double":
            self._double(command.player)
            return
        if desk.game.offer is None or command.player == desk.game.offer:
            raise BadInput("no double is waiting for that reply")
        if command.action == "beaver" and not may_beaver(desk.settings):
            raise BadInput("beavers are not allowed")
        replies: dict[str, type[ev.Took | ev.Passed | ev.Beavered]] = {
            "take": ev.Took,
            "pass": ev.Passed,
            "beaver": ev.Beavered,
        }
        desk.say(replies[command.action](1 - desk.game.offer))

    def _double(self, named: int | None) -> None:
        desk = self.desk
        if desk.sighted and not desk.hushed:
            self.turns.close()
        if self._game().roll:
            raise BadInput("a double must come before the throw")
        player = 0 if desk.game.opening else self._player(named)
        if why := refusal(desk.settings, desk.game, player):
            raise BadInput(why)
        desk.clear("double", "void_throw")
        desk.say(ev.Doubled(player))
        self.turns.restart()

    def correct(self, command: do.Correct) -> None:
        desk, number = self.desk, command.number
        if command.roll is None and command.moves is None:
            raise BadInput("give the right roll, the right play, or both")
        if number is None and command.roll and command.moves is None and desk.match.playing and self.turns.throws:
            self._reread(self.turns.throws[0], _ordered(command.roll))
            return
        plays = [turn for game in desk.match.games for turn in game.turns if number in (None, turn.number)]
        turn = next((turn for turn in reversed(plays) if turn.kind == "play"), None)
        if turn is None or turn.roll is None or turn.player is None:
            raise BadInput("there is no such play to correct")
        roll, before, after = _ordered(command.roll or turn.roll), facing(turn.before, turn.player), turn.after
        if command.moves is not None:
            after = facing(parse_play(before, roll, command.moves), turn.player)
        elif not command.stand and roll not in rolls_explaining(before, facing(after, turn.player)):
            raise BadInput("the recorded play does not fit that roll: give the play as well")
        self.replace(turn.number, self._checked(turn.player, roll, turn.before, after, command.stand))

    def replace(self, number: int, event: ev.Event) -> None:
        desk, before = self.desk, self.desk.match
        desk.say(ev.Corrected(number, event))
        if any(was.result and not game.result for was, game in zip(before.games[:-1], desk.match.games, strict=False)):
            raise BadInput("that would leave a finished game unfinished")
        self.turns.scribe.settle(number)
        desk.unlearn()
        if desk.game.position != before.games[-1].position:
            desk.hush()
        if not (desk.match.playing and before.playing):
            self.turns.restart()


def _ordered(roll: Roll) -> Roll:
    return max(roll), min(roll)
