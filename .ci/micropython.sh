#!/bin/sh
# Prints the folder that holds MicroPython's unix port, installing it from conda-forge into .tools/ if need be.
set -eu
prefix="$(cd "$(dirname "$0")/.." && pwd)/.tools/micropython"
if ! "$prefix/bin/micropython" -c pass 2>/dev/null; then
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge micropython >&2
fi
echo "$prefix/bin"
