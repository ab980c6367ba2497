"""Runs a benchmark beside another release's: python -m benchmarks.beside CHECKOUT NAME [ARGUMENTS...]

The two run at the same time, so that a machine whose speed varies treats them alike. Each checkout runs its own
benchmark of that name, and one that has none runs this one's. `git worktree add CHECKOUT COMMIT` makes a checkout.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent.parent


def run(checkout: Path, name: str, arguments: list[str]) -> str:
    file = Path("benchmarks", f"{name}.py")
    program = ["-m", f"benchmarks.{name}"] if (checkout / file).exists() else [HERE / file]
    done = subprocess.run(
        [sys.executable, *program, *arguments],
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
