"""The date of a match. Away from the internet a Pi wakes at the time when it was last switched off."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

MODEL = Path("/proc/device-tree/model")
SYNCHRONISED = Path("/run/systemd/timesync/synchronized")  # systemd-timesyncd makes it on its first answer
EARLIEST, LATEST = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2025, 2125))


def on_a_pi() -> bool:
    try:
        return MODEL.read_bytes().startswith(b"Raspberry Pi")
    except OSError:
        return False


def system_clock_is_set() -> bool:
    return time.time() > EARLIEST and (SYNCHRONISED.exists() or not on_a_pi())


class WallClock:
    """The system's clock if that is set, else the time that a phone last told, else the system's all the same."""

    def __init__(self, is_set: Callable[[], bool] = system_clock_is_set) -> None:
        self._is_set = is_set
        self._told: tuple[float, timezone | None] | None = None

    def offer(self, unix_seconds: float, utc_offset_minutes: int | None = None) -> None:
        """The offset is positive east of Greenwich. A time that cannot be right is ignored."""
        if EARLIEST < unix_seconds < LATEST:
            zone = None
            if utc_offset_minutes is not None and abs(utc_offset_minutes) <= 14 * 60:
                zone = timezone(timedelta(minutes=utc_offset_minutes))
            self._told = (unix_seconds - time.monotonic(), zone)

    @property
    def known(self) -> bool:
        return self._told is not None or self._is_set()

    def now(self) -> datetime:
        if self._told is None or self._is_set():
            return datetime.now().astimezone()
        start, zone = self._told
        return datetime.fromtimestamp(start + time.monotonic(), UTC).astimezone(zone)
