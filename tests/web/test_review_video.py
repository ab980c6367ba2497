"""A match's video in the review, and verifying the match against it."""

import json
import re
import shutil
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from companion.audit.times import video_seatings, video_times
from companion.cli.main import app
from companion.control.commands import Pause, StartMatch
from companion.record.files import parse_match
from companion.record.journal import Journal
from companion.record.journal.importing import import_sheet
from companion.record.match import Record, fold
from companion.record.sheets import from_sheet
from companion.record.video import Video, VideoPart, fingerprint, turn_times
from companion.record.video_search import look_in
from companion.sim.camera import SimCamera
from companion.sim.players import frames
from companion.sources.source import Source
from companion.table.replay import open_replay
from companion.views.roles import Role
from tests.standins.browser_camera import SETTINGS, short_game
from tests.standins.films import pictures_of, transcribe, write_film
from tests.standins.waiting import eventually
from tests.table.matches import store
from tests.web.pages import DESKTOP, MATCH, SMALL_PHONE, button, expect_no_small_text
from tests.web.pseudo import in_pseudo, overflowing, pseudo, untranslated
from tests.web.served import ServedTable

FPS, SIZE, THINKING = 5, (960, 540), 60
NAMES = ("final 1.mp4", "final 2.mp4")
VIDEO = "document.querySelector('video')"


@pytest.fixture(scope="module")
def transcribed(tmp_path_factory):
    """Three plays and a double that is passed, in two files. The second player thinks for a minute."""
    folder, lens = tmp_path_factory.mktemp("filmed"), SimCamera(1, SIZE, plain=True)
    players, moments = short_game(seed=1, script={4: "double_pass"})
    scenes = [scene for _, scene in frames(moments, FPS)]
    scenes += scenes[-1:] * 2 * FPS
    ends = [round(turn.t * FPS) for turn in players.match.games[0].turns]
    thinks, cut = (
        next(n for n in range(end + 1, len(scenes)) if scenes[n].dice and scenes[n - 1] == scenes[n + 1])
        for end in ends[:2]
    )
    parts = (scenes[:thinks] + [scenes[thinks]] * THINKING * FPS + scenes[thinks:cut], scenes[cut:])
    (folder / "films").mkdir()
    paths = [
        write_film(folder / "films" / name, map(lens.draw, part), FPS) for name, part in zip(NAMES, parts, strict=True)
    ]
    with Journal(folder / "home") as journal:
        transcribe(journal, paths, replace(SETTINGS, players=MATCH.players), lens.corners)
    return folder


@pytest.fixture
def table(transcribed, tmp_path):
    """It has the match as number 1, with films of its own to move about."""
    shutil.copytree(transcribed / "home", tmp_path, dirs_exist_ok=True)
    films = shutil.copytree(transcribed / "films", tmp_path / "films")
    with ServedTable(tmp_path, Source()) as served:
        for part in served.journal.video_parts(1):
            served.journal.move_video(part, films / part.name)
        turns, times = served.journal.match(1).games[0].turns, served.journal.turn_times(1)
        assert [turn.kind for turn in turns] == ["play"] * 3 + ["double", "pass"]
        yield SimpleNamespace(
            **vars(served), do=served.do, films=films, turns=turns, times=[times[turn.number] for turn in turns]
        )


def review(table, visit, place="1", **device):
    page = visit(f"{table.url}#/matches/{place}", **(device or DESKTOP))
    expect(page.locator(".step")).to_be_visible()
    return page


def stands_at(page, seconds, file, within=0.3):
    """Waits until the video has a picture, and is still at this time of this file."""
    still = f"v.readyState >= 2 && v.videoWidth && v.paused && !v.seeking && v.currentSrc.includes('/video/{file}?')"
    eventually(lambda: page.evaluate(f"(v => {still} && Math.abs(v.currentTime - {seconds}) < {within})({VIDEO})"), 60)


def on_turn(page, turn):
    expect(page.locator(".step h2")).to_have_text(turn.text)


def begin_verifying(page, name="Cy"):
    page.keyboard.press("Enter")
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".confirm")).to_be_focused()


