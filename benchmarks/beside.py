"""Runs a benchmark here and on another release: python -m benchmarks.beside CHECKOUT NAME [ARGUMENTS...]

The two run at the same time, so that a machine whose speed varies treats them alike. Both run this checkout's
benchmark, each on its own code and its own simulator. `git worktree add CHECKOUT COMMIT` makes a checkout.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent.parent


def run(checkout: Path, name: str, arguments: list[str]) -> str:
    done = subprocess.run(
        [sys.executable, HERE / "benchmarks" / f"{name}.py", *arguments],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return f"In {checkout}:\n{done.stdout}"


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    other, name, *arguments = sys.argv[1:]
    with ThreadPoolExecutor() as pool:
        print(*pool.map(lambda checkout: run(checkout.resolve(), name, arguments), [HERE, Path(other)]), sep="\n")


if __name__ == "__main__":
    main()
