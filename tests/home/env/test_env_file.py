from datetime import date

import pytest

from yat.home.env.env_file import WEEKDAYS, load_env
from yat.home.paths import bundled

CLEAN = 'title = "Bees"\nstatus = "paused"\ncadence = ["mon", "thu"]\nsprint_ends = 2027-04-01\nunits = ["Honey"]\n'


def test_a_new_env_is_active_every_day(learner):
    spec = load_env(learner.home, "bees").spec
    assert (spec.title, spec.status, spec.cadence) == ("bees", "active", WEEKDAYS)


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('"mon", "thu"', '" Monday", "THURS."').replace("paused", "Paused "),
        CLEAN.replace("2027-04-01", '" 2027-04-01"'),
        CLEAN.replace('["Honey"]', '[{ title = "Honey" }]'),
    ],
)
def test_a_file_as_people_type_it_means_the_same(learner, typed):
    learner.edit_env(CLEAN)
    clean = load_env(learner.home, "bees").spec
    learner.edit_env(typed)
    assert load_env(learner.home, "bees").spec == clean
    assert (clean.cadence, clean.sprint_ends) == (("monday", "thursday"), date(2027, 4, 1))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('title = "Bees"\ncadance = ["mon"]', "Did you mean `cadence`?"),
        ('title = "Bees"\nstatus = "on"', "`status` is 'on', but should be 'active', 'paused' or 'archived'"),
        ('title = "Bees"\ncadence = ["mon", "someday"]', "'someday' is not a weekday"),
        ('title = "Bees"\ncadence = "mon"', "a list in [brackets]"),
        ('title = "Bees"\ngoal_date = "01/02/2027"', "a date such as 2027-03-31"),
        ('title = "Bees"\nsprint_ends = 0', "a date such as 2027-03-31"),
        ('title = "Bees"\nunits = [{ title = "A", don = true }]', "Did you mean `done`?"),
        ("tier = 1", "`title` is missing"),
        ("title = Bees", "line 1"),
        ('title = "Bées"'.encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_wrong_env_file_is_named_with_its_cause(learner, text, cause):
    learner.edit_env(text)
    outcome = learner.run("chat")
    assert outcome.code == 1
    assert "env.toml" in outcome.err and cause in outcome.err
    assert len(outcome.err.splitlines()) == 1


@pytest.mark.parametrize("name", ["out", "../up", "two words", ".hidden", "BEES"])
def test_a_name_that_cannot_be_a_folder_of_its_own_is_refused(learner, name):
    assert learner.run("env", "new", name).code == 1
    assert [path.name for path in learner.home.envs.iterdir()] == ["bees"]


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ('{ id = "a", title = "A", requires = ["b"] }, { id = "b", title = "B", requires = ["a"] }', "a → b → a"),
        ('{ id = "a", title = "A", requires = ["c"] }', "'c', which is no point's id"),
        ('{ id = "a", title = "A" }, { id = "a", title = "B" }', "two points have the id 'a'"),
    ],
)
def test_a_map_must_be_a_graph(reader, points, cause):
    reader.write("home/envs/bees/map.toml", f"points = [{points}]")
    outcome = reader.run("chat")
    assert outcome.code == 1
    assert "map.toml" in outcome.err and cause in outcome.err


def test_no_code_or_harness_file_names_a_shipped_env():
    (starter,) = (path.parent.name for path in bundled().glob("envs/[!_]*/env.toml"))
    files = [*bundled().glob("yat/**/*.py"), *bundled().glob("flows/*.py"), *bundled().glob("harness/**/*.md")]
    assert files
    assert [path for path in files if starter in path.read_text()] == []
