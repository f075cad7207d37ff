"""The real server's gate, as any program on this machine meets it."""

import socket

import httpx2
import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.web import Server


@pytest.fixture
def server(tmp_path, monkeypatch):
    (tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("STREAMLIT_SERVER_ADDRESS", "0.0.0.0")
    running = Server()
    yield running
    assert running.stop() == ""


def test_only_the_token_opens_a_page_a_file_or_the_socket_and_only_from_our_own_page(server):
    listening = [one.laddr.ip for one in psutil.Process(server.process.pid).net_connections() if one.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    for path in ("", "?token=", "?token=é", "history", "keys.js", "_stcore/host-config", "media/a.png"):
        assert httpx2.get(server.root + path).status_code == 403
    assert httpx2.put(f"{server.root}_stcore/upload_file/a/b").status_code == 403
    opened = httpx2.get(server.url)
    assert opened.status_code == 200 and "default-src 'self'" in opened.headers["content-security-policy"]
    (cookie,) = (cookie for cookie in opened.headers.get_list("set-cookie") if cookie.startswith("yat-"))
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    saved, stream = {"Cookie": cookie.partition(";")[0]}, f"ws{server.root[4:]}_stcore/stream"
    assert httpx2.get(f"{server.root}keys.js", headers=saved).status_code == 200
    with connect(stream, additional_headers=saved, origin=server.root[:-1]) as accepted:
        assert accepted.response.status_code == 101
    for headers, origin in (({}, server.root[:-1]), (saved, "http://127.0.0.1:9")):
        with pytest.raises(InvalidStatus, match="403"), connect(stream, additional_headers=headers, origin=origin):
            pass


def test_a_port_that_is_taken_is_named(learner):
    with socket.create_server(("127.0.0.1", 0)) as other:
        outcome = learner.run("web", "--no-browser", "--port", other.getsockname()[1])
    assert outcome.code == 1 and "already in use" in outcome.err
