import json
import re
import signal
import subprocess
import sys

import pytest
import typer

from tests.support.books import NOTES
from tests.support.learner import YAT, turns_in
from yat.cli.app import app
from yat.home.paths import bundled
from yat.records.kinds import KINDS
from yat.tutor.commands.table import COMMANDS


def test_start_makes_an_env_for_a_book_and_a_second_start_reuses_it(learner):
    book = learner.write("My Bee Book.md", NOTES)
    for _ in range(2):
        (opener,) = turns_in(learner.ok("start", book, "--json").out)
        assert opener.text.startswith("Today's plan: Keeping bees · The colony")
    assert learner.sql("SELECT env, stem FROM sources") == [("my-bee-book", "My-Bee-Book")]


def test_start_with_nothing_opens_the_starter_env_in_a_private_home(learner):
    home = learner.folder / "it's new"
    assert "Today's plan: Base rates" in learner.ok("--home", home, "start").out
    assert home.stat().st_mode & 0o077 == 0


def test_start_with_only_a_bad_file_leaves_no_env_behind(learner):
    assert learner.run("start", learner.write("bad.pdf", "junk")).code == 1
    assert [env["env"] for env in learner.ok("env", "list", "--json").json] == ["bees"]


@pytest.mark.parametrize("arguments", [["run", "weekly"], ["add"], ["lookup", "x", "--limit", "0"], ["nonsense"]])
def test_wrong_usage_exits_2(learner, arguments):
    assert learner.run(*arguments).code == 2


def test_an_unknown_env_gets_a_suggestion(learner):
    outcome = learner.run("chat", "--env", "bes")
    assert outcome.code == 1 and "Did you mean bees?" in outcome.err


@pytest.mark.parametrize("has_warehouse", [True, False])
def test_a_lesson_imports_no_batch_library(reader, has_warehouse):
    if not has_warehouse:
        reader.home.warehouse.unlink()
    command = [sys.executable, "-X", "importtime", "-m", "yat", "chat"]
    run = subprocess.run(command, input="wasp\nwhat is a swarm?\n", capture_output=True, text=True, check=True)
    imported = set(re.findall(r"\| +(\w+)", run.stderr))
    assert "duckdb" in imported
    assert not imported & {"prefect", "great_expectations", "polars", "pandas", "anthropic", "keyring"}


@pytest.mark.parametrize(
    ("command", "stop"),
    [("chat", signal.SIGINT), ("chat", signal.SIGKILL), ("start notes.md --env bees", signal.SIGINT)],
)
def test_a_lesson_that_is_stopped_keeps_its_answers(reader, command, stop):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([YAT, *command.split(), "--json"], cwd=reader.folder, text=True, bufsize=1, **pipes) as chat:
        chat.stdin.write("wasp\n")
        for event in map(json.loads, chat.stdout):
            if (event["type"], event["turn"]) == ("done", 1):
                break
        chat.send_signal(stop)
        chat.wait(timeout=30)
        assert "Traceback" not in chat.stderr.read()
    assert "missed" in reader.on(2).chat()[0].text


def test_every_command_is_in_a_group_and_the_daily_ones_come_first(learner):
    commands = typer.main.get_command(app).commands
    assert [name for name, command in commands.items() if not command.rich_help_panel] == []
    shown = learner.ok("--help").out
    groups = re.findall(r"^╭─ ([\w ]+) ─", shown, re.MULTILINE)
    assert (groups[1], groups[-1]) == ("Study", "For engineers")
    assert re.findall(r"^│ (\w+)", shown, re.MULTILINE)[:3] == ["start", "chat", "today"]


def test_the_chats_help_lists_every_command_once_under_a_heading(reader):
    said = [event for event in reader.chat("/help")[1] if event["metadata"].get("style") in ("source", "table")]
    headings, tables = said[::2], said[1::2]
    assert {event["metadata"]["style"] for event in headings} == {"source"}
    listed = [row[0].split()[0] for table in tables for row in table["metadata"]["rows"]]
    assert listed[0] == "/hint" and len(listed) == len(set(listed))
    assert {"/solve", *(f"/{name}" for name in COMMANDS)} <= set(listed)


def test_the_docs_name_every_command_table_column_and_kind_of_record(reader):
    def page(name):
        return (bundled() / "docs" / f"{name}.md").read_text()

    columns = reader.sql(
        "SELECT table_name, column_name FROM duckdb_columns() WHERE database_name = 'yat' AND schema_name = 'main'"
    )
    rows = {line.split("`")[1]: line for line in page("reference/tables").splitlines() if line.startswith("| `")}
    assert columns
    assert [(table, column) for table, column in columns if not re.search(rf"\b{column}\b", rows.get(table, ""))] == []
    commands = typer.main.get_command(app).commands
    assert [name for name in commands if f"`yat {name}" not in page("reference/commands")] == []
    assert [name for name in COMMANDS if f"`/{name}" not in page("guides/lessons")] == []
    assert [kind for kind in KINDS if f"`{kind}`" not in page("reference/tables")] == []
