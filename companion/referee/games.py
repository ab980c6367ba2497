"""Where games begin and end: the set-up, the first throw, and the checkers being swept up."""

from companion.record import events as ev
from companion.record.seating import HOMES, Seating
from companion.referee.desk import Desk
from companion.referee.evidence import SURE
from companion.referee.gaps import MOST_ASTRAY_AT_START
from companion.referee.resignations import swept_up
from companion.referee.throws import ANY_ROLL
from companion.referee.turns import Turns
from companion.referee.weighing import CALL, FAR, differs, weigh
from companion.rules import BAR, OFF, START, Position

WRONG_FOR = 4.0  # seconds for which a wrong set-up must lie untouched, if no die is thrown
SWEPT_FOR = 20.0  # seconds of disorder that end a game, if the checkers are not set up again
SWEPT = 9  # checkers out of place


class Games:
    def __init__(self, desk: Desk, turns: Turns, rematch: bool) -> None:
        self.desk, self.turns, self.rematch = desk, turns, rematch
        self._swept: float | None = None

    def follow(self) -> None:
        desk = self.desk
        if desk.settled and desk.match.playing:
            self._watch_for_sweep(SWEPT_FOR)
        if not desk.match.playing:
            self._between_games()

    def finish(self) -> None:
        if self.desk.match.playing and not self.desk.board.blind:
            self._watch_for_sweep(0.0)

    def likeliest_seating(self, position: Position = START) -> tuple[Seating, float]:
        """Each player keeps their colour, wherever it is set up."""
        dark = (self.desk.match.seating or Seating()).dark
        costs = {home: self.desk.board.evidence(Seating(dark, home)).cost(position) for home in HOMES}
        home, second = sorted(costs, key=lambda home: costs[home])[:2]
        return Seating(dark, home), costs[home] if costs[second] - costs[home] > CALL else float("inf")

    def set_up(self) -> tuple[Seating, Position] | None:
        """The seating and the position, if the board is set up for a game or very nearly."""
        seating, cost = self.likeliest_seating()
        if cost == float("inf"):
            return None
        seen = differs(self.desk.board.evidence(seating), START) or START
        nearly = len(ev.carries(seen, START)) <= MOST_ASTRAY_AT_START and seen[0][OFF] + seen[1][OFF] <= 2
        return (seating, seen) if nearly and (seen != START or cost < FAR) else None

    def _between_games(self) -> None:
        desk, throws = self.desk, self.turns.throws
        if not desk.settled and not (desk.ready and throws):
            return
        if any(throw.roll for throw in throws) and self._goes_on():
            return
        if desk.match.over and not self.rematch:
            throws.clear()
            return
        found = self.set_up() if desk.settled else None
        if found and found[1] == START:
            self._ready(found[0])
        elif desk.ready and desk.settled and (not found or found[0] != desk.ready):
            desk.ready = None
        throws[:] = [throw for throw in throws if throw.given or not throw.ended]
        left_lying = found and desk.match.game and found[1] == desk.game.position
        idle = desk.still > WRONG_FOR and not left_lying
        if desk.ready and (throws or (desk.diceless and self._opened(desk.ready))):
            self._begin(desk.ready)
        elif found and found[1] != START and (throws or (idle and not self._opened(desk.ready))):
            if throws:
                self._begin(found[0])
                throws[0].met, throws[0].found = True, found[1]
            self.turns.scribe.astray(found[1], START)
        elif desk.settled:
            throws.clear()

    def _ready(self, seating: Seating) -> None:
        desk = self.desk
        desk.clear("set_up")
        fresh, desk.ready, desk.unwatched = desk.ready != seating, seating, False
        if fresh:
            desk.know(START, surely=desk.board.evidence(seating).cost(START) < CALL)

    def _opened(self, seating: Seating | None) -> bool:
        """Whether the board has gone from the starting position to an opening play."""
        if seating is None:
            return False
        evidence = self.desk.board.evidence(seating)
        plays = (weigh(evidence, player, START, ANY_ROLL) for player in evidence.movers(START))
        return any(verdict.kind == "legal" for verdict in plays)

    def _begin(self, seating: Seating) -> None:
        desk, throws, before = self.desk, self.turns.throws, self.desk.match.seating
        desk.new_game(seating)
        self.turns.restart()
        self.turns.throws, self._swept = throws, None
        if before and len(desk.match.games) > 1 and before.seat(0) != seating.seat(0):
            text = f"The colours have changed sides. {desk.name(seating.dark)} is taken to have kept the dark checkers."
            desk.say(ev.Noted(text))

    def _goes_on(self) -> bool:
        """Dice are thrown on the very position that was thought to have been given up."""
        desk, game = self.desk, self.desk.match.game
        last = next((turn for turn in reversed(game.turns) if turn.kind != "note"), None) if game else None
        if not last or last.kind not in ("pass", "resign") or last.number in desk.by_hand or desk.match.closed:
            return False
        evidence = desk.evidence(stale=True)
        if last.corrected or evidence.cost(last.after) > SURE or evidence.cost(START) < CALL:
            return False
        desk.say(ev.Undone((last.number,)))
        desk.say(ev.Noted("The game goes on after all."))
        return True

    def _watch_for_sweep(self, patience: float) -> None:
        desk, game = self.desk, self.desk.game
        evidence = desk.evidence()
        cost = evidence.cost(game.position)
        if cost < 2 * CALL:
            self._swept = None
            return
        seating, start_cost = self.likeliest_seating()
        if start_cost < min(cost - 2 * CALL, 4 * FAR) and (found := self.set_up()):
            plays = sum(turn.kind in ("play", "board", "double") for turn in game.turns)
            thrown = any(not throw.met for throw in self.turns.throws)
            far = len(ev.carries(found[1], game.position)) >= SWEPT
            if (found[1] == START and (plays > 1 or seating != game.seating)) or (thrown and far):
                self._end()
                return
        swept = evidence.gone(game.position) >= min(SWEPT, sum(sum(side[1:BAR]) for side in game.position))
        if not swept or desk.unwatched or any(throw.found or not throw.met for throw in self.turns.throws):
            self._swept = None
        elif self._swept is None:
            self._swept = desk.t
        if self._swept is not None and desk.t - self._swept >= patience:
            self._end()

    def _end(self) -> None:
        """The checkers have been swept up."""
        turns = self.turns
        new = [throw for throw in turns.throws if not throw.met]
        if turns.throws and turns.throws[0].complete:
            turns.scribe.write(turns.throws[0].complete, turns.throws[0])
        if self.desk.game.opening:
            self.desk.say(ev.Seated(self.likeliest_seating()[0]))
        elif self.desk.match.playing:
            swept_up(self.desk)
        turns.scribe.found()
        self.desk.alert, self._swept = None, None
        turns.restart()
        turns.throws = new
