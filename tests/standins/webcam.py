"""USB camera 987, with a film behind it. Every call goes through OpenCV's real `VideoCapture`."""

import threading
import time

import cv2

from companion.devices import capture

VideoCapture = cv2.VideoCapture


class StandInWebcam:
    def __init__(self, folder, monkeypatch, pictures, fps):
        folder.mkdir()
        self.device, self.film, self.fps = folder / "usb-Acme_Webcam-video-index0", folder / "film.avi", fps
        self.controls, self.frames, self.sent = {}, 0, 0
        self.turns = None  # with a semaphore, each frame waits for its turn
        writer = None
        for picture in pictures:
            writer = writer or cv2.VideoWriter(
                str(self.film), cv2.VideoWriter.fourcc(*"MJPG"), fps, picture.shape[1::-1]
            )
            writer.write(picture)
            self.frames += 1
        writer.release()
        monkeypatch.setattr(capture, "LINUX", True)
        monkeypatch.setattr("companion.devices.cameras.LINUX", True)
        monkeypatch.setattr(capture, "lasting_name", lambda name: str(self.device) if self.device.exists() else name)
        monkeypatch.setattr(cv2, "VideoCapture", lambda device, backend: Opening(self, device))

    def plug_in(self):
        self.device.symlink_to(self.film)

    def keep_in_step(self, monkeypatch):
        """From now on a frame comes only when it is asked for, and time passes only as the film does."""
        self.turns, start = threading.Semaphore(0), time.monotonic()
        monkeypatch.setattr(time, "monotonic", lambda: start + self.sent / self.fps)


class Opening:
    def __init__(self, webcam, device):
        self._webcam, self._real = webcam, VideoCapture(device, cv2.CAP_FFMPEG)

    def __getattr__(self, name):
        return getattr(self._real, name)

    def set(self, key, value):
        done = self._real.set(key, value)
        self._webcam.controls[key] = value
        return done

    def grab(self):
        if self._webcam.turns:
            self._webcam.turns.acquire()
        self._webcam.sent += 1
        return self._real.grab()
