"""What a flow's checks refuse, no other publish lets in."""

import subprocess
import sys

import pytest

from tests.support.nights import run_jobs
from tests.support.publishing import publish
from yat.errors import YatError
from yat.home.settings import Clock
from yat.pipeline.consolidate import publish_records
from yat.pipeline.run_ledger import recorded_run
from yat.sources.rebuild import catch_up
from yat.warehouse import checks
from yat.warehouse.connection import sql_file
from yat.warehouse.publish import publishing

RULES = {
    "records": "SELECT answer AS name, nullif(answer, 'wasp') AS fine FROM attempts",
    "sources": "SELECT stem AS name, nullif(stem, 'wasps') AS fine FROM sources",
}


@pytest.fixture
def strict(reader, monkeypatch):
    """A learner whose suites each have one more check, which a sound home can be made to fail."""

    def with_a_rule(name):
        query = RULES[name.removeprefix("suites/").removesuffix(".toml")]
        rule = f'[[checks]]\nrule = "no wasp gets in"\nquery = "{query}"\n'
        return f'{sql_file(name)}\n{rule}expectation = "expect_column_values_to_not_be_null"\narguments.column = "fine"'

    monkeypatch.setattr(checks, "sql_file", with_a_rule)
    return reader


def test_no_other_publish_lets_in_the_records_that_the_night_refused(strict):
    strict.chat("wasp")
    with pytest.raises(YatError) as at_night:
        run_jobs(strict.home, publish_records)
    with pytest.raises(YatError) as at_the_button:
        catch_up(strict.home, Clock())
    assert str(at_the_button.value) == str(at_night.value) and "no wasp gets in" in str(at_night.value)
    with recorded_run(strict.home, "retro", post=True):
        pass
    strict.add_notes("# Honey\n\n**Nectar** is what bees make honey from.\n", "honey.md")
    assert strict.lookup("nectar honey")[0].startswith("honey:")
    strict.ok("sources", "remove", "honey", "--env", "bees")
    assert strict.sql("SELECT flow FROM flow_runs") == [("retro",)] and strict.sql("FROM attempts") == []
    strict.home.warehouse.unlink()
    assert "no wasp gets in" in catch_up(strict.home, Clock())[0]
    assert strict.sql("SELECT stem FROM sources") == [("notes",)] and strict.sql("FROM attempts") == []
    strict.ok("export", strict.folder / "yat.zip")
    imported = strict.ok("import", strict.folder / "yat.zip", "--home", strict.folder / "copy", "--json").json
    assert "no wasp gets in" in imported["warnings"][0]
    assert strict.ok("practice", "mistakes", "--json", "--home", strict.folder / "copy").json[0]["answer"] == "wasp"


def test_a_source_that_fails_a_check_is_not_published(strict):
    outcome = strict.run("add", strict.write("wasps.md", "# Wasps\n\nThey sting twice.\n"), "--env", "bees")
    assert outcome.code == 1 and "no wasp gets in" in " ".join(outcome.err.split())
    assert strict.sql("SELECT stem FROM sources") == [("notes",)]


@pytest.mark.parametrize(
    ("suite", "damage"),
    [
        ("sources", "UPDATE pages SET text = ' '"),
        ("sources", "UPDATE sources SET page_count = 99"),
        ("sources", "INSERT INTO blocks FROM blocks"),
        ("records", "INSERT INTO quarantine SELECT file, line, 'twice', [] FROM records"),
        ("records", "UPDATE records SET cites = ['gone']"),
    ],
)
def test_the_quick_checks_agree_with_great_expectations(reader, suite, damage):
    publish(reader)
    with pytest.raises(checks.CheckFailedError) as failure, publishing(reader.home, Clock()) as staged:
        assert checks.refusal(staged, suite) is None
        staged.execute(damage)
        quick = checks.refusal(staged, suite)
        checks.check(staged, suite, [])
    assert quick.partition("not so for")[0] == str(failure.value).partition("not so for")[0]


def test_adding_a_file_loads_no_great_expectations(learner):
    program = "import sys, atexit; from yat.cli.app import run; atexit.register(lambda: print(*sys.modules)); run()"
    command = [sys.executable, "-c", program, "add", learner.write("a.md", "# Bees\n\nThey fly.\n"), "--env", "bees"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "yat.warehouse.checks" in loaded and "great_expectations" not in loaded
