"""The rules that a local repository and GitHub share. Each test runs on both."""

import pytest

USERS = '@app.get("/users")\ndef users():\n    return db.users()\n'
ORDERS = '@app.get("/orders")\ndef orders():\n    return db.orders()\n'
ORDERS_LINES = '@app.get("/orders")\ndef orders():\nreturn db.orders()'


@pytest.fixture(params=[("git", "shop"), ("github", "me/shop")], ids=["git", "github"])
def check(request, look, github):
    return lambda after="": look(*request.param, after)


def texts(findings):
    assert all(item.is_empty == (not item.text) for item in findings.items)
    return {item.name: item.text for item in findings.items}


def test_three_commits_to_one_route_are_one_route_whatever_their_messages_claim(repo, check):
    repo.commit({"app.py": USERS.replace("db.users()", "[]")}, "Add the API")
    repo.commit({"app.py": USERS}, "Add orders")
    head = repo.commit({"app.py": USERS + "# TODO: orders\n"}, "Finish orders and payments")
    findings = check()
    assert (findings.summary, findings.marker, findings.is_complete) == ("3 commits touch 1 file.", head, True)
    assert texts(findings) == {"app.py": '@app.get("/users")\ndef users():\nreturn db.users()'}


def test_an_empty_repository_is_a_finding(check):
    findings = check()
    assert (findings.summary, findings.items, findings.is_complete) == ("The repository has no commits.", (), True)


def test_work_that_was_removed_is_gone_and_work_that_was_moved_is_not(repo, check):
    repo.commit({"users.py": USERS, "old.py": ORDERS, "app.py": "a = 1\nb = 2\n"})
    repo.commit({"users.py": None, "old.py": None, "api/new.py": ORDERS, "app.py": "a = 1\n"})
    assert texts(check()) == {"api/new.py": ORDERS_LINES, "app.py": "a = 1"}


def test_prose_data_lock_files_secrets_binaries_and_bare_imports_show_nothing(repo, check):
    names = ["README", "docs/Orders.MD", "package-lock.json", "uv.lock", "a.csv", ".env", "node_modules/a/orders.js"]
    others = {"orders.bin": b"\0orders", "orders.py": "from flask import Blueprint\n", "__init__.py": ""}
    repo.commit(dict.fromkeys(names, "orders = 1\n") | others | {"requirements.txt": "flask\n"})
    findings = check()
    assert texts(findings) == dict.fromkeys([*names, *others], "") | {"requirements.txt": "flask"}
    assert findings.is_complete


def test_after_a_marker_only_later_work_counts(repo, check):
    marker = repo.commit({"app.py": USERS, "db.py": "db = connect()\n"})
    repo.commit({"app.py": f"{USERS}\n{ORDERS}", "new.py": "tax = 1\n"})
    findings = check(marker)
    assert findings.summary == "1 commit touches 2 files."
    assert texts(findings) == {"app.py": ORDERS_LINES, "new.py": "tax = 1"}


def test_renaming_and_reindenting_old_work_does_not_make_it_new(repo, check):
    marker = repo.commit({"users.py": USERS, "b.py": ORDERS})
    repo.commit({"users.py": None, "payments.py": USERS, "b.py": ORDERS.replace("    ", "\t").replace("\n", "\r\n")})
    assert texts(check(marker)) == {"payments.py": "", "b.py": ""}


def test_a_line_added_deep_in_a_docstring_is_no_code(repo, check):
    source = 'def users():\n    """Lists users.\n' + "    More.\n" * 9 + '{}    """\n    return 1\n'
    marker = repo.commit({"app.py": source.format("")})
    repo.commit({"app.py": source.format("    Orders come next.\n") + "tax = 1\n"})
    assert texts(check(marker)) == {"app.py": "tax = 1"}


def test_a_marker_that_selects_nothing_gives_the_whole_history_and_says_so(repo, check):
    repo.commit({"orders.py": ORDERS})
    rewritten = repo.commit({"users.py": USERS})
    repo.git("commit", "--amend", "--message", "Reworded")
    head = repo.git("rev-parse", "HEAD")
    for marker, why in [(head, "no new commit"), (rewritten, "lacks"), ("f" * 40, "lacks"), ("--all", "lacks")]:
        findings = check(marker)
        assert findings.summary == "2 commits touch 2 files."
        assert why in findings.notes[0]


def test_merged_work_counts_and_an_unmerged_branch_does_not(repo, check):
    marker = repo.commit({"app.py": USERS})
    for branch in ("orders", "payments"):
        repo.git("switch", "--create", branch, "main")
        repo.commit({f"{branch}.py": f"{branch} = 1\n"})
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "--no-edit", "orders")
    assert texts(check(marker)) == {"orders.py": "orders = 1"}


def test_odd_file_names_survive_but_cannot_take_over_a_terminal(repo, check):
    names = ["naïve 注文.py", '-a "b" #1?%20*.py', "two\nlines.py", "\x1b[31mred.py"]
    marker = repo.commit({name: f"a{number} = 1\n" for number, name in enumerate(names)})
    repo.commit({name: f"a{number} = 1\nb = 2\n" for number, name in enumerate(names)})
    assert texts(check(marker)) == dict.fromkeys([*names[:2], "two lines.py", "red.py"], "b = 2")


def test_a_long_history_is_cut_and_says_so(repo, check, monkeypatch):
    for module in ("commits", "git", "github"):
        monkeypatch.setattr(f"yat.connectors.code.{module}.MAX_COMMITS", 2)
    hashes = [repo.commit({f"{name}.py": f"{name} = 1\n"}) for name in "abcd"]
    for marker, is_complete in [("", False), (hashes[0], False), (hashes[1], True)]:
        findings = check(marker)
        assert (list(texts(findings)), findings.is_complete) == (["c.py", "d.py"], is_complete)
        assert ("Only the last 2 commits were read." in findings.notes) != is_complete
        assert not any("lacks" in note for note in findings.notes)


def test_a_file_too_large_to_read_is_not_called_empty(repo, check):
    repo.commit({"app.py": ORDERS, "big.py": "x = 1\n" * 200_000})
    findings = check()
    assert (list(texts(findings)), findings.is_complete) == (["app.py"], False)
    assert "Too large or too many to read: big.py." in findings.notes
