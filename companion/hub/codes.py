"""Where a broker is, and the code with which a table joins it."""

import re
import secrets
import unicodedata
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from companion.errors import BadInput

MOST_TABLES = 500
OWN_PORT = 1884  # a Mosquitto that was installed as a service has 1883
MQTT_PORT, TLS_PORT = 1883, 8883
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none looks like another
_SECRET_LENGTH = 12
_HOST = r"(?:[a-z0-9_-]{1,63}\.){0,8}[a-z0-9_-]{1,63}|\[[0-9a-f:]{2,45}\]"
_CODE = re.compile(rf"(mqtts://)?([0-9]{{1,3}})-([a-z0-9-]+)@({_HOST})(?::([0-9]{{1,5}}))?")


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    tls: bool = False

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Account:
    address: Address
    user: str
    password: str


@dataclass(frozen=True)
class Code:
    """Written as `3-kq7m-x2pd-9hfa@192.168.1.5`: the table's number, its password, and the broker."""

    table: int
    secret: str
    address: Address

    @property
    def account(self) -> Account:
        return Account(self.address, table_user(self.table), self.secret)

    def __str__(self) -> str:
        groups = "-".join(re.findall("....", self.secret))
        place = str(self.address).removesuffix(f":{TLS_PORT if self.address.tls else OWN_PORT}")
        return f"{'mqtts://' * self.address.tls}{self.table}-{groups}@{place}"


def table_user(table: int) -> str:
    return f"table{table}"


def new_secret() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_SECRET_LENGTH))


def parse_code(typed: str) -> Code:
    """Capitals, spaces and a word processor's dashes do no harm."""
    plain = re.sub(r"[\s\u200b\ufeff]", "", unicodedata.normalize("NFKC", typed[:400]).lower())
    found = _CODE.fullmatch(re.sub("[\u2010-\u2015\u2212]", "-", plain))
    if not found:
        raise BadInput("that is not a hub's code, which looks like 3-kq7m-x2pd-9hfa@192.168.1.5")
    tls, table, secret = bool(found[1]), int(found[2]), found[3].replace("-", "")
    port = int(found[5] or (TLS_PORT if tls else OWN_PORT))
    if len(secret) != _SECRET_LENGTH or set(secret) - set(_LETTERS):
        raise BadInput("the code is mistyped: it has three groups of four before the @, with no i, l, o, 0 or 1")
    if not (1 <= table <= MOST_TABLES and 0 < port < 2**16):
        raise BadInput("the code is mistyped: there is no such table or port")
    return Code(table, secret, Address(found[4].strip("[]"), port, tls))


def parse_broker(url: str) -> Account:
    """The user and the password are empty unless the address has them."""
    refusal = BadInput("give the broker as mqtt://HOST or mqtts://HOST, with a port or USER:PASSWORD@ if it needs them")
    try:
        parts = urlsplit(url.strip())
        host, port, tls = parts.hostname or "", parts.port, parts.scheme == "mqtts"
    except ValueError:
        raise refusal from None
    named = re.fullmatch(_HOST, f"[{host}]" if ":" in host else host)
    if parts.scheme not in ("mqtt", "mqtts") or not named or parts.path.strip("/") or parts.query or parts.fragment:
        raise refusal
    address = Address(host, port or (TLS_PORT if tls else MQTT_PORT), tls)
    return Account(address, unquote(parts.username or ""), unquote(parts.password or ""))
