"""`/research`: a report from the env's sources, in which every citation has been verified."""

from functools import cache, partial

from yat.errors import YatError
from yat.model.request import ModelError
from yat.rules.research import report_page
from yat.rules.research.claims import ResearchReport
from yat.study.research import steps
from yat.text.cleaning import one_line
from yat.tutor.capabilities import interruptions
from yat.tutor.turn.context import Capability, TurnContext
from yat.tutor.turn.guarded_stream import all_faults_in, record_block
from yat.tutor.views import questions

MAX_QUESTION_CHARS = 500


def run(turn: TurnContext) -> None:
    question = one_line(turn.message)
    if not question:
        raise YatError("Say what to find out, as in /research how do lists and tuples differ?")
    if len(question) > MAX_QUESTION_CHARS:
        raise YatError(f"That question is too long. The limit is {MAX_QUESTION_CHARS} characters.")
    turn.lesson.need_open_book("research")
    if not turn.lesson.library.sources():
        raise YatError(f"There is nothing to research. {turn.lesson.env.no_source_yet}")
    try:
        report = _researched(turn, question)
    except ModelError as error:
        turn.events.emit("error", f"{error} No report was written. Send /research again to retry.")
    else:
        turn.stage("report")
        _show(turn, report)
        _save(turn, question, report)
    interruptions.hand_back(turn)


def _researched(turn: TurnContext, question: str) -> ResearchReport:
    lesson, guard, on_checked = turn.lesson, cache(partial(all_faults_in, turn)), partial(_record_blocked, turn)
    turn.events.emit("thinking")
    outline = steps.decompose(lesson, question, guard, on_checked)
    turn.stage("search")
    turn.events.emit("tool_call", "lookup")
    found = steps.search(lesson, outline)
    turn.events.emit("tool_result", "lookup", success=True, sources=list(found.pages))
    if not found.pages:
        return outline
    turn.stage("write")
    turn.events.emit("thinking")
    return steps.write(lesson, question, outline, found, guard, on_checked)


def _record_blocked(turn: TurnContext, report: ResearchReport, attempt: int) -> None:
    """Records what the guard blocked in one attempt, before a repair leaves no sign of it."""
    if report.blocked:
        texts, found = zip(*report.blocked, strict=True)
        record_block(turn, list(found), "\n\n".join(dict.fromkeys(texts)), attempt)


def _show(turn: TurnContext, report: ResearchReport) -> None:
    assert turn.dialogue
    events, claims = turn.events, [finding.text for finding in report.findings]
    for part in report.parts:
        events.say("block", part.question)
        for finding in part.findings:
            events.say("plain", finding.text, private=True)  # or it would be recorded as the engine's own words
            events.say("source", turn.lesson.place_name(finding.location), location=finding.location)
            events.say("passage", finding.quote)
        if not part.findings:
            events.say("plain", report_page.why_unanswered(part))
    events.say("plain", report_page.tally(report))
    if claims:
        events.say("note", report_page.CAVEAT)
    turn.dialogue.screen.add("\n\n".join(claims))
    interruptions.note_models_words(turn, claims)
    questions.note_shown(turn, [f"{finding.text} {finding.quote}" for finding in report.findings], "research")


def _save(turn: TurnContext, question: str, report: ResearchReport) -> None:
    path = str(steps.save(turn.lesson, question, report)) if report.findings else None
    turn.events.say("note", f"Saved as {path}" if path else "With no claim, there is no report to save.")
    turn.publish(
        report=path,
        claims=len(report.findings),
        dropped=len(report.unverified),
        held_back=len(report.held_back),
        unanswered=sum(not part.findings for part in report.parts),
    )


RESEARCH = Capability(
    "research",
    "A report from your sources, with every quote verified.",
    run,
    usage="QUESTION",
    stages=("decompose", "search", "write", "report"),
    needs_model=True,
)
