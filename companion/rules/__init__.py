"""The rules of backgammon. Nothing here changes once made, or touches the outside world."""

from companion.rules.diagnosis import Diagnosis, Fault, Shift, diagnose, shifts
from companion.rules.ids import from_position_id, position_id
from companion.rules.plays import (
    Play,
    beginnings,
    find_play,
    is_beginning,
    is_legal,
    legal_plays,
    legal_results,
    parse_play,
    rolls_explaining,
)
from companion.rules.positions import BAR, CHECKERS, OFF, ROLLS, START, Move, Position, Roll, position
from companion.rules.scoring import (
    Cube,
    Score,
    double_refusal,
    game_value,
    is_crawford,
    match_winner,
    opening,
    points_won,
    value_range,
)
from companion.rules.writing import notation, parse_moves, parse_roll

__all__ = [
    "BAR",
    "CHECKERS",
    "OFF",
    "ROLLS",
    "START",
    "Cube",
    "Diagnosis",
    "Fault",
    "Move",
    "Play",
    "Position",
    "Roll",
    "Score",
    "Shift",
    "beginnings",
    "diagnose",
    "double_refusal",
    "find_play",
    "from_position_id",
    "game_value",
    "is_beginning",
    "is_crawford",
    "is_legal",
    "legal_plays",
    "legal_results",
    "match_winner",
    "notation",
    "opening",
    "parse_moves",
    "parse_play",
    "parse_roll",
    "points_won",
    "position",
    "position_id",
    "rolls_explaining",
    "shifts",
    "value_range",
]
