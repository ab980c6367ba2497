"""Runs a command until standard input closes, so that a hub that is killed leaves no broker holding its port.

It is run as a script, and imports nothing of the package.
"""

import os
import signal
import subprocess
import sys
import threading


def main() -> int:
    def stop_with_the_hub() -> None:
        os.read(0, 1)
        child.terminate()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL) as child:
        threading.Thread(target=stop_with_the_hub, daemon=True).start()
    return child.returncode


if __name__ == "__main__":
    sys.exit(main())
