import pytest

from tests.support.web import Server, Tab, chromium


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def open_tab(browser):
    """The first tab starts the server. Every test also shows that no page failed, or asked for anything elsewhere."""
    tabs = []

    def open_one(**options):
        server = tabs[0].server if tabs else servers.setdefault(0, Server())
        tabs.append(Tab(browser, server, **options))
        return tabs[-1]

    servers = {}
    yield open_one
    texts = [tab.page.inner_text("body") for tab in tabs]
    for tab in tabs:
        tab.context.close()
    assert [server.stop() for server in servers.values()] == [""]
    for tab, text in zip(tabs, texts, strict=True):
        assert [url for url in tab.requests if not url.removeprefix("blob:").startswith(tab.server.root)] == []
        assert tab.errors == [] and "failed unexpectedly" not in text
