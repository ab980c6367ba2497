"""The page in Chromium, against the real server and the simulated players."""

import re
import time
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from companion.control.commands import EndMatch, EnterPlay, EnterRoll, Resign, StartMatch
from companion.devices.camera import FakeCamera, Frame
from companion.record import events as ev
from companion.record.files import read_match
from companion.record.gnubg import find_gnubg
from companion.record.journal import Journal
from companion.record.seating import HOMES, Seating
from companion.record.settings import Settings
from companion.rules import START
from companion.sighting import sure_of
from companion.sim.camera import SimCamera
from companion.sim.players import Players
from companion.sim.scene import Scene
from companion.sources.camera import CameraSource
from companion.sources.source import Source
from companion.views.questions import option_label
from companion.views.roles import Role
from companion.views.words import describe
from companion.vision.watcher import Watcher
from tests.standins.waiting import eventually
from tests.table.matches import store
from tests.web.pages import COUNT_TONES, DESKTOP, button, catch_up, filmed, tap
from tests.web.served import ServedTable

MATCH = Settings(("Ann", "Bo"), 5)
DRAWN_PLACES = """() => {
    const middle = (element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return [Math.round(x + width / 2), Math.round(y + height / 2)];
    };
    const points = [...document.querySelectorAll(".point-a, .point-b")].map(middle);
    points.sort((a, b) => a[1] - b[1] || a[0] - b[0]);
    const counts = points.map(() => 0);
    for (const checker of document.querySelectorAll(".board .checker")) {
        const [x, y] = middle(checker);
        const distances = points.map(([px, py]) => Math.hypot(px - x, py - y));
        counts[distances.indexOf(Math.min(...distances))] += checker.matches(".light") ? 1 : -1;
    }
    return counts;
}"""


def begin(served, settings=MATCH, **script):
    served.do(StartMatch(settings))
    served.seat(Players(1, settings, script={turn: incident for incident, turn in script.items()}))


def test_a_newcomer_sets_up_and_plays(served, visit, monkeypatch):
    told_time = []
    monkeypatch.setattr(served.table, "offer_time", lambda unix, _: told_time.append(unix))
    page = visit(served.url)
    expect(page.get_by_alt_text("What the camera sees")).to_be_visible()
    page.get_by_label("Dark checkers").last.fill("<img src=x onerror=boom()>")
    page.get_by_label("Light checkers").last.fill("Zoë")
    page.get_by_role("radio", name="7").tap()
    button(page, "Play").tap()
    expect(page.locator(".scoreboard .name")).to_have_text(["<img src=x onerror=boom()>", "Zoë"])
    assert served.table.snapshot.settings.length == 7
    assert eventually(lambda: told_time)[0] == pytest.approx(time.time(), abs=3600)

    served.seat(Players(1, MATCH))
    served.until(ev.Played)
    expect(page.locator(".turns li")).to_contain_text(served.table.snapshot.match.game.turns[0].text)
    served.source.lost = "The camera was unplugged."
    expect(page.locator("#status")).to_have_text("Camera lost")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    served.do(EndMatch())
    button(page, "Rematch").tap()
    expect(page.locator(".turns li")).to_have_count(0)
    assert served.table.snapshot.live
    assert served.table.snapshot.settings.players[1] == "Zoë"


def test_the_fit_is_drawn_and_a_corner_moves_by_pointer_and_by_keyboard(tmp_path, visit):
    lens = SimCamera(1, size=(1280, 720), plain=True)
    picture = lens.draw(Scene(Seating().layout(START)))
    placed = []

    class Watched(Watcher):
        def set_corners(self, corners):
            placed.append(corners)
            super().set_corners(corners)

    camera = FakeCamera(Frame(picture, tick / 10) for tick in range(10**6))
    with ServedTable(tmp_path, CameraSource(camera, Watched(corners=lens.corners))) as served:
        page = visit(served.url, **DESKTOP)
        expect(page.locator(".outline")).to_have_attribute("d", re.compile("^M.+L"))
        scale = 1280 / page.locator(".viewfinder").bounding_box()["width"]
        box = page.get_by_role("button", name="Corner 1").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        before = served.source.watcher.corners[0]
        with page.expect_response("**/corners*"):
            page.mouse.move(x, y)
            page.mouse.down()
            page.mouse.move(x + 10, y + 6)
            page.mouse.up()
        assert placed[-1][0] == pytest.approx((before[0] + 10 * scale, before[1] + 6 * scale), abs=3)
        before = served.source.watcher.corners[2]
        with page.expect_response("**/corners*"):
            page.get_by_role("button", name="Corner 3").press("Shift+ArrowLeft")
        assert placed[-1][2][0] < before[0] - 20
        button(page, "Keep this fit").click()
        expect(page.locator(".toast")).to_contain_text("kept")
        assert list(tmp_path.rglob("default*"))


