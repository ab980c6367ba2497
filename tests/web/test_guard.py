import socket

import httpx
import pytest

from companion.errors import BadInput
from companion.views.roles import Role
from companion.web.guard import MAX_BODY
from companion.web.server import PageServer

OWN = socket.gethostname().partition(".")[0]


def test_only_the_tables_own_addresses_are_answered(tapped, phone):
    def status(host, lan):
        return phone(tapped.table, lan=lan).get("/api/state", headers={"host": host}).status_code

    for host in ("localhost:8000", "127.0.0.1", "[::1]:8000"):
        assert (status(host, False), status(host, True)) == (200, 200), host
    for host in ("192.168.1.2:8000", f"{OWN}.local:8000", f"{OWN.upper()}.LOCAL.", OWN):
        assert (status(host, False), status(host, True)) == (421, 200), host
    for host in ("club.example", f"{OWN}.local.example", "127.0.0.1.example", "a@localhost", "localhost:x", "[", ""):
        assert status(host, True) == 421, host


def test_another_site_cannot_use_a_players_browser(tapped, phone):
    player = phone(tapped.table, Role.player)
    for origin in ("http://club.example", "null", "http://192.168.1.2:9000"):
        assert player.ask("POST", "/api/rematch", {"origin": origin}).status_code == 403
    assert player.get("/api/camera/picture", headers={"sec-fetch-site": "cross-site"}).status_code == 403
    assert not tapped.table.snapshot.live
    assert player.get("/", headers={"sec-fetch-site": "cross-site"}).status_code == 200, "a link to the page works"
    assert player.ask("POST", "/api/rematch", {"origin": "http://192.168.1.2:8000"}).json()["live"]


def test_a_large_request_is_refused_whether_or_not_it_says_its_length(tapped):
    for content in (b" " * (MAX_BODY + 1), iter([b" " * MAX_BODY, b" "])):
        assert httpx.post(f"{tapped.url}api/commands", content=content, timeout=60, trust_env=False).status_code == 413


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        "{",
        "[" * 10000,
        '{"type": "dance"}',
        '{"type": "roll", "roll": [7, 1]}',
        '{"type": "roll", "roll": [NaN, 1]}',
        '{"type": "play", "moves": "\\ud800"}',
        '{"type": "answer", "question": 99, "option": 0}',
        '{"type": "start_match", "settings": {"length": -1}}',
        '{"type": "start_match", "settings": {"players": ["\\ud800", "Bo"]}}',
    ],
    ids=lambda body: body[:50],
)
def test_a_bad_command_gets_one_line_and_changes_nothing(tapped, phone, body):
    headers = {"content-type": "application/json"}
    answer = phone(tapped.table, Role.player).ask("POST", "/api/commands", headers, content=body)
    assert answer.status_code == 400
    assert len(answer.json()["error"].splitlines()) == 1
    assert not tapped.events


def test_bad_addresses_are_refused_plainly(tapped, phone):
    director = phone(tapped.table, Role.director)
    for path in ("matches/7", "matches/7/file", "evenings/2020-01-01", "camera/picture", "nothing"):
        assert director.get(f"/api/{path}").status_code == 404, path
    for path in (f"matches/{2**70}", "matches/x", "stream?delay=3601", "stream?delay=nan", "evenings/soon"):
        assert director.get(f"/api/{path}").status_code == 400, path
    assert director.get("/static/%2e%2e/app.py").status_code == 404


def test_the_page_may_load_nothing_from_elsewhere(tapped):
    assert "default-src 'self'" in httpx.get(tapped.url, timeout=60, trust_env=False).headers["content-security-policy"]


def test_it_listens_on_loopback_and_names_a_port_that_is_taken(tapped):
    assert tapped.server._socket.getsockname()[0] == "127.0.0.1"
    with pytest.raises(BadInput, match=f"port {tapped.server.port}: address already in use"):
        PageServer(tapped.table, tapped.server.port)


def test_with_no_port_given_it_steps_past_a_taken_one(tapped, monkeypatch):
    monkeypatch.setattr("companion.web.server.DEFAULT_PORT", tapped.server.port)
    with PageServer(tapped.table) as second:
        assert second.port != tapped.server.port
        assert httpx.get(f"{second.url}api/state", timeout=60, trust_env=False).json()["role"] == "director"
