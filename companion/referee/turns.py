"""Follows each turn from its throw, and decides when it has ended."""

from companion.record import events as ev
from companion.record.sheet import facing
from companion.referee.calls import Calls
from companion.referee.desk import Desk
from companion.referee.dice import Dice
from companion.referee.evidence import Evidence
from companion.referee.gaps import ILL_FIT, Gaps, tell
from companion.referee.judge import Judge, unfinished
from companion.referee.scribe import Scribe
from companion.referee.throws import ANY_ROLL, Throw
from companion.referee.weighing import FAR, plainly_legal, weigh
from companion.rules import OFF, Position, game_value, legal_plays

LAST_ROLL = 11  # checkers off, from which one roll can finish the game


class Turns:
    """Each method that returns a bool says whether things have moved on, so that there may be more to do."""

    def __init__(self, desk: Desk, dice: Dice, tray: bool) -> None:
        self.desk, self.dice = desk, dice
        self.scribe = Scribe(desk)
        self.calls = Calls(desk, self.scribe, dice, tray)
        self.gaps = Gaps(desk, self.scribe)
        self.judge = Judge(desk, self.scribe, self.gaps)
        self.throws: list[Throw] = []  # not yet played; any after the first were thrown early
        self._alone: dict[int, Evidence] = {}  # for each player, the last look in which the other had not moved
        self._tried: Evidence | None = None  # the last look in which a finished play was sought
        self._half_seen: Throw | None = None  # the last throw, if its play was recorded with a hand in the way

    def restart(self) -> None:
        """Take up from the record, which has been changed by other means."""
        game = self.desk.match.playing
        kept = [throw for throw in self.throws[:1] if game and game.roll and throw.roll == game.roll]
        if game and game.roll and not kept:
            kept = [Throw(self.desk.t, given=game.roll, met=True, announced=True, unwatched=self.desk.unwatched)]
        self.throws, self._alone, self._half_seen, self._tried = kept, {}, None, None
        self.gaps.dropped = self.scribe.last_throw = None

    def follow(self) -> None:
        while self.desk.match.playing and self._step():
            self._alone = {}

    def close(self) -> bool:
        """The players have gone on to something else: end the turn if its play is made. Returns whether it is over."""
        desk, evidence = self.desk, self.desk.evidence(stale=True)
        throw = self.throws[0] if self.throws else None
        if throw is None or not throw.met:
            self.gaps.catch_up(throw)
            return True
        player = self._mover(throw, evidence.movers(desk.game.position))
        made = player is not None and weigh(evidence, player, desk.game.position, throw.costs()).kind == "legal"
        return (throw.ended or (made and throw.roll is not None)) and self._rule(throw, player, evidence, final=True)

    def finish(self) -> None:
        """An illegal play that could still be mended is left open."""
        if self.throws and self.throws[0].met and not self.throws[0].called and not self.throws[0].idle:
            self.close()

    def _step(self) -> bool:
        desk, evidence = self.desk, self.desk.evidence(stale=True)
        moved = evidence.movers(desk.game.position)
        self._alone.update({player: evidence for player in (0, 1) if 1 - player not in moved})
        if not self.throws:
            return self._between_turns(moved)
        throw = self.throws[0]
        if not throw.met:
            return self._meet(throw)
        player = self._mover(throw, moved)
        if not throw.idle:
            self.calls.announce(throw, player)
        if len(moved) < 2:  # a lone die that came and went is no throw
            self.throws[1:] = [each for each in self.throws[1:] if each.roll or not each.ended]
        rethrown = throw.ended and not moved  # then one die is enough
        thrown = (
            each for each in self.throws[1:] if each.roll or each.ended or each.strayed or (rethrown and each.real)
        )
        following = next(thrown, None)
        if following:
            return self._overtaken(throw, following, player, moved)
        if throw.ended:
            return (desk.board.in_view or desk.settled) and self._rule(throw, player, desk.evidence(), final=False)
        return player is not None and self._in_hand(throw, player, moved)

    def _meet(self, throw: Throw) -> bool:
        """A throw begins a turn: first see that the board is where the record has it."""
        throw.met, throw.unwatched, self._half_seen = True, self.desk.unwatched, None
        if throw.given or not throw.ended:
            throw.found = self.gaps.catch_up(throw)
        if throw.found:
            throw.unwatched |= not self.gaps.point_out(throw.found)
        return True

    def _mover(self, throw: Throw, moved: list[int]) -> int | None:
        """Whose turn this is, if that can be told yet."""
        players = self.desk.on_turn()
        if throw.found and throw.unwatched:
            return None
        if len(players) == 1:
            return players[0]
        if throw.found or not moved or throw.player is not None:
            return throw.player
        return moved[0] if len(moved) == 1 else self.desk.game.turn

    def _between_turns(self, moved: list[int]) -> bool:
        desk, position = self.desk, self.desk.game.position
        if not desk.settled:
            return False
        if desk.evidence().cost(position) < ILL_FIT:
            if desk.board.in_view:
                desk.clear("board")
                self.scribe.found()
            return False
        if self.gaps.amend() or self._reopen():
            return True
        # With no dice to go by, a turn is over when the other player has moved, or the last checker is off.
        for player, evidence in self._alone.items():
            winning = desk.diceless and position[player][OFF] >= LAST_ROLL and player in desk.on_turn()
            if evidence.movers(position) == [player] and (len(moved) == 2 or winning):
                verdict = weigh(evidence, player, position, ANY_ROLL)
                after = verdict.best.after
                won = winning and desk.board.in_view and game_value(facing(after, player))
                if verdict.kind == "legal" and (won or self._replied(verdict.best.player, after, moved)):
                    if player not in desk.on_turn():
                        return tell([self.gaps.skipped(evidence, None)], FAR)
                    self.scribe.play(verdict, None, on_board=False)
                    return True
        return False

    def _replied(self, player: int, after: Position, moved: list[int]) -> bool:
        return len(moved) == 2 and plainly_legal(self.desk.evidence(), 1 - player, after, ANY_ROLL) is not None

    def _reopen(self) -> bool:
        """A hand that lay on the board has gone, and shows that the last play was not legal after all."""
        desk, last = self.desk, self.desk.game.last_play
        if not (self._half_seen and desk.board.clear and last and last.player is not None):
            return False
        throw, self._half_seen = self._half_seen, None
        if weigh(desk.evidence(), last.player, last.before, throw.costs()).kind != "illegal":
            return False
        desk.say(ev.Undone((last.number,)))
        self.throws.append(throw)
        return True

    def _in_hand(self, throw: Throw, player: int, moved: list[int]) -> bool:
        """The dice are down, so the turn is not over unless it has won the game. Tapped dice are never lifted."""
        desk, position = self.desk, self.desk.game.position
        alone = self._alone.get(player) if not throw.dice and 1 - player in moved else None
        if alone and weigh(alone, player, position, throw.costs()).kind == "legal":
            return self._rule(throw, player, alone, final=True, on_board=False)
        if not moved or not desk.board.in_view or desk.evidence() is self._tried:
            return False
        self._tried = desk.evidence()
        verdict = plainly_legal(self._tried, player, position, throw.costs())
        if verdict and game_value(facing(verdict.best.after, player)):
            self.scribe.play(verdict, throw)
            return self._done(throw)
        if verdict and verdict.sure and verdict.best.roll == throw.roll:
            throw.complete = verdict.best.event()
        return False

    def _overtaken(self, throw: Throw, following: Throw, player: int | None, moved: list[int]) -> bool:
        """Another throw has landed."""
        desk, position = self.desk, self.desk.game.position
        over, now = throw.ended or not throw.dice, desk.evidence(stale=True)
        if player is not None and self._same_dice(throw, following, player):
            self.dice.merge(throw, following)
            return self._done(following)
        if player is None or (not moved and (throw.void or not throw.roll)):
            waits = player is None and not (over or following.ended or throw.void or not throw.roll)
            return not waits and self._rule(throw, player, now, final=True)
        if 1 - player not in moved:
            if over and not self._goes_on(throw, following, player):
                return self._rule(throw, player, now, final=True)
            # It was thrown early and waits its turn, unless it is picked up again.
            self.calls.reject(following, 1 - player)
            lost_turn = following.roll and not legal_plays(facing(position, 1 - player), following.roll)
            return following.ended and not (lost_turn and not following.void) and self._done(following)
        # The opponent is already moving. If this play was never seen alone, the two must be told apart afterwards.
        alone = self._alone.get(player, now)
        if moved == [1 - player] and not plainly_legal(now, 1 - player, position, following.costs()):
            if not following.ended:
                return False
            if tell([self.gaps.skipped(now, throw)], FAR):  # the first throw was the opponent's all along
                return self._done(throw)
        if not throw.called and not weigh(alone, player, position, throw.costs()).sure:
            if throw.unwatched and tell([self.gaps.two(now, player, throw, None)], FAR):
                return self._done(throw) and (not following.ended or self._done(following))
            if not following.ended or not (desk.board.in_view or desk.settled):
                return False
            if tell([self.gaps.two(now, player, throw, following)], FAR):
                return self._done(throw) and self._done(following)
            if throw.unwatched:
                return self._done(throw)
        return self._rule(throw, player, alone, final=True, on_board=False)

    def _goes_on(self, throw: Throw, following: Throw, player: int) -> bool:
        """Whether a play whose dice are gone may still be being made, or may yet come into view."""
        desk = self.desk
        verdict = weigh(desk.evidence(stale=True), player, desk.game.position, throw.costs())
        if throw.called or throw.idle or following.ended:
            return False
        return unfinished(verdict) or not (desk.board.in_view or desk.settled)

    def _same_dice(self, throw: Throw, following: Throw, player: int) -> bool:
        """Whether the dice of an unfinished turn were only out of sight, and have come back."""
        if following.given or throw.void or throw.called or following.roll != throw.roll:
            return False
        if not throw.dice:  # the roll was taken over from the record
            return throw.unwatched or self.desk.t - throw.landed < 1
        same_spots = all(any(die.lies_at(new.last) for new in following.dice) for die in throw.dice)
        if not throw.ended or (throw.seen_lifted and not same_spots):
            return False
        return weigh(self.desk.evidence(stale=True), player, self.desk.game.position, throw.costs()).kind != "legal"

    def _rule(self, throw: Throw, player: int | None, evidence: Evidence, final: bool, on_board: bool = True) -> bool:
        desk = self.desk
        fate = self.judge.rule(throw, player, evidence, final, on_board)
        if fate == "open":
            return False
        self._done(throw)
        if fate == "unplayed":
            self.gaps.dropped = throw
            if desk.game.roll and desk.game.turn is not None:
                desk.say(ev.ThrowWithdrawn(desk.game.turn))
        elif len(throw.dice) == 1 and not throw.unwatched:
            self.dice.misses += 1
        elif throw.roll and not throw.called and not desk.board.in_view:
            self._half_seen = throw
        return True

    def _done(self, throw: Throw) -> bool:
        self.throws.remove(throw)
        self.gaps.dropped = None
        return True
