"""What the browser tests share."""

from playwright.sync_api import expect

from companion.control.commands import EnterPlay, StartMatch
from companion.record import events as ev
from companion.record.game import play_event
from companion.record.match import Record
from companion.record.seating import Seating
from companion.record.settings import Settings
from companion.record.sheet import facing
from companion.rules import parse_play, parse_roll
from tests.standins.waiting import eventually

MATCH = Settings(("Ann", "Bo"), 5)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
COUNT_TONES = """
    window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { window.tones++; start.call(this, at); };
    undefined;
"""
# Holds back what the table says, as a slow network does, until `hear()`.
SLOW_NETWORK = """
    const listen = EventSource.prototype.addEventListener;
    let held = null;
    window.deafen = () => void (held = []);
    window.hear = () => { for (const tell of held.splice(0)) tell(); held = null; };
    EventSource.prototype.addEventListener = function (name, tell) {
        listen.call(this, name, (message) => (held ? held.push(() => tell(message)) : tell(message)));
    };
"""
SMALL_TEXT = """() => [...document.querySelectorAll("body *")].flatMap((element) => {
    const text = [...element.childNodes].filter((node) => node.nodeType === 3).map((node) => node.data).join("").trim();
    if (!text || !element.checkVisibility()) return [];
    const { a, b } = element.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(element).fontSize) * Math.hypot(a, b);
    return size < 11.95 ? [`${text}: ${size}`] : [];
})"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tap(page, kind, *values):
    for value in values:
        page.locator(f"[data-{kind}='{value}']").tap()
    expect(page.locator(".board[aria-busy=true]")).to_have_count(0)


def catch_up(page, served):
    """Waits until the page shows the table's record as it is, so that a command from it is not outdated."""
    shown = "import('/static/js/api.js').then(({ shown }) => shown.state?.version)"
    eventually(lambda: page.evaluate(shown) == served.table.snapshot.record_version)


def expect_no_sheet(page):
    """A sheet takes every key until the table has answered it, which may be after the screen behind has changed."""
    expect(page.locator("dialog")).to_have_count(0)


def expect_no_small_text(page):
    """A board learns its size only once it has been painted."""
    page.evaluate("new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)))")
    assert page.evaluate(SMALL_TEXT) == []


def enter(served, *plays, settings=MATCH):
    served.do(StartMatch(settings))
    for turn, play in enumerate(plays):
        served.do(EnterPlay(play[3:], parse_roll(play[:2]), turn % 2))


def filmed(*plays, inferred=(), settings=MATCH):
    """The record of a video in which a play ends every ten seconds. `inferred` counts them from 0."""
    record = Record([ev.MatchStarted(settings), ev.GameStarted(Seating())])
    for turn, play in enumerate(plays):
        player, roll, before = turn % 2, parse_roll(play[:2]), record.match.game.position
        after = facing(parse_play(facing(before, player), roll, play[3:]), player)
        played = play_event(player, roll, before, after, "inferred" if turn in inferred else None)
        seconds = 10.0 * turn + 60
        record.add(ev.Rolled(player, roll, by="referee"))
        record.add(type(played)(**vars(played) | {"by": "referee", "video": ev.VideoTime("final.mp4", seconds)}))
    return record
