"""The table. One thread steps it; any other only puts work in its queue and hears what came of it."""

import logging
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from companion.devices.camera import Picture
from companion.devices.clock import WallClock
from companion.devices.panel import NoPanel, Panel, Press
from companion.devices.voice import NoVoice, Voice
from companion.errors import BadInput
from companion.record import events as ev
from companion.record.folders import profile_path
from companion.record.journal import Journal
from companion.record.settings import Settings
from companion.referee import commands as cmd
from companion.referee.referee import Outcome, Referee
from companion.table.announcer import Announcer
from companion.table.errands import Errands
from companion.table.eyes import Eyes
from companion.table.offer import Offer
from companion.table.recorder import Recorder
from companion.table.review import amend
from companion.table.snapshot import Inspection, Line, Snapshot, Status

if TYPE_CHECKING:
    from companion.table.reel import Reel

log = logging.getLogger(__name__)
T = TypeVar("T")
Events = tuple[ev.Event, ...]
Listener = Callable[[Snapshot, Events], None]

WAIT = 0.1  # seconds for a frame; also the longest that a command waits for its turn
COLOURS_SECONDS = 60.0
STUMBLED = "The program met a fault of its own, and went on from the record. Check the last play."
STUMBLED_SECONDS = 60.0  # for which that is shown
BUTTONS: dict[Press, cmd.Command] = {
    "turn_top": cmd.EndTurn("top"),
    "turn_bottom": cmd.EndTurn("bottom"),
    "confirm": cmd.Confirm(),
    "undo": cmd.Undo(),
}
SIGHTS: dict[str, Status] = {"hand": "hand", "blind": "cannot_see"}


