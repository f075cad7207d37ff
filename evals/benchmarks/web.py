"""Times each page of `yat web` in Chromium, on five years of simulated history.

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
from pathlib import Path

from long_history import five_years
from playwright.sync_api import Page, sync_playwright
from timing import ENVIRONMENT, YAT, report, timed

ROUNDS, AIM = 7, 1.0
_READING = 2  # seconds on the first page
# Words from the last part of each page, and the number of charts on it.
PAGES = {
    "Lesson": ("Wrap up", 0),
    "Map": ("The records behind a point", 2),
    "History": ("Stuck sub-tasks", 5),
    "Library": ("Add files", 0),
    "Notebook and profile": ("Retro reports", 0),
    "Operations": ("Knowledge bases", 1),
    "Today": ("The warehouse was published", 0),
}
# It runs in the page, so that no round trip of the driver's is timed.
_TIME_A_CLICK = """async ([name, words, charts]) => {
    const started = performance.now();
    [...document.querySelectorAll("header a")].find((link) => link.textContent === name).click();
    const isDrawn = () => {
        const main = document.querySelector("[data-test-script-state=notRunning] [data-testid=stMainBlockContainer]");
        return main?.textContent.includes(words) && !main.querySelector("[data-stale=true], [data-testid=stSkeleton]")
            && main.querySelectorAll("svg.marks:has(.role-mark path)").length === charts;
    };
    while (!isDrawn()) {
        if (performance.now() - started > 60000) throw new Error(`${name} was not drawn.`);
        await new Promise(requestAnimationFrame);
    }
    await new Promise(requestAnimationFrame);
    return (performance.now() - started) / 1000;
}"""


def measure(page: Page, url: str) -> None:
    started = time.perf_counter()
    page.goto(url)
    page.get_by_text(PAGES["Today"][0]).wait_for()
    print(f"{'a new browser, up to Today':<50}{time.perf_counter() - started:.2f} s")
    time.sleep(_READING)
    page.get_by_role("button", name="Start the lesson").click()
    page.get_by_role("button", name="Wrap up").wait_for()
    page.get_by_role("link", name="Today").click()
    page.get_by_role("button", name="Back to your lesson").wait_for()
    times: dict[str, list[float]] = {name: [] for name in PAGES}
    for _ in range(1 + ROUNDS):
        for name, drawn in PAGES.items():
            time.sleep(_READING / 4)
            times[name].append(page.evaluate(_TIME_A_CLICK, [name, *drawn]))
    for name, (first, *later) in times.items():
        usual = statistics.median(later)
        report(f"page: {name}", f"{usual:.2f} s, at first {first:.2f} s", f"{AIM:g} s", is_met=max(usual, first) <= AIM)


def main() -> None:
    if not (chromium := shutil.which(os.environ.get("CHROMIUM", "chromium"))):
        sys.exit("This needs Chromium. Install it, or set CHROMIUM to a browser of its family.")
    with tempfile.TemporaryDirectory() as folder:
        home = five_years(Path(folder, "home")).root
        for flow in ("nightly", "retro", "evals"):
            timed(YAT, "run", flow, "--home", home)
        command = [YAT, "web", "--port", "0", "--no-browser", "--json", "--home", str(home)]
        with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE) as server, sync_playwright() as driver:
            try:
                assert server.stdout
                with driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"]) as browser:
                    measure(browser.new_page(), json.loads(server.stdout.readline())["url"])
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
