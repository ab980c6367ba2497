"""Throws mangled traffic at the serial line reader, and any readings at all at the sensor decoder.

python -m benchmarks.fuzz_serial [--rounds N] [--seed N]
"""

import argparse
import binascii
from collections import Counter, deque
from random import Random

import numpy as np

from companion.devices.sensor_lines import LineReader, Reading
from companion.sensors.reader import SensorReader
from companion.sim.magnets import SimSensors

TOKENS = (b"\n", b"\r", b"\r\n", b"BG", b"BG1 ", b"BG2 ", b" ", b"\x00", b"\x03", b"\xff", b">>> ", b"f" * 5000)


def mangled(line: bytes, random: Random) -> bytes:
    for _ in range(random.randint(1, 4)):
        start = random.choice([random.randrange(16), random.randrange(len(line) + 1), max(len(line) - 12, 0)])
        end = start + random.choice([0, 1, 1, 4, 64, 600])
        junk = [b"", random.choice(TOKENS), random.randbytes(end - start), b"%x" % random.getrandbits(4)]
        line = line[:start] + random.choice([*junk, line[start:end] * 2]) + line[end:]
    return line


def fuzz_reader(rounds: int, seed: int) -> Counter[str]:
    """Nothing comes out that was not sent, and no line that arrived whole is lost."""
    random, reader, tally = Random(seed), LineReader(), Counter[str]()
    recent: deque[Reading] = deque(maxlen=5)  # a line that lost its ending may come out with a later one
    for number in range(rounds):
        values = random.randbytes(256)
        body = b"BG1 %04x 8000 %s" % (number & 0xFFFF, values.hex().encode())
        line = b"%s %08x\r\n" % (body, binascii.crc32(body))
        whole = random.random() < 0.3
        data = line if whole else mangled(line, random)
        cut = random.randrange(len(data) + 1)
        read = reader.feed(data[:cut], 0) + reader.feed(data[cut:], 0)
        sent = Reading(0, tuple(np.frombuffer(values, ">u2").tolist()), 0x8000)
        tally.update(lines=1, mangled=int(not whole), lost=int(whole and sent not in read))
        recent.append(sent)
        tally["invented"] += sum(reading not in recent for reading in read)
    return tally


def fuzz_decoder(rounds: int, seed: int) -> Counter[str]:
    """Whatever the numbers, a sighting keeps its promises."""
    random, tally = np.random.default_rng(seed), Counter[str]()
    decoder = SensorReader(SimSensors(seed).calibrated())
    for number in range(rounds):
        spread = random.choice([0, 100, 1500, 8000, 10**6])
        values = np.clip(random.normal(random.choice([0x8000, 0x8500, 0x7B00]), spread, 128), 0, 0xFFFF).astype(int)
        rail = int(random.choice([0x8000, 0x8000, 0x8000, 0, 0xFFFF, random.integers(0xFFFF)]))
        for _ in range(random.integers(1, 6)):
            seen = decoder.see(Reading(number, tuple(values.tolist()), rail))
            sound = all((rows > 0).all() and (rows.max(axis=1) == 1).all() for rows in (seen.places, seen.bar))
            tally.update(readings=1, unsound=int(not sound or any("\n" in text for text in decoder.problems())))
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tally = fuzz_reader(options.rounds, options.seed)
    tally.update(fuzz_decoder(options.rounds // 200, options.seed))
    print(dict(tally))
    raise SystemExit(bool(tally["lost"] or tally["invented"] or tally["unsound"]))


if __name__ == "__main__":
    main()
