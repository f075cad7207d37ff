"""The /commands on the map, the grills, the mistake book and the notebook."""

from typing import cast, get_args

from yat.errors import YatError
from yat.records.kinds import GrillKind
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.hidden_keys import hidden_terms
from yat.rules.mastery.mastery_map import PointStatus
from yat.study.drafting.chapter_points import draft_ahead
from yat.study.exam.practice_sets import start_on_weak_topics
from yat.study.grading import answers
from yat.study.lesson import Lesson
from yat.study.mastery import grills, numbered_lists, past_questions, reports
from yat.text.tokens import counted
from yat.tutor.commands.notebook import Action, act
from yat.tutor.lesson import drafting, feedback, next_step, wrap_up
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import terminal_only
from yat.tutor.views import questions
from yat.tutor.views.reports import show_drafted, show_mastery, show_mistakes, show_today, show_why

_RECORD_CHARS = 10  # more than any number has
_RULES: dict[GrillKind, str] = {
    "quiz": "Each answer is marked at once.",
    "test": "Nothing is marked until the end.",
    "assignment": "The criteria are fixed now, and nothing is marked until the end.",
    "placement": "Two questions a unit, until one is not passed. A miss here is no mistake.",
}


def _point(lesson: Lesson, wanted: str) -> PointStatus:
    last = lesson.asked or lesson.progress.practice.last_question()
    status = lesson.point(wanted) if wanted else lesson.mastery.find(last.question.point if last else None)
    if not status:
        raise YatError("Name a point. /mastery UNIT lists a unit's.")
    return status


def today(turn: TurnContext, _: str) -> None:
    show_today(turn.events, reports.for_screen(turn.lesson, reports.today(turn.lesson)))


def mastery(turn: TurnContext, unit: str) -> None:
    report = reports.mastery(turn.lesson, unit)
    hidden = hidden_terms(turn.lesson.mastery, turn.lesson.today)
    show_mastery(
        turn.events,
        reports.for_screen(turn.lesson, report),
        listed=bool(unit),
        how_to_list="/mastery UNIT",
        hidden=hidden,
    )


def why(turn: TurnContext, wanted: str) -> None:
    turn.lesson.need_open_book("looking back")
    status = _point(turn.lesson, wanted)
    show_why(turn.events, reports.why(turn.lesson, status))
    questions.note_seen(turn, [status], "why")


def suspend(turn: TurnContext, wanted: str) -> None:
    lesson = turn.lesson
    status = _point(lesson, wanted)
    lesson.suspend(status)
    turn.events.say("plain", f"Suspended “{status.point.title}”. /unsuspend {status.point.id} brings it back.")
    if lesson.asked and lesson.asked.question.point in status.names:
        lesson.skip()
        next_step.ask_next(turn)


def unsuspend(turn: TurnContext, wanted: str) -> None:
    status = _point(turn.lesson, wanted)
    if not (wanted or status.suspended):  # the open question's, whose title may be its key
        raise YatError("Name the point to bring back, as in /unsuspend hash-table.")
    turn.lesson.suspend(status, suspended=False)
    turn.events.say("plain", f"“{status.point.title}” is {'back on' if status.suspended else 'already on'} your map.")


def draft(turn: TurnContext, _: str) -> None:
    drafting.tell_of_cost(turn)
    turn.events.emit("thinking")
    drafted = draft_ahead(turn.lesson)
    questions.warn(turn.lesson, turn.events)
    show_drafted(turn.events, drafted)


def start_grill(kind: GrillKind, turn: TurnContext, argument: str) -> None:
    first, _, rest = argument.partition(" ")
    count, unit = (int(first), rest) if first.isdecimal() and len(first) < 9 else (None, argument)
    start_grill_on(turn, kind, count, unit)


def start_grill_on(turn: TurnContext, kind: GrillKind, count: int | None, unit: str) -> None:
    is_on_weak = kind == "quiz" and unit.casefold() == "weak"
    started = start_on_weak_topics(turn.lesson, count) if is_on_weak else grills.start(turn.lesson, kind, count, unit)
    size = "" if kind == "placement" else f": {counted(len(started.questions), 'question')}"
    turn.events.say("block", f"{kind.capitalize()}{size}")
    is_short = count and kind != "placement" and len(started.questions) < count
    short = " No more can be asked together without one giving another away." * bool(is_short)
    turn.events.say("note", _RULES[kind] + terminal_only(" /stop ends it early.") + short)
    for number, question in enumerate(started.questions if kind == "assignment" else (), start=1):
        turn.events.say("plain", "\n".join([f"Task {number}. {question.prompt}", *form_of(question).lines()]))
    next_step.ask_next(turn)


def stop(turn: TurnContext, _: str) -> None:
    if not turn.lesson.progress.practice.grill:
        raise YatError("No quiz, test, assignment or placement is open. /wrap ends the lesson.")
    if turn.lesson.asked and not turn.lesson.asked.missed:
        turn.lesson.skip()
    next_step.ask_next(turn, stop_grill=True)


def mistakes(turn: TurnContext, _: str) -> None:
    turn.lesson.need_open_book("mistake book")
    numbered_lists.note_mistakes_listed(turn.lesson)
    rows, coming = reports.mistakes(turn.lesson), {status.point.id for status in turn.lesson.coming()}
    asked = turn.lesson.asked
    answered = turn.lesson.mastery.find(asked.question.point) if asked and asked.stage != "answering" else None
    show_mistakes(turn.events, rows, turn.lesson.place_name, hidden=coming - {answered.point.id if answered else ""})


def redo(turn: TurnContext, which: str) -> None:
    """`which` is a mistake's number, or the record of any question."""
    lesson = turn.lesson
    if len(which) < _RECORD_CHARS:
        misses = past_questions.misses_behind(lesson, [numbered_lists.mistake_numbered(lesson, which)])[0]
        which = misses[0].record if misses else ""
    questions.show_question(turn, past_questions.ask_again(lesson, which))


def correct(turn: TurnContext, argument: str) -> None:
    number, _, text = argument.partition(" ")
    lesson, asked = turn.lesson, turn.lesson.asked
    if argument and not number.strip("#.").isdecimal():  # the line that was just asked for
        if lesson.closing == "meditating" and lesson.re_explaining:
            wrap_up.take_correction(turn, lesson.re_explaining, argument)
            return
        if asked and asked.stage == "correcting":
            feedback.take_correction(turn, asked, argument)
            return
    mistake = numbered_lists.mistake_numbered(turn.lesson, number)
    if not text.strip():
        raise YatError("Write the line after the number, as in /correct 1 It counts from zero.")
    answers.correct(turn.lesson, mistake, text.strip())
    turn.events.say("plain", "Saved in your mistake book.")


def notebook(turn: TurnContext, argument: str) -> None:
    turn.lesson.need_open_book("notes")
    first, _, rest = (argument or "list").partition(" ")
    action, rest = (first, rest) if first in get_args(Action) else ("show", argument)
    report, view = act(turn.lesson, cast(Action, action), rest.strip().split(" ", 2) if rest.strip() else [])
    questions.warn(turn.lesson, turn.events)
    view(turn.events, report)
    if report.get("versions") and (status := turn.lesson.mastery.find(report["point"])):
        questions.note_seen(turn, [status], "notebook")
