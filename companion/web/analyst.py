"""Runs GNU Backgammon over one match at a time, and never while a match is being played."""

import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass

from companion.errors import BadInput
from companion.record.analysis import Analysis, Cancelled, analyse
from companion.record.sheet import Sheet, facing
from companion.rules import from_position_id, shifts
from companion.web.state import Json

KEPT = 8
WORST = 12
_NOT_NOW = "No analysis while a match is being played. Finish or end it first."


@dataclass
class _Job:
    sheet: Sheet
    report: Json
    thread: threading.Thread | None = None
    cancelled: bool = False


class Analyst:
    def __init__(self, playing: Callable[[], bool]) -> None:
        self._playing = playing
        self._lock = threading.Lock()
        self._jobs: dict[int, _Job] = {}

    def report(self, match: int, sheet: Sheet) -> Json:
        if self._playing():
            return {"state": "barred", "error": _NOT_NOW}
        job = self._jobs.get(match)
        return job.report if job and job.sheet == sheet else {"state": "none"}  # a correction outdates it

    def start(self, match: int, sheet: Sheet) -> None:
        with self._lock:
            report = self.report(match, sheet)
            if report["state"] == "barred":
                raise BadInput(_NOT_NOW)
            if report["state"] in ("running", "done"):
                return
            if any(job.report["state"] == "running" for job in self._jobs.values()):
                raise BadInput("Another analysis is still running.")
            self._jobs.pop(match, None)
            if len(self._jobs) >= KEPT:
                del self._jobs[next(iter(self._jobs))]
            job = self._jobs[match] = _Job(sheet, {"state": "running", "done": 0, "total": 0})
            job.thread = threading.Thread(target=self._run, args=(job,), name="analysis", daemon=True)
            job.thread.start()

    def cancel(self) -> None:
        for job in list(self._jobs.values()):
            job.cancelled = True
            if job.thread:
                job.thread.join(2)

    def _run(self, job: _Job) -> None:
        def progress(done: int, total: int) -> None:
            job.report = {"state": "running", "done": done, "total": total}

        report: Json = {"state": "failed", "error": "The analysis broke off."}
        try:
            analysis = analyse(job.sheet, progress=progress, cancelled=lambda: job.cancelled or self._playing())
            report = {"state": "done", **_findings(analysis)}
        except Cancelled:
            report = {"state": "none"}
        except BadInput as error:
            report = {"state": "failed", "error": str(error)}
        finally:
            job.report = report


def _findings(analysis: Analysis) -> Json:
    findings = asdict(analysis)
    return findings | {"mistakes": [_drawn(mistake) for mistake in findings["mistakes"][:WORST]]}


def _drawn(mistake: Json) -> Json:
    """Add what it takes to draw the play beside the better one."""
    player, before = mistake["player"], from_position_id(mistake["position_id"])

    def moves(after: str | None) -> list[Json]:
        carried = shifts(before, from_position_id(after)) if after else ()
        return [{"player": player, "from": one.source, "to": one.target} for one in carried if one.own]

    drawn = {"played_moves": moves(mistake["played_id"]), "best_moves": moves(mistake["best_id"])}
    return mistake | drawn | {"position": facing(before, player)}
