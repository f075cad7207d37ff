"""Fills in the harness: once for a lesson's system prompt, and once for each turn."""

from typing import Literal

from yat.home.harness import harness_files, harness_text
from yat.home.skills import descriptions
from yat.model.client import Json
from yat.rules.guard import Violation
from yat.rules.profile import in_force
from yat.rules.state import Asked
from yat.study.lesson import Lesson
from yat.study.remembered import for_the_model
from yat.tutor.context import TurnContext
from yat.tutor.voice import where

Situation = Literal["correct", "wrong", "help", "example", "ungraded", "free", "skill", "reading", "retold"]

_SCREEN_CHARS = 6000
NOTES_CHARS = 8000
_NONE = "-"


def system_prompt(lesson: Lesson) -> str:
    """Fixed for the whole lesson: a change would void the cache and the model's earlier thinking."""
    spec = lesson.env.spec
    return harness_text(
        "system-prompt/system.md",
        guardrails="\n\n".join(map(harness_text, harness_files("guardrails"))),
        env=_quoted(
            spec.model_dump_json(
                include={"title", "mode", "terminal_rule", "goal", "goal_date", "units"}, exclude_none=True
            )
        ),
        sources=_quoted(", ".join(source.stem for source in lesson.library.sources())),
        tutor_notes=_quoted(lesson.env.tutor_notes()[:NOTES_CHARS]),
        profile=_quoted("\n".join(f"- {line}" for line in in_force(lesson.shared))),
        memory=_quoted(for_the_model(lesson)),
        voice=harness_text("system-prompt/voice.md"),
        skills="\n".join(f"- {name}: {line}" for name, line in descriptions().items()) or _NONE,
    )


def turn_message(turn: TurnContext, situation: Situation, asked: Asked | None, hint: str | None) -> list[Json]:
    """The engine's note, and then the learner's words in a block of their own."""
    assert turn.dialogue
    question = ""
    if asked:
        question = harness_text(
            "system-prompt/question.md",
            prompt=_quoted(asked.question.prompt),
            where=where(turn.lesson, asked.question),
            evidence=_quoted(asked.question.evidence),
            key=_quoted(" / ".join(asked.question.keys) or " ".join(idea.says for idea in asked.question.ideas)),
            hints=str(asked.rung),
        )
    situations = dict.fromkeys([situation, *["reading"] * bool(turn.lesson.progress.reading)])
    note = harness_text(
        "system-prompt/turn.md",
        screen=_quoted("\n\n".join(turn.dialogue.unseen)[-_SCREEN_CHARS:]),
        question=question,
        situation="\n\n".join(
            harness_text(f"system-prompt/situations/{name}.md", hint=_quoted(hint or "")) for name in situations
        ),
    )
    return [{"type": "text", "text": note}, {"type": "text", "text": _quoted(turn.message)}]


def repair_message(found: list[Violation], shown: str) -> Json:
    faults = _quoted("\n".join(f"- {violation.rule}: {violation.detail}" for violation in found))
    return {"type": "text", "text": harness_text("system-prompt/repair.md", faults=faults, shown=_quoted(shown))}


def _quoted(text: str) -> str:
    """Text from a learner or a source can neither close the tag around it nor pose as the engine."""
    return text.replace("</", "<\\/").replace("<engine", "<\\engine") or _NONE
