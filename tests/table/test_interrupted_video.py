"""A transcription that was stopped or killed goes on from where it was."""

import shutil
from dataclasses import replace
from itertools import islice

import cv2
import pytest

from companion.record.events import Rolled
from companion.record.journal import Journal
from companion.sim.camera import SimCamera
from companion.sim.players import frames
from companion.table.replay import open_replay
from companion.table.transcription import Transcription
from tests.table.simulated import SETTINGS, players, plays

SIZE, FPS, PLAYS = (960, 540), 5, 4


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """The first plays of a game: the video, its corners and the truth."""
    path = tmp_path_factory.mktemp("film") / "game.avi"
    game, lens = players({PLAYS + 1: "resign"}), SimCamera(0, SIZE, plain=True)
    moments = list(game.moments())
    end = game.match.games[0].turns[PLAYS - 1].t + 1.5
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), FPS, SIZE)
    for _, scene in islice(frames(moments, FPS), round(end * FPS)):
        writer.write(lens.draw(scene))
    writer.release()
    return path, lens.corners, plays(game.match)[:PLAYS]


def begin(journal, film, settings=SETTINGS, **options):
    return Transcription(open_replay([film[0]], film[1]), journal, "game.avi", settings, **options)


@pytest.fixture(scope="module")
def killed(film, tmp_path_factory):
    """A data folder as a kill after two plays would leave it."""
    folder = tmp_path_factory.mktemp("killed") / "home"
    with Journal(tmp_path_factory.mktemp("live")) as journal:
        work = begin(journal, film)

        def kill(_):
            if len(plays(work.table.snapshot.match)) == 2 and not folder.exists():
                assert not journal.listing(1).interrupted  # it is still at work
                shutil.copytree(journal.folder, folder)
                work.table.stop()

        work.run(kill)
        assert journal.listing(1).interrupted  # a stop leaves the same mark
    return folder


@pytest.fixture
def journal(killed, tmp_path):
    with Journal(shutil.copytree(killed, tmp_path / "home")) as journal:
        yield journal


def test_it_goes_on_in_the_same_match_and_ends_whole(journal, film):
    assert journal.listing(1).interrupted
    work, seconds = begin(journal, film), []
    work.run(seconds.append)
    (only,) = work.matches
    assert 5 < work.resumed_at <= seconds[0]
    assert plays(only.match) == plays(journal.match(1)) == film[2]
    assert len(only.lines) == journal.count(1)
    assert [(each.id, each.interrupted) for each in journal.matches()] == [(1, False)]
    times = journal.turn_times(1).values()
    assert [part.path for part in journal.video_parts(1)] == [film[0]] and len(times) == PLAYS
    assert all(time.thrown < time.ended and journal.dice_picture(1, time.thrown) for time in times)


def test_vision_has_learnt_the_dice_again_by_the_time_that_it_goes_on(journal, film):
    work = begin(journal, film)
    thrown = [event.at for event in journal.events(1) if isinstance(event, Rolled)]
    watched = []

    def note(_):
        watched.append(work.table.source.now)
        if watched[-1] >= work.resumed_at:
            work.table.stop()

    work.run(note)
    assert watched[0] < thrown[0] and work.table.source.watcher.die_edge


@pytest.mark.parametrize("stop", [lambda work: work.stop_soon(), lambda work: work.table.stop()])
def test_a_stop_on_the_way_to_where_it_was_is_obeyed_at_once_and_changes_nothing(journal, film, stop):
    before, work = (journal.events(1), journal.video_parts(1)), begin(journal, film)
    work.run(lambda _: stop(work))
    assert work.table.source.now < 1
    assert (journal.events(1), journal.video_parts(1)) == before and journal.listing(1).interrupted


@pytest.mark.parametrize("options", [{"afresh": True}, {"settings": replace(SETTINGS, length=9)}])
def test_it_begins_again_when_told_to_or_with_other_settings(journal, film, options):
    work = begin(journal, film, **options)
    work.table.close()
    assert (work.resumed_at, work.table.snapshot.match_id, len(plays(journal.match(1)))) == (None, None, 2)
