import pytest

from yat.home.settings import Settings
from yat.model.client import ModelClient


@pytest.fixture
def client_of(model, monkeypatch):
    monkeypatch.setattr("yat.model.client.RETRY_WAITS", (0, 0))

    def make(provider="anthropic", api_key=None, name="m", **settings):
        api_key = api_key or ("dummy" if provider in ("anthropic", "openrouter") else "")
        return ModelClient(Settings(provider=provider, base_url=model.url, model=name, **settings), api_key)

    return make
