"""Tries each part of a rig in turn."""

import queue
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal

from calibration.sensors import supply_problem, supply_volts
from companion.devices import clock, voice
from companion.devices.camera import Frame
from companion.devices.cameras import open_camera
from companion.devices.device import cause_of
from companion.devices.panel import LIGHTS, Press, open_panel
from companion.devices.rig import CameraSettings, Rig
from companion.devices.sensor_link import open_link
from companion.errors import BadInput
from companion.language import load_language
from companion.record.folders import data_folder, profile_path
from companion.record.gnubg import find_gnubg
from companion.record.journal import Journal
from companion.record.journal.losses import earlier_losses
from companion.sensors.reader import SensorReader, load_sensor_profile
from companion.setup.sensor_guide import readings

Verdict = Literal["ok", "note", "fault"]
Findings = Iterator[tuple[Verdict, str]]
Prompt = Callable[[str], None]

FRAMES, SCANS = 20, 60
SIGNAL_SECONDS, BUTTON_SECONDS = 1.2, 15.0
SLOWEST = 4.5  # frames or scans a second
LEAST_FREE_MB = 200


@dataclass(frozen=True)
class Finding:
    part: str
    verdict: Verdict
    text: str


def examine(rig: Rig, buttons: bool, prompt: Prompt) -> Iterator[Finding]:
    checks = {
        "system": _system(),
        "storage": _storage(),
        "camera": _camera(rig),
        "sensors": _sensors(rig),
        "panel": _panel(rig, buttons, prompt),
        "voice": _voice(rig),
        "analysis": _analysis(),
    }
    for part, check in checks.items():
        try:
            yield from (Finding(part, verdict, text) for verdict, text in check)
        except BadInput as error:
            yield Finding(part, "fault", f"{str(error)[0].upper()}{str(error)[1:].rstrip('.')}.")
        except Exception as error:  # whatever a driver throws, the other parts are still tried
            yield Finding(part, "fault", f"It could not be tried ({cause_of(error)}).")


def _answer(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=10).stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        return ""


def _rate(times: list[float]) -> float:
    """Leaves out the longest wait: a Pi camera pauses once, to be locked."""
    waits = sorted(later - earlier for earlier, later in pairwise(times))[:-1]
    return len(waits) / max(sum(waits), 1e-3)


def _system() -> Findings:
    if _answer("systemctl", "is-active", "companion") == "active":
        yield "note", "The service is running and holds the devices. Stop it first: sudo systemctl stop companion"
    if not clock.system_clock_is_set():
        yield "note", "The clock is not set. Matches take their date from a player's phone."
    if not clock.on_a_pi():
        return
    if _answer("systemctl", "is-active", "avahi-daemon") == "active":
        yield "ok", f"Answers at {socket.gethostname()}.local."
    else:
        yield "fault", "The .local name is not announced: sudo systemctl enable --now avahi-daemon"
    _, known, flags = _answer("vcgencmd", "get_throttled").partition("throttled=0x")
    if known and int(flags, 16) & 0x10001:
        yield "fault", "The voltage has dropped too low since start-up: use the official power supply."
    elif known and int(flags, 16):
        yield "fault", "The Pi has slowed itself down for heat: fit a heat sink or a fan."
    elif known:
        yield "ok", "Power and temperature are fine."


def _storage() -> Findings:
    folder = data_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        free = shutil.disk_usage(folder).free // 10**6
    except OSError as error:
        raise BadInput(f"cannot write in {folder} ({error.strerror}): check its owner, or set COMPANION_HOME") from None
    if free < LEAST_FREE_MB:
        yield "fault", f"Only {free} MB are free in {folder}: export and delete old matches."
    else:
        yield "ok", f"{free / 1000:.1f} GB free in {folder}."
    with Journal(folder) as journal:  # a table with no screen cannot say that this is why it will not start
        journal.check()
        journal.check_events()
        if listing := journal.open_match():
            journal.match(listing.id)
    if not (losses := earlier_losses(folder)):
        yield ("fault", journal.loss) if journal.loss else ("ok", "The journal is sound.")
    for kept, lost in losses:
        yield "fault", f"{lost} Enter that again in the review, then move away {kept}, which has the damaged files."


def _camera(rig: Rig) -> Findings:
    if rig.camera.source.lower() == "none":
        yield "note", "None is set: dice and cube are tapped in."
        return
    if rig.camera.source.lower() == "phone":
        yield "note", "A phone is to be the camera. Its own page says what is wrong with its view."
        return
    with open_camera(settings=rig.camera) as camera:
        frames = list(islice(iter(lambda: camera.read(5), None), FRAMES))
        if len(frames) < FRAMES and camera.live:
            raise BadInput(
                f"the camera ({camera.name}) stopped after {len(frames)} pictures: check its cable and its power"
            )
    rate = _rate([frame.t for frame in frames])
    height, width = frames[-1].picture.shape[:2]
    text = f"{width} by {height} at {rate:.0f} frames a second from the camera ({camera.name})."
    if rate < SLOWEST:
        yield "fault", f"{text} It needs 5: add light, or lower camera.width and camera.height."
    else:
        yield "ok", text
    yield from _view(rig, frames)


