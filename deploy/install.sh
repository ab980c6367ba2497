#!/bin/sh
# Installs Backgammon Companion on Raspberry Pi OS (Bookworm or Trixie, 64-bit), to start at power-on.
# Run it again to upgrade. Matches, settings and the hotspot's password are kept.
set -eu

usage="usage: sudo deploy/install.sh [--hotspot | --no-hotspot | --uninstall]"
deploy=$(cd "$(dirname "$0")" && pwd)
root=${DESTDIR:-}
prefix=$root/opt/backgammon-companion
units=$root/etc/systemd/system
sudoers=$root/etc/sudoers.d/backgammon-companion
names=$root/etc/NetworkManager/dnsmasq-shared.d/backgammon-companion.conf
hotspot="companion-hotspot"

fail() {
    echo "install.sh: $1" >&2
    exit 2
}

has_hotspot() {
    nmcli connection show "$hotspot" >/dev/null 2>&1
}

install_program() {
    apt-get update
    apt-get install --yes --no-install-recommends \
        python3-venv python3-lgpio rpicam-apps-lite espeak-ng gnubg avahi-daemon dnsmasq-base
    # lgpio comes only from apt, so the environment must see the system's packages.
    python3 -m venv --system-site-packages "$prefix"
    "$prefix/bin/pip" install --upgrade "$deploy/.."
    mkdir -p "$root/usr/local/bin"
    ln -sf "$prefix/bin/companion" "$root/usr/local/bin/companion"
}

prepare_user() {
    for group in video gpio dialout audio; do
        if getent group "$group" >/dev/null; then
            usermod --append --groups "$group" "$user"
        fi
    done
    settings=$root$(getent passwd "$user" | cut -d: -f6)/.config/backgammon-companion
    runuser -u "$user" -- mkdir -p "$settings"
    if [ ! -e "$settings/rig.toml" ]; then
        runuser -u "$user" -- tee "$settings/rig.toml" <"$deploy/rig.toml" >/dev/null
    fi
    # For the long press. A faulty file would break sudo, so it is checked before it goes in.
    echo "$user ALL=(root) NOPASSWD: /usr/bin/systemctl poweroff" >"$prefix/sudoers"
    visudo -c -q -f "$prefix/sudoers"
    install -D -m 440 "$prefix/sudoers" "$sudoers"
}

start_service() {
    mkdir -p "$units"
    sed "s/@USER@/$user/" "$deploy/companion.service" >"$units/companion.service"
    systemctl daemon-reload
    systemctl enable --now avahi-daemon
    systemctl enable companion
    systemctl restart companion
}

add_hotspot() {
    if ! has_hotspot; then
        password=$(LC_ALL=C tr -dc 'a-hj-km-np-z2-9' </dev/urandom | head -c 12)
        nmcli connection add type wifi con-name "$hotspot" ifname wlan0 autoconnect no ssid "$name" \
            802-11-wireless.mode ap 802-11-wireless.band bg ipv4.method shared ipv4.addresses 10.42.0.1/24 \
            wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
            wifi-sec.pmf disable wifi-sec.psk "$password"
    fi
    nmcli radio wifi on
    # Some phones ask DNS for a .local name.
    mkdir -p "$(dirname "$names")"
    echo "address=/$name.local/10.42.0.1" >"$names"
    install -m 755 "$deploy/hotspot.sh" "$prefix/hotspot.sh"
    install -m 644 "$deploy/$hotspot.service" "$deploy/$hotspot.timer" "$units"
    systemctl daemon-reload
    systemctl enable --now "$hotspot.timer"
    password=$(nmcli --show-secrets --get-values 802-11-wireless-security.psk connection show "$hotspot")
    echo "Where there is no Wi-Fi, join the network $name with the password $password."
}

remove_hotspot() {
    systemctl disable --now "$hotspot.timer" 2>/dev/null || true
    rm -f "$units/$hotspot.service" "$units/$hotspot.timer" "$names"
    if has_hotspot; then
        nmcli connection delete "$hotspot"
    fi
}

option=${1:-}
case "$#:$option" in
0: | 1:--hotspot | 1:--no-hotspot | 1:--uninstall) ;;
1:--help | 1:-h) echo "$usage" && exit ;;
*) fail "$usage" ;;
esac
user=${SUDO_USER:-root}
if [ "$(id -u)" != 0 ] || [ "$user" = root ]; then
    fail "run this with sudo, from the account that the table is to use"
fi
name=$(hostname --short)
umask 022

if [ "$option" = --uninstall ]; then
    systemctl disable --now companion 2>/dev/null || true
    rm -rf "$prefix" "$units/companion.service" "$sudoers" "$root/usr/local/bin/companion"
    remove_hotspot
    systemctl daemon-reload
    echo "Removed. Matches and settings are still in the home folder of $user."
    exit
fi

[ "$(dpkg --print-architecture)" = arm64 ] || fail "this needs the 64-bit Raspberry Pi OS"
python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || fail "this needs Bookworm or later"
install_program
prepare_user
start_service
if [ "$option" = --no-hotspot ]; then
    remove_hotspot
elif [ "$option" = --hotspot ] || has_hotspot; then
    add_hotspot
fi
echo "The table starts at power-on, at http://$name.local:8080/. For the players' QR code, run: companion page"
