"""Joining a hub and leaving it, from the command line or the table's page."""

import logging
import threading
from typing import Self

from fastapi import APIRouter
from pydantic import BaseModel

from companion.errors import BadInput
from companion.hub.client import try_account
from companion.hub.codes import Code, parse_code
from companion.hub.link import Link
from companion.hub.membership import FILE, Membership
from companion.hub.protocol import Json
from companion.hub.stored import load
from companion.table.table import Table
from companion.views.roles import Role
from companion.web.site import needs

log = logging.getLogger(__name__)


class Joining:
    """Holds the table's link, if it has one. `typed` is a code, or "none" to leave; by default it is as last time."""

    def __init__(self, table: Table, typed: str | None = None) -> None:
        self._table, self._path = table, table.journal.folder / FILE
        self._gate = threading.RLock()
        self.link: Link | None = None
        if typed is None:
            if membership := self._remembered():
                self.link = Link(table, membership)
        elif typed.strip().lower() == "none":
            self.leave()
        else:
            self.join(parse_code(typed))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def join(self, code: Code) -> None:
        with self._gate:
            self.close()
            membership = self._remembered()
            # Under the same number it goes on where it was, though the hub has moved or has renewed the code.
            if membership is None or parse_code(membership.code).table != code.table:
                membership = Membership(code="", after=self._table.journal.last_id())
            membership.code = str(code)
            membership.save(self._path)
            self.link = Link(self._table, membership)

    def leave(self) -> None:
        with self._gate:
            self.close()
            self._path.unlink(missing_ok=True)

    def close(self) -> None:
        with self._gate:
            if self.link:
                self.link.close()
                self.link = None

    def status(self) -> Json:
        if (link := self.link) is None:
            return {"table": None}
        problem = link.client.problem or (None if link.hub.online else "the hub is not answering")
        return {"table": link.code.table, "hub": str(link.code.address), "event": link.hub.event, "problem": problem}

    def _remembered(self) -> Membership | None:
        try:
            if membership := load(Membership, self._path):
                parse_code(membership.code)
        except BadInput as error:
            log.warning("Playing without the hub, until its code is given again: %s", error)
            return None
        return membership


class Typed(BaseModel):
    code: str


def routes(joining: Joining) -> APIRouter:
    """Whoever has the hub sees a silent match's alerts, so only the table's director may choose it."""
    router = APIRouter(prefix="/api/hub")

    @router.get("", dependencies=[needs(Role.player)])
    def read() -> Json:
        return joining.status()

    @router.post("", dependencies=[needs(Role.director)])
    def join(typed: Typed) -> Json:
        code = parse_code(typed.code)
        try_account(code.account)
        joining.join(code)
        return joining.status()

    @router.delete("", dependencies=[needs(Role.director)])
    def leave() -> Json:
        joining.leave()
        return joining.status()

    return router
