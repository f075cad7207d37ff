"""What holds for all three services: a failure is never a finding, and a token goes nowhere else."""

import subprocess
import sys

import pytest

from tests.support.services import TOKEN, Answer
from yat.connectors.base import CouldNotCheck
from yat.connectors.catalogue import CONNECTORS
from yat.connectors.http.site import address, is_safe_for_tokens

SERVICES = {
    "github": ("github", "me/shop", "GITHUB_TOKEN", "YAT_GITHUB_URL"),
    "figma": ("figma", "KEY123", "FIGMA_TOKEN", "YAT_FIGMA_URL"),
    "google_docs": ("google", "doc-1_A", "GOOGLE_DOCS_TOKEN", "YAT_GOOGLE_DOCS_URL"),
}


class Service:
    def __init__(self, name, request):
        fixture, self.target, self.token_variable, self.url_variable = SERVICES[name]
        self.name, self.server, self._look = name, *map(request.getfixturevalue, (fixture, "look"))

    def failure(self, *script, target=None):
        self.server.script = list(script)
        with pytest.raises(CouldNotCheck) as raised:
            self._look(self.name, target or self.target)
        assert TOKEN not in str(raised.value)
        return str(raised.value)


@pytest.fixture(params=SERVICES)
def service(request, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    return Service(request.param, request)


def test_a_failure_names_its_cause_and_never_repeats_what_the_service_said(service):
    for answer, cause in [
        (Answer(401, {"message": f"Bad token {TOKEN}"}), service.token_variable),
        (Answer(403, {"message": TOKEN}), "refused access"),
        (Answer(404), "no such"),
        (Answer(409, {"message": "Conflict"}), "HTTP 409"),
        (Answer(502, "<h1>Bad gateway</h1>"), "HTTP 502"),
        (Answer(200, "<h1>Sign in to the Wi-Fi</h1>"), "not what its API sends"),
        (Answer(200, {}), "not what its API sends"),
        (Answer(200, "[" * 100_000), "not what its API sends"),
        (Answer(200, "[", ending="torn"), "could not be reached"),
    ]:
        assert cause in service.failure(answer)


def test_a_service_that_is_down_could_not_be_checked(service):
    service.server.__exit__()
    assert "could not be reached" in service.failure()


@pytest.mark.parametrize("ending", ["hang", "drip"])
def test_a_whole_check_has_a_time_limit(service, monkeypatch, ending):
    monkeypatch.setattr("yat.connectors.limits.CHECK_SECONDS", 0.1)
    assert "no full answer within 0.1 s" in service.failure(Answer(ending=ending))


def test_a_short_wait_is_taken_twice_and_a_long_one_is_told(service, waits):
    assert "rate limit" in service.failure(*[Answer(429, headers={"Retry-After": 3})] * 3)
    assert "Try again in 4 days" in service.failure(Answer(429, headers={"Retry-After": 345_000}))
    assert (waits, len(service.server.requests)) == ([3, 3], 4)


def test_no_redirect_or_target_leads_to_another_origin(service, site):
    assert "another site" in service.failure(Answer(302, headers={"Location": site.url}))
    assert "without end" in service.failure(*[Answer(302, headers={"Location": "/again"})] * 6)
    for target in (
        f"{site.url}/me/shop",
        f"{site.url}/design/KEY123",
        f"{site.url}/document/d/doc-1_A",
        "me/..",
        "../x",
    ):
        assert "names no" in service.failure(target=target)
    assert site.requests == []


def test_no_link_to_a_next_page_leads_to_another_origin(github, site, look):
    github.script = [Answer(200, [], {"Link": f'<{site.url}/commits?page=2>; rel="next"'})]
    with pytest.raises(CouldNotCheck, match="another site"):
        look("github", "me/shop")
    assert site.requests == []


def test_a_proxy_never_sees_what_goes_to_loopback(service, site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.url)
    service.failure(Answer(404))
    assert (len(service.server.requests), site.requests) == (1, [])


def test_a_mistyped_address_or_token_is_refused_before_any_request(service, monkeypatch):
    monkeypatch.setenv(service.token_variable, f"Bearer {TOKEN}")
    assert "Copy the token again" in service.failure()
    monkeypatch.setenv(service.url_variable, service.server.url.replace("http", "ftp"))
    assert "must be an https address" in service.failure()
    assert service.server.requests == []


@pytest.mark.parametrize(
    ("url", "is_safe"),
    [
        ("https://a.example", True),
        ("http://[::1]:8", True),
        ("http://a.example", False),
        ("http://127.0.0.1.example", False),
    ],
)
def test_only_https_and_loopback_are_safe_for_a_token(url, is_safe):
    assert is_safe_for_tokens(address(url)) == is_safe


@pytest.mark.parametrize("name", ["figma", "google_docs"])
def test_a_missing_token_is_named(name, look, site):
    with pytest.raises(CouldNotCheck, match=f"Set {SERVICES[name][2]}"):
        look(name, SERVICES[name][1])
    assert site.requests == []


def test_connectors_are_found_by_alias_and_by_the_work_that_they_hold():
    assert CONNECTORS.find(" GDocs ").name == "google_docs"
    assert [connector.name for connector in CONNECTORS if "route" in connector.holds] == ["git", "github"]


def test_listing_connectors_and_reading_a_file_load_no_slow_library(tmp_path):
    (tmp_path / "me.txt").write_text("Sam")
    code = (
        "import sys, pathlib; from yat.connectors import catalogue; list(catalogue.CONNECTORS);"
        "from yat.connectors.http import fetch;"
        "fetch.fetch_text('me.txt', pathlib.Path(sys.argv[1])); print({'httpx2', 'pygments'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "set()\n"
