"""What a table's own thread does: it takes commands and sightings in turn, keeps what comes of them, and tells."""

import logging
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

from companion.control import commands as cmd
from companion.control.referee import Outcome, Referee
from companion.devices.panel import NoPanel, Panel
from companion.devices.voice import Voice
from companion.errors import BadInput, Outdated
from companion.language import tr
from companion.record import events as ev
from companion.record.journal import Journal
from companion.record.match import Match
from companion.record.settings import Settings
from companion.sources.source import Source
from companion.table.jobs import JobQueue
from companion.table.open_match import OpenMatch
from companion.table.opponent import Opponent
from companion.table.publisher import Events, Publisher
from companion.table.recorder import Recorder
from companion.table.review import amend
from companion.table.snapshot import Status

if TYPE_CHECKING:
    from companion.table.clip_buffer import ClipBuffer

log = logging.getLogger(__name__)

WAIT = 0.1  # seconds for a frame; also the longest that a command waits for its turn
COLOURS_SECONDS = 60.0
OWN_FAULT = tr("The program met a fault of its own, and went on from the record. Check the last play.")
OWN_FAULT_SECONDS = 60.0  # for which that is shown
SIGHTS: dict[str, Status] = {"hand": "hand", "blind": "cannot_see"}


class Loop:
    """The half of `Table` that runs on one thread."""

    panel: Panel
    voice: Voice
    opponent: Opponent

    def __init__(
        self, source: Source, journal: Journal, recorder: Recorder, settings: Settings, clips: "ClipBuffer | None"
    ) -> None:
        self.source, self.journal, self._recorder, self._clips = source, journal, recorder, clips
        self.stopped = False
        self._shift, self._breaks = 0.0, 0
        self._offer: OpenMatch | None = None
        self._unasked = False  # the match in hand was taken up at the start, and nothing has happened in it since
        self._referee = self._referee_of_record(settings)
        self._jobs, self._publisher = JobQueue(self._job_failed), Publisher()
        self._fault_until = 0.0
        self._colours: Mapping[str, str] = {}
        self._colours_due = 0.0

    @property
    def closed(self) -> bool:
        return self._jobs.closed

    @property
    def now(self) -> float:
        """The table's time: seconds into the recording, or into the match."""
        return self.source.now + self._shift

    def step(self, wait: float = 0.0) -> bool:
        """Takes every waiting command, then one sighting. False once a recording has ended."""
        self.serve(wait if self.source.idle else 0.0)
        if sighting := self.source.look(wait):
            sighting = replace(sighting, t=sighting.t + self._shift) if self._shift else sighting
            if self.source.breaks != self._breaks:
                self._breaks = self.source.breaks
                self._take(self._referee.lose_sight(sighting.t))
            if self._clips:
                self._clips.mark(sighting.t, self._recorder.entry.record.events)
            if self._offer and self._offer.is_taken_up(sighting):
                self._jobs.add(lambda: self._resume(None))
                return not self.source.finished
            if not self._offer or self._offer.passed_over:  # else dice on the board would begin a new match
                self._take(self._referee.see(sighting))
                for doubt in self._referee.doubts():
                    self.source.look_again(doubt)
            if self._clips:  # after the verdict, which should not wait for it
                frame = self.source.frame
                self._clips.keep(sighting.t, frame.picture if frame else None, self.source.reading)
        self._take(self._referee.tick(self.now))
        self._recorder.catch_up()
        self._tell(())
        return not self.source.finished

    def run(self) -> None:
        """Live play outlasts a fault of the program. A recording does not, so that a clip can reproduce one."""
        while not self.stopped:
            try:
                if not self.step(WAIT):
                    return
            except Exception:
                if self.source.recorded:
                    raise
                self._recover()

    def close(self) -> None:
        if self.closed:
            return
        self._jobs.close()
        with ExitStack() as parts:
            for part in (self.panel, self.voice, self.source, self._recorder, self.opponent):
                parts.callback(part.close)
            self.serve(0.0)
            # A recording that is stopped will be taken up again, so a turn that is half made is left open.
            if self.source.finished or not self._recorder.can_go_on:
                self._take(self._referee.finish(self.now))

    def go_on_by_hand(self) -> None:
        """After a recording has ended: what it showed last is recorded, and the rest can be entered."""
        self._take(self._referee.finish(self.now))
        self.source.close()
        self._shift, self.source = self.now, Source()
        self._new_referee()
        self._tell(())

    def serve(self, wait: float) -> None:
        """Takes the waiting commands, or the first to come within the wait, and no sighting."""
        self._jobs.serve(wait)

    def _job_failed(self, error: Exception) -> None:
        if not isinstance(error, BadInput):
            log.exception("A command failed. Play goes on from the record.")
        if not isinstance(error, BadInput) or self._referee.events != self._recorder.entry.record.events:
            self._new_referee()

    def _recover(self) -> None:
        if self.now >= self._fault_until:  # else it may be the same fault on every frame
            log.exception(OWN_FAULT)
            self._fault_until = self.now + OWN_FAULT_SECONDS
        self.source.look_afresh()
        self._new_referee()
        self._tell(())

    def _take(self, outcome: Outcome) -> Events:
        self._recorder.add(outcome.events, outcome.observations)
        if events := outcome.events:
            self._offer = None
            self._unasked &= all(isinstance(event, ev.ClockSet) for event in events)
            if self._clips:
                self._clips.hear(events)
            if any(isinstance(event, ev.Question) for event in events):  # it is shown beside its picture
                self._recorder.keep_evidence(events, self.source)
                self._tell(events)
            else:
                self._tell(events)
                self._recorder.keep_evidence(events, self.source)
        return events

    def _tell(self, events: Events) -> None:
        source, recorder, view = self.source, self._recorder, self._referee.view()
        if not events and self.now >= self._colours_due:
            self._colours_due = self.now + COLOURS_SECONDS  # first, in case they cannot be had
            self._colours = source.colours()
            if not self._colours:
                self._colours_due = self.now + 1.0
        own_fault = OWN_FAULT if self.now < self._fault_until else None
        pins = None if isinstance(self.panel, NoPanel) else self.panel.problem  # to have no panel is no fault
        problems = [own_fault, pins, self.voice.problem, self.opponent.problem]
        self._publisher.publish(
            events,
            view=view,
            match_id=recorder.entry.id,
            count=len(recorder.entry.record.events),
            status="paused" if view.match.paused else source.trouble() or SIGHTS.get(view.sight, "watching"),
            camera=source.over,
            sensors=source.sensor_profile is not None,
            offered=self._offer.listing if self._offer else None,
            faults=(*source.faults(), *recorder.faults(), *filter(None, problems)),
            unsaved=recorder.unsaved,
            colours=self._colours,
            flaws=source.flaws(),
            record_version=self._record_version,
        )

    def _new_referee(self, settings: Settings | None = None) -> None:
        self._referee = self._referee_of_record(settings or self._referee.match.settings)

    def _referee_of_record(self, settings: Settings) -> Referee:
        recorder, video = self._recorder, self.source.video_time if self._recorder.of_video else None
        return Referee(settings, recorder.entry.record, recorder.observations, self.source.over == "tray", video)

    @property
    def _record_version(self) -> str:
        return f"{self._recorder.entry.id or 0}:{len(self._recorder.entry.record.events)}"

    def _obey(self, command: cmd.Command, by: ev.Author = "player", version: str | None = None) -> Events:
        if version not in (None, self._record_version):
            raise Outdated(tr("the record has changed since that was sent"))
        if self._offer:
            self._offer.check(command)
        if self._unasked and isinstance(command, cmd.Prepare) and not self._referee.match.settings.pairing:
            self._recorder.put_away()  # it stays open, as one that was only offered does
            self._new_referee()
        outcome = self._referee.obey(command, self.now, by, self._recorder.entry.record)
        if self._clips:
            self._clips.note(self.now, command)
        if isinstance(command, cmd.Prepare):
            self._offer = None
            self._recorder.prepare(command.settings)
        events = self._take(outcome)
        self._recorder.catch_up()
        self._tell(())
        return events

    def _delete(self, id: int) -> None:
        self.journal.delete(id)
        if self._offer and self._offer.listing.id == id:
            self._offer = None
        if id == self._recorder.entry.id:
            self._recorder.put_away()
            self._new_referee(self._referee.match.settings.for_rematch())
        self._tell(())

    def _preview(self, command: cmd.Command) -> Match:
        trial = self._referee_of_record(self._referee.match.settings)
        trial.obey(command, self.now)
        return trial.match

    def _resume(self, id: int | None) -> None:
        if id is None:
            offer, self._offer = self._offer, None
            listing = offer.listing if offer else self.journal.open_match()
            if listing is None and (self._referee.match.over or not self._referee.events):
                raise BadInput(tr("there is no open match to resume"))
            id = listing.id if listing else None
        if id is not None and id != self._recorder.entry.id:
            self._take_up(id)
            self._tell(())

    def _take_up(self, id: int) -> None:
        self._recorder.resume(id)
        self._offer, self._unasked = None, False
        self._new_referee()
        self._shift += max(0.0, self._referee.events[-1].t - self.now)  # its time goes on from its last event
        if self._clips:
            self._clips.clear()
        self._recorder.catch_up()

    def _correct(self, id: int, command: cmd.Command, by: ev.Author, version: str | None) -> Events:
        if id == self._recorder.entry.id:
            return self._obey(command, by, version)
        return amend(self.journal, id, command, by, version)
