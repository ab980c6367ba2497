"""Two pages at one table, and two taps where one was meant."""

import re

import pytest
from playwright.sync_api import expect

from companion.control.commands import ChangeSettings, EndMatch, EnterCube, EnterRoll, Prepare, Resign
from companion.record import events as ev
from companion.record.settings import Settings
from companion.rules import position
from companion.sources.source import Source
from companion.table.review import amend
from companion.views.roles import Role
from tests.standins.waiting import eventually
from tests.table.matches import store
from tests.web.pages import MATCH, SLOW_NETWORK, button, enter, filmed, tap
from tests.web.served import ServedTable


@pytest.fixture
def two(visit):
    """The second phone goes deaf once it shows `ready`, so that it acts on what is no longer so."""

    def two(url, ready):
        quick, slow = visit(url), visit(url, script=SLOW_NETWORK)
        for page in (quick, slow):
            expect(page.get_by_text(ready).first).to_be_visible()
        slow.evaluate("deafen()")
        return quick, slow

    return two


def refused(page):
    expect(page.locator(".toast")).to_contain_text("The record has just changed")


def test_two_undos_take_back_one_entry_and_both_phones_are_told_which(tapped, two):
    enter(tapped, "31 8/5 6/5", "42 8/4 6/4")
    quick, slow = two(tapped.url, "Ann to throw")
    button(quick, "Undo").tap()
    expect(quick.locator(".toast")).to_have_text("Took back Bo's play of 4-2: 8/4 6/4.")
    button(slow, "Undo").tap()
    refused(slow)
    slow.evaluate("hear()")
    expect(slow.locator(".toast")).to_contain_text("Took back Bo's play")
    expect(slow.locator(".turns .moves")).to_have_text(["8/5 6/5"])


def test_a_danced_roll_goes_to_one_player(tmp_path, two):
    record = filmed()
    record.add(ev.BoardTaken(position({25: 1, 6: 14}, {6: 2, 5: 2, 13: 11}), 0))
    with ServedTable(tmp_path, Source()) as served:
        served.table.resume(store(served.journal, record)).result()
        quick, slow = two(served.url, "Ann to throw")
        tap(quick, "die", 6, 5)
        expect(quick.get_by_role("heading", name="Bo to throw")).to_be_visible()
        tap(slow, "die", 6, 5)
        refused(slow)
        assert (served.table.snapshot.view.turn, served.table.snapshot.view.roll) == (1, None)


def test_two_rematches_make_one_match(tapped, two):
    enter(tapped, "31 8/5 6/5")
    tapped.do(EndMatch())
    quick, slow = two(tapped.url, "Rematch")
    button(quick, "Rematch").tap()
    expect(quick.get_by_role("group", name="Dice")).to_be_visible()
    button(slow, "Rematch").tap()
    refused(slow)
    assert len(tapped.journal.matches()) == 2


def test_a_late_done_is_not_called_illegal_and_cannot_be_let_stand(tapped, two):
    enter(tapped, "31 8/5 6/5")
    tapped.do(EnterRoll((6, 5)))
    quick, slow = two(tapped.url, "Bo to play")
    for page in (quick, slow):
        tap(page, "point", 24, 13)
        button(page, "Done").tap()
        expect(quick.locator(".turns li")).to_have_count(2)
    refused(slow)
    expect(slow.get_by_role("dialog")).to_have_count(0)
    assert len(tapped.table.snapshot.match.game.turns) == 2


