"""Works through one order's recordings, and stands still while a match is being played."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from companion.errors import BadInput, Outdated
from companion.language import tr
from companion.queue.time_left import time_left
from companion.record.codec import to_json
from companion.record.journal import Journal
from companion.views.roles import Role
from companion.web import state
from companion.web.state import Json
from companion.web.uploads import PIECE, Upload
from companion.web.video_files import VideoFiles
from companion.web.video_orders import Item, Order

if TYPE_CHECKING:
    from companion.table.audit import Audit
    from companion.table.transcription import Transcription

log = logging.getLogger(__name__)
Stage = Literal["receiving", "queued", "following", "done", "failed", "cancelled"]
ABANDONED_SECONDS = 15 * 60.0
GLANCE_SECONDS = 0.25  # between two looks at whether a match is being played
_OWN_FAULT = tr("The program met a fault of its own. What it had followed is among the matches.")
_NO_BOARD = tr("No board was found in the video. It must show the whole board, filmed from above.")


class _Stopped(Exception):
    """The job was cancelled, or the table is closing."""


class VideoJob:
    """Runs on a thread of its own from the first byte to the clearing up. `stage` is final only after that.

    Only the job that holds `turn` follows a video.
    """

    def __init__(
        self, upload: Upload, order: Order, journal: Journal, playing: Callable[[], bool], turn: threading.Lock
    ) -> None:
        self.upload, self.order, self.files = upload, order, VideoFiles(order, upload)
        self.stage: Stage = "receiving"
        self._journal, self._playing, self._turn = journal, playing, turn
        self._changing = threading.RLock()
        self._stopped, self._keep, self._failure = threading.Event(), False, list[str]()
        self._in_hand: int | None = None
        self._work: Transcription | None = None
        self._seconds = self._glanced = 0.0
        self._spent = self._followed = 0.0  # seconds of work, and the seconds of video that they took in
        self._start()

    @property
    def running(self) -> bool:
        return self.stage in ("receiving", "queued", "following")

    @property
    def lasts(self) -> bool:
        """Whether it has something to show or to do even after a restart."""
        items = self.order.items or ()
        return len(items) > 1 or any(item.stage == "no_board" or item.findings for item in items)

    def take(self, file: int, offset: int, piece: bytes) -> None:
        """While a match is being played the piece is dropped, since the disk and the network are the table's."""
        self.upload.heard = time.monotonic()
        try:
            if not self._playing():
                self.upload.write(file, offset, piece)
        except BadInput as error:
            self._failure.append(error.message)
            self.stop(keep=False)

    def stop(self, keep: bool) -> None:
        """With `keep`, the files and the matches stay, for the next start to go on with."""
        with self._changing:
            self._keep = keep
            self._stopped.set()
            if not self.running:
                self.upload.close(keep_files=keep)
        self._thread.join(5)

    def without_board(self, index: int) -> Item:
        items = self.order.items or ()
        if index >= len(items) or items[index].stage != "no_board" or self._stopped.is_set():
            raise Outdated(tr("That video is no longer waiting for its corners."))
        return items[index]

    def set_corners(self, index: int, corners: str) -> None:
        with self._changing:
            self._set(index, Item(replace(self.without_board(index).recording, corners=corners)))
            if not self.running:
                self.stage = "queued"
                self._start()

    def report(self, role: Role) -> Json:
        stage = self.stage  # first, since a job that is told as done must have all its results
        upload, order, work, in_hand = self.upload, self.order, self._work, self._in_hand
        items = list(enumerate(order.items or ()))
        seconds = self._seconds * (in_hand is not None)
        remaining = sum(item.recording.seconds for _, item in items if item.stage == "waiting") - seconds
        length = sum(item.recording.seconds for _, item in items)
        return {
            "id": upload.id,
            "kind": order.kind,
            "stage": stage,
            "waiting": self.running and self._playing(),
            "files": [{"name": name, "size": size} for name, size in upload.files],
            "settings": to_json(order.settings),
            "interval": order.interval,
            "restarted": order.restarts > 0,
            "received": upload.received,
            "next": upload.next,
            "piece": PIECE,
            "seconds": length - remaining,
            "length": length or None,
            "left": time_left(self._spent, self._followed, remaining) if stage == "following" else None,
            "table": state.state(work.table.snapshot, role) if work and in_hand is not None else None,
            "recordings": [self._told(item, index == in_hand) for index, item in items],
            "notes": list(map(self.files.without_folders, (*self._failure, *order.notes))),
        }

    def _told(self, item: Item, in_hand: bool) -> Json:
        return {
            "files": item.recording.names,
            "players": item.recording.settings.players,
            "stage": "following" if in_hand and item.stage == "waiting" else item.stage,
            "matches": item.matches,
            "notes": list(map(self.files.without_folders, item.notes)),
        } | (item.findings or {})

    def _start(self) -> None:
        self._thread = threading.Thread(target=self._run, name="video", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        while True:
            try:
                self._work_through()
            except _Stopped:
                pass
            except BadInput as error:
                self._failure.insert(0, error.message)
            except Exception:
                log.exception("Following a video failed.")
                self._failure.insert(0, _OWN_FAULT)
            with self._changing:  # corners may have come just now
                if self._failure or self._stopped.is_set() or self._next() is None:
                    return self._end()

    def _end(self) -> None:
        stopped = self._stopped.is_set()
        if stopped or self._failure or not self.lasts:
            self.upload.close(keep_files=self._keep)
        self.stage = "failed" if self._failure else "cancelled" if stopped else "done"

    def _work_through(self) -> None:
        if self.order.items is None:
            self._await_files()
        if self.order.items is not None and self._next() is None:
            return
        self.stage = "queued"
        while not self._turn.acquire(timeout=GLANCE_SECONDS):
            self._check_stop()
        try:
            self._give_way()
            self.stage = "following"
            if self.order.items is None:
                self._sort_into_recordings()
            while (index := self._next()) is not None:
                self._do(index)
        finally:
            self._turn.release()

    def _await_files(self) -> None:
        """A fault in the CSV or the match file is told as soon as that has come, and not after hours of video."""
        self._await(lambda: all(map(self.upload.has, self.files.papers.values())))
        if self.order.kind != "match":
            self.files.details()
            self.files.audit(self._journal)
        self._await(lambda: self.upload.next is None)

    def _await(self, come: Callable[[], bool]) -> None:
        while not come():
            self._check_stop(wait=GLANCE_SECONDS)
            if time.monotonic() > self.upload.heard + ABANDONED_SECONDS:
                raise BadInput(tr("The rest of the video never came, so what had come was deleted."))

    def _sort_into_recordings(self) -> None:
        sheet = self.files.details()
        recordings = self.files.recordings(sheet, self._give_way)
        if self.order.kind == "match" and len(recordings) > 1:
            sheet.notes.append(tr("These are different recordings, so each is transcribed by itself."))
        items = (
            Item(replace(each, problem=None), "failed", notes=(each.problem,)) if each.problem else Item(each)
            for each in recordings
        )
        self._save(replace(self.order, items=tuple(items), notes=tuple(sheet.notes)))

    def _next(self) -> int | None:
        return next((n for n, item in enumerate(self.order.items or ()) if item.stage == "waiting"), None)

    def _do(self, index: int) -> None:
        assert self.order.items
        item, self._work, self._seconds, self._in_hand = self.order.items[index], None, 0.0, index
        paths = self.files.paths(item.recording)
        try:
            item = self._follow(item)
        except _Stopped:
            for id in () if self._keep else self._matches():
                with suppress(BadInput):
                    self._journal.delete(id)
            raise
        except BadInput as error:
            item = replace(item, stage="failed", notes=(error.message,), matches=self._matches())
        except Exception:
            log.exception("Following a video failed.")
            item = replace(item, stage="failed", notes=(_OWN_FAULT,), matches=self._matches())
        finally:
            self._in_hand = None
        if item.stage != "no_board" and self.order.path is None:
            self._journal.keep_uploads(paths)
            for path in paths:
                path.unlink(missing_ok=True)
        self._set(index, item)

    def _follow(self, item: Item) -> Item:
        from companion.table.replay import open_replay  # a table that opens no video is spared the decoder's memory
        from companion.table.transcription import Transcription
        from companion.vision.corners import parse_corners

        recording, audit = item.recording, self.files.audit(self._journal)
        paths, settings = self.files.paths(recording), audit.rules if audit else recording.settings
        if audit and recording.settings.opening == "afresh":  # a match file does not say so
            settings = replace(settings, opening="afresh")
        corners = parse_corners(recording.corners) if recording.corners else None
        replay = open_replay(paths, corners, interval=self.order.interval).dated(settings)
        scale, stepped = recording.seconds / (replay.seconds or float("inf")), None

        def progress(seconds: float) -> None:
            nonlocal stepped
            if stepped is not None and seconds != work.resumed_at:  # a run-up says nothing of the pace
                self._spent += time.monotonic() - stepped
                self._followed += seconds * scale - self._seconds
            self._seconds = seconds * scale
            try:
                self._give_way()
            except _Stopped:
                work.table.stop()
            stepped = time.monotonic()

        with closing(replay.source):
            replay = audit.apart(replay) if audit else replay
            self._work = work = Transcription(replay, self._journal, paths[0].name, settings)
            work.run(progress)
        if work.table.stopped:
            raise _Stopped
        return self._outcome(item, work, audit)

    def _outcome(self, item: Item, work: "Transcription", audit: "Audit | None") -> Item:
        from companion.table.audit import findings_json

        notes = tuple(filter(None, [work.problem, work.table.snapshot.unsaved, *work.quality.advice()]))
        if not self._matches():  # a board that is found in the wrong place gives no match either
            cause = tr("No match was recorded from the video.") if work.quality.saw_board else _NO_BOARD
            return replace(item, stage="no_board", notes=(cause, *notes))
        if not audit:
            return replace(item, stage="done", notes=notes, matches=self._matches())
        found = audit.findings(work, self._journal)
        id = audit.keep(work, self._journal, found)
        recording = replace(item.recording, settings=audit.match.settings)
        return Item(recording, "done", (id,) if id else (), notes, findings_json(found))

    def _matches(self) -> tuple[int, ...]:
        return tuple(each.id for each in self._work.matches if each.id) if self._work else ()

    def _set(self, index: int, item: Item) -> None:
        with self._changing:
            items = self.order.items or ()
            self._save(replace(self.order, items=(*items[:index], item, *items[index + 1 :])))

    def _save(self, order: Order) -> None:
        self.order = order
        order.save(self.upload.folder)

    def _give_way(self) -> None:
        self._check_stop()
        if time.monotonic() >= self._glanced + GLANCE_SECONDS:
            while self._playing():
                self._check_stop(wait=GLANCE_SECONDS)
            self._glanced = time.monotonic()

    def _check_stop(self, wait: float = 0.0) -> None:
        if self._stopped.wait(wait):
            raise _Stopped
