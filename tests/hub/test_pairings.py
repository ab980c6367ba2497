import pytest

from companion.errors import BadInput
from companion.hub.pairings import Pairing, read_pairings
from companion.hub.tournament import Tournament

CLEAN = 'Round,Table,Player 1,Player 2,Length\n1,1,Ann Lee,José Núñez,7\n1,2,"Ray, Bob",Zoë,5\n'
READ = [Pairing(1, ("Ann Lee", "José Núñez"), 7, "1"), Pairing(2, ("Ray, Bob", "Zoë"), 5, "1")]
SEMICOLONS = "Round;Table;Player 1;Player 2;Length\r\n1;1;Ann Lee;José Núñez;7,0\r\n1;2;Ray, Bob;Zoë;5,0\r\n"
FORMS = {
    "clean": CLEAN.encode(),
    "Excel's UTF-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel's semicolons": SEMICOLONS.encode("cp1252"),
    "Excel's hint": f"sep=;\r\n{SEMICOLONS}".encode(),
    "Excel's Unicode text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "old Macintosh lines": CLEAN.replace("\n", "\r").encode(),
    "decomposed accents": CLEAN.replace("é", "e\u0301").encode(),
    "a title, empty rows and columns": f"Spring Open,,\n,,\n{CLEAN}\n,,,,\n".replace("\n", ",\n,").encode(),
    "the headings twice": CLEAN.replace("7\n", "7\nRound,Table,Player 1,Player 2,Length\n").encode(),
    "a merged round": CLEAN.replace("1,2,", ",2,").encode(),
    "other headings and another order": (
        "NAME, Opponent ,Match length (points),Board #,Rd.,Fee\nAnn\u00a0Lee,José Núñez,7 points,Table 1,Round 1,5\n"
        '"Ray, Bob", Zoë ,"=""5""",\'2,1.0,5'
    ).encode(),
    "typed": "Round 1\n1: Ann Lee v José Núñez to 7\n\nTable 2. Ray, Bob vs. Zoë, to 5".encode(),
    "pasted cells": "Round 1\n1\tAnn Lee\tJosé Núñez\t7\n2\tRay, Bob\tv\tZoë\t5\n".encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(form):
    assert read_pairings(FORMS[form]).pairings == READ


@pytest.mark.parametrize(
    ("line", "players"),
    [
        ("Ann - Bob", ("Ann", "Bob")),
        ("Ann,Bob", ("Ann", "Bob")),
        ("1 Ann V Bob", ("Ann", "Bob")),
        ("Ann V Lee, Bob", ("Ann V Lee", "Bob")),
        ("Ann V. Lee v Mary - Jo", ("Ann V. Lee", "Mary - Jo")),
        ("1;Lee, Ann;Ray, Bob", ("Lee, Ann", "Ray, Bob")),
        ("'=1+1,Bob", ("=1+1", "Bob")),
    ],
)
def test_a_line_without_headings(line, players):
    assert read_pairings(line.encode()).pairings == [Pairing(1, players)]


def test_what_is_assumed_or_passed_over_is_said():
    reading = read_pairings("Player 1,Player 2,Fee\nАнна,Борис,5\nCy,BYE,\nDi,Eve,5".encode("cp1251"), "cp1251")
    assert reading.pairings == [Pairing(1, ("Анна", "Борис")), Pairing(2, ("Di", "Eve"))]
    assert reading.notes == [
        "Not used: the column Fee.",
        "Line 3: Cy has no opponent, and gets no table.",
        "No tables were given, so they are numbered from 1.",
    ]
    assert "not Unicode" in read_pairings(FORMS["Excel's semicolons"]).notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no line with two players"),
        ("PK\x03\x04", "workbook"),
        ("x" * 600_000, "500 kB"),
        ("x" * 400_000, "too long"),
        ("Ann v Bob\nCy", "line 2: “Cy” is not a pairing"),
        ("Round,Table,Player 2\n1,1,Bob", "line 1: there is no column headed Player 1"),
        ("1: Ann v Bob\n1: Cy v Di", "line 2: table 1 is on line 1 too"),
        ("1: Ann v Bob\n2: Cy v ann", "line 2: ann is on line 1 too"),
        ("1: Ann v Bob\nCy v Di", "line 2: it has no table"),
        ("1: Ann v Ann", "both sides"),
        ("501: Ann v Bob", "from 1 to 500"),
        (CLEAN.replace(",7", ",7.5"), "line 2: the length must be a number"),
        (CLEAN.replace('"', ""), "line 3: it has more cells"),
        (CLEAN.replace("Zoë", "#N/A"), "line 3: “#N/A” is not a name"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_line_and_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_pairings(text.encode())


def test_a_pairing_replaces_those_of_its_round_that_wait_for_its_table_or_players():
    tournament = Tournament()
    tournament.book(read_pairings(b"Round 1\n1: A v B\n2: C v D\nRound 2\n1: A v C").pairings)
    notes = tournament.book([Pairing(1, ("A", "D"), round="1")])
    assert notes == ["A v B at table 1 is replaced.", "C v D at table 2 is replaced."]
    assert [one.players for one in tournament.bookings] == [("A", "D"), ("A", "C")]
