import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from companion.control import commands as cmd
from companion.control.referee import Referee
from companion.devices.camera import Frame
from companion.devices.clock import WallClock
from companion.devices.panel import FakePanel
from companion.devices.voice import FakeVoice
from companion.errors import BadInput
from companion.language import load_language
from companion.record import events as ev
from companion.record.files import read_match
from companion.record.journal import Journal, JournalError
from companion.record.seating import Seating
from companion.rules import START
from companion.sighting import Layout, SeenDie, sure_of
from companion.sources.given import GivenSource
from companion.sources.source import Source
from companion.table import recorder
from companion.table.loop import OWN_FAULT
from companion.table.table import Table
from tests.standins.waiting import eventually
from tests.table.matches import ANN_AND_BOB, some_turns, store
from tests.table.simulated import SETTINGS, outcome, players, plays, sightings, step_until, to_the_end


@pytest.fixture(scope="module")
def game():
    game = players()
    return sightings(game), game.match


def tap(table, *commands):
    return [outcome(table, table.submit(command)) for command in commands][-1]


def turns_played(table):
    return len(plays(table.snapshot.match))


def test_each_event_is_on_the_disk_before_anyone_hears_of_it(journal, game):
    heard = []
    with Journal(journal.folder) as reader, Table(GivenSource(game[0]), journal, SETTINGS) as table:

        def hear(snapshot, events):
            if events:
                heard.append(reader.events(snapshot.match_id)[snapshot.count - len(events) :] == list(events))

        table.subscribe(hear)
        to_the_end(table)
    assert len(heard) > 20
    assert all(heard)
    assert plays(journal.match(1)) == plays(game[1])


def test_the_match_file_is_written_when_a_game_ends(journal, game):
    with Table(GivenSource(game[0]), journal, SETTINGS) as table:
        step_until(table, lambda: table.snapshot.match.over)
        assert read_match(eventually(lambda: journal.exported(1))).final_score == game[1].score


def test_each_throw_play_and_call_has_its_picture(journal, game):
    source = GivenSource(game[0])
    source.frame = Frame(np.zeros((60, 80, 3), np.uint8), 0)
    with Table(source, journal, SETTINGS) as table:
        to_the_end(table)
    kinds = ev.Rolled | ev.Played | ev.ThrowRejected | ev.IllegalPlay
    wanted = {number for number, event in enumerate(journal.events(1)) if isinstance(event, kinds)}
    assert wanted <= journal.pictured(1)
    assert journal.evidence(1, min(wanted)).startswith(b"\xff\xd8")


def test_the_panel_and_the_voice_tell_of_a_void_throw_and_an_illegal_play(journal, game):
    with Table(GivenSource(game[0]), journal, SETTINGS, FakePanel, FakeVoice()) as table:
        to_the_end(table)
    shown = table.panel.shown
    assert [signal for signal in shown if signal not in ("good", None)] == ["void", "illegal"]
    assert shown[-1] == "good"
    assert any("cocked" in words for words in table.voice.said)
    assert any(words.startswith("Ada, ") for words in table.voice.said)


def test_the_voice_speaks_the_table_s_language(journal):
    with Table(Source(), journal, ANN_AND_BOB, voice=FakeVoice(), language=load_language("en-XA")) as table:
        tap(table, cmd.EnterPlay("8/5 6/5", (3, 1), 0), cmd.EnterCube("double"))
    assert table.voice.said[-1].startswith("⟦") and "Bob" in table.voice.said[-1]


def test_a_silent_match_records_everything_and_shows_nothing(journal, game):
    with Table(GivenSource(game[0]), journal, replace(SETTINGS, silent=True), FakePanel, FakeVoice()) as table:
        to_the_end(table)
    assert (table.panel.shown, table.voice.said) == ([], [])
    assert {"throw_rejected", "illegal_play"} <= {event.type for event in journal.events(1)}