class Table:
    """`step`, `run` and `close` belong to one thread. All else is safe from any.

    Without `settings` it plays with the last ones, and offers a match that was left open. With `video`, the name of a
    recording, it logs one match and offers none; `before` is then what had happened when the recording began.
    """

    def __init__(
        self,
        eyes: Eyes,
        journal: Journal,
        settings: Settings | None = None,
        panel: Callable[[Callable[[Press], None]], Panel] | None = None,
        voice: Voice | None = None,
        *,
        reel: "Reel | None" = None,
        clock: WallClock | None = None,
        video: str | None = None,
        before: Events = (),
    ) -> None:
        journal.check()
        self.eyes, self.journal, self._reel, self._clock = eyes, journal, reel, clock or WallClock()
        self._recorder = Recorder(journal, self._clock, "table" if video is None else "video", video or "")
        self._rematch = video is None
        self._offer: Offer | None = None
        if settings is None and video is None and (listing := journal.open_match()):
            self._offer = Offer(listing, journal.match(listing.id), self._clock)
        self._referee = Referee(settings or journal.last_settings() or Settings(), before, self._rematch, eyes.tray)
        self._recorder.add(before)
        self._errands = Errands(self._errand_failed)
        self._gate = threading.Lock()
        self.stopped = self.shutdown_asked = False
        self._stumbled_until = 0.0
        self._colours: Mapping[str, str] = {}
        self._colours_due = 0.0
        self._told: tuple[object, ...] = ()
        self._listeners: tuple[Listener, ...] = ()
        self._version = 0
        self.profile_name = "default"
        self.panel, self.voice = panel(self._press) if panel else NoPanel(), voice or NoVoice()
        self.subscribe(Announcer(self.panel, self.voice))
        self.snapshot: Snapshot
        self._tell(())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The table's own thread

    def step(self, wait: float = 0.0) -> bool:
        """Takes every waiting command, then one sighting. False once a recording has ended."""
        self.serve(wait if self.eyes.idle else 0.0)
        if sighting := self.eyes.look(wait):
            if self._reel:
                self._reel.mark(sighting.t, self._recorder.entry.record.events)
            if self._offer and self._offer.is_taken_up(sighting):
                self.resume()  # the referee of no match must not see it: dice on the board would begin a new one
                return not self.eyes.finished
            self._take(self._referee.see(sighting))
            if self._reel:  # after the verdict, which should not wait for it
                self._reel.keep(sighting.t, self.eyes.frame, self.eyes.reading)
        self._recorder.catch_up()
        self._tell(())
        return not self.eyes.finished

    def run(self) -> None:
        """Live play outlasts a fault of the program. A recording does not, so that a clip can reproduce one."""
        while not self.stopped:
            try:
                if not self.step(WAIT):
                    return
            except Exception:
                if self.eyes.recorded:
                    raise
                self._recover()

    def close(self) -> None:
        if self.closed:
            return
        self._errands.close()
        with ExitStack() as parts:
            for part in (self.panel, self.voice, self.eyes, self._recorder):
                parts.callback(part.close)
            self.serve(0.0)
            self._take(self._referee.finish(self.eyes.now))

    def serve(self, wait: float) -> None:
        """Takes the waiting commands, or the first to come within the wait, and no sighting."""
        self._errands.serve(wait)

    def _errand_failed(self, error: Exception) -> None:
        if not isinstance(error, BadInput):
            log.exception("A command failed. Play goes on from the record.")
        if not isinstance(error, BadInput) or self._referee.events != self._recorder.entry.record.events:
            self._seat_referee()

    def _recover(self) -> None:
        if self.eyes.now >= self._stumbled_until:  # else it may be the same fault on every frame
            log.exception(STUMBLED)
            self._stumbled_until = self.eyes.now + STUMBLED_SECONDS
        self.eyes.look_afresh()
        self._seat_referee()
        self._tell(())

    def _take(self, outcome: Outcome) -> Events:
        if events := outcome.events:
            self._recorder.add(events)
            self._offer = None
            if self._reel:
                self._reel.hear(events)
            if any(isinstance(event, ev.Question) for event in events):  # it is shown beside its picture
                self._recorder.keep_evidence(events, self.eyes)
                self._tell(events)
            else:
                self._tell(events)
                self._recorder.keep_evidence(events, self.eyes)
        if outcome.confirmed or outcome.unlearn:
            self.eyes.learn(outcome.confirmed, outcome.unlearn)
        return events

    def _tell(self, events: Events) -> None:
        """Publishes a new snapshot, if anything has changed."""
        eyes, recorder, view = self.eyes, self._recorder, self._referee.view()
        if not events and eyes.now >= self._colours_due:
            self._colours_due = eyes.now + COLOURS_SECONDS  # first, in case they cannot be had
            self._colours = eyes.colours()
            if not self._colours:
                self._colours_due = eyes.now + 1.0
        stumbled = STUMBLED if eyes.now < self._stumbled_until else None
        pins = None if isinstance(self.panel, NoPanel) else self.panel.problem  # to have no panel is no fault
        state = (
            view,
            recorder.entry.id,
            len(recorder.entry.record.events),
            "paused" if view.match.paused else eyes.trouble() or SIGHTS.get(view.sight, "watching"),
            eyes.over,
            eyes.link is not None,
            self._offer.listing if self._offer else None,
            (*eyes.faults(), *filter(None, [recorder.unexported, stumbled, pins, self.voice.problem])),
            recorder.unsaved,
            self._colours,
        )
        if not events and state == self._told:
            return
        self._told, self._version = state, self._version + 1
        self.snapshot = Snapshot(self._version, *state)
        for listener in self._listeners:
            try:
                listener(self.snapshot, events)
            except Exception:
                log.exception("A listener failed. Play goes on.")

    def _seat_referee(self) -> None:
        events = tuple(self._recorder.entry.record.events)
        self._referee = Referee(self._referee.match.settings, events, self._rematch, self.eyes.tray)

    def _obey(self, command: cmd.Command) -> Events:
        outcome = self._referee.obey(command, self.eyes.now)
        if self._reel:
            self._reel.note(self.eyes.now, command)
        events = self._take(outcome)
        self._recorder.catch_up()
        self._tell(())
        return events

    def _resume(self, id: int | None) -> None:
        if id is None:
            offer, self._offer = self._offer, None
            listing = offer.listing if offer else self.journal.open_match()
            if listing is None:
                raise BadInput("there is no open match to resume")
            id = listing.id
        if id != self._recorder.entry.id:
            self._recorder.resume(id)
            self._offer = None
            self._seat_referee()
            self.eyes.skip_to(self._recorder.entry.record.events[-1].t)
            self.eyes.learn(None, unlearn=True)
            if self._reel:
                self._reel.clear()
            self._recorder.catch_up()
            self._tell(())

    def _correct(self, id: int, command: cmd.Command) -> Events:
        if id == self._recorder.entry.id:
            return self._obey(command)
        return amend(self.journal, id, command)

    # Any thread

    @property
    def closed(self) -> bool:
        return self._errands.closed

    @property
    def frame(self) -> Picture | None:
        return self.eyes.frame

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """The listener is called on the table's thread once the events are on the disk, and must not block."""

        def unsubscribe() -> None:
            with self._gate:
                self._listeners = tuple(each for each in self._listeners if each is not listener)

        with self._gate:
            self._listeners += (listener,)
        return unsubscribe

    def call(self, job: Callable[[], T]) -> Future[T]:
        """Runs a function on the table's thread, between two frames."""
        return self._errands.add(job)

    def submit(self, command: cmd.Command) -> Future[Events]:
        return self.call(lambda: self._obey(command))

    def start(self, settings: Settings | None = None) -> Future[Events]:
        """A new match; by default a rematch."""
        return self.call(lambda: self._obey(cmd.StartMatch(settings or replace(self.snapshot.settings, score=(0, 0)))))

    def resume(self, id: int | None = None) -> Future[None]:
        return self.call(lambda: self._resume(id))

    def leave(self) -> Future[Events]:
        return self.submit(cmd.EndMatch())

    def correct(self, id: int, command: cmd.Command) -> Future[Events]:
        """A correction or an answer for any match, past or present."""
        return self.call(lambda: self._correct(id, command))

    def inspect(self) -> Future[Inspection]:
        return self.call(self.eyes.inspect)

    def set_corners(self, corners: Line | None) -> Future[None]:
        return self.call(lambda: self.eyes.set_corners(corners))

    def save_profile(self, name: str | None = None) -> Future[Path]:
        def save() -> Path:
            path = profile_path(name or self.profile_name, self.journal.folder)
            self.eyes.save_profile(path)
            return path

        return self.call(save)

    def save_clip(self) -> Future[Path]:
        """The last two minutes, as a file that `companion transcribe` replays. Play goes on while it is written."""
        saved: Future[Path] = Future()

        def begin() -> None:
            if self._reel is None:
                raise BadInput("a clip needs a camera or a sensor board")
            path = self.journal.folder / "clips" / f"clip_{self._clock.now():%Y-%m-%d_%H%M%S}.zip"
            self._reel.save(path, self.eyes, self.snapshot.settings, saved)

        def pass_on_refusal(begun: Future[None]) -> None:
            if refusal := begun.exception():
                saved.set_exception(refusal)

        saved.set_running_or_notify_cancel()
        self.call(begin).add_done_callback(pass_on_refusal)
        return saved

    def offer_time(self, unix_seconds: float, utc_offset_minutes: int | None = None) -> None:
        """A player's phone tells the time, which counts only while this machine does not know it."""
        self._clock.offer(unix_seconds, utc_offset_minutes)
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
