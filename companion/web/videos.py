"""Transcribes one uploaded video at a time, and stands still while a match is being played."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Literal

from companion.errors import BadInput
from companion.record.journal import Journal
from companion.record.settings import Settings
from companion.views.roles import Role
from companion.web import state
from companion.web.state import Json
from companion.web.uploads import PIECE, Upload, clear_abandoned

if TYPE_CHECKING:
    from companion.table.transcription import Transcription

log = logging.getLogger(__name__)
Stage = Literal["receiving", "following", "done", "failed", "cancelled"]
ABANDONED_SECONDS = 15 * 60.0
GLANCE_SECONDS = 0.25  # between two looks at whether a match is being played


class VideoJob:
    """Runs on a thread of its own from the first byte to the clearing up. `stage` is final only after that."""

    def __init__(
        self, upload: Upload, settings: Settings, interval: float | None, journal: Journal, playing: Callable[[], bool]
    ) -> None:
        self.upload, self.stage = upload, "receiving"
        self._settings, self._interval, self._journal, self._playing = settings, interval, journal, playing
        self._work: Transcription | None = None
        self._stopped, self._keep = threading.Event(), True
        self._seconds, self._glanced = 0.0, 0.0
        self._length: float | None = None
        self._notes: list[str] = []
        self._thread = threading.Thread(target=self._run, name="video", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self.stage in ("receiving", "following")

    def take(self, file: int, offset: int, piece: bytes) -> None:
        """While a match is being played the piece is dropped, since the disk and the network are the table's."""
        self.upload.heard = time.monotonic()
        try:
            if not self._playing():
                self.upload.write(file, offset, piece)
        except BadInput as error:
            self._notes.append(str(error))
            self.stop(keep=False)

    def stop(self, keep: bool) -> None:
        """With `keep`, the matches stay in the journal as far as they were followed."""
        self._keep = keep
        self._stopped.set()
        self._thread.join(5)

    def report(self, role: Role) -> Json:
        upload, work = self.upload, self._work
        return {
            "id": upload.id,
            "stage": self.stage,
            "waiting": self.running and self._playing(),
            "files": [{"name": name, "size": size} for name, size in upload.files],
            "received": upload.received,
            "next": upload.next,
            "piece": PIECE,
            "seconds": self._seconds,
            "length": self._length,
            "table": state.state(work.table.snapshot, role) if work else None,
            "matches": self._matches() if self.stage == "done" else [],
            "notes": [upload.without_folders(note) for note in self._notes],
        }

    def _matches(self) -> list[int]:
        return [each.id for each in self._work.matches if each.id] if self._work else []

    def _run(self) -> None:
        stage: Stage = "failed"
        try:
            self._await_files()
            self._give_way()
            if not self._stopped.is_set():
                self.stage = "following"
                self._follow()
            stage = "done" if not self._stopped.is_set() else "failed" if self._notes else "cancelled"
        except BadInput as error:
            self._notes.insert(0, str(error))
        except Exception:
            log.exception("Following a video failed.")
            self._notes.insert(0, "The program met a fault of its own. What it had followed is among the matches.")
        finally:
            self.upload.close()
            for id in () if self._keep else self._matches():
                with suppress(BadInput):
                    self._journal.delete(id)
            self.stage = stage

    def _await_files(self) -> None:
        while self.upload.next and not self._stopped.wait(GLANCE_SECONDS):
            if time.monotonic() > self.upload.heard + ABANDONED_SECONDS:
                raise BadInput("The rest of the video never came, so what had come was deleted.")

    def _give_way(self) -> None:
        while self._playing() and not self._stopped.wait(GLANCE_SECONDS):
            pass
        self._glanced = time.monotonic()

    def _follow(self) -> None:
        from companion.table.replay import open_replay  # a table that opens no video is spared the decoder's memory
        from companion.table.transcription import Transcription

        def progress(seconds: float) -> None:
            self._seconds = seconds
            if time.monotonic() >= self._glanced + GLANCE_SECONDS:
                self._give_way()
            if self._stopped.is_set():
                work.table.stop()

        replay = open_replay(self.upload.paths, interval=self._interval)
        with closing(replay.source):
            work = Transcription(replay, self._journal, self.upload.paths[0].name, self._settings)
            self._work, self._length = work, replay.seconds
            work.run(progress)
        if self._stopped.is_set():
            return
        self._notes += filter(None, [work.problem, work.table.snapshot.unsaved, *work.quality.advice()])
        if not work.quality.saw_board:
            raise BadInput("No board was found in the video. `companion transcribe --corners` can be told where it is.")
        if not self._matches():
            raise BadInput("No match was recorded from the video.")


class Videos:
    def __init__(self, journal: Journal, playing: Callable[[], bool]) -> None:
        self._journal, self._playing, self._root = journal, playing, journal.folder / "uploads"
        self._lock = threading.Lock()
        self.job: VideoJob | None = None
        clear_abandoned(self._root)

    def begin(self, files: Sequence[tuple[str, int]], settings: Settings, interval: float | None) -> VideoJob:
        with self._lock:
            if self.job and self.job.running:
                raise BadInput("the table is busy with another video: wait for it, or cancel it")
            self.job = VideoJob(Upload(self._root, files), settings, interval, self._journal, self._playing)
            return self.job

    def close(self) -> None:
        if self.job and self.job.running:
            self.job.stop(keep=True)
