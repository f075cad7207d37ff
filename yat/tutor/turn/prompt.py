"""Builds the model's prompts from the harness: a lesson's system prompt, and the engine's note on each turn."""

from typing import Literal

from yat.extract.document import cite
from yat.home.harness.prompts import harness_files, harness_text
from yat.home.harness.skills import descriptions
from yat.model.request import Json, chars_for, text_block, tokens_in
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
from yat.tutor.turn import lesson_facts
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.dialogue import Dialogue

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
    "partial",
    "put-right",
    "in-example",
    "photo",
    "more",
]

_SCREEN_CHARS, _PASSAGE_CHARS, _PROBLEM_CHARS = 24_000, 5000, 6000
_CLAUDE_CODE_CHARS = 6000  # of the screen, so that a note stays under its limit
_BRIEF_NOTES_CHARS = 400
_NAMES_CHARS, _UNITS = 200, 6
NOTES_CHARS = 8000
_NONE = "-"


def system_prompt(lesson: Lesson, dialogue: Dialogue) -> str:
    """Fixed for the whole lesson: a change would void the cache and the model's earlier thinking."""
    can_act = dialogue.has_tools and not lesson.is_led_by_plan
    acting = harness_text("system-prompt/acting/tools.md" if can_act else "system-prompt/acting/commands.md")
    if not dialogue.is_brief:
        return f"{_in_full(lesson, has_skills=dialogue.has_tools or dialogue.is_in_claude_code)}\n\n{acting}"
    notes = " ".join([lesson.env.tutor_notes(), *in_force(lesson.shared.profile)]).strip()[:_BRIEF_NOTES_CHARS]
    brief = harness_text("system-prompt/brief.md", title=quoted(lesson.env.spec.title), tutor_notes=quoted(notes))
    return f"{brief}\n\n{acting}"


def _in_full(lesson: Lesson, *, has_skills: bool) -> str:
    spec = lesson.env.spec
    ahead = tuple(unit for unit in spec.units if not unit.done)[:_UNITS]
    told = {"title", "mode", "terminal_rule", "goal", "goal_date", "units"}
    told |= {"setup_commands"} if spec.terminal_rule == "plumbing" else set()
    return harness_text(
        "system-prompt/system.md",
        guardrails="\n\n".join(map(harness_text, harness_files("guardrails"))),
        env=quoted(spec.model_copy(update={"units": ahead}).model_dump_json(include=told, exclude_none=True)),
        sources=quoted(lesson_facts.sources_and_chapters(lesson)),
        tutor_notes=quoted(lesson.env.tutor_notes()[:NOTES_CHARS]),
        profile=quoted("\n".join(f"- {line}" for line in in_force(lesson.shared.profile))),
        memory=quoted(_known_of_project(lesson) if spec.mode == "project" else for_the_model(lesson)),
        voice=harness_text("system-prompt/voice.md"),
        skills="\n".join(f"- {name}: {line}" for name, line in descriptions().items() if has_skills) or _NONE,
    )


def _known_of_project(lesson: Lesson) -> str:
    """A project's enrolment and file names. Its memory goes with each turn instead."""
    files = [*files_in(lesson.env, DRIVE), *reversed(files_in(lesson.env, MEETINGS))]
    listed = shorten(f"files: {', '.join(files)}", _NAMES_CHARS)
    return "\n".join(filter(None, [lesson.briefing.told_enrolment, listed]))


def situation_text(turn: TurnContext, situation: Situation, hint: str | None) -> str:
    names = dict.fromkeys([situation, *["reading"] * turn.lesson.is_reading, *["more"] * turn.has_more])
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
    lesson, is_hosted = turn.lesson, dialogue.is_in_claude_code
    plan = lesson_facts.today(lesson, with_sections=dialogue.has_tools)
    today = _if_new(dialogue, "today", harness_text("system-prompt/today.md", today=quoted(plan)))
    facts = [today, _question_text(lesson, dialogue, asked) if asked else ""]
    # Claude Code's model does without the key, which the point's title and its passage would give.
    if asked and not is_hosted and (place := lesson_facts.place_on_map(lesson, asked)):
        facts.append(_if_new(dialogue, "point", harness_text("system-prompt/point.md", point=quoted(place))))
    words = [*filter(None, [turn.photo]), text_block(quoted(turn.message))]
    spare = max(0, chars_for(dialogue.turn_room - tokens_in([facts, situation, words])))
    screen, pictures = dialogue.screen.draw(_CLAUDE_CODE_CHARS if is_hosted else min(_SCREEN_CHARS, spare // 2))
    if asked and not is_hosted:
        blocks = lesson_facts.passage_of(lesson, asked)
        new = [text for text, _ in blocks if text not in screen and not dialogue.has_seen(quoted(text))]
        if passage := "\n\n".join(new)[: min(_PASSAGE_CHARS, spare // 4)]:
            facts.append(harness_text("system-prompt/passage.md", passage=quoted(passage)))
        pictures += [file for _, files in blocks for file in files]
    question = "\n".join(filter(None, facts))
    note = harness_text("system-prompt/turn.md", screen=quoted(screen), question=question, situation=situation)
    return [text_block(note), *dialogue.new_pictures(pictures), *words]


def _if_new(dialogue: Dialogue, tag: str, text: str) -> str:
    told = dialogue.last_told(tag)
    return "" if told and told in text else text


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
        problem=quoted(shorten(solving.problem, _PROBLEM_CHARS)),
        steps=quoted("\n".join(steps)),
        step=str(solving.place + 1),
        replans=str(MAX_REPLANS - solving.replans),
    )


def _question_text(lesson: Lesson, dialogue: Dialogue, asked: Asked) -> str:
    citation, hints = (
        lesson.addressed(asked.question).citation,
        str(max(asked.rung, len(dialogue.replies_on(asked)) * asked.aided)),
    )
    text = harness_text(
        "system-prompt/question.md",
        prompt=quoted(asked.question.prompt),
        where=cite(citation.location, citation.page_label) if citation else lesson.origin(asked.question),
        evidence=quoted(asked.question.evidence),
        key=quoted(form_of(asked.question).key_for_model()),
        hints=hints,
    )
    is_new = dialogue.is_brief or _if_new(dialogue, "question", text) or _if_new(dialogue, "key", text)
    return text if is_new else harness_text("system-prompt/same-question.md", hints=hints)


def protocol_repair(fault: StepFault, shown: str) -> Json:
    return text_block(harness_text(f"system-prompt/malformed/{fault}.md", shown=quoted(shown)))


def last_call() -> Json:
    return text_block(harness_text("system-prompt/last-call.md"))


def repair_message(found: list[Violation], shown: str) -> Json:
    faults = quoted("\n".join(f"- {violation.rule}: {violation.detail}" for violation in found))
    return text_block(harness_text("system-prompt/repair.md", faults=faults, shown=quoted(shown)))


def quoted(text: str) -> str:
    """Escapes a learner's or a source's text, so that it can neither close its tag nor pose as the engine."""
    return text.replace("</", "<\\/").replace("<engine", "<\\engine") or _NONE
