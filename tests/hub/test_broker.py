"""Who may read and write what, on the real Mosquitto."""

import json
import re
import shutil
import socket
import subprocess
from contextlib import ExitStack
from dataclasses import replace

import pytest

from companion.control.commands import EnterPlay, Resign
from companion.errors import BadInput
from companion.hub import broker
from companion.hub import protocol as p
from companion.hub.client import try_account
from companion.hub.codes import parse_broker, parse_code
from companion.hub.server import HubServer
from companion.record.settings import Settings
from tests.hub.room import ILLEGAL, MATCH, Room
from tests.hub.test_kills import is_listening
from tests.standins.ports import free_port
from tests.standins.waiting import eventually

DENIED = "Not authorized"


def as_table(room, number):
    account = parse_code(room.code(number)).account
    return room.subscriber(account.user, account.password)


def test_a_table_can_write_only_its_own_topics(room):
    room.seat(2).begin()
    room.until(2, lambda state: state["turn"] == 0 and state["trail"])
    before = room.shown(2, room.hub.public)
    first, forged = as_table(room, 1), p.State(public={"score": [9, 9]}).model_dump_json()
    others = [p.from_table(2, "state"), p.from_table(10, "state"), p.to_table(1, "next"), p.to_table(2, "ruling")]
    assert {first.publish(topic, forged) for topic in (*others, p.public(1), p.public(2), p.EVENT)} == {DENIED}
    assert first.publish(p.from_table(1, "state"), forged) == "Success"
    room.until(1, lambda state: state["score"] == [9, 9])
    assert room.shown(2, room.hub.public) == before


def test_a_watcher_can_write_nothing_and_a_wrong_password_is_refused(room):
    watcher = room.subscriber()
    topics = (p.EVENT, p.public(1), p.from_table(1, "state"), p.to_table(1, "ruling"), "elsewhere")
    assert {watcher.publish(topic, "{}") for topic in topics} == {DENIED}
    assert room.subscriber("table2", parse_code(room.code(1)).secret).welcome == DENIED
    assert room.subscriber("hub", parse_code(room.code(1)).secret).welcome == DENIED


@pytest.mark.parametrize("settings", [MATCH, Settings(("Ann", "Bo"), 1)], ids=["silent", "announced"])
def test_neither_a_watcher_nor_another_table_gets_an_alert(room, settings):
    listeners, table = [room.subscriber(), as_table(room, 2)], room.seat(1)
    table.begin(settings)
    table.do(ILLEGAL)
    room.until(1, lambda state: any(call["picture"] is False for call in state["calls"]))
    during = room.shown(1, room.hub.public)
    for listener in listeners:  # only the newest state is passed on, and this is the one that could leak
        eventually(lambda heard=listener.heard: any(during.items() <= json.loads(said).items() for _, said in heard))
    table.do(EnterPlay("24/13", (6, 5), 1), Resign(0))
    for listener in listeners:
        eventually(lambda heard=listener.heard: any(b'"score":[0,1]' in payload for _, payload in heard))
        assert {topic for topic, _ in listener.heard} == {p.EVENT, p.public(1)}
        for _, payload in listener.heard:
            assert not any(word in payload.lower() for word in (b"illegal", b"alert", b"call", b"version"))
    assert json.loads(listeners[0].heard[-1][1])["settings"]["players"] == ["Ann", "Bo"]


def test_a_removed_tables_code_stops_working_and_the_others_go_on(room):
    old, removed, other = room.code(1), room.seat(1), room.seat(2)
    assert room.http.delete("tables/1").is_success
    other.begin()
    room.in_step(2, other)
    eventually(lambda: "refuses the password of table1" in (removed.joining.status()["problem"] or ""))
    try_account(parse_code(room.code(1)).account)
    assert room.code(1) != old
    room.until(1, lambda state: "position" not in state)


def test_messages_that_make_no_sense_do_not_stop_the_hub(room):
    faulty = as_table(room, 3)
    for name in ("state", "events", "index", "reply", "picture/x/y", "other"):
        for payload in (b"", b"\xff", b"[]", b'{"public": {"settings": 1}}', b'{"public": {"settings": {}}}'):
            faulty.publish(p.from_table(3, name), payload)
    table = room.seat(1)
    table.begin()
    room.in_step(1, table)
    assert room.http.put("pairings", content="3: Cy v Di").is_success


def test_the_broker_listens_on_loopback_alone_and_a_second_hub_is_refused(room):
    assert (
        re.findall(r"^listener \d+ (.*)", (room.folder / "hub/mosquitto.conf").read_text(), re.M) == ["127.0.0.1"] * 2
    )
    with pytest.raises(BadInput, match="another hub is running"):
        HubServer(room.folder / "hub", port=0, broker_port=0)


