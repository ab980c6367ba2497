"""Starting and recovering, the list of matches, a player's page, and the overlay."""

import io
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from companion.control.commands import EnterRoll, Resign, StopClock
from companion.record import events as ev
from companion.record.analysis import Analysis, Mistake, Performance
from companion.record.files import parse_match
from companion.record.journal import Journal
from companion.record.journal.importing import import_sheet
from companion.record.seating import Seating
from companion.record.settings import Settings
from companion.rules import START, Cube, Move, position_id
from companion.sighting import sure_of
from companion.sim.players import Players
from companion.sources.source import Source
from companion.vision.problems import SENTENCES
from companion.web.server import PageServer
from tests.table.matches import EVENING, store
from tests.web.pages import COUNT_TONES, DESKTOP, MATCH, button, catch_up, enter, expect_no_small_text, filmed, tap
from tests.web.served import ServedTable

OBS = {"viewport": {"width": 800, "height": 730}}


def show(served, position, since=0):
    for tick in range(60):
        served.see(replace(sure_of(Seating().layout(position), since + tick / 5, since + 1), dice=()))


def fill_in(served, page):
    page.get_by_label("Dark checkers").last.fill("Ann")
    page.get_by_label("Light checkers").last.fill("Bo")
    with page.expect_response(lambda answer: '"length":7' in (answer.request.post_data or "")):
        page.get_by_role("radio", name="7").tap()
    assert served.journal.matches() == []


def test_what_was_typed_is_used_when_an_opening_throw_begins_the_match(served, visit):
    page, other = visit(served.url), visit(served.url)
    fill_in(served, page)
    served.seat(Players(1, MATCH))
    served.until(ev.Played)
    expect(other.locator(".scoreboard")).to_contain_text("To 7")
    expect(other.locator(".scoreboard .name")).to_have_text(["Ann", "Bo"])


def test_a_form_that_nobody_touches_shows_what_a_throw_will_begin(served, visit):
    page = visit(served.url)
    expect(button(page, "Play")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("radio", name="Money")).to_be_checked()
    assert served.table.snapshot.settings.money


def test_an_opening_tie_says_who_throws_next(tapped, visit):
    enter(tapped)
    page = visit(tapped.url)
    tap(page, "die", 4, 4)
    expect(page.locator(".toast")).to_contain_text("Both players throw one die again")


def test_in_a_silent_match_two_taps_play_the_higher_die_that_is_left(tapped, visit):
    enter(tapped, "31 8/5 6/5", settings=replace(MATCH, silent=True))
    tapped.do(EnterRoll((5, 3)))
    page = visit(f"{tapped.url}?as=player")
    for point, moves in ((24, "24/21"), (13, "24/21 13/8"), (6, "24/21 13/8")):  # 24/19 is blocked
        tap(page, "point", point, point)
        expect(page.locator(".drafted")).to_have_text(moves)
    button(page, "Take back").tap()
    button(page, "Take back").tap()
    tap(page, "point", 13, 13, 8, 8)
    expect(page.locator(".drafted")).to_have_text("13/8 8/5")


def test_a_wrong_set_up_is_shown_by_an_arrow_and_costs_nothing_typed(served, visit):
    page = visit(served.url)
    fill_in(served, page)
    show(served, START.moved([Move(6, 7)]))
    expect(page.locator(".arrow.mend")).to_have_count(1)
    expect(page.locator("main")).to_contain_text("wrong. Move one of Ann's checkers from the 7-point to the 6-point.")
    assert (served.table.snapshot.settings.players, served.table.snapshot.settings.length) == (("Ann", "Bo"), 7)


def test_starting_from_the_board_uses_what_was_typed(served, visit):
    page = visit(served.url)
    fill_in(served, page)
    show(served, START.moved([Move(24, 13), Move(24, 13), Move(8, 5), Move(6, 5), Move(13, 7), Move(8, 7)]))
    button(page, "Start from the board as it lies").tap()
    page.get_by_role("radio", name="Bo").tap()
    button(page, "Take the board").tap()
    expect(page.get_by_role("heading", name="Bo to throw")).to_be_visible()
    expect(page.locator(".scoreboard")).to_contain_text("To 7")


