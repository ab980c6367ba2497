"""Chromium as the phone: its real camera code, the page, HTTPS, and a table wired as `run` wires it."""

from itertools import groupby

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.sensor_games import plays
from calibration.profile import Profile
from companion import tuning
from companion.record import events as ev
from companion.sim.camera import SimCamera
from companion.sim.players import frames
from tests.standins.browser_camera import CHROMIUM, PhoneTable, SteppedFilm, alike, short_game, thumbnail
from tests.standins.waiting import eventually
from tests.web.pseudo import overflowing, pseudo, untranslated

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
FPS, SIZE = 6, (1408, 792)


@pytest.fixture
def rig(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    expect.set_options(timeout=60_000)
    with PhoneTable(tmp_path) as rig:
        yield rig


def hold(table, film, picture, seconds):
    """Shows the picture until the table has it, and has then seen it lie still for so long."""
    film.show(picture)
    eventually(lambda: (frame := table.frame) is not None and alike(thumbnail(frame), thumbnail(picture)), 60)
    until = table.now + seconds
    eventually(lambda: table.source.seen.t >= table.source._opened + until, 60)


def test_a_game_is_refereed_from_a_phone_whose_page_is_closed_and_opened(rig, tmp_path):
    players, moments = short_game(seed=1)
    lens, table, faults = SimCamera(1, SIZE, plain=True), rig.table, []
    film = SteppedFilm(tmp_path / "film.y4m", lens.draw(moments[0].scene))
    phone = rig.phone(film.path)
    phone.on("weberror", lambda fault: faults.append(fault.error))
    phone.grant_permissions(["camera"])
    assert table.snapshot.status == "camera_lost"
    page = phone.new_page()
    page.goto(rig.url)
    expect(page.get_by_text("The board is in clear view.")).to_be_visible()
    assert page.locator(".outline").get_attribute("d")

    closed = False
    for scene, run in groupby(frames(moments, FPS), key=lambda frame: frame[1]):
        hold(table, film, lens.draw(scene), (len(list(run)) - 1) / FPS)
        if not closed and sum(isinstance(event, ev.Played) for event in rig.events) == 2:
            closed = True
            page.close()
            eventually(lambda: table.snapshot.status == "camera_lost")
            eventually(lambda: table._referee._follower.tracker.blind_for > tuning.BLIND)
            page = phone.new_page()
            page.goto(rig.url)
            hold(table, film, lens.draw(scene), 1)
    match = eventually(lambda: (now := table.snapshot.match).games[0].result and now)

    heard = [event.type for event in rig.events]
    assert closed and not faults
    assert (heard.count("throw_rejected"), heard.count("illegal_play")) == (1, 1)
    assert plays(match) == plays(players.match) and match.games[0].result == players.match.games[0].result
    assert [sorted(turn.roll or ()) for turn in match.games[0].turns] == [
        sorted(turn.roll or ()) for turn in players.match.games[0].turns
    ]


def test_the_page_leads_from_the_code_past_the_warning_to_sending_little(rig, tmp_path):
    _, moments = short_game(seed=1)
    film = SteppedFilm(tmp_path / "film.y4m", SimCamera(1, SIZE, plain=True).draw(moments[0].scene))
    phone = rig.phone(film.path)
    phone.add_init_script("window.__defineGetter__('isSecureContext', () => location.protocol === 'https:')")
    page, camera, sizes = phone.new_page(), rig.table.source.phone, []
    camera.show = lambda *frame, show=camera.show: (sizes.append(len(frame[2])), show(*frame))
    sent = []
    page.on("request", lambda request: sent.append(request.headers))
    page.goto(f"{rig.server.url}camera#{rig.keys.of_camera()}")
    expect(page.get_by_text("your browser will warn")).to_be_visible()
    assert sent and rig.keys.of_camera() not in str(sent)
    page.get_by_role("link", name="Continue").click()
    page.wait_for_url(rig.url)
    page.get_by_role("button", name="Start the camera").wait_for()
    phone.grant_permissions(["camera"])
    page.get_by_role("button", name="Start the camera").click()
    expect(page.get_by_text("Sending to the table")).to_be_visible()
    eventually(lambda: len(sizes) > 12)
    assert sizes.count(0) and max(sizes[1:]) < sizes[0] / 3

    expect(page.get_by_text("The board is in clear view.")).to_be_visible()
    page.locator(".corner").first.press("ArrowRight")
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_text("The fit is kept")).to_be_visible()
    kept = Profile.load(tmp_path / "profiles" / "default.json")
    assert kept.by_hand and np.allclose(kept.corners, SimCamera(1, SIZE, plain=True).corners, atol=15)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("companion.devices.phone.STALL_SECONDS", 600)  # a busy machine may silence the first page
        second = phone.new_page()
        second.goto(rig.url)
        expect(second.get_by_text("Another device is the camera")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(second.get_by_text("Sending to the table")).to_be_visible()
    rig.keys.renew()
    expect(second.get_by_text("Scan the present one.")).to_be_visible()
    eventually(lambda: rig.table.snapshot.status == "camera_lost")


IOS_15 = "delete window.OffscreenCanvas; delete AbortSignal.timeout; delete Navigator.prototype.wakeLock"


def test_a_browser_with_only_what_ios_15_has_is_the_camera_in_its_own_language(rig, tmp_path):
    _, moments = short_game(seed=1)
    lens = SimCamera(1, SIZE, plain=True)
    film = SteppedFilm(tmp_path / "film.y4m", lens.draw(moments[0].scene))
    phone = rig.phone(film.path, locale="en-XA")
    phone.add_init_script(IOS_15)
    page = phone.new_page()
    page.goto(rig.url)
    start = page.get_by_role("button", name=pseudo("Start the camera"))
    start.wait_for()
    assert untranslated(page) == [] and overflowing(page) == []
    phone.grant_permissions(["camera"])
    for scene in (moments[0].scene, moments[-1].scene):
        start.click()
        expect(page.get_by_text(pseudo("Sending to the table"))).to_be_visible()
        hold(rig.table, film, lens.draw(scene), 0)
        expect(page.get_by_text(pseudo("Auto-Lock").strip("⟦⟧"))).to_be_visible()
        assert not page.workers and untranslated(page) == overflowing(page) == []
        page.get_by_role("button", name=pseudo("Stop")).click()
        eventually(lambda: rig.table.snapshot.status == "camera_lost")
