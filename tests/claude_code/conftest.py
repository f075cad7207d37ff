import pytest

from tests.support.claude_hooks import Host


@pytest.fixture
def host(reader, monkeypatch):
    """A conversation with the plugin loaded, and no lesson open."""
    return Host(reader, monkeypatch)


@pytest.fixture
def lesson(host):
    """The same, with a question open whose key is "drone"."""
    host.type("/yat:session")
    return host
