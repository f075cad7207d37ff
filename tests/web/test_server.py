"""The real server, as any program on this machine meets it."""

import http.client
import os
import socket
import stat

import httpx2
import psutil
import pytest

from tests.support.web import Server


@pytest.fixture
def server(reader):
    running = Server()
    yield running
    assert running.stop() == "" and running.process.returncode == 0


def test_it_listens_on_loopback_alone_and_keeps_its_address_across_a_restart(reader, server):
    listening = [one.laddr.ip for one in psutil.Process(server.process.pid).net_connections() if one.status == "LISTEN"]
    assert listening == ["127.0.0.1"] and stat.S_IMODE(reader.home.web_token.stat().st_mode) == 0o600
    bookmark = f"{server.url}subjects/bees/book"
    server.restart()
    assert "The colony" in httpx2.get(bookmark).text


def test_an_oversized_upload_is_refused_before_it_is_read(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request(
        "POST", f"{server.url.removeprefix(server.origin)}library/add", headers={"Content-Length": 10**9}
    )
    answer = connection.getresponse()
    assert answer.status == 413 and b"500 MB" in answer.read()
    connection.close()


def test_the_browser_is_opened_at_an_address_that_has_no_token_and_works_once(reader, monkeypatch):
    os.mkfifo(told := reader.folder / "told")
    reader.write("browser", f'#!/bin/sh\nprintf %s "$1" > {told}\n').chmod(0o700)
    monkeypatch.setenv("BROWSER", str(reader.folder / "browser"))
    server = Server(options=())
    try:
        address = told.read_text()
        assert address.startswith(server.origin) and reader.home.web_token.read_text() not in address
        assert str(httpx2.get(address, follow_redirects=True).url) == server.url
        assert httpx2.get(address).status_code == 403
    finally:
        server.stop()


def test_a_port_that_is_taken_is_named(learner):
    with socket.create_server(("127.0.0.1", 0)) as other:
        outcome = learner.run("web", "--no-browser", "--port", other.getsockname()[1])
    assert outcome.code == 1 and "already in use" in outcome.err
