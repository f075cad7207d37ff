"""Making, renaming and putting away a subject."""

import pytest

from yat.errors import YatError
from yat.home.env.env_file import env_names, load_env
from yat.home.settings import Clock
from yat.study import subjects


@pytest.mark.parametrize("title", ["Bees", "../../etc", "蜂", 'a "b" = \\c', "x" * 120])
def test_any_title_gets_a_folder_of_its_own_each_time(learner, title):
    made = [subjects.new_subject(learner.home, title).name for _ in range(2)]
    assert sorted(env_names(learner.home)) == sorted(["bees", *made])
    assert [load_env(learner.home, name).spec.title for name in made] == [title, title]


@pytest.mark.parametrize("title", ["", " \n", "x" * 121])
def test_a_title_that_is_empty_or_too_long_changes_nothing(learner, title):
    before = load_env(learner.home, "bees")
    with pytest.raises(YatError, match="1 to 120"):
        subjects.new_subject(learner.home, title)
    with pytest.raises(YatError, match="1 to 120"):
        subjects.rename(before, title)
    assert env_names(learner.home) == ["bees"] and load_env(learner.home, "bees").spec == before.spec


def test_a_subject_keeps_its_history_and_settings_when_it_is_renamed_and_archived(reader):
    reader.chat("drone")
    env = load_env(reader.home, "bees")
    subjects.rename(env, " Honey\nbees ")
    subjects.set_status(env, "archived")
    spec = load_env(reader.home, "bees").spec
    assert (spec.title, spec.status, spec.scheduler) == ("Honey bees", "archived", "ladder")
    with pytest.raises(YatError, match="active or archived"):
        subjects.set_status(env, "gone")
    subjects.set_status(env, "active")
    assert reader.states()["drone"] == "explained"


def test_the_starter_is_installed_once(learner):
    first = subjects.starter_subject(learner.home, Clock())
    records = learner.records()
    assert records and subjects.starter_subject(learner.home, Clock()).name == first.name
    assert learner.records() == records
