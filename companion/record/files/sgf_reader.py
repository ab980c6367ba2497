"""Reading GNU Backgammon's SGF."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import cast

from companion.errors import BadInput
from companion.record.files.replay import MAX_TURNS, GameReplay, MatchReplay, refuse_too_many, starting_position
from companion.record.files.sgf_tree import Node, main_lines
from companion.record.files.sgf_writer import LETTERS, OWNERS, SIDES, TAGS
from companion.record.files.text import MARKS, one_line
from companion.record.files.unwritten import Written, written_play
from companion.record.sheet import Action, Mark, Options, Result, Sheet, facing
from companion.rules import BAR, Cube, Position, is_beginning, parse_roll
from companion.rules.positions import side_of

_CUBE_ACTIONS = ("double", "take", "drop")
_SETUP = ("AE", "AW", "AB")


def parse_sgf(text: str) -> Sheet:
    trees = main_lines(text, MAX_TURNS)
    refuse_too_many(sum(map(len, trees)))
    games = [nodes for nodes in trees if nodes[0].get("GM").strip() == "6"]
    if not games:
        raise BadInput("it is an SGF file, but holds no game of backgammon")
    first = games[0][0]
    length, rules = _match_info(first).get("length", 0), first.get("RU").split(":")
    options = Options(
        crawford=not length or "Crawford" in rules,
        jacoby=not length and "Jacoby" in rules,
        cube="NoCube" not in rules,
        backgammons="NoBackgammons" not in rules,
        hit_and_run="NoHitAndRun" not in rules,
    )
    match = MatchReplay(length, options)
    for nodes in trees:
        if nodes[0].get("GM").strip() != "6":
            match.warn(nodes[0].line, "what begins here is not a game of backgammon, and is left out")
        elif match.games and _match_info(nodes[0]).get("game") == 0:
            match.warn(nodes[0].line, "another match begins here, and is left out")
            break
        else:
            _game(match, nodes)
    if ")" not in text[text.rfind("]") :]:
        match.warn(text.rstrip().count("\n") + 1, "the file breaks off")
    tags = {"EventDate": one_line(first.get("DT")).replace("-", ".")}
    tags |= {name: one_line(first.get(key)) for key, name in TAGS.items()}
    left, right = (one_line(first.get(f"F{side}") or first.get(f"P{side}")) for side in SIDES)
    return match.sheet((left or "Player 1", right or "Player 2"), tags)


def _match_info(root: Node) -> dict[str, int]:
    found = (re.fullmatch(r"(\w+):\s*([0-9]{1,6})", value.strip()) for value in root.values.get("MI", []))
    return {item[1]: int(item[2]) for item in found if item}


def _game(match: MatchReplay, nodes: list[Node]) -> None:
    root, info = nodes[0], _match_info(nodes[0])
    for node in nodes:  # no dice and no play: a filler
        for name in (*SIDES, "DI"):
            if node.get(name).strip() == "00":
                del node.values[name]
    score = (info["ws"], info["bs"]) if "ws" in info and "bs" in info else None
    replay = match.begin(root.line, score, crawford="CrawfordGame" in root.get("RU"))
    if start := starting_position(root.get("RU")):
        replay.set_position(root.line, start, Cube())
    result = re.match(r"([WB])\+([1-9][0-9]{0,6})", root.get("RE").strip().upper())
    last = next((node for node in reversed(nodes) if _acts(node) or _sets_up(node)), None)
    index = 0
    while index < len(nodes):
        used = [nodes[index]]
        with replay.reading(nodes[index].line):
            later = _written(nodes[n] for n in range(index + 1, len(nodes)))
            used = _read_nodes(replay, nodes[index : index + 3], later, bool(result) and nodes[index] is last)
        for node in used:
            for text in _comments(node):
                if text not in MARKS:
                    replay.note(text)
        index += len(used)
    replay.end(root.line, Result(SIDES.index(result[1]), int(result[2]), "resigned") if result else None)


def _read_nodes(replay: GameReplay, ahead: list[Node], later: Iterator[Written], resigning: bool) -> list[Node]:
    """Read the next entry, and return the nodes that it took up."""
    node, used = ahead[0], ahead[:1]
    if _sets_up(node):
        # The cube's value, its owner and the board, each in a node of its own, make one set position.
        for following in ahead[1:]:
            if any(name in used[-1].values for name in _SETUP) or not _sets_up(following) or _acts(following):
                break
            used.append(following)
        board, cube = replay.step.after, replay.step.cube
        for part in used:
            board, cube = _board(part, board), _cube(part, cube)
        replay.set_position(node.line, board, cube)
    for player, side in enumerate(SIDES):
        if side in node.values:
            _move(replay, node, player, later, resigning)
    if "DI" in node.values:
        return used + _dice(replay, node, ahead[1] if ahead[1:] and len(used) == 1 else None)
    return used


def _sets_up(node: Node) -> bool:
    return any(name in node.values for name in (*_SETUP, "CV", "CP"))


def _acts(node: Node) -> bool:
    return any(name in node.values for name in (*SIDES, "DI"))


def _comments(node: Node) -> list[str]:
    return [text for line in node.get("C").split("\n") if (text := one_line(line))]


def _mark(node: Node) -> Mark | None:
    return next((MARKS[text] for text in _comments(node) if text in MARKS), None)


def _move(replay: GameReplay, node: Node, player: int, later: Iterator[Written], resigning: bool) -> None:
    """One who is `resigning` may leave the play half made."""
    text = _text(node, player)
    if text in _CUBE_ACTIONS:
        replay.cube(node.line, player, cast(Action, text))
        return
    play, before = _play(text, player), replay.board(player)
    if play is None:
        raise BadInput(f"{text[:20]!r} is not a play")
    after = None if replay.lost else written_play(before, play, later).checked()
    if after and resigning and is_beginning(before, play.roll, after):
        after = None
    replay.turn(node.line, player, play.roll, after, _mark(node))


def _text(node: Node, player: int) -> str:
    return "".join(node.get(SIDES[player]).split())


def _play(text: str, player: int) -> Written | None:
    if not re.fullmatch(r"[1-6]{2}([a-z]{2}){0,15}", text):
        return None
    points = [LETTERS[player].index(letter) for letter in text[2:]]
    moves = " ".join(f"{source}/{target}" for source, target in zip(points[::2], points[1::2], strict=True))
    return Written(player, parse_roll(text[:2]), moves)


def _written(nodes: Iterator[Node]) -> Iterator[Written]:
    """The plays in these nodes, up to the next set position."""
    for node in takewhile(lambda node: not _sets_up(node), nodes):
        yield from filter(None, (_play(_text(node, player), player) for player in (0, 1)))


def _dice(replay: GameReplay, node: Node, following: Node | None) -> list[Node]:
    """Dice alone are a roll that was set and then played, left unplayed, or played illegally to the next board."""
    player, roll = int(node.get("PL").strip().upper() in ("B", "2")), parse_roll(node.get("DI"))
    set_again = following and "DI" in following.values and following.get("PL") == node.get("PL")
    if set_again or (following and following.get(SIDES[player])[:1].isdigit()):
        return []
    if following and "AE" in following.values and not _acts(following):
        replay.turn(node.line, player, roll, facing(_board(following, replay.step.after), player), _mark(node))
        return [following]
    replay.turn(node.line, player, roll, None, _mark(node))
    return []


def _board(node: Node, board: Position) -> Position:
    sides = [list(side) for side in board]
    for name, players in zip(_SETUP, ((0, 1), (0,), (1,)), strict=True):
        if len(node.values.get(name, [])) > BAR:
            raise BadInput("a position has too many checkers")
        for value in node.values.get(name, []):
            found = re.fullmatch(r"([a-y])(?::([a-y]))?", value.strip())
            if not found:
                raise BadInput(f"{value[:20]!r} is not a point")
            for letter in map(chr, range(ord(found[1]), ord(found[2] or found[1]) + 1)):
                for player in players:
                    point = LETTERS[player].index(letter)
                    sides[player][point] = 0 if name == "AE" else sides[player][point] + 1
    return Position(side_of(sides[0][1 : BAR + 1]), side_of(sides[1][1 : BAR + 1])).checked()


def _cube(node: Node, cube: Cube) -> Cube:
    value, place = node.get("CV").strip() or str(cube.value), node.get("CP").strip() or OWNERS[cube.owner]
    owners = {letter: owner for owner, letter in OWNERS.items()}
    if value not in (str(2**n) for n in range(20)) or place not in owners:
        raise BadInput("the cube cannot be read")
    return Cube(int(value), owners[place])
