"""What a table remembers of its hub."""

import secrets

from pydantic import Field

from companion.hub.protocol import NextMatch
from companion.hub.stored import Stored

FILE = "hub-membership.json"


class Membership(Stored):
    """The hub gets only the matches played since joining, which have ids above `after`, and those in `also`."""

    code: str
    after: int
    also: list[int] = Field(default_factory=list)
    device: str = Field(default_factory=lambda: secrets.token_hex(4))
    pairing: NextMatch = NextMatch()
    paired_after: int | None = None  # the last match before the pairing was set up; the next is the pairing's