def test_with_the_camera_lost_it_chimes_once_and_play_is_tapped_in(served, visit):
    enter(served, "31 8/5 6/5")
    show(served, served.table.snapshot.view.position)
    page = visit(served.url, script="navigator.audioSession = { type: 'auto' }")
    page.evaluate(COUNT_TONES)
    button(page, "Tap for sound").tap()
    expect(button(page, "Tap for sound")).to_be_hidden()
    assert page.evaluate("navigator.audioSession.type") == "playback"  # else an iPhone set to silent stays so
    served.lose_camera()
    catch_up(page, served)
    tap(page, "die", 6, 5)
    expect(page.get_by_role("heading", name="Bo to play 6-5")).to_be_visible()
    tap(page, "point", 24, 13)
    button(page, "Done").tap()
    expect(page.locator(".turns .moves")).to_have_count(2)
    tap(page, "die", 2, 1)
    expect(page.get_by_role("heading", name="Ann to play 2-1")).to_be_visible()
    expect(page.locator(".turns .moves")).to_have_text(["24/13", "8/5 6/5"])
    assert page.evaluate("tones") == 3  # the notes of one chime


def test_when_a_film_ends_the_rest_is_tapped_in(served, visit):
    enter(served, "31 8/5 6/5")
    page = visit(served.url)
    expect(page.get_by_role("heading", name="Bo to throw")).to_be_visible()
    served.table.call(served.table.go_on_by_hand).result()
    tap(page, "die", 6, 5)
    tap(page, "point", 24, 13)
    button(page, "Done").tap()
    expect(page.locator(".turns .moves")).to_have_text(["24/13", "8/5 6/5"])


def won(journal, players, days=0, event="", pr=None):
    record = filmed("31 8/5 6/5", settings=Settings(players, 1, tags=(("Event", event),) if event else ()))
    record.add(ev.Resigned(1))
    id = store(journal, record, when=EVENING + timedelta(days))
    if pr:
        rated = tuple(
            Performance(name, 9, 9.0, 0.1, 0.0, 0.0, "Good", *one) for name, one in zip(players, pr, strict=True)
        )
        take = Mistake(1, 2, 1, "cube", None, "take", "pass", 0.3, position_id(START), cube=Cube(2, 0))
        journal.keep_analysis(id, record.match, Analysis(2, rated, (), (take,), gaps=1))


def test_matches_are_found_by_name_event_and_date_and_back_keeps_the_place(tapped, visit):
    for day in range(30):
        won(tapped.journal, ("Ann", "Bo"), day)
    won(tapped.journal, ("IŞIL", "İbrahim"), -400, "Spring Open")
    import_sheet(tapped.journal, parse_match(b"3 point match\nGame 1\nCy : 0     Di : 0\n1) 31: 8/5 6/5\n"), "old.mat")
    page = visit(f"{tapped.url}#/matches")
    for query, count in (("ışıl", 1), ("ibrahim spring", 1), ("2024-02-08", 1), ("8 february 2024", 1), ("zed", 0)):
        page.get_by_label("Search").fill(query)
        expect(page.locator(".match")).to_have_count(count)
    page.get_by_label("Search").fill("cy")
    expect(page.locator(".evenings h2")).to_have_text("No date")

    page.get_by_label("Search").fill("ann")
    button(page, "Earlier evenings").tap()
    row = "document.querySelectorAll('.match')[25]"  # found afresh each time, as the list may be drawn again
    expect(page.locator(".backlog")).to_be_visible()
    page.wait_for_function(f"() => {row}")
    page.evaluate(f"{row}.scrollIntoView({{block: 'center'}})")
    place = page.evaluate(f"{row}.getBoundingClientRect().y")
    page.locator(".match").nth(25).tap()
    expect(page.locator(".step")).to_be_visible()
    page.go_back()
    expect(page.locator(".match").nth(25)).to_be_in_viewport()
    assert page.evaluate(f"{row}.getBoundingClientRect().y") == pytest.approx(place, abs=2)
    assert page.get_by_label("Search").input_value() == "ann"


def test_players_are_found_by_name(tapped, visit):
    won(tapped.journal, ("Ann", "Bo"))
    won(tapped.journal, ("IŞIL", "İbrahim"))
    page = visit(f"{tapped.url}#/players")
    for query, names in (("ışıl", ["IŞIL"]), ("IBRA", ["İbrahim"]), ("zed", [])):
        page.get_by_label("Search").fill(query)
        expect(page.locator("tbody th")).to_have_text(names)


