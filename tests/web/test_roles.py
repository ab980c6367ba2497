import stat
import time

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from companion.cli.main import app
from companion.control.commands import EndMatch, EnterPlay, EnterRoll, StartMatch
from companion.record import events as ev
from companion.record.settings import Settings
from companion.sim.players import Players
from companion.views.roles import Role
from companion.web.access import COOKIE, KEYS_FILE, Keys
from companion.web.routes import camera, downloads, invitations, matches, table

SILENT = Settings(("Ann", "Bo"), 5, silent=True)


def role(asker, path="/api/state", **more):
    return asker.get(path, **more).json()["role"]


def test_the_key_gives_the_role_and_as_only_lowers_it(tapped, phone):
    for each in Role:
        assert role(phone(tapped.table, each)) == each.name
    assert role(phone(tapped.table), headers={"authorization": "Bearer guess"}) == "watcher"
    assert role(phone(tapped.table), "/api/state?as=director") == "watcher"
    assert role(phone(tapped.table, Role.director), "/api/state?as=watcher") == "watcher"


def test_this_machine_is_the_director_unless_it_passes_on_for_another(tapped, phone):
    here, host = phone(tapped.table, at="127.0.0.1"), {"host": "127.0.0.1:8000"}
    assert role(here, headers=host) == "director"
    assert role(here, headers=host | {"x-forwarded-for": "192.168.1.20"}) == "watcher"
    assert role(phone(tapped.table), headers=host) == "watcher"


def test_a_watcher_can_change_nothing_and_see_no_picture(served, phone):
    served.do(StartMatch(Settings()))
    watcher, refused = phone(served.table), 0
    for route in (
        route for module in (camera, downloads, invitations, matches, table) for route in module.router.routes
    ):
        (method,) = route.methods
        if method != "GET" or any(word in route.path for word in ("camera", "evidence", "remembered")):
            path = route.path.format(match=served.table.snapshot.match_id, number=0)
            assert watcher.ask(method, path, json={"type": "undo"}).status_code == 403, (method, path)
            refused += 1
    assert refused >= 15


def test_a_player_cannot_do_the_directors_work(tapped, phone):
    tapped.do(StartMatch(Settings()), EnterRoll((3, 1)), EndMatch())
    player, director = phone(tapped.table, Role.player), phone(tapped.table, Role.director)
    assert player.ask("DELETE", "/api/matches/1").status_code == 403
    assert player.post("/api/invitations/renew").status_code == 403
    assert [card["role"] for card in player.get("/api/invitations").json()["cards"]] == ["watcher", "player"]
    assert director.site.keys.of(Role.director) not in player.get("/api/invitations").text
    assert [card["role"] for card in phone(tapped.table).get("/api/invitations").json()["cards"]] == ["watcher"]


def test_joining_moves_the_secret_into_a_cookie(tapped, phone):
    guest = phone(tapped.table)
    joined = guest.get(f"/join/{guest.site.keys.of(Role.player)}")
    cookie = joined.headers["set-cookie"]
    assert joined.headers["location"] == "/"
    assert "HttpOnly" in cookie
    assert role(guest, headers={"cookie": cookie.partition(";")[0]}) == "player"
    assert "set-cookie" not in guest.get("/join/stale").headers


def test_the_directors_key_is_given_and_taken_only_over_https(tapped, phone):
    director, plain = phone(tapped.table, Role.director), phone(tapped.table)
    key = director.site.keys.of(Role.director)
    urls = [card["url"] for card in director.get("/api/invitations").json()["cards"] if key in card["url"]]
    assert [url.partition(":")[0] for url in urls] == ["https"]
    assert "Secure" in director.get(f"/join/{key}").headers["set-cookie"]
    assert "set-cookie" not in plain.get(f"/join/{key}").headers
    assert plain.get("/api/state", headers={"authorization": f"Bearer {key}"}).status_code == 403
    assert role(plain, headers={"cookie": f"{COOKIE}={key}"}) == "watcher"
    assert "Max-Age=0" in plain.get("/", headers={"cookie": f"{COOKIE}={key}"}).headers["set-cookie"]


def test_in_a_silent_match_the_screen_at_the_table_is_a_players(tapped, phone):
    here, screen = phone(tapped.table, at="127.0.0.1"), {"host": "127.0.0.1:8000", "user-agent": "Mozilla/5.0"}
    assert "set-cookie" not in here.ask("POST", "/api/invitations/renew", screen).headers
    assert role(here, headers=screen) == "director"
    tapped.do(StartMatch(SILENT))
    assert role(here, headers=screen) == role(here, "/api/state?as=director", headers=screen) == "player"
    assert role(here, headers=screen | {"cookie": f"{COOKIE}={here.site.keys.of(Role.director)}"}) == "director"