def test_rings_are_dragged_one_by_one_to_a_board_that_was_not_found_and_done_keeps_them(tmp_path, visit):
    lens = SimCamera(1, size=(1280, 720), plain=True)
    picture = lens.draw(Scene(Seating().layout(START)))

    class Helpless(Watcher):
        def _search(self, frame, t):
            if self._given:
                super()._search(frame, t)

    def frames():
        for tick in range(10**6):
            time.sleep(0.1)
            yield Frame(picture, tick / 10)

    with ServedTable(tmp_path, CameraSource(FakeCamera(frames()), Helpless())) as served:
        page = visit(f"{served.url}#/camera", **DESKTOP)
        expect(page.locator(".verdict")).to_contain_text("No board found yet")
        expect(button(page, "Keep this fit")).to_be_disabled()
        frame = page.locator(".viewfinder").bounding_box()
        crossed = (0, (1200, 400))
        for corner, (x, y) in (crossed, *enumerate(lens.corners)):
            page.get_by_role("button", name=f"Corner {corner + 1}").hover()
            page.mouse.down()
            page.mouse.move(frame["x"] + x * frame["width"] / 1280, frame["y"] + y * frame["height"] / 720, steps=3)
            page.mouse.up()
        expect(button(page, "Keep this fit")).to_be_enabled()
        button(page, "Done").click()
        expect(page.get_by_role("heading", name="A new match")).to_be_visible()
        assert np.allclose(served.source.watcher.corners, lens.corners, atol=12)
        assert list(tmp_path.rglob("default*"))


def test_an_older_iphone_works_and_a_still_older_one_is_told(tapped, visit):
    page = visit(tapped.url, script="delete AbortSignal.timeout; delete window.OffscreenCanvas")
    expect(page.get_by_text("too old")).to_be_hidden()
    button(page, "Play").tap()
    expect(page.get_by_role("group", name="Dice")).to_be_visible()
    page = visit(tapped.url, script="delete Array.prototype.findLast")
    for place in ("", "camera", "overlay"):
        page.goto(tapped.url + place)
        expect(page.get_by_role("alert")).to_have_text(re.compile("too old.*iOS 15.4"))


def test_a_void_throw_and_an_illegal_play_are_called_and_put_right(served, visit):
    begin(served, cock=2, illegal=4)
    page = visit(served.url)
    page.evaluate(COUNT_TONES)
    button(page, "Tap for sound").tap()
    expect(button(page, "Tap for sound")).to_be_hidden()
    alarm = page.locator(".alarm")

    served.until(ev.ThrowRejected)
    expect(alarm).to_contain_text(re.compile("Void throw.*cocked"))
    expect(alarm).to_be_in_viewport(ratio=1)
    assert page.evaluate("tones") == 2
    served.until(ev.Played)
    expect(alarm).to_have_count(0)

    call = served.until(ev.IllegalPlay)
    expect(alarm).to_contain_text(f"Illegal play{describe(call, served.table.snapshot.match)}")
    expect(page.locator(".arrow.mend")).to_have_count(len(call.mend))
    assert page.evaluate("tones") == 5
    assert not isinstance(served.until(ev.Played), ev.IllegalStood)
    expect(alarm).to_have_count(0)
    expect(page.locator(".turns li")).to_have_count(4)
    expect(page.locator(".turns .tag")).to_have_text("Mended")


def test_an_illegal_play_is_let_stand_then_corrected_in_the_review(served, visit):
    begin(served, illegal=3)
    page = visit(served.url, **DESKTOP)
    call = served.until(ev.IllegalPlay)
    reason = describe(call, served.table.snapshot.match)
    button(page, "Let it stand").click()
    expect(page.locator(".turns .tag")).to_have_text("Illegal")

    page.goto(f"{served.url}#/matches/1")
    button(page, "Next marked play").click()
    expect(page.locator(".step")).to_contain_text(reason)
    expect(page.get_by_alt_text("What the camera saw")).to_have_js_property("naturalWidth", 160)
    page.keyboard.press("ArrowRight")
    button(page, "Correct this turn").click()
    page.get_by_label("Moves").fill("24/1")
    button(page, "Save").click()
    expect(page.locator("dialog .refusal")).not_to_be_empty()
    page.get_by_label("Moves").fill(reason.rpartition(": ")[2].rstrip("."))
    page.keyboard.press("Enter")
    expect(page.locator(".step .tag")).to_have_text("Corrected")
    assert not served.table.snapshot.match.game.turns[-1].illegal


