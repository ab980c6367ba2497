import time


def eventually(condition, seconds=30):
    """Waits for another thread or process. The limit only keeps a broken test from hanging."""
    deadline = time.perf_counter() + seconds
    while not (outcome := condition()):
        assert time.perf_counter() < deadline, "it never happened"
        time.sleep(0.005)
    return outcome
