"""No list, report or export names a term whose question is waiting."""

import pytest

from tests.support.nights import run_jobs
from yat.retro.report import hold_retro


def retros(learner):
    run_jobs(learner.home, hold_retro)
    return "\n".join(path.read_text() for path in learner.home.retros.glob("*.md"))


@pytest.fixture
def missed(reader):
    for day in (1, 2):
        reader.on(day).chat("wasp", "")
    return reader.on(3)


def test_the_retro_names_a_missed_term_by_its_question(missed):
    written = retros(missed)
    assert "drone" not in written.lower()
    assert written.count("is a male bee") >= 3 and "wasp" in written and "has not held" in written


@pytest.mark.parametrize("command", ["mastery show all", "memory", "memory all", "today", "practice mistakes"])
def test_no_list_names_it(missed, command):
    assert "drone" not in missed.ok(*command.split()).out.lower()


def test_the_compiled_book_does_not_name_it(missed):
    missed.ok("notebook", "compile")
    assert "drone" not in (missed.home.root / "envs/bees/book.md").read_text().lower()


def test_an_earlier_answer_is_covered_while_its_question_is_open(reader):
    reader.chat("drone", "/skip")
    assert "“drone”" in reader.ok("mastery", "why", "drone").out
    reader.on(2).ok("practice", "test")
    assert "drone" not in reader.ok("mastery", "why", "drone").out


def test_lines_added_to_a_report_outlive_its_rewriting(missed):
    retros(missed)
    report = missed.home.retros / "2027-03-03.md"
    report.write_text(report.read_text().replace("## Stuck points", "Ask Ann about this.\n\n## Stuck points"))
    for _ in range(2):
        missed.chat("/skip")
        retros(missed)
    assert report.read_text().endswith("## Your notes\n\nAsk Ann about this.\n")
    assert report.read_text().count("Ask Ann") == report.read_text().count("Your notes") == 1


def test_the_mistake_book_covers_an_answer_or_a_correction_that_holds_the_key(reader):
    reader.chat("not a drone", "A drone is the male one")
    assert "A drone is the male one" in reader.ok("practice", "mistakes").out
    listed = reader.on(2).ok("practice", "mistakes").out
    assert "not a _____" in listed and "drone" not in listed
