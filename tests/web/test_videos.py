import threading
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.sensor_games import plays
from companion.control.commands import EndMatch, Pause, StartMatch
from companion.sim.camera import SimCamera
from companion.sim.players import frames
from companion.views.roles import Role
from companion.web import uploads, video_job
from tests.standins.browser_camera import short_game
from tests.standins.waiting import eventually
from tests.web.pages import MATCH, button

FPS, SIZE = 5, (1280, 720)


def write_film(path, pictures, size=SIZE):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), FPS, size)
    for picture in pictures:
        writer.write(picture)
    writer.release()
    return path


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """A game in two files, cut where the board lies still."""
    players, moments = short_game(seed=1, script={4: "double_pass"})
    lens, folder = SimCamera(1, SIZE, plain=True), tmp_path_factory.mktemp("films")
    scenes = [scene for _, scene in frames(moments, FPS)]
    scenes += scenes[-1:] * 2 * FPS
    cut = next(n for n in range(len(scenes) // 2, len(scenes)) if scenes[n - 2] == scenes[n + 1])
    parts = {"final 9.mp4": scenes[:cut], "final 10.mp4": scenes[cut:]}
    return players.match, [write_film(folder / name, map(lens.draw, part)) for name, part in parts.items()]


@pytest.fixture
def player(tapped, phone):
    player = phone(tapped.table, Role.player)
    yield player
    player.site.videos.close()


def begin(player, *files):
    return player.post("/api/videos", files=[{"name": name, "size": size} for name, size in files])


def put(player, job, data, file=0, offset=0):
    return player.ask("PUT", f"/api/videos/{job['id']}?file={file}&offset={offset}", content=data)


def upload(player, name, data):
    return put(player, begin(player, (name, len(data))).json(), data).json()


def last(player):
    return player.get("/api/videos").json()["jobs"][-1]


def when(player, condition):
    return eventually(lambda: condition(job := last(player)) and job, 120)


def hold_after_a_play(monkeypatch):
    """A short film could end before anyone has seen it under way. It goes on once the event is set."""
    go_on, give_way = threading.Event(), video_job.VideoJob._give_way

    def hold(job):
        while job._work and (game := job._work.table.snapshot.match.game) and game.turns and not go_on.wait(0.01):
            job._check_stop()
        give_way(job)

    monkeypatch.setattr(video_job.VideoJob, "_give_way", hold)
    return go_on


def left_over(served):
    return list(served.journal.folder.glob("uploads/*"))


def test_a_live_match_comes_first_and_a_cancelled_video_leaves_nothing(tapped, player, game, monkeypatch):
    monkeypatch.setattr(video_job, "GLANCE_SECONDS", 0.001)
    data = game[1][0].read_bytes()
    tapped.do(StartMatch(MATCH))
    job = upload(player, "a.mp4", data)
    assert (job["waiting"], job["received"]) == (True, 0)
    assert "busy" in begin(player, ("b.mp4", 1)).json()["error"]

    def play_once_it_has_a_match(playing=player.site.videos.jobs[-1]._playing):
        if tapped.journal.has(2) and tapped.table.snapshot.match.paused:
            tapped.do(Pause(False))
        asked.append(player.site.videos.jobs[-1]._seconds)
        return playing()

    asked = []
    player.site.videos.jobs[-1]._playing = play_once_it_has_a_match
    tapped.do(Pause(True))
    assert put(player, job, data).json()["received"] == len(data)
    when(player, lambda job: job["waiting"] and job["stage"] == "following")
    eventually(lambda: len(asked) > 200 and len(set(asked[-200:])) == 1)
    assert last(player)["stage"] == "following"
    cancelled = player.site.videos.jobs[-1]
    player.ask("DELETE", f"/api/videos/{job['id']}")
    eventually(lambda: cancelled.stage == "cancelled")
    tapped.do(EndMatch())
    assert [each.source for each in tapped.journal.matches()] == ["table"] and not left_over(tapped)


def test_what_cannot_fit_is_refused_before_it_is_sent(tapped, player, monkeypatch):
    assert "500.0 GB at most" in begin(player, ("a.mp4", 300 * 10**9), ("b.mp4", 300 * 10**9)).json()["error"]
    assert begin(player, ("a.mp4", 0)).json()["error"] == "a.mp4 is empty"
    assert "from 1 to 200" in begin(player).json()["error"]
    disk = SimpleNamespace(free=2 * 10**9)
    monkeypatch.setattr(uploads.shutil, "disk_usage", lambda _: disk)
    refused = begin(player, ("a.mp4", 2 * 10**9))
    assert refused.status_code == 507 and "1.5 GB to spare, and the video needs 2.0 GB" in refused.json()["error"]
    job = begin(player, ("a.mp4", 10**9)).json()
    assert put(player, job, bytes(uploads.PIECE + 1)).status_code == 413
    disk.free = 10**9
    put(player, job, b"more")
    assert "to spare" in when(player, lambda job: job["stage"] == "failed")["notes"][0]
    assert not left_over(tapped)


def test_pieces_go_to_the_disk_once_each_and_inside_the_folder(tapped, player):
    job = begin(player, ("../../a:b.mp4", 6), ("..", 1)).json()
    for offset, piece in [(0, b"abc"), (0, b"abc"), (4, b"xx"), (3, b"def")]:
        job = put(player, job, piece, offset=offset).json()
    assert job["next"] == [1, 0]
    assert (tapped.journal.folder / "uploads" / job["id"] / "0" / "_.._a_b.mp4").read_bytes() == b"abcdef"
    put(player, job, b"too long", file=1)
    assert "longer than" in when(player, lambda job: job["stage"] == "failed")["notes"][0]


def test_a_file_that_shows_no_match_is_told_by_its_own_name(tapped, player, tmp_path):
    upload(player, "notes?.mp4", b"shopping list")
    failed = when(player, lambda job: job["stage"] == "failed")
    assert failed["notes"] == ["notes?.mp4 is not a video, or is damaged or cut short"]
    wall = write_film(tmp_path / "wall.mp4", [np.full((240, 320, 3), 128, np.uint8)] * 3, (320, 240))
    upload(player, "wall.mp4", wall.read_bytes())
    job = when(player, lambda job: job["stage"] == "done")
    assert "No board was found" in job["recordings"][0]["notes"][0]
    player.ask("DELETE", f"/api/videos/{job['id']}")
    assert not left_over(tapped) and not tapped.journal.matches()


def test_an_upload_that_is_given_up_or_killed_is_cleared_away(tapped, player, phone, monkeypatch):
    job = begin(player, ("a.mp4", 10)).json()
    (tapped.journal.folder / "uploads" / "killed" / "0").mkdir(parents=True)
    phone(tapped.table)  # another start
    assert [folder.name for folder in left_over(tapped)] == [job["id"]]
    monkeypatch.setattr(video_job, "ABANDONED_SECONDS", 0)
    assert "never came" in when(player, lambda job: job["stage"] == "failed")["notes"][0]
    assert not left_over(tapped)


def test_a_watcher_cannot_send_see_or_cancel_a_video(tapped, player, phone):
    job, watcher = begin(player, ("a.mp4", 10)).json(), phone(tapped.table)
    asked = [begin(watcher, ("b.mp4", 1)), put(watcher, job, b"a"), watcher.get("/api/videos")]
    asked.append(watcher.ask("DELETE", f"/api/videos/{job['id']}"))
    assert [answer.status_code for answer in asked] == [403] * 4


def test_after_a_restart_a_video_goes_on_by_itself_from_where_it_stopped(tapped, player, phone, game, monkeypatch):
    truth, paths = game
    films = [path.read_bytes() for path in paths]
    job = begin(player, *((path.name, len(film)) for path, film in zip(paths, films, strict=True))).json()
    put(player, job, films[0])
    player.stop_videos()

    player = phone(tapped.table, Role.player)
    assert last(player)["next"] == [1, 0]
    with monkeypatch.context() as patch:
        hold_after_a_play(patch)
        put(player, job, films[1], file=1)
        when(player, lambda job: job["table"] and job["table"]["turns"])
        player.stop_videos()
    assert player.get("/api/matches").json()["matches"][0]["interrupted"]

    player = phone(tapped.table, Role.player)
    done = when(player, lambda job: job["stage"] not in ("receiving", "queued", "following"))
    assert (done["stage"], done["restarted"], done["recordings"][0]["matches"]) == ("done", True, [1])
    assert plays(tapped.journal.match(1)) == plays(truth)
    assert not tapped.journal.listing(1).interrupted and not left_over(tapped)


# Last, since the browser keeps an event loop running, beside which the others cannot start theirs.
def test_a_film_chosen_on_the_page_ends_in_its_review(tapped, visit, game, monkeypatch):
    truth, files = game
    monkeypatch.setattr(video_job, "PIECE", 100_000)
    page = visit(f"{tapped.url}#/matches")
    page.get_by_role("link", name="Open a video").tap()
    page.get_by_label("Choose files").set_input_files(files[::-1])
    expect(page.locator(".files .name")).to_have_text(["final 9.mp4", "final 10.mp4"])
    page.locator("[name=name0]").fill("Ann")
    page.locator("[name=name1]").fill("Bo")
    page.locator("label:has([name=length][value='3'])").tap()
    page.route("**/videos/*offset=100000*", lambda route: route.abort(), times=1)
    go_on = hold_after_a_play(monkeypatch)
    button(page, "Transcribe").tap()
    expect(page.locator(".followed .board")).to_be_visible(timeout=120_000)
    go_on.set()
    page.wait_for_url("**/#/matches/1", timeout=240_000)
    expect(page.locator("body[data-screen=review]")).to_contain_text("Ann")
    listing, match = tapped.journal.listing(1), tapped.journal.match(1)
    assert (listing.players, listing.length, listing.source, listing.origin) == (
        ("Ann", "Bo"),
        3,
        "video",
        "final 9.mp4",
    )
    assert plays(match) == plays(truth) and match.score == truth.score
    assert [part.path.read_bytes() for part in tapped.journal.video_parts(1)] == [file.read_bytes() for file in files]
    assert not left_over(tapped)


def test_a_video_that_waits_for_a_match_says_to_keep_the_page_open(tapped, visit):
    tapped.do(StartMatch(MATCH))
    page = visit(f"{tapped.url}#/matches")
    page.get_by_role("link", name="Open a video").tap()
    page.get_by_label("Choose files").set_input_files({"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"film"})
    button(page, "Transcribe").tap()
    expect(page.locator(".video")).to_contain_text("over or paused. Keep this page open.")


def test_a_video_that_fails_leaves_the_names_that_were_typed(tapped, visit):
    page = visit(f"{tapped.url}#/video")
    page.get_by_label("Choose files").set_input_files({"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"film"})
    page.locator("[name=name0]").fill("Ann")
    button(page, "Transcribe").tap()
    expect(page.locator(".video .trouble")).to_contain_text("is not a video")
    expect(page.locator("[name=name0]")).to_have_value("Ann")
