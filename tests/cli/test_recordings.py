"""`transcribe` on recordings as they come off a camera: in pieces, and sped up."""

import json
from functools import cache
from pathlib import Path

import av
import pytest

from companion.record.files import read_match
from companion.record.settings import Settings
from companion.record.sheets import to_sheet
from companion.sim.camera import SimCamera
from companion.sim.players import Players, frames

SIZE, FPS = (1280, 720), 5


class Game:
    """A one-point match of five plays, which ends with a resignation."""

    def __init__(self):
        players, lens = Players(4, Settings(length=1), script={6: "resign"}), SimCamera(0, SIZE, plain=True)
        self.moments = list(players.moments())
        self.entries = to_sheet(players.match).games[0].entries
        self.ends = [event.t + 0.6 for moment in self.moments for event in moment.truth if event.type == "play"]
        self.corners = f"--corners={','.join(str(value) for corner in lens.corners for value in corner)}"
        self._draw = cache(
            lambda scene: av.VideoFrame.from_ndarray(lens.draw(scene), "bgr24").reformat(format="yuv420p")
        )

    def film(self, name, start=0.0, end=1e6, fps=FPS, shown_at=FPS, **metadata):
        with av.open(name, "w") as file:
            file.metadata.update(metadata)
            stream = file.add_stream("mpeg4", shown_at, {"qmax": "3"}, width=SIZE[0], height=SIZE[1])
            for number, scene in enumerate(scene for t, scene in frames(self.moments, fps) if start <= t < end):
                frame = self._draw(scene)
                frame.pts, frame.time_base = number, 1 / stream.codec_context.framerate
                file.mux(stream.encode(frame))
            file.mux(stream.encode())
        return name


@pytest.fixture(scope="module")
def game():
    return Game()


@pytest.fixture
def transcribe(companion, game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*words):
        status, out, err = companion(
            "transcribe", *words, game.corners, "--length=1", "-oa.mat", "--no-journal", "--json"
        )
        assert status == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return call


def entries(path):
    return read_match(path).games[0].entries


def test_pieces_are_one_recording_and_a_second_match_gets_its_own_file(game, transcribe):
    cut, filmed = game.ends[1] - 1.5, "2025-03-14T12:30:00Z"
    films = game.film("1.mp4", end=cut, creation_time=filmed), game.film("2.mp4", cut), game.film("3.mp4", end=cut + 2)
    summaries = transcribe(*films, "--events=a.jsonl", "--round=Final", "--site=Leeds", "--transcriber=Cy")
    assert [(each["output"], each["finished"], each["gaps"]) for each in summaries] == [
        ("a.mat", True, []),
        ("a-2.mat", False, []),
    ]
    assert (entries("a.mat"), entries("a-2.mat")) == (game.entries, game.entries[:2])
    tags = dict(read_match("a.mat").tags)
    assert [tags[name] for name in ("Round", "Site", "Transcriber")] == ["Final", "Leeds", "Cy"]
    assert tags["EventDate"].startswith("2025.03.1")
    play = [line for line in map(json.loads, Path("a.jsonl").read_text().splitlines()) if line["type"] == "play"][3]
    assert play["video"] == ["2.mp4", pytest.approx(game.ends[3] - cut, abs=1.5)]


def test_a_time_lapse_is_followed_at_its_interval(game, transcribe):
    transcribe(game.film("a.mp4", fps=2, shown_at=30), "--interval=0.5", "--date=2024/02/29")
    assert entries("a.mat") == game.entries
    assert dict(read_match("a.mat").tags)["EventDate"] == "2024.02.29"


def test_a_time_lapse_without_its_interval_gets_advice(game, transcribe):
    assert "--interval" in transcribe(game.film("a.mp4", end=25, fps=2, shown_at=30))[0]["advice"][0]
