"""The hub's own Mosquitto: its accounts, what each may read and write, and keeping it running."""

import base64
import hashlib
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from calibration.files import replacing
from companion.errors import BadInput
from companion.hub import supervisor
from companion.hub.codes import Address, table_user
from companion.hub.protocol import MOST_BYTES, ROOT, from_table, to_table

HUB_USER = "hub"
START_SECONDS = 30.0
_ROUNDS = 101  # as mosquitto_passwd has it
_OFF_THE_PATH = ("/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin", r"C:\Program Files\mosquitto")
_MISSING = (
    "the hub needs Mosquitto: install it with `sudo apt install mosquitto` (Raspberry Pi OS, Debian, Ubuntu), "
    "`brew install mosquitto` (macOS) or from mosquitto.org/download (Windows), or name a broker with --broker"
)


def find_mosquitto() -> str:
    if found := shutil.which("mosquitto", path=os.pathsep.join([*os.get_exec_path(), *_OFF_THE_PATH])):
        return found
    raise BadInput(_MISSING)


def write_accounts(folder: Path, secrets: Sequence[str]) -> None:
    """Mosquitto's `passwords` and `acl`. The first secret is the hub's, and the others are the tables'."""
    users = [HUB_USER, *map(table_user, range(1, len(secrets)))]
    rights = [f"topic read {ROOT}/public/#", f"user {HUB_USER}", f"topic readwrite {ROOT}/#"]  # first, for anyone
    for table in range(1, len(secrets)):
        own = (f"topic write {from_table(table, '#')}", f"topic read {to_table(table, '#')}")
        rights += [f"user {table_user(table)}", *own, f"topic read {ROOT}/public/#"]
    _write(folder / "acl", rights)
    _write(folder / "passwords", [f"{user}:{_hashed(secret)}" for user, secret in zip(users, secrets, strict=True)])


def _hashed(secret: str) -> str:
    salt = os.urandom(12)
    digest = hashlib.pbkdf2_hmac("sha512", secret.encode(), salt, _ROUNDS)
    return f"$7${_ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"


def _write(path: Path, lines: Sequence[str]) -> None:
    with replacing(path, 0o600) as file:
        file.write("".join(f"{line}\n" for line in lines).encode())


class Mosquitto:
    """Runs in the `folder` that has its accounts, and is started again whenever it ends. Port 0 is any free one."""

    def __init__(self, folder: Path, port: int, lan: bool) -> None:
        self._folder, self._program = folder, find_mosquitto()
        host = "0.0.0.0" if lan else "127.0.0.1"
        self.address = Address("127.0.0.1", _free(host, port))
        settings = [
            f"listener {self.address.port} {host}",
            "allow_anonymous true",
            "password_file passwords",
            "acl_file acl",
            "pid_file mosquitto.pid",
            "persistence false",
            "set_tcp_nodelay true",
            f"max_packet_size {MOST_BYTES}",
            "connection_messages false",
            "log_timestamp false",
            "user root",  # or else, started by root, it would become a user who cannot read these files
        ]
        _write(folder / "mosquitto.conf", settings)
        self._closed, self._gate = threading.Event(), threading.Lock()
        self._process = self._start()
        self._await_start()
        self._thread = threading.Thread(target=self._keep_running, name="broker", daemon=True)
        self._thread.start()

    def restart(self) -> None:
        """It reads its accounts again. Windows has no signal for that."""
        with self._gate:
            assert self._process.stdin
            self._process.stdin.close()

    def close(self) -> None:
        self._closed.set()
        self.restart()
        self._thread.join(10)

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-I", "-S", supervisor.__file__, self._program, "-c", "mosquitto.conf"]
        with (self._folder / "mosquitto.log").open("wb") as log:
            return subprocess.Popen(command, cwd=self._folder, stdin=subprocess.PIPE, stdout=log, stderr=log)

    def _await_start(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((self.address.host, self.address.port), 1):
                return
            time.sleep(0.02)
        self.restart()
        said = (self._folder / "mosquitto.log").read_text(errors="replace").splitlines()
        cause = next((line for line in said if "Error" in line), f"see {self._folder / 'mosquitto.log'}")
        raise BadInput(f"Mosquitto did not start (the hub needs version 2 or later): {cause}")

    def _keep_running(self) -> None:
        while True:
            self._process.wait()
            self.restart()
            self._closed.wait(0.5)
            with self._gate, suppress(OSError):
                if self._closed.is_set():
                    return
                self._process = self._start()


def _free(host: str, port: int) -> int:
    try:
        with socket.create_server((host, port)) as trial:
            return int(trial.getsockname()[1])
    except OSError as error:
        why = os.strerror(error.errno).lower() if error.errno else error
        raise BadInput(f"the broker cannot have port {port} ({why}): give another with --broker-port") from None