def test_the_buttons_undo_and_shut_down(journal):
    with Table(Source(), journal, ANN_AND_BOB, FakePanel) as table:
        tap(table, cmd.EnterPlay("8/5 6/5", (3, 1), 0), cmd.EnterPlay("24/13", (6, 5)))
        table.panel.press("undo")
        table.step()
        assert turns_played(table) == 1
        table.panel.press("shutdown")
        table.run()
    assert table.shutdown_asked
    assert len(read_match(journal.exported(1)).games) == 1


def test_a_refused_command_gives_its_reason_and_changes_nothing(journal):
    with Table(Source(), journal, ANN_AND_BOB) as table:
        tap(table, cmd.EnterRoll((3, 1), 0))
        before = journal.events(1)
        with pytest.raises(BadInput, match="Ann"):
            tap(table, cmd.EnterPlay("8/2"))
        assert journal.events(1) == before
    with pytest.raises(BadInput, match="closed"):
        table.submit(cmd.Undo()).result(0)


def test_a_listener_or_a_job_that_fails_does_not_stop_play(journal, caplog):
    with Table(Source(), journal, ANN_AND_BOB) as table:
        table.subscribe(lambda *_: 1 / 0)
        tap(table, cmd.EnterPlay("8/5 6/5", (3, 1), 0))
        with pytest.raises(ZeroDivisionError):
            outcome(table, table.call(lambda: 1 / 0))
        tap(table, cmd.EnterPlay("24/13", (6, 5)))
    assert len(plays(journal.match(1))) == 2
    assert "A listener failed" in caplog.text


@pytest.mark.parametrize("missed", [0, 1])
def test_after_a_power_cut_the_match_goes_on_by_the_board_alone(journal, game, missed):
    """One turn may be played while the power is off."""
    with Journal(journal.folder.with_name(journal.folder.name + "-whole")) as other:
        rest = iter(game[0])
        whole = Table(GivenSource(rest), other, SETTINGS)
        step_until(whole, lambda: turns_played(whole) == 1)
        record = whole._recorder.entry.record
        store(journal, record)
        step_until(whole, lambda: turns_played(whole) == 1 + missed)
        rest = list(rest)
        whole.close()
    with Table(GivenSource(rest), journal) as table:
        assert table.snapshot.offered.id == 1
        to_the_end(table)
    assert len(journal.matches()) == 1
    assert [play[3] for play in plays(journal.match(1))] == [play[3] for play in plays(game[1])]


@pytest.mark.parametrize("under_a_hand", [0, 3])
def test_dice_left_on_the_board_early_in_a_game_do_not_begin_a_new_match(journal, under_a_hand):
    record = some_turns(2)
    store(journal, record)
    dice = tuple(SeenDie(x, 0.5, (0.995, *[0.001] * 5), (0.997, *[0.001] * 3)) for x in (0.7, 0.8))
    board = replace(sure_of(Seating().layout(record.match.game.position)), dice=dice)
    board.places[1 : 1 + under_a_hand] = 1
    with Table(GivenSource(replace(board, t=n / 10) for n in range(100)), journal) as table:
        to_the_end(table)
        assert (table.snapshot.match_id, table.snapshot.view.alert, table.snapshot.view.roll) == (1, None, (1, 1))


@pytest.mark.parametrize(("length", "resumed"), [(5, True), (0, False)])
def test_with_no_clock_last_week_s_money_session_is_only_offered(journal, length, resumed):
    record = some_turns(4, replace(ANN_AND_BOB, length=length))
    record.add(ev.Resigned(0))
    store(journal, record, when=datetime.now(UTC))
    source = GivenSource(sure_of(Seating().layout(START), t) for t in range(3))
    with Table(source, journal, clock=WallClock(is_set=lambda: False)) as table:
        to_the_end(table)
        assert (table.snapshot.match_id == 1, table.snapshot.offered is None) == (resumed, resumed)


class Live(GivenSource):
    now = property(lambda self: self._t)

    def __init__(self, sightings):
        super().__init__(sightings)
        self.recorded = False


