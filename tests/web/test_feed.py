import asyncio
import json
import socket

import httpx
import pytest

from companion.control.commands import EnterPlay, EnterRoll, Pause, StartMatch, VoidThrow
from companion.record.settings import Settings
from companion.views.roles import Role
from companion.web.feed import MAX_DELAY, PING_SECONDS, Feed
from tests.standins.waiting import eventually


def messages(batch):
    return [(one.event, json.loads(one.raw_data)) for one in batch if one.event]


class Rig:
    """A feed on a clock that the test moves."""

    def __init__(self, served):
        self.now, self.served, self.heard, self.delay = 1000.0, served, [], 0
        self.feed = Feed(served.table.snapshot, served.journal, lambda: self.delay, lambda: self.now)
        served.table.subscribe(lambda *told: self.heard.append(told))

    def do(self, *commands):
        self.served.do(*commands)
        while self.heard:
            self.feed.publish(*self.heard.pop(0))

    def wait(self, seconds):
        self.now += seconds
        self.feed.wake()


@pytest.fixture
def rig(tapped):
    tapped.do(StartMatch(Settings(("Ann", "Bo"), 5, silent=True)), EnterRoll((3, 1)))
    return Rig(tapped)


async def hear(stream):
    return messages(await asyncio.wait_for(anext(stream), 20))


def test_a_slow_viewer_gets_every_event_and_only_the_newest_state(rig):
    async def story():
        stream = rig.feed.stream(lambda: Role.watcher)
        assert [name for name, _ in await hear(stream)] == ["state"]
        rig.do(EnterPlay("8/5 6/5"), EnterRoll((6, 1)))
        heard = await hear(stream)
        assert [data.get("type", name) for name, data in heard] == ["play", "roll", "state"]
        assert heard[0][1]["text"] == "Ann plays 3-1: 8/5 6/5."
        assert heard[-1][1]["roll"] == [6, 1]

    asyncio.run(story())


def test_a_viewer_that_reconnects_is_told_what_it_missed(rig):
    async def story():
        last = rig.served.table.snapshot.count - 1
        rig.do(EnterPlay("8/5 6/5"), EnterRoll((6, 1)), VoidThrow())
        for role, missed in ((Role.watcher, ["play", "roll"]), (Role.director, ["play", "roll", "throw_rejected"])):
            heard = await hear(rig.feed.stream(lambda role=role: role, after=f"1:{last}"))
            assert [data.get("type", name) for name, data in heard] == [*missed, "state"]
        assert (await hear(rig.feed.stream(lambda: Role.watcher, after="99:3")))[0][1]["type"] == "match_start"

    asyncio.run(story())


def test_a_delayed_stream_lags_by_that_much_even_when_it_reconnects(rig):
    async def story():
        rig.wait(60)
        rig.do(EnterPlay("8/5 6/5"))
        rig.wait(20)
        stream = rig.feed.stream(lambda: Role.director, asked=30)
        ((_, state),) = await hear(stream)
        assert (state["role"], state["turns"]) == ("watcher", [])
        rig.wait(9)
        assert await hear(stream) == [("ping", {})]
        rig.wait(1)
        assert (await hear(stream))[-1][1]["turns"][0]["text"] == "8/5 6/5"

    asyncio.run(story())


def test_a_delay_longer_than_the_table_has_run_shows_nothing_yet(rig):
    async def story():
        stream = rig.feed.stream(lambda: Role.watcher, asked=30)
        assert await hear(stream) == []
        rig.wait(30)
        assert (await hear(stream))[0][0] == "state"

    asyncio.run(story())


def test_a_hubs_delay_holds_back_a_watcher_who_asks_for_less_or_was_there_first(rig):
    async def story():
        early, player = (rig.feed.stream(lambda role=role: role) for role in (Role.watcher, Role.player))
        await hear(early), await hear(player)
        rig.delay = MAX_DELAY
        rig.wait(MAX_DELAY)
        rig.do(EnterPlay("8/5 6/5"))
        rig.wait(MAX_DELAY - 1)
        assert (await hear(player))[-1][1]["turns"]
        assert await hear(early) == [("delay", {"seconds": MAX_DELAY})]
        for late in (rig.feed.stream(lambda: Role.watcher, after="1:0"), rig.feed.stream(lambda: Role.director, 1)):
            _, (name, state) = await hear(late)
            assert (name, state["turns"]) == ("state", [])
        rig.wait(1)
        assert (await hear(early))[-1][1]["turns"]

    asyncio.run(story())


def test_an_open_stream_loses_its_role_with_its_key(rig):
    async def story():
        roles = [Role.director]
        stream = rig.feed.stream(lambda: roles[-1])
        await hear(stream)
        roles.append(Role.watcher)
        rig.do(VoidThrow())
        assert [(name, data["role"], data["alert"]) for name, data in await hear(stream)] == [
            ("state", "watcher", None)
        ]

    asyncio.run(story())


def test_old_updates_are_dropped_and_with_them_a_viewer_that_never_read(rig):
    async def story():
        stream = rig.feed.stream(lambda: Role.watcher)
        await hear(stream)
        for turn in range(6):
            rig.wait(MAX_DELAY + 3 * PING_SECONDS)
            rig.do(Pause(turn % 2 == 0))
        assert len(rig.feed._updates) <= 3
        assert await anext(stream, None) is None
        assert rig.feed.viewers == 0

    asyncio.run(story())


def test_a_viewer_that_reads_nothing_holds_up_neither_the_table_nor_the_others(tapped):
    tapped.do(StartMatch(Settings(tags=(("Event", "x" * 200_000),))))  # a large state soon fills a socket's buffers
    with socket.socket() as dead, httpx.stream("GET", f"{tapped.url}api/stream", trust_env=False, timeout=30) as live:
        dead.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        dead.connect(("127.0.0.1", tapped.server.port))
        dead.sendall(b"GET /api/stream HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        pauses = (line for line in live.iter_lines() if '"type":"pause"' in line)
        for turn in range(50):
            tapped.do(Pause(turn % 2 == 0))
            assert json.loads(next(pauses).removeprefix("data: "))["paused"] is (turn % 2 == 0)
        assert tapped.server.viewers == 2
    eventually(lambda: tapped.server.viewers == 0)  # both have gone, though one never took what it was sent
