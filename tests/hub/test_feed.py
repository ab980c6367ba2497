import json
from types import SimpleNamespace

from companion.hub import feed
from companion.hub.feed import Feed, Reader


def timed(seconds):
    time = SimpleNamespace(now=0.0)
    return time, Feed(seconds, lambda: time.now)


def read(reader, delay):
    return {table: json.loads(state) for table, state in reader.read(delay)}


def test_a_state_is_shown_after_the_delay_with_its_age_and_never_twice():
    time, states = timed(600)
    reader = Reader(states)
    for time.now, turn in ((0, 0), (5, 1), (8, 1)):
        states.add(1, {"turn": turn})
    time.now = 29
    assert read(reader, 30) == {}
    time.now = 32
    assert read(reader, 30) == {1: {"age": 2, "turn": 0}}
    assert read(reader, 60) == read(reader, 30) == {}
    time.now = 45
    assert read(reader, 30) == read(Reader(states), 30) == {1: {"age": 10, "turn": 1}}


def test_a_flood_is_thinned_without_showing_anything_early_or_losing_a_quiet_table(monkeypatch):
    monkeypatch.setattr(feed, "MOST_ENTRIES", 3000)
    time, states = timed(600)
    states.add(99, {"at": 0})
    for tick in range(20_000):
        time.now = tick / 20
        states.add(tick % 10, {"at": time.now})
    assert len(states._entries) <= 3000
    for delay in (0.001, 300, 600):
        shown = read(Reader(states), delay)
        assert shown.pop(99)["at"] == 0
        assert len(shown) == 10
        assert all(0 <= time.now - delay - state["at"] < 10 for state in shown.values())


def test_a_running_clock_is_told_again_only_when_it_is_set_or_now_and_then():
    time, states = timed(600)
    reader, told = Reader(states), []
    for time.now in range(14):
        left = 100 - time.now + 60 * (time.now >= 12)
        states.add(1, {"online": True, "clock": {"left": [left, 50], "delay": 0, "player": 0, "running": True}})
        told += [state["clock"]["left"][0] for state in read(reader, -0.1).values()]
    assert told == [100, 90, 148]
