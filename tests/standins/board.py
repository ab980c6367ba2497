"""The real firmware in real MicroPython, and a pty for its cable."""

import binascii
import os
import pty
import shutil
import struct
import subprocess
import tty
from contextlib import suppress
from pathlib import Path

import pytest

FIRMWARE = Path(__file__).parents[2] / "firmware" / "main.py"


def sealed(body):
    return b"%s %08x\n" % (body, binascii.crc32(body))


def line_of(sequence, values=(0x8000,) * 128, rail=0x8000):
    """A line written from the protocol's description, without the firmware."""
    return sealed(b"BG1 %04x %04x %s" % (sequence, rail, b"".join(b"%04x" % value for value in values)))


class Pico:
    def __init__(self, **environment):
        if not (micropython := shutil.which("micropython")):
            pytest.skip("MicroPython's unix port is not on PATH")
        voltages, self._voltages = os.pipe()
        self.process = subprocess.Popen(
            [micropython, FIRMWARE],
            env={"MICROPYPATH": str(Path(__file__).with_name("pico")), "VOLTAGES": str(voltages), **environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[voltages],
        )
        os.close(voltages)

    def scan(self, reading):
        """Puts these voltages on the board, and returns the line that the firmware prints."""
        os.write(self._voltages, struct.pack(">129H", *reading.values, reading.rail))
        return self.process.stdout.readline()

    def close(self):
        with self.process:
            os.close(self._voltages)


class Cable:
    """`port` stays the same name, as under /dev/serial/by-id, while the device behind it changes."""

    def __init__(self, port):
        self.port = port
        self.plug_in()

    def plug_in(self):
        self._ends = pty.openpty()
        tty.setraw(self._ends[1])
        os.set_blocking(self._ends[0], False)
        self.port.symlink_to(os.ttyname(self._ends[1]))

    def send(self, data):
        with suppress(BlockingIOError):  # when nobody listens, a Pico drops its output too
            os.write(self._ends[0], data.replace(b"\n", b"\r\n"))

    def pull_out(self):
        self.port.unlink(missing_ok=True)
        for end in self._ends:
            os.close(end)
        self._ends = ()
