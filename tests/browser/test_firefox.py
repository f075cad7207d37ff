"""The main path in Firefox. Playwright drives only a build of its own, so this speaks Firefox's Marionette."""

import json
import os
import re
import shutil
import socket
import subprocess

import pytest

from tests.support.web import PATIENCE, Server

_ENTER = "\ue007"
_PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}  # it reaches only loopback


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._read()
        self.do("NewSession")
        self.do("SetTimeouts", implicit=PATIENCE)

    def _read(self):
        size = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(size)))

    def do(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._read()
        assert not error, (command, parameters, error["message"])
        return result.get("value") if isinstance(result, dict) else result

    def find(self, path):
        """Waits for it."""
        return next(iter(self.do("FindElement", using="xpath", value=path).values()))

    def sees(self, text):
        self.find(f"//main[contains(., '{text}')]")

    def click(self, text, kind="button"):
        self.do("ElementClick", id=self.find(f"//{kind}[contains(., '{text}')]"))

    def type(self, path, text):
        self.do("ElementSendKeys", id=self.find(path), text=text)


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which(os.environ.get("FIREFOX", "firefox")) or shutil.which("firefox-esr")
    assert program, "This needs Firefox. Install it, or set FIREFOX to its path."
    (profile := tmp_path / "firefox").mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"HOME": str(profile)}
    ) as process:
        try:
            port = next(found[1] for line in process.stdout if (found := re.search(r"Listening on port (\d+)", line)))
            with socket.create_connection(("127.0.0.1", int(port)), 120) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()


@pytest.fixture
def server():
    running = Server()
    yield running
    assert running.stop() == ""


def test_a_book_is_added_a_question_is_answered_across_a_reload_and_the_book_is_read(server, firefox, textbook):
    box = "//textarea[@aria-label='Your message']"
    firefox.do("Navigate", url=server.url)
    firefox.type("//input[@type='file']", str(textbook))
    firefox.click("Read it")
    firefox.click("Start studying")
    firefox.find("//*[@aria-label='Page 1, as printed']")
    firefox.click("Cover it and ask me")
    firefox.sees("_____ is a male bee")
    firefox.type(box, "dro")
    firefox.do("Refresh")
    assert firefox.do("GetElementProperty", id=firefox.find(box), name="value") == "dro"
    firefox.type(box, f"ne{_ENTER}")
    firefox.sees("Correct")
    firefox.click("Book", "nav//a")
    firefox.sees("1 of 2 passed")
    firefox.click("reading", "a")
    firefox.find("//*[@aria-label='Page 1, as printed']")
