"""SGF's syntax: each game's main line as a list of nodes."""

import re
from dataclasses import dataclass, field

_TOKEN = re.compile(r"([();])|([A-Za-z]++)|\[((?:[^\]\\]++|\\.)*+)(\])?", re.DOTALL)


@dataclass
class Node:
    line: int
    values: dict[str, list[str]] = field(default_factory=dict)

    def get(self, name: str) -> str:
        return self.values[name][0] if name in self.values else ""


def main_lines(text: str, most: int) -> list[list[Node]]:
    """Each tree up to its first fork, and on along the first branch. Stops when it has more than `most` nodes."""
    games: list[list[Node]] = []
    depth = count = counted_to = 0
    line, name, on_main_line = 1, "", False
    for token in _TOKEN.finditer(text):
        if token[1] == "(":
            if depth == 0:
                games.append([])
                on_main_line = True
            depth += 1
        elif token[1] == ")":
            depth, on_main_line = max(depth - 1, 0), False
        elif token[1] and on_main_line:
            line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
            games[-1].append(Node(line))
            count += 1
            if count > most:
                break
        elif token[2]:
            name = token[2]
            if name == "GM" and on_main_line and games[-1][1:]:  # the game before this one was never closed
                games.append([games[-1].pop()])
                depth = 1
        elif token[4] and on_main_line and games[-1]:
            value = re.sub(r"\\\n|\\(.)", lambda escaped: escaped[1] or "", token[3])
            games[-1][-1].values.setdefault(name, []).append(value)
    return [game for game in games if game]
