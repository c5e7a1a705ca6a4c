"""The dashboard's cold start and map recolouring in Chromium, each beside a plain Streamlit way of doing it."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parents[1]
STARTS = 3
MEASURES = ("Change from normal", "Chance below normal", "Range width", "Yield") * 2
BARE_PAGE = "import streamlit as st\nst.title('Bare page')\n"
INLINE_SHAPES = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from components import maps
from cropcore.catalog import shapes
import streamlit as st
maps._address = shapes.features
app = st.App({str(ROOT / "components" / "shell.py")!r})
"""
# From a click to the second frame after the page has settled with a new legend.
RECOLOUR_S = """async button => {
    const legend = () => document.querySelector('.cc-legend-title').textContent;
    const frame = () => new Promise(requestAnimationFrame);
    const before = legend(), start = performance.now();
    button.click();
    while (legend() === before || !document.querySelector('[data-test-script-state=notRunning]')) await frame();
    await frame();
    await frame();
    return (performance.now() - start) / 1000;
}"""


@contextmanager
def serving(script: Path) -> Iterator[str]:
    """The address of a new server, as soon as it listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}"]
    if script == ROOT / "app.py":
        command = [sys.executable, "-m", "cropcore", "app", f"--port={port}"]
    headless = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    # From the checkout, so that every script has the dashboard's settings.
    with subprocess.Popen(command, cwd=ROOT, env=headless, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not _listens(port):
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(120_000)
    return page


def cold_start_s(browser: Browser, script: Path) -> float:
    """From launching the server to the page's heading on screen, with an empty browser cache."""
    page, start = _new_page(browser), time.perf_counter()
    with serving(script) as address:
        page.goto(address, wait_until="commit")
        page.wait_for_function("document.querySelector('.stMain h1')", polling=20)
        elapsed_s = time.perf_counter() - start
    page.close()
    return elapsed_s


def recolour_s(browser: Browser, script: Path) -> float:
    page, times_s = _new_page(browser), []
    with serving(script) as address:
        page.goto(f"{address}/map?state=India&crop=rice")
        page.locator(".stDeckGlJsonChart canvas").wait_for()
        page.wait_for_timeout(3000)
        for label in MEASURES:
            times_s.append(page.locator(".stButtonGroup button", has_text=label).evaluate(RECOLOUR_S))
            page.wait_for_timeout(500)
    page.close()
    return median(times_s)


def measure() -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        ours, bare, inline = ROOT / "app.py", Path(folder, "bare.py"), Path(folder, "inline.py")
        bare.write_text(BARE_PAGE)
        inline.write_text(INLINE_SHAPES)
        options = ["--enable-unsafe-swiftshader"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options)
        starts = [(cold_start_s(browser, ours), cold_start_s(browser, bare)) for _ in range(STARTS)]
        return [
            {
                "work": "Cold start to the first forecast on screen",
                "ours_s": median(pair[0] for pair in starts),
                "peer": "A bare Streamlit page",
                "peer_s": median(pair[1] for pair in starts),
            },
            {
                "work": "Recolouring the national map",
                "ours_s": recolour_s(browser, ours),
                "peer": "The same page with inline shapes",
                "peer_s": recolour_s(browser, inline),
            },
        ]
