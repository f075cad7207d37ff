"""Ends a lesson: looks back at one success and one miss, in the learner's words, and offers to keep their notes."""

from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.practice import Mistake
from yat.rules.messages.intent import chosen_numbers, classify
from yat.rules.messages.requests import is_correction
from yat.rules.project import subtasks
from yat.study.grading import answers
from yat.study.memory.notebook import Notebook
from yat.text.tokens import counted, shorten
from yat.tutor.turn import message_parts
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import terminal_only
from yat.tutor.views import questions

_QUOTE_CHARS = 300
_EXPLAIN_NOW = "How would you explain it now?"
_NO_REPLY = ("go_on", "remark", "help")


def begin(turn: TurnContext) -> None:
    lesson, events = turn.lesson, turn.events
    # The whole day, so that a lesson which was killed and resumed loses nothing.
    answered = [
        (asked, asked.answer.text)
        for asked in lesson.progress.practice.asked.values()
        if asked.answer and asked.is_settled and asked.answer.day == lesson.today
        if asked.question.id not in lesson.progress.practice.dropped
    ]
    events.say("block", "Looking back")
    completed = [work.title for work in subtasks.completed(lesson.progress.project) if work.day == lesson.today]
    if completed:
        events.say("correct", "\n".join(f"✓ You completed: {title}" for title in completed))
    if passes := [(asked, text) for asked, text in answered if asked.earned]:
        asked, text = max(passes, key=lambda p: (form_of(p[0].question).in_own_words, p[0].review, len(p[1])))
        assert asked.graded
        held = f"{shorten(asked.question.prompt, _QUOTE_CHARS)}\nYou said: “{shorten(text, _QUOTE_CHARS)}”"
        events.say("correct", f"One that held ({questions.grader_of(asked.graded.grader)}). {held}")
    misses = [(a, text, m) for a, text in answered if a.missed and (m := answers.mistake_of(lesson, a))]
    misses = [(a, text, m) for a, text, m in misses if m.question.id == a.question.id]  # a point keeps its latest
    if not misses:
        if not (passes or completed):
            events.say("plain", "There is no answer of yours to look back on today.")
        offer_notes(turn)
        return
    asked, text, lesson.re_explaining = min(misses, key=lambda miss: bool(miss[2].correction))
    lesson.closing = "meditating"
    slipped = f"{shorten(asked.question.prompt, _QUOTE_CHARS)}\nYou said: “{shorten(text, _QUOTE_CHARS)}”"
    events.say("miss", f"One that slipped. {slipped}")
    prompt = f"This goes in your mistake book, and is not graded.{terminal_only(' Enter skips it.')}\n{_EXPLAIN_NOW}"
    events.say("question", prompt, purpose="meditation")


def take_reply(turn: TurnContext) -> bool:
    """Takes the reply to the wrap-up's question. Returns False for a request, which is no reply."""
    lesson, mistake = turn.lesson, turn.lesson.re_explaining
    if lesson.closing == "keeping":
        _keep_notes(turn)
    elif not mistake or (len(turn.message.split()) <= 3 and classify(turn.message, None) in _NO_REPLY):
        offer_notes(turn)
    elif is_correction(turn.message, mistake.question, mistake.answer) and message_parts.is_a_reply(
        turn, f"{mistake.question.prompt}\n{_EXPLAIN_NOW}"
    ):
        take_correction(turn, mistake, turn.message)
    else:
        return False
    return True


def take_correction(turn: TurnContext, mistake: Mistake, text: str) -> None:
    answers.correct(turn.lesson, mistake, text)
    turn.events.say("note", "Saved in your mistake book.")
    offer_notes(turn)


def offer_notes(turn: TurnContext) -> None:
    lesson, events = turn.lesson, turn.events
    pending = Notebook(lesson).pending() if lesson.progress.notebook.pending else []
    questions.warn(lesson, events)
    if not pending:
        turn.ends_lesson = True
        return
    lesson.closing, lesson.notes_offered = "keeping", [note.record for _, note in pending]
    for number, (status, note) in enumerate(pending, start=1):
        label = status.point.title + " (self-assessed)" * note.self_assessed
        events.say("plain", f"{number}. {label}: “{shorten(note.text, _QUOTE_CHARS)}”")
    asks = (
        "Which go in your notebook?" + terminal_only(" Type all, none, or their numbers.")
        if pending[1:]
        else "Keep it in your notebook?" + terminal_only(" Type y or n.")
    )
    lead = "Before you go: the words above are your own." + terminal_only(" Enter decides later.")
    events.say("question", f"{lead}\n{asks}", purpose="notes")


def _keep_notes(turn: TurnContext) -> None:
    notebook = Notebook(turn.lesson)
    pending = notebook.pending()
    if turn.message and [note.record for _, note in pending] != turn.lesson.notes_offered:
        turn.events.say("note", "Your pending notes have changed in another window, so nothing was kept or dropped.")
        offer_notes(turn)
        return
    chosen = chosen_numbers(turn.message, len(pending))
    if chosen is None and turn.message:
        choices = "all, none, or some of those numbers" if pending[1:] else "y or n"
        turn.events.say("plain", f"Type {choices}, or press Enter to decide later.")
        return
    for number, (status, _) in enumerate(pending if chosen is not None else [], start=1):
        notebook.settle(status, keep=number in (chosen or ()))
    if chosen:
        turn.events.say("note", f"Kept {counted(len(chosen), 'note')}" + terminal_only(f" in {notebook.folder}"))
    turn.ends_lesson = True