def test_no_account_is_taken_without_tls(room):
    account = parse_code(room.code(1)).account
    assert room.subscriber(account.user, account.password, tls=False).welcome == DENIED
    assert room.subscriber("hub", room.hub.tournament.secrets[0], tls=False).welcome == DENIED
    assert room.subscriber(account.user, account.password, tls=True).welcome == "Success"


def test_a_table_tells_its_password_only_to_the_hub_of_its_code(room, tmp_path):
    """The other hub has the same passwords, so it would take the table if it were told."""
    (tmp_path / "other" / "hub").mkdir(parents=True)
    shutil.copy(room.folder / "hub" / "tournament.json", tmp_path / "other" / "hub")
    with Room(tmp_path / "other") as other:
        own, account = parse_code(room.code(1)).account, parse_code(other.code(1)).account
        try_account(account)
        with pytest.raises(BadInput, match="is not the hub of this code"):
            try_account(replace(own, address=replace(own.address, port=account.address.port)))


def test_mosquitto_3_is_given_plugins_in_place_of_the_options_that_it_drops(tmp_path, mosquitto, monkeypatch):
    assert broker.major_version(mosquitto) >= 2
    monkeypatch.setattr(broker, "major_version", lambda _: 3)
    (tmp_path / "lib").mkdir()
    (plugin := tmp_path / "lib" / "mosquitto_acl_file.so").touch()
    lines = broker.configuration(str(tmp_path / "sbin" / "mosquitto"), "127.0.0.1", 1884, 1885)
    assert not [line for line in lines if line.startswith(("password_file", "acl_file", "per_listener_settings"))]
    assert lines[lines.index(f"plugin_load acl {plugin}") + 1] == "plugin_opt_acl_file acl"
    plain = lines[lines.index("listener 1884 127.0.0.1") : lines.index("listener 1885 127.0.0.1")]
    assert (plain[-2:], lines[-2:]) == (
        ["plugin_use public-passwords", "plugin_use public-acl"],
        ["plugin_use passwords", "plugin_use acl"],
    )


def test_where_apparmor_keeps_mosquitto_from_its_files_the_hub_gives_the_command_that_allows_them(
    tmp_path, mosquitto, monkeypatch
):
    monkeypatch.setattr(broker, "APPARMOR_PROFILE", tmp_path / "mosquitto")
    monkeypatch.setattr(broker, "configuration", lambda *_: ["password_file out-of-reach"])
    broker.APPARMOR_PROFILE.touch()
    with pytest.raises(BadInput, match=r"sudo tee -a \S+/local/mosquitto < \S+ && sudo apparmor_parser -r"):
        HubServer(tmp_path / "hub", port=0, broker_port=0)
    rules = (tmp_path / "hub" / "apparmor-rules").read_text()
    assert all(name in rules for name in ("mosquitto.conf", "public-acl", "broker-certificate.pem", "pid"))


def test_a_port_in_use_and_a_missing_mosquitto_are_named(tmp_path, mosquitto, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(BadInput, match=r"in use.*--broker-port"):
        HubServer(tmp_path, port=0, broker_port=taken.getsockname()[1])
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(broker, "_OFF_THE_PATH", ())
    with pytest.raises(BadInput, match="apt install mosquitto"):
        HubServer(tmp_path, port=0, broker_port=0)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_clubs_own_broker_is_used_over_tls_and_only_if_trusted(tmp_path, mosquitto, hurried, monkeypatch):
    subject = ["-subj", "/CN=club", "-addext", "subjectAltName=IP:127.0.0.1"]
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "key.pem", "-out", "cert.pem"]
    subprocess.run([*request, *subject], cwd=tmp_path, check=True, capture_output=True)
    port = free_port()
    files = "certfile cert.pem\nkeyfile key.pem\npassword_file hub/passwords\nacl_file hub/acl\n"
    (tmp_path / "club.conf").write_text(f"user root\nlog_dest none\nlistener {port} 127.0.0.1\n{files}")
    with monkeypatch.context() as trusting, ExitStack() as stack:
        trusting.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
        room = stack.enter_context(Room(tmp_path, broker=parse_broker(f"mqtts://127.0.0.1:{port}")))
        eventually(lambda: "cannot be reached" in "".join(room.hub.troubles))
        stack.callback(stack.enter_context(subprocess.Popen([mosquitto, "-c", "club.conf"], cwd=tmp_path)).terminate)
        eventually(lambda: is_listening(port))
        table = room.seat(1)
        table.begin()
        room.in_step(1, table)
        assert room.code(1).startswith("mqtts://1-")
        trusting.delenv("SSL_CERT_FILE")
        with pytest.raises(BadInput, match="is not trusted"):
            try_account(parse_code(room.code(2)).account)
