import pytest

from tests.support.claude_hooks import Host
from tests.support.shared_setup import shared_setup
from yat.claude_code.plugin_folder import plugin_files, write_files


@pytest.fixture
def host(reader, monkeypatch):
    """A conversation with the plugin loaded, and no lesson open."""
    return Host(reader, monkeypatch)


@pytest.fixture
def plugin(host):
    folder = host.learner.folder / "it's a plugin"
    write_files(folder, plugin_files(host.learner.home))
    return folder


@pytest.fixture
@shared_setup
def _opened(reader, host):
    host.type("/yat:session")


@pytest.fixture
def lesson(host, _opened):
    """The same, with a question open whose key is "drone"."""
    return host
