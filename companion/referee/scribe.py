"""Writes verdicts into the record, with their marks, their questions and their second choices."""

from collections import deque

from companion.record import events as ev
from companion.record.sheet import facing, made_up_roll
from companion.referee.bridging import Revision
from companion.referee.desk import Desk
from companion.referee.evidence import SURE
from companion.referee.throws import Throw
from companion.referee.view import Alert
from companion.referee.weighing import Candidate, Verdict
from companion.rules import START, Position, diagnose, notation
from companion.views.words import describe, mend_words, roll_name

MOST_OPTIONS = 6
REVISION = 2.0  # the least price of changing an earlier play


class Scribe:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.last_throw: Throw | None = None  # that of the last play
        self.revisions: deque[Revision] = deque(maxlen=8)

    def play(self, verdict: Verdict, throw: Throw | None, on_board: bool = True) -> None:
        """Record the likeliest legal play. `on_board` is false if the board has since moved on."""
        best, doubts = verdict.best, verdict.doubts
        other_roll = any(c.roll != best.roll and c.cost < best.cost + SURE for c in verdict.legal)
        read = throw is not None and throw.roll == best.roll
        mark: ev.Mark | None = None if read and not other_roll and not doubts else "inferred"
        number = self.write(best.event(mark), throw)
        if doubts:
            self._ask(number, best.event(mark), doubts[-MOST_OPTIONS + 1 :] if verdict.seen else doubts)
        for rival in [c for c in verdict.legal if c.after != best.after][:2]:
            self.revisions.append(Revision(number, rival.event("inferred"), REVISION + (rival.cost - best.cost) / 2))
        if on_board:
            surely = verdict.sure and read and verdict.cost < 2 * SURE
            self.desk.know(best.after, surely, doubted=verdict.seen is not None)

    def write(self, play: ev.Played, throw: Throw | None) -> int:
        desk, self.last_throw = self.desk, throw
        self.give_turn(play.player)
        if throw and throw.void:
            desk.say(ev.Noted(f"{desk.name(play.player)} played a throw that was called void. It stands."))
        desk.clear("void_throw", "illegal_play", "board", "set_up")
        desk.unwatched = False
        number = desk.say(play)
        self.found()
        return number

    def found(self) -> None:
        if self.desk.alert and self.desk.alert.kind == "lost":
            self.desk.alert = None
            self.desk.say(ev.Found())

    def lost(self, text: str) -> None:
        if not self.desk.alert or self.desk.alert.kind != "lost":
            self.desk.say(ev.Lost(text=text))
        self.desk.alert = Alert("lost", text)

    def give_turn(self, player: int) -> None:
        game = self.desk.game
        if game.turn == 1 - player and facing(game.position, game.turn).closed_out:
            self.no_throw(game.turn)

    def no_throw(self, player: int) -> None:
        """A player who is closed out need not throw."""
        position = self.desk.game.position
        self.desk.say(ev.Played(player, made_up_roll(facing(position, player)), position, (), "made_up", position))

    def illegal(self, seen: Candidate, throw: Throw) -> None:
        """Call an illegal play, once a turn. After that only the way to mend it is kept up to date."""
        player = seen.player
        diagnosis = diagnose(facing(seen.before, player), seen.roll, facing(seen.after, player))
        if diagnosis is None:
            return
        reason = diagnosis.words(self.desk.name(player))
        mend = ev.carries(seen.after, facing(diagnosis.nearest.result, player))
        if not throw.called:
            throw.called = True
            self.desk.say(ev.IllegalPlay(player, seen.roll, seen.after, reason, mend))
        elif self.desk.alert and self.desk.alert.kind == "illegal_play":
            reason = self.desk.alert.text
        self.desk.alert = Alert("illegal_play", reason, player, seen.after, mend)

    def void(self, throw: Throw, player: int, reason: ev.Void) -> None:
        throw.void = reason
        event = ev.ThrowRejected(player, reason)
        self.desk.say(event)
        self.desk.alert = Alert("void_throw", describe(event, self.desk.match), player)

    def astray(self, seen: Position, expected: Position) -> None:
        if self.desk.alert and self.desk.alert.position == seen:
            return
        mend = ev.carries(seen, expected)
        text = "The set-up is wrong." if expected == START else "The board differs from the record."
        text += " " + mend_words(mend, self.desk.settings.players)
        self.desk.warn(ev.Warned("set_up" if expected == START else "board", None, seen, mend, text=text))

    def take_board(self, position: Position, turn: int | None) -> None:
        self.desk.say(ev.BoardTaken(position, turn))
        self.desk.clear("illegal_play", "board", "set_up")
        self.desk.unwatched = False
        self.found()

    def revise(self, revision: Revision) -> None:
        self.desk.say(ev.Corrected(revision.number, revision.play))
        self.desk.unlearn()
        self.revisions = deque((other for other in self.revisions if other.number < revision.number), maxlen=8)

    def settle(self, number: int) -> None:
        """A person has said what happened at this number, so it is not to be revised."""
        self.revisions = deque((other for other in self.revisions if other.number != number), maxlen=8)

    def _ask(self, number: int, best: ev.Played, doubts: list[Candidate]) -> None:
        plays = [best, *(doubt.event("entered") for doubt in doubts)][:MOST_OPTIONS]
        verb = "roll" if all(play.position == best.position for play in plays) else "play"
        options = tuple(ev.Option(play, _label(play)) for play in plays)
        self.desk.say(ev.Question(options, number, f"What did {self.desk.name(best.player)} {verb}?"))


def _label(play: ev.Played) -> str:
    moves = notation(play.moves) or "no move"
    return f"{roll_name(play.roll)}: {moves}{' (not legal)' * isinstance(play, ev.IllegalStood)}"
