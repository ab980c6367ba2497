import ssl
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from cryptography import x509

from companion.devices.phone import MOST_BYTES
from companion.sources.phone import PhoneSource
from companion.table.wiring import open_watcher
from companion.views.roles import Role
from companion.web.certificate import CERTIFICATE_FILE, ensure_certificate
from companion.web.server import PageServer
from tests.devices.test_phone import jpeg
from tests.web.served import ServedTable

FRAMES = "/api/phone/frames?sender=abcdefgh&number=1"


@pytest.fixture
def waiting(tmp_path):
    with ServedTable(tmp_path, PhoneSource(open_watcher(None, None))) as served:
        yield served


def with_code(phone):
    phone.headers = {"authorization": f"Bearer {phone.site.keys.of_camera()}"}
    return phone


def test_only_the_code_or_this_machine_may_be_the_camera(waiting, phone, monkeypatch):
    monkeypatch.setattr("companion.devices.phone.STALL_SECONDS", 600)
    for role in Role:
        other = phone(waiting.table, role)
        assert other.ask("PUT", FRAMES, content=jpeg(50)).status_code == 403
        assert other.ask("DELETE", FRAMES).status_code == other.get("/api/phone/camera").status_code == 403
        assert other.post("/api/phone/camera/corners", corners=None).status_code == 403
    assert not waiting.source.phone.in_use
    camera = with_code(phone(waiting.table))
    assert camera.ask("PUT", FRAMES, content=jpeg(50)).json() == {"live": False}
    assert camera.get("/api/state").json()["role"] == "watcher"
    here = phone(waiting.table, at="127.0.0.1")
    refused = here.ask("PUT", FRAMES.replace("abc", "xyz"), {"host": "localhost"}, content=jpeg(50))
    assert (refused.status_code, refused.json()["code"]) == (409, "camera_taken")
    camera.site.keys.renew()
    assert camera.ask("PUT", FRAMES, content=jpeg(50)).status_code == 403


def test_a_frame_past_the_limit_is_refused(waiting, phone):
    refused = with_code(phone(waiting.table)).ask("PUT", FRAMES, content=bytes(MOST_BYTES + 1))
    assert (refused.status_code, refused.json()["code"]) == (413, "too_large")


def test_the_code_is_the_directors_to_give(waiting, phone):
    director = phone(waiting.table, Role.director)
    key, card = director.site.keys.of_camera(), director.get("/api/invitations").json()["cards"][-1]
    assert card["purpose"] == "Be the camera" and card["url"].endswith(f":8000/camera#{key}")
    assert key not in phone(waiting.table, Role.player).get("/api/invitations").text


def test_a_table_with_a_named_camera_offers_no_code_and_says_why(tapped, phone):
    assert "camera#" not in phone(tapped.table, Role.director).get("/api/invitations").text
    assert "--camera phone" in with_code(phone(tapped.table)).ask("PUT", FRAMES, content=jpeg(50)).json()["error"]


def test_https_is_served_beside_http_with_the_tables_own_certificate(tapped):
    with PageServer(tapped.table, port=0, https=True) as server:
        trusting = ssl.create_default_context(cafile=tapped.journal.folder / CERTIFICATE_FILE)
        port = httpx.get(f"{server.url}api/phone", timeout=60, trust_env=False).json()["secure_port"]
        assert httpx.get(f"https://127.0.0.1:{port}/api/state", verify=trusting, timeout=60, trust_env=False).json()[
            "role"
        ]


def test_the_page_starts_though_no_certificate_can_be_written(tapped, caplog):
    (tapped.journal.folder / CERTIFICATE_FILE).mkdir()
    with PageServer(tapped.table, port=0, https=True) as server:
        assert httpx.get(f"{server.url}api/phone", timeout=60, trust_env=False).json() == {"secure_port": None}
    assert "No phone can be the camera" in caplog.text


def test_the_certificate_meets_apples_rules_and_is_kept_while_it_lasts(tmp_path):
    path, now = tmp_path / CERTIFICATE_FILE, datetime.now(UTC)
    ensure_certificate(path, ["192.168.1.2", "table.local"])
    first = path.read_bytes()
    made = x509.load_pem_x509_certificate(first)
    names = made.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert [str(name.value) for name in names] == ["192.168.1.2", "table.local"]
    assert x509.ExtendedKeyUsageOID.SERVER_AUTH in made.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert made.not_valid_before_utc < now < made.not_valid_after_utc <= made.not_valid_before_utc + timedelta(825)
    assert made.public_key().key_size >= 2048 and made.signature_hash_algorithm.name == "sha256"
    ensure_certificate(path, ["10.0.0.2"], now + timedelta(700))
    assert path.read_bytes() == first
    ensure_certificate(path, ["10.0.0.2"], now + timedelta(800))
    assert path.read_bytes() != first
    path.write_bytes(first[:-200])
    ensure_certificate(path, ["10.0.0.2"])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
