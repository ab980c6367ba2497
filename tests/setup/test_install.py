"""Runs the install script into a scratch folder, where the system's commands only write down what they are asked."""

import shutil
import subprocess
from pathlib import Path

import pytest

from companion.devices.power import POWER_OFF

DEPLOY = Path(__file__).parents[2] / "deploy"
HARMLESS = ("cat", "cut", "dirname", "grep", "head", "install", "ln", "mkdir", "rm", "sed", "tee", "tr")
IMITATIONS = dict.fromkeys(("apt-get", "usermod", "visudo", "systemctl", "pip"), "") | {
    "id": "echo 0",
    "hostname": "echo backgammon",
    "dpkg": 'echo "${ARCH:-arm64}"',
    "getent": "echo ann:x:1000:1000::/home/ann:/bin/sh",
    "runuser": 'shift 3; "$@"',
    "python3": '[ "$1" = -c ] || install -D "$PATH/pip" "$4/bin/pip"',
    "nmcli": """case "$*" in
        "connection show"*) [ -e "$DESTDIR/psk" ] ;;
        "connection add"*) for last; do :; done; echo "$last" > "$DESTDIR/psk" ;;
        "connection delete"*) rm "$DESTDIR/psk" ;;
        --show-secrets*) cat "$DESTDIR/psk" ;;
        --terse*) echo "wifi:$WIFI"; echo "loopback:connected (externally)"; echo wifi-p2p:disconnected ;;
        esac""",
}


class Pi:
    def __init__(self, folder):
        self.root, self._programs = folder / "root", folder / "bin"
        self.root.mkdir()
        self._programs.mkdir()
        for name in HARMLESS:
            (self._programs / name).symlink_to(shutil.which(name))
        for name, script in IMITATIONS.items():
            (self._programs / name).write_text(f'#!/bin/sh\necho "{name} $*" >> "$DESTDIR/asked"\n{script}\n')
            (self._programs / name).chmod(0o755)

    def run(self, script, *options, **environment):
        environment = {"PATH": str(self._programs), "DESTDIR": str(self.root), "SUDO_USER": "ann"} | environment
        (self.root / "asked").write_text("")
        return subprocess.run([DEPLOY / script, *options], env=environment, capture_output=True, text=True)

    def __getitem__(self, path):
        return (self.root / path).read_text()


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


def test_the_table_starts_at_power_on_as_the_user_who_installed_it(pi):
    done = pi.run("install.sh")
    assert done.returncode == 0 and "http://backgammon.local:8080/" in done.stdout
    unit = pi["etc/systemd/system/companion.service"]
    assert "User=ann\n" in unit and "companion run --lan\n" in unit
    assert "systemctl enable companion\n" in pi["asked"] and "--system-site-packages" in pi["asked"]
    assert pi["etc/sudoers.d/backgammon-companion"].endswith(f"NOPASSWD: {' '.join(POWER_OFF[2:])}\n")
    assert "connection add" not in pi["asked"]


def test_upgrading_keeps_the_settings_and_the_hotspot_and_removing_keeps_the_settings(pi):
    rig = "home/ann/.config/backgammon-companion/rig.toml"
    first = pi.run("install.sh", "--hotspot")
    password = pi["psk"].strip()
    assert len(password) == 12 and password in first.stdout and "mode ap" in pi["asked"]
    (pi.root / rig).write_text("voice.speak = true")
    assert password in pi.run("install.sh").stdout
    assert pi.run("install.sh", "--uninstall").returncode == 0
    left = {str(path.relative_to(pi.root)) for path in pi.root.rglob("*") if not path.is_dir()}
    assert left == {"asked", rig} and pi[rig] == "voice.speak = true"


@pytest.mark.parametrize(
    ("options", "environment", "cause"),
    [([], {"ARCH": "armhf"}, "64-bit"), ([], {"SUDO_USER": ""}, "with sudo"), (["--hotpot"], {}, "usage")],
)
def test_it_refuses_before_changing_anything(pi, options, environment, cause):
    done = pi.run("install.sh", *options, **environment)
    assert done.returncode == 2 and cause in done.stderr and "apt-get" not in pi["asked"]


@pytest.mark.parametrize(("wifi", "raised"), [("connected", 0), ("connecting (configuring)", 0), ("disconnected", 1)])
def test_the_hotspot_is_raised_only_where_there_is_no_wifi(pi, wifi, raised):
    assert pi.run("hotspot.sh", WIFI=wifi).returncode == 0
    assert pi["asked"].count("connection up companion-hotspot") == raised
