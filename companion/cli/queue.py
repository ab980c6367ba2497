"""The work of `companion transcribe FOLDER`: what is still to do, the progress bars and the exit status."""

import hashlib
import json
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn

from companion.cli.complaints import complain
from companion.cli.outputs import check_output
from companion.cli.queued_recording import QueuedRecording
from companion.cli.terminal.display import clock_time
from companion.cli.terminal.session import stopping
from companion.cli.transcription_report import in_words
from companion.devices.power import staying_awake
from companion.errors import BadInput
from companion.language import Language
from companion.printable import printable
from companion.queue.finished import NAME, Finished, Result
from companion.queue.folder import Recording
from companion.queue.time_left import time_left
from companion.queue.workers import Workers
from companion.record.folders import data_folder
from companion.record.journal import Journal

LINE_SECONDS = 60.0  # between two lines of progress, where there is no terminal to draw bars on


@dataclass
class Item:
    recording: Recording
    task: QueuedRecording
    key: str = ""
    result: Result | None = None
    failure: str | None = None

    @property
    def name(self) -> str:
        return printable(self.recording.names[0])


def file_stems(recordings: Sequence[Recording]) -> list[str]:
    """A name for each recording's files. It is that of its first video, with the folders that it lies in."""
    paths = [PurePosixPath(each.names[0]) for each in recordings]
    stems = ["-".join((*path.parent.parts, path.stem)) for path in paths]
    counts = Counter(stem.casefold() for stem in stems)
    return [
        stem if counts[stem.casefold()] == 1 else f"{stem}-{hashlib.sha256(bytes(path)).hexdigest()[:6]}"
        for stem, path in zip(stems, paths, strict=True)
    ]


def make_folder(path: Path) -> None:
    if path.suffix.lower() in (".mat", ".sgf", ".jsonl") and not path.is_dir():
        raise BadInput(f"a folder of videos gives several files, so name a folder for them, and not {path}")
    if path.exists() and not path.is_dir():
        raise BadInput(f"cannot write into {path}: it is not a folder")
    path.mkdir(parents=True, exist_ok=True)


class Queue:
    def __init__(self, items: Sequence[Item], output: Path | None, language: Language, as_json: bool) -> None:
        self._items, self._output, self._language, self._as_json = items, output, language, as_json
        self._finished = Finished((output or data_folder()) / NAME)
        self._printed = 0

    def run(self, at_once: int) -> int:
        """Returns the exit status."""
        self._look_over()
        # The longest go first, so that no core is left with one of them at the end.
        waiting = sorted(enumerate(self._items), key=lambda each: -each[1].recording.seconds * (at_once > 1))
        workers = Workers({n: item.task for n, item in waiting if not (item.result or item.failure)}, at_once)
        with stopping(workers.stop), staying_awake(), closing(_Bars(self._items)) as bars:
            for news in workers.run():
                item = self._items[news.key]
                if news.progress is None:
                    item.result, item.failure = news.result, news.failure
                    if item.result:
                        self._finished.add(item.key, item.result)
                    self._tell(item)
                    self._print_summaries()
                if not workers.stopped:
                    bars.show(news.key, news.progress)
        self._print_summaries(to_the_last=True)
        return self._status()

    def _look_over(self) -> None:
        """Finds what an earlier run has finished, and what cannot be done, before any long work."""
        with ExitStack() as stack:
            journal = stack.enter_context(Journal()) if self._items[0].task.keep else None
            if journal:
                journal.check()
            for item in self._items:
                try:
                    self._look_at(item, journal)
                except (BadInput, OSError) as error:
                    item.failure = str(error)
                    self._tell(item)
        if done := sum(bool(item.result) for item in self._items):
            _say(f"{done} of {len(self._items)} were finished earlier (--from-start does them again)")

    def _look_at(self, item: Item, journal: Journal | None) -> None:
        if item.recording.problem:
            raise BadInput(item.recording.problem)
        item.key = item.task.key()
        if (earlier := self._finished.get(item.key)) and not item.task.afresh:
            if self._output:
                still_there = all((self._output / Path(each["output"]).name).exists() for each in earlier.summaries)
            else:
                still_there = all(journal and journal.has(each["match"] or 0) for each in earlier.summaries)
            item.result = earlier if still_there else None
        for path in filter(None, () if item.result else (item.task.output, item.task.log)):
            check_output(path, item.task.force)

    def _tell(self, item: Item) -> None:
        if problem := item.failure or (item.result and item.result.problem):
            complain(problem if item.name in problem else f"{item.name}: {problem}")
        elif item.result:
            ended = sum(bool(each.result or each.failure) for each in self._items)
            _say(f"{item.name} is done ({ended} of {len(self._items)})")

    def _print_summaries(self, to_the_last: bool = False) -> None:
        """They come in the folder's order, whichever is done first."""
        for item in self._items[self._printed :]:
            if not (item.result or item.failure or to_the_last):
                return
            self._printed += 1
            for summary in item.result.summaries if item.result else ():
                words = [", ".join(item.recording.names), *in_words(summary, self._language), *summary["advice"], ""]
                print(json.dumps(summary) if self._as_json else "\n".join(map(printable, words)), flush=True)

    def _status(self) -> int:
        if any(not (item.result or item.failure) for item in self._items):
            _say("interrupted. Run the same command again to go on from here")
            return 130
        if faulty := [item.name for item in self._items if not item.result or item.result.problem]:
            return complain(
                f"{len(faulty)} of {len(self._items)} could not be followed to the end: {', '.join(faulty)}"
            )
        return int(any(item.result and item.result.found_something for item in self._items))


class _Bars:
    """One bar for the whole queue, with the time left, and one for each recording that is at work."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items, self._console = items, Console(stderr=True)
        self._lengths = {n: item.recording.seconds for n, item in enumerate(items) if not (item.result or item.failure)}
        self._shares: dict[int, float] = {}
        self._followed, self._began = 0.0, time.monotonic()
        self._line_due = self._began + LINE_SECONDS
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
        self._progress = Progress(
            *columns,
            console=self._console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=sys.stdout.isatty(),
            disable=not self._console.is_terminal,
        )
        self._whole, self._bars = self._progress.add_task("Transcribing", total=1), dict[int, TaskID]()
        self._progress.start()

    def show(self, index: int, share: float | None) -> None:
        """A share of None says that the recording has ended."""
        if share is None:
            self._shares[index] = 1.0
            if index in self._bars:
                self._progress.remove_task(self._bars.pop(index))
        else:
            if index not in self._bars:  # what an earlier run has followed says nothing of the pace
                self._bars[index], self._shares[index] = (
                    self._progress.add_task(self._items[index].name, total=1),
                    share,
                )
            if not self._followed:  # the pace is timed from the first progress, after starting up
                self._began = time.monotonic()
            self._followed += (share - self._shares[index]) * self._lengths[index]
            self._shares[index] = share
            self._progress.update(self._bars[index], completed=share)
        remaining = sum(length * (1 - self._shares.get(n, 0)) for n, length in self._lengths.items())
        done, now = 1 - remaining / (sum(self._lengths.values()) or 1), time.monotonic()
        left = time_left(now - self._began, self._followed, remaining)
        words = "Transcribing" if left is None else f"About {clock_time(left)} left"
        self._progress.update(self._whole, completed=done, description=words)
        if not self._console.is_terminal and now >= self._line_due:
            self._line_due = now + LINE_SECONDS
            _say(f"{done:.0%} done. {words}")

    def close(self) -> None:
        if self._console.is_terminal:
            self._progress.stop()


def _say(words: str) -> None:
    print(f"companion: {words}", file=sys.stderr)
