"""The work of `companion transcribe`: stepping a table through a recording, and telling what came of it."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from companion.cli.terminal.display import clock_time
from companion.cli.terminal.session import speak_plainly, stopping
from companion.errors import BadInput
from companion.printable import printable
from companion.record import events as ev
from companion.record.files import write_match
from companion.record.journal import Journal, JournalError
from companion.record.match import Match
from companion.record.settings import Settings
from companion.record.sheets import to_sheet
from companion.table.film import Film, open_film
from companion.table.snapshot import Snapshot
from companion.table.table import Table
from companion.views.words import contract_json

if TYPE_CHECKING:
    from calibration.geometry import Corners

HEADINGS = {
    "throw_rejected": "Void throws",
    "illegal_play": "Illegal plays",
    "warning": "Warnings",
    "lost": "Lost track",
}


class Transcription:
    def __init__(self, video: Path, output: Path | None, log: Path | None, keep: bool) -> None:
        self._video, self._output, self._log, self._keep = video, output, log, keep
        self._events: list[ev.Event] = []
        self._lines: list[dict[str, Any]] = []
        self._match = Match()
        self._id: int | None = None
        self._stopped = self._saw_board = False
        self._problem: str | None = None
        self._as_before: bool | None = None
        self._check_files()

    def _check_files(self) -> None:
        """An hour's work should not end with a file that cannot be written."""
        if self._output and self._output.suffix.lower() not in (".mat", ".txt", ".sgf"):
            raise BadInput(f"cannot write {self._output}: the name must end in .mat, .txt or .sgf")
        if not (self._keep or self._output or self._log):
            raise BadInput("with --no-journal, give -o FILE for the match")
        paths = [path for path in (self._video, self._output, self._log) if path]
        if len({path.resolve() for path in paths}) < len(paths):
            raise BadInput("the video, the match file and the events must be three different files")
        for path in paths[1:]:
            if not path.parent.is_dir():
                raise BadInput(f"cannot write {path}: there is no folder {path.parent}")
            if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
                raise BadInput(f"cannot write {path}: it is {'a folder' if path.is_dir() else 'not allowed'}")

    def run(self, corners: "Corners | None", profile: str | None, settings: Settings | None) -> None:
        speak_plainly()
        film = open_film(self._video, corners, profile)
        clip = film.clip
        if clip and clip.before and settings:
            print("companion: the clip has its own names and settings, which are used instead", file=sys.stderr)
        with ExitStack() as stack:
            stack.enter_context(closing(film.eyes))
            journal = self._journal(stack)
            settings = settings or (clip.settings if clip else Settings())
            table = Table(film.eyes, journal, settings, video=self._video.name, before=clip.before if clip else ())
            table.subscribe(self._hear)
            stack.enter_context(stopping(table.stop))
            try:
                with table, _progress(film) as advance:
                    film.play(table, advance)
                    self._problem = film.eyes.camera.problem if film.eyes.camera and not clip else None
            finally:
                self._match, self._stopped = table.snapshot.match, table.stopped
                if self._events or not sys.exc_info()[0]:
                    self._write()
            if self._keep and (id := table.snapshot.match_id):
                self._id, self._output = id, self._output or journal.exported(id)
            if clip:
                self._as_before = self._events == list(clip.said)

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
        self._saw_board |= snapshot.status != "no_board"
        self._events += events
        self._lines += (contract_json(event, snapshot.match) for event in events)

    def _write(self) -> None:
        if self._output:
            write_match(to_sheet(self._match), self._output)
        if self._log:
            try:
                self._log.write_text("".join(json.dumps(line) + "\n" for line in self._lines), encoding="utf-8")
            except OSError as error:
                raise BadInput(f"cannot write {self._log}: {error.strerror}") from None

    def summary(self) -> dict[str, Any]:
        match = self._match
        plays = [turn for game in match.games for turn in game.turns if turn.kind == "play"]
        return {
            "file": str(self._video),
            "output": self._output and str(self._output),
            "match": self._id,
            "players": match.settings.players,
            "length": match.settings.length,
            "games": len(match.games),
            "score": match.score,
            "finished": match.over,
            "plays": len(plays),
            "inferred": sum(turn.mark == "inferred" for turn in plays),
            "calls": [
                {key: line[key] for key in ("t", "type", "text")} for line in self._lines if line["type"] in HEADINGS
            ],
            "questions": [
                {"t": round(question.t, 3), "text": question.text, "taken": question.options[0].label}
                for _, question in match.questions
            ],
            "same_as_at_the_table": self._as_before,
        }

    def report(self, as_json: bool) -> None:
        summary = self.summary()
        print(json.dumps(summary) if as_json else "\n".join(map(printable, _in_words(summary))), flush=True)

    def status(self) -> int:
        if self._problem:
            raise BadInput(f"{self._problem} The match so far was written.")
        if self._stopped:
            print("companion: interrupted; the match so far was written", file=sys.stderr)
            return 130
        if not self._saw_board:
            raise BadInput(f"no board was found in {self._video}: give its corners with --corners")
        return int(any(isinstance(event, ev.IllegalPlay | ev.IllegalStood) for event in self._events))


def _in_words(summary: dict[str, Any]) -> Iterator[str]:
    if games := summary["games"]:
        score = ", ".join(f"{name} {points}" for name, points in zip(summary["players"], summary["score"], strict=True))
        state = "money session" if not summary["length"] else "finished" if summary["finished"] else "unfinished"
        inferred = f" ({summary['inferred']} inferred)" if summary["inferred"] else ""
        yield f"{score}; {state}, {games} game{'s' * (games != 1)}, {summary['plays']} plays{inferred}."
    else:
        yield "No game was seen. A game begins with the starting position and an opening throw."
    for kind, heading in HEADINGS.items():
        if calls := [call for call in summary["calls"] if call["type"] == kind]:
            yield f"{heading}:"
            yield from (f"{clock_time(call['t']):>9}  {call['text']}" for call in calls)
    if summary["questions"]:
        yield "Questions to review, each with the answer that was taken:"
        yield from (f"{clock_time(each['t']):>9}  {each['text']}  [{each['taken']}]" for each in summary["questions"])
    if (same := summary["same_as_at_the_table"]) is not None:
        yield f"The replay {'gave the same events as' if same else 'DIFFERS from what was said at'} the table."
    if summary["output"]:
        yield f"Wrote {summary['output']}"
    if id := summary["match"]:
        yield f"It is match {id} in the journal. Review it on the page, or with: companion matches show {id}"


@contextmanager
def _progress(film: Film) -> Iterator[Callable[[float], None]]:
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Transcribing", total=film.seconds)
        yield lambda seconds: bar.update(task, completed=seconds, description=f"Transcribing {clock_time(seconds)}")
