#!/bin/sh
# Raises the hotspot unless Wi-Fi is up or on its way up. It then stays until the next start: phones are on it.
set -eu
if ! LC_ALL=C nmcli --terse --fields TYPE,STATE device | grep -q '^wifi:connect'; then
    nmcli connection up companion-hotspot
fi
