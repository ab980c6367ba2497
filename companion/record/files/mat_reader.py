"""Reading .mat, whichever program or person wrote it."""

import re
from collections.abc import Iterator
from typing import cast

from companion.errors import BadInput
from companion.record.files.mat_layout import Cell, MatFile, MatGame, lay_out
from companion.record.files.mat_writer import RULE_TAGS, USUAL_CUBE_LIMIT
from companion.record.files.replay import GameReplay, MatchReplay, refuse_too_many, starting_position
from companion.record.files.text import CENTRED_WORDS, FILLER_WORDS, MARKS, column_name
from companion.record.files.unwritten import Written, written_play
from companion.record.ids import from_xg_board, xg_board
from companion.record.sheet import Action, Options, Result, Sheet
from companion.rules import BAR, START, Cube, Position, is_beginning, is_legal, parse_roll
from companion.rules.positions import side_of

_NO_MOVE = re.compile(r"(can(not|'t|’t) move|no (move|play))?", re.IGNORECASE)
_ENDINGS = ("win", "lose", "resign")
_NO_DICE = ("00", "0-0", "??")
_CUBE_ACTIONS = ("double", "take", "drop", "beaver")


def parse_mat(text: str) -> Sheet:
    file = lay_out(text)
    refuse_too_many(sum(len(game.cells) + 1 for game in file.games))
    match = MatchReplay(file.length or 0, _options(file), maybe_jacoby=not file.length and "Jacoby" not in file.tags)
    if file.length is None:
        match.warn(file.games[0].line, "no match length is given, so this is taken for a money session")
    for line, cause in file.skipped:
        match.warn(line, cause)
    start = starting_position(file.tags.get("Variation", ""))
    last_line = text.count("\n") + 1
    for game, following in zip(file.games, [*file.games[1:], None], strict=False):
        replay = match.begin(game.line, game.score)
        game.cells = [cell for cell in game.cells if cell.roll not in _NO_DICE or _acts(cell)]
        if start:
            replay.set_position(game.line, start, Cube())
        ended = following is not None or any(cell.kind in _ENDINGS for cell in game.cells)
        _replay(replay, game, file, last_line, ended)
        stated = _stated_result(game, following, replay.step.cube.value)
        replay.end(game.cells[-1].line if game.cells else game.line, stated)
    players, tags = _players(file)
    return match.sheet(players, {name: value for name, value in tags.items() if name not in RULE_TAGS})


def _options(file: MatFile) -> Options:
    def on(tag: str, usually: str = "Off") -> bool:
        return file.tags.get(tag, usually).lower() in ("on", "yes", "true", "1")

    written = file.tags.get("CubeLimit", "")
    limit = int(written) if re.fullmatch("[0-9]{1,6}", written) else USUAL_CUBE_LIMIT
    return Options(
        crawford=on("Crawford", "On"),
        jacoby=not file.length and on("Jacoby"),
        beavers=not file.length and on("Beaver"),
        cube=limit != 1,
        cube_limit=limit if limit > 1 and limit != USUAL_CUBE_LIMIT else None,
        backgammons=on("Backgammons", "On"),
        hit_and_run=on("HitAndRun", "On"),
    )


def _players(file: MatFile) -> tuple[tuple[str, str], dict[str, str]]:
    """The names by column, and the tags with each rating moved to its player's column.

    The score line says who sits where. A tag may hold a name more fully, but "Player 1" can be either side.
    """
    tagged = [file.tags.get(f"Player {n}", "") for n in (1, 2)]
    columns = next((game.names for game in file.games if game.names), tagged)
    names, tags = [], {name: value for name, value in file.tags.items() if not re.fullmatch("Player . Elo", name)}
    for player, column in enumerate(columns):
        name, rating = found.groups() if (found := re.fullmatch(r"(.+?) ?, ?([0-9.]+)", column)) else (column, "")
        for n in (player, 1 - player):
            if tagged[n] and column_name(tagged[n], player) == column_name(name, player):
                name, rating = tagged[n], rating or file.tags.get(f"Player {n + 1} Elo", "")
                break
        names.append(name or f"Player {player + 1}")
        tags[f"Player {player + 1} Elo"] = rating
    return (names[0], names[1]), tags


