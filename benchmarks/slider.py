"""From a slider to a settled screen on the What-if page, beside a bare Streamlit page with two plotly charts."""

import shutil
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from benchmarks.dashboard import ROOT, serving

# Each move is to a value that has not been seen. The first is not counted.
MOVES = 10
PLACES = {"one district": "state=Maharashtra&district=Latur&crop=soybean", "all India": "state=India&crop=rice"}
BARE_PAGE = """
import plotly.graph_objects as go
import streamlit as st

value = st.slider("Temperature", 0.0, 6.0, step=0.5)
st.title(f"Warmer by {value}")
for trace in (go.Scatter, go.Bar):
    st.plotly_chart(go.Figure(trace(y=[value + month for month in range(12)])))
"""
# From the key press to the second frame after the heading and every chart have changed and the script has ended.
WATCH = """() => {
    const shown = () => [
        document.querySelector('.stMain h1').parentElement.textContent,
        ...[...document.querySelectorAll('.js-plotly-plot')].map(chart => JSON.stringify(chart.data)),
    ];
    const frame = () => new Promise(requestAnimationFrame), before = shown();
    const isBusy = () => shown().some((now, index) => now === before[index])
        || !document.querySelector('[data-test-script-state=notRunning]');
    window.settledS = new Promise(pressed => addEventListener('keydown', pressed, {once: true, capture: true}))
        .then(async () => {
            const start = performance.now();
            while (isBusy()) await frame();
            await frame();
            await frame();
            return (performance.now() - start) / 1000;
        });
}"""


def slider_s(browser: Browser, address: str) -> float:
    page, times_s = browser.new_page(viewport={"width": 1440, "height": 1000}), []
    page.set_default_timeout(120_000)
    page.goto(address)
    page.locator(".js-plotly-plot").nth(1).wait_for()
    page.get_by_role("slider", name="Temperature").focus()
    for _ in range(1 + MOVES):
        page.wait_for_timeout(500)
        page.evaluate(WATCH)
        page.keyboard.press("ArrowRight")
        times_s.append(page.evaluate("window.settledS"))
    page.close()
    return median(times_s[1:])


def measure() -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        bare = Path(folder, "bare.py")
        bare.write_text(BARE_PAGE)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with serving(ROOT / "app.py") as ours, serving(bare) as peer:
            return [
                {
                    "work": f"Slider to settled screen, What-if, {place}",
                    "ours_s": slider_s(browser, f"{ours}/what_if?{link}"),
                    "peer": "A bare Streamlit page with two plotly charts",
                    "peer_s": slider_s(browser, peer),
                }
                for place, link in PLACES.items()
            ]
