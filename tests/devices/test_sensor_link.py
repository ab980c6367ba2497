from itertools import count, pairwise
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fuzz_serial import fuzz_reader
from companion.devices import sensor_link
from companion.devices.rig import SensorSettings
from companion.devices.sensor_lines import LONGEST, LineReader
from companion.devices.sensor_link import open_link
from tests.standins.board import Cable, line_of, sealed
from tests.standins.waiting import eventually

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
words = st.integers(0, 0xFFFF)
scans = st.integers().map(lambda seed: tuple(Random(seed).choices(range(0x10000), k=128)))


@seeded
@given(words, scans, words, st.lists(st.integers(0, 540)), st.sampled_from([b"\n", b"\r\n", b"\r\r\n"]))
def test_a_line_arrives_whole_however_it_is_cut_up(sequence, values, rail, cuts, ending):
    line, reader = line_of(sequence, values, rail).replace(b"\n", ending), LineReader()
    (reading,) = [r for start, end in pairwise([0, *sorted(cuts), None]) for r in reader.feed(line[start:end], 1.5)]
    assert (reading.t, reading.values, reading.rail) == (1.5, values, rail)


@seeded
@given(st.binary(max_size=600), st.integers(0, 534))
def test_junk_or_half_a_line_never_costs_the_line_after_it(junk, cut):
    readings = LineReader().feed(line_of(1, rail=1)[:cut] + junk + line_of(2, rail=2), 0)
    assert [reading.rail for reading in readings] == [2]


@seeded
@given(scans, st.integers(0, 534), st.integers(0, 40), st.binary(max_size=40))
def test_a_damaged_line_never_gives_other_values(values, at, lost, junk):
    line = line_of(7, values)
    readings = LineReader().feed(line[:at] + junk + line[at + lost :] + b"\n", 0)
    assert [reading.values for reading in readings] in ([], [values])


@seeded
@given(st.sampled_from([b"BG1 ", b"BG1 0001 8000 ", b"BG999 ", b"BG"]), st.binary(max_size=520))
def test_nonsense_under_a_good_checksum_is_no_reading(start, rest):
    assert LineReader().feed(sealed(start + rest), 0) == []


def test_a_short_run_of_the_fuzzer():
    tally = fuzz_reader(3000, seed=1)
    assert tally["mangled"] > 1000 and tally["lost"] == tally["invented"] == 0


def test_every_flipped_bit_is_caught():
    line, reader = line_of(7), LineReader()
    for bit in range(8 * (len(line) - 1)):
        damaged = bytearray(line)
        damaged[bit // 8] ^= 1 << bit % 8
        reader.feed(bytes(damaged), 0)
    assert reader.good == 0 and reader.damaged >= 8 * (len(line) - 1)


def test_sequence_numbers_show_gaps_repeats_and_restarts_and_may_wrap():
    reader = LineReader()
    reader.feed(b"".join(map(line_of, [0xFFFE, 0xFFFF, 0, 0, 4, 0, 1])), 0)
    assert (reader.good, reader.missed, reader.restarts) == (6, 3, 1)


def test_an_endless_line_takes_no_more_memory():
    reader = LineReader()
    for _ in range(100):
        reader.feed(b"x" * 10_000, 0)
    assert len(reader._rest) <= LONGEST
    assert len(reader.feed(line_of(1), 0)) == 1


@pytest.fixture
def cable(tmp_path, monkeypatch):
    monkeypatch.setattr(sensor_link, "RETRY_SECONDS", 0.01)
    cable = Cable(tmp_path / "pico")
    yield cable
    cable.pull_out()


def hears(link, cable, rail):
    sequence = count()

    def sent_and_heard():
        cable.send(b"\x00\xff>>> " + line_of(next(sequence), rail=rail))
        return (reading := link.read(0.02)) and reading.rail == rail

    return eventually(sent_and_heard)


def test_a_pulled_cable_is_reported_and_the_link_comes_back(cable):
    with open_link(SensorSettings(port=str(cable.port))) as link:
        hears(link, cable, 1)
        cable.pull_out()
        assert "not connected" in eventually(lambda: link.problem)
        cable.plug_in()
        hears(link, cable, 2)
        assert link.problem is None


def test_the_board_is_found_beside_a_silent_pico_and_other_ports_are_left_alone(cable, tmp_path, monkeypatch):
    silent = Cable(tmp_path / "another pico")
    ports = [SimpleNamespace(device=str(end.port), vid=0x2E8A, pid=5) for end in (silent, cable)]
    ports.append(SimpleNamespace(device=str(tmp_path / "modem"), vid=0x1234, pid=5))
    monkeypatch.setattr(sensor_link.list_ports, "comports", lambda: ports)
    monkeypatch.setattr(sensor_link, "SILENCE_SECONDS", 0.2)
    with open_link(SensorSettings()) as link:
        hears(link, cable, 1)
        assert link._ports() == [str(silent.port), str(cable.port)]
    silent.pull_out()


def test_other_firmware_is_named(cable):
    with open_link(SensorSettings(port=str(cable.port))) as link:
        eventually(lambda: cable.send(sealed(b"BG2 whatever")) or "protocol 2" in (link.problem or ""))
        assert link.read() is None


def test_two_programs_cannot_share_the_board(cable):
    where = SensorSettings(port=str(cable.port))
    with open_link(where) as first:
        hears(first, cable, 1)
        with open_link(where) as second:
            assert "Another program" in eventually(lambda: second.problem)
