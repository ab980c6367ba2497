"""What can happen outside the turns: a game begins, the checkers are upset or swept up, or play went on unseen."""

from collections.abc import Iterator

from companion import tuning
from companion.decoding import throws
from companion.decoding.context import Context
from companion.decoding.cube import cube_as_seen
from companion.decoding.evidence import NOTHING_PAID
from companion.decoding.history import History, Phase, State
from companion.decoding.plays import plays_of
from companion.decoding.resignations import resignations
from companion.decoding.weights import Features
from companion.record import events as ev
from companion.record.game import play_event
from companion.record.seating import HOMES, Seating
from companion.record.sheet import facing
from companion.rules import OFF, VARIANTS, Position, game_value, match_winner
from companion.rules.positions import HOME

SWEPT = 8  # so many checkers off their points are more than any play moves
TWO_PLAYS = 8 * tuning.SURE_PLACE  # the most that a board can cost which is two plays from where it should be


def after_game(context: Context, history: History) -> Iterator[History]:
    state, waiting = history.state, context.waiting(history.state)
    fresh = history._replace(paid=(NOTHING_PAID, NOTHING_PAID))
    seatings = [Seating(state.seating.dark, home) for home in HOMES]
    left_lying = context.fit(state.seating, state.position) if state.last_score else TWO_PLAYS
    for start in _starts(context, history) if context.set_up < float("inf") else ():
        usual = start == context.settings.variant.start
        fit, seating = min(((context.fit(each, start), each) for each in seatings), key=lambda each: each[0])
        if fit <= min(left_lying, TWO_PLAYS if usual else tuning.SURE_PLACE):
            yield (begun := context.add(fresh, ev.GameStarted(seating, start), {"another variant": float(not usual)}))
            yield from _disturbed(context, begun) if usual and tuning.SURE_PLACE < fit < TWO_PLAYS / 2 else ()
    if waiting and throws.is_plain(waiting[0]) and context.set_up > 2 * tuning.SURE_PLACE:
        unwatched = context.unwatched(history) and not isinstance(history.last, ev.Resigned)
        features = {"joined: unwatched" if unwatched else "joined": 1.0}
        for seating in seatings:
            begun = context.add(fresh, ev.GameStarted(seating, context.settings.variant.start), features)
            yield from _taken(context, begun, {})


def _starts(context: Context, history: History) -> list[Position]:
    """Any variant can begin a match. Later games keep its number of checkers, and a director's match its variant."""
    settings, state = context.settings, history.state
    new_match = state.last_score is None or match_winner(settings.length, state.score) is not None
    starts = [each.start for each in VARIANTS.values() if new_match or each.checkers == settings.variant.checkers]
    return [settings.variant.start] if settings.pairing else starts


def upsets(context: Context, history: History) -> Iterator[History]:
    """The board is not as the history has it, and no play is the cause."""
    state, unwatched = history.state, context.unwatched(history)
    if state.phase in (Phase.BETWEEN_GAMES, Phase.DISORDER):
        return
    between_turns = state.phase == Phase.TO_THROW and "ended: dice down" not in history.moment
    if between_turns and not isinstance(history.last, ev.BoardTaken | ev.Seated):
        yield from _disturbed(context, history)
        for home in HOMES if unwatched or state.opening else ():
            seating = Seating(state.seating.dark, home)
            if seating != state.seating and context.fit(seating, state.position) < tuning.SURE_PLACE:
                turned = history._replace(paid=(NOTHING_PAID, NOTHING_PAID))
                yield context.add(turned, ev.Seated(seating), {"board turned": 1})
    # What looked like a change of play may have been the first of the disorder.
    if state.phase == Phase.MOVING and history.undone:
        history = context.add(history, history.undone.event, {}, history.undone)
        state = history.state
    # A set-up that is taken apart began no game.
    if state.playing and not (state.opening and isinstance(history.last, ev.GameStarted)):
        features = {
            "disorder: unwatched" if unwatched else "disorder": 1.0,
            "disorder: in a play": state.phase == Phase.MOVING,
        }
        yield context.charge(history, features, state._replace(phase=Phase.DISORDER))


