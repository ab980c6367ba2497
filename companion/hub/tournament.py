"""What the director has decided: the rules, the delay, the pairings, and each table's secret."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, Field

from companion.hub import protocol as p
from companion.hub.codes import MOST_TABLES, new_secret
from companion.hub.pairings import Pairing
from companion.hub.stored import Stored
from companion.record.codec import from_json, to_json
from companion.record.settings import Settings

FILE = "tournament.json"
LONGEST_DELAY = 600
USUAL_RULES = Settings(length=7, silent=True)


class Booking(BaseModel):
    """A pairing that has been given to its table."""

    id: str = Field(default_factory=lambda: secrets.token_hex(6))
    table: int
    players: tuple[str, str]
    length: int | None
    round: str
    event: str
    begun: bool = False

    def is_like(self, other: "Booking") -> bool:
        return (self.event, self.round, set(self.players)) == (other.event, other.round, set(other.players))

    def clashes_with(self, other: "Booking") -> bool:
        shared = self.table == other.table or bool(set(self.players) & set(other.players))
        return shared and self.round == other.round


class Tournament(Stored):
    """The first secret is the hub's own. The event's name and its round are tags of the rules."""

    rules: p.Json = Field(default_factory=lambda: to_json(USUAL_RULES))
    delay: float = 0
    bookings: list[Booking] = Field(default_factory=list)
    secrets: list[str] = Field(default_factory=lambda: [new_secret() for _ in range(MOST_TABLES + 1)])

    @property
    def event(self) -> str:
        return str(dict(self.rules["tags"]).get("Event", ""))

    @property
    def round(self) -> str:
        return str(dict(self.rules["tags"]).get("Round", ""))

    def set_rules(self, rules: Settings) -> None:
        rules.check_new()
        self.rules = to_json(replace(rules.for_rematch(), players=USUAL_RULES.players, engine=False))
        self.bookings = [one for one in self.bookings if not one.begun or one.event == self.event]
        for booking in self.bookings:
            booking.event = self.event

    def name_event(self, name: str) -> None:
        rules = from_json(Settings, self.rules)
        self.set_rules(replace(rules, tags=_tagged(rules, Event=name.strip())))

    def book(self, pairings: Sequence[Pairing]) -> list[str]:
        """They replace those of the same round that wait for the same table or player. Gives what was left out."""
        notes = []
        for pairing in pairings:
            booking = Booking(**vars(replace(pairing, round=pairing.round or self.round)), event=self.event)
            if booking.round and any(one.begun and one.is_like(booking) for one in self.bookings):
                notes.append(f"{' v '.join(pairing.players)} has begun already in round {booking.round}.")
                continue
            clashing = [one for one in self.bookings if not one.begun and one.clashes_with(booking)]
            for one in clashing:
                if one.table == booking.table and one.players == booking.players:
                    booking.id = one.id
                else:
                    notes.append(f"{' v '.join(one.players)} at table {one.table} is replaced.")
            at = self.bookings.index(clashing[0]) if clashing else len(self.bookings)
            self.bookings.insert(at, booking)
            for one in clashing:
                self.bookings = [each for each in self.bookings if each is not one]
        return notes

    def next_at(self, table: int) -> Booking | None:
        return next((one for one in self.bookings if one.table == table and not one.begun), None)

    def settings_of(self, booking: Booking) -> Settings:
        rules = from_json(Settings, self.rules)
        length = rules.length if booking.length is None else booking.length
        return replace(rules, players=booking.players, length=length, tags=_tagged(rules, Round=booking.round))


def _tagged(rules: Settings, **tags: str) -> tuple[tuple[str, str], ...]:
    return tuple(tag for tag in (dict(rules.tags) | tags).items() if tag[1])
