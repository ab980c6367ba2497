"""The table. One thread steps it; any other only puts work in its queue and hears what came of it."""

from collections.abc import Callable
from concurrent.futures import Future
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from companion.control import commands as cmd
from companion.devices.camera import Picture
from companion.devices.clock import WallClock
from companion.devices.panel import NoPanel, Panel, Press
from companion.devices.voice import NoVoice, Voice
from companion.errors import BadInput
from companion.language import ENGLISH, Language, tr
from companion.record import events as ev
from companion.record.folders import profile_path
from companion.record.journal import Journal
from companion.record.match import Match, Record
from companion.record.settings import Settings
from companion.sources.source import Inspection, Line, Source
from companion.table.announcer import Announcer
from companion.table.loop import Loop
from companion.table.open_match import open_match_for
from companion.table.opponent import Opponent
from companion.table.publisher import Events, Listener
from companion.table.recorder import Recorder
from companion.table.snapshot import Snapshot
from companion.tracking.observation import Throw

if TYPE_CHECKING:
    from companion.table.clip_buffer import ClipBuffer

T = TypeVar("T")
BUTTONS: dict[Press, cmd.Command] = {
    "turn_top": cmd.EndTurn("top"),
    "turn_bottom": cmd.EndTurn("bottom"),
    "confirm": cmd.Confirm(),
    "undo": cmd.Undo(),
}


