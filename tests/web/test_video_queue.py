"""A folder, an audit and a board's corners on the video screen."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.planting import wrong_plays
from companion.audit.comparison import Difference, Findings, Stretch
from companion.audit.words import other_cube
from companion.language import load_language
from companion.queue.details import EXAMPLE
from companion.queue.folder import Recording
from companion.record.files import write_match
from companion.record.journal.importing import import_sheet
from companion.record.settings import Settings
from companion.record.sheets import to_sheet
from companion.sources.source import Source
from companion.table.audit import findings_json
from companion.views.roles import Role
from companion.vision import finding
from companion.web.video_orders import Item, Order, load_order
from tests.standins.films import SIZE, another_match, one_match
from tests.standins.waiting import eventually
from tests.web.pages import SMALL_PHONE, button
from tests.web.pseudo import in_pseudo, overflowing, untranslated
from tests.web.served import ServedTable

ONE, OTHER = one_match(), another_match()
LONG = 240_000


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, cut = tmp_path_factory.mktemp("films"), ONE.ends[1] - 1.5
    ONE.film(folder / "a1.mp4", end=cut), ONE.film(folder / "a2.mp4", cut), OTHER.film(folder / "b.mp4")
    (folder / "a0.mp4").touch()
    (folder / "notes.doc").write_text("not for the table")
    (folder / "list.csv").write_text("File;Dark;Light;Length\na1;Ann;Bo;1\nb;Cy;Di;1\n")
    return folder


def entries(journal, id):
    return to_sheet(journal.match(id)).games[0].entries


def job_when(asker, condition):
    return eventually(lambda: condition(job := asker.get("/api/videos").json()["jobs"][-1]) and job, 240)


def test_a_folder_on_this_machine_is_the_directors_and_goes_on_after_a_restart(tapped, phone, folder):
    order = {"kind": "queue", "path": f'"{folder}"'}
    assert phone(tapped.table, Role.player).post("/api/videos", **order).status_code == 403
    director = phone(tapped.table, Role.director)
    assert "has no folder" in director.post("/api/videos", kind="queue", path="films").json()["error"]
    director.post("/api/videos", **order)
    job_when(director, lambda job: any(each["matches"] for each in job["recordings"]))
    director.stop_videos()

    director = phone(tapped.table, Role.director)
    job = job_when(director, lambda job: job["stage"] == "done")
    assert [(each["stage"], each["matches"]) for each in job["recordings"]] == [
        ("failed", []),
        ("done", [1]),
        ("done", [2]),
    ]
    assert str(folder) not in str(job)
    assert [entries(tapped.journal, id) for id in (1, 2)] == [ONE.entries, OTHER.entries]
    assert tapped.journal.video_parts(2)[0].path == folder / "b.mp4" and not tapped.journal.video_space()
    stale = director.post(f"/api/videos/{job['id']}/recordings/1/corners", corners=[[0, 0]] * 4)
    assert stale.status_code == 409
    director.ask("DELETE", f"/api/videos/{job['id']}")
    assert len(list(folder.iterdir())) == 6 and len(tapped.journal.matches()) == 2


def test_a_faulty_csv_is_refused_before_the_videos_are_sent(tapped, phone):
    player, data = phone(tapped.table, Role.player), b"File,Length\na,seven"
    files = [{"name": "list.csv", "size": len(data)}, {"name": "a.mp4", "size": 10**6}]
    job = player.post("/api/videos", kind="queue", files=files).json()
    player.ask("PUT", f"/api/videos/{job['id']}?file=0&offset=0", content=data)
    assert "list.csv: line 2: the length" in job_when(player, lambda job: job["stage"] == "failed")["notes"][0]


def test_a_stored_order_keeps_opening_and_can_be_translated(tmp_path):
    shutil.copy(Path(__file__).with_name("order-1.json"), tmp_path / "order.json")
    (item,) = load_order(tmp_path).items
    assert item.stage == "no_board" and load_language("en-XA").translate(item.notes[0]).startswith("⟦")


def test_the_screen_is_translated_and_fits_a_small_phone(visit, folder, tmp_path):
    differences = (Difference(1, 12, 71.5, "cube", other_cube((), (), ("Ann", "Bo"), False)),)
    found = findings_json(Findings(differences, 40, 37, (Stretch(1, 3, 3), Stretch(2, 8, 9))))
    recording = Recording(("b.mp4",), Settings(("Ann", "Bo")))
    items = Item(recording, "done", (1,), findings=found), Item(recording, "no_board")
    (tmp_path / "uploads" / "1").mkdir(parents=True)
    Order((), Settings(), None, "queue", str(folder), items=items).save(tmp_path / "uploads" / "1")
    with ServedTable(tmp_path, Source()) as served:
        page = visit(f"{served.url}#/video", **in_pseudo(SMALL_PHONE))
        for kind in ("queue", "audit"):
            choose(page, kind)
            page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
            assert untranslated(page, "Ann", "Bo", EXAMPLE, "Dark", "Light", "b.mp4") + overflowing(page) == []
        page.locator("[data-stage=no_board] button").tap()
        expect(page.locator(".corner").first).to_be_visible()
        assert untranslated(page, "Ann", "Bo", "b.mp4") + overflowing(page) == []


def choose(page, kind):
    page.locator(f"label:has([name=kind][value={kind}])").tap()
    expect(page.locator(f"[data-kind={kind}]")).to_be_visible()


def test_a_folder_chosen_on_the_page_is_worked_through(tapped, visit, folder):
    page = visit(f"{tapped.url}#/video")
    choose(page, "queue")
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.locator(".files .name")).to_have_text(["list.csv", "a0.mp4", "a1.mp4", "a2.mp4", "b.mp4"])
    button(page, "Transcribe").tap()
    expect(page.locator(".recordings .name")).to_have_text(["a0.mp4", "a1.mp4 + a2.mp4", "b.mp4"], timeout=LONG)
    expect(page.get_by_role("link", name="Review it")).to_have_count(2, timeout=LONG)
    expect(page.locator(".recordings .trouble")).to_contain_text("0.mp4 is empty")
    assert [each.players for each in tapped.journal.matches()] == [("Cy", "Di"), ("Ann", "Bo")]
    assert [entries(tapped.journal, id) for id in (1, 2)] == [ONE.entries, OTHER.entries]
    button(page, "Clear from this list").tap()
    expect(page.locator(".job")).to_have_count(0)
    assert all(part.path.exists() for id in (1, 2) for part in tapped.journal.video_parts(id))


def test_a_difference_is_one_tap_from_its_moment(tapped, visit, folder, tmp_path):
    write_match(next(wrong_plays(replace(OTHER.sheet, players=("Cy", "Di")), 0, 2)).sheet, tmp_path / "theirs.mat")
    page = visit(f"{tapped.url}#/video")
    choose(page, "audit")
    page.get_by_label("Choose the video").set_input_files(folder / "b.mp4")
    page.get_by_label("Choose a match file").set_input_files(tmp_path / "theirs.mat")
    button(page, "Check").tap()
    expect(page.locator(".differences li")).to_contain_text(["Game 1, turn 3The file has"], timeout=LONG)
    link = page.locator(".differences a")
    assert float(link.get_attribute("href").rpartition("/t")[2]) == pytest.approx(OTHER.ends[2], abs=2)
    link.tap()
    expect(page.locator(".turns .turn").nth(2)).to_have_attribute("aria-current", "step")
    (listing,) = tapped.journal.matches()
    assert listing.source == "import" and tapped.journal.video_parts(listing.id)[0].path.exists()


def test_the_wrong_video_for_a_match_that_is_here_is_said_to_be_so(tapped, visit, folder):
    import_sheet(tapped.journal, ONE.sheet, "a.mat")
    page = visit(f"{tapped.url}#/video/1")
    page.get_by_label("Choose the video").set_input_files(folder / "b.mp4")
    button(page, "Check").tap()
    expect(page.locator(".recordings .trouble")).to_contain_text("This is the wrong video", timeout=LONG)
    assert len(tapped.journal.matches()) == 1 and not tapped.journal.filmed()


def test_a_board_that_is_not_found_gets_its_corners_by_hand(tapped, visit, folder, monkeypatch):
    monkeypatch.setattr(finding, "find", lambda *_: None)
    page = visit(f"{tapped.url}#/video")
    page.get_by_label("Choose files").set_input_files(folder / "b.mp4")
    button(page, "Transcribe").tap()
    button(page, "Set the corners").tap(timeout=LONG)
    expect(page.locator(".corner").first).to_be_visible()
    box, wanted = page.locator(".viewfinder").bounding_box(), list(map(float, OTHER.corners[10:].split(",")))
    for ring, x, y in zip(page.locator(".corner").all(), wanted[::2], wanted[1::2], strict=True):
        ring.hover()
        page.mouse.down()
        page.mouse.move(box["x"] + x / SIZE[0] * box["width"], box["y"] + y / SIZE[1] * box["height"])
        page.mouse.up()
    button(page, "Try again").tap()
    expect(page.get_by_role("link", name="Review it")).to_be_visible(timeout=LONG)
    assert entries(tapped.journal, 1) == OTHER.entries
