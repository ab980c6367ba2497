"""The work of `companion transcribe`: stepping a table through a recording, and telling what came of it."""

import json
import math
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from companion.cli.terminal.display import clock_time
from companion.cli.terminal.session import speak_plainly, stopping
from companion.cli.transcription_report import Quality, Transcribed, in_words
from companion.errors import BadInput
from companion.printable import printable
from companion.record import events as ev
from companion.record.files import write_match
from companion.record.journal import Journal, JournalError
from companion.record.match import Record
from companion.record.settings import Settings
from companion.record.sheets import to_sheet
from companion.table.replay import Replay
from companion.table.snapshot import Snapshot
from companion.table.table import Table


class Transcription:
    def __init__(self, videos: Sequence[Path], output: Path | None, log: Path | None, keep: bool) -> None:
        self._videos, self._output, self._log, self._keep = videos, output, log, keep
        self._matches: list[Transcribed] = []
        self._quality = Quality()
        self._thrown: list[float] = []
        self._stopped = False
        self._problem: str | None = None
        self._as_before: bool | None = None
        self._check_files()

    def _check_files(self) -> None:
        """An hour's work should not end with a file that cannot be written."""
        if self._output and self._output.suffix.lower() not in (".mat", ".txt", ".sgf"):
            raise BadInput(f"cannot write {self._output}: the name must end in .mat, .txt or .sgf")
        if not (self._keep or self._output or self._log):
            raise BadInput("with --no-journal, give -o FILE for the match")
        paths = [path for path in (self._output, self._log) if path]
        if len({path.resolve() for path in paths} - {video.resolve() for video in self._videos}) < len(paths):
            raise BadInput("the video, the match file and the events must be three different files")
        for path in paths:
            if not path.parent.is_dir():
                raise BadInput(f"cannot write {path}: there is no folder {path.parent}")
            if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
                raise BadInput(f"cannot write {path}: it is {'a folder' if path.is_dir() else 'not allowed'}")

    def run(self, replay: Replay, settings: Settings | None, tags: dict[str, str]) -> None:
        speak_plainly()
        clip, source = replay.clip, replay.source
        if clip and clip.before and settings:
            print("companion: the clip has its own names and settings, which are used instead", file=sys.stderr)
        settings = settings or (clip.settings if clip else Settings())
        settings = replace(settings, tags=tuple((_dated(replay.filmed, tags) | dict(settings.tags)).items()))
        with ExitStack() as stack:
            stack.enter_context(closing(source))
            journal, before = self._journal(stack), clip.before if clip else ()
            table = Table(source, journal, settings, video=self._videos[0].name, filmed=replay.filmed, before=before)
            self._matches = [Transcribed(Record(before), settings)]
            table.subscribe(self._hear)
            stack.enter_context(stopping(table.stop))
            try:
                with table, _progress(replay) as advance:
                    for seconds in replay.play(table):
                        self._quality.note(source)
                        advance(seconds)
                    self._problem = None if clip else " ".join(source.faults())
            finally:
                self._stopped, self._thrown = table.stopped, table.thrown
                if self._matches[0].lines or not sys.exc_info()[0]:
                    self._write(journal)
            for each in self._matches:
                each.id = each.id if self._keep else None
                each.output = each.output or (journal.exported(each.id) if each.id else None)
            if clip:
                heard = [event for each in self._matches for event in each.record.events][len(before) :]
                self._as_before = _substance(heard) == _substance(clip.said)

    def _journal(self, stack: ExitStack) -> Journal:
        if self._keep:
            try:
                journal = stack.enter_context(Journal())
                journal.check()
                return journal
            except JournalError as error:
                if not self._output:
                    raise
                print(f"companion: the match will not be kept for review, as {error}", file=sys.stderr)
                self._keep = False
        return stack.enter_context(Journal(Path(stack.enter_context(TemporaryDirectory())), evidence_mb=0))

    def _hear(self, snapshot: Snapshot, events: Sequence[ev.Event]) -> None:
        for event in events:
            if isinstance(event, ev.MatchStarted) and self._matches[-1].record.events:
                self._matches.append(Transcribed(Record(), event.settings))
            self._matches[-1].add(event)
        self._matches[-1].id = snapshot.match_id

    def _write(self, journal: Journal) -> None:
        for count, each in enumerate(self._matches, 1) if self._output else ():
            assert self._output is not None
            each.output = self._output.with_stem(f"{self._output.stem}-{count}") if count > 1 else self._output
            write_match(journal.sheet(each.id, each.match) if each.id else to_sheet(each.match), each.output)
        if self._log:
            lines = (json.dumps(line) + "\n" for each in self._matches for line in each.lines)
            try:
                self._log.write_text("".join(lines), encoding="utf-8")
            except OSError as error:
                raise BadInput(f"cannot write {self._log}: {error.strerror}") from None

    def report(self, as_json: bool) -> None:
        starts = [each.record.events[0].t for each in self._matches[1:]]
        for each, start, end in zip(self._matches, [-math.inf, *starts], [*starts, math.inf], strict=True):
            summary = {
                "file": str(self._videos[0]),
                "files": list(map(str, self._videos)),
                **each.summary([t for t in self._thrown if start <= t < end]),
                "advice": self._quality.advice(),
                "same_as_at_the_table": self._as_before,
            }
            print(json.dumps(summary) if as_json else "\n".join(map(printable, in_words(summary))), flush=True)
        for advice in self._quality.advice():
            print(f"companion: {advice}", file=sys.stderr)

    def status(self) -> int:
        if self._problem:
            raise BadInput(f"{self._problem} The match so far was written.")
        if self._stopped:
            print("companion: interrupted; the match so far was written", file=sys.stderr)
            return 130
        if not self._quality.saw_board:
            raise BadInput(f"no board was found in {self._videos[0]}: give its corners with --corners")
        events = (event for each in self._matches for event in each.record.events)
        return int(any(isinstance(event, ev.IllegalPlay | ev.IllegalStood) for event in events))


def _dated(filmed: datetime | None, tags: dict[str, str]) -> dict[str, str]:
    if filmed is None or "EventDate" in tags:
        return tags
    return {"EventDate": f"{filmed:%Y.%m.%d}", "EventTime": f"{filmed:%H.%M}"} | tags


def _substance(events: Sequence[ev.Event]) -> list[object]:
    """A clip of release 1 has sentences where there are now codes."""
    said = (ev.Rolled, ev.Played, ev.ThrowRejected, ev.IllegalPlay, ev.Doubled, ev.Took, ev.Passed, ev.Resigned)
    keys = ("type", "player", "roll", "position")
    return [[getattr(event, key, None) for key in keys] for event in events if isinstance(event, said)]


@contextmanager
def _progress(replay: Replay) -> Iterator[Callable[[float], None]]:
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Transcribing", total=replay.seconds)
        yield lambda seconds: bar.update(task, completed=seconds, description=f"Transcribing {clock_time(seconds)}")