def test_the_video_goes_to_the_turn_and_the_board_follows_the_video_into_the_next_file(table, visit):
    page, second = review(table, visit), table.journal.video_parts(1)[1].start
    stands_at(page, table.times[0].thrown, 0)
    page.keyboard.press("ArrowRight")
    stands_at(page, table.times[1].thrown, 0)
    expect(page.locator(".step .time")).to_have_text(re.compile(r"Took 6[0-5] s"))
    eventually(lambda: page.locator(".close-up").evaluate("picture => picture.naturalWidth") == 224)
    before = page.locator(".board").get_attribute("aria-label")
    page.get_by_label("Time in the video").fill(f"{table.times[1].ended:.1f}")
    expect(page.locator(".board")).not_to_have_attribute("aria-label", before)  # the play has now been made
    page.get_by_label("Speed").select_option("4")
    button(page, "Play the video").click()
    on_turn(page, table.turns[-1])
    expect(button(page, "Play the video")).to_be_visible()
    assert "/video/1?" in page.evaluate(f"{VIDEO}.currentSrc")
    inside = table.times[2].thrown + 1
    page.goto(f"{table.url}#/matches/1/t{inside}")
    on_turn(page, table.turns[2])
    stands_at(page, inside - second, 1)


def test_the_close_up_shows_the_dice(table):
    """On a plain board the dice are the only things with pips, and the felt has no edges."""
    for time in table.times[:3]:
        picture = cv2.imdecode(np.frombuffer(table.journal.dice_picture(1, time.thrown), np.uint8), 0)
        for die in np.hsplit(picture, 2):
            assert np.ptp(die[36:76, 36:76]) > 80


def test_the_analysis_keeps_pace(table, visit):
    if not shutil.which("gnubg"):
        pytest.skip("GNU Backgammon is not installed")
    page = review(table, visit)
    button(page, "Analyse").click()
    expect(page.locator(".turn-analysis")).to_be_visible(timeout=120_000)
    analysis = table.journal.analysis(1)
    for turn, time, moment in zip(table.turns[:3], table.times, analysis.graph, strict=False):
        page.get_by_label("Time in the video").fill(f"{time.thrown + 0.3:.1f}")
        on_turn(page, turn)
        expect(page.locator(".turn-analysis")).to_contain_text(f"{round(100 * max(moment.chance, 1 - moment.chance))}%")
    expect(page.locator(".graph .cursor")).to_have_attribute("d", re.compile("M[1-9]"))
    page.keyboard.press("End")
    expect(page.locator(".turn-analysis .lost")).to_contain_text("Take was better")


