"""What is said when dice land: whose throw it is, whether it is void, and its roll."""

from companion.record import events as ev
from companion.referee.desk import Desk
from companion.referee.dice import Dice
from companion.referee.scribe import Scribe
from companion.referee.throws import SURELY_A_DIE, Throw

ALONE = 0.3  # further seconds with one die in a clear view before the other counts as out of sight
TOO_LATE = 3.0  # after this a throw is being played, and is not called void


class Calls:
    def __init__(self, desk: Desk, scribe: Scribe, dice: Dice, tray: bool) -> None:
        self.desk, self.scribe, self.dice, self.tray = desk, scribe, dice, tray
        self.starter: int | None = None  # who won the opening dice, if that was entered by hand
        self._decided: int | None = None  # the last game, by its count, whose opening dice were no tie
        self._last_half: dict[bool, int] = {}  # who last threw into the right half, and into the left

    def announce(self, throw: Throw, player: int | None) -> None:
        desk = self.desk
        if throw.void or self.reject(throw, player):
            return
        roll = throw.roll
        if roll is None:
            return
        desk.clear("void_throw")
        if not throw.announced and self.deciding:
            if roll[0] == roll[1]:
                desk.say(ev.OpeningTied())
            elif desk.settings.opening == "afresh":
                self.decided(None)
        throw.announced = True
        if player is not None and (desk.game.turn, desk.game.roll) != (player, roll):
            self.scribe.give_turn(player)
            desk.say(ev.Rolled(player, roll))
            self._last_half.update(dict.fromkeys(throw.halves, player))

    @property
    def deciding(self) -> bool:
        """Whether the players are throwing one die each, to see who starts."""
        game = self.desk.game
        return game.opening and game.turn is None and self._decided != self.desk.games_begun

    def decided(self, starter: int | None) -> None:
        self.starter, self._decided = starter, self.desk.games_begun

    def reject(self, throw: Throw, player: int | None) -> bool:
        """Call the throw void if it surely is."""
        desk = self.desk
        if (
            throw.void
            or throw.given
            or throw.excused
            or not throw.dice
            or throw.ended
            or desk.t - throw.landed > TOO_LATE
        ):
            return False
        deciding, lone = self.deciding, len(throw.dice) == 1
        if deciding and lone:
            return False
        reason, die = throw.fault(desk.settings) or (None, throw.dice[0])
        faint = any(each.first.presence <= SURELY_A_DIE for each in throw.dice)
        right = die.first.x > 0.5
        if player is None:
            by_seat = desk.game.seating.at("bottom" if right else "top")
            player = by_seat if desk.game.opening else self._last_half.get(right, by_seat)
        elif reason is None and not (deciding or throw.announced) and self._wrong_half(throw, player):
            reason = "wrong_half"
        if reason is None and deciding and self._by_halves and len(throw.halves) == 1 and not faint:
            reason = "wrong_half"
        if reason is None and lone and self._out_of_sight(throw):
            reason = "off_board"
        if reason:
            self.scribe.void(throw, player, reason)
        return reason is not None

    @property
    def _by_halves(self) -> bool:
        return self.desk.settings.landing == "right_half" and not self.tray

    def _wrong_half(self, throw: Throw, player: int) -> bool:
        left_hand = self.desk.game.seating.seat(player) == "top"
        return self._by_halves and left_hand in throw.halves

    def _out_of_sight(self, throw: Throw) -> bool:
        """One die in a clear view. That is proof only at a table where dice have always been plain to see."""
        die, desk = throw.dice[0], self.desk
        alone = self.dice.down == [throw] and not self.dice.landing and self.dice.trusted
        in_view = desk.board.clear and min(desk.still, desk.t - throw.landed) >= ALONE
        return alone and in_view and die.present and throw.real and not throw.unwatched
