"""Follows each turn from its throw to its verdict."""

from companion.record import events as ev
from companion.record.sheet import facing
from companion.referee.calls import AT_REST, Calls
from companion.referee.desk import Desk
from companion.referee.dice import Dice
from companion.referee.evidence import Evidence
from companion.referee.gaps import Gaps
from companion.referee.scribe import Scribe
from companion.referee.throws import ANY_ROLL, Throw
from companion.referee.weighing import ASK, CALL, Verdict, candidates, weigh
from companion.rules import game_value, is_beginning, legal_plays

HOLD = 0.2  # seconds of clear view before anyone is accused or asked


class Turns:
    def __init__(self, desk: Desk, dice: Dice, tray: bool) -> None:
        self.desk, self.dice = desk, dice
        self.scribe = Scribe(desk)
        self.calls = Calls(desk, self.scribe, dice, tray)
        self.gaps = Gaps(desk, self.scribe)
        self.throws: list[Throw] = []  # not yet played; any after the first were thrown early
        self._alone: dict[int, Evidence] = {}  # for each player, the last look in which the other had not moved
        self._half_seen: Throw | None = None  # the last throw, if its play was recorded with a hand in the way

    def restart(self) -> None:
        """Take up from the record, which has been changed by other means."""
        game = self.desk.match.playing
        kept = [throw for throw in self.throws[:1] if game and game.roll and throw.roll == game.roll]
        if game and game.roll and not kept:
            kept = [Throw(self.desk.t, given=game.roll, met=True, announced=True, unwatched=self.desk.unwatched)]
        self.throws, self._alone, self._half_seen, self.gaps.dropped = kept, {}, None, None

    def follow(self) -> None:
        while self.desk.match.playing and self._step():
            self._alone = {}

    def _step(self) -> bool:
        """Returns whether the record or the throws have moved on, so that there may be more to do."""
        desk, evidence = self.desk, self.desk.evidence(stale=True)
        moved = [player for player in (0, 1) if evidence.moved(desk.game.position, player)]
        self._alone.update({player: evidence for player in (0, 1) if 1 - player not in moved})
        if not self.throws:
            return self._between_turns(moved)
        throw = self.throws[0]
        if not throw.met:
            return self._meet(throw)
        player = self._mover(throw, moved)
        if not throw.idle:
            self.calls.announce(throw, player)
        following = next((each for each in self.throws[1:] if each.roll or each.ended or each.strayed), None)
        if following:
            return self._overtaken(throw, following, player, moved)
        if throw.ended:
            return (desk.board.in_view or desk.settled) and self._judge(throw, player, evidence, final=False)
        return player is not None and self._in_hand(throw, player, moved)

    def _meet(self, throw: Throw) -> bool:
        if throw.dice and self.desk.t - throw.landed < AT_REST and not throw.ended:
            return False
        throw.met, throw.unwatched, self._half_seen = True, self.desk.unwatched, None
        if throw.given or not throw.ended:
            throw.found = self.gaps.catch_up(throw)
        if throw.found:
            throw.unwatched |= not self.gaps.point_out(throw.found)
        return True

    def _mover(self, throw: Throw, moved: list[int]) -> int | None:
        player = self.calls.whose()
        if throw.found and throw.unwatched:
            return None
        if player is None and len(moved) == 1 and not throw.found:
            self.gaps.give_turn(moved[0])
            return moved[0]
        return self.desk.game.turn if len(moved) == 2 and not throw.found else player

    def _between_turns(self, moved: list[int]) -> bool:
        desk = self.desk
        if not desk.settled or desk.evidence().cost(desk.game.position) < CALL:
            return False
        if self.gaps.amend():
            return True
        last = desk.game.last_play
        if self._half_seen and desk.board.clear and last and last.player is not None:
            throw, self._half_seen = self._half_seen, None
            if weigh(desk.evidence(), last.player, last.before, throw.costs()).kind == "illegal":
                desk.say(ev.Undone((last.number,)))
                self.throws.append(throw)
                return True
        # With no dice to go by, a turn is over when the other player begins to move.
        for player, evidence in self._alone.items() if len(moved) == 2 else ():
            if evidence.moved(desk.game.position, player):
                if desk.game.turn == 1 - player and player not in self.gaps.on_turn():
                    return self.gaps.skipped(evidence, None)
                verdict = weigh(evidence, player, desk.game.position, ANY_ROLL)
                reply = weigh(desk.evidence(), 1 - player, verdict.best.after, ANY_ROLL)
                if verdict.kind == reply.kind == "legal":
                    self.gaps.give_turn(player)
                    self.scribe.play(verdict, None, on_board=False)
                    return True
        return self._won_unseen()

    def _won_unseen(self) -> bool:
        """The last checkers are off, and no throw was seen."""
        desk, player = self.desk, self.desk.game.turn
        if player is None or desk.game.position[player][0] < 11 or not desk.board.in_view:
            return False
        verdict = weigh(desk.evidence(), player, desk.game.position, ANY_ROLL)
        if won := verdict.sure and bool(game_value(facing(verdict.best.after, player))):
            self.scribe.play(verdict, None)
        return won

    def _in_hand(self, throw: Throw, player: int, moved: list[int]) -> bool:
        """The dice are down and the turn is not over, unless it has won the game."""
        desk = self.desk
        if not throw.dice and 1 - player in moved and player in self._alone:  # tapped dice are never lifted
            verdict = weigh(self._alone[player], player, desk.game.position, throw.costs())
            if verdict.kind == "legal":
                self.scribe.play(verdict, throw, on_board=False)
                return self._done(throw)
        if not desk.board.in_view or not moved:
            return False
        verdict = Verdict("legal", tuple(candidates(desk.evidence(), player, desk.game.position, throw.costs())))
        if verdict.best.cost < ASK and verdict.sure and throw.roll == verdict.best.roll:
            throw.complete = verdict.best.event()
            if game_value(facing(verdict.best.after, player)):
                self.scribe.play(verdict, throw)
                return self._done(throw)
        return False

    def _overtaken(self, throw: Throw, following: Throw, player: int | None, moved: list[int]) -> bool:
        """Another throw has landed."""
        desk, position = self.desk, self.desk.game.position
        over = throw.ended or not throw.dice
        if self._same_dice(throw, following, player):
            throw.dice, throw.ended, throw.idle = following.dice, False, False
            self.dice.down = [throw if each is following else each for each in self.dice.down]
            throw.ended = following.ended
            return self._done(following)
        if not moved and (throw.void or not throw.roll):
            return self._drop(throw, player)
        if player is None:
            return (over or following.ended) and self._judge(throw, None, desk.evidence(stale=True), final=True)
        replied = 1 - player in moved
        if not over and not replied:  # thrown early: it waits its turn, unless it is picked up again
            self.calls.reject(following, 1 - player)
            playable = following.roll and legal_plays(facing(position, 1 - player), following.roll)
            return following.ended and bool(playable or following.void or not following.roll) and self._done(following)
        evidence = self._alone.get(player, desk.evidence(stale=True)) if replied else desk.evidence(stale=True)
        verdict = weigh(evidence, player, position, throw.costs())
        if not verdict.sure and not throw.called and verdict.kind != "unmoved" and not following.ended:
            if replied and not throw.unwatched:
                return False
            unfinished = verdict.seen and is_beginning(
                facing(position, player), verdict.seen.roll, facing(verdict.seen.after, player)
            )
            if not replied and (unfinished or not (desk.board.in_view or desk.settled)):
                self.calls.reject(following, 1 - player)
                return False
        if replied and not verdict.sure and not throw.called:
            now = desk.evidence(stale=True)
            if throw.unwatched and not following.ended:
                return self.gaps.two(now, player, throw, None) and self._done(throw)
            if not (desk.board.in_view or desk.settled):
                return False
            if self.gaps.two(now, player, throw, following):
                return self._done(throw) and self._done(following)
            if throw.unwatched:
                return self._done(throw)
        return self._judge(throw, player, evidence, final=True, on_board=not replied)

    def _same_dice(self, throw: Throw, following: Throw, player: int | None) -> bool:
        """Whether the dice of an unfinished turn were only out of sight, and have come back."""
        if following.given or throw.void or player is None or following.roll != throw.roll:
            return False
        if not throw.dice:
            return throw.given is not None and throw.met and self.desk.game.roll == throw.given and throw.unwatched
        same_spots = all(any(die.lies_at(new.last) for new in following.dice) for die in throw.dice)
        if not throw.ended or (throw.seen_lifted and not same_spots):
            return False
        return weigh(self.desk.evidence(True), player, self.desk.game.position, throw.costs()).kind != "legal"

    def finish(self) -> None:
        """An illegal play that could still be mended is left open."""
        if self.throws and self.throws[0].met and not self.throws[0].called and not self.throws[0].idle:
            self.close()

    def close(self, even_in_hand: bool = False) -> bool:
        """End the turn now, if its play has been made. Returns whether no turn is left in hand."""
        desk = self.desk
        if not self.throws:
            self.gaps.catch_up(None)
            return True
        throw, evidence = self.throws[0], desk.evidence(stale=True)
        player = self._mover(throw, [each for each in (0, 1) if evidence.moved(desk.game.position, each)])
        made = player is not None and weigh(evidence, player, desk.game.position, throw.costs()).kind == "legal"
        if not throw.met and not even_in_hand:
            self.gaps.catch_up(throw)
            return True
        if throw.ended or (made and throw.roll):
            self._judge(throw, player, evidence, final=True)
        return not any(throw.met for throw in self.throws)

    def _judge(self, throw: Throw, player: int | None, evidence: Evidence, final: bool, on_board: bool = True) -> bool:
        """The turn has ended. Until the verdict is `final`, a doubt can wait and a fault can be mended."""
        desk = self.desk
        if not final:
            evidence = desk.evidence()
        players = [player] if player is not None else [0, 1] if throw.found else self.gaps.on_turn()
        verdicts = [weigh(evidence, each, desk.game.position, throw.costs()) for each in players]
        verdict = min(verdicts, key=lambda verdict: verdict.best.cost)
        player = verdict.best.player
        no_move = verdict.kind == "legal" and verdict.best.after == desk.game.position
        doubtful_dice = throw.void or (throw.dice and not throw.roll)
        if verdict.kind == "unmoved" or (no_move and doubtful_dice):
            throw.idle = not throw.called
            return final and self._drop(throw, player)
        if not throw.idle and not (throw.called and not final) and self.gaps.revise(evidence, throw, verdict):
            return True
        patient = not final and not (desk.board.clear and desk.still >= HOLD) and not (desk.settled and desk.still > 1)
        mending = not final and (throw.called or throw.idle)
        if verdict.sure or (verdict.kind == "legal" and not patient and (final or desk.board.in_view)):
            return self._accept(verdict, throw, on_board)
        if patient or (verdict.kind == "legal") or (throw.idle and not final):
            return False
        if throw.idle:
            return self._drop(throw, player)
        if not mending and self._explained(throw, player, evidence):
            return self._done(throw)
        if verdict.kind == "unsure" and not mending and (final or desk.board.in_view):
            return self._accept(verdict, throw, on_board)
        return self._fault(verdict, throw, final, on_board)

    def _accept(self, verdict: Verdict, throw: Throw, on_board: bool) -> bool:
        self.gaps.give_turn(verdict.best.player)
        if len(throw.dice) == 1 and not throw.unwatched:
            self.dice.misses += 1
        self.scribe.play(verdict, throw, on_board)
        self._done(throw)
        self._half_seen = None if self.desk.board.in_view or throw.called or not throw.roll else throw
        return True

    def _explained(self, throw: Throw, player: int, evidence: Evidence) -> bool:
        """Look for an innocent explanation, and record it."""
        gaps = self.gaps
        if gaps.skipped(evidence, throw) or gaps.two(evidence, player, throw, throw):
            return True
        unseen = throw.unwatched or self.desk.game.turn is None
        if unseen and (gaps.two(evidence, player, throw, None) or gaps.two(evidence, player, None, throw)):
            return True
        if unseen and gaps.two(evidence, 1 - player, None, throw):
            return True
        for each in (player, 1 - player) if throw.found else ():
            verdict = weigh(evidence, each, throw.found, throw.costs()) if throw.found else None
            if throw.found and verdict and verdict.kind == "legal":
                self.scribe.take_board(throw.found, each)
                self.scribe.play(verdict, throw)
                return True
        return False

    def _fault(self, verdict: Verdict, throw: Throw, final: bool, on_board: bool) -> bool:
        """No legal play fits the board."""
        desk, seen = self.desk, verdict.seen
        if seen is None:
            return False
        accusable = verdict.kind == "illegal" and throw.roll and not (throw.unwatched or throw.found or throw.void)
        if accusable:
            unfinished = is_beginning(facing(seen.before, seen.player), seen.roll, facing(seen.after, seen.player))
            if final or desk.board.clear or not unfinished:
                self.scribe.illegal(seen, throw)
        if not final:
            return False
        if accusable:
            self.scribe.write(seen.event(), throw)
        else:
            self.scribe.take_board(seen.after, None)
        if on_board:
            desk.know(desk.game.seating.layout(seen.after), surely=False)
        return self._done(throw)

    def _drop(self, throw: Throw, player: int | None) -> bool:
        """The throw was never played."""
        game = self.desk.game
        if game.roll and game.turn is not None:
            self.desk.say(ev.ThrowWithdrawn(game.turn))
        self._done(throw)
        self.gaps.dropped = throw
        return True

    def _done(self, throw: Throw) -> bool:
        self.throws.remove(throw)
        self.gaps.dropped = None
        return True
