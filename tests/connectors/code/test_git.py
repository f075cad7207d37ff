import os

import pytest

from tests.support.repos import Repo
from yat.connectors.base import CouldNotCheck


def test_notes_tell_what_is_not_pushed_or_not_committed(repo, look):
    repo.commit({"a.py": "a = 1\n"})
    assert look("git", "shop").notes == ("The repository has no remote, so nothing is pushed.",)
    repo.push()
    assert look("git", "shop").notes == ()
    repo.commit({"b.py": "b = 1\n"})
    repo.write({"a.py": "orders = 1\n", "new/c.py": "orders = 1\n"})
    findings = look("git", "shop")
    assert findings.notes == ("1 commit is not pushed.", "Uncommitted changes to 2 files are not counted.")
    assert [item.text for item in findings.items] == ["a = 1", "b = 1"]


def test_a_branch_with_no_upstream_is_held_against_every_remote_branch(repo, look):
    repo.commit({"a.py": "a = 1\n"})
    repo.push()
    repo.git("switch", "--create", "orders")
    repo.commit({"b.py": "b = 1\n"})
    assert look("git", "shop").notes == ("1 commit is not pushed.",)


def test_a_folder_of_a_larger_repository_is_read_alone(repo, look):
    repo.commit({"api/app.py": "a = 1\n"})
    repo.commit({"other/orders.py": "b = 1\n"})
    findings = look("git", "shop/api")
    assert (findings.summary, [item.name for item in findings.items]) == ("1 commit touches 1 file.", ["app.py"])


def test_the_path_may_be_bare_or_start_at_home_and_no_variable_redirects_it(repo, look, tmp_path, monkeypatch):
    head = repo.commit({"a.py": "a = 1\n", "HEAD": "x", os.fsdecode(b"caf\xe9.py"): "b = 1\n"})
    repo.push()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_DIR", str(Repo(tmp_path / "other").path / ".git"))
    for target in (" ~/shop/ ", "shop-origin.git"):
        findings = look("git", target)
        assert (findings.marker, [item.text for item in findings.items]) == (head, ["x", "a = 1", "b = 1"])


def test_a_check_writes_nothing_and_runs_no_program_of_the_repository(repo, look, tmp_path):
    repo.commit({"a.py": "a = 1\n", ".gitattributes": "*.py filter=own diff=own\n"})
    ran = tmp_path / "ran"
    for key in ("core.fsmonitor", "core.pager", "diff.external", "diff.own.textconv", "filter.own.clean"):
        repo.git("config", key, f"touch '{ran}'; cat #")
    repo.git("config", "filter.own.required", "true")
    repo.write({"a.py": "a = 2\n"})

    def stored():
        return {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}

    before = stored()
    assert look("git", "shop").items[1].text == "a = 1"
    assert (stored(), ran.exists()) == (before, False)
    repo.git("config", "--unset", "core.fsmonitor")
    repo.git("status")
    assert ran.exists()


def test_a_partial_clone_is_never_filled_from_its_remote(repo, look, tmp_path):
    repo.commit({"a.py": "a = 1\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", "--no-checkout", repo.path.as_uri(), tmp_path / "partial")
    with pytest.raises(CouldNotCheck, match="Git could not read"):
        look("git", "partial")


def test_a_damaged_repository_is_not_called_empty(repo, look):
    head = repo.commit({"a.py": "a = 1\n"})
    (repo.path / ".git/objects" / head[:2] / head[2:]).unlink()
    with pytest.raises(CouldNotCheck, match="Git could not read"):
        look("git", "shop")


@pytest.mark.parametrize(
    ("target", "cause"),
    [("nowhere", "There is no"), ("~nobody-here/x", "There is no"), (".", "not a Git repository"), (" ", "empty")],
)
def test_a_wrong_path_could_not_be_checked(look, target, cause):
    with pytest.raises(CouldNotCheck, match=cause):
        look("git", target)


def test_without_git_the_message_says_to_install_it(repo, look, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CouldNotCheck, match="Git is not installed"):
        look("git", "shop")