class Table(Loop):
    """`step`, `run` and `close` belong to one thread. All that is defined here is safe from any.

    Without `settings` it plays with the last ones. It goes on with a match that was left open, or offers it, unless
    `settings` has other names or another length. With `video` it follows a recording, and looks for no open match.
    """

    def __init__(
        self,
        source: Source,
        journal: Journal,
        settings: Settings | None = None,
        panel: Callable[[Callable[[Press], None]], Panel] | None = None,
        voice: Voice | None = None,
        *,
        clips: "ClipBuffer | None" = None,
        clock: WallClock | None = None,
        language: Language = ENGLISH,
        video: str | None = None,
        filmed: datetime | None = None,
        before: Events = (),
        fingerprint: str | None = None,
    ) -> None:
        """`video` is a recording's name, `filmed` when it was made, and `before` what had happened when it began.

        With its `fingerprint` the table goes on from the last match that an unfinished transcription of it left.
        """
        journal.check()
        self.language, self.clock = language, clock or WallClock()
        recorder = Recorder(journal, self.clock, video, filmed, fingerprint)
        recorder.add(before)
        super().__init__(source, journal, recorder, settings or journal.last_settings() or Settings(), clips)
        if video is None:
            self._offer = open_match_for(journal, settings, self.clock)
            if self._offer and self._offer.goes_on_at_once:
                self._take_up(self._offer.listing.id)
                self._unasked = True
            elif settings and not self._offer:
                recorder.prepare(settings)
        elif fingerprint and (earlier := journal.unfinished(fingerprint)):
            self._take_up(earlier[-1])
            self._shift = 0.0  # the recording will be moved on to where the match stands
        self.shutdown_asked = False
        self.profile_name = "default"
        self.panel, self.voice = panel(self._press) if panel else NoPanel(), voice or NoVoice()
        self.subscribe(Announcer(self.panel, self.voice, language))
        self.opponent = Opponent(self.submit)
        if video is None:
            self.subscribe(self.opponent)
        self._tell(())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def snapshot(self) -> Snapshot:
        return self._publisher.snapshot

    @property
    def thrown(self) -> list[float]:
        """When each plain throw of a recording landed."""
        return self._referee.thrown

    @property
    def throws(self) -> tuple[Throw, ...]:
        """The last few, as they are now known."""
        return self._referee.throws

    @property
    def frame(self) -> Picture | None:
        frame = self.source.frame
        return frame.picture if frame else None

    def record_of(self, id: int) -> Record | None:
        """A copy of the match in hand, or of one that the disk has yet to take."""
        return self._recorder.record_of(id)

    def unsaved_matches(self) -> list[tuple[int | None, Match]]:
        return self._recorder.unsaved_matches()

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """The listener is called on the table's thread once the events are on the disk, and must not block."""
        return self._publisher.subscribe(listener)

    def call(self, job: Callable[[], T]) -> Future[T]:
        """Runs a function on the table's thread, between two frames."""
        return self._jobs.add(job)

    def submit(self, command: cmd.Command, by: ev.Author = "player", version: str | None = None) -> Future[Events]:
        """With a `version`, the command is obeyed only if that is still the snapshot's `record_version`."""
        return self.call(lambda: self._obey(command, by, version))

    def start(self, settings: Settings | None = None, version: str | None = None) -> Future[Events]:
        """A new match; by default a rematch, or the tournament's pairing that is set up."""

        def start() -> Events:
            last = self.snapshot.settings
            chosen = settings or (last if last.pairing and not self.snapshot.count else last.for_rematch())
            return self._obey(cmd.StartMatch(chosen), version=version)

        return self.call(start)

    def prepare(self, settings: Settings) -> Future[Events]:
        return self.submit(cmd.Prepare(settings))

    def preview(self, command: cmd.Command) -> Future[Match]:
        """The match in hand as it would be after an edit. Nothing changes."""
        return self.call(lambda: self._preview(command))

    def delete(self, id: int) -> Future[None]:
        return self.call(lambda: self._delete(id))

    def resume(self, id: int | None = None) -> Future[None]:
        return self.call(lambda: self._resume(id))

    def leave(self) -> Future[Events]:
        return self.submit(cmd.EndMatch())

    def correct(
        self, id: int, command: cmd.Command, by: ev.Author = "player", version: str | None = None
    ) -> Future[Events]:
        """A correction or an answer for any match, past or present."""
        return self.call(lambda: self._correct(id, command, by, version))

    def inspect(self) -> Future[Inspection]:
        return self.call(self.source.inspect)

    def set_corners(self, corners: Line | None) -> Future[None]:
        return self.call(lambda: self.source.set_corners(corners))

    def save_profile(self, name: str | None = None) -> Future[Path]:
        def save() -> Path:
            path = profile_path(name or self.profile_name, self.journal.folder)
            from calibration.profile import ProfileError

            try:
                self.source.profile(path.stem).save(path)
            except ProfileError as error:
                raise BadInput(str(error)) from None
            return path

        return self.call(save)

    def save_clip(self) -> Future[Path]:
        """The last two minutes, as a file that `companion transcribe` replays. Play goes on while it is written."""
        saved: Future[Path] = Future()

        def begin() -> None:
            if self._clips is None:
                raise BadInput(tr("a clip needs a camera or a sensor board"))
            path = self.journal.folder / "clips" / f"clip_{self.clock.now():%Y-%m-%d_%H%M%S}.zip"
            self._clips.save(path, self.source, self.snapshot.settings, saved)

        def pass_on_refusal(begun: Future[None]) -> None:
            if refusal := begun.exception():
                saved.set_exception(refusal)

        saved.set_running_or_notify_cancel()
        self.call(begin).add_done_callback(pass_on_refusal)
        return saved

    def offer_time(self, unix_seconds: float, utc_offset_minutes: int | None = None) -> None:
        """A player's phone tells the time, which counts only while this machine does not know it."""
        self.clock.offer(unix_seconds, utc_offset_minutes)
        self.call(self._recorder.redate)

    def stop(self) -> None:
        """Ends `run`. A signal handler may call this too."""
        self.stopped = True

    def _press(self, press: Press) -> None:
        if press == "shutdown":
            self.shutdown_asked = self.stopped = True
        elif press == "confirm" and self._offer:
            self.resume()
        else:
            self.submit(BUTTONS[press])
