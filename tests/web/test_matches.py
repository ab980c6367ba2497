import io
import threading
import zipfile
from datetime import datetime
from urllib.parse import unquote

import pytest

from companion.control.commands import EndMatch, EnterPlay, EnterRoll, Resign, StartMatch
from companion.errors import BadInput
from companion.record.analysis import Cancelled
from companion.record.files import parse_match, write_mat
from companion.record.settings import Settings
from companion.views.roles import Role
from companion.web.review import Review
from companion.web.state import evening
from tests.table.matches import EVENING


def play_one(served, players=("Ann", "Bo")):
    served.do(StartMatch(Settings(players, 1)), EnterRoll((3, 1)), EnterPlay("8/5 6/5"), Resign(1))


def test_an_awkward_name_stays_text_in_a_download(tapped, phone):
    play_one(tapped, ('../Zoë"; x=1', "李 <b>"))
    for form in ("mat", "sgf"):
        answer = phone(tapped.table).get(f"/api/matches/1/file?format={form}")
        kind, plain, encoded = answer.headers["content-disposition"].split("; ")
        assert (kind, plain.count('"'), plain.isascii()) == ("attachment", 2, True)
        assert "Zoë" in unquote(encoded)
        assert "/" not in unquote(encoded)
        assert parse_match(answer.content).final_score == (1, 0)


def test_an_evening_downloads_as_one_file_a_match(tapped, phone, monkeypatch):
    monkeypatch.setattr(tapped.table.clock, "now", lambda: EVENING)
    for _ in range(3):
        play_one(tapped)
    watcher = phone(tapped.table)
    tonight = watcher.get("/api/matches").json()["matches"][0]["evening"]
    archive = zipfile.ZipFile(io.BytesIO(watcher.get(f"/api/evenings/{tonight}").content))
    assert len(set(archive.namelist())) == 3
    assert all(parse_match(archive.read(name)).players == ("Ann", "Bo") for name in archive.namelist())


def test_an_evening_of_1969_downloads_too(tapped, phone, monkeypatch):
    monkeypatch.setattr("companion.devices.clock.WallClock.now", lambda _: datetime(1969, 12, 31, 19).astimezone())
    monkeypatch.setattr("time.time", lambda: 5.0)
    play_one(tapped)
    archive = zipfile.ZipFile(io.BytesIO(phone(tapped.table).get("/api/evenings/1969-12-31").content))
    assert parse_match(archive.read(archive.namelist()[0])).players == ("Ann", "Bo")


def test_an_evening_runs_past_midnight():
    assert evening(datetime(2025, 3, 8, 1, 30)) == evening(datetime(2025, 3, 7, 20)) != evening(datetime(2025, 3, 8, 9))


def test_a_past_match_is_corrected_while_another_is_played(tapped, phone):
    play_one(tapped)
    tapped.do(StartMatch(Settings()), EnterRoll((6, 1)))
    player = phone(tapped.table, Role.player)
    number = player.get("/api/matches/1").json()["played"][0]["steps"][0]["number"]
    assert player.post("/api/matches/1/commands", type="correct", number=number, moves="24/20").status_code == 200
    assert player.post("/api/matches/1/commands", type="undo").status_code == 400
    step = player.get("/api/matches/1").json()["played"][0]["steps"][0]
    assert (step["text"], step["corrected"]) == ("24/20", True)
    assert tapped.table.snapshot.view.roll == (6, 1)


def test_the_director_deletes_a_match_but_not_the_one_in_play(tapped, phone):
    play_one(tapped)
    tapped.do(StartMatch(Settings()), EnterRoll((6, 1)))
    director = phone(tapped.table, Role.director)
    assert [director.ask("DELETE", f"/api/matches/{match}").status_code for match in (2, 1, 1)] == [400, 200, 404]


def test_a_players_phone_tells_the_time(tapped, phone, monkeypatch):
    told = []
    monkeypatch.setattr(tapped.table, "offer_time", lambda *time: told.append(time))
    player = phone(tapped.table, Role.player)
    assert player.post("/api/clock", unix=1e300).status_code == 400
    assert player.post("/api/clock", unix=1_800_000_000, utc_offset=60).status_code == 200
    assert told == [(1_800_000_000, 60)]


