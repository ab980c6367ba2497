"""`transcribe` on a folder, on the videos of two boards, and against a match file."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.planting import wrong_plays
from companion.cli import queue
from companion.queue.finished import NAME, Finished
from companion.record.files import read_match, write_match
from companion.record.journal import Journal
from tests.standins.films import another_match, one_match

ONE, OTHER = one_match(), another_match()


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder, cut = tmp_path_factory.mktemp("films"), ONE.ends[1] - 1.5
    ONE.film(folder / "a1.mp4", end=cut), ONE.film(folder / "a2.mp4", cut), OTHER.film(folder / "b.mp4")
    return folder


@pytest.fixture
def transcribe(companion, films, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "home"))
    shutil.copytree(films, "in")

    def call(*words):
        status, out, err = companion("transcribe", *words, "--json")
        return status, [json.loads(line) for line in out.splitlines()], err

    return call


def entries(path):
    return read_match(path).games[0].entries


def test_a_folder_is_worked_through_past_a_bad_file_and_only_once(transcribe):
    Path("in/a0.mp4").write_text("shopping list")
    Path("in/list.csv").write_text("File;Dark;Light;Length;Round\nb;Cy;Di;1;Final\n")
    status, summaries, err = transcribe("in", "-oout", "--length=3", "--jobs=2", "--event=Open", "--events=out")
    assert status == 2 and "a0.mp4 is not a video" in err and "a1.mp4 is not in the list" in err
    assert [(len(each["files"]), Path(each["output"]).name, each["length"]) for each in summaries] == [
        (2, "a1.mat", 3),
        (1, "b.mat", 1),
    ]
    assert (entries("out/a1.mat"), entries("out/b.mat")) == (ONE.entries, OTHER.entries)
    sheet = read_match("out/b.mat")
    assert (sheet.players, sheet.tag("Round"), sheet.tag("Event")) == (("Cy", "Di"), "Final", "Open")
    assert '"play"' in Path("out/b.jsonl").read_text()

    Path("in/a0.mp4").unlink()
    Path("out/b.mat").write_text("corrected by hand")
    status, again, err = transcribe("in", "-oout", "--length=3", "--event=Open", "--events=out")
    assert (status, again) == (0, summaries) and "2 of 2 were finished earlier" in err
    status, _, err = transcribe("in", "-oout", "--length=3", "--event=Another")
    assert status == 2 and "b.mat already exists" in err and Path("out/b.mat").read_text() == "corrected by hand"
    with Journal() as journal:
        assert len(journal.matches()) == 2


def test_an_interrupted_queue_goes_on_where_it_stopped(transcribe, monkeypatch):
    class Interrupted(queue.Workers):
        """Its task is stopped at the first report after half of the video."""

        def __init__(self, tasks, count):
            super().__init__(tasks, count)
            self._first = next(iter(tasks.values()))

        def run(self):
            assert self._first(lambda share: share < 0.5) is None
            return iter(())

    Path("in/b.mp4").unlink()
    with monkeypatch.context() as patch:
        patch.setattr(queue, "Workers", Interrupted)
        status, summaries, err = transcribe("in", "-oout", "--length=1")
    assert (status, summaries, list(Path("out").iterdir())) == (130, [], []) and "same command again" in err
    status, (summary,), _ = transcribe("in", "-oout", "--length=1")
    assert (status, summary["match"], entries("out/a1.mat")) == (0, 1, ONE.entries)


def test_the_list_of_finished_recordings_keeps_opening():
    assert Finished(Path(__file__).with_name("queue-1.json")).get("0a1b").summaries[0]["output"] == "out/b.mat"


def test_what_a_queue_cannot_do_is_refused_at_once(transcribe):
    Path("empty").mkdir(), Path("out").mkdir(), Path("out", NAME).write_text("{")
    for words, cause in [
        (["empty"], "there is no video in empty"),
        (["in", "-oa.mat"], "name a folder"),
        (["in", "in/b.mp4"], "give it alone"),
        (["in", "--csv=none.csv"], "none.csv"),
        (["in", "-oout"], "delete it to begin again"),
        (["in/b.mp4", "--jobs=2"], "for a folder"),
    ]:
        status, _, err = transcribe(*words)
        assert status == 2 and cause in err


def test_a_glob_over_two_boards_makes_two_matches(transcribe):
    status, summaries, err = transcribe("in/a1.mp4", "in/a2.mp4", "in/b.mp4", "-oa.mat", "--no-journal", "--length=7")
    assert status == 0 and "2 different recordings: a1.mp4 + a2.mp4; b.mp4" in err
    assert [entries(each["output"]) for each in summaries] == [ONE.entries, OTHER.entries]


def test_an_audit_finds_the_wrong_play_and_gives_the_file_its_times(transcribe):
    sheet = next(wrong_plays(replace(ONE.sheet, players=("Ann", "Bo")), game=0, index=3)).sheet
    write_match(replace(sheet, games=(sheet.games[0].mirrored(),)), "theirs.mat")
    status, (summary,), _ = transcribe("in/a1.mp4", "in/a2.mp4", "--against=theirs.mat", "-oours.mat")
    (difference,) = summary["differences"]
    assert (status, difference["game"], difference["turn"]) == (1, 1, 4)
    assert difference["t"] == pytest.approx(ONE.ends[3], abs=2) and difference["text"].startswith("The file has ")
    assert (entries("ours.mat"), read_match("ours.mat").players) == (ONE.entries, ("Bo", "Ann"))
    with Journal() as journal:
        (listing,) = journal.matches()
        assert (listing.id, listing.source, len(journal.video_parts(listing.id))) == (summary["match"], "import", 2)
        ended = [time.ended for _, time in sorted(journal.turn_times(listing.id).items())]
        assert ended[:4] == pytest.approx(ONE.ends[:4], abs=2)

    status, (wrong,), _ = transcribe("in/b.mp4", "--against", summary["match"])
    assert status == 1 and wrong["audit"]["wrong_video"] and "wrong video" in wrong["differences"][0]["text"]
    with Journal() as journal:
        assert [len(journal.video_parts(each.id)) for each in journal.matches()] == [2]


def test_an_audit_of_a_right_file_says_so(companion, transcribe):
    write_match(OTHER.sheet, "theirs.sgf")
    status, out, _ = companion("transcribe", "in/b.mp4", "--against=theirs.sgf", "--no-journal")
    assert status == 0 and "No difference was found.\nPlays checked against the video: 4 of 4." in out
    status, _, err = transcribe("in/b.mp4", "--against=theirs.sgf", "-otheirs.sgf", "--force")
    assert status == 2 and "must not be the file that is checked" in err


def test_the_time_left_goes_by_the_pace_since_a_resumed_recording_moved_on(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr(queue, "time", SimpleNamespace(monotonic=lambda: now[0]))
    bars = queue._Bars([queue.Item(SimpleNamespace(seconds=1000, names=["a.mp4"]), None)])
    for now[0], share in ((5, 0.5), (50, 0.5), (50, 0.501), (60, 0.6)):
        bars.show(0, share)
    assert "60% done. About 0:40 left" in capsys.readouterr().err
