"""The dashboard in Streamlit's AppTest (`open_app`), and in Chromium against one shared server (`visit`)."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
import streamlit as st
from lxml import html
from streamlit.runtime import context
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from components import access, navigation
from tests.conftest import skip_outside_ci

ROOT = Path(__file__).parents[2]
TIMEOUT_S = 90
SETTLED = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const busy = !all('[data-test-script-state=notRunning]').length
        || !all('.stMain :is(.cc-answer, .stAlert, .stException, .stButton, input)').length
        || all('[data-stale=true], [data-testid=stSkeleton], .stPlotlyChart:not(:has(.main-svg))').length;
    if (busy) window.quietSince = undefined; else window.quietSince ??= performance.now();
    return !busy && performance.now() - window.quietSince > 250;
}"""


@dataclass
class Connection:
    """What Streamlit knows of a browser. By default it is on the server's own machine, and has a new cookie."""

    remote_ip: str = "127.0.0.1"
    headers: list = field(default_factory=lambda: [("Host", "localhost:8501"), ("Origin", "http://localhost:8501")])
    cookies: dict = field(default_factory=lambda: {access.COOKIE: secrets.token_hex(32)}, compare=False)

    @classmethod
    def remote(cls):
        return cls("192.0.2.7", [("Host", "crops.example"), ("Origin", "https://crops.example")])


class App(AppTest):
    def _run(self, *arguments, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(st, "get_option", {"server.address": self.listens_on, "server.baseUrlPath": ""}.__getitem__)
            patch.setattr(context, "_get_client_context", lambda: self.connection)
            super()._run(*arguments, **options)
        assert not self.exception, [*self.exception[0].stack_trace, self.exception[0].message]
        return self

    @property
    def words(self):
        """The text of the page's headings, tiles, Markdown, captions and messages."""
        drawn = [
            " ".join(html.fromstring(e.proto.body).itertext())
            for e in self.main.get("html")
            if "cc-" in e.proto.body and "<style" not in e.proto.body
        ]
        kinds = (self.main.markdown, self.main.caption, self.main.info, self.main.warning, self.main.error)
        return " ".join(" ".join(drawn + [e.value.replace("\\", "") for kind in kinds for e in kind]).split())


@pytest.fixture
def open_app():
    """`open_app("map", state="Bihar")` runs a page as if from that link. Any exception on a page fails the test.
    Without a `connection`, each call is a new visitor, who sits at a shared server."""

    def open_page(page="forecast", connection=None, listens_on="127.0.0.1", /, **link):
        app = App(ROOT / "components" / "shell.py", default_timeout=TIMEOUT_S)
        app.connection, app.listens_on = (connection, listens_on) if connection else (Connection(), "0.0.0.0")
        app.query_params.update({name: str(value) for name, value in link.items()})
        # AppTest can switch page only after a run, which would not be a deep link.
        app._page_hash = calc_hash(page)
        return app.run()

    return open_page


@contextmanager
def serving(home, port=0, **variables):
    """As a shared server, so that each browser has a workspace of its own."""
    with socket.create_server(("127.0.0.1", port)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={port}", "--server.headless=true"]
    # A mirror that does not exist keeps a click on "Download records" off the network.
    environment = os.environ | {"CROPCORE_HOME": str(home), "CROPCORE_MIRROR": str(home / "no-mirror")}
    environment |= {"CROPCORE_SHARED": "1", **variables}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            _wait_for(port, process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def _wait_for(port, process):
    """Connects without asking for anything, so that a test's link is the server's first request."""
    deadline = time.monotonic() + TIMEOUT_S
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    pytest.fail("the dashboard did not start")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The address of a dashboard whose records have not been downloaded."""
    with serving(tmp_path_factory.mktemp("served")) as address:
        yield address


@pytest.fixture
def cold_server(home):
    with serving(home) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        skip_outside_ci("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])


@pytest.fixture(scope="session")
def profile(browser):
    """Tabs share one cache of Streamlit's scripts. `visit` clears their cookies, to make each a new visitor."""
    return browser.new_context(viewport={"width": 1440, "height": 1000})


class Tab:
    """A visitor's tab. `page` is Playwright's."""

    def __init__(self, page, address):
        self.page, self.address, self.outside = page, address, []
        page.set_default_timeout(TIMEOUT_S * 1000)
        page.on("request", lambda request: self._note(request.url))

    def _note(self, url):
        if not url.startswith((f"{self.address}/", "data:", "blob:")):
            self.outside.append(url)

    def open(self, page="", **link):
        self.page.goto(f"{self.address}/{'' if page == 'forecast' else page}?{urlencode(link)}")
        return self.settle()

    def settle(self):
        """Waits for the page to finish, and fails on an exception in it or a request to another host."""
        self.page.evaluate("window.quietSince = undefined")
        self.page.wait_for_function(SETTLED, polling=25)
        assert self.page.get_by_test_id("stException").all_inner_texts() == []
        assert self.outside == []
        return self

    def choose(self, label, text):
        """Types into a select box and takes the first match."""
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(text)
        box.press("Enter")
        return self.settle()

    def click(self, label):
        self.page.get_by_role("button", name=label).first.click()
        return self.settle()

    def go_to(self, title):
        header = self.page.get_by_test_id("stHeader")
        if job := next(str(job) for job, titles in navigation.JOBS.items() if title in map(str, titles.values())):
            header.get_by_test_id("stTopNavSection").filter(has_text=job, visible=True).first.click()
            self.page.get_by_test_id("stTopNavDropdownLink").filter(has_text=title).first.click()
        else:
            header.get_by_role("link", name=title).first.click()
        return self.settle()

    @property
    def answer(self):
        return self.page.locator(".cc-answer").inner_text()

    @property
    def words(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))


@pytest.fixture
def visit(profile, request):
    """`visit("map", state="Bihar")` opens that link in a new tab, on `cold_server` if the test asks for one."""
    address = request.getfixturevalue("cold_server" if "cold_server" in request.fixturenames else "server")
    tabs = []

    def open_tab(page="forecast", **link):
        profile.clear_cookies()
        tabs.append(Tab(profile.new_page(), address))
        return tabs[-1].open(page, **link)

    yield open_tab
    for tab in tabs:
        tab.page.close()
    assert [url for tab in tabs for url in tab.outside] == []
