"""Builds a live table from the rig's settings."""

import logging
import threading
import time
from contextlib import ExitStack
from functools import partial
from os.path import expanduser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from companion.devices.camera import Camera
from companion.devices.panel import open_panel
from companion.devices.rig import CameraSettings, Rig
from companion.devices.voice import open_voice
from companion.errors import BadInput
from companion.record.folders import profile_path
from companion.record.journal import Journal
from companion.record.settings import Settings
from companion.table.eyes import Eyes, Watching
from companion.table.table import Table

if TYPE_CHECKING:
    from calibration.geometry import Corners
    from calibration.profile import Profile

log = logging.getLogger(__name__)
SEARCH_SECONDS = 10.0


def open_table(
    rig: Rig,
    journal: Journal,
    source: str | None = None,
    corners: "Corners | None" = None,
    profile: str | None = None,
    settings: Settings | None = None,
    pin_factory: Any = None,
) -> Table:
    """`source`, `corners` and `profile` override the rig's. A camera may be plugged in later."""
    source = source or rig.camera.source
    with ExitStack() as opened:
        link = decoder = camera = watcher = reel = None
        if rig.checkers != "camera":
            from companion.devices.sensor_link import open_link
            from companion.sensors.decoder import Decoder, load_sensor_profile

            decoder = Decoder(load_sensor_profile(rig.sensors))
            link = opened.enter_context(open_link(rig.sensors))
        if source.lower() != "none":
            saved = load_profile(profile) if profile else _usual_profile(rig.camera.profile)
            watcher = open_watcher(saved, corners, rig.camera.over == "tray")
            camera = _open_camera(source, rig.camera)
            opened.callback(camera.close if camera else lambda: None)
        if watcher or link:
            from companion.table.reel import Reel

            reel = Reel()
        eyes = Eyes(camera, watcher, link, decoder, rig.checkers)
        panel = partial(open_panel, rig.panel, pin_factory=pin_factory)
        voice = opened.enter_context(open_voice(rig.voice))
        video = Path(camera.name).name if camera and not camera.live else None
        table = Table(eyes, journal, settings, panel, voice, reel=reel, video=video)
        opened.pop_all()
    table.profile_name = profile if profile and not _is_file(profile) else rig.camera.profile
    if watcher and not camera:
        threading.Thread(target=_await_camera, args=(table, rig.camera), name="camera search", daemon=True).start()
    return table


def load_profile(name: str) -> "Profile":
    """A saved profile by its name, or a profile's file."""
    from calibration.profile import Profile, ProfileError

    path = Path(expanduser(name)) if _is_file(name) else profile_path(name)  # noqa: PTH111 - as for a camera
    if not path.exists():
        raise BadInput(f"there is no profile {name!r}: make one with `companion calibrate`")
    try:
        return Profile.load(path)
    except ProfileError as error:
        raise BadInput(str(error)) from None


def open_watcher(profile: "Profile | None", corners: "Corners | None", tray: bool = False) -> Watching:
    import cv2

    cv2.setNumThreads(1)  # its pictures are small: threads would cost more than they save
    if profile and profile.tray != tray:
        of, wanted = ("a dice tray", "a board") if profile.tray else ("a board", "a dice tray")
        raise BadInput(f"the profile {profile.name!r} is of {of}, but the camera is over {wanted}")
    if tray:
        from companion.vision.tray import TrayWatcher

        return TrayWatcher(corners, profile)
    from companion.vision.watcher import Watcher

    return Watcher(profile, corners)


def _is_file(profile: str) -> bool:
    return profile.endswith(".json") or Path(profile).name != profile


def _usual_profile(name: str) -> "Profile | None":
    """The profile that the rig's settings name. Casual play needs none, so the default one may be missing."""
    return None if name == CameraSettings().profile and not profile_path(name).exists() else load_profile(name)


def _open_camera(source: str, settings: CameraSettings) -> Camera | None:
    from companion.devices.cameras import open_camera

    try:
        return open_camera(source, settings, wait=True)
    except BadInput as error:
        if source.lower() != "auto":
            raise
        log.warning("Playing by hand until a camera is found (%s).", error)
        return None


def _await_camera(table: Table, settings: CameraSettings) -> None:
    from companion.devices.cameras import open_camera

    while not table.closed:
        time.sleep(SEARCH_SECONDS)
        try:
            camera = open_camera("auto", settings)
        except BadInput:
            continue
        if table.call(partial(setattr, table.eyes, "camera", camera)).exception():
            camera.close()
        return