def test_no_route_lets_a_watcher_run_ahead_of_the_hubs_delay(tapped, phone):
    watcher, player = (phone(tapped.table, each, delay=600) for each in (Role.watcher, Role.player))
    before_any_match = player.get("/api/matches").json()
    tapped.do(StartMatch(Settings(("Zenobia", "Bo"), 5)), EnterRoll((3, 1)), EnterPlay("8/5 6/5"))
    evening = player.get("/api/matches").json()["matches"][0]["evening"]
    routes = [
        route for module in (matches, downloads, table) for route in module.router.routes if "GET" in route.methods
    ]
    paths = [route.path.format(match=1, number=0, evening=evening) for route in routes if "stream" not in route.path]
    for command in (EnterRoll((6, 5)), EndMatch()):
        tapped.do(command)
        answers = {path: answer.json() for path in paths if (answer := watcher.get(path)).is_success}
        assert answers == {"/api/matches": before_any_match}
        assert "Zenobia" in player.get("/api/matches/1").text
    watcher.site.feed._clock = lambda: time.monotonic() + 600
    assert "Zenobia" in watcher.get("/api/matches/1").text
    assert watcher.get("/api/state").json()["turns"] == []  # this feed was told of no change


def test_secrets_outlive_a_restart_and_are_private(tmp_path):
    path = tmp_path / KEYS_FILE
    assert Keys(path).of(Role.player) == Keys(path).of(Role.player) != Keys(path).of(Role.director)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("damage", ["", "[]", '{"player": "", "director": ""}'])
def test_a_damaged_file_lets_nobody_in(tmp_path, damage):
    (tmp_path / KEYS_FILE).write_text(damage)
    keys = Keys(tmp_path / KEYS_FILE)
    assert keys.role("") is Role.watcher
    assert keys.role(keys.of(Role.director)) is Role.director


def test_renewing_shuts_out_the_old_keys(tapped, phone):
    player, director = phone(tapped.table, Role.player), phone(tapped.table, Role.director)
    held = {"cookie": f"{COOKIE}={director.site.keys.of(Role.director)}"}
    cookie = director.ask("POST", "/api/invitations/renew", held).headers["set-cookie"].partition(";")[0]
    assert role(player) == role(director) == "watcher"
    assert role(phone(tapped.table, scheme="https"), headers={"cookie": cookie}) == "director"


def test_the_command_renews_a_running_tables_keys_and_prints_the_codes(tapped, phone):
    player = phone(tapped.table, Role.player)
    printed = CliRunner().invoke(app, ["page", "--renew"]).output
    assert role(player) == "watcher"
    assert all(f"/join/{player.site.keys.of(each)}" in printed for each in (Role.player, Role.director))
    codes = [block for block in printed.split("\n\n") if "▀" in block]
    assert len(codes) == 4 and codes[3].startswith("Camera. Be the camera: ")
    lit = {"█": (255, 255), "▀": (255, 0), "▄": (0, 255), " ": (0, 0)}
    title, *lines = codes[1].splitlines()
    dots = np.array([[lit[c][half] for c in line] for line in lines for half in (0, 1)], np.uint8)
    picture = np.pad(np.kron(dots[: dots.shape[1]], np.ones((6, 6), np.uint8)), 30, constant_values=255)
    # OpenCV's other detector fails on one sound code in fifty.
    assert cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0] == title.split()[-1]


@pytest.mark.parametrize(("incident", "call"), [("illegal", ev.IllegalPlay), ("cock", ev.ThrowRejected)])
def test_silent_mode_tells_the_director_alone(served, phone, incident, call):
    served.do(StartMatch(SILENT))
    served.seat(Players(1, SILENT, script={3: incident}))
    served.until(call)
    director, player = phone(served.table, Role.director), phone(served.table, Role.player)
    told = director.get("/api/state").json()["alert"]["text"]
    number = next(n for n, event in enumerate(served.events) if isinstance(event, call))
    for path in ("/api/state", "/api/matches/1", "/api/matches/1/events"):
        assert told in director.get(path).text
        for asker in (player, phone(served.table)):
            assert not any(word in asker.get(path).text for word in (told, call.type, "void_throw")), path
    for path, status in (
        (f"/api/matches/1/evidence/{number}", 404),
        ("/api/matches/1/file", 403),
        ("/api/matches/1/downloads", 403),
    ):
        assert (director.get(path).status_code, player.get(path).status_code) == (200, status)
    assert player.post("/api/camera/clip").status_code == 403, "a clip holds the events"


def test_a_player_cannot_sound_out_a_silent_referee(tapped, phone):
    tapped.do(StartMatch(SILENT), EnterRoll((3, 1)))
    player, director = phone(tapped.table, Role.player), phone(tapped.table, Role.director)
    assert player.post("/api/commands", type="change_settings", settings={"silent": False}).status_code == 403
    assert player.post("/api/commands", type="let_stand").status_code == 403
    assert player.post("/api/commands", type="play", moves="13/8").json()["turns"][0]["illegal"] is False
    assert player.get("/api/matches/1/events").json()["events"][-1]["type"] == "play"
    assert director.get("/api/state").json()["turns"][0]["illegal"] is True
    tapped.do(EndMatch())
    assert player.get("/api/matches/1").json()["played"][0]["steps"][0]["illegal"] is True
    assert player.post("/api/commands", type="undo").status_code == 403, "they could play on, knowing the alerts"
    assert director.post("/api/commands", type="undo").status_code == 200


def test_pip_counts_are_sent_only_if_the_players_want_them(tapped, phone):
    for aids, pips in ((False, None), (True, [167, 167])):
        tapped.do(StartMatch(Settings(aids=aids)))
        assert phone(tapped.table).get("/api/state").json()["pips"] == pips