def test_the_board_lies_as_the_real_one_does(served, visit):
    page = visit(f"{served.url}?as=watcher")
    for look, home in enumerate(HOMES):
        layout = Seating(0, home).layout(START)
        for tick in range(20):
            served.source.push(replace(sure_of(layout, 4 * look + tick / 5, look), dice=()))
        for _ in range(300):
            if (drawn := tuple(page.evaluate(DRAWN_PLACES))) == layout.places:
                break
            page.wait_for_timeout(100)
        assert drawn == layout.places


def test_a_question_is_one_tap_beside_its_picture(served, visit):
    begin(served, resign=9)
    page = visit(served.url)
    question = served.until(ev.Question)
    card = page.get_by_role("group", name="Question")
    expect(card).to_contain_text(describe(question, served.table.snapshot.match))
    expect(card.get_by_alt_text("What the camera saw")).to_have_js_property("naturalWidth", 160)
    button(card, option_label(question.options[1], MATCH.players)).tap()
    expect(card).to_have_count(0)
    meant = question.options[1].event
    assert served.table.snapshot.match.score[1 - meant.player] == meant.value
    expect(page.locator(".result")).to_have_text(f"{MATCH.players[1 - meant.player]} wins 2 points by resignation")


def test_the_menu_holds_the_referees_other_commands(served, visit):
    begin(served)
    served.until(ev.Played)
    page = visit(served.url)

    def tell(*names, heard):
        before = len(served.events)
        catch_up(page, served)
        with page.expect_response("**/commands*") as answer:
            for name in ("More", *names):
                button(page.get_by_role("dialog") if name != "More" else page, name).tap()
        assert answer.value.ok, answer.value.text()
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert heard in [event.type for event in served.events[before:]]

    tell("Enter a cube action", "Enter it", heard="double")
    tell("Enter a cube action", "Enter it", heard="take")
    expect(page.locator(".board .cube")).to_have_text("2")
    tell("Enter a roll", "6", "5", heard="roll")
    tell("Void the throw", heard="throw_rejected")
    tell("Take the board as seen", "Take the board", heard="board_taken")
    tell("Swap colours", heard=ev.Swapped.type)
    tell("Pause", heard="pause")
    tell("Go on", heard="pause")
    for name in ("More", "Names and settings", "Save"):
        button(page, name).tap()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert served.events[-1].type == "pause"  # nothing was touched, so nothing was sent
    tell("End the match", "End it", heard="match_end")


def test_a_match_is_logged_by_touch_resigned_and_downloaded(tapped, visit):
    tapped.do(StartMatch(Settings(("Ann", "Bo"), 3)))
    page = visit(tapped.url)

    tap(page, "die", 3, 1)
    tap(page, "point", 8, 5, 6, 6)
    button(page, "Done").tap()
    button(page, "Double").tap()
    button(page, "Take").tap()
    tap(page, "die", 6, 2)
    tap(page, "point", 13, 10)
    button(page, "Done").tap()
    expect(page.get_by_role("dialog")).to_contain_text("not legal")
    button(page, "Change it").tap()
    button(page, "Take back").tap()
    tap(page, "point", 13, 5)
    button(page, "Done").tap()
    expect(page.locator(".turns .moves")).to_have_text(["13/5", "Takes", "Doubles to 2", "8/5 6/5"])

    button(page, "Resign").tap()
    page.get_by_role("radio", name="Bo").tap()
    page.get_by_role("radio", name="Gammon", exact=True).tap()
    button(page, "Resign the game").tap()
    expect(page.get_by_role("heading", name="Ann wins 4–0")).to_be_visible()
    button(page, "Download").tap()
    with page.expect_download() as download:
        page.get_by_role("button", name="For eXtreme Gammon").tap()
    assert download.value.suggested_filename.endswith(".mat")
    sheet = read_match(download.value.path())
    assert (sheet.players, sheet.final_score) == (("Ann", "Bo"), (4, 0))

    page.get_by_role("link", name="Matches").tap()
    button(page, "Download all").tap()
    with page.expect_download() as download:
        page.get_by_role("button", name="For GNU Backgammon").tap()
    assert download.value.suggested_filename.endswith(".zip")


