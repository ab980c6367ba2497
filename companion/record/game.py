"""One game, and what each event does to it.

The fold refuses only what makes no sense, such as a take with no double. Keeping to the rules is the referee's
concern: a record must be able to hold whatever the players really did.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from companion.errors import BadInput
from companion.record import events as ev
from companion.record.seating import Seating
from companion.record.settings import Settings
from companion.record.sheet import Ending, Result, facing
from companion.rules import (
    START,
    Cube,
    Move,
    Position,
    Roll,
    Score,
    find_play,
    game_value,
    notation,
    points_won,
    shifts,
)

Kind = Literal["play", "double", "take", "pass", "beaver", "resign", "board", "note"]
VALUES = {1: "a single game", 2: "a gammon", 3: "a backgammon"}


@dataclass(frozen=True)
class Turn:
    """A line of the record. Its positions have player 0 as the mover, and `cube` is the cube after it."""

    number: int  # of its event
    t: float
    kind: Kind
    player: int | None
    text: str
    before: Position
    after: Position
    cube: Cube
    roll: Roll | None = None
    thrown: int | None = None  # the number of the event that announced the roll
    moves: tuple[Move, ...] = ()
    mark: ev.Mark | None = None
    illegal: bool = False
    corrected: bool = False


@dataclass(frozen=True)
class Game:
    seating: Seating
    score: Score = (0, 0)  # before this game
    score_given: bool = False  # and not carried on from the last one
    crawford: bool = False
    turns: tuple[Turn, ...] = ()
    position: Position = START
    opening: bool = True  # nobody has played yet
    turn: int | None = None  # who is on turn, if that is known
    roll: Roll | None = None  # thrown and not yet played
    thrown: int | None = None
    cube: Cube = Cube()  # noqa: RUF009 (a cube is immutable)
    offer: int | None = None  # who has doubled and awaits the reply
    result: Result | None = None

    @property
    def last_play(self) -> Turn | None:
        """The last line that is not a note, if it is a play."""
        last = next((turn for turn in reversed(self.turns) if turn.kind != "note"), None)
        return last if last and last.kind == "play" else None


def play_event(player: int, roll: Roll, before: Position, after: Position, mark: ev.Mark | None = None) -> ev.Played:
    """The event for going from one position to the other, whether that is legal or not."""
    start, end = facing(before, player), facing(after, player)
    if play := find_play(start, roll, end):
        return ev.Played(player, roll, after, play.moves, mark, before)
    moves = tuple(Move(source, target) for own, source, target in shifts(start, end) if own)
    return ev.IllegalStood(player, roll, after, moves, mark, before)


def note_words(note: ev.Noted, names: tuple[str, str]) -> str:
    name = names[note.player or 0]
    if note.code == "void_throw_stands":
        return f"{name}'s throw was called void, and stands."
    if note.code == "changed_sides":
        return f"The colours have changed sides. {name} is taken to have kept the dark checkers."
    return note.text


def advance(game: Game, settings: Settings, event: ev.Event, number: int, corrected: bool) -> Game:
    """The game after one more event."""

    def line(kind: Kind, player: int | None, text: str, now: Game) -> Turn:
        return Turn(number, event.t, kind, player, text, game.position, now.position, now.cube, corrected=corrected)

    def noted(kind: Kind, player: int | None, text: str, now: Game, mark: ev.Mark | None = None) -> Game:
        return replace(now, turns=(*game.turns, replace(line(kind, player, text, now), mark=mark)))

    def won(winner: int, value: int, how: Ending) -> Result:
        return Result(winner, points_won(value, game.cube, settings.money and settings.jacoby), how)

    match event:
        case ev.Noted():
            return noted("note", None, note_words(event, settings.players), game)
        case ev.ThrowRejected(player) | ev.ThrowWithdrawn(player) if player == game.turn and not game.result:
            return replace(game, roll=None, thrown=None, turn=None if game.opening else player)
        case ev.Played() | ev.Rolled() | ev.Doubled() | ev.Resigned() | ev.BoardTaken() if game.result:
            raise BadInput("the game is over")
        case ev.Took() | ev.Passed() | ev.Beavered() if game.offer != 1 - event.player:
            raise BadInput("no double is waiting for that player's reply")
        case ev.OpeningTied() if settings.money and settings.cube and game.cube.value < 2**settings.auto_doubles:
            now = replace(game, cube=game.cube.raised())
            return noted("board", None, f"Automatic double to {now.cube.value}", now)
        case ev.Rolled(player, roll):
            return replace(game, turn=player, roll=roll, thrown=number)
        case ev.Played(player):
            play = carried_over(event, game.position)
            value = game_value(facing(play.position, player))
            now = replace(game, position=play.position, opening=False, turn=1 - player, roll=None, thrown=None)
            turn = replace(
                line("play", player, notation(play.moves) or "No move", now),
                roll=play.roll,
                thrown=game.thrown,
                moves=play.moves,
                mark=play.mark,
                illegal=isinstance(play, ev.IllegalStood),
            )
            result = won(player, value, "played") if value else None
            return replace(now, turns=(*game.turns, turn), offer=None, result=result)
        case ev.Doubled(player):
            now = replace(game, offer=player, turn=player, roll=None, thrown=None)
            return noted("double", player, f"Doubles to {2 * game.cube.value}", now)
        case ev.Took(player):
            return noted("take", player, "Takes", replace(game, offer=None, cube=game.cube.taken(player)))
        case ev.Beavered(player):
            now = replace(game, offer=None, cube=game.cube.beavered(player))
            return noted("beaver", player, f"Beavers to {now.cube.value}", now)
        case ev.Passed(player):
            return noted("pass", player, "Passes", replace(game, offer=None, result=won(1 - player, 1, "dropped")))
        case ev.Resigned(player, value, mark, points):
            if value not in VALUES:
                raise BadInput("a resignation is worth 1, 2 or 3")
            result = won(1 - player, value, "resigned") if points is None else Result(1 - player, points, "resigned")
            return noted("resign", player, f"Resigns {VALUES[value]}", replace(game, offer=None, result=result), mark)
        case ev.BoardTaken(position, player, cube):
            now = replace(game, position=position, turn=player, cube=cube or game.cube, opening=False)
            return noted("board", player, "Board taken as seen", replace(now, roll=None, thrown=None, offer=None))
    return game


def carried_over(play: ev.Played, before: Position) -> ev.Played:
    """The same play from a position that a correction may have changed: to the same end, or by the same moves."""
    if play.before in (None, before):
        return play
    ends = [play.position]
    with suppress(BadInput):
        ends.append(facing(facing(before, play.player).moved(play.moves).checked(), play.player))
    plays = [play_event(play.player, play.roll, before, end, play.mark) for end in ends]
    return next((each for each in plays if not isinstance(each, ev.IllegalStood)), plays[-1])


def swapped(game: Game) -> Game:
    """The same game with each player in the other's place."""

    def other(player: int | None) -> int | None:
        return None if player is None else 1 - player

    def turned(turn: Turn) -> Turn:
        cube = Cube(turn.cube.value, other(turn.cube.owner))
        return replace(
            turn, player=other(turn.player), before=turn.before.flipped(), after=turn.after.flipped(), cube=cube
        )

    return replace(
        game,
        seating=replace(game.seating, dark=1 - game.seating.dark),
        turns=tuple(map(turned, game.turns)),
        position=game.position.flipped(),
        turn=other(game.turn),
        cube=Cube(game.cube.value, other(game.cube.owner)),
        offer=other(game.offer),
        result=game.result._replace(winner=1 - game.result.winner) if game.result else None,
    )
