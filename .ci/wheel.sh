#!/usr/bin/env bash
# Installs the built wheel away from the checkout and runs the demo from it, page and weights included.
set -euo pipefail
scratch=$1
.venv/bin/pip wheel -q --no-deps --wheel-dir "$scratch/wheel" .
python3 -m venv "$scratch/user"
"$scratch/user/bin/pip" install -q "$scratch"/wheel/*.whl
cd "$scratch"
user/bin/companion demo --output demo.mat >demo.log
grep -q "VOID THROW" demo.log
grep -q "ILLEGAL PLAY" demo.log
user/bin/companion check demo.mat
ls user/lib/python3*/site-packages/companion/web/static/index.html
