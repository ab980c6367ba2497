"""Serves a table's page from a thread of its own."""

import asyncio
import contextlib
import errno
import mimetypes
import os
import socket
import threading
from typing import Self

import uvicorn

from companion.errors import BadInput
from companion.record.events import Event
from companion.table.snapshot import Snapshot
from companion.table.table import Table
from companion.web.access import KEYS_FILE, Keys
from companion.web.analyses import Analyses
from companion.web.app import make_app
from companion.web.connection import Connection
from companion.web.feed import Feed
from companion.web.invitations import DEFAULT_PORT, address, welcome
from companion.web.site import Site
from companion.web.viewfinder import Viewfinder

MAX_CONNECTIONS = 700

mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text, which no browser will run


def make_site(table: Table, port: int, lan: bool) -> Site:
    journal = table.journal
    analyses = Analyses(journal, lambda: table.snapshot.live or journal.live())
    keys = Keys(journal.folder / KEYS_FILE)
    return Site(table, keys, Feed(table.snapshot, journal), Viewfinder(table), analyses, port, lan)


class PageServer:
    """Listens on loopback, or with `lan` on every interface. With no port it takes the first free one from 8080."""

    def __init__(self, table: Table, port: int | None = None, lan: bool = False) -> None:
        self._socket = _listen("0.0.0.0" if lan else "127.0.0.1", port)
        self.port: int = self._socket.getsockname()[1]
        self.url = address("127.0.0.1", self.port)
        self._site = make_site(table, self.port, lan)
        self._loop = asyncio.new_event_loop()
        self._server = uvicorn.Server(
            uvicorn.Config(
                make_app(self._site),
                http=Connection,
                ws="none",
                lifespan="off",
                log_config=None,
                log_level="error",
                access_log=False,  # an address may hold a secret
                proxy_headers=False,
                server_header=False,
                limit_concurrency=MAX_CONNECTIONS,
                h11_max_incomplete_event_size=16 * 1024,
                timeout_graceful_shutdown=2,
            )
        )
        self._unsubscribe = table.subscribe(self._hear)
        self._hear(table.snapshot, ())
        self._thread = threading.Thread(target=self._serve, name="page", daemon=True)
        self._thread.start()

    @property
    def viewers(self) -> int:
        return self._site.feed.viewers

    def welcome(self) -> str:
        """For the terminal: where the page is."""
        if self._site.lan:
            return welcome(self._site.keys, self.port)
        return f"The table's page: {self.url}  (add --lan to reach it from a phone)"

    def close(self) -> None:
        if self._server.should_exit:
            return
        self._unsubscribe()
        self._site.analyses.cancel()
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._send_viewers_home)
        self._server.should_exit = True
        self._thread.join(3)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _hear(self, snapshot: Snapshot, events: tuple[Event, ...]) -> None:
        """All that the table's thread ever does for the page."""
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._site.feed.publish, snapshot, events)

    def _send_viewers_home(self) -> None:
        def cut_off_the_deaf() -> None:
            for connection in list(self._server.server_state.connections):
                connection.transport.abort()

        self._site.feed.close()
        self._loop.call_later(0.4, cut_off_the_deaf)

    def _serve(self) -> None:
        with self._socket, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._server.serve([self._socket]))


def _listen(host: str, port: int | None) -> socket.socket:
    for candidate in [*range(DEFAULT_PORT, DEFAULT_PORT + 20), 0] if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), backlog=256)
        except OverflowError:
            raise BadInput(f"{port} is not a port: give one from 0 to 65535") from None
        except OSError as error:
            if port is None and candidate and error.errno == errno.EADDRINUSE:
                continue
            why = os.strerror(error.errno).lower() if error.errno else str(error)
            raise BadInput(f"cannot serve the page on port {candidate}: {why}") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
        break
    return listener
