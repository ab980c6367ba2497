from contextlib import closing

import numpy as np
import pytest

from companion.devices.sensor_lines import LineReader, Reading
from tests.standins.board import Pico

RAMP = Reading(0, tuple(range(20_000, 20_000 + 128 * 173, 173)), 32_001)


@pytest.fixture
def pico():
    with closing(Pico()) as pico:
        yield pico


def test_every_sensor_is_averaged_and_sent_in_its_place(pico):
    (reading,) = LineReader().feed(pico.scan(RAMP), 0)
    assert np.abs(np.subtract(reading.values, RAMP.values)).max() <= 2  # one sample is off by up to 135
    assert reading.rail == pytest.approx(RAMP.rail, abs=2)


def test_scans_are_numbered_and_outlast_the_watchdog_and_a_wrap_of_the_clock(pico):
    lines = LineReader()
    for _ in range(100):
        lines.feed(pico.scan(RAMP), 0)
    assert (lines.good, lines.missed, lines.restarts, lines.damaged) == (100, 0, 0, 0)


def test_junk_from_the_host_does_no_harm(pico):
    pico.process.stdin.write(b"AT+GCAP\r" + bytes(range(128, 256)))
    pico.process.stdin.flush()
    assert len(LineReader().feed(b"".join(pico.scan(RAMP) for _ in range(5)), 0)) == 5


def test_the_service_jumper_keeps_it_from_starting():
    with closing(Pico(JUMPER="1")) as pico:
        assert pico.process.wait(30) == 0
        assert pico.process.stdout.read() == b""