def _disturbed(context: Context, history: History) -> Iterator[History]:
    state, weights = history.state, context.weights.features
    if not context.affords(history.cost + weights["disturbed"]):
        return
    shift, vanish = weights["disturbed: checkers"] / 2, weights["disturbed: vanished"]
    mover, other = (
        context.evidence(history, player).as_seen(side, shift, side[OFF], vanish)
        for player, side in enumerate(state.position)
    )
    position = Position(mover, other)
    if position != state.position and _in_progress(position):
        features = {
            "disturbed": 1.0,
            "disturbed: checkers": len(ev.carries(position, state.position)),
            "disturbed: vanished": sum(abs(position[n][OFF] - state.position[n][OFF]) for n in (0, 1)),
            "disturbed: in a play": float(_during_last_play(context, history, position)),
        }
        yield context.add(history, ev.BoardTaken(position, state.turn), features)


def _during_last_play(context: Context, history: History, position: Position) -> bool:
    """Whether some of the checkers were already out of place when the last play's dice were lifted."""
    dice = context.dice(history.entries[-1].before) if isinstance(history.last, ev.Played) else ()
    state, lifted = history.state, (dice[-1].lifted or context.seen.t) if dice else -1.0
    return any(
        now != was and not changed > lifted
        for player in (0, 1)
        for now, was, changed in zip(
            position[player][1:],
            state.position[player][1:],
            context.reading(state.seating, player).changed_after.tolist(),
            strict=True,
        )
    ) and bool(dice)


def after_disorder(context: Context, history: History) -> Iterator[History]:
    state, waiting = history.state, context.waiting(history.state)
    phase = Phase.DOUBLED if state.offer is not None else Phase.TO_THROW if state.mover is None else Phase.MOVING
    if history.untouched:  # the checkers may have been put back, if they were upset before this observation
        yield context.charge(history, {"disorder: put back": 1}, state._replace(phase=phase))
    # The game's end leaves the board as it was, so what has been paid for its looks is not paid again.
    if state.offer is not None:
        yield context.add(history, ev.Passed(1 - state.offer), {"pass": 1})._replace(worst=history.worst)
    elif not state.opening and (
        context.set_up < TWO_PLAYS or context.affords(history.cost + context.weights.cost(swept(context, state)))
    ):
        yield _given_up(context, history)._replace(worst=history.worst)
    if waiting and throws.is_plain(waiting[-1]) and context.set_up > 2 * tuning.SURE_PLACE:
        yield from _taken(context, history, {"gap: unwatched" if context.unwatched(history) else "gap": 1})


def swept(context: Context, state: State) -> Features:
    """The features of a board's being in disorder. One that has hardly changed is not."""
    gone = sum(context.reading(state.seating, n).gone(state.position[n]) for n in (0, 1))
    on_board = sum(sum(side) - side[OFF] for side in state.position)
    if state.mover is not None:  # so many may have been played
        high, low = throws.rolls(context.dice(state))[0][0]
        gone -= 4 if high == low else 2
    few = max(1 - gone / min(SWEPT, 0.6 * on_board), 0)
    return {"disorder: few checkers gone": few, "disorder: in a race": float(state.position.is_race)}


def _given_up(context: Context, history: History) -> History:
    """Few players trouble to take off their last checkers, so a roll that wins counts as played."""
    state, variant, dice = history.state, context.settings.variant, context.dice(history.state)
    if dice and state.mover is not None:
        roll = throws.rolls(dice)[0][0]
        for play in plays_of(facing(state.position, state.mover), roll, variant)[0]:
            if game_value(play.result):
                last = play_event(
                    state.mover, roll, state.position, facing(play.result, state.mover), "inferred", variant
                )
                return context.add(history, last, {})
    return context.add(history, resignations(state, context.settings)[0], {})


def _taken(context: Context, history: History, features: dict[str, float]) -> Iterator[History]:
    """The record goes on from the board as it lies."""
    position = board_as_seen(context, history)
    if context.affords(history.cost) and position != history.state.position and _in_progress(position):
        yield context.add(
            history, ev.BoardTaken(position, None, cube_as_seen(context.seen.cube, history.state)), features
        )


def board_as_seen(context: Context, history: History) -> Position:
    """The likeliest position, however far it is from the history's. Checkers are off only if the rest are home."""
    sides = []
    for player, near in enumerate(history.state.position):
        evidence = context.evidence(history._replace(paid=(NOTHING_PAID, NOTHING_PAID)), player)
        side = evidence.as_seen(near, 0.05, near[OFF], 0.0)
        if sum(side[HOME + 1 :]) > 2:
            side = evidence.as_seen(near, 0.05, near[OFF], tuning.SURE_PLACE / 2, on_bar=sum(near))
        sides.append(side)
    return Position(sides[0], sides[1])


def _in_progress(position: Position) -> bool:
    return not game_value(position) and not game_value(position.flipped())
