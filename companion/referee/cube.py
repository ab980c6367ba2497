"""Doubles, takes, passes and beavers, by the look of the cube."""

import math
from dataclasses import replace

from companion.record import events as ev
from companion.record.game import Game
from companion.record.settings import Settings
from companion.referee.desk import Desk
from companion.referee.throws import ANY_ROLL
from companion.referee.turns import Turns
from companion.referee.weighing import plainly_legal
from companion.rules import double_refusal
from companion.sighting import CUBE_FACES, SeenCube, SeenDie, Sighting

AT_REST = 0.3  # seconds that the cube must have lain
TOO_LATE = 3.0  # seconds that it may lie beside unplayed dice before that is pointed out
MIDDLE = 0.15  # a cube within this of the centre line is nobody's
SAME_SPOT = 0.04
SURELY = 0.9
UNLIKELY = 0.2


def refusal(settings: Settings, game: Game, player: int) -> str | None:
    return double_refusal(
        game.cube,
        player,
        crawford=game.crawford,
        opening=game.opening,
        enabled=settings.cube,
        limit=settings.cube_limit,
    )


def may_beaver(settings: Settings) -> bool:
    return settings.money and settings.beavers


class CubeWatch:
    def __init__(self, desk: Desk, turns: Turns) -> None:
        self.desk, self.turns = desk, turns
        self._cube: SeenCube | None = None
        self._was_there = False  # in the last clear look
        self._since = 0.0
        self._rested = 0.5  # how far down the board it lay before it was last moved
        self._fresh = False  # it has been moved or turned, and nothing has been made of that yet
        self._warned = False
        self._vague: int | None = None  # the number of a double whose cube was not surely read

    def see(self, sighting: Sighting) -> Sighting:
        """Returns the sighting, less any die that must be the cube."""
        dice = [die for die in sighting.dice or () if die.presence > 0.5 and die.lie != "off_board"]
        if sighting.cube is None and len(dice) == 1 and self._taken_up(sighting, dice[0]):
            unread = SeenCube(dice[0].x, dice[0].y, (1 / len(CUBE_FACES),) * len(CUBE_FACES), on_surface=True)
            sighting = replace(sighting, cube=unread, dice=tuple(d for d in sighting.dice or () if d is not dice[0]))
        self._track(sighting)
        return sighting

    def _taken_up(self, sighting: Sighting, die: SeenDie) -> bool:
        """Whether the cube has gone from its place just as this lone thing has appeared, between two turns."""
        old, game = self._cube, self.desk.match.playing
        if old and old.on_surface:
            return math.hypot(die.x - old.x, die.y - old.y) < SAME_SPOT
        return bool(self._was_there and sighting.clear and game and not game.opening and not self.turns.throws)

    def _track(self, sighting: Sighting) -> None:
        cube, old = sighting.cube, self._cube
        self._was_there = cube is not None if sighting.clear else self._was_there
        if cube is None:
            if old and old.on_surface and sighting.clear:
                self._cube = None
                self.desk.clear("double")
            return
        if (
            old is None
            or math.hypot(cube.x - old.x, cube.y - old.y) > SAME_SPOT
            or _shows(cube, old.value) < 1 - SURELY
        ):
            self._rested = self._rested if old is None or old.on_surface else old.y
            self._since, self._fresh, self._warned = sighting.t, True, False
            self.desk.clear("double")
        self._cube = cube

    def forget(self) -> None:
        """Wherever the cube lies now, it means nothing."""
        self._fresh = False

    def follow(self) -> None:
        desk, cube = self.desk, self._cube
        game = desk.match.playing
        if cube and self._fresh and (desk.t - self._since >= AT_REST or self._thrown):
            if game is None:
                self._before_the_game(cube)
            elif game.offer is not None:
                self._reply(cube, 1 - game.offer)
            elif not self._late_beaver(cube):
                self._double(cube)
        game = desk.match.playing
        if game and game.offer is not None and (self._thrown or self._moved_on(game.offer)):
            self._played_on(1 - game.offer)

    def finish(self) -> None:
        """Nothing more will be seen, so a doubtful double whose cube is back in the middle was passed."""
        game, cube = self.desk.match.playing, self._cube
        if game and game.offer is not None and cube and not cube.on_surface and _shows(cube, 1) > 0.5:
            self.desk.say(ev.Passed(1 - game.offer))

    def _moved_on(self, doubler: int) -> bool:
        """Whether the doubler has made a play, with dice that went unseen or were taken for the cube."""
        evidence, position = self.desk.evidence(), self.desk.game.position
        lying = self._cube is not None and self._cube.on_surface
        return (
            lying
            and doubler in evidence.movers(position)
            and bool(plainly_legal(evidence, doubler, position, ANY_ROLL))
        )

    @property
    def _thrown(self) -> bool:
        return any(throw.roll and not throw.met for throw in self.turns.throws)

    def _before_the_game(self, cube: SeenCube) -> None:
        self._fresh = False
        if cube.on_surface and _shows(cube, 2) > SURELY and self.desk.ready:
            self._warn("There is no doubling before the opening roll.", None)

    def _double(self, cube: SeenCube) -> None:
        desk = self.desk
        value, side = desk.game.cube.value, self._side(cube)
        # A quick double may never be seen on the surface, only turned and on the taker's side.
        crossed = side not in (None, desk.game.cube.owner) and abs(cube.y - self._rested) > MIDDLE
        taken = crossed and not cube.on_surface and _shows(cube, value) < 0.5
        offered = cube.on_surface and _shows(cube, value) < SURELY < max(cube.faces)
        # A face that is hard to read may be no cube at all: it ends no turn, and must be borne out by what follows.
        vague = cube.on_surface and not offered and _shows(cube, value) < 0.5 and not self.turns.throws
        if not (taken or offered or vague):
            self._fresh = False
            return
        if not self.turns.close():
            if offered and desk.t - self._since > TOO_LATE and desk.settled:
                self._warn("A double must come before the throw, and after the opponent's turn.", None)
            return
        self._fresh = False
        if not desk.match.playing:
            return
        players = [player for player in self.desk.on_turn() if not taken or player != side]
        allowed = [player for player in players if not refusal(desk.settings, desk.game, player)]
        if allowed:
            self.turns.scribe.give_turn(allowed[-1])
            desk.clear("double", "void_throw")
            number = desk.say(ev.Doubled(allowed[-1]))
            self._vague = number if vague else None
            if taken:
                desk.say(ev.Took(1 - allowed[-1]))
        elif taken and side is not None and cube.value == 2 * value and not refusal(desk.settings, desk.game, 1 - side):
            desk.say(ev.Noted(f"The cube was turned out of sight, and {desk.name(side)} has it."))
            desk.say(ev.BoardTaken(desk.game.position, desk.game.turn, desk.game.cube.taken(side)))
        elif players and offered:
            why = refusal(desk.settings, desk.game, players[-1])
            player = None if desk.game.opening else players[-1]
            self._warn(f"{'Nobody may' if player is None else desk.name(player) + ' may not'} double: {why}.", player)

    def _reply(self, cube: SeenCube, taker: int) -> None:
        desk = self.desk
        offered = 2 * desk.game.cube.value
        vague = self._vague == desk.game.turns[-1].number
        at_one = offered != 64 and _shows(cube, 1) > 0.5
        self._fresh = False
        if may_beaver(desk.settings) and _shows(cube, 2 * offered) > SURELY and not at_one:
            desk.say(ev.Beavered(taker))
        elif not cube.on_surface and self._side(cube) == taker and not at_one:
            desk.say(ev.Took(taker))
        elif not cube.on_surface and self._side(cube) is None and _shows(cube, offered) < UNLIKELY and not vague:
            desk.say(ev.Passed(taker))

    def _late_beaver(self, cube: SeenCube) -> bool:
        """The taker turns the cube once more before the doubler throws."""
        desk, game = self.desk, self.desk.game
        last = game.turns[-1] if game.turns and not game.roll else None
        if not (last and last.kind == "take" and last.player is not None and may_beaver(desk.settings)):
            return False
        if beavered := _shows(cube, 2 * game.cube.value) > SURELY:
            desk.say(ev.Corrected(last.number, ev.Beavered(last.player)))
            self._fresh = False
        return beavered

    def _played_on(self, taker: int) -> None:
        """Dice are thrown with a double unanswered: it was taken, unless it was no double after all."""
        desk, cube = self.desk, self._cube
        double = next(turn for turn in reversed(desk.game.turns) if turn.kind == "double")
        unturned = cube and not cube.on_surface and _shows(cube, desk.game.cube.value) > SURELY
        if (unturned or double.number == self._vague) and double.number not in desk.by_hand:
            desk.say(ev.Undone((double.number,)))
        else:
            desk.say(ev.Took(taker))

    def _side(self, cube: SeenCube) -> int | None:
        if abs(cube.y - 0.5) < MIDDLE:
            return None
        return self.desk.game.seating.at("top" if cube.y < 0.5 else "bottom")

    def _warn(self, text: str, player: int | None) -> None:
        if not self._warned:
            self._warned = True
            self.desk.warn(ev.Warned("double", player, text=text))


def _shows(cube: SeenCube, value: int) -> float:
    """The chance that the cube shows this value. The 64 face stands for 1."""
    face = 64 if value == 1 else value
    return cube.faces[CUBE_FACES.index(face)] if face in CUBE_FACES else 0.0
