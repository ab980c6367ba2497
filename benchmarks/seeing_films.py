"""Vision alone against the timed events of films: python -m benchmarks.seeing_films FOLDER

FOLDER holds NAME.mp4 with NAME.json. The watcher gets the frames that `transcribe` would give it, and no corners.

- Points: from each play to the next throw, what each point and the bar showed for longest. A place that stayed hidden
  is not counted. A wrong one is sure if the truth had less than 0.01 of its likelihood.
- Glimpses: while a player moves, the other's made points cannot change. This counts each `since` with which one is
  shown wrongly all the same, as it would be under a hand that went unnoticed.
- Rolls: the dice on the surface in the first sighting within 2 seconds of the roll that shows two or more new ones.
  They must be exactly two, with the right faces. Void throws are judged by the same sighting, or by a lone die.
- A phantom outlasts a turn if a die lies at one spot, with one face, at the time of two rolls running.
"""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from companion.devices.camera import Frame
from companion.sighting import CHECKERS, PLACES, SeenDie, Sighting
from companion.sources.recording import RecordingSource, VideoSequence
from companion.vision.photo import verdict
from companion.vision.watcher import Watcher

Event = dict[str, Any]
VOID = ("tilted", "on_checker", "off_board")


def watch(film: Path, count: Counter[str], until: float = np.inf) -> list[Sighting]:
    class TimedWatcher(Watcher):
        def see(self, frame: Frame) -> Sighting:
            began = time.thread_time_ns()
            sighting = super().see(frame)
            count.update(nanoseconds=time.thread_time_ns() - began, frames=1)
            return sighting

    sightings = list[Sighting]()
    with closing(RecordingSource(VideoSequence([film]), TimedWatcher())) as source:
        while (sighting := source.look(0)) and sighting.t < until:
            sightings.append(sighting)
    return sightings


def between(sightings: list[Sighting], start: float, end: float) -> list[Sighting]:
    return [sighting for sighting in sightings if start <= sighting.t <= end]


def judge_points(sightings: list[Sighting], play: Event, until: float, count: Counter[str]) -> Iterator[str]:
    truths = [*(CHECKERS + n for n in play["top"] + play["bottom"]), play["bar"]["dark"], play["bar"]["light"]]
    looks = [[*look.places, *look.bar] for look in between(sightings, play["t"], until)]
    for place, truth in enumerate(truths):
        rows = [look[place] for look in looks if look[place].min() < 1]
        count["places"] += 1
        if rows:
            shown = Counter(int(row.argmax()) for row in rows).most_common(1)[0][0]
            likelihood = next(row[truth] for row in rows if row.argmax() == shown)
            count.update(visible=1, right=shown == truth, surely_wrong=int(likelihood < 0.01))
            if shown != truth:
                zero = CHECKERS * (place < PLACES)
                yield f"{play['t']} s: place {place} holds {truth - zero}, not {shown - zero} ({likelihood:.2g})"


def judge_glimpses(sightings: list[Sighting], start: float, play: Event, count: Counter[str]) -> Iterator[str]:
    waiting, looks = 1 if play["player"] == "dark" else -1, between(sightings, start, play["t"])
    for place, truth in enumerate(play["top"] + play["bottom"]):
        shown = {
            look.since[place]: look.places[place] for look in looks if truth * waiting > 1 and not look.hidden[place]
        }
        for since, row in shown.items():
            count.update(glimpses=1, false_glimpses=int(row[CHECKERS + truth] < 0.01))
            if row[CHECKERS + truth] < 0.01:
                yield f"{since:.2f} s: place {place} holds {truth}, but was glimpsed as {row.argmax() - CHECKERS}"


def dice_of(sighting: Sighting) -> list[SeenDie]:
    return [die for die in sighting.dice or () if die.presence > 0.5]


