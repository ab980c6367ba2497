"""Steps a table through a recording, and gathers its matches, their gaps and what spoiled the picture."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from companion.language import sentences, tr, trn
from companion.record import events as ev
from companion.record.journal import Journal, JournalError
from companion.record.match import Match, Record
from companion.record.settings import Settings
from companion.sources.camera import CameraSource
from companion.sources.recording import RecordingSource
from companion.sources.source import Source
from companion.table.footage import Footage
from companion.table.replay import Replay
from companion.table.snapshot import Snapshot
from companion.table.table import Table
from companion.views.event_json import contract_json
from companion.views.questions import option_label
from companion.views.words import describe

CALLS = ("throw_rejected", "illegal_play", "warning", "lost")
UNPLAYED = 4  # so many throws with no play between them are more than rethrows
STOP_WITHIN = 30.0  # seconds of video in which a quiet moment to stop at is waited for
OFTEN = 0.2  # a flaw is worth telling if it spoils this share of the recording
HURRIED = 0.9  # in a film at its own speed, less than this share of the time has something moving
_TOO_POOR = tr("The picture was too poor to referee by for {percent}% of the time.")


@dataclass
class Transcribed:
    """One match of a recording."""

    record: Record
    settings: Settings
    lines: list[dict[str, Any]] = field(default_factory=list)
    id: int | None = None
    thrown: list[float] = field(default_factory=list)  # when each plain throw landed

    @property
    def match(self) -> Match:
        return self.record.match if self.record.events else Match(self.settings)

    def add(self, event: ev.Event) -> None:
        self.record.add(event)
        self.lines.append(contract_json(event, self.match))

    def summary(self) -> dict[str, Any]:
        match, names = self.match, self.match.settings.players
        plays = [turn for game in match.games for turn in game.turns if turn.kind == "play"]
        calls = [line for line in self.lines if line["type"] in CALLS]
        return {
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
            "gaps": [{"from": round(a, 3), "to": round(b, 3), "text": text} for a, b, text in self._gaps()],
        }

    def _gaps(self) -> Iterator[tuple[float, float, str]]:
        turns = [turn for game in self.match.games for turn in game.turns if turn.kind != "note"]
        times = [0.0, *(turn.at or turn.t for turn in turns), float("inf")]
        for (start, end), turn in zip(pairwise(times), [*turns, None], strict=True):
            unplayed = [t for t in self.thrown if start < t < end]
            if turn and turn.kind == "board" and turn.before != turn.after:
                yield (
                    start,
                    end,
                    tr("The plays that led to this position are missing. The record goes on from the board."),
                )
            elif len(unplayed) >= (2 if not turns else UNPLAYED):
                yield (
                    unplayed[0],
                    unplayed[-1],
                    trn(
                        "Dice were thrown {count} time, and no play could be made out.",
                        "Dice were thrown {count} times, and no play could be made out.",
                        len(unplayed),
                    ),
                )


class Quality:
    """Notes, frame by frame, what keeps a recording from being followed."""

    def __init__(self, start: float = 0.0) -> None:
        self.saw_board = start > 0  # an earlier run has
        self._flawed = defaultdict[str, float](float)
        self._t = self._start = start
        self._in_view = self._moving = 0.0

    def note(self, source: Source) -> None:
        seconds, self._t = source.now - self._t, source.now
        if source.trouble() != "no_board":
            self.saw_board = True
            self._in_view += seconds
            self._moving += seconds * (isinstance(source, CameraSource) and not source.seen.clear)
        for flaw in source.flaws():
            self._flawed[flaw] += seconds

    def advice(self) -> list[str]:
        watched = self._t - self._start
        often = [(flaw, seconds / watched) for flaw, seconds in self._flawed.items() if seconds > OFTEN * watched]
        found = [sentences(_TOO_POOR.format(percent=round(100 * share)), flaw) for flaw, share in often]
        if self._moving > HURRIED * self._in_view > 1:
            found.append(
                tr("Nothing lies still for long in this film. If it is a time-lapse, give --interval SECONDS.")
            )
        return found


class Transcription:
    """`run` belongs to one thread. From any other, `table.snapshot` shows how far it is and `table.stop()` ends it.

    `name` is the recording's, and `tags` are for the match file's header. Unless it is to begin `afresh`, it goes
    on from where a run on the same video with the same settings was stopped or killed: `resumed_at` seconds.
    """

    def __init__(
        self,
        replay: Replay,
        journal: Journal,
        name: str,
        settings: Settings,
        tags: Mapping[str, str] | None = None,
        afresh: bool = False,
    ) -> None:
        tags, filmed, before = dict(tags or {}), replay.filmed, replay.clip.before if replay.clip else ()
        if filmed and "EventDate" not in tags:
            tags = {"EventDate": f"{filmed:%Y.%m.%d}", "EventTime": f"{filmed:%H.%M}"} | tags
        settings = replace(settings, tags=tuple((tags | dict(settings.tags)).items()))
        self._replay, self._journal = replay, journal
        fingerprint = replay.fingerprint and _fingerprint(replay.fingerprint, settings)
        earlier = journal.unfinished(fingerprint) if fingerprint else []
        if earlier and (afresh or journal.is_claimed(earlier[-1])):  # another program may be at work on it
            journal.finish_recording(earlier)
            earlier = []
        self.matches = [_recalled(journal, id) for id in earlier] or [Transcribed(Record(before), settings)]
        self.resumed_at = self.matches[-1].record.events[-1].t if earlier else None
        self.table = Table(
            replay.source, journal, settings, video=name, filmed=filmed, before=before, fingerprint=fingerprint
        )
        self.footage = Footage(replay.source) if isinstance(replay.source, RecordingSource) else None
        self.table.subscribe(self._hear)
        self.quality = Quality(self.resumed_at or 0.0)
        self.problem: str | None = None  # why the recording broke off
        self._stop_by = math.inf

    def stop_soon(self) -> None:
        """Stops between two turns, where the next run can best take the game up. A signal handler may call it."""
        self._stop_by = min(self._stop_by, self._replay.source.now + STOP_WITHIN * bool(self._replay.fingerprint))

    def run(self, progress: Callable[[float], None] = lambda seconds: None) -> None:
        replay = self._replay
        with self.table:
            self._run_up(progress)
            for seconds in replay.play(self.table):
                self.quality.note(replay.source)
                if self.footage:
                    self.footage.note(self.table.throws)
                progress(seconds)
                if replay.source.now >= self._stop_by:
                    self.table.stop()
            reached_the_end = replay.source.finished  # it is so once it has been closed, too
            self.problem = None if replay.clip else " ".join(replay.source.faults()) or None
        if replay.source.now >= (self.resumed_at or 0.0):
            self._keep_footage()
        if reached_the_end:
            with suppress(JournalError):  # a full disk has been told of already
                self._journal.finish_recording([each.id for each in self.matches if each.id])
        starts = [each.record.events[0].t for each in self.matches[1:]]
        for each, (start, end) in zip(self.matches, pairwise([-math.inf, *starts, math.inf]), strict=True):
            each.thrown = [t for t in self.table.thrown if start <= t < end]

    def _run_up(self, progress: Callable[[float], None]) -> None:
        if self.resumed_at is None:
            return
        for _ in self._replay.run_up_to(self.resumed_at):
            progress(self.resumed_at)
            if self.table.stopped or self._stop_by < math.inf:
                self.table.stop()
                return

    def _keep_footage(self) -> None:
        if self.footage and (id := self.matches[-1].id):
            self.footage.note(self.table.throws)
            self.footage.save(self._journal, id)

    def _hear(self, snapshot: Snapshot, events: Sequence[ev.Event]) -> None:
        for event in events:
            if isinstance(event, ev.MatchStarted) and self.matches[-1].record.events:
                self.matches.append(Transcribed(Record(), event.settings))
            self.matches[-1].add(event)
        self.matches[-1].id = snapshot.match_id
        if self._stop_by < math.inf and len(events) == 1 and isinstance(events[0], ev.Rolled):
            self.table.stop()  # the last play was written before these dice were thrown
        if events:
            self._keep_footage()


def _fingerprint(of_video: str, settings: Settings) -> str:
    """Of all that a transcription depends on. The tags make no difference to it."""
    return hashlib.sha256(f"{of_video} {replace(settings, tags=())}".encode(errors="replace")).hexdigest()[:16]


def _recalled(journal: Journal, id: int) -> Transcribed:
    transcribed = Transcribed(Record(), Settings(), id=id)
    for event in journal.events(id):
        transcribed.add(event)
    return transcribed
