"""A whole day with no model, where only loopback exists, under strace: it sees native code and every child too."""

import re
import shutil
import socket
import subprocess
import sys
from ipaddress import ip_address

import psutil
import pytest

_WATCH = ["strace", "--follow-forks", "--seccomp-bpf", "-qq", "-e", "signal=none", "-s", "0"]
_WATCH += ["-e", "trace=connect,sendto,sendmsg,sendmmsg"]
_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^}]*?"([\da-f.:]+)"')
_NAME_SERVER, _STAND_INS = 53, 9  # every test's model and service addresses are on port 9
_OWN_ADDRESS = "192.0.2.1"  # which this test gives to its own private loopback device

pytestmark = pytest.mark.skipif(not (shutil.which("strace") and shutil.which("ip")), reason="needs strace and ip")


def contacts(log):
    return [(host, int(port)) for port, host in _ADDRESS.findall(log.read_text())]


def leaving(log):
    """Asking for a name counts, even if the name server is on loopback."""
    return {
        (host, port)
        for host, port in contacts(log)
        if not ip_address(host).is_loopback or port in (_NAME_SERVER, _STAND_INS)
    }


def prove_the_watcher(log):
    subprocess.run(["ip", "address", "add", _OWN_ADDRESS, "dev", "lo"], check=True)
    with socket.create_server((_OWN_ADDRESS, 443)), socket.socket(type=socket.SOCK_DGRAM) as names:
        names.bind(("127.0.0.1", _NAME_SERVER))
        calls = f"socket().connect({(_OWN_ADDRESS, 443)}); socket(type=SOCK_DGRAM).sendto(b'?', {names.getsockname()})"
        grandchild = ["sh", "-c", '"$@"; true', "sh", sys.executable, "-c", f"from socket import *; {calls}"]
        subprocess.run([*_WATCH, "-o", log, *grandchild], check=True)
    subprocess.run(["ip", "address", "del", f"{_OWN_ADDRESS}/32", "dev", "lo"], check=True)
    assert leaving(log) == {(_OWN_ADDRESS, 443), ("127.0.0.1", _NAME_SERVER)}


@pytest.mark.namespaced
def test_nothing_tries_to_leave_in_a_day_with_no_model(tmp_path, textbook, monkeypatch, counts):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    assert [name for name, device in psutil.net_if_stats().items() if device.isup] == ["lo"]
    log = tmp_path / "calls.log"
    prove_the_watcher(log)
    (user := tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(user))  # no library finds an opt-out that is this machine's and not yat's
    for name in ("DO_NOT_TRACK", "CI", "YAT_NOW"):
        monkeypatch.delenv(name, raising=False)
    day = [sys.executable, "-m", "tests.faults.whole_day", tmp_path, textbook]
    done = subprocess.run([*_WATCH, "-o", log, *day], check=True, stdout=subprocess.PIPE, text=True)
    assert not leaving(log)
    assert contacts(log)  # Prefect's server and the dashboard
    counts["closed network: commands"] += int(done.stdout)
    counts["closed network: calls to loopback"] += len(contacts(log))
    counts["closed network: calls to anywhere else"] += len(leaving(log))