@pytest.fixture
def faulty_referee(monkeypatch):
    """It fails once, just after it has noted the second play and before it has told of it."""
    see, faults = Referee.see, [ZeroDivisionError()]

    def fail_once(referee, sighting):
        outcome = see(referee, sighting)
        if faults and len(plays(referee.match)) == 2:
            raise faults.pop()
        return outcome

    monkeypatch.setattr(Referee, "see", fail_once)


def test_live_play_outlasts_a_fault_of_the_program(journal, game, faulty_referee, caplog):
    told = set()
    with Table(Live(game[0]), journal, SETTINGS) as table:
        table.subscribe(lambda snapshot, _: told.update(snapshot.faults))
        table.run()
    assert plays(journal.match(1)) == plays(game[1])
    assert told == {OWN_FAULT} and "ZeroDivisionError" in caplog.text


def test_a_recording_shows_a_fault_of_the_program(journal, game, faulty_referee):
    with pytest.raises(ZeroDivisionError), Table(GivenSource(game[0]), journal, SETTINGS) as table:
        table.run()
    assert plays(journal.match(1))[0] == plays(game[1])[0]


def test_a_match_file_that_cannot_be_made_does_not_stop_play(journal, game, monkeypatch):
    monkeypatch.setattr(journal, "export", lambda *_: 1 / 0)
    with Table(GivenSource(game[0]), journal, SETTINGS) as table:
        to_the_end(table)
        assert "out of date" in eventually(lambda: (table.step(), table.snapshot.faults)[1])[0]


def test_a_command_that_is_refused_too_late_leaves_the_referee_with_the_journal(journal, monkeypatch):
    obey = Referee.obey

    def refuse_afterwards(referee, command, *more):
        outcome = obey(referee, command, *more)
        if isinstance(command, cmd.Resign):
            raise BadInput("too late")
        return outcome

    monkeypatch.setattr(Referee, "obey", refuse_afterwards)
    with Table(Source(), journal, ANN_AND_BOB) as table:
        with pytest.raises(BadInput, match="too late"):
            tap(table, cmd.EnterPlay("8/5 6/5", (3, 1), 0), cmd.Resign(1))
        tap(table, cmd.EnterPlay("24/13", (6, 5)))
        assert table.snapshot.match == journal.match(1)


def test_a_new_game_on_the_board_begins_a_new_match_with_the_last_names(journal, game):
    store(journal, some_turns(20))
    with Table(GivenSource(game[0]), journal) as table:
        step_until(table, lambda: turns_played(table) == 2)
        assert (table.snapshot.match_id, table.snapshot.offered) == (2, None)
    assert journal.listing(2).players == ("Ann", "Bob")
    assert journal.events(1) == some_turns(20).events


@pytest.mark.parametrize(("hours", "resumed"), [(0.1, True), (24, False)])
def test_between_games_only_a_match_of_this_sitting_goes_on_by_itself(journal, hours, resumed):
    record = some_turns(4)
    record.add(ev.Resigned(0))
    store(journal, record, when=datetime.now(UTC) - timedelta(hours=hours))
    with Table(GivenSource(sure_of(Seating().layout(START), t) for t in range(3)), journal) as table:
        to_the_end(table)
        assert table.snapshot.match_id == (1 if resumed else None)


def test_an_empty_board_does_not_take_up_a_match(journal):
    store(journal, some_turns(400))
    with Table(GivenSource(sure_of(Layout(), t) for t in range(3)), journal) as table:
        to_the_end(table)
        assert table.snapshot.match_id is None


def test_two_tables_cannot_play_one_match(journal):
    store(journal)
    with Journal(journal.folder) as other, Table(Source(), journal) as first, Table(Source(), other) as second:
        outcome(first, first.resume())
        with pytest.raises(JournalError, match="being played"):
            outcome(second, second.resume(1))
        with pytest.raises(JournalError, match="being played"):
            outcome(second, second.correct(1, cmd.Undo()))
        assert other.live()