def test_a_watcher_is_told_of_the_tournaments_delay_and_sees_nothing_sooner(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    with PageServer(tapped.table, port=0, watcher_delay=lambda: 1800) as server:
        page = visit(f"{server.url}?as=watcher")
        expect(page.locator("#troubles")).to_contain_text("a delay of 30:00")
        expect(page.locator("body")).not_to_contain_text("Ann")


def test_a_players_page_has_the_trend_and_each_head_to_head(tapped, visit):
    won(tapped.journal, ("A/B+ %", "Bo"), 0, pr=((10.0, 100), (5.0, 90)))
    won(tapped.journal, ("bo", "A/B+ %"), 1, pr=((7.0, 90), (4.0, 200)))
    won(tapped.journal, ("A/B+ %", "Cy"), 2)
    page = visit(f"{tapped.url}#/matches/1", **DESKTOP)
    expect(page.locator(".analysis .trouble")).to_contain_text("Plays are missing in 1 place")
    page.locator(".mistake").click()
    expect(page.locator(".board .cube")).to_have_text("4")  # on offer, from 2
    page.get_by_role("link", name="A/B+ %").click()
    expect(page.locator(".figures dd")).to_have_text(["2–1", "6.0"])
    expect(page.get_by_role("img", name="PR: 10.0, 4.0")).to_be_visible()
    expect(page.locator("tbody tr > *")).to_have_text(["bo", "2", "1–1", "6.0", "Cy", "1", "1–0", "–"])


def test_the_overlay_fits_long_names_and_tells_who_won(tapped, visit):
    names = ("Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh", "عبد الرحمن بن محمد بن عبد الله آل الشيخ الدمشقي")
    enter(tapped, "31 8/5 6/5", settings=Settings(names, 5))
    tapped.do(Resign(0, 2))
    whole = """() => [...document.querySelectorAll(".fitted")].every((box) =>
        box.firstChild.offsetHeight <= box.clientHeight && box.firstChild.scrollWidth <= box.clientWidth + 1)"""
    for query in ("", "?board=off"):
        page = visit(f"{tapped.url}overlay{query}", **OBS)
        expect(page.locator(".strip > .label")).to_contain_text(f"{names[1]} wins 2 points by resignation")
        assert page.evaluate(whole)
        expect_no_small_text(page)
        assert page.locator(".overlay").bounding_box()["height"] <= 730


def test_the_overlay_shows_no_score_until_an_old_match_goes_on(tmp_path, visit):
    record = filmed("31 8/5 6/5")
    record.add(ev.Resigned(0, 2))
    with Journal(tmp_path) as journal:
        store(journal, record)  # of an evening long ago, so it is only offered
    with ServedTable(tmp_path, Source()) as served:
        page = visit(f"{served.url}overlay", **OBS)
        expect(page.locator(".plate b")).to_have_text(["–", "–"])
        served.table.resume().result()
        expect(page.locator(".plate b")).to_have_text(["0", "2"])


def test_the_overlay_never_runs_live_for_a_delay_that_it_cannot_read(tapped, visit):
    page = visit(f"{tapped.url}overlay?delay=x", **OBS)
    values = [f"?delay={delay}" for delay in ("30s", "-5", "3601", "", "1,5", "0&delay=30")]
    for query in (*values, "?Delay=30", "?turned?delay=30", "?board=off?delay=30", "?dealy=30", "?30", "#delay=30"):
        page.goto(f"{tapped.url}overlay{query}")
        expect(page.get_by_role("alert")).to_contain_text("cannot be read")
        assert tapped.server.viewers == 0
    assert page.goto(f"{tapped.url}overlay&delay=30").status == 404
    with page.expect_response("**/stream?*delay=3600*") as stream:
        page.goto(f"{tapped.url}overlay?turned&board=off&delay=3600")
    assert stream.value.ok


def test_players_are_told_while_the_picture_is_too_poor_and_watchers_are_not(served, visit, monkeypatch):
    enter(served, "31 8/5 6/5")
    player, watcher = visit(served.url), visit(f"{served.url}?as=watcher")
    monkeypatch.setattr(served.source, "flaws", lambda: (SENTENCES["dark"],))
    expect(player.locator(".trouble")).to_have_text(SENTENCES["dark"])
    served.do(EnterRoll((4, 2)))
    expect(watcher.locator(".moment")).to_contain_text("4-2")
    expect(watcher.locator(".trouble")).to_have_count(0)
    monkeypatch.setattr(served.source, "flaws", tuple)
    expect(player.locator(".trouble")).to_have_count(0)


@pytest.mark.parametrize("screen", ["", "clock"])
def test_an_accent_on_a_capital_is_not_cut_off(tapped, visit, screen):
    enter(tapped, "31 8/5 6/5", settings=replace(MATCH, players=("İda", "Åsa"), clock=True))
    tapped.do(StopClock())
    page = visit(f"{tapped.url}#/{screen}")
    expect(page.locator(".half .name").last).to_be_visible()

    def picture():
        return np.asarray(Image.open(io.BytesIO(page.screenshot(animations="disabled"))), int)

    clipped = picture()
    page.locator(".name, .moment h2").evaluate_all("all => all.forEach((one) => (one.style.overflow = 'visible'))")
    assert abs(picture() - clipped).max() < 30  # a letter differs from its ground by over 100
