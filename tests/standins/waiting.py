import time


def eventually(condition, seconds=30):
    """Waits for another thread or process. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return outcome
