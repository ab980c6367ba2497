"""Pip counts, winning chances and the best play on the table's overlay."""

import re
import time

import pytest
from playwright.sync_api import expect

from companion.control import commands as cmd
from companion.record.gnubg import find_gnubg
from companion.views.roles import Role
from companion.web.feed import Feed
from tests.standins.waiting import eventually
from tests.web.pages import DESKTOP, enter

pytestmark = pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
OBS = {"viewport": {"width": 800, "height": 730}}


def test_without_the_key_the_aids_come_only_late_and_never_for_the_decision_in_hand(tapped, phone):
    now = [0.0]
    enter(tapped, "31 8/5 6/5")
    tapped.do(cmd.EnterRoll((4, 2)))
    watcher, feed = phone(tapped.table), Feed(tapped.table.snapshot, tapped.journal, clock=lambda: now[0])
    object.__setattr__(watcher.site, "feed", feed)

    def do(command):
        tapped.do(command)
        feed.publish(tapped.table.snapshot, ())

    player, director = (
        {"authorization": f"Bearer {watcher.site.keys.of(role)}"} for role in (Role.player, Role.director)
    )
    for headers in ({}, player, director):  # the director's own key is not taken over HTTP
        assert {watcher.get(f"/api/overlay?delay={delay}", headers=headers).status_code for delay in (0, 59)} == {403}
        assert watcher.get("/api/overlay/key", headers=headers).status_code == 403
    assert watcher.get("/api/overlay?delay=60").json() == {"about": None}
    now[0] = 600
    assert watcher.get("/api/overlay?delay=60").json() == {"about": None}
    do(cmd.EnterPlay("24/18"))
    assert watcher.get("/api/overlay?delay=60").json() == {"about": None}
    do(cmd.EnterPlay("13/7 8/7", (6, 1)))
    aids = watcher.get("/api/overlay?delay=60").json()
    assert (aids["pips"], aids["player"], aids["advice"]["plays"][0]["notation"]) == ([163, 167], 1, "8/4 6/4")


def test_the_overlays_key_opens_nothing_else_and_is_renewed_with_the_directors(tapped, phone):
    enter(tapped, "31 8/5 6/5")
    watcher, director = phone(tapped.table), phone(tapped.table, Role.director)
    key = {"authorization": f"Bearer {director.get('/api/overlay/key').json()['key']}"}
    for aids in (watcher.get("/api/overlay", headers=key), director.get("/api/overlay")):
        assert aids.json()["advice"]["cube"]["action"] == "no_double"
    assert watcher.get("/api/state", headers=key).json()["role"] == "watcher"
    director.post("/api/invitations/renew")
    assert watcher.get("/api/overlay", headers=key).status_code == 403


def test_the_directors_address_shows_the_aids_and_the_same_without_its_key_does_not(tapped, visit):
    enter(tapped, "31 8/5 6/5")
    tapped.do(cmd.EnterRoll((4, 2)))
    page = visit(f"{tapped.url}#/invite", **DESKTOP)
    for name in ("Show pip counts", "Show winning chances", "Show the best play"):
        page.get_by_role("switch", name=name).check()
    expect(page.get_by_label("Overlay address")).to_have_value(re.compile(r"\?aids=pips,chances,play#\w{24}$"))
    address = page.get_by_label("Overlay address").input_value()
    overlay, keyless = visit(address, **OBS), visit(address.partition("#")[0], **OBS)
    row = overlay.locator(".aids-row")
    expect(row).to_have_text(re.compile(r"163 pips · 5\d% to winBest: 8/4 6/4167 pips · 4\d% to win"))
    expect(overlay.locator(".arrow.mend")).to_have_count(2)
    expect(overlay.locator(".board")).to_be_in_viewport(ratio=1)
    expect(keyless.locator(".aids-row")).to_have_text("Aids need the director’s key, or a delay of 60 seconds or more.")
    tapped.do(cmd.EnterPlay("8/4 6/4"))
    expect(row).to_contain_text("Best: No double, take161 pips")


def test_a_delayed_overlay_shows_the_aids_that_it_asks_for_once_the_table_has_moved_on(tapped, visit):
    feed, now = tapped.server._site.feed, [time.monotonic() + 1000]
    feed._clock = lambda: now[0]
    enter(tapped, "31 8/5 6/5")
    eventually(lambda: feed.as_it_was(0).count == tapped.table.snapshot.count)
    now[0] += 61
    overlay = visit(f"{tapped.url}overlay?delay=60&aids=pips", **OBS)
    expect(overlay.locator(".plate")).to_have_count(2)
    expect(overlay.locator(".aids-row")).to_be_empty()
    tapped.do(cmd.EnterPlay("8/4 6/4", (4, 2)), cmd.EnterPlay("13/7 8/7", (6, 1)))
    expect(overlay.locator(".aids-row")).to_have_text("163 pips167 pips")
