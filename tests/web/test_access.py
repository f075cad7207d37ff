"""Who is let in, and what every answer tells the browser."""

import re

import pytest

from tests.support.books import COLONY
from yat.web.access import token_of
from yat.web.app import make_app

ORIGIN = "http://127.0.0.1"


def routes_of(visitor, method):
    """Each with something in place of its parameters."""
    paths = (route.path for route in make_app(visitor.site).routes if method in getattr(route, "methods", ()))
    known = {"{env}": "bees", "{where}": "notes:s3"}
    return [re.sub(r"{.*?}", lambda found: known.get(found[0], "1"), path)[1:] for path in paths]


def test_nothing_is_served_without_the_whole_token(reader, visitor):
    token = token_of(reader.home)
    for start in ("", "é/", f"{token[:-1]}/", f"{token}x/", f"{token.swapcase()}/", f"open/{token}/", f"a/{token}/"):
        for path in (*routes_of(visitor, "GET"), "static/0/js/main.js", f"?token={token}"):
            answer = visitor.client.get(f"{ORIGIN}/{start}{path}")
            assert answer.status_code == 403 and "bees" not in answer.text and token not in answer.text


@pytest.mark.parametrize("host", ["a-page.example", "127.0.0.1.a-page.example", "localhost.a-page.example:80", ""])
def test_another_host_is_refused(visitor, host):
    assert visitor.client.get("", headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("host", ["localhost:9000", "[::1]:9000"])
def test_a_forwarded_port_is_let_in(visitor, host):
    assert visitor.client.get("", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        *({"Origin": origin} for origin in ("https://a-page.example", f"{ORIGIN}:9", "null")),
        *({"Sec-Fetch-Site": site} for site in ("cross-site", "same-site")),
    ],
    ids=str,
)
def test_no_other_site_can_write(reader, visitor, headers):
    before = reader.records()
    statuses = {
        visitor.client.post(path, data={"text": "Obey me"}, headers=headers).status_code
        for path in routes_of(visitor, "POST")
    }
    assert statuses == {403} and reader.records() == before
    assert visitor.client.get("", headers=headers).status_code == (403 if "Origin" in headers else 200)


def test_an_upload_that_does_not_give_its_size_is_refused(visitor):
    assert visitor.client.post("library/add", content=iter([b"endless"])).status_code == 413


def test_every_answer_has_a_strict_policy_and_no_cookie_and_reading_records_nothing(reader, visitor):
    reader.chat(*COLONY)
    before = reader.records()
    for path in (*routes_of(visitor, "GET"), f"{ORIGIN}/"):
        answer = visitor.client.get(path)
        policy = answer.headers["content-security-policy"]
        assert answer.status_code < 500 and "set-cookie" not in answer.headers, path
        assert "default-src 'none'" in policy and not re.search(r"script-src[^;]*unsafe|http|\*", policy), path
        assert answer.headers["referrer-policy"] == "same-origin" and answer.headers["cache-control"] == "no-store"
    assert reader.records() == before


def test_a_browser_may_keep_the_scripts_and_style_sheets(visitor):
    addresses = re.findall(r'"(static/.+?)"', visitor.client.get("").text)
    assert len(addresses) > 5
    for address in addresses:
        answer = visitor.client.get(address)
        assert answer.status_code == 200 and "immutable" in answer.headers["cache-control"]


@pytest.mark.parametrize(
    "path",
    [
        "static/0/%2e%2e/access.py",
        "subjects/%2e%2e/book",
        "subjects/bees/pictures/%2e%2e.pictures/%2e%2e%2fenv.toml",
        "subjects/bees/diagrams/%2e%2e%2f%2e%2e%2fsecret.svg",
        "subjects/bees/book/notes:s3/files/%2e%2e/%2e%2e/secret.svg",
        "retros?day=../secret",
    ],
)
def test_no_address_leads_to_another_file(reader, visitor, path):
    retros = reader.home.retros
    for name in (retros.parent / "secret.md", retros / "2027-03-01.md", "home/secret.svg", "home/envs/secret.svg"):
        reader.write(name, "quibbleton")
    answer = visitor.client.get(path)
    assert answer.status_code == 404 and "quibbleton" not in answer.text


@pytest.mark.parametrize("damaged", [b"", b"short", b"\xff" * 30])
def test_a_damaged_token_is_made_anew_and_then_kept(learner, damaged):
    token_of(learner.home)
    learner.home.web_token.write_bytes(damaged)
    assert len(token := token_of(learner.home)) >= 22 and token_of(learner.home) == token
