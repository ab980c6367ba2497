"""Speech through espeak-ng."""

import re
import shutil
import subprocess
import threading
from typing import Protocol

from companion.devices.device import Device, cause_of
from companion.devices.rig import VoiceSettings

PROGRAM = "espeak-ng"
LONGEST_TEXT, LONGEST_SECONDS = 400, 40


class Voice(Device, Protocol):
    silent: bool

    def say(self, text: str, urgent: bool = False) -> None:
        """Returns at once. Speech that still waits is stale and gives way to this; urgent speech cuts in."""


class NoVoice(Voice):
    def __init__(self, why: str | None = None) -> None:
        self._why, self.silent = why, False

    @property
    def problem(self) -> str | None:
        return self._why

    def say(self, text: str, urgent: bool = False) -> None:
        pass


class FakeVoice(NoVoice):
    def __init__(self) -> None:
        super().__init__()
        self.said: list[str] = []

    def say(self, text: str, urgent: bool = False) -> None:
        if not self.silent:
            self.said.append(text)


def speakable(text: str) -> bytes:
    """Text alone: espeak-ng takes [[...]] for phonemes and a control character for a command."""
    text = re.sub(r"(?<=\w)/(?=\w)", " to ", text[:LONGEST_TEXT])  # 13/8
    return "".join(letter if letter.isprintable() and letter not in "[]<>*" else " " for letter in text).encode()


def speech_failure(status: int, said: bytes) -> str | None:
    """With no sound card espeak-ng complains, and yet exits as if all were well."""
    complaints = said.decode(errors="replace").strip().splitlines()
    if status or any(line.lower().startswith("error") for line in complaints):
        return complaints[-1].rstrip(".") if complaints else "it failed"
    return None


def speech_command(settings: VoiceSettings) -> list[str]:
    return [PROGRAM, "-v", settings.accent, "-s", str(settings.words_per_minute), "-b", "1", "--stdin"]


class Espeak(Voice):
    def __init__(self, settings: VoiceSettings) -> None:
        self._command = speech_command(settings)
        self._changed = threading.Condition()
        self._waiting: list[tuple[str, bool]] = []
        self._speaker: subprocess.Popen[bytes] | None = None
        self._silent = self._closed = False
        self._problem: str | None = None
        self._thread = threading.Thread(target=self._run, name="voice", daemon=True)
        self._thread.start()

    @property
    def problem(self) -> str | None:
        return self._problem

    @property
    def silent(self) -> bool:
        return self._silent

    @silent.setter
    def silent(self, silent: bool) -> None:
        self._silent = silent
        if silent:
            self._hush()

    def say(self, text: str, urgent: bool = False) -> None:
        with self._changed:
            if self._silent:
                return
            if urgent:
                self._hush()
            self._waiting = [*(speech for speech in self._waiting if speech[1]), (text, urgent)]
            self._changed.notify()

    def close(self) -> None:
        self._closed = True
        self._hush()
        self._thread.join()

    def _hush(self) -> None:
        with self._changed:
            self._waiting = []
            if self._speaker:
                self._speaker.kill()
                self._speaker = None
            self._changed.notify()

    def _run(self) -> None:
        while True:
            try:
                with self._changed:
                    self._changed.wait_for(lambda: self._waiting or self._closed)
                    if self._closed:
                        return
                    text, _ = self._waiting.pop(0)
                    speaker = self._speaker = subprocess.Popen(
                        self._command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
                    )
                said = speaker.communicate(speakable(text), timeout=LONGEST_SECONDS)[1]
                if self._speaker is None:  # it was cut short, which shows nothing about the speaker
                    continue
                failure = speech_failure(speaker.returncode, said)
            except subprocess.TimeoutExpired:
                with speaker:
                    speaker.kill()
                failure = "it hangs"
            except Exception as error:
                failure = cause_of(error)
            self._problem = failure and f"{PROGRAM} could not speak ({failure}): run `companion doctor`."


def open_voice(settings: VoiceSettings) -> Voice:
    """The voice, or a mute one that says why."""
    if not settings.speak:
        return NoVoice()
    if not shutil.which(PROGRAM):
        return NoVoice(f"Nothing is spoken, as {PROGRAM} is not installed (sudo apt install {PROGRAM}).")
    return Espeak(settings)
