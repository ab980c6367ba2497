"""Checks and sign-offs: what counts, what clears them, and who may make them."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from companion.control.commands import Correct, Delete, Revert
from companion.record.files import parse_match
from companion.record.journal import Journal
from companion.record.journal.importing import import_sheet
from companion.table.review import amend
from companion.views.roles import Role
from tests.standins.waiting import eventually
from tests.table.matches import EVENING, store
from tests.web.pages import DESKTOP, MATCH, button, enter, filmed

OPENING = ("65 24/13", "21 13/11 6/5", "21 24/23 13/11", "43 13/9 13/10")


class Checker:
    def __init__(self, served, phone, role=Role.player, **how):
        self.journal, self.phone = served.journal, phone(served.table, role)
        record = filmed(*OPENING, **how)
        self.id, self.numbers = store(served.journal, record, "video"), [t.number for t in record.match.game.turns]

    def put(self, what, name="Cy", version=None):
        body = {"name": name, "version": version or f"{self.id}:{self.journal.count(self.id)}"}
        return self.phone.ask("PUT", f"/api/matches/{self.id}/{what}", json=body)

    def check_all(self):
        for number in self.numbers:
            assert self.put(f"checks/{number}").status_code == 200

    def file(self, form="mat"):
        return parse_match(self.phone.get(f"/api/matches/{self.id}/file?format={form}").content)


def test_an_edit_clears_the_sign_off_and_unchecks_only_what_it_changes(tapped, phone):
    cy = Checker(tapped, phone)
    assert cy.file().tag("Checked") is None
    cy.check_all()
    assert cy.file().tag("Checked") == cy.file("sgf").tag("Checked") == "4 of 4 turns by Cy"
    assert cy.put("sign-off", "Di").json()["signed"]["name"] == "Di"
    assert cy.file().tag("Checked").startswith("signed off by Di on 20")
    change = tapped.journal.count(cy.id)
    amend(tapped.journal, cy.id, Correct(cy.numbers[2], moves="24/21"))
    assert cy.file().tag("Checked") == "2 of 4 turns by Cy"
    amend(tapped.journal, cy.id, Revert(change))
    assert cy.file().tag("Checked") == "4 of 4 turns by Cy"  # the checks come back, and the sign-off does not


def test_a_sign_off_is_dated_by_the_time_that_the_table_was_told(tapped, phone, monkeypatch):
    monkeypatch.setattr(tapped.table.clock, "now", lambda: EVENING)
    cy = Checker(tapped, phone)
    cy.check_all()
    cy.put("sign-off")
    assert cy.file().tag("Checked").startswith(f"signed off by Cy on {EVENING:%Y-%m-%d}")


def test_taking_a_check_back_clears_the_sign_off(tapped, phone):
    cy = Checker(tapped, phone)
    cy.check_all()
    cy.put("sign-off")
    left = cy.phone.ask("DELETE", f"/api/matches/{cy.id}/checks/{cy.numbers[0]}").json()
    assert (left["checked"], left["signed"]) == (3, None)


def test_nobody_vouches_for_what_they_have_not_seen_or_for_open_doubts(tapped, phone):
    cy = Checker(tapped, phone, inferred=(1,))
    first = f"checks/{cy.numbers[0]}"
    assert [cy.put(what, version=f"{cy.id}:3").status_code for what in (first, "sign-off")] == [409, 409]
    assert "no such turn" in cy.put("checks/0").json()["error"]
    for name in (" ", "x" * 101, "a\x00b"):
        assert "give your name" in cy.put(first, name).json()["error"]
    assert cy.put(first, " Cy \n Ng ").json()["by"] == ["Cy Ng"]
    assert cy.put("sign-off").json()["error"] == "1 doubtful turn is still to check"
    assert "at least one turn" in Checker(tapped, phone).put("sign-off").json()["error"]


@pytest.mark.parametrize(("role", "silent"), [(Role.watcher, False), (Role.player, True)])
def test_watchers_and_the_players_of_an_open_silent_match_check_nothing(tapped, phone, role, silent):
    cy = Checker(tapped, phone, role, settings=replace(MATCH, silent=silent))
    for what in (f"checks/{cy.numbers[0]}", "sign-off"):
        assert cy.put(what).status_code == 403
        assert cy.phone.ask("DELETE", f"/api/matches/{cy.id}/{what}").status_code == 403
    assert cy.phone.get(f"/api/matches/{cy.id}/alternatives/{cy.numbers[0]}").status_code == 403
    assert cy.phone.get(f"/api/matches/{cy.id}/verification").json()["checked"] == 0


def test_a_match_that_is_being_played_is_not_signed_off(tapped, phone):
    enter(tapped, *OPENING)
    player, signature = phone(tapped.table, Role.player), {"name": "Cy"}
    match = player.get("/api/matches/1").json()
    signature["version"] = match["version"]
    player.ask("PUT", f"/api/matches/1/checks/{match['played'][0]['steps'][0]['number']}", json=signature)
    assert "being played" in player.ask("PUT", "/api/matches/1/sign-off", json=signature).json()["error"]


def test_an_imported_file_keeps_its_sign_off_until_it_is_edited(tapped, phone, tmp_path):
    cy = Checker(tapped, phone)
    cy.check_all()
    cy.put("sign-off")
    with Journal(tmp_path / "elsewhere") as journal:
        id = import_sheet(journal, cy.file(), "final.mat")[0].id
        assert journal.sheet(id).tag("Checked") == cy.file().tag("Checked")
        amend(journal, id, Delete(journal.match(id).game.turns[-1].number))
        assert journal.sheet(id).tag("Checked") is None


def test_only_the_doubtful_turns_are_visited_and_confirming_settles_them(tapped, phone, visit):
    cy = Checker(tapped, phone, inferred=(1, 3))
    page = visit(f"{tapped.url}#/matches/{cy.id}", **DESKTOP)
    button(page, "Verify").click()
    page.get_by_label("Your name").fill("Cy")
    page.get_by_label("Only the doubtful ones").check()
    page.keyboard.press("Enter")
    for play in ("13/11 6/5", "13/10 13/9"):
        expect(page.locator(".verifying .step h2")).to_have_text(play)
        page.keyboard.press("Enter")
    expect(button(page, "Sign off")).to_be_focused()
    expect(page.locator(".verify")).to_contain_text("2 of 4 turns checked by Cy")
    eventually(lambda: [check.number for check in tapped.journal.checks(cy.id)] == cy.numbers[1::2])


def test_a_check_that_does_not_reach_the_table_is_not_shown_as_made(tapped, phone, visit):
    cy = Checker(tapped, phone)
    page = visit(f"{tapped.url}#/matches/{cy.id}", **DESKTOP)
    page.route("**/checks/*", lambda route: route.abort())
    page.reload()  # so that the route is in force before any check is sent
    button(page, "Verify").click()
    page.get_by_label("Your name").fill("Cy")
    page.keyboard.press("Enter")
    expect(page.locator(".confirm")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_have_text("The table cannot be reached.")
    expect(page.locator(".step h2")).to_have_text("24/13")
    expect(page.locator(".verify")).to_contain_text("Nobody has checked this match.")
