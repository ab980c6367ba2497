"""Speech through espeak-ng."""

import re
import shutil
import subprocess
import sys
import threading
from importlib.util import find_spec
from typing import Protocol

from companion.devices.device import Device, cause_of
from companion.devices.rig import VoiceSettings
from companion.language import ENGLISH, Language, tr, trc

PROGRAM = "espeak-ng"
LONGEST_TEXT, LONGEST_SECONDS = 400, 40
MOVE_MARKS = r"\bbar(?=/)|(?<=/)off\b|(?<=[\w*])/(?=\w)"
ROLL_HYPHEN = r"(?<=(?<![\d-])[1-6])-(?=[1-6](?![\d-]))"
SPOKEN = {
    # Translators: The voice says this between the two points of a move, for the slash in 13/8.
    "/": trc("spoken in a move", "to"),
    "bar": trc("spoken in a move", "bar"),
    "off": trc("spoken in a move", "off"),
}


class Voice(Device, Protocol):
    silent: bool

    def say(self, text: str, urgent: bool = False) -> None:
        """Takes text in its own language, and returns at once.

        Speech that still waits is stale and gives way to this; urgent speech cuts in.
        """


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


def speakable(text: str, language: Language = ENGLISH) -> bytes:
    """Text alone: espeak-ng takes [[...]] for phonemes and a control character for a command."""
    text = re.sub(MOVE_MARKS, lambda found: f" {language.translate(SPOKEN[found[0]])} ", text[:LONGEST_TEXT])
    text = re.sub(ROLL_HYPHEN, ", ", text)  # a comma keeps 6 and 5 from being read as one number
    text = "".join(letter if letter.isprintable() and letter not in "[]<>*" else " " for letter in text)
    return (_kana(text) if language.code == "ja" else text).encode()


def _kana(text: str) -> str:
    """espeak-ng says "Chinese letter" for each kanji, so each word is spelt as it sounds."""
    import fugashi
    import ipadic

    words = fugashi.GenericTagger(ipadic.MECAB_ARGS)(text)
    return " ".join(word.feature[8] if word.feature[8:] else word.surface for word in words)


def speech_failure(status: int, said: bytes) -> str | None:
    """With no sound card espeak-ng complains, and yet exits as if all were well."""
    complaints = said.decode(errors="replace").strip().splitlines()
    if status or any(line.lower().startswith("error") for line in complaints):
        return complaints[-1].rstrip(".") if complaints else tr("it failed")
    return None


def speech_command(settings: VoiceSettings, language: Language = ENGLISH) -> list[str]:
    spoken = language.code.partition("-")[0]
    voice = settings.accent if spoken == "en" or settings.accent.lower().startswith(spoken) else language.code.lower()
    return [PROGRAM, "-v", voice, "-s", str(settings.words_per_minute), "-b", "1", "--stdin"]


class Espeak(Voice):
    def __init__(self, settings: VoiceSettings, language: Language) -> None:
        self._command, self._language = speech_command(settings, language), language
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
                said = speaker.communicate(speakable(text, self._language), timeout=LONGEST_SECONDS)[1]
                if self._speaker is None:  # it was cut short, which shows nothing about the speaker
                    continue
                failure = speech_failure(speaker.returncode, said)
            except subprocess.TimeoutExpired:
                with speaker:
                    speaker.kill()
                failure = tr("it hangs")
            except Exception as error:
                failure = cause_of(error)
            self._problem = failure and tr("The voice could not speak ({cause}). Check the speaker.", cause=failure)


def missing_for_speech(language: Language) -> str | None:
    """The command that installs what the voice lacks, if anything."""
    if not shutil.which(PROGRAM):
        return f"sudo apt install {PROGRAM}"
    if language.code == "ja" and not (find_spec("fugashi") and find_spec("ipadic")):
        python = f'"{sys.executable}"'  # its path may have spaces
        pip = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
        return f"{pip} fugashi ipadic"
    return None


def open_voice(settings: VoiceSettings, language: Language = ENGLISH) -> Voice:
    """The voice, or a mute one that says why."""
    if not settings.speak:
        return NoVoice()
    if command := missing_for_speech(language):
        return NoVoice(tr("Nothing is spoken, as a part of the voice is not installed ({command}).", command=command))
    return Espeak(settings, language)
