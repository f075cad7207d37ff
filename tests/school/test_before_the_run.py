"""What `yat run nightly --homes` settles before it starts Prefect. tests/flows has the runs themselves."""

import pytest
from yat.flows.runtime.cluster import try_cluster

from yat.errors import YatError
from yat.school.homes import School
from yat.school.nightly import school_run


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("run retro --homes .", "Only nightly"),
        ("run nightly --homes . --home x", "either this or --home"),
        ("--home x run nightly --homes .", "either this or --home"),
        ("run nightly --homes . --dask tcp://127.0.0.1:9 --workers 2", "own workers"),
        ("run nightly --homes . --dask=", "takes an address"),
        ("run nightly --homes . --workers 0", "--workers"),
        ("run nightly --dask tcp://127.0.0.1:9", "needs --homes"),
        ("run nightly --workers 2", "needs --homes"),
        ("run nightly --timeout 2", "needs --homes"),
    ],
)
def test_options_that_do_not_go_together_are_wrong_usage(learner, monkeypatch, arguments, reason):
    monkeypatch.setenv("COLUMNS", "200")
    outcome = learner.run(*arguments.split())
    assert outcome.code == 2 and reason in outcome.err


@pytest.mark.parametrize(
    ("folder", "cause"), [("nowhere", "no folder at"), ("empty", "no home in"), ("home", "is itself a home")]
)
def test_a_folder_without_homes_is_named_and_left_as_it_is(learner, tmp_path, folder, cause):
    learner.write("empty/readme.txt", "Homes go here.")
    outcome = learner.run("run", "nightly", "--homes", tmp_path / folder)
    assert outcome.code == 1 and cause in outcome.err and not list(tmp_path.rglob(".yat"))


def test_each_home_is_on_the_roll_once_and_so_is_one_that_cannot_be_reached(learner, tmp_path):
    for file in ("ada/config.toml", "list.csv", ".trash/config.toml", "lost+found/1", "photos/1.png"):
        learner.write(file, "")
    (tmp_path / "alias").symlink_to(tmp_path / "home")
    (tmp_path / "gone").symlink_to(tmp_path / "nowhere")
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    roster = School.locate(tmp_path).roster()
    assert roster.homes == ["ada", "gone", "home", "loop"]
    assert roster.skipped == [
        "photos is skipped: it has no envs/, tracker/ or config.toml.",
        "alias is skipped: it is the same home as home.",
    ]


def test_a_run_clears_what_a_killed_one_left_and_writes_no_key(learner, tmp_path):
    left = learner.write(".yat/run-0/extractions/book.json", "{}")
    with school_run(School(tmp_path)) as run:
        assert not left.exists()
        assert run.variables()["YAT_NOW"] == "2027-03-01T09:00" and "dummy-key" not in run.plan.read_text()
    assert not run.folder.exists()


def test_dask_without_its_extra_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr("yat.extract.extras.find_spec", lambda name: None)
    with school_run(School(tmp_path)) as run, pytest.raises(YatError, match=r'pip install .*"yat\[dask\]"'):
        try_cluster("tcp://127.0.0.1:9", run)
