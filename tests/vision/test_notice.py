import subprocess
import sys

import cv2

from companion.sim.scene import Scene
from companion.vision.problems import SENTENCES
from tests.vision.layouts import START


def test_transcribe_says_why_a_film_is_too_poor_to_referee_by(camera, tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))
    picture, film = camera.draw(Scene(START)) // 12, str(tmp_path / "dusk.avi")
    writer = cv2.VideoWriter(film, cv2.VideoWriter.fourcc(*"MJPG"), 2, picture.shape[1::-1])
    for _ in range(40):
        writer.write(picture)
    writer.release()
    done = subprocess.run([sys.executable, "-m", "companion", "transcribe", film], capture_output=True, text=True)
    assert SENTENCES["dark"] in done.stdout + done.stderr
