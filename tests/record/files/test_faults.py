"""Faults that other programs put in their files."""

import pytest

from companion.errors import BadInput
from companion.record.files import parse_match, write_mat, write_sgf
from companion.record.sheet import Result, Turn
from companion.rules import Fault
from tests.record.files.samples import GNUBG, SGF
from tests.record.files.test_reading import faults, game_of, read

OPENING = "1) 31: 8/5 6/5     65: 24/13"
SGF_OPENING = ";W[31hefe];B[65aggl]"
# Ann has a checker on each of her 3, 2 and 1 points, and Bob fifteen on his 6.
BEARING_OFF, SGF_BEARING_OFF = "; Set Pos=-AAA---------------o------/0", ";AE[a:y]AW[a][b][c]AB" + "[s]" * 15


def sgf_of(nodes, result="B+1R", length=5):
    return read(f"(;GM[6]MI[length:{length}][game:0][ws:0][bs:0]RE[{result}]{nodes})")


def last_turn(sheet):
    return [entry for entry in sheet.games[0].entries if isinstance(entry, Turn)][-1]


@pytest.mark.parametrize(("doubled", "stated", "worth"), [(False, 4, 3), (False, 2008, 3), (True, 7, 6)])
def test_a_resignation_is_worth_at_most_a_backgammon(doubled, stated, worth):
    mat = game_of(OPENING, "2) Doubles => 2     Takes" * doubled, f"{'':30}Wins {stated} point")
    sgf = sgf_of(SGF_OPENING + ";W[double];B[take]" * doubled, f"B+{stated}R")
    for sheet in (mat, sgf):
        assert sheet.final_score == (0, worth)
        assert f"is worth at most {worth}, but the file gives {stated}" in sheet.warnings[0]


def test_a_whole_match_may_be_conceded():
    for sheet in (game_of(OPENING, "Wins 5 point and the match"), sgf_of(SGF_OPENING, "W+5R")):
        assert (sheet.final_score, sheet.warnings) == ((5, 0), ())


def test_a_missing_row_may_have_held_a_double():
    sheet = game_of(OPENING, "3) 21: 6/3     21: 6/3", "Wins 4 points")
    assert [each.final_score for each in (sheet, read(write_mat(sheet)), read(write_sgf(sheet)))] == [(4, 0)] * 3


@pytest.mark.parametrize(
    ("cell", "node"), [("64: 24/18", "64xr"), ("64: 24/18 ????", "64"), ("33: 13/10(2) 6/3", "33mjmjfc")]
)
def test_a_player_may_resign_half_way_through_a_play(cell, node):
    for sheet in (game_of(OPENING, f"2) {cell}", f"{'':30}Wins 1 point"), sgf_of(f"{SGF_OPENING};W[{node}]")):
        assert (faults(sheet), sheet.warnings, sheet.games[0].result) == ([], (), Result(1, 1, "resigned"))
        assert (last_turn(sheet).player, last_turn(sheet).after) == (0, None)


@pytest.mark.parametrize(
    ("row", "nodes"), [("2) 64: 24/15", ";W[64xo]"), ("2) 64: 24/18     21: ????", ";W[64xr];PL[B]DI[21]")]
)
def test_a_wrong_move_or_a_half_play_that_is_played_on_from_is_still_illegal(row, nodes):
    assert len(faults(game_of(OPENING, row, "Wins 1 point"))) == len(faults(sgf_of(SGF_OPENING + nodes))) == 1


def test_a_forced_play_that_is_left_blank_was_made():
    mat = game_of(BEARING_OFF, "1) 65:         21: 6/3", "2) 21: 1/0")
    sgf = sgf_of(SGF_BEARING_OFF + ";W[65];B[21sv];W[21az]", "W+2")
    for sheet in (mat, sgf):
        assert (faults(sheet), sheet.warnings, sheet.games[0].result) == ([], (), Result(0, 2, "played"))


def test_a_forced_play_was_missed_if_the_later_plays_show_it():
    mat = game_of(BEARING_OFF, "1) 65:         21: 6/3", "2) 21: 3/1 2/1")
    sgf = sgf_of(SGF_BEARING_OFF + ";W[65];B[21sv];W[21caba]")
    for sheet in (mat, sgf):
        assert ([fault[-1] for fault in faults(sheet)], sheet.warnings) == ([Fault.DIE_UNPLAYED], ())


@pytest.mark.parametrize("cell", ["00: ????", "00:", "0-0: Cannot Move", "??: ????"])
def test_a_cell_with_no_dice_is_a_filler(cell):
    sheet = game_of(OPENING, f"2) {cell}     Wins 1 point")
    assert (sheet, sheet.warnings) == (game_of(OPENING, f"{'':30}Wins 1 point"), ())


@pytest.mark.parametrize("node", [";W[00]", ";PL[W]DI[00]"])
def test_so_is_a_node_with_none(node):
    sheet = sgf_of(SGF_OPENING + node)
    assert (sheet, sheet.warnings) == (sgf_of(SGF_OPENING), ())


def test_but_a_play_with_no_dice_is_damage():
    assert "'00' is not a roll" in game_of(OPENING, "2) 00: 24/18").warnings[0]


NAMES = [("Işıl", "iso-8859-9"), ("Γιώργος", "windows-1253"), ("Иван", "koi8-r"), ("能表、望月", "Shift_JIS")]


@pytest.mark.parametrize(("name", "encoding"), NAMES)
def test_sgf_names_its_encoding_unless_it_was_saved_again_as_unicode(name, encoding):
    text = SGF.replace("Zoë", name).replace("UTF-8", encoding)
    for saved in (encoding, "utf-8", "utf-16"):
        sheet = parse_match(text.encode(saved))
        assert (sheet.players[0], sheet.encoding_guessed) == (name, False)


@pytest.mark.parametrize("declared", ["UTF-8", "ISO-8859-1", "klingon", "base64"])
def test_a_wrong_or_unknown_declaration_does_no_harm(declared):
    assert (
        parse_match(SGF.replace("Zoë", "Zoë O’Neil").replace("UTF-8", declared).encode("cp1252")).players[0]
        == "Zoë O’Neil"
    )


@pytest.mark.parametrize(("name", "encoding"), NAMES)
def test_a_mat_file_s_encoding_has_to_be_named(name, encoding):
    data = GNUBG.replace("Zoë", name).encode(encoding)
    assert (parse_match(data).games, parse_match(data).encoding_guessed) == (read(GNUBG).games, True)
    assert parse_match(data, encoding).players[0] == name


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"RGMH\1\0\0\0" + bytes(99), "eXtreme Gammon.*export"),
        (b'{"format":"BGF","version":"1.0"}\n\x1f\x8b', "BGBlitz.*export"),
    ],
)
def test_another_program_s_own_format_is_refused_with_the_way_to_convert_it(data, cause):
    with pytest.raises(BadInput, match=cause):
        parse_match(data)