def test_a_turn_is_logged_by_keyboard_alone(tapped, visit):
    tapped.do(StartMatch(MATCH))
    page = visit(tapped.url, **DESKTOP)
    expect(page.get_by_role("group", name="Dice")).to_be_visible()
    page.keyboard.type("65")
    expect(page.get_by_role("heading", name="Ann to play 6-5")).to_be_visible()

    def tab_to(name):
        for _ in range(30):
            if page.evaluate("(e = document.activeElement, e.ariaLabel ?? e.textContent)").startswith(name):
                return
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    tab_to("Bar")
    for key in ("ArrowRight", "Enter", *["ArrowRight"] * 11, "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".drafted")).to_have_text("24/13")
    tab_to("Done")
    page.keyboard.press("Enter")
    expect(page.locator(".turns .moves")).to_have_text("24/13")
    tab_to("Undo")
    page.keyboard.press("Enter")
    expect(page.locator(".turns .moves")).to_have_count(0)


def test_a_page_that_lost_the_table_says_so_and_catches_up(served, visit):
    begin(served)
    page = visit(served.url)
    served.until(ev.Played)
    expect(page.locator(".turns li")).to_have_count(1)
    served.server.close()
    expect(page.locator("#status")).to_have_text("Reconnecting")
    served.until(ev.Played)
    served.until(ev.Played)
    served.reopen()
    expect(page.locator(".turns li")).to_have_count(3)
    expect(page.locator("#status")).not_to_have_text("Reconnecting")


def test_an_open_match_is_resumed_with_one_tap(tmp_path, visit):
    with Journal(tmp_path) as journal:
        store(journal, filmed("31 8/5 6/5"))  # of an evening long ago
    with ServedTable(tmp_path, Source()) as served:
        page = visit(served.url)
        page.get_by_role("button", name="Resume").tap()
        expect(page.locator(".turns .moves")).to_have_text("8/5 6/5")


def test_in_silent_mode_neither_a_player_nor_the_overlay_is_told(served, visit):
    begin(served, Settings(("Ann", "Bo"), 5, silent=True), illegal=3)
    served.until(ev.IllegalPlay)
    screen, page = visit(served.url), visit(served.address(Role.director))
    expect(page.locator(".alarm")).to_be_visible()
    expect(button(screen, "Undo")).to_be_visible()
    expect(screen.locator(".alarm, .unseen-alerts button")).to_have_count(0)
    page.goto(f"{served.url}overlay")
    expect(page.locator(".plate .name")).to_have_text(["Ann", "Bo"])
    expect(page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(page.locator("body")).not_to_contain_text("Illegal")
    page.goto(served.address(Role.player))
    expect(button(page, "Undo")).to_be_visible()
    expect(page.locator(".alarm, .arrow.mend")).to_have_count(0)


@pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
def test_a_finished_match_is_analysed(tapped, visit):
    tapped.do(StartMatch(Settings(("Ann", "Bo"), 1)), EnterRoll((3, 1)), EnterPlay("6/3 6/5"))
    tapped.do(EnterRoll((6, 1)), EnterPlay("13/7 8/7"), Resign(0))
    page = visit(f"{tapped.url}#/matches/1", **DESKTOP)
    button(page, "Analyse").click()
    expect(page.locator(".ratings dd")).to_have_count(4, timeout=120_000)
    expect(page.get_by_role("img", name="Chance of winning")).to_be_visible()
    page.locator(".mistake").first.click()
    expect(page.locator(".verdict-play")).to_have_text(["6/5 6/3", "8/5 6/5"])
    expect(page.locator(".arrow.mend")).to_have_count(2)


def test_tavla_is_one_tap(tapped, visit):
    page = visit(tapped.url)
    page.get_by_role("radio", name="Tavla").check()
    button(page, "Play").press("Enter")
    expect(page.locator(".play")).to_be_visible()
    settings = tapped.table.snapshot.settings
    assert (settings.cube, settings.opening, settings.backgammons, settings.hit_and_run) == (
        False,
        "afresh",
        False,
        False,
    )
