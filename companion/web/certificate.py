"""The table's own certificate. A browser lends its camera only to a page that came over HTTPS."""

import ipaddress
import json
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from calibration.files import replacing

CERTIFICATE_FILE = "page-certificate.pem"
FORMAT = 1
LIFE = timedelta(days=820)  # Apple refuses more than 825
RENEWED_BEFORE = timedelta(days=30)


def ensure_certificate(path: Path, hosts: Sequence[str], now: datetime | None = None) -> None:
    """Keeps the one that is there while it lasts, even on another network: each new one is a new warning."""
    now = now or datetime.now(UTC)
    if not _lasts(path, now + RENEWED_BEFORE):
        start = now - timedelta(days=2)  # a phone's clock may be behind
        heading = json.dumps({"format": FORMAT, "until": (start + LIFE).isoformat()})
        with replacing(path, 0o600) as file:
            file.write(f"{heading}\n".encode() + _self_signed(hosts, start))


def _lasts(path: Path, until: datetime) -> bool:
    """The date stands in a line before the key, so that an ordinary start need not load the library."""
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        return datetime.fromisoformat(json.loads(path.read_bytes().splitlines()[0])["until"]) > until
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _self_signed(hosts: Sequence[str], start: datetime) -> bytes:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
    from cryptography.x509.oid import ExtendedKeyUsageOID

    def named(host: str) -> x509.GeneralName:
        try:
            return x509.IPAddress(ipaddress.ip_address(host))
        except ValueError:
            return x509.DNSName(host)

    key = rsa.generate_private_key(65537, 2048)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Backgammon Companion")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), start, start + LIFE)
        .add_extension(x509.SubjectAlternativeName([named(host) for host in hosts if host.isascii()]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + certificate.public_bytes(Encoding.PEM)
