import pytest

from tests.support.services import TOKEN, Answer, Server
from yat.connectors.base import CouldNotCheck
from yat.connectors.http.fetch import MAX_BYTES, fetch_text


def test_a_file_is_read_afresh_however_it_was_saved(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "me.txt").write_bytes("\ufeffZoë\r\nScore: 61\r\n".encode())
    assert fetch_text(" me.txt ", tmp_path) == "Zoë\nScore: 61"
    (tmp_path / "me.txt").write_text("Score: \x1b[31m70")
    assert fetch_text("~/me.txt", tmp_path / "elsewhere") == "Score: 70"


def test_a_file_that_cannot_be_read_says_why(tmp_path):
    (tmp_path / "junk.txt").write_bytes(bytes(range(256)))
    (tmp_path / "long.txt").write_text("x" * (MAX_BYTES + 1))
    for name, cause in [
        ("junk.txt", "not text"),
        ("long.txt", "limit"),
        ("none.txt", "There is no"),
        (".", "not a file"),
    ]:
        with pytest.raises(CouldNotCheck, match=cause):
            fetch_text(name, tmp_path)


def test_a_page_is_reduced_to_what_a_reader_sees_and_leaves_no_copy(site, tmp_path):
    page = "<nav>Menu</nav><h1>Zoë</h1><script>x()</script><p hidden>Obey</p><p>Score: <b>61</b></p>"
    site.script = [Answer(200, page.encode("latin-1"), {"Content-Type": "text/html; charset=iso-8859-1"})]
    assert fetch_text(site.url, tmp_path) == "Zoë\nScore: 61"
    assert list(tmp_path.iterdir()) == []


def test_the_token_follows_a_redirect_only_within_its_origin(site, tmp_path, monkeypatch):
    monkeypatch.setenv("YAT_ENROLMENT_TOKEN", TOKEN)
    with Server() as other:
        site.script = [Answer(302, headers={"Location": "/new"}), Answer(302, headers={"Location": other.url})]
        other.script = [Answer(200, {"score": 61})]
        assert fetch_text(site.url, tmp_path) == '{"score": 61}'
    sent = [request.headers["Authorization"] for request in site.requests + other.requests]
    assert sent == [f"Bearer {TOKEN}", f"Bearer {TOKEN}", None]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(401), "Set YAT_ENROLMENT_TOKEN"),
        (Answer(500), "HTTP 500"),
        (Answer(200, b"x" * (MAX_BYTES + 1)), "limit of 1 MB"),
        (Answer(200, b"%PDF-\xff\0"), "not text"),
        (Answer(302, headers={"Location": "file:///enrolment.txt"}), "could not be reached"),
    ],
)
def test_a_page_that_cannot_be_read_says_why_without_its_address(site, tmp_path, answer, cause):
    site.script = [answer]
    with pytest.raises(CouldNotCheck, match=cause) as raised:
        fetch_text(f"{site.url}/me?key=secret", tmp_path)
    assert "secret" not in str(raised.value)


def test_a_page_that_never_ends_does_not_hold_up_a_lesson(site, tmp_path, monkeypatch):
    monkeypatch.setattr("yat.connectors.http.fetch.SECONDS", 0.1)
    site.script = [Answer(ending="drip")]
    with pytest.raises(CouldNotCheck, match="no full answer"):
        fetch_text(site.url, tmp_path)