def finish(player):
    player.site.analyses._job.ended.wait(30)
    return player.get("/api/matches/1/analysis").json()


def test_analysis_shows_its_progress_and_stops_when_a_match_begins(tapped, phone, monkeypatch):
    begun, go_on = threading.Event(), threading.Event()

    def analyse(sheet, progress, cancelled):
        progress(3, 10)
        begun.set()
        go_on.wait(30)
        raise Cancelled if cancelled() else BadInput("it was never stopped")

    monkeypatch.setattr("companion.web.analyses.analyse", analyse)
    play_one(tapped)
    player = phone(tapped.table, Role.player)
    player.post("/api/matches/1/analysis")
    begun.wait(30)
    assert player.get("/api/matches/1/analysis").json() == {"state": "running", "done": 3, "total": 10, "cautions": []}
    tapped.do(StartMatch(Settings()))
    go_on.set()
    assert finish(player)["state"] == "barred"
    assert "while a match" in player.post("/api/matches/1/analysis").json()["error"]
    tapped.do(EndMatch())
    assert finish(player) == {"state": "none", "cautions": []}


def test_without_gnubg_it_says_how_to_install_it(tapped, phone, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    play_one(tapped)
    player = phone(tapped.table, Role.player)
    player.post("/api/matches/1/analysis")
    assert "install" in finish(player)["error"]


def test_on_a_full_disk_the_downloads_hold_the_turns_that_are_not_saved(tapped, phone, monkeypatch):
    monkeypatch.setattr(tapped.table.clock, "now", lambda: EVENING)  # a Pi's own clock may be days out
    player = phone(tapped.table, Role.player)
    tapped.do(StartMatch(Settings()), EnterPlay("8/5 6/5", (3, 1), 0))
    assert player.get("/api/unsaved").status_code == 404
    tapped.journal._db.execute("PRAGMA max_page_count = 1")
    while not tapped.table.snapshot.unsaved:
        tapped.do(Resign(1), EnterPlay("8/5 6/5", (3, 1), 0))
    tapped.do(EnterPlay("13/7 8/7", (6, 1), 1))
    assert "13/7" not in write_mat(tapped.journal.sheet(1))
    assert all("13/7" in player.get(f"/api/{path}").text for path in ("matches/1/file", "unsaved", "matches/1"))
    tapped.do(StartMatch(Settings(("Cy", "Di"))), EnterPlay("8/4 6/4", (4, 2), 0))
    assert tapped.table.snapshot.match_id is None and "13/7" in player.get("/api/matches/1/file").text
    evening = player.get("/api/matches").json()["matches"][0]["evening"]
    for path in ("unsaved", f"evenings/{evening}"):
        with zipfile.ZipFile(io.BytesIO(player.get(f"/api/{path}").content)) as archive:
            first, second = (archive.read(name) for name in archive.namelist())
        assert b"13/7" in first and b"8/4" in second
    assert phone(tapped.table).get("/api/unsaved").status_code == 403
    tapped.journal._db.execute("PRAGMA max_page_count = 100000")


@pytest.mark.parametrize("in_hand", [True, False])
def test_a_review_is_made_again_only_where_it_has_changed(tapped, phone, monkeypatch, in_hand):
    tapped.do(StartMatch(Settings()), *[EnterPlay("8/5 6/5", (3, 1), 0), Resign(1)] * 3)
    if not in_hand:
        tapped.do(StartMatch(Settings()))
    player, made, lay_out = phone(tapped.table, Role.player), [], Review._game
    monkeypatch.setattr(Review, "_game", lambda *given: (made.append(given[2]), lay_out(*given))[1])
    first = player.get("/api/matches/1").json()
    assert player.get("/api/matches/1").json() == first and made == [1, 2, 3]
    number = first["played"][2]["steps"][0]["number"]
    assert player.post("/api/matches/1/commands", type="correct", number=number, moves="24/20").status_code == 200
    second = player.get("/api/matches/1").json()
    assert made == [1, 2, 3, 3] and second["played"][2]["steps"][0]["text"] == "24/20"
    assert second == phone(tapped.table, Role.player).get("/api/matches/1").json()