def _replay(replay: GameReplay, game: MatGame, file: MatFile, last_line: int, ended: bool) -> None:
    def remarks(turn: int) -> list[str]:
        return file.remarks.get((len(replay.match.games) + 1, turn), [])

    def add_notes() -> None:
        for text in remarks(replay.step.turn):
            if text not in (*MARKS, CENTRED_WORDS, FILLER_WORDS):
                replay.note(text)

    add_notes()
    last_action = max((index for index, cell in enumerate(game.cells) if _acts(cell)), default=-1)
    last_turn = max((index for index, cell in enumerate(game.cells) if cell.kind not in _ENDINGS), default=-1)
    for index, cell in enumerate(game.cells):
        if FILLER_WORDS in remarks(replay.step.turn) and _is_filler(game.cells[index : index + 3]):
            continue
        with replay.reading(cell.line):
            if cell.kind == "damage":
                raise BadInput(cell.text)
            if cell.kind == "position":
                replay.set_position(cell.line, *_set_position(cell.text, CENTRED_WORDS in remarks(replay.step.turn)))
            elif cell.kind in _CUBE_ACTIONS:
                replay.cube(cell.line, cell.player, cast(Action, cell.kind))
            elif cell.kind == "roll":
                turn = replay.step.turn + 1
                mark = next((MARKS[text] for text in remarks(turn) if text in MARKS), None)
                later = _written(game.cells[n] for n in range(index + 1, len(game.cells)))
                cut, resigning = cell.line == last_line and cell is game.cells[-1], ended and index == last_turn
                after = _after(replay, cell, later, index > last_action, cut, resigning)
                replay.turn(cell.line, cell.player, parse_roll(cell.roll), after, mark)
                if replay.step.turn == turn:
                    add_notes()


def _is_filler(ahead: list[Cell]) -> bool:
    if ahead[0].text == f"{xg_board(START)}/0":
        ahead = ahead[1:]
    return len(ahead) > 1 and (ahead[0].text, ahead[0].player, ahead[1].kind) == ("????", 0, "position")


def _acts(cell: Cell) -> bool:
    if cell.kind == "roll":
        return not (_NO_MOVE.fullmatch(cell.text) or cell.text.startswith("??"))
    return cell.kind in (*_CUBE_ACTIONS, "position")


def _written(cells: Iterator[Cell]) -> Iterator[Written]:
    """The plays in these cells, as far as the board can be followed through them."""
    for cell in cells:
        if cell.kind in ("position", "damage") or cell.roll in _NO_DICE:
            return
        if cell.kind == "roll":
            yield Written(cell.player, parse_roll(cell.roll), "" if _NO_MOVE.fullmatch(cell.text) else cell.text)


def _after(
    replay: GameReplay, cell: Cell, later: Iterator[Written], last: bool, cut: bool, resigning: bool
) -> Position | None:
    """The position that a cell leaves.

    A roll is unplayed, not a pass, if it is `last`: nobody acts after it.
    A cell that is `cut` by the end of the file may be only half there, and so may the play of one who is `resigning`.
    """
    if cell.text.lower().startswith("illegal play"):
        return _illegal_play(cell.text)
    before, roll = replay.board(cell.player), parse_roll(cell.roll)
    if replay.lost or cell.text.startswith("??"):
        return None
    if _NO_MOVE.fullmatch(cell.text) and (last or cell.text):
        return None if last and not is_legal(before, roll, before) else before
    after = written_play(before, Written(cell.player, roll, cell.text.rstrip("? ") if resigning else cell.text), later)
    if resigning and is_beginning(before, roll, after):
        return None
    if cut and not is_legal(before, roll, after):
        raise BadInput("the file breaks off in the middle of a play")
    try:
        return after.checked()
    except BadInput as error:
        raise BadInput(f"after {cell.text[:40]!r} {error}") from None


def _illegal_play(text: str) -> Position:
    fields = text.partition("(")[2].rstrip(") ").removesuffix(";").split(";")
    board = [field.strip() for field in fields[-28:-2]]  # counted from the end, as a name may hold a semicolon
    if len(fields) < 40 or not all(re.fullmatch("-?[0-9]{1,2}", field) for field in board):
        raise BadInput("the position after an illegal play cannot be read")
    counts = [int(field) for field in board]
    mover = side_of([*(max(-count, 0) for count in reversed(counts[1:BAR])), abs(counts[0])])
    other = side_of([*(max(count, 0) for count in counts[1:BAR]), abs(counts[BAR])])
    return Position(mover, other).checked()


def _set_position(text: str, centred: bool) -> tuple[Position, Cube]:
    found = re.fullmatch(r"(\S{26})/(-?(?:1?[0-9]))", text.strip())
    if not found:
        raise BadInput("a set position cannot be read")
    cube = int(found[2])
    return from_xg_board(found[1]), Cube(2 ** abs(cube), None if centred or not cube else int(cube > 0))


def _stated_result(game: MatGame, following: MatGame | None, cube: int) -> Result | None:
    """What the result cell says; or, with none, what the next score line shows, if this game can be worth that."""
    gained = None
    if game.score and following and following.score:
        left, right = (now - then for now, then in zip(following.score, game.score, strict=True))
        gained = Result(int(right > 0), left + right, "resigned") if min(left, right) == 0 < left + right else None
    for kind in ("win", "lose"):
        for cell in game.cells:
            if cell.kind == kind and (points := re.match(r"[1-9][0-9]{0,6}", cell.text)):
                # A result's column is only white space, which does not survive every journey: the scores do.
                if gained and gained.points == int(points[0]):
                    return gained
                return Result(cell.player ^ (kind == "lose"), int(points[0]), "resigned")
    return gained if gained and gained.points in (cube, 2 * cube, 3 * cube) else None
