"""Checking and repairing a match in the review."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.control.commands import Accept, Delete, EndMatch, EnterCube, EnterPlay, EnterRoll, Resign, StartMatch
from companion.record import events as ev
from companion.record.analysis import Analysis, Mistake, Performance
from companion.record.files import parse_match, write_mat
from companion.record.seating import Seating
from companion.rules import START, position_id
from companion.table.review import amend
from tests.referee.tables import Table, misread
from tests.standins.waiting import eventually
from tests.table.matches import store
from tests.web.pages import DESKTOP, MATCH, SLOW_NETWORK, button, enter, expect_no_sheet, expect_no_small_text, filmed

OPENING = ("65 24/13", "21 13/11 6/5", "21 24/23 13/11", "43 13/9 13/10", "21 23/21 6/5")


def review(served, visit, record, source="video", **device):
    id = store(served.journal, record, source)
    page = visit(f"{served.url}#/matches/{id}", **device)
    expect(page.locator(".step")).to_be_visible()
    return page


def listed(page):
    return page.locator(".turns .moves")


def test_a_correction_keeps_the_later_plays_and_shows_on_the_other_phone(tapped, visit):
    enter(tapped, "51 8/2", "63 13/7 6/3", "65 13/7 8/3")
    page, other = visit(tapped.url), visit(f"{tapped.url}#/matches/1")
    page.get_by_role("button", name="8/2").tap()
    page.get_by_label("Moves").fill("8/7 8/3")
    tapped.do(EnterRoll((2, 1)), EnterPlay("13/10"))  # play goes on meanwhile
    button(page, "Save").tap()
    expect(listed(other)).to_have_text(["8/7 8/3", "13/7 6/3", "13/7 8/3", "13/10"])
    other.get_by_role("button", name="Changes").tap()
    other.get_by_role("button", name="Undo: Game 1").tap()
    expect(listed(page).last).to_have_text("8/2")


@pytest.mark.parametrize("past", [False, True])
def test_one_correction_heals_what_the_camera_followed_and_is_shown_first(served, visit, past):
    served.do(StartMatch(MATCH))
    board = Table()
    board.referee = served
    board.show()
    board.turn(0, 31, "8/5 6/5")
    board.turn(1, 42, "8/4 6/4")
    misread(board, (24, 1, 2, 0.1), (18, 1, 0, 0.1), (8, 3, 2, 0.1), (2, 0, 1, 0.1))
    board.turn(0, 65, "24/18 13/8")
    wrong = served.table.snapshot.match.game.turns[-1].number
    served.do(Accept(wrong))
    board.distort = lambda sighting: sighting
    for turn in ((1, 21, "13/10"), (0, 41, "18/13"), (1, 52, "13/8 6/4")):
        board.turn(*turn)
    if past:
        served.do(EndMatch(), StartMatch(MATCH))
    page = visit(f"{served.url}#/matches/1/{wrong}", **DESKTOP)
    expect(page.locator(".step h2")).to_have_text("13/2")
    before = listed(page).all_text_contents()
    page.keyboard.press("e")
    expect(page.locator("dialog .arrow.mend")).to_have_count(2)  # the play as it is written
    page.keyboard.type("24/18 13/8")
    expect(page.locator("dialog .arrow.mend")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator(".effects")).to_contain_text("A gap is closed.")
    assert served.journal.match(1).game.turns[2].text == "13/2"
    page.keyboard.press("Enter")
    expect(listed(page)).to_have_text(["8/5 6/5", "8/4 6/4", "24/18 13/8", "13/10", "18/13", "13/8 6/4"])
    expect(page.get_by_role("button", name="To check")).to_have_text("To check")
    expect_no_sheet(page)
    page.keyboard.press("u")
    button(page, "Save it").press("Enter")
    expect(listed(page)).to_have_text(before)


def test_what_needs_a_look_is_worked_through_by_keyboard_alone(tapped, visit):
    record = filmed(*OPENING, inferred=(0, 2))
    record.add(ev.Question((ev.Option(record.events[9]), ev.Option(ev.Doubled(1))), 9))
    page = review(tapped, visit, record, **DESKTOP)
    step, to_check = page.locator(".step"), page.get_by_role("button", name="To check")
    expect(to_check).to_have_text("To check3")
    expect(step).to_contain_text("1:00 in final.mp4")
    page.keyboard.press("1")
    expect(step).to_contain_text("24/23 13/11")
    page.keyboard.press("e")
    page.keyboard.type("21 13/10\n")
    expect(page.get_by_role("dialog")).to_contain_text("Ann's 2-1: 23/21 6/5 no longer fits")
    assert not tapped.journal.match(1).game.turns[2].corrected
    page.keyboard.press("Enter")
    expect(step.locator(".tag")).to_have_text("Corrected")
    expect_no_sheet(page)
    page.keyboard.press("n")
    expect(step).to_contain_text("What did Bo do?")
    page.keyboard.press("1")
    expect(step.locator(".tag")).to_have_text("Conflict")
    assert "Illegal" not in write_mat(tapped.journal.sheet(1))
    expect(step.locator(".choice").first).to_contain_text("3-1: 24/21 6/5")  # it leads to the board as it was seen
    page.keyboard.press("1")
    expect(page.locator(".toast")).to_have_text("Nothing is left to check.")
    expect(to_check).to_have_text("To check")
    for left in (1, 2):
        page.keyboard.press("u")
        expect(page.get_by_role("dialog").or_(page.get_by_text("Undone."))).to_be_visible()
        if left == 1:
            page.keyboard.press("Enter")
        expect(to_check).to_have_text(f"To check{left}")
        expect_no_sheet(page)


def test_a_choice_goes_on_to_the_next_check_though_its_reload_is_overtaken(tapped, visit):
    page = review(tapped, visit, filmed(*OPENING, inferred=(0, 2)), script=SLOW_NETWORK, **DESKTOP)
    held, holding = [], True
    page.route("**/api/matches/1*", lambda route: held.append(route) if holding else route.continue_())
    page.evaluate("deafen()")
    with page.expect_request("**/api/matches/1*"):
        page.keyboard.press("1")
    with page.expect_request("**/api/matches/1*"):
        eventually(lambda: page.evaluate("hear(), deafen(), true") and len(held) > 1)
    holding = False
    for route in held:
        with page.expect_response("**/api/matches/1*"):
            route.continue_()
    expect(page.locator(".step")).to_contain_text("24/23 13/11")


def test_turns_are_added_and_taken_out(tapped, visit):
    page = review(tapped, visit, filmed("31 8/5 6/5", "42 8/4 6/4"))
    button(page, "Add after").tap()
    page.get_by_role("radio", name="Double").tap()
    button(page, "Save").tap()
    button(page, "Save it").tap()
    expect(page.locator(".step")).to_contain_text("Doubles to 2")
    button(page, "Next play").tap()
    button(page, "The double was taken").tap()
    expect(listed(page)).to_have_text(["8/5 6/5", "Doubles to 2", "Takes", "8/4 6/4"])
    page.get_by_role("button", name="Doubles to 2").tap()
    button(page, "Take out").tap()
    expect(page.locator(".effects")).to_have_text("Ann's “Takes” is taken out.")
    button(page, "Save it").tap()
    expect(listed(page)).to_have_text(["8/5 6/5", "8/4 6/4"])


def test_a_finished_match_loses_its_result_only_after_a_warning_and_gets_another(tapped, visit):
    record = filmed("31 8/5 6/5")
    for event in (ev.Doubled(1), ev.Passed(0), ev.GameStarted(Seating()), ev.Resigned(1, 3, points=5)):
        record.add(event)
    page = review(tapped, visit, record, **DESKTOP)
    page.get_by_role("button", name="Passes").click()
    button(page, "Correct this turn").click()
    page.get_by_role("radio", name="Take").click()
    button(page, "Save").click()
    expect(page.locator(".effects li").first).to_have_text("Game 1 loses its result (Bo wins 1 point).")
    button(page, "Cancel").click()
    assert tapped.journal.listing(1).score == (5, 1)
    page.keyboard.press("e")
    page.get_by_role("radio", name="Take").click()
    button(page, "Save").click()
    button(page, "Save it").click()
    page.get_by_role("button", name="No result").click()
    page.get_by_role("button", name="Ann resigned a gammon").click()
    button(page, "Save it").click()
    expect(page.locator(".turns .result").first).to_have_text("Bo wins 4 points by resignation")

    button(page, "This match").click()
    button(page, "Swap colours in game 1").click()
    expect(page.locator(".effects")).to_contain_text("Game 1: Ann wins 4 points (before: Bo wins 4 points).")
    button(page, "Cancel").click()


def test_the_header_of_a_finished_match_is_changed_and_its_id_is_not(tapped, visit):
    record = filmed("31 8/5 6/5")
    record.add(ev.Resigned(1, 3, points=5))
    page = review(tapped, visit, record)
    id = tapped.journal.sheet(1).tag("Match ID")
    button(page, "This match").tap()
    button(page, "Names, length and header").tap()
    page.get_by_label("First player").fill("Işıl")
    page.get_by_role("radio", name="3", exact=True).tap()
    page.get_by_text("Event and header").tap()
    page.get_by_label("Event", exact=True).fill("Spring Open")
    page.get_by_label("Date").fill("2024-05-06")
    button(page, "Save").tap()
    expect(page.locator(".scoreboard .name")).to_have_text(["Işıl", "Bo"])
    sheet = parse_match(tapped.journal.exported(1).read_bytes())
    assert (sheet.players[0], sheet.length) == ("Işıl", 3)
    assert dict(sheet.tags) == {"Match ID": id, "Event": "Spring Open", "EventDate": "2024.05.06"}


def test_two_reviewers_do_not_add_the_same_turn_twice(tapped, visit):
    quick = review(tapped, visit, filmed("31 8/5 6/5"))
    slow = visit(quick.url, script=SLOW_NETWORK)
    for page in (slow, quick):
        button(page, "Add after").tap()
        page.get_by_label("Moves").fill("42 8/4 6/4")
    slow.evaluate("deafen()")
    button(quick, "Save").tap()
    expect(listed(quick)).to_have_count(2)
    button(slow, "Save").tap()
    expect(slow.locator("dialog .refusal")).to_contain_text("just changed")
    assert len(tapped.journal.match(1).game.turns) == 2


def test_a_step_has_its_pictures_and_no_label_is_under_12_pixels(tapped, visit):
    id = store(tapped.journal, filmed(*OPENING, inferred=(1,)), "video")
    for number in range(2, 12):
        tapped.journal.keep_evidence(
            id, number, cv2.imencode(".jpg", np.zeros((90, 100 + number), np.uint8))[1].tobytes()
        )
    page = visit(f"{tapped.url}#/matches/1/5")
    for caption, number in (("Before the throw", 3), ("The throw", 4), ("After the play", 5)):
        expect(page.get_by_alt_text(caption, exact=True)).to_have_js_property("naturalWidth", 100 + number)
    expect_no_small_text(page)
    button(page, "Correct this turn").tap()
    expect_no_small_text(page)
    enter(tapped, "31 8/5 6/5")
    for screen, ready in (("", ".turns li"), ("setup", "form"), ("matches", ".match"), ("players/Ann", ".match")):
        page.goto(f"{tapped.url}#/{screen}")
        expect(page.locator(f"main {ready}").first).to_be_visible()
        expect_no_small_text(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_address_follows_the_step_and_the_step_the_address(tapped, visit):
    page = review(tapped, visit, filmed(*OPENING))
    button(page, "Next play").tap()
    page.wait_for_url(f"**/#/matches/1/{tapped.journal.match(1).game.turns[1].number}")
    page.reload()
    expect(page.locator(".step h2")).to_have_text("13/11 6/5")
    page.goto(f"{tapped.url}#/matches/1/{tapped.journal.match(1).game.turns[0].number}")
    expect(page.locator(".step h2")).to_have_text("24/13")


def test_a_link_wins_over_an_address_that_was_about_to_be_written(tapped, visit):
    page = review(tapped, visit, filmed(*OPENING))
    expect(page.locator(".step h2")).to_have_text("24/13")
    script = """(address) => {
      const [due, later] = [[], setTimeout];
      window.setTimeout = (work) => due.push(work);
      document.querySelector(".turns .turn").click();
      window.setTimeout = later;
      location.hash = address;
      due.forEach((work) => work());
    }"""
    page.evaluate(script, f"#/matches/1/{tapped.journal.match(1).game.turns[1].number}")
    expect(page.locator(".step h2")).to_have_text("13/11 6/5")


def test_a_game_is_removed_and_brought_back(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    tapped.do(Resign(1), EnterRoll((4, 2)), EnterPlay("8/4 6/4"))
    page = visit(f"{tapped.url}#/matches/1")
    for name in ("This match", "Remove game 1", "Save it"):
        button(page, name).tap()
    expect(listed(page)).to_have_text(["8/4 6/4"])
    assert tapped.table.snapshot.match.score == (0, 0)
    for name in ("Undo", "Save it"):
        button(page, name).tap()
    expect(listed(page)).to_have_count(3)
    assert tapped.table.snapshot.match.score == (1, 0)


def test_a_conflict_is_told_before_a_download_and_a_rating(tapped, visit):
    page = review(tapped, visit, filmed(*OPENING))
    amend(tapped.journal, 1, Delete(tapped.journal.match(1).game.turns[1].number))
    expect(page.locator(".analysis .trouble")).to_contain_text("not been settled")
    expect(page.locator(".turns .tag.conflict")).to_have_count(1)
    expect(page.get_by_role("button", name="To check")).to_have_text("To check1")
    for name in ("This match", "Download"):
        button(page, name).tap()
    expect(page.locator("dialog .trouble")).to_contain_text("not been settled")
    with page.expect_download() as download:
        page.get_by_role("button", name="For GNU Backgammon").tap()
    assert download.value.suggested_filename.endswith(".sgf")


def test_a_slow_report_of_the_analysis_does_not_replace_a_newer_one(tapped, visit):
    page, held = review(tapped, visit, filmed(*OPENING)), []
    expect(button(page, "Analyse")).to_be_visible()
    page.route("**/analysis?*", lambda route: held.append((route, route.fetch())), times=1)
    page.evaluate("dispatchEvent(new Event('online'))")
    route, old = eventually(lambda: page.evaluate("true") and held)[0]
    amend(tapped.journal, 1, Delete(tapped.journal.match(1).game.turns[1].number))
    expect(page.locator(".analysis .trouble")).to_be_visible()
    with page.expect_request_finished(lambda request: request == route.request):
        route.fulfill(response=old)
    page.evaluate("fetch('/api/state')")
    assert page.locator(".analysis .trouble").is_visible()


def test_a_cube_mistake_selects_its_own_turn_and_is_readable_during_another_match(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    tapped.do(EnterCube("double"), EnterCube("take"), EnterRoll((4, 2)), EnterPlay("8/4 6/4"), EndMatch())
    rated = tuple(Performance(name, 9, 9.0, 0.1, 0.0, 0.0, "Expert", 5.0, 9) for name in MATCH.players)
    decisions = ((1, "double", "no double"), (0, "take", "pass"), (1, "no double", "double"))
    mistakes = tuple(Mistake(1, 2, who, "cube", None, *choices, 0.3, position_id(START)) for who, *choices in decisions)
    tapped.journal.keep_analysis(1, tapped.journal.match(1), Analysis(2, rated, (), mistakes))
    tapped.do(StartMatch(MATCH))
    page = visit(f"{tapped.url}?as=player#/matches/1", **DESKTOP)
    for index, line in enumerate(("Doubles to 2", "Takes", "8/4 6/4")):
        page.locator(".mistake").nth(index).click()
        expect(page.locator("[aria-current=step] .moves")).to_have_text(line)
    tapped.do(StartMatch(replace(MATCH, silent=True)))
    expect(page.locator(".mistake")).to_have_count(0)
