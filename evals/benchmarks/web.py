"""Times `yat web` in Chromium, on five years of history with 2,000 points.

Usage: python evals/benchmarks/web.py
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from large_course import ENV, large_course
from playwright.sync_api import Browser, Page, sync_playwright
from timing import ENVIRONMENT, YAT, report, timed

ROUNDS = 7
_START, _FIRST_VISIT, _SCREEN = 1.5, 0.5, 0.2  # the aims, in seconds
_PAUSE = 0.5  # between clicks
_OWN = f"subjects/{ENV}"
SCREENS = {
    "Today": "",
    "Book, contents": f"{_OWN}/book",
    "Book, a page": f"{_OWN}/book/course:s200",
    "Search": f"search?q=course+term&in={ENV}",
    "Plan": f"{_OWN}/plan",
    "Progress": f"{_OWN}/progress",
    "Mistakes": f"{_OWN}/progress/mistakes?closed=yes",
    "Map": f"{_OWN}/progress/map",
    "History": f"{_OWN}/progress/history",
    "Notebook": f"{_OWN}/notebook",
    "Memory": f"{_OWN}/memory",
    "Library": "library",
    "Settings": "settings",
    "Operations": "operations",
    "Study": f"{_OWN}/study",
}
# These run in the page, so that no round trip of the driver's is timed.
_PAINTED = """() => new Promise((resolve) => {
    const observer = new PerformanceObserver((list) => resolve(list.getEntries().at(-1).startTime / 1000));
    observer.observe({type: "largest-contentful-paint", buffered: true});
})"""
_ANSWER = """async () => {
    const box = document.getElementById("message"), log = document.getElementById("log");
    const button = document.querySelector("#say [data-key=Enter], #say [data-key='1']");
    box.value = button ? "" : "it is the one about " + Math.random();
    box.dispatchEvent(new Event("input", {bubbles: true}));
    const started = performance.now();
    (button ?? document.getElementById("send")).click();
    const isWaiting = () => log.isConnected || document.getElementById("standing").dataset.events;
    while (isWaiting()) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return document.querySelector("#latest .verdict") ? (performance.now() - started) / 1000 : null;
}"""


@contextmanager
def server(home: Path) -> Iterator[tuple[str, float]]:
    """Its address, and the seconds until it printed that."""
    command, started = (
        [YAT, "web", "--port", "0", "--no-browser", "--no-runs", "--json", "--home", str(home)],
        time.perf_counter(),
    )
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE) as running:
        try:
            assert running.stdout
            yield json.loads(running.stdout.readline())["url"], time.perf_counter() - started
        finally:
            running.terminate()


def drawn(page: Page, address: str) -> float:
    response = page.goto(address)
    if not (response and response.ok):
        sys.exit(f"{address} failed: {page.inner_text('main')}")
    return float(page.evaluate(_PAINTED))


def _report(name: str, times: list[float], aim: float, first: float | None = None) -> None:
    usual = statistics.median(times)
    report(name, f"{usual:.2f} s" + (f", at first {first:.2f} s" if first else ""), f"{aim:g} s", is_met=usual <= aim)


def measure_start(browser: Browser, home: Path) -> None:
    starts, visits = [], []
    for _ in range(ROUNDS):
        with browser.new_context() as context, context.new_page() as page, server(home) as (url, seconds):
            starts.append(seconds)
            visits.append(drawn(page, url))
    _report("the server is up", starts, _START)
    _report("a first visit, the moment that it is", visits, _FIRST_VISIT)


def measure_screens(page: Page, url: str) -> None:
    page.goto(url)
    page.get_by_role("button", name="Start").click()
    page.locator("#say [data-key]").first.wait_for()
    times: dict[str, list[float]] = {name: [] for name in SCREENS}
    for _ in range(1 + ROUNDS):
        for name, address in SCREENS.items():
            time.sleep(_PAUSE)
            times[name].append(drawn(page, url + address))
    for name, (first, *later) in times.items():
        _report(f"screen: {name}", later, _SCREEN, first)
    answers: list[float] = []
    after_one = []
    while len(answers) <= ROUNDS:
        time.sleep(_PAUSE)
        if seconds := page.evaluate(_ANSWER):
            answers.append(seconds)
            after_one.append(drawn(page, url))
            page.goto(url + SCREENS["Study"])
    _report("a graded answer", answers[1:], _SCREEN, answers[0])
    _report("Today, just after one", after_one, _SCREEN)


def main() -> None:
    if not (chromium := shutil.which(os.environ.get("CHROMIUM", "chromium"))):
        sys.exit("This needs Chromium. Install it, or set CHROMIUM to a browser of its family.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        home = large_course(Path(folder, "home")).root
        for flow in ("nightly", "retro"):
            timed(YAT, "run", flow, "--home", home)
        with driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"]) as browser:
            measure_start(browser, home)
            with server(home) as (url, _):
                measure_screens(browser.new_page(), url)


if __name__ == "__main__":
    main()
