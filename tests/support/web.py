"""The real `yat web`, and a tab of a real Chromium on it."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.learner import YAT

_QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
_QUIET += ["--disable-background-networking", "--disable-component-update"]
PATIENCE = 30_000  # milliseconds


@contextmanager
def chromium():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "This needs Chromium. Install it, or set CHROMIUM to a browser of its family."
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_QUIET) as browser:
        yield browser


class Server:
    def __init__(self, *options, env=None):
        command = [YAT, "web", "--port", "0", "--no-browser", "--json", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=env)
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        self.url = json.loads(line)["url"]
        self.root = self.url.partition("?")[0]

    def stop(self):
        """As Ctrl-C does. Returns what it wrote to stderr."""
        if self.process.returncode is not None:
            return ""
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.communicate(timeout=30)[1]
        finally:
            self.process.kill()


class Tab:
    def __init__(self, browser, server, **options):
        self.context, self.server = browser.new_context(**options), server
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(server.url)
        self.main = self.page.get_by_role("main")
        self.latest = self.page.locator(".st-key-latest")
        self.settle()

    def settle(self):
        self.page.wait_for_selector("[data-test-script-state=notRunning] .yat")

    def sees(self, text, within=None):
        expect(within or self.main).to_contain_text(text)
        self.settle()

    def go(self, name):
        self.page.get_by_role("link", name=name).click()
        if name not in ("Today", "Lesson"):
            expect(self.page.get_by_role("heading", name=name, level=1)).to_be_visible()
        self.settle()

    def press(self, name):
        self.settle()
        self.page.get_by_role("button", name=name).last.click()

    def say(self, message):
        self.settle()
        box = self.page.get_by_test_id("stChatInputTextArea")
        box.fill(message)
        box.press("Enter")

    def begin(self):
        """Up to the first question, with its passage covered."""
        self.press("Start the lesson")
        self.press("Cover it and ask me")
        self.sees("The passage is covered.")

    def upload(self, *paths):
        self.page.locator("input[type=file]").set_input_files(paths)
        self.press(f"Add {len(paths)} file")