def test_a_sheet_left_open_acts_on_nothing_that_has_happened_since(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    page = visit(tapped.url)
    button(page, "Resign").tap()
    page.get_by_role("radio", name="Bo").tap()
    tapped.do(Resign(1), EnterRoll((4, 2)))
    expect(page.locator(".stake")).to_contain_text("Game 2")
    button(page, "Resign the game").tap()
    expect(page.locator("dialog .refusal")).to_contain_text("just changed")
    assert tapped.table.snapshot.match.score == (1, 0)


def test_a_second_tap_however_late_finds_the_same_control_or_none(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    page = visit(tapped.url)

    def lies_under_the_finger(control, then):
        box = control.bounding_box()
        control.tap()
        expect(page.get_by_role("heading", name=then)).to_be_visible()
        spot = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
        return page.evaluate("([x, y]) => document.elementFromPoint(x, y).closest('button')?.textContent", spot)

    assert lies_under_the_finger(button(page, "Double"), "Ann to take or pass") is None
    assert lies_under_the_finger(button(page, "Take"), "Bo to throw") is None
    tap(page, "die", 6)
    assert lies_under_the_finger(page.locator("[data-die='5']"), "Bo to play") is None
    tap(page, "point", 24, 13)
    assert lies_under_the_finger(button(page, "Done"), "Ann to throw") is None
    assert lies_under_the_finger(button(page, "Undo"), "Bo to play") == "Undo"
    assert lies_under_the_finger(button(page, "Undo"), "Bo to throw") == "Undo"


def test_taps_that_outrun_the_network_count_in_their_order(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    tapped.do(EnterRoll((4, 2)))
    page, held = visit(tapped.url), []
    page.route("**/api/continuations*", lambda route: held.append(route), times=1)
    for point in (8, 8, 6, 4):
        page.locator(f"[data-point='{point}']").tap()
    button(page, "No move").tap()
    eventually(lambda: page.evaluate("true") and held)[0].continue_()
    expect(page.locator(".turns .moves")).to_have_text(["8/4 6/4", "8/5 6/5"])


@pytest.mark.parametrize(
    ("screen", "control"),
    [("matches", "a.match"), ("players", "tbody a"), ("players/Ann", "a.match"), ("matches/1", ".turns li button")],
)
def test_a_list_that_is_fetched_again_is_not_replaced_under_the_finger(tapped, visit, screen, control):
    store(tapped.journal, filmed("31 8/5 6/5"))
    page = visit(f"{tapped.url}#/{screen}")
    first = page.locator(control).first.element_handle()
    for _ in range(3):  # a list asks again only once it has drawn the answer before
        with page.expect_response(re.compile(r"/api/matches(/1)?\?")):
            page.evaluate("dispatchEvent(new Event('online'))")
    assert first.evaluate("(one) => one.isConnected")


def test_a_double_tap_does_not_press_what_comes_up_under_it(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    tapped.do(EndMatch())
    page = visit(tapped.url)
    expect(button(page, "Rematch")).to_be_visible()
    twice = """async () => {
        const press = (control) => {
            const click = new MouseEvent("click", { bubbles: true, detail: 1, clientX: 99, clientY: 500 });
            control.dispatchEvent(Object.defineProperty(click, "timeStamp", { value: (window.ms += 150) }));
        };
        window.ms = 0;
        press(document.querySelector(".end .primary"));
        while (!document.querySelector("[data-die]")) await new Promise(requestAnimationFrame);
        press(document.querySelector("[data-die]"));
    }"""
    page.evaluate(twice)
    expect(page.locator("[data-die][aria-pressed=true]")).to_have_count(0)


def test_the_director_is_told_of_an_illegal_play_tapped_into_a_silent_match(tapped, visit):
    enter(tapped, "31 8/5 6/5", settings=Settings(MATCH.players, 5, silent=True))
    tapped.do(EnterCube("double"), EnterCube("take"), EnterRoll((6, 2)))
    director, player = visit(tapped.address(Role.director)), visit(tapped.url)
    tap(player, "point", 13, 10)
    button(player, "Done").tap()
    expect(director.locator(".alarm")).to_contain_text("Illegal play")
    tap(player, "die", 4, 2)
    expect(player.get_by_role("heading", name="Ann to play 4-2")).to_be_visible()
    expect(player.locator(".alarm, .tag")).to_have_count(0)
    expect(director.get_by_role("heading", name="Ann to play 4-2")).to_be_visible()
    director.reload()
    expect(director.locator(".alarm")).to_contain_text("Illegal play")  # until it has been seen
    button(director, "Seen").tap()
    expect(director.locator(".alarm")).to_have_count(0)


def test_a_deleted_match_leaves_every_page_and_cannot_be_undone(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    tapped.do(EndMatch())
    table, listed, reviewing, director = (visit(f"{tapped.url}#/{at}") for at in ("", "matches", *["matches/1"] * 2))
    expect(button(table, "Undo")).to_be_visible()
    expect(listed.locator(".match")).to_have_count(1)
    expect(reviewing.locator(".step")).to_be_visible()
    for name in ("This match", "Delete", "Delete it"):
        button(director, name).tap()
    expect(reviewing.get_by_role("heading", name="This match has been deleted")).to_be_visible()
    expect(listed.get_by_role("heading", name="No matches yet")).to_be_visible()
    expect(table.get_by_role("heading", name="A new match")).to_be_visible()
    assert table.request.post(f"{tapped.url}api/commands", data={"type": "undo"}).status == 400
    assert tapped.journal.matches() == []


def choose(page, *names):
    for name in names:
        button(page, name).tap()


def test_a_double_tap_on_undo_takes_back_one_entry(tapped, visit):
    enter(tapped, "31 8/5 6/5", "42 8/4 6/4")
    page = visit(tapped.url)
    twice = """async (undo) => {
        const press = (timeStamp) => {
            const click = new MouseEvent("click", { bubbles: true, detail: 1, clientX: 50, clientY: 500 });
            undo.dispatchEvent(Object.defineProperty(click, "timeStamp", { value: timeStamp }));
        };
        press(1000);
        while (document.querySelectorAll(".turns li").length > 1) await new Promise(requestAnimationFrame);
        await new Promise((later) => setTimeout(later, 200));
        const send = fetch, sent = [];
        window.fetch = (...request) => (sent.push(request), send(...request));
        press(1300);
        return sent.length;
    }"""
    assert button(page, "Undo").evaluate(twice) == 0


def test_a_penalty_from_two_phones_counts_once_and_play_going_on_does_not_refuse_it(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    first, second = visit(tapped.url), visit(tapped.url)
    for page in (first, second):
        choose(page, "More", "Penalty points")
        page.get_by_role("radio", name="Bo").tap()
    tapped.do(EnterRoll((6, 5)))
    choose(first, "Give them to the opponent")
    expect(second.locator(".points")).to_have_text(["1", "0"])
    choose(second, "Give them to the opponent")
    expect(second.locator("dialog .refusal")).to_contain_text("The score has just changed")
    assert tapped.table.snapshot.match.score == (1, 0)


def test_two_editors_of_the_settings_each_change_only_what_they_touched(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    names, length, late = visit(tapped.url), visit(f"{tapped.url}#/matches/1"), visit(tapped.url)
    for page in (names, late):
        choose(page, "More", "Names and settings")
    choose(length, "This match", "Names, length and header")
    names.get_by_label("First player").fill("Anna")
    length.get_by_role("radio", name="7").tap()
    late.get_by_label("First player").fill("Annie")
    for page in (names, length):
        choose(page, "Save")
        expect(page.get_by_role("dialog")).to_have_count(0)
    choose(late, "Save")
    expect(late.locator("dialog .refusal")).to_contain_text("Someone else has just changed that too")
    assert tapped.table.snapshot.settings == Settings(("Anna", "Bo"), 7)


def test_two_phones_fill_in_one_new_match(tapped, visit):
    one, other = visit(tapped.url), visit(tapped.url)
    one.get_by_label("Dark checkers").last.fill("Ann")
    other.get_by_label("Light checkers").last.fill("Bo")
    other.get_by_role("radio", name="7").tap()
    other.locator("[name=variation]").select_option("hypergammon")
    expect(one.locator("[name=variation]")).to_have_value("hypergammon")
    expect(other.get_by_label("Dark checkers").last).to_have_value("Ann")
    choose(one, "Play")
    expect(other.locator(".board .checker")).to_have_count(6)
    assert tapped.table.snapshot.settings == Settings(("Ann", "Bo"), 7, variation="hypergammon")
    tap(other, "die", 3, 1)
    tap(other, "point", 24)
    expect(other.locator(".reach")).to_have_count(3)
    tap(other, "point", 20)
    choose(other, "Done")
    expect(one.locator(".turns .moves")).to_have_text("24/20")


def test_lists_and_reviews_follow_what_another_program_does(tapped, visit):
    id = store(tapped.journal, filmed("31 8/5 6/5"))
    listed, reviewing = visit(f"{tapped.url}#/matches"), visit(f"{tapped.url}#/matches/{id}")
    expect(listed.locator(".match")).to_have_count(1)
    expect(reviewing.locator(".scoreboard")).to_contain_text("Ann")
    store(tapped.journal, filmed("42 8/4 6/4"))
    amend(tapped.journal, id, ChangeSettings(Settings(("Cy", "Bo"), 5)))
    expect(listed.locator(".match")).to_have_count(2)
    expect(reviewing.locator(".scoreboard")).to_contain_text("Cy")


def test_the_players_of_a_tournaments_match_start_it_and_may_concede_but_not_rule(tapped, visit):
    paired = Settings(("Ann", "Bo"), 7, pairing="abc")
    tapped.table.submit(Prepare(paired), "director").result()
    page = visit(tapped.url)
    expect(page.locator(".pairing")).to_contain_text("7-point match")
    expect(page.get_by_role("radio")).to_have_count(0)
    choose(page, "Play")
    expect(page.locator(".pairing")).to_be_hidden()
    choose(page, "More")
    assert tapped.table.snapshot.settings == paired
    expect(page.get_by_role("button", name=re.compile("Penalty|Forfeit|settings|End the match"))).to_have_count(0)
    choose(page, "Concede the match")
    page.get_by_role("radio", name="Bo").tap()
    choose(page, "Give up the match")
    expect(page.get_by_role("heading", name="Ann wins")).to_be_visible()
