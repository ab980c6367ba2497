import asyncio
import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from companion.sources.source import Source
from companion.views.roles import Role
from companion.web.app import make_app
from companion.web.server import make_site
from tests.standins.waiting import eventually
from tests.web.pages import PHONE
from tests.web.served import ServedTable

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

# A test taps faster than any person, and the page would ignore some of its taps as the second of a double tap.
# So each real tap is dated a second after the last. Tests of double taps dispatch their own events, which are not.
AT_A_HUMAN_PACE = """{
    let later = 0;
    const date = (event) => {
        const pause = event.isTrusted ? 1000 : 0;
        Object.defineProperty(event, "timeStamp", { value: event.timeStamp + later + pause });
        later += 2 * pause;
    };
    addEventListener("click", date, true);
}"""

# With TEST_LAG=0.5, half of all answers and news reach the page up to half a second late. A test that fails so
# has a race, which would fail it now and then on a busy machine.
LAG = float(os.environ.get("TEST_LAG", 0))
UNEVEN_NETWORK = f"""{{
    const lag = () => Math.random() < 0.5 || new Promise((go) => setTimeout(go, Math.random() * {1000 * LAG}));
    const [ask, listen] = [fetch, EventSource.prototype.addEventListener];
    window.fetch = async (...asked) => {{
        await lag();
        return ask(...asked).finally(lag);
    }};
    let heard = Promise.resolve();
    EventSource.prototype.addEventListener = function (name, tell) {{
        listen.call(this, name, (message) => {{
            const wanted = () => name === "error" || this.readyState !== this.CLOSED;
            heard = Promise.all([heard, lag()]).then(() => wanted() && tell(message));
        }});
    }};
}}"""


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path))


@pytest.fixture
def served(tmp_path):
    with ServedTable(tmp_path) as served:
        yield served


@pytest.fixture
def tapped(tmp_path):
    """A table with no camera."""
    with ServedTable(tmp_path, Source()) as served:
        yield served


class Phone:
    """Asks as if from across the room, though the request never leaves the process."""

    def __init__(self, table, role=Role.watcher, lan=True, at="192.168.1.20", scheme=None, delay=0):
        self.site = make_site(table, 8000, lan, 8443, lambda: delay)
        self.scheme = scheme or ("https" if role is Role.director else "http")
        self.transport = httpx.ASGITransport(make_app(self.site), client=(at, 50000))
        self.headers = {"authorization": f"Bearer {self.site.keys.of(role)}"} if role else {}

    def ask(self, method, path, headers=None, **more):
        async def ask():
            async with httpx.AsyncClient(
                transport=self.transport, base_url=f"{self.scheme}://192.168.1.2:8000"
            ) as client:
                return await client.request(method, path, headers=self.headers | (headers or {}), **more)

        with ThreadPoolExecutor(1) as thread:  # once a browser is open, this thread has its event loop
            return thread.submit(asyncio.run, ask()).result()

    def get(self, path, **more):
        return self.ask("GET", path, **more)

    def post(self, path, /, **body):
        return self.ask("POST", path, {"content-type": "application/json"}, content=json.dumps(body))

    def stop_videos(self):
        """As when the table is switched off."""
        self.site.videos.close()
        eventually(lambda: not any(job.running for job in self.site.videos.jobs), 120)


@pytest.fixture
def phone():
    return Phone


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page on a phone. A script error, a missing value or a request to anywhere else fails the test."""
    faults, contexts = [], []

    def visit(url, script=None, **device):
        contexts.append(browser.new_context(reduced_motion="reduce", **(device or PHONE)))
        contexts[-1].add_init_script(AT_A_HUMAN_PACE)
        if LAG:
            contexts[-1].add_init_script(UNEVEN_NETWORK)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        page.on("request", lambda asked: "//127.0.0.1:" in asked.url or faults.append(asked.url))
        if script:
            page.add_init_script(script)
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        faults += re.findall(r".*(?:undefined|NaN|null|\[object).*", context.pages[0].locator("body").text_content())
        context.close()
    assert not faults
