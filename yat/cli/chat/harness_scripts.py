"""The two scripts in harness/scripts/. They take no words as the learner's, and print no sealed key."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from yat.claude_code.hooks import take_judgement
from yat.claude_code.opening import learner_in, open_tutor
from yat.claude_code.saved_lesson import Conversation
from yat.cli.common import print_json
from yat.cli.error_handling import run_command
from yat.cli.study.reporting import EnvOption, WordsArgument, env_on
from yat.errors import YatError
from yat.extract.quotes import quote
from yat.home.harness.prompts import harness_text
from yat.home.paths import Home
from yat.records.journal import new_id
from yat.rules.guard.key_masking import masked
from yat.study.lesson import Lesson
from yat.study.mastery import numbered_lists, reports
from yat.study.memory.notebook import Notebook
from yat.study.memory.profile import Profile
from yat.study.read_along import source_reports

_LOOKUP_HITS = 5

ontology_app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)
stats_app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
_action = ontology_app.command(context_settings={"ignore_unknown_options": True})  # a phrase may be "-273"

MasteryAction = Literal["show", "why", "judge"]
PracticeAction = Literal["status", "mistakes"]
ProfileAction = Literal["list", "why"]
ReadingAction = Literal["sources", "lookup", "quote", "page"]
NotebookAction = Literal["list", "show"]


def _conversation() -> Conversation:
    return Conversation(os.environ.get("CLAUDE_CODE_SESSION_ID") or "none")


@contextmanager
def _lesson(env: str | None) -> Iterator[Lesson]:
    """The one that is open in this conversation, or else a look at an env from outside any."""
    with open_tutor(_conversation()) as tutor:
        if tutor and env not in (None, tutor.saved.env):
            raise YatError(f"This lesson is in the subject {tutor.saved.env}, and sees no other.")
        learner = tutor.learner if tutor else learner_in(Home.locate())
        lesson = tutor.hosted if tutor else Lesson(learner, env_on(learner, env), new_id())
        lesson.need_open_book("looking things up")
        yield lesson


def _print(lesson: Lesson, report: object, *texts: str) -> None:
    """Prints a report without sealed keys. `texts` come from the sources, and may answer one of today's questions."""
    lesson.note_seen(lesson.answered_in(texts), "model")
    print_json(masked(json.loads(json.dumps(report, default=str)), lesson.sealed()))


def _one(words: list[str] | None, name: str) -> str:
    if not words:
        raise typer.BadParameter(f"{name} is missing.")
    return " ".join(words)


@_action
def mastery(
    action: Annotated[MasteryAction, typer.Argument()] = "show", words: WordsArgument = None, env: EnvOption = None
) -> None:
    """show [UNIT], why POINT, or judge PHRASE... on the answer that the learner has just given."""
    if action == "judge":
        _judge(words or [])
        return
    with _lesson(env) as lesson:
        if action == "show":
            _print(lesson, reports.mastery(lesson, " ".join(words or ())))
        else:
            status = lesson.point(_one(words, "POINT"))
            lesson.note_seen([status], "why")
            _print(lesson, reports.why(lesson, status))


def _judge(quotes: list[str]) -> None:
    conversation = _conversation()
    with open_tutor(conversation) as tutor:
        if not tutor:
            raise YatError("No lesson is open in this conversation, so there is no answer to judge.")
        step = take_judgement(conversation, tutor, quotes)
        print_json({"next": step.note or harness_text("claude-code/judged.md")})


@_action
def practice(action: Annotated[PracticeAction, typer.Argument()] = "status", env: EnvOption = None) -> None:
    """status: what is due, and the open question. mistakes: the open ones."""
    with _lesson(env) as lesson:
        numbered_lists.note_mistakes_listed(lesson)
        _print(lesson, reports.practice(lesson) if action == "status" else reports.mistakes(lesson))


@_action
def profile(
    action: Annotated[ProfileAction, typer.Argument()] = "list", words: WordsArgument = None, env: EnvOption = None
) -> None:
    """list, or why [NUMBER]."""
    with _lesson(env) as lesson:
        lines = Profile(lesson.learner)
        _print(lesson, lines.lines() if action == "list" else lines.why("".join(words or ())))


@_action
def reading(
    action: Annotated[ReadingAction, typer.Argument()] = "sources", words: WordsArgument = None, env: EnvOption = None
) -> None:
    """sources, lookup WORDS, quote LOCATION PHRASE, or page LOCATION."""
    with _lesson(env) as lesson:
        if action == "sources":
            _print(lesson, source_reports.sources(lesson))
            return
        if action == "lookup":
            hits = lesson.library.lookup(_one(words, "WORDS"), _LOOKUP_HITS)
            lesson.note_help("lookup")
            _print(lesson, [asdict(hit) for hit in hits], *(hit.snippet for hit in hits))
            return
        _, page = lesson.library.locate(_one((words or [])[:1], "LOCATION"))
        page = page.without_answers()
        text = page.text if action == "page" else quote(page.reliable_part().text, _one((words or [])[1:], "PHRASE"))
        lesson.note_help("page")
        _print(lesson, {"found": text is not None, "text": text or "", "page_label": page.label}, text or "")


@_action
def notebook(
    action: Annotated[NotebookAction, typer.Argument()] = "list", words: WordsArgument = None, env: EnvOption = None
) -> None:
    """list, or show POINT."""
    with _lesson(env) as lesson:
        book = Notebook(lesson)
        if action == "list":
            report = reports.notebook(book)
            _print(lesson, {part: [row["point"] for row in report[part]] for part in ("pages", "pending")})
        else:
            status = lesson.point(_one(words, "POINT"))
            lesson.note_seen([status], "notebook")
            _print(lesson, reports.page(book, status))


@stats_app.command()
def stats(
    env: Annotated[str | None, typer.Option(help="One subject. Default: the lesson's, or else all of them.")] = None,
    days: Annotated[int | None, typer.Option(min=1, help="Only the last N days, today included.")] = None,
) -> None:
    """Lessons and their outcomes, and why attempts failed."""
    from yat.retro.stats import current_stats

    problems: list[str] = []
    with open_tutor(_conversation()) as tutor:
        home = tutor.learner.home if tutor else Home.locate()
        found = asdict(current_stats(home, tutor.saved.env if tutor else env, days, problems))
        report = json.loads(json.dumps(found | {"problems": problems}, default=str))
        print_json(masked(report, tutor.hosted.sealed() if tutor else ()))


SCRIPTS = {"ontology.py": ontology_app, "interaction-stats.py": stats_app}


def ontology() -> None:
    run_command(typer.main.get_command(ontology_app), "ontology.py")


def interaction_stats() -> None:
    run_command(typer.main.get_command(stats_app), "interaction-stats.py")
