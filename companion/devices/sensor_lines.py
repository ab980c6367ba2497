"""The lines that the sensor board sends, one for each scan.

    BG1 SEQUENCE RAIL VALUES CRC

All is lower-case hexadecimal: four digits each for the sequence number, the supply rail and the 128 sensors (run
together, multiplexer by multiplexer), then eight for the CRC-32 of all that stands before the last space. Later
versions keep the tag and the CRC where they are.
"""

import binascii
import re
import struct
from dataclasses import dataclass

VERSION = 1
LONGEST = 4096
SEALED = re.compile(rb"(BG(\d{1,3}) .*) ([0-9a-f]{8})\r*")
SCAN = re.compile(rb"BG1 ([0-9a-f]{4}) ([0-9a-f]{4}) ([0-9a-f]{512})")


@dataclass(frozen=True)
class Reading:
    """One scan, in the converter's own 16-bit units. `rail` is half the sensors' supply."""

    t: float
    values: tuple[int, ...]
    rail: int


class LineReader:
    """Picks the scans out of a stream of bytes, and keeps count of what it had to drop."""

    def __init__(self) -> None:
        self.good = self.damaged = self.missed = self.restarts = 0
        self.other_version: int | None = None
        self._rest = b""
        self._sequence: int | None = None

    def feed(self, data: bytes, t: float) -> list[Reading]:
        *lines, rest = (self._rest + data).split(b"\n")
        self._rest = rest[-LONGEST:]
        return [reading for line in lines if line.strip() and (reading := self._read(line, t))]

    def _read(self, line: bytes, t: float) -> Reading | None:
        sealed = SEALED.fullmatch(line, max(line.rfind(b"BG"), 0))  # junk may run into a good line
        if not sealed or binascii.crc32(sealed[1]) != int(sealed[3], 16):
            self.damaged += 1
            return None
        self.other_version = None if int(sealed[2]) == VERSION else int(sealed[2])
        scan = SCAN.fullmatch(sealed[1])
        if not scan or not self._is_new(int(scan[1], 16)):
            return None
        self.good += 1
        return Reading(t, struct.unpack(">128H", binascii.unhexlify(scan[3])), int(scan[2], 16))

    def _is_new(self, sequence: int) -> bool:
        step = 1 if self._sequence is None else (sequence - self._sequence) % 0x10000
        self._sequence = sequence
        if step > 1000:
            self.restarts += 1
        elif step:
            self.missed += step - 1
        return step > 0
