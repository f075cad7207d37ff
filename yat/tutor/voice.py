"""What the engine itself says. It states what it did, and never imitates a model."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from yat.reading.document import Block, cite
from yat.records.kinds import Question, Verdict
from yat.rules.questions import mask
from yat.study.lesson import Asked
from yat.tutor.context import TurnContext
from yat.tutor.events import EventStream

_SEARCH_HITS = 3


def where(question: Question) -> str:
    return cite(question.citation.location, question.citation.page_label)


def ask_next(turn: TurnContext, *, allow_review: bool = True) -> None:
    lesson, events = turn.lesson, turn.events
    before, chapter = lesson.last, lesson.chapter
    asked = lesson.ask_next(allow_review=allow_review)
    if not asked:
        events.say("plain", _nothing_to_ask(turn))
        return
    if asked.chapter and asked.chapter != chapter:
        number = f"Chapter {asked.chapter.number}: " if asked.chapter.number else "Next: "
        events.say("block", number + asked.chapter.title)
    if asked.passage and not (before and before.passage == asked.passage):
        show_passage(events, asked)
    put_question(turn, asked)


def _nothing_to_ask(turn: TurnContext) -> str:
    lesson = turn.lesson
    if not lesson.library.sources():
        talk = " Until then, tell me what you want to work on." if turn.dialogue else ""
        return f"This env has no source yet. Add one with `yat add FILE --env {lesson.env.name}`.{talk}"
    if not lesson.progress.settled:
        return "I found nothing in these sources to ask about. /lookup searches them, and /page shows a page."
    return "That was the last question in your sources. /goto goes over a chapter again, and /quit ends the lesson."


def show_passage(events: EventStream, asked: Asked, *, to_read: bool = True) -> None:
    """`to_read` tells a front that a question on it follows, so that it may cover the passage first."""
    assert asked.passage
    section = f"{asked.passage.section} · " if asked.passage.section else ""
    events.say("source", section + where(asked.question), location=asked.question.citation.location, to_read=to_read)
    show_blocks(events, asked.passage.paragraphs())


def show_blocks(events: EventStream, blocks: Iterable[Block]) -> None:
    for block in blocks:
        events.say("code" if block.kind == "code" else "passage", block.text)


def put_question(turn: TurnContext, asked: Asked) -> None:
    question = asked.question
    lead = f"From {where(question)}."
    if asked.review_of:
        when = _ago(asked.review_of.day, turn.lesson.desk.clock.today())
        lead = f"You missed this one {when}. It is from {where(question)}."
    turn.events.say(
        "question",
        f"{lead}\n{question.prompt}",
        location=question.citation.location,
        page_label=question.citation.page_label,
        review=asked.review_of is not None,
    )


def _ago(day: date, today: date) -> str:
    return {0: "earlier today", 1: "yesterday"}.get((today - day).days, f"on {day.day} {day:%B}")


def confirm(turn: TurnContext, asked: Asked) -> None:
    question = asked.question
    text = f"✓ Correct: {question.keys[0]}."
    if asked.review_of or asked.missed:
        still_open = question.id in turn.lesson.progress.misses
        text += " It comes back on another day, for you to get unaided." if still_open else " That miss is closed."
    turn.events.say("correct", text, verdict="correct")


def reveal(turn: TurnContext, question: Question, lead: str = "", **metadata: str) -> None:
    turn.events.say("miss", f"{lead}The answer is: {question.keys[0]}. It comes back next time.", **metadata)
    show_evidence(turn, question)


def show_evidence(turn: TurnContext, question: Question) -> None:
    if question.why:
        turn.events.say("plain", question.why)
    turn.events.say("source", f"The source, {where(question)}:", location=question.citation.location)
    turn.events.say("passage", question.evidence)


def give_hint(turn: TurnContext) -> None:
    hint = turn.lesson.hint()
    out_of_hints = "That was the last hint. /passage shows the text, /show gives the answer, and /skip moves on."
    turn.events.say("plain", f"Hint: {hint}" if hint else out_of_hints)


def show_hits(turn: TurnContext, query: str, lead: str = "") -> None:
    """While a question is open, its key is blanked out of what the search finds."""
    lesson, events = turn.lesson, turn.events
    hits = lesson.library.lookup(query, _SEARCH_HITS)
    events.say("plain", lead + ("Your sources have this:" if hits else "Nothing in your sources matches those words."))
    keys = lesson.asked.question.keys if lesson.asked and not lesson.asked.question.point else ()
    for hit in hits:
        section = f"{mask(hit.section, keys)} · " if hit.section else ""
        events.say("source", section + cite(hit.location, hit.page_label), location=hit.location)
        events.say("passage", mask(hit.snippet, keys))
    if hits:
        lesson.note_help()


def wrap_up(outcomes: Counter[Verdict]) -> str:
    parts = [f"{outcomes['correct']} correct"] * bool(outcomes["correct"])
    parts += [f"{outcomes['wrong']} to come back next time"] * bool(outcomes["wrong"])
    return f"Lesson saved: {', '.join(parts)}." if parts else "Lesson saved."
