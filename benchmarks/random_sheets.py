"""Random matches with everything that a score sheet can hold: illegal plays that stood, set positions, odd names."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from companion.record.sheet import (
    CubeAction,
    Entry,
    Game,
    Note,
    Options,
    Result,
    SetPosition,
    Sheet,
    Turn,
    facing,
    score_after,
)
from companion.rules import (
    BAR,
    OFF,
    START,
    Cube,
    Move,
    Position,
    Roll,
    double_refusal,
    game_value,
    is_crawford,
    legal_plays,
    match_winner,
    points_won,
)

AWKWARD_NAMES = (
    "Ann",
    "Re: Bob",
    "Game 2",
    "O'Neil, 1850",
    '"Dice" [Man]',
    "back\\slash\\",
    "Zoë Ångström-Müller de la Peña y Güell",
    "望月正行と矢澤亜希子の名前は長い",
    "; Set Pos=",
    "7 point match",
    "Wins 2 points",
    "1) 31: 8/5 6/5",
    "a;b(c)",
    "🎲🎲🎲🎲🎲🎲🎲🎲🎲",
    "%s%n",
    "42",
    ":",
    "#1",
    "(;GM[6])",
)


def random_sheet(seed: int) -> Sheet:
    random = Random(seed)
    length = random.choice((0, 0, 1, 2, 3, 5, 7))
    money = not length
    options = Options(jacoby=money and random.random() < 0.5, beavers=money and random.random() < 0.5)
    first = (random.randrange(length), random.randrange(length)) if length and random.random() < 0.2 else (0, 0)
    games: list[Game] = []
    score, previous = first, None
    while match_winner(length, score) is None and (length or len(games) < 3):
        games.append(_game(random, options, money, is_crawford(length, score, previous)))
        score, previous = score_after(score, games[-1].result), score
    if random.random() < 0.15:
        games[-1] = _broken_off(games[-1])
    left, right = random.sample(AWKWARD_NAMES, 2)
    tags = (("EventDate", "2024.08.10"), ("Event", random.choice(AWKWARD_NAMES)))
    return Sheet((left, right), length, tuple(games), first, options, tags)


def _broken_off(game: Game) -> Game:
    turns = [index for index, entry in enumerate(game.entries) if isinstance(entry, Turn)]
    return Game(game.entries[: turns[(len(turns) - 1) // 2] + 1], None, game.crawford)


def _game(random: Random, options: Options, money: bool, crawford: bool) -> Game:
    entries: list[Entry] = []
    board, cube, player = START, Cube(), random.randrange(2)
    if money and not options.jacoby and random.random() < 0.2:
        cube = cube.raised()
        entries.append(SetPosition(START, cube))
    elif random.random() < 0.1:
        board = _slip(random, _slip(random, board).flipped())
        entries.append(SetPosition(board))
    for number, roll in enumerate(_rolls(random)):
        if random.random() < 0.02 and not double_refusal(cube, player, crawford=crawford, opening=not number, limit=16):
            answer = random.choice(("take", "take", "drop", "beaver" if options.beavers else "take"))
            entries += (CubeAction(player, "double"), CubeAction(1 - player, answer))
            if answer == "drop":
                return Game(tuple(entries), Result(player, cube.value, "dropped"), crawford)
            cube = cube.taken(1 - player) if answer == "take" else cube.beavered(1 - player)
        before = facing(board, player)
        if number > 4 and random.random() < 0.006:
            if len(legal_plays(before, roll)) > 1 and random.random() < 0.5:
                entries.append(Turn(player, roll, None))
            points = points_won(random.randint(1, 3), cube, options.jacoby)
            return Game(tuple(entries), Result(random.randrange(2), points, "resigned"), crawford)
        after = _play(random, before, roll)
        entries.append(Turn(player, roll, after, "inferred" if random.random() < 0.02 else None))
        if value := game_value(after):
            return Game(tuple(entries), Result(player, points_won(value, cube, options.jacoby)), crawford)
        if random.random() < 0.005:
            entries.append(Note(f"{random.choice(AWKWARD_NAMES)} threw a cocked die, and it stood"))
        board, player = facing(after, player), 1 - player
        if random.random() < 0.005:
            board = _slip(random, board)
            entries.append(SetPosition(board, cube))
    raise AssertionError("the rolls never end")


def _rolls(random: Random) -> Iterator[Roll]:
    opening = random.sample(range(1, 7), 2)
    yield max(opening), min(opening)
    while True:
        dice = random.randint(1, 6), random.randint(1, 6)
        yield max(dice), min(dice)


def _play(random: Random, before: Position, roll: Roll) -> Position:
    """The safest of a few legal plays, so that games end; or now and then an illegal one."""
    results = [play.result for play in legal_plays(before, roll)] or [before]
    after = min(random.choices(results, k=3), key=lambda result: (-result.mover[OFF], result.mover[1:].count(1)))
    if random.random() < 0.02:
        return random.choice((before, _slip(random, after), _slip(random, after.flipped()).flipped()))
    return after


def _slip(random: Random, position: Position) -> Position:
    """Put one of the mover's checkers a little out of place."""
    sources = [point for point in range(1, BAR + 1) if position.mover[point]]
    tries = (Move(source, source + random.choice((-2, -1, 1))) for source in random.sample(sources, len(sources)))
    open_points = (move for move in tries if OFF < move.target < BAR and position.other[BAR - move.target] < 2)
    return position.moved(islice(open_points, 1))
