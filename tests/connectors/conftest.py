"""No test here has a real token, or an address but that of its own servers."""

import os

import pytest

from tests.support.repos import Repo
from tests.support.services import TOKEN, Figma, GitHub, GoogleDocs, Server
from yat.connectors.base import Query
from yat.connectors.catalogue import CONNECTORS


@pytest.fixture
def site():
    with Server() as server:
        yield server


@pytest.fixture(autouse=True)
def no_real_service(isolated, monkeypatch, site):
    for name in ("GITHUB_TOKEN", "GH_TOKEN", "FIGMA_TOKEN", "GOOGLE_DOCS_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    for name in ("YAT_GITHUB_URL", "YAT_FIGMA_URL", "YAT_GOOGLE_DOCS_URL"):
        monkeypatch.setenv(name, site.url)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def look(tmp_path):
    return lambda name, target, after="": CONNECTORS.find(name).look(Query(target, tmp_path, after))


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop")


@pytest.fixture
def github(repo, monkeypatch):
    with GitHub(repo) as server:
        monkeypatch.setenv("YAT_GITHUB_URL", server.url)
        yield server


@pytest.fixture
def figma(monkeypatch):
    with Figma() as server:
        monkeypatch.setenv("YAT_FIGMA_URL", server.url)
        monkeypatch.setenv("FIGMA_TOKEN", TOKEN)
        yield server


@pytest.fixture
def google(monkeypatch):
    with GoogleDocs() as server:
        monkeypatch.setenv("YAT_GOOGLE_DOCS_URL", server.url)
        monkeypatch.setenv("GOOGLE_DOCS_TOKEN", TOKEN)
        yield server


@pytest.fixture
def waits(monkeypatch):
    """The seconds that a check would have slept."""
    slept = []
    monkeypatch.setattr("yat.connectors.http.api.sleep", slept.append)
    return slept
