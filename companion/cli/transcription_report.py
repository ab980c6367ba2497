"""What `companion transcribe` tells of each match, and of the recording itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from companion.cli.terminal.display import clock_time
from companion.record import events as ev
from companion.record.match import Match, Record
from companion.record.settings import Settings
from companion.sources.camera import CameraSource
from companion.sources.source import Source
from companion.views.words import contract_json, describe, option_label

HEADINGS = {
    "throw_rejected": "Void throws",
    "illegal_play": "Illegal plays",
    "warning": "Warnings",
    "lost": "Lost track",
}
UNPLAYED = 4  # so many throws with no play between them are more than rethrows
OFTEN = 0.2  # a flaw is worth telling if it spoils this share of the recording
HURRIED = 0.9  # in a film at its own speed, less than this share of the time has something moving


@dataclass
class Transcribed:
    """One match of a recording."""

    record: Record
    settings: Settings
    lines: list[dict[str, Any]] = field(default_factory=list)
    id: int | None = None
    output: Path | None = None

    @property
    def match(self) -> Match:
        return self.record.match if self.record.events else Match(self.settings)

    def add(self, event: ev.Event) -> None:
        self.record.add(event)
        self.lines.append(contract_json(event, self.match))

    def summary(self, thrown: Sequence[float]) -> dict[str, Any]:
        match, names = self.match, self.match.settings.players
        plays = [turn for game in match.games for turn in game.turns if turn.kind == "play"]
        calls = [line for line in self.lines if line["type"] in HEADINGS]
        return {
            "output": self.output and str(self.output),
            "match": self.id,
            "players": names,
            "length": match.settings.length,
            "games": len(match.games),
            "score": match.score,
            "finished": match.over,
            "plays": len(plays),
            "inferred": sum(turn.mark == "inferred" for turn in plays),
            "calls": [{key: line[key] for key in ("t", "type", "text")} for line in calls],
            "questions": [
                {"t": round(asked.t, 3), "text": describe(asked, match), "taken": option_label(asked.options[0], names)}
                for _, asked in match.questions
            ],
            "gaps": [{"from": round(a, 3), "to": round(b, 3), "text": text} for a, b, text in self._gaps(thrown)],
        }

    def _gaps(self, thrown: Sequence[float]) -> Iterator[tuple[float, float, str]]:
        turns = [turn for game in self.match.games for turn in game.turns if turn.kind != "note"]
        times = [0.0, *(turn.at or turn.t for turn in turns), float("inf")]
        for (start, end), turn in zip(pairwise(times), [*turns, None], strict=True):
            unplayed = [t for t in thrown if start < t < end]
            if turn and turn.kind == "board" and turn.before != turn.after:
                yield start, end, "The plays that led to this position are missing. The record goes on from the board."
            elif len(unplayed) >= (2 if not turns else UNPLAYED):
                yield (
                    unplayed[0],
                    unplayed[-1],
                    f"Dice were thrown {len(unplayed)} times, and no play could be made out.",
                )


class Quality:
    """Notes, frame by frame, what keeps a recording from being followed."""

    def __init__(self) -> None:
        self.saw_board = False
        self._flawed = defaultdict[str, float](float)
        self._t = self._in_view = self._moving = 0.0

    def note(self, source: Source) -> None:
        seconds, self._t = source.now - self._t, source.now
        if source.trouble() != "no_board":
            self.saw_board = True
            self._in_view += seconds
            self._moving += seconds * (isinstance(source, CameraSource) and not source.seen.clear)
        for flaw in source.flaws():
            self._flawed[flaw] += seconds

    def advice(self) -> list[str]:
        often = [(flaw, seconds / self._t) for flaw, seconds in self._flawed.items() if seconds > OFTEN * self._t]
        found = [f"The picture was too poor to referee by for {share:.0%} of the time. {flaw}" for flaw, share in often]
        if self._moving > HURRIED * self._in_view > 1:
            found.append("Nothing lies still for long in this film. If it is a time-lapse, give --interval SECONDS.")
        return found


def in_words(summary: dict[str, Any]) -> Iterator[str]:
    if games := summary["games"]:
        score = ", ".join(f"{name} {points}" for name, points in zip(summary["players"], summary["score"], strict=True))
        state = "money session" if not summary["length"] else "finished" if summary["finished"] else "unfinished"
        inferred = f" ({summary['inferred']} inferred)" if summary["inferred"] else ""
        yield f"{score}; {state}, {games} game{'s' * (games != 1)}, {summary['plays']} plays{inferred}."
    else:
        yield "No game was seen."
    for kind, heading in HEADINGS.items():
        if calls := [call for call in summary["calls"] if call["type"] == kind]:
            yield f"{heading}:"
            yield from (f"{clock_time(call['t']):>9}  {call['text']}" for call in calls)
    if summary["gaps"]:
        yield "Gaps:"
        yield from (
            f"{clock_time(gap['from']):>9} to {clock_time(gap['to'])}  {gap['text']}" for gap in summary["gaps"]
        )
    if summary["questions"]:
        yield "Questions to review, each with the answer that was taken:"
        yield from (f"{clock_time(each['t']):>9}  {each['text']}  [{each['taken']}]" for each in summary["questions"])
    if (same := summary["same_as_at_the_table"]) is not None:
        yield f"The replay {'gave the same events as' if same else 'DIFFERS from what was said at'} the table."
    if summary["output"]:
        yield f"Wrote {summary['output']}"
    if id := summary["match"]:
        yield f"It is match {id} in the journal. Review it on the page, or with: companion matches show {id}"
