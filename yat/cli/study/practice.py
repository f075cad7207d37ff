"""`yat practice`: a lesson's turns, one command at a time."""

from dataclasses import asdict
from functools import partial
from typing import Annotated, Literal

import typer

from yat.cli.chat.screen import Screen
from yat.cli.common import ACTION, HOME, JsonOption, at_terminal, fail, print_json, warn
from yat.cli.study.reporting import (
    AsOfOption,
    EnvOption,
    WordsArgument,
    env_on,
    load_learner,
    model_for,
    needs,
    show,
    show_standing,
)
from yat.home.env.env_file import Env
from yat.home.paths import Home
from yat.rules.mastery.hidden_keys import without_sealed_keys
from yat.study.exam.weak_report import weak_rows
from yat.study.learner import Learner
from yat.study.mastery import grills, numbered_lists, reports
from yat.study.mastery.chapters import chapter_rows
from yat.study.study import Study
from yat.tutor.turn.events import Event
from yat.tutor.turn.orchestrator import Orchestrator
from yat.tutor.views.exam import show_chapters, show_weak_topics
from yat.tutor.views.reports import show_mistakes, show_practice, show_why

Action = Literal[
    "status",
    "mistakes",
    "why",
    "next",
    "answer",
    "hint",
    "show",
    "skip",
    "learn",
    "read",
    "quiz",
    "test",
    "assignment",
    "placement",
    "stop",
    "dispute",
    "undispute",
    "disputed",
    "correct",
    "chapters",
    "weak",
    "goto",
    "problems",
    "mock",
    "example",
    "figure",
    "explain",
    "drop",
    "undrop",
    "fix",
    "write",
    "known",
    "omit",
    "include",
    "terms",
]


def practice(
    context: typer.Context,
    action: Annotated[Action, ACTION] = "status",
    words: WordsArgument = None,
    env: EnvOption = None,
    as_of: AsOfOption = None,
    home: Home = HOME,
    as_json: JsonOption = False,
) -> None:
    """Do reviews and quizzes, or go over your mistakes, without opening the chat.

    - `status`: what is due, and the open question
    - `next`, `learn POINT`: put a question
    - `read [SOURCE] [PLACE]`: start a read-along, which `answer` and `next` take through its steps
    - `answer TEXT`, `hint`, `show`, `skip`: act on the open one
    - `quiz`, `test` or `assignment [COUNT] [UNIT]`, `placement`, `stop`: start or end one
    - `mistakes [all]`, `correct NUMBER TEXT`, `dispute [NUMBER]`: the mistake book
    - `dispute key`, `disputed`, `undispute`: set a wrong key aside, list what needs mending, withdraw an answer
    - `mock`, `problems [SECTION]`, `weak`: a mock exam, the book's exercises, your weakest topics
    - `chapters`, `goto`, `known`, `omit`, `include`, `terms`: as the chat's commands on chapters
    - `example`, `figure`, `explain`, `drop`, `undrop`, `fix`, `write`: as its commands on a question
    - `why POINT`: the records behind its state
    """
    learner = load_learner(context, home, as_of)
    chosen = env_on(learner, env)
    if action == "status":
        study = Study(learner, chosen)
        if as_json:  # only that lists the mistakes
            numbered_lists.note_mistakes_listed(study)
        show_standing(study, reports.practice(study), partial(show_practice, name_of=study.place_name), as_json)
    elif action == "mistakes":
        study = Study(learner, chosen)
        numbered_lists.note_mistakes_listed(study)
        view = partial(show_mistakes, name_of=study.place_name, hidden={status.point.id for status in study.coming()})
        show(study, reports.mistakes(study, closed_too=words == ["all"]), view, as_json)
    elif action == "chapters":
        study = Study(learner, chosen)
        show(study, chapter_rows(study), partial(show_chapters, name_of=study.unit_namer()), as_json)
    elif action == "weak":
        study = Study(learner, chosen)
        show(study, weak_rows(study), partial(show_weak_topics, is_telling=study.title_check()), as_json)
    elif action == "why":
        study = Study(learner, chosen)
        report = reports.why(study, study.point(" ".join(needs(words, "practice why POINT"))))
        show(study, report if as_json else without_sealed_keys(report, [study.progress]), show_why, as_json)
    elif action == "answer":
        take_turn(learner, chosen, " ".join(needs(words, "practice answer TEXT")), as_json, is_answer=True)
    else:
        if action == "learn" and words:  # it takes only a point, where /learn takes any concept
            study = Study(learner, chosen)
            study.need_present()
            study.course.draft_around(" ".join(words))
            study.point(" ".join(words))
        take_turn(learner, chosen, "" if action == "next" else " ".join([f"/{action}", *(words or ())]), as_json)


def take_turn(learner: Learner, env: Env, message: str, as_json: bool, *, is_answer: bool = False) -> None:
    events: list[Event] = []
    tutor = Orchestrator(learner, env, model_for(learner), events.append, can_pause=False)
    lesson = tutor.attach(env)
    lesson.need_present()
    grills.drop_if_stale(lesson)
    if is_answer and not lesson.is_reading:
        lesson.need_question()
    lesson.is_given_answers = is_answer
    tutor.send(message)
    screen = Screen(interactive=at_terminal())
    for event in events:
        if event.type in ("warning", "error"):
            (warn if event.type == "warning" else fail)(event.content)
        elif not as_json:
            screen.show(event)
    if screen.passage:
        from yat.cli.chat.keyboard import read_passage

        read_passage(tutor, screen)
    graded = next((event.metadata for event in events if "verdict" in event.metadata), {})
    if as_json:
        outcome = {"verdict": graded.get("verdict"), "grader": graded.get("grader")}
        outcome |= {"learned": learned} if (learned := events[-1].metadata.get("learned")) else {}
        print_json(outcome | {"question": reports.open_question(lesson), "events": list(map(asdict, events))})
    raise typer.Exit(events[-1].metadata["status"] != "completed")
