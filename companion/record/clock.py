"""The match clock: simple delay. The record holds how it was last set, and the rest is arithmetic."""

from dataclasses import dataclass, replace

from companion.record import events as ev
from companion.record.match import Match


@dataclass(frozen=True)
class Clock:
    """How the clock reads at one moment, in seconds. It is `player`'s time, which runs unless it is `stopped`."""

    left: tuple[float, float]
    delay: float
    player: int | None = None
    stopped: ev.Stop | None = None

    @property
    def running(self) -> bool:
        return self.player is not None and self.stopped is None

    def after(self, seconds: float) -> "Clock":
        if self.player is None or not self.running or seconds <= 0:
            return self
        spent = self.with_left(self.player, self.left[self.player] - max(seconds - self.delay, 0.0))
        return replace(spent, delay=max(self.delay - seconds, 0.0))

    def with_left(self, player: int, seconds: float) -> "Clock":
        seconds = max(seconds, 0.0)
        return replace(self, left=(self.left[0], seconds) if player else (seconds, self.left[1]))


def head_start(match: Match) -> int:
    """The points that the two players had when the clock was first set."""
    return match.clock.head_start if match.clock else sum(match.score)


def reserve(match: Match) -> float:
    settings = match.settings
    return max(settings.reserve * settings.length - settings.reserve_less * head_start(match), 0)


def as_set(match: Match, last: ev.ClockSet | None = None) -> Clock:
    last, whole = last or match.clock, reserve(match)
    if last is None:
        return Clock((whole, whole), match.settings.delay)
    first, second = (max(whole - used, 0.0) for used in last.used)
    return Clock((first, second), last.delay, last.player, last.stopped)


def setting(match: Match, clock: Clock) -> ev.ClockSet:
    """The event that sets the clock to read so."""
    first, second = (round(reserve(match) - left, 3) for left in clock.left)
    return ev.ClockSet(clock.player, (first, second), round(clock.delay, 3), clock.stopped, head_start(match))
