"""The real `yat web`, the same app with no socket, and a tab of a real browser."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import expect, sync_playwright
from selectolax.lexbor import LexborHTMLParser
from starlette.testclient import TestClient

from tests.support.learner import YAT
from tests.support.publishing import publish
from tests.support.runs import kill_run, record_run
from yat.home.settings import Clock, load_settings
from yat.records import kinds
from yat.records.journal import Journal
from yat.web.access import Access, token_of
from yat.web.app import make_app
from yat.web.site import UPDATE, Site

_QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
_QUIET += ["--disable-background-networking", "--disable-component-update"]
# Drawing the address bar's menus takes a second for each window. This list replaces Playwright's, so it repeats some.
_UNUSED = "WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup AimEnabled OptimizationHints MediaRouter"
_UNUSED += " NetworkTimeServiceQuerying PreconnectToSearch HttpsUpgrades PaintHolding DestroyProfileOnBrowserClose"
_QUIET += [f"--disable-features={_UNUSED.replace(' ', ',')}"]
PATIENCE = 30_000  # milliseconds
PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}
_IN_THE_MENU = ("Library", "Memory", "Settings", "Operations")
_NAMES = """html head body div span p br hr em strong s code pre blockquote h3 h4 ul ol li table thead tbody tr th td
class start tabindex math mrow mi mn mo ms mtext mspace mfrac msqrt mroot mstyle mpadded mphantom menclose msub msup
msubsup munder mover munderover mtable mtr mtd display accent accentunder columnalign displaystyle fence form largeop
linethickness mathvariant movablelimits notation separator stretchy width lspace rspace minsize maxsize"""
_HARMLESS = set(_NAMES.split())


@contextmanager
def chromium():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "This needs Chromium. Install it, or set CHROMIUM to a browser of its family."
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_QUIET) as browser:
        yield browser


class Server:
    def __init__(self, port=0, options=("--no-browser",), *, runs=False):
        self._options, self._runs = options, runs
        self._start(port)

    def _start(self, port):
        command = [YAT, "web", "--port", str(port), "--json", *["--no-runs"] * (not self._runs), *self._options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        self.url = json.loads(line)["url"]
        self.origin, self.port = urljoin(self.url, "/")[:-1], urlsplit(self.url).port

    def stop(self, how=signal.SIGINT):
        """As Ctrl-C does. Returns what it wrote to stderr."""
        if self.process.returncode is not None:
            return ""
        self.process.send_signal(how)
        try:
            return self.process.communicate(timeout=30)[1]
        finally:
            self.process.kill()

    def restart(self, how=signal.SIGINT):
        """On the same port, and with the environment as it is now."""
        assert self.stop(how) == ""
        self._start(self.port)


class Visitor:
    """Follows links and sends forms as a browser with no script would, in this process."""

    def __init__(self, home):
        self.site = Site(home)
        self.site.update = lambda: self.site.jobs.start(UPDATE, "", lambda job: None)  # it would outlive the test
        self.access = Access(make_app(self.site), token_of(home))
        self.client = TestClient(self.access, base_url=f"http://127.0.0.1{self.access.root}")

    def get(self, address, **options):
        return LexborHTMLParser(self.client.get(address, **options).text)

    def post(self, address, **fields):
        return LexborHTMLParser(self.client.post(address, data=fields).text)


class Tab:
    def __init__(self, context, server, address=""):
        self.context, self.server, self.page = context, server, context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.main = self.page.get_by_role("main")
        self.latest = self.page.locator("#latest")
        self.book = self.page.get_by_role("region", name="The book", exact=True)
        self.box = self.page.get_by_role("textbox", name="Your message")
        self.dialog = self.page.get_by_role("dialog")
        self.open(address)

    def open(self, address):
        return self.page.goto(urljoin(self.server.url, address))

    def settle(self):
        """Until no form is on its way and no turn is running. The page's policy forbids `wait_for_function`."""
        self.page.wait_for_load_state()
        expect(self.page.locator("[aria-busy=true], [data-events]")).to_have_count(0)
        self.page.wait_for_load_state()

    def sees(self, text, within=None):
        expect(within or self.main).to_contain_text(text, use_inner_text=True, ignore_case=True)

    def lacks(self, text, within=None):
        expect(within or self.main).not_to_contain_text(text, use_inner_text=True, ignore_case=True)

    def link(self, name, within=None):
        return (within or self.main).get_by_role("link", name=name).first

    def button(self, name, within=None):
        return (within or self.main).get_by_role("button", name=name).last

    def follow(self, name, within=None):
        with self.page.expect_navigation():
            self.link(name, within).click()

    def go(self, screen):
        """By the bar at the top."""
        bar = self.page.get_by_role("banner")
        if screen in _IN_THE_MENU:
            bar.get_by_label("Menu").click()
        self.follow(screen, bar)

    def press(self, name, within=None):
        self.button(name, within).click()
        self.settle()

    def unfold(self, words, within=None):
        (within or self.main).locator("summary").filter(has_text=words).first.click()

    def choose(self, name):
        """From the lesson's menu."""
        self.unfold("More")
        self.press(name)

    def fill(self, label, text, within=None):
        (within or self.main).get_by_label(label).filter(visible=True).fill(text)

    def say(self, *messages):
        """Covers a passage first, if one is being read."""
        for message in messages:
            if self.button("Cover it and ask me").count():
                self.press("Cover it and ask me")
            self.box.fill(message)
            self.press("Send")

    def begin(self):
        """From Today up to the first question, with its passage covered."""
        self.press("Start")
        self.press("Cover it and ask me")
        self.sees("The passage is covered.")

    def upload(self, *paths):
        self.main.get_by_label("Drop a book here").set_input_files(paths)


def record_troubles(learner):
    """Something for each part of the Operations screen."""
    journal = Journal(learner.home.tracker, Clock.of(load_settings(learner.home)), "test")
    call = {"purpose": "chat", "model": "m", "prompt_version": "v", "status": "ok", "latency_ms": 1}
    journal.append(kinds.ModelCalled(**call, input_tokens=2_000_000, output_tokens=1_000), env="bees")
    for version, failed in (("aaaa1111", 0), ("bbbb2222", 3)):
        counts = {"passed": 10 - failed, "failed": failed, "not-run": 2, "unscored": 0, "error": 0}
        graded = {"prompt_version": version, "suite": "s", "counts": counts, "green": not failed, "whole": True}
        journal.append(kinds.EvalsGraded(model="m", **graded))
    confusion = dict.fromkeys(kinds.Confusion.model_fields, 10)
    calibrated = {"model": "m", "rubric_version": "r", "dimension": "pedagogy", "labels": "l.jsonl", "passed": False}
    journal.append(
        kinds.JudgeCalibrated(kappa=0.05, interval=(-0.1, 0.3), n=40, unscored=0, confusion=confusion, **calibrated)
    )
    journal.append(kinds.KbConnected(), env="bees")
    learner.write("home/config.toml", "[budget.prices.m]\ninput = 3\noutput = 10")
    learner.write("home/tracker/torn.jsonl", '{"v": 1, "id')
    record_run(learner.home, "ingest", "The disk is full.")
    publish(learner)
    kill_run(learner.home, "retro")


def foreign_parts(html):
    """The tags and attributes that are not for prose, code or a formula."""
    nodes = list(LexborHTMLParser(html).root.traverse())
    return sorted({name for node in nodes for name in (node.tag, *node.attributes)} - _HARMLESS)