def _view(rig: Rig, frames: list[Frame]) -> Findings:
    from calibration.profile import Profile, ProfileError
    from companion.vision.tray import TrayWatcher
    from companion.vision.watcher import Watcher

    path, over_tray = profile_path(rig.camera.profile), rig.camera.over == "tray"
    try:
        profile = Profile.load(path) if path.exists() else None
    except ProfileError as error:
        raise BadInput(f"{error}: run `companion calibrate --force`") from None
    if over_tray and not (profile and profile.tray):
        raise BadInput("the dice tray is not calibrated: run `companion calibrate --tray --corners=...`")
    if profile and profile.tray and not over_tray:
        raise BadInput(
            f"the profile {rig.camera.profile!r} is of a dice tray, not a board: run `companion calibrate --force`"
        )
    if not profile and rig.camera.profile != CameraSettings().profile:
        raise BadInput(f"there is no profile {rig.camera.profile!r}: run `companion calibrate`")
    watcher = TrayWatcher(profile=profile) if over_tray else Watcher(profile)
    for frame in frames:
        watcher.see(frame)
    problems = watcher.problems()
    if not problems and watcher.corners is None:
        problems = ["No board is found: get all of it into the picture, and set up the checkers."]
    yield from (("fault", problem) for problem in problems)
    if not problems:
        yield "ok", f"The {rig.camera.over} is in view."


def _sensors(rig: Rig) -> Findings:
    if rig.checkers == "camera":
        return
    with open_link(rig.sensors) as link:
        scans = list(islice(readings(link), SCANS))
    if problem := supply_problem(scans[-1]):
        raise BadInput(problem)
    rate = _rate([scan.t for scan in scans])
    lost = max(link.lines.damaged, link.lines.missed) + link.lines.restarts
    if lost > 2 or rate < SLOWEST:  # the first line is usually caught halfway
        yield "fault", f"{rate:.0f} scans a second, and {lost} lost or damaged: try a shorter USB cable, with no hub."
    else:
        yield "ok", f"{rate:.0f} scans a second, supply {supply_volts(scans[-1]):.2f} V."
    decoder = SensorReader(load_sensor_profile(rig.sensors))
    layout = [decoder.see(scan) for scan in scans][-1].likeliest()
    yield from (("fault", problem) for problem in decoder.problems())
    dark = layout.bar[0] - sum(count for count in layout.places if count < 0)
    light = layout.bar[1] + sum(count for count in layout.places if count > 0)
    yield "note", f"Feels {dark} dark and {light} light checkers. If wrong: companion calibrate-sensors --force"


def _panel(rig: Rig, buttons: bool, prompt: Prompt) -> Findings:
    if not rig.panel.enabled:
        return
    presses: queue.SimpleQueue[Press] = queue.SimpleQueue()
    with open_panel(rig.panel, presses.put) as panel:
        if panel.problem and clock.on_a_pi():
            raise BadInput(f"{panel.problem} Install python3-lgpio, join the group `gpio`, or run deploy/install.sh.")
        if panel.problem:
            yield "note", panel.problem
            return
        for signal, light in LIGHTS.items():
            prompt(f"Showing {signal}: {light}, with its sound.")
            panel.show(signal)
            time.sleep(SIGNAL_SECONDS)
        panel.show(None)
        if panel.problem:
            raise BadInput(panel.problem)
        yield "ok", "The pins work. If a light stayed dark, turn it round: its long leg goes towards the pin."
        for button in ("turn_top", "turn_bottom", "confirm", "undo") if buttons else ():
            if (pin := rig.panel.pins.get(button)) is not None:
                yield _button(button, pin, presses, prompt)


def _button(button: str, pin: int, presses: queue.SimpleQueue[Press], prompt: Prompt) -> tuple[Verdict, str]:
    while not presses.empty():
        presses.get()
    prompt(f"Press {button}.")
    try:
        pressed = presses.get(timeout=BUTTON_SECONDS)
    except queue.Empty:
        return "fault", f"Nothing came from {button}: it must join GPIO {pin} to ground."
    if pressed != button:
        return "fault", f"That was {pressed}, not {button}: swap their wires, or their pins in the settings."
    return "ok", f"The button {button} works."


def _voice(rig: Rig) -> Findings:
    if not rig.voice.speak:
        return
    language = load_language(rig.language)
    if command := voice.missing_for_speech(language):
        raise BadInput(f"a part of the voice is not installed: {command}")
    try:
        speak = voice.speech_command(rig.voice, language)
        spoke = subprocess.run(speak, input=b"6, 5.", capture_output=True, timeout=20)
    except (OSError, subprocess.TimeoutExpired):
        raise BadInput(f"the voice program {voice.PROGRAM} does not answer: check the speaker") from None
    if cause := voice.speech_failure(spoke.returncode, spoke.stderr):
        yield "fault", f"Could not speak ({cause}): check voice.accent, and that `aplay -l` lists a speaker."
    else:
        yield "ok", 'Said "six, five". If you heard nothing, turn it up with alsamixer.'


def _analysis() -> Findings:
    if program := find_gnubg():
        yield "ok", f"GNU Backgammon is at {program}."
    else:
        yield "note", "To analyse matches, install GNU Backgammon: sudo apt install gnubg"