def thrown(sightings: list[Sighting], t: float) -> list[SeenDie]:
    """Every die in the first sighting with two new ones, or else in the fullest."""
    looks = [dice_of(look) for look in between(sightings, t - 0.3, t + 2)]
    return max(looks, key=lambda dice: min(sum((die.since or 0) > t - 1.5 for die in dice), 2), default=[])


def judge(sightings: list[Sighting], events: list[Event], count: Counter[str]) -> Iterator[str]:
    events = [event for event in events if event["t"] < sightings[-1].t - 1]
    before: list[SeenDie] = []
    rolled = 0.0
    for event, following in pairwise([*events, {"t": np.inf, "type": "end"}]):
        t = event["t"]
        if event["type"] == "play":
            yield from judge_points(sightings, event, min(following["t"], t + 2), count)
            yield from judge_glimpses(sightings, rolled, event, count)
        elif event["type"] == "double":
            offered = any(look.cube and look.cube.on_surface for look in between(sightings, t - 1, t + 2))
            count.update(doubles=1, doubles_seen=offered)
        elif event["type"] == "throw_rejected":
            verdicts = [verdict(die) for die in thrown(sightings, t)]
            called = len(verdicts) == 1 or any(each in VOID for each in verdicts)
            count.update(void=1, void_called=called)
            if not called:
                yield f"{t} s: a throw that was {event['reason']} was seen as {verdicts}"
        elif event["type"] == "roll":
            rolled, every = t, thrown(sightings, t)
            dice = [die for die in every if die.lie != "off_board"]
            right = sorted(die.value for die in dice) == sorted(event["dice"])
            void = any(verdict(die) in VOID for die in dice)
            stayed = sum(a.value == b.value and np.hypot(a.x - b.x, a.y - b.y) < 0.004 for a in every for b in before)
            count.update(rolls=1, rolls_right=right, called_void=void, phantoms=int(stayed))
            before = every
            if void or stayed or not right:
                seen = [f"{die.value} {verdict(die)} at {die.x:.2f},{die.y:.2f}" for die in every]
                yield f"{t} s: the roll {event['dice']} was seen as {seen}"
    count["flawed"] = sum(bool(look.flaws) for look in sightings)


def summary(count: Counter[str]) -> str:
    return (
        f"points {count['right'] / count['visible']:.2%} of {count['visible']} visible"
        f" ({count['visible'] / count['places']:.0%} of all; {count['surely_wrong']} surely wrong),"
        f" false glimpses {count['false_glimpses']} of {count['glimpses']},"
        f" rolls {count['rolls_right']} of {count['rolls']} ({count['called_void']} called void),"
        f" phantoms {count['phantoms']}, void throws {count['void_called']} of {count['void']},"
        f" doubles {count['doubles_seen']} of {count['doubles']}, flawed frames {count['flawed']},"
        f" {count['nanoseconds'] / count['frames'] / 1e6:.1f} ms a frame"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="just the films whose names begin so")
    parser.add_argument("--points", type=float, default=0, help="fail if a film has a lower percentage right")
    parser.add_argument("--rolls", type=float, default=0, help="the same for rolls")
    parser.add_argument("--phantoms", type=float, default=np.inf, help="fail if a film has more")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    films, short = sorted(args.folder.glob(f"{args.only}*.mp4")), []
    if not films:
        sys.exit(f"there is no such film in {args.folder}")
    for film in films:
        count = Counter[str]()
        for miss in judge(watch(film, count), json.loads(film.with_suffix(".json").read_text())["events"], count):
            print(film.stem, miss)
        print(f"{film.stem}: {summary(count)}", flush=True)
        points, rolls = 100 * count["right"] / count["visible"], 100 * count["rolls_right"] / count["rolls"]
        if points < args.points or rolls < args.rolls or count["phantoms"] > args.phantoms:
            short.append(film.stem)
    sys.exit(f"short of the floor: {', '.join(short)}" if short else 0)


if __name__ == "__main__":
    main()
