"""The wall, the public view and the overlay, in Chromium."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
from playwright.sync_api import expect

from companion.control import commands as cmd
from companion.devices.camera import Frame
from companion.record import events as ev
from companion.sim.noise import NoisyCamera
from companion.sim.players import Players, frames
from companion.sources.given import GivenSource
from tests.hub.room import ILLEGAL, MATCH, OPENING, HubTable
from tests.standins.waiting import eventually
from tests.web.pages import DESKTOP, PHONE, expect_no_sheet
from tests.web.pseudo import in_pseudo, overflowing, pseudo, untranslated

TIMED = replace(MATCH, clock=True, delay=0)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).press("Enter")


def filmed_until(room, kind, script):
    """A table whose simulated players stop at the first such event."""
    source, sight, heard = GivenSource(), NoisyCamera(0), []
    source.frame = Frame(np.full((90, 160, 3), 90, np.uint8), 0)
    table = room.seat(1, source)
    table.do(cmd.Prepare(MATCH))
    table.table.subscribe(lambda _, events: heard.extend(events))
    for t, scene in frames(Players(1, MATCH, script=script).moments()):
        table.table.call(partial(source.push, sight.see(scene, t))).result(30)
        if any(isinstance(event, kind) for event in heard):
            return table
    raise AssertionError("it never happened")


def test_the_director_sees_a_silent_tables_alert_with_its_picture_and_rules_on_it(room, visit):
    table = filmed_until(room, ev.IllegalPlay, {2: "illegal"})
    wall, public = visit(f"{room.url}wall", **DESKTOP), visit(room.url)
    card = wall.locator(".card")
    expect(card).to_contain_text("Illegal play")
    expect(card.locator("img")).to_have_js_property("naturalWidth", 160)
    expect(public.locator(".tile")).to_contain_text("Ann")
    assert "llegal" not in public.content()
    press(card, "Let it stand")
    expect(card).to_contain_text("Illegal play stood")
    assert table.table.snapshot.match.game.turns[-1].by == "director"
    press(card, "Dismiss")
    expect(wall.get_by_text("Nothing needs you")).to_be_visible()
    table.table.source.lost = "The camera was unplugged."
    expect(wall.locator("#status")).to_contain_text("1 cannot see")
    table.close()
    expect(wall.locator(".tile")).to_contain_text("Offline")


def test_a_question_is_answered_from_the_wall(room, visit):
    table = filmed_until(room, ev.Question, dict.fromkeys(range(2, 40, 2), "unseen_dice"))
    card = visit(f"{room.url}wall", **DESKTOP).locator(".card")
    card.locator(".row button").nth(1).press("Enter")
    expect(card).to_have_count(0)
    assert any(isinstance(event, ev.Answered) and event.option == 1 for event in table.journal.events(1))


def test_the_clock_runs_everywhere_and_the_director_gives_a_penalty_and_confirms_a_loss_on_time(room, visit):
    table = room.seat(2)
    table.begin(replace(TIMED, players=("<b>Ann</b>", "Bo")))
    wall, overlay = visit(f"{room.url}wall", **DESKTOP), visit(f"{room.url}overlay?table=2", **DESKTOP)
    expect(overlay.locator(".event")).to_have_text("Club nightRound 1")
    overlay.set_viewport_size({"width": 800, "height": 730})
    expect(overlay.locator(".board")).to_be_in_viewport(ratio=1)
    for page in (wall, overlay):
        running = page.locator(".clock-face.running")
        expect(running).to_have_text(re.compile(r"\d:\d\d"))
        expect(running).not_to_have_text(running.text_content())
    wall.locator(".tile").press("Enter")
    press(wall, "Penalty points")
    wall.get_by_label("<b>Ann</b>", exact=True).check()
    press(wall, "Give them to the opponent")
    eventually(lambda: table.table.snapshot.match.score == (0, 1))
    expect_no_sheet(wall)
    table.do(cmd.SetClock(0, 0))
    press(wall.locator(".card"), "Confirm the loss")
    expect(overlay.locator(".strip")).to_contain_text("Bo wins the match")
    wall.get_by_role("link", name="Results").press("Enter")
    expect(wall.locator(".listing li")).to_have_text("2<b>Ann</b>0–5BoTo 5Lost on time")


def test_from_a_typed_code_and_an_uploaded_pairing_to_a_no_show(room, visit):
    table = room.enter_context(HubTable(room.folder / "table"))
    page, wall = visit(table.page()), visit(f"{room.url}wall#/codes", **DESKTOP)
    press(page, "Menu")
    press(page, "Tournament")
    page.get_by_label("This table’s code").fill(wall.locator(".codes code").nth(2).text_content())
    press(page, "Join")
    expect(wall.locator(".codes li").nth(2)).to_contain_text("Joined")
    wall.get_by_role("link", name="Event").press("Enter")
    wall.get_by_label("Event", exact=True).fill("Spring Open")
    press(wall, "Save")
    expect(wall.locator("h1")).to_have_text("Spring Open")
    wall.get_by_role("link", name="Pairings").press("Enter")
    saved = "Table;Player 1;Player 2\r\n3;Zoë;José\r\n" + ";;\r\n" * 5000
    wall.get_by_label("Or upload").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": saved.encode("utf-16")}
    )
    press(wall, "Send to the tables")
    expect(wall.locator(".listing", has_text="On the table")).to_be_visible()
    expect(page.locator("[name=name0]")).to_have_value("Zoë")
    wall.get_by_role("link", name="Wall").press("Enter")
    wall.locator(".tile").press("Enter")
    press(wall, "Forfeit")
    wall.get_by_label("José", exact=True).check()
    press(wall, "Record the forfeit")
    expect(wall.locator(".tile .won")).to_have_text(re.compile("Zoë.*7"))
    room.until(3, lambda state: state["next"] is None)


def test_the_pages_own_example_is_accepted_and_the_director_names_columns_that_are_not_clear(room, visit):
    wall = visit(f"{room.url}wall#/pairings")
    typed = wall.locator("textarea")
    typed.fill(typed.get_attribute("placeholder"))
    press(wall, "Check them")
    expect(wall.locator(".preview li")).to_have_text(["1Ann Lee v Bob RayTo 7", "2Cy Young v Di MarshTo 5"])
    typed.fill("4\tAnn\tReds\tBob\tBlues")
    press(wall, "Check them")
    expect(wall.locator(".preview .refusal")).to_contain_text("not clear which columns")
    wall.get_by_label("Ann").select_option("first")
    expect(wall.locator(".columns option[selected][value=first]")).to_have_count(1)
    wall.get_by_label("Bob").select_option("second")
    expect(wall.locator(".preview li")).to_have_text(["4Ann v BobTo 7"])
    room.plan(rules={"length": 3})
    press(wall, "Send to the tables")
    expect(wall.locator(".preview li")).to_have_text(["4Ann v BobTo 3"])
    assert room.waiting() == []
    press(wall, "Send to the tables")
    expect(wall.locator(".toast")).to_have_text("1 pairing sent.")
    room.http.delete(f"pairings/{room.waiting()[0]['id']}")
    expect(wall.locator(".listing li")).to_have_count(0)


def test_two_screens_lose_no_change_and_make_none_twice(room, visit):
    table = room.seat(1)
    table.begin()
    one, other = visit(f"{room.url}wall#/event"), visit(f"{room.url}wall#/event")
    other.get_by_label("Round", exact=True).fill("3")
    one.get_by_label("Event", exact=True).fill("Open")
    for page in (one, other):
        press(page, "Save")
        expect(page.locator(".toast")).to_contain_text("Saved")
    expect(one.get_by_label("Round", exact=True)).to_have_value("3")
    expect(other.get_by_label("Event", exact=True)).to_have_value("Open")

    for page in (one, other):
        page.get_by_role("link", name="Wall").press("Enter")
        page.locator(".tile").press("Enter")
        press(page, "Penalty points")
        page.get_by_label("Ann", exact=True).check()
    table.do(cmd.EnterPlay("24/13", (6, 5), 0))
    press(one, "Give them to the opponent")
    expect(one.locator("dialog")).to_have_count(0)
    press(other, "Give them to the opponent")
    expect(other.locator("dialog .refusal")).to_contain_text("just changed")
    assert table.table.snapshot.match.score == (0, 1)

    for page in (one, other):
        page.goto(f"{room.url}wall#/results")
        press(page, "Open the result")
    press(one, "Correct the score")
    one.get_by_label("Bo", exact=True).fill("5")
    press(one, "Save")
    expect(other.locator(".listing li")).to_contain_text("Ann0–5BoTo 5Corrected")
    press(other, "Void the result")
    press(other, "Void the result")
    expect(other.locator("dialog .refusal")).to_contain_text("just changed")


def test_the_badge_counts_the_cards_and_an_alert_outlasts_the_play(room, visit):
    table = room.seat(1)
    table.begin()
    wall = visit(f"{room.url}wall")
    table.do(ILLEGAL)
    expect(wall.locator("nav .count")).to_have_text("1")
    table.do(cmd.Undo(), cmd.EnterPlay("24/13", (6, 5), 0), replace(ILLEGAL, player=1))
    room.in_step(1, table)
    expect(wall.get_by_role("button", name="Dismiss")).to_have_count(1)
    expect(wall.locator("nav .count")).to_have_text("2")
    expect(wall.locator(".card")).to_have_count(2)
    press(wall, "Dismiss")
    expect(wall.locator("nav .count")).to_have_text("1")
    expect(wall.locator(".card")).to_have_count(1)


def test_every_screen_is_translated_and_fits_a_phone(room, visit):
    room.plan(event="Bahar", round="1", rules={"clock": True}, delay=0.001)
    tables = [room.seat(number) for number in (1, 2)]
    room.pair("1: Ann v Bo\n2: Cy v Di\n3: Eve v Flo")
    for table, players in zip(tables, (("Ann", "Bo"), ("Cy", "Di")), strict=True):
        table.set_up_for(*players)
        table.do(*OPENING)
    tables[0].do(ILLEGAL)
    tables[1].do(cmd.Concede(0))
    wall, public = visit(f"{room.url}wall", **in_pseudo(PHONE)), visit(room.url, **in_pseudo(PHONE))

    english, cut_off = set(), set()

    def check(showing, page=wall):
        expect(page.locator(showing).first).to_be_visible()
        english.update(untranslated(page, "Bahar", "Ann", "Bo", "Cy", "Di", "Eve", "Flo"))
        cut_off.update(overflowing(page))

    def tap(*labels):
        for label in labels:
            press(wall, pseudo(label))

    check(".tile", public)
    check(".card")
    wall.locator(".tile").first.press("Enter")
    check("dialog .tile")
    tap("Remove the table")
    check("dialog .primary")
    wall.goto(f"{room.url}wall#/pairings")
    wall.locator("textarea").fill("1\tAnn\t3\tBo\n3\tCy\t0\tEve")
    tap("Check them")
    check(".columns")
    wall.goto(f"{room.url}wall#/results")
    check(".listing")
    for label in (
        "Correct the score",
        "Choose its pairing",
        "Undo the concession",
        "Void the result",
        "Remove the result",
    ):
        wall.get_by_label(pseudo("Open the result")).last.press("Enter")
        check("dialog .menu")
        tap(label)
        check("dialog .primary")
        wall.keyboard.press("Escape")
    wall.goto(f"{room.url}wall#/codes")
    check(".cards img")
    wall.goto(f"{room.url}wall#/event")
    check(".event form")
    tap("Begin a new event")
    check("dialog form")
    wall.goto(f"{room.url}wall?as=watcher")
    check(".page h2")
    assert (english, cut_off) == (set(), set())
