"""Importing on the page, analysing every match, and merging two spellings of a player."""

import base64
import gzip
import threading
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from companion.control.commands import EndMatch, EnterRoll, StartMatch
from companion.record import events as ev
from companion.record.analysis import analyse
from companion.record.files import MAX_BYTES, match_text
from companion.record.gnubg import find_gnubg
from companion.record.sheets import to_sheet
from companion.views.roles import Role
from tests.record.files.test_other_programs import SAMPLE, xg, xg_records
from tests.standins.waiting import eventually
from tests.table.matches import some_turns, store
from tests.web.pages import DESKTOP, MATCH, SMALL_PHONE, button
from tests.web.pseudo import in_pseudo, overflowing, untranslated

needs_gnubg = pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
XG = xg(xg_records(SAMPLE))
DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, data] of files)
        dataTransfer.items.add(new File([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))], name));
    for (const kind of ["dragover", "drop"])
        document.body.dispatchEvent(new DragEvent(kind, { dataTransfer, bubbles: true, cancelable: true }));
}"""


def finished(*players, seed=0, **more):
    """A short match that the first player wins."""
    record = some_turns(2, replace(MATCH, players=players, length=1, **more), seed)
    record.add(ev.Resigned(1))
    return record


def mat(*players, seed=0):
    return match_text(to_sheet(finished(*players, seed=seed).match), "mat")


def drop(page, files):
    page.evaluate(DROP, [(name, base64.b64encode(data).decode()) for name, data in files.items()])


def test_dropped_files_are_imported_with_a_result_for_each(tapped, visit):
    page, other = visit(f"{tapped.url}#/matches", **DESKTOP), visit(f"{tapped.url}?as=watcher#/matches")
    expect(page.get_by_text("No matches yet")).to_be_visible()
    files = {
        "final.xg": XG,
        "final again.sgf": match_text(SAMPLE, "sgf").encode(),
        "cut.xg": XG[:-40],
        "<b>two.mat": (mat("Ann", "Bo") + mat("Cy", "Di", seed=1)).encode(),
    }
    drop(page, files)
    expect(page.locator(".imports [role=status]")).to_have_text("3 matches were imported. 1 file was refused.")
    result = {name: page.locator(".imports li", has_text=name) for name in files}
    expect(result["final again.sgf"]).to_contain_text("Was there already")
    expect(result["cut.xg"]).to_contain_text("It is damaged")
    expect(result["<b>two.mat"].get_by_role("link")).to_have_text(["Ann 1–0 Bo", "Cy 1–0 Di"])
    expect(other.locator(".match")).to_have_count(3)
    expect(other.locator(".chooser, .backlog")).to_have_count(0)
    result["final.xg"].get_by_role("link").click()
    expect(page.locator(".step")).to_be_visible()


def test_a_chosen_file_in_an_old_encoding_can_be_respelt(tapped, visit):
    page = visit(f"{tapped.url}#/matches", **in_pseudo(SMALL_PHONE))
    files = {"1.mat": mat("Łukasz Żółć", "Bo").encode("cp1250"), "2.xg": bytes(MAX_BYTES + 1)}
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").set_input_files(chosen)
    expect(page.locator(".imports li .refusal")).to_contain_text(f"{MAX_BYTES // 10**6}")
    page.locator(".imports select").select_option("cp1250")
    expect(page.locator(".match .name").first).to_have_text("Łukasz Żółć")
    expect(page.locator(".imports")).not_to_contain_text("£ukasz")
    expect(page.locator(".backlog button")).to_be_visible()
    assert (untranslated(page, "Łukasz Żółć", "Bo"), overflowing(page)) == ([], [])
    assert len(tapped.journal.matches()) == 1


def test_only_a_player_imports_and_a_bad_file_is_refused_with_its_cause(tapped, phone):
    def send(who, data):
        return who.ask("PUT", "/api/imports?name=a.xg", content=data)

    watcher, player = phone(tapped.table), phone(tapped.table, Role.player)
    assert send(watcher, XG).status_code == 403
    assert {watcher.post(f"/api/{path}").status_code for path in ("analyses", "players/merge")} == {403}
    bomb = b'{"format":"BGF"}\n' + gzip.compress(bytes(40_000_000))
    for data, cause in ((b"", "empty"), (bytes(MAX_BYTES + 1), "larger than the limit"), (bomb, "unpacks to more")):
        assert cause in send(player, data).json()["error"]
    assert tapped.journal.matches() == []


@needs_gnubg
def test_every_match_is_analysed_and_one_that_cannot_be_does_not_stop_the_rest(tapped, visit):
    store(tapped.journal, finished("Ann", "Bo"), "import")
    store(tapped.journal, finished("Cy", "Di", variation="hypergammon"), "import")
    store(tapped.journal, finished("Ann", "Ed", seed=1), "import")
    store(tapped.journal, some_turns(2))
    page = visit(f"{tapped.url}#/matches")
    expect(page.locator(".backlog")).to_contain_text("3 matches have not been analysed.")
    button(page, "Analyse all").tap()
    expect(page.locator(".backlog")).to_contain_text("1 match has not been analysed.", timeout=120_000)
    expect(page.locator(".backlog")).to_contain_text("Cy and Di GNU Backgammon cannot evaluate hypergammon.")
    expect(page.locator(".match", has_text="PR")).to_have_count(2)
    assert tapped.journal.analysed() == {1, 3}


@pytest.fixture
def held(monkeypatch):
    """The real analysis, which begins only once it is let go. `begun` has the second player of each."""

    def slow(sheet, progress, cancelled):
        held.begun.append(sheet.players[1])
        while not (held.go.wait(0.02) or cancelled()):
            pass
        return analyse(sheet, 0, progress, cancelled)

    held = type("Held", (), {"begun": [], "go": threading.Event()})
    monkeypatch.setattr("companion.web.analyses.analyse", slow)
    monkeypatch.setattr("companion.web.backlog.RETRY_SECONDS", 0.02)
    yield held
    held.go.set()


@needs_gnubg
def test_the_background_gives_way_to_a_match_and_to_a_request_and_can_be_stopped(tapped, phone, held):
    for name in ("Bo", "Cy"):
        store(tapped.journal, finished("Ann", name), "import")
    player = phone(tapped.table, Role.player)
    player.post("/api/analyses")
    eventually(lambda: held.begun == ["Cy"])
    assert player.ask("DELETE", "/api/analyses").json() == {"state": "idle", "left": 2, "done": 0, "failed": []}
    player.post("/api/analyses")
    eventually(lambda: held.begun == ["Cy"] * 2)
    tapped.do(StartMatch(MATCH), EnterRoll((3, 1)))
    eventually(lambda: player.get("/api/matches/2/analysis").json()["state"] == "barred")
    assert player.get("/api/analyses").json()["state"] == "waiting"
    tapped.do(EndMatch(), StartMatch(MATCH), EndMatch())
    tapped.table.delete(3).result()
    eventually(lambda: player.get("/api/matches/2/analysis").json()["state"] == "running")
    assert player.post("/api/matches/1/analysis").json()["state"] == "running"
    eventually(lambda: "Bo" in held.begun)
    held.go.set()
    eventually(lambda: player.get("/api/analyses").json()["state"] == "idle")
    assert tapped.journal.analysed() == {1, 2}


def test_two_spellings_are_merged_and_parted_again(tapped, visit):
    for players in (("Ann Lee", "Bo"), ("Bo", "A. Lee"), ("A. LEE", "Cy")):
        store(tapped.journal, finished(*players), "import")
    page, other = visit(f"{tapped.url}#/players/Ann%20Lee"), visit(f"{tapped.url}?as=watcher#/players")
    expect(other.locator("tbody tr")).to_have_count(4)
    button(page, "Merge another spelling").tap()
    page.get_by_label("The other spelling").select_option("Bo")
    button(page, "Merge").click()
    expect(page.locator("dialog .refusal")).to_have_text("Bo and Ann Lee have played each other.")
    page.get_by_label("The other spelling").select_option(index=1)
    button(page, "Merge").press("Enter")
    expect(page.locator(".figures dd").first).to_have_text("2–1")
    expect(other.locator("tbody tr").first).to_have_text("Ann Lee32–1–")
    other.goto(f"{tapped.url}?as=watcher#/players/A.%20Lee")
    expect(other.locator("h1")).to_have_text("Ann Lee")
    page.get_by_role("button", name="Undo").tap()
    expect(page.locator(".figures dd").first).to_have_text("1–0")
    assert [one.players[0] for one in tapped.journal.matches()] == ["A. LEE", "Bo", "Ann Lee"]


def test_merges_follow_on_from_each_other_and_name_the_state_that_they_were_meant_for(tapped, phone):
    for name in ("Şule", "S. Kaya", "Sule Kaya"):
        store(tapped.journal, finished(name, "Bo"), "import")
    player = phone(tapped.table, Role.player)

    def known():
        return [one["known_as"][0] for one in player.get("/api/matches").json()["matches"]]

    def merge(spelling, name, **more):
        return player.post("/api/players/merge", spelling=spelling, name=name, **more)

    version = player.get("/api/matches").json()["names"]["version"]
    assert merge("SULE", "S. Kaya", version=version).status_code == 200
    assert merge("S. Kaya", "Sule Kaya", version=version).status_code == 409
    assert merge("S. Kaya", "Sule Kaya").status_code == 200
    assert known() == ["Sule Kaya"] * 3
    assert "one player already" in merge("Sule Kaya", "Şule").json()["error"]
    assert "no match has" in merge("Nobody", "Bo").json()["error"]
    player.post("/api/players/unmerge", spelling="S. Kaya")
    assert known() == ["Sule Kaya", "S. Kaya", "S. Kaya"]