def test_a_match_left_for_another_stays_open_and_is_exported(journal):
    with Table(Source(), journal, replace(ANN_AND_BOB, score=(2, 1))) as table:
        tap(table, cmd.EnterPlay("8/5 6/5", (3, 1), 0))
        outcome(table, table.start())
        assert (table.snapshot.match_id, table.snapshot.settings) == (2, ANN_AND_BOB)
        assert eventually(lambda: journal.exported(1)).exists()
        outcome(table, table.resume(1))
        tap(table, cmd.EnterPlay("24/13", (6, 5)))
        outcome(table, table.leave())
        assert not journal.live()
    assert (journal.listing(1).state, len(plays(journal.match(1)))) == ("left", 2)


def test_a_past_match_is_corrected_and_exported_again(journal):
    with Table(Source(), journal, ANN_AND_BOB) as table:
        tap(table, cmd.EnterPlay("8/5 6/5", (3, 1), 0))
        number = table.snapshot.match.game.turns[0].number
        outcome(table, table.start())
        outcome(table, table.correct(1, cmd.Correct(number, moves="24/20")))
        assert table.snapshot.match_id == 2
    assert journal.match(1).game.turns[0].text == "24/20"
    assert "24/2" in journal.exported(1).read_text()


def test_a_match_file_that_is_written_late_does_not_undo_a_correction(journal, monkeypatch):
    corrected = threading.Event()
    with Table(Source(), journal, ANN_AND_BOB) as table:
        tap(table, cmd.EnterPlay("8/5 6/5", (3, 1), 0))
        number = table.snapshot.match.game.turns[0].number
        monkeypatch.setattr(journal, "checkpoint", lambda: corrected.wait(30))  # as a slow card holds up the files
        outcome(table, table.start())
        outcome(table, table.correct(1, cmd.Correct(number, moves="24/20")))
        corrected.set()
    assert "24/2" in journal.exported(1).read_text()


def test_a_finished_match_that_was_deleted_is_kept_anew_if_play_goes_on(journal):
    with Table(Source(), journal, replace(ANN_AND_BOB, length=1)) as table:
        tap(table, cmd.EnterPlay("8/5 6/5", (3, 1), 0), cmd.Resign(1))
        journal.delete(1)
        tap(table, cmd.Undo())
    assert [(each.id, each.state) for each in journal.matches()] == [(2, "open")]


def fill_the_disk(table):
    table.journal._db.execute("PRAGMA max_page_count = 1")
    step_until(table, lambda: table.snapshot.unsaved)


def test_on_a_full_disk_play_goes_on_loudly_and_is_saved_once_there_is_room(journal, game, monkeypatch):
    monkeypatch.setattr(recorder, "RETRY_SECONDS", 0)
    with Table(GivenSource(game[0]), journal, SETTINGS, FakePanel, FakeVoice()) as table:
        fill_the_disk(table)
        assert "is full" in table.snapshot.unsaved
        assert "not being saved" in table.voice.said[-1]
        to_the_end(table)
        journal._db.execute("PRAGMA max_page_count = 100000")
        table.step()
        assert table.snapshot.unsaved is None
    assert plays(journal.match(1)) == plays(game[1])
    assert read_match(journal.exported(1)).final_score == game[1].score


def test_a_match_that_the_disk_never_took_is_rescued(journal, game, monkeypatch, tmp_path, caplog):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with Table(GivenSource(game[0]), journal, SETTINGS) as table:
        fill_the_disk(table)
        to_the_end(table)
    assert read_match(next(tmp_path.glob("*/unsaved.mat"))).final_score == game[1].score
    assert "2 point match" in caplog.text


def test_a_phone_dates_a_match_that_began_before_it_came(journal):
    phone = datetime(2031, 5, 6, 19, 0, 30, tzinfo=UTC)
    with Table(Source(), journal, ANN_AND_BOB, clock=WallClock(is_set=lambda: False)) as table:
        tap(table, cmd.EnterPlay("8/5 6/5", (3, 1), 0), cmd.Resign(1))
        table.offer_time(phone.timestamp() + 20, 120)
        table.step()
    assert [path.name for path in (journal.folder / "matches").iterdir()] == ["2031-05-06_2100_Ann_Bob_1.mat"]
