import time

import pytest

from tests.support.services import TOKEN, Answer
from yat.connectors.base import CouldNotCheck


@pytest.fixture
def head(repo):
    return repo.commit({"a.py": "a = 1\n"})


def test_a_repository_is_named_as_github_shows_it_or_as_it_was_once_called(github, head, look):
    for target in (
        " me/shop ",
        "github.com/me/shop/",
        "https://www.GitHub.com/me/shop.git",
        "https://github.com/me/shop?tab=readme-ov-file#top",
        "git@github.com:me/shop.git",
        "me/old-shop",
    ):
        assert look("github", target).marker == head


def test_an_address_may_name_a_branch(github, repo, head, look):
    repo.git("switch", "--create", "feature/orders")
    later = repo.commit({"b.py": "b = 1\n"})
    assert look("github", "https://github.com/me/shop/tree/feature/orders").marker == later
    with pytest.raises(CouldNotCheck, match="no such repository or branch"):
        look("github", "me/shop/tree/nowhere")


@pytest.mark.parametrize("variable", ["GITHUB_TOKEN", "GH_TOKEN"])
def test_a_private_repository_needs_a_token(github, head, look, monkeypatch, variable):
    github.is_private = True
    with pytest.raises(CouldNotCheck, match="a private repository needs a GITHUB_TOKEN"):
        look("github", "me/shop")
    monkeypatch.setenv(variable, f"{TOKEN}\n")
    assert look("github", "me/old-shop").marker == head


def test_every_page_of_commits_and_of_files_is_read(github, repo, look):
    repo.commit({f"{name}.py": f"{name} = 1\n" for name in "abcde"})
    stream = "commit refs/heads/long\ncommitter L <l@example.com> 2000000000 +0000\ndata 0\n"
    repo.git("fast-import", "--quiet", given=f"{stream}from refs/heads/main\n{stream * 119}")
    github.files_per_page = 2
    findings = look("github", "me/shop/tree/long")
    assert (findings.summary, findings.is_complete) == ("121 commits touch 5 files.", True)
    assert len(github.requests) == 2 + 3 + 1


def test_a_file_that_comes_without_a_patch_is_downloaded(github, repo, head, look):
    github.longest_patch = 0
    repo.commit({"a.py": "a = 1\nb = 2\n"})
    assert look("github", "me/shop").items[0].text == "a = 1\nb = 2"
    assert look("github", "me/shop", head).items[0].text == "b = 2"


def test_a_comparison_that_github_cuts_short_is_incomplete_and_vouches_for_no_unlisted_file(github, repo, look):
    first = repo.commit({"zoo.py": "deleted = 1\n"})
    repo.commit({f"{number}.md": "x" for number in range(301)} | {"zoo.py": None})
    for marker in ("", first):
        findings = look("github", "me/shop", marker)
        assert not findings.is_complete
        assert all(item.is_empty for item in findings.items)


def test_the_hourly_limit_says_when_it_ends_and_is_not_tried_again(github, look):
    headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 29 * 60 + 59}
    github.script = [Answer(403, {"message": "API rate limit exceeded"}, headers)]
    with pytest.raises(CouldNotCheck, match=r"Try again in 30 minutes\. With GITHUB_TOKEN"):
        look("github", "me/shop")
    assert len(github.requests) == 1


def test_a_secondary_limit_is_waited_out_only_if_it_names_a_short_wait(github, head, look, waits):
    message = {"message": "You have exceeded a secondary rate limit."}
    github.script = [Answer(403, message, {"Retry-After": 2})]
    assert (look("github", "me/shop").marker, waits) == (head, [2])
    github.script = [Answer(403, message, {"x-ratelimit-remaining": 12})]
    with pytest.raises(CouldNotCheck, match="Try again in 1 minute"):
        look("github", "me/shop")
