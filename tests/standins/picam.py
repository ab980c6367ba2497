"""Puts the stand-in `rpicam-vid` on PATH, and directs it."""

import json
import os
import shlex
import sys
from pathlib import Path

import cv2
import numpy as np


class StandInCamera:
    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self._shown = 0
        folder.mkdir()
        program = folder / "rpicam-vid"
        script = Path(__file__).with_name("rpicam_vid.py")
        program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-S", str(script)])} "$@"\n')
        program.chmod(0o755)
        monkeypatch.setenv("STANDIN", str(folder))
        monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
        self.show(np.full((48, 64, 3), 100, np.uint8))

    def show(self, picture):
        self._shown += 1
        draft = self.folder / "next.jpg"
        cv2.imwrite(str(draft), picture, [cv2.IMWRITE_JPEG_QUALITY, 90])
        os.utime(draft, (self._shown, self._shown))
        draft.replace(self.folder / "picture.jpg")

    def set(self, state, on=True):
        """States: unplugged, busy, stalled, and in_step, in which each picture is sent once."""
        if on:
            (self.folder / state).touch()
        else:
            (self.folder / state).unlink()

    @property
    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().splitlines()]
