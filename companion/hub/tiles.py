"""One table, as the public sees it and as the director does."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from companion.hub import protocol as p
from companion.hub.store import Copy, Store
from companion.hub.tournament import Booking, Tournament
from companion.views.roles import PUBLIC_KEYS

SHARED_CODE = "Two devices are using this table's code. Give one of them another."


@dataclass
class RemoteTable:
    """What the hub knows of a table."""

    state: p.State | None = None
    online: bool = False
    heard: float = 0.0
    behind: bool = False  # it has events that the hub lacks
    devices: deque[str] = field(default_factory=lambda: deque(maxlen=3))  # that made its last connections
    asked: dict[tuple[str, str, int], float] = field(default_factory=dict)  # what for, and when


def public(number: int, table: RemoteTable, booking: Booking | None, tournament: Tournament) -> p.Json:
    told = table.state.public if table.state else {}
    tags = dict(told.get("settings", {}).get("tags", ()))
    return {
        "table": number,
        "online": table.online,
        "event": tags.get("Event", tournament.event),
        "round": tags.get("Round", tournament.round),
        "next": booking and {"players": booking.players, "round": booking.round},
    } | {name: told[name] for name in PUBLIC_KEYS if name in told}


def private(table: RemoteTable, booking: Booking | None) -> p.Json:
    state = table.state or p.State(public={})
    shared = sum(one != other for one, other in pairwise(table.devices)) > 1
    return {
        "match": state.match,
        "version": state.version,
        "alert": state.alert and state.alert.model_dump(),
        "troubles": state.troubles + [SHARED_CODE] * shared,
        "offered": state.offered,
        "behind": table.behind,
        "ready": bool(booking and state.pairing == p.Progress(id=booking.id, stage="ready")),
    }


def calls(table: RemoteTable, copies: Mapping[str, Copy], store: Store) -> list[p.Json]:
    """The alert that is on the table now, and what waits on its matches' records.

    A call's `picture` is None until the table has said whether it has one.
    """
    state = table.state
    found: list[p.Json] = []
    if state and state.alert:
        alert = state.alert.model_dump(include={"kind", "text", "number"})
        found.append(alert | {"match": state.match, "version": state.version, "standing": True})
    if state and state.public.get("live") and (state.public.get("clock") or {}).get("stopped") == "time":
        late = {"kind": "time", "text": state.public.get("text"), "number": None}
        found.append(late | {"match": state.match, "version": state.version, "standing": True})
    for copy in copies.values():
        about = {"match": copy.key, "version": f"{copy.key}:{copy.summary.count}", "players": copy.summary.players}
        found += [call.model_dump() | about for call in copy.summary.calls if call.number not in copy.dismissed]
    pictured = {key: store.pictured(copies[key].id) for key in {call["match"] for call in found} & copies.keys()}
    return [call | {"picture": pictured.get(call["match"], {}).get(call["number"])} for call in found]
