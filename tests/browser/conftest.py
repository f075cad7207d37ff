import pytest

from tests.support.web import Server, Tab, chromium


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def open_tab(browser):
    """The first tab starts the server, and the others share its browser profile unless they have options.

    Every test also shows that no script failed, that nothing was asked of another server, and that no cookie was set.
    """
    tabs, servers, contexts = [], [], []

    def open_one(address="", **options):
        if not servers:
            servers.append(Server())
        if options or not contexts:
            contexts.append(browser.new_context(**options))
        tabs.append(Tab(contexts[-1], servers[0], address))
        return tabs[-1]

    yield open_one
    try:
        texts = [tab.page.inner_text("body") for tab in tabs]
        cookies = [cookie for context in contexts for cookie in context.cookies()]
    finally:
        for context in contexts:
            context.close()
        complaints = [server.stop() for server in servers]
    assert complaints == [""] and cookies == []
    for tab, text in zip(tabs, texts, strict=True):
        assert [url for url in tab.requests if not url.startswith(tab.server.url)] == []
        assert tab.errors == [] and "failed unexpectedly" not in text