def test_a_match_is_verified_by_keyboard_signed_off_and_then_changed(table, visit):
    page = review(table, visit)
    begin_verifying(page)
    page.evaluate(f"{VIDEO}.addEventListener('seeked', (event) => (window.sought = event.target.currentTime))")
    page.keyboard.press("Enter")
    on_turn(page, table.turns[1])
    stands_at(page, table.times[1].ended, 0, within=1.8)
    assert page.evaluate("window.sought") > table.times[1].thrown + THINKING - 3  # it jumped over the thinking
    page.keyboard.press("Enter")
    expect(page.locator(".verify")).to_contain_text("2 of 5 turns checked by Cy")
    eventually(lambda: table.journal.verification(1).checked == 2)

    page = review(table, visit)  # another browser, which knows nothing of the first
    begin_verifying(page, "Di")
    on_turn(page, table.turns[2])
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(button(page, "Sign off")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_contain_text("5 of 5 turns checked by Cy and Di")
    page.keyboard.press("Enter")
    expect(page.locator(".verify .signed")).to_contain_text("Signed off by Di")
    assert re.search(r'Checked "signed off by Di on .*; 5 of 5 turns by Cy, Di"', table.journal.exported(1).read_text())
    listed = visit(f"{table.url}#/matches")
    expect(listed.locator(".match")).to_contain_text("Signed off by Di")

    page.keyboard.press("End")
    page.keyboard.press("Delete")
    button(page, "Save it").click()
    for one in (page.locator(".verify"), listed.locator(".match")):
        expect(one).to_contain_text("4 of 4 turns checked")
        expect(one).not_to_contain_text("Signed off")
    assert "signed off" not in table.journal.exported(1).read_text()


def test_one_key_picks_an_alternative_which_counts_as_checked(table, visit):
    page = review(table, visit, f"1/{table.turns[2].number}")
    begin_verifying(page)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    on_turn(page, table.turns[2])
    label = page.locator(".verify .choice > span").first.text_content()
    page.keyboard.press("1")
    on_turn(page, table.turns[3])
    changed = table.journal.match(1).games[0].turns[2]
    assert changed.corrected and label.endswith(changed.text)
    eventually(lambda: [check.number for check in table.journal.checks(1)] == [changed.number])


def test_a_small_phone_verifies_by_touch_with_all_in_view_and_translated(table, visit):
    page = review(table, visit, **in_pseudo(SMALL_PHONE))

    def faults():
        expect_no_small_text(page)
        return untranslated(page, *MATCH.players, "Cy") + overflowing(page)

    assert not faults()
    button(page, pseudo("Verify")).tap()
    page.get_by_label(pseudo("Your name")).fill("Cy")
    assert not faults()
    page.locator("dialog .primary").tap()
    for done in range(len(table.turns)):
        expect(page.locator(".verifying .verify progress")).to_have_js_property("value", done)
        for part in (".video-screen", ".board", ".confirm"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
        assert not faults()
        page.locator(".confirm").tap()
    button(page, pseudo("Sign off")).press("Enter")
    assert not faults()
    page.locator("dialog .primary").press("Enter")
    expect(page.locator(".verify .signed")).to_be_visible()
    assert not faults()


def test_an_imported_match_gets_an_iphones_video_which_is_copied_once_play_allows(table, visit, tmp_path):
    filmed = table.journal.video(1)
    path = write_film(tmp_path / "IMG_1.MOV", pictures_of(filmed.parts[1].path), FPS, "libx265", sound=True)
    part = VideoPart(path, path.name, path.stat().st_size, fingerprint(path), 0.0, filmed.parts[1].seconds)
    id = store(table.journal, source="import")
    first = table.journal.match(id).games[0].turns[0]
    table.journal.give_video(id, Video((part,)), {first.number: (2.0, 4.0)})
    table.do(StartMatch(MATCH))
    page = review(table, visit, str(id))
    expect(page.locator(".video-notice")).to_contain_text("The copy is not made while a match is being played.")
    expect(page.locator(".video-notice progress")).to_be_visible()
    table.do(Pause(True))
    stands_at(page, 2.0, "0/copy")
    copy = table.journal.playable_copy(part.fingerprint)
    pairs = list(zip(pictures_of(path), pictures_of(copy), strict=True))
    assert max(cv2.absdiff(*pair).mean() for pair in pairs) < 4  # frame for frame, so the times hold
    assert table.journal.video_space(id) == copy.stat().st_size
    table.journal.delete(id)
    assert path.exists() and not copy.exists()


def test_a_moved_video_is_found_on_the_page_by_its_contents(table, visit, tmp_path):
    (deep := tmp_path / "disk" / "2026" / "March").mkdir(parents=True)
    first, second = (table.films / name for name in NAMES)
    first.rename(deep / "renamed.mp4")
    first.write_bytes(bytes((deep / "renamed.mp4").stat().st_size))  # another file has taken its name and size
    second.rename(table.films / "beside.mp4")
    page = review(table, visit)
    expect(page.locator(".video-notice")).to_contain_text("final 1.mp4 is no longer where it was.")
    for place, refusal in ((tmp_path / "nowhere", "no file or folder"), (table.films, "video is not in")):
        page.get_by_label("The folder that it is in now").fill(str(place))
        page.keyboard.press("Enter")
        expect(page.locator(".toast")).to_contain_text(refusal)
    page.get_by_label("The folder that it is in now").fill(f'"{tmp_path / "disk"}" ')
    page.keyboard.press("Enter")
    stands_at(page, table.times[0].thrown, 0)
    assert [part.path.name for part in table.journal.video_parts(1)] == ["renamed.mp4", "beside.mp4"]


def test_moved_videos_are_found_on_the_command_line(table, tmp_path):
    def videos(*options):
        result = CliRunner().invoke(app, ["videos", "--json", *options])
        return result.exit_code, [json.loads(line)["state"] for line in result.stdout.splitlines()]

    assert videos() == (0, ["found"] * 2)
    moved = table.films.rename(tmp_path / "archive")
    assert videos() == (1, ["missing"] * 2)
    assert videos("--find", str(moved)) == videos() == (0, ["found"] * 2)


def test_only_a_matchs_own_video_is_served_with_ranges_and_not_to_watchers(table, phone):
    watcher, player = phone(table.table), phone(table.table, Role.player)
    data, other = (table.films / NAMES[1]).read_bytes(), store(table.journal)
    piece = player.get("/api/matches/1/video/1", headers={"range": "bytes=100-199"})
    assert (piece.status_code, piece.content, piece.headers["content-type"]) == (206, data[100:200], "video/mp4")
    assert player.get("/api/matches/1/video/1").content == data
    assert player.get("/api/matches/1/video/1", headers={"range": f"bytes={len(data) + 1}-"}).status_code == 416
    for path in ("1/video/2", "1/video/0/copy", f"{other}/video/0", f"{other}/video/dice?t={table.times[0].thrown}"):
        assert player.get(f"/api/matches/{path}").status_code == 404
    for path in ("", "/0", "/0/copy", f"/dice?t={table.times[0].thrown}"):
        assert watcher.get(f"/api/matches/1/video{path}").status_code == 403
    assert watcher.post("/api/matches/1/video/0/copy").status_code == 403
    assert player.ask("POST", "/api/matches/1/video/search", json={"path": str(table.films)}).status_code == 403
    assert str(table.films) not in player.get("/api/matches/1/video").text
    (table.films / NAMES[1]).write_text("A private file has taken the video's place.")
    assert player.get("/api/matches/1/video/1").status_code == 404


def test_an_uploaded_video_is_kept_until_its_last_match_is_deleted(table, visit):
    journal, paths = table.journal, [table.films / name for name in NAMES]
    size = sum(path.stat().st_size for path in paths)
    sheet = parse_match(b" 1 point match\n\n Game 1\n Cy : 0    Di : 0\n  1) 31: 8/5 6/5\n")
    other = import_sheet(journal, sheet, "other.mat")[0].id
    journal.give_video(other, journal.video(1), {})
    journal.keep_uploads(paths)
    table.films.rmdir()
    (journal.video_parts(1)[0].path.parent / ".DS_Store").write_text("from a desktop")
    stands_at(review(table, visit), table.times[0].thrown, 0)
    expect(visit(f"{table.url}#/matches").locator(".video-space")).to_contain_text("MB")
    journal.delete(1)
    assert journal.video_space() == size
    journal.delete(other)
    assert not list((journal.folder / "videos").iterdir())


def test_an_uploaded_video_that_another_replaces_is_kept_until_the_match_is_deleted(table):
    journal, (first, _) = table.journal, table.journal.video_parts(1)
    journal.keep_uploads([table.films / name for name in NAMES])
    kept, space = [part.path for part in journal.video_parts(1)], journal.video_space(1)
    journal.give_video(1, Video((first,)), {})
    assert all(path.exists() for path in kept) and journal.video_space(1) == space
    journal.delete(1)
    assert not any(path.exists() for path in kept)


def test_an_imported_match_is_drawn_as_it_lies_in_its_video(table, visit):
    def checkers(id):
        page = review(table, visit, str(id))
        on_turn(page, table.turns[0])
        stands_at(page, table.times[0].thrown, 0)
        boxes = (checker.bounding_box() for checker in page.locator(".board .checker.dark").all())
        return sorted((round(box["x"]), round(box["y"])) for box in boxes)

    journal, seen = table.journal, Record(table.journal.events(1))
    sheet = journal.sheet(1)
    events = from_sheet(replace(sheet, games=tuple(game.mirrored() for game in sheet.games)))
    file, video = fold(events), journal.video(1)
    id = journal.add(events, file, journal.listing(1).started, "import", "theirs.mat")
    times = video_times(file, [seen], [throw.t for throw in video.throws])
    journal.give_video(id, video, times, video_seatings(file, [seen]))
    assert len(drawn := checkers(1)) == 15 and checkers(id) == drawn


def test_a_video_is_opened_and_found_whatever_spaces_its_name_has(table, tmp_path):
    first = table.journal.video_parts(1)[0]
    moved = first.path.rename(tmp_path / "決勝\u3000at 10.00\u202fAM.mp4")
    assert [part.path for part in look_in(table.journal, [first], tmp_path)] == [moved]
    open_replay([moved], None).source.close()


def test_tags_do_not_crush_the_play_beside_them(table, visit):
    page = review(table, visit)
    play = page.locator(".turns .moves").first
    play.evaluate("(one) => one.insertAdjacentHTML('afterend', '<span class=tag>Question</span>'.repeat(2))")
    assert play.bounding_box()["width"] > 100


def test_a_turn_in_which_the_work_was_taken_up_again_keeps_its_dice(table):
    throws = [throw.t for throw in table.journal.throws(1)]
    throws[1] += 0.2
    times = turn_times(Record(table.journal.events(1)), throws)
    assert [times[turn.number].thrown for turn in table.turns[:3]] == pytest.approx(throws[:3], abs=0.01)
