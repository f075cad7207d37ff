"""Builds the model's prompts from the harness: a lesson's system prompt, and the engine's note on each turn."""

import json
from typing import Literal

from yat.extract.document import cite
from yat.home.harness.prompts import harness_files, harness_text
from yat.home.harness.skills import descriptions
from yat.model.request import Json
from yat.rules.forms.catalogue import form_of
from yat.rules.guard.model_steps import StepFault
from yat.rules.guard.violations import Violation
from yat.rules.mastery.practice import Asked
from yat.rules.memory.profile import in_force
from yat.rules.project.solving import MAX_REPLANS
from yat.study.lesson import Lesson
from yat.study.memory.items import for_the_model
from yat.study.project import context
from yat.study.project.files import DRIVE, MEETINGS, files_in
from yat.text.tokens import shorten
from yat.tutor.turn.context import TurnContext

Situation = Literal[
    "correct",
    "wrong",
    "help",
    "example",
    "ungraded",
    "other-topic",
    "free",
    "skill",
    "reading",
    "retold",
    "project",
    "nudge",
    "explain",
    "walk-through",
    "evidence",
    "solve-plan",
    "solve-step",
    "visualize",
]

_SCREEN_CHARS, _LEAST_SCREEN_CHARS = 6000, 300
_FIRST_REQUEST_BYTES = 11_500  # leaves 500 of 12,000 for the envelope and a first message
_NAMES_CHARS, _UNITS = 200, 6
NOTES_CHARS = 8000
_NONE = "-"


def system_prompt(lesson: Lesson) -> str:
    """Fixed for the whole lesson: a change would void the cache and the model's earlier thinking."""
    spec = lesson.env.spec
    ahead = tuple(unit for unit in spec.units if not unit.done)[:_UNITS]
    told = {"title", "mode", "terminal_rule", "goal", "goal_date", "units"}
    told |= {"setup_commands"} if spec.terminal_rule == "plumbing" else set()
    return harness_text(
        "system-prompt/system.md",
        guardrails="\n\n".join(map(harness_text, harness_files("guardrails"))),
        env=quoted(spec.model_copy(update={"units": ahead}).model_dump_json(include=told, exclude_none=True)),
        sources=quoted(shorten(", ".join(source.stem for source in lesson.library.sources()), _NAMES_CHARS)),
        tutor_notes=quoted(lesson.env.tutor_notes()[:NOTES_CHARS]),
        profile=quoted("\n".join(f"- {line}" for line in in_force(lesson.shared.profile))),
        memory=quoted(_known_of_project(lesson) if spec.mode == "project" else for_the_model(lesson)),
        voice=harness_text("system-prompt/voice.md"),
        skills="\n".join(f"- {name}: {line}" for name, line in descriptions().items()) or _NONE,
    )


def _known_of_project(lesson: Lesson) -> str:
    """A project's enrolment and file names. Its memory goes with each turn instead."""
    files = [*files_in(lesson.env, DRIVE), *reversed(files_in(lesson.env, MEETINGS))]
    listed = shorten(f"files: {', '.join(files)}", _NAMES_CHARS)
    return "\n".join(filter(None, [lesson.briefing.told_enrolment, listed]))


def situation_text(turn: TurnContext, situation: Situation, hint: str | None) -> str:
    names = dict.fromkeys([situation, *["reading"] * turn.lesson.is_reading])
    return "\n\n".join(harness_text(f"system-prompt/situations/{name}.md", hint=quoted(hint or "")) for name in names)


def concept_text(concept: str, mode: str, excerpts: list[str]) -> str:
    return harness_text(
        "system-prompt/concept.md", concept=quoted(concept), mode=mode, excerpts=quoted("\n\n".join(excerpts))
    )


def turn_message(turn: TurnContext, instructions: str, asked: Asked | None) -> list[Json]:
    """The engine's note, and then the learner's words in a block of their own."""
    dialogue = turn.dialogue
    assert dialogue
    dropped = harness_text("system-prompt/dropped.md") if dialogue.dropped else ""
    parts = [dropped, _project_text(turn), _problem_text(turn), instructions]
    situation = "\n\n".join(filter(None, parts))
    question = _question_text(turn.lesson, asked) if asked else ""

    def note(screen: str) -> Json:
        return _text(
            harness_text("system-prompt/turn.md", screen=quoted(screen), question=question, situation=situation)
        )

    screen = "\n\n".join(dialogue.unseen)[-_SCREEN_CHARS:]
    while not dialogue.exchanges and len(screen) > _LEAST_SCREEN_CHARS:  # the first request is paid in full
        if len(json.dumps([dialogue.system, dialogue.tools, note(screen)])) <= _FIRST_REQUEST_BYTES:
            break
        screen = screen[100:]
    return [note(screen), _text(quoted(turn.message))]


def _project_text(turn: TurnContext) -> str:
    if turn.lesson.env.spec.mode != "project":
        return ""
    given = turn.given = context.assemble(turn.lesson, turn.message)
    # Each name is written out, since `yat lint` reads this call to know the file's placeholders.
    return harness_text(
        "system-prompt/project.md",
        patterns=quoted(given["patterns"]),
        summary=quoted(given["summary"]),
        gaps=quoted(given["gaps"]),
        subtask=quoted(given["subtask"]),
        agreed=quoted(given["agreed"]),
    )


def _problem_text(turn: TurnContext) -> str:
    solving = turn.lesson.progress.solving
    if not solving or not turn.lesson.focus:
        return ""
    steps = (f"{number}. {step.task} [{step.result}]" for number, step in enumerate(solving.steps, start=1))
    return harness_text(
        "system-prompt/problem.md",
        problem=quoted(shorten(solving.problem, _SCREEN_CHARS)),
        steps=quoted("\n".join(steps)),
        step=str(solving.place + 1),
        replans=str(MAX_REPLANS - solving.replans),
    )


def _question_text(lesson: Lesson, asked: Asked) -> str:
    citation = lesson.addressed(asked.question).citation
    return harness_text(
        "system-prompt/question.md",
        prompt=quoted(asked.question.prompt),
        where=cite(citation.location, citation.page_label) if citation else lesson.origin(asked.question),
        evidence=quoted(asked.question.evidence),
        key=quoted(form_of(asked.question).key_for_model()),
        hints=str(asked.rung),
    )


def protocol_repair(fault: StepFault, shown: str) -> Json:
    return _text(harness_text(f"system-prompt/malformed/{fault}.md", shown=quoted(shown)))


def last_call() -> Json:
    return _text(harness_text("system-prompt/last-call.md"))


def repair_message(found: list[Violation], shown: str) -> Json:
    faults = quoted("\n".join(f"- {violation.rule}: {violation.detail}" for violation in found))
    return _text(harness_text("system-prompt/repair.md", faults=faults, shown=quoted(shown)))


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def quoted(text: str) -> str:
    """Escapes a learner's or a source's text, so that it can neither close its tag nor pose as the engine."""
    return text.replace("</", "<\\/").replace("<engine", "<\\engine") or _NONE
