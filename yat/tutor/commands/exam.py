"""The /commands for an exam: its plan, a mock exam, the book's problems and the weak topics."""

import re

from yat.errors import YatError
from yat.rules.exam.scope import chapters_titled
from yat.rules.forms.catalogue import form_of
from yat.rules.messages.exam_details import ExamDetails, details_in
from yat.rules.messages.exercise_names import exercise_named
from yat.study.exam import goal, practice_sets, weak_report
from yat.study.mastery import chosen_questions, next_point
from yat.study.mastery.plan_changes import undoable
from yat.text.patterns import regex
from yat.text.tokens import counted
from yat.tutor.lesson import next_step
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import terminal_only
from yat.tutor.views import questions
from yat.tutor.views.exam import show_plan, show_weak_topics

_COUNT = regex(r"(\d{1,8})(?: questions)?(?:$| (?=[^\W\d]))")


def set_goal(turn: TurnContext, argument: str) -> None:
    lesson = turn.lesson
    if argument.casefold() in ("clear", "--clear", "none"):
        with undoable(lesson, "the clearing of your exam"):
            goal.clear_goal(lesson)
        turn.events.say("plain", "No exam is set any more. /undo brings it back.")
        return
    details = details_in(argument, lesson.today)
    if details.chapters is None:
        topics = re.split(r"\b(?:exam|test|midterm)\b", argument)[-1]  # and not the subject, in "my algebra exam"
        details = details._replace(chapters=chapters_titled(topics, lesson.course.chapters) or None)
    if any(part is not None for part in details) or (argument and not lesson.env.spec.goal_date):
        set_exam(turn, details)
    elif re.search(r"\d", argument):
        raise YatError("I found no date or chapters in that. Write it as: /goal 20 January, chapters 3-5, mon wed fri")
    else:
        _show_plan(turn)


def set_exam(turn: TurnContext, details: ExamDetails) -> None:
    lesson, changes = turn.lesson, len(turn.lesson.plan_changes)
    with undoable(lesson, "the change to your exam"):
        goal.set_goal(lesson, details)
        asked, scope = lesson.asked, next_point.exam_scope(lesson)
        is_elsewhere = not asked or (scope and asked.unit not in [step.title for step in scope])
        if moves := details.chapters and is_elsewhere and not lesson.progress.practice.grill:
            lesson.skip()
    _show_plan(turn)
    ways = ["/undo takes that back."] * (len(lesson.plan_changes) > changes) + [
        terminal_only("Press Enter to start on it.")
    ] * bool(moves and not turn.steps)
    if ways:
        turn.events.say("note", " ".join(ways))


def _show_plan(turn: TurnContext) -> None:
    lesson = turn.lesson
    show_plan(turn.events, goal.report(lesson), lesson.title_check(), in_chat=True)
    lesson.points_offered = max(lesson.points_offered, goal.lesson_length(lesson))


def mock(turn: TurnContext, argument: str) -> None:
    count = _COUNT.match(argument)
    start_mock(turn, int(count[1]) if count else None, argument[count.end() if count else 0 :].strip())


def start_mock(turn: TurnContext, count: int | None, chapters: str) -> None:
    exam = practice_sets.start_mock_exam(turn.lesson, count, chapters)
    turn.events.say("block", f"Mock exam: {counted(len(exam.questions), 'question')}")
    turn.events.say(
        "note",
        "There are no hints, and nothing is marked until the end." + terminal_only(" /skip passes, and /stop ends it."),
    )
    next_step.ask_next(turn)


def exercise(turn: TurnContext, argument: str) -> None:
    pose_exercise(turn, *exercise_named(argument))


def pose_exercise(turn: TurnContext, number: str, place: str) -> None:
    asked = chosen_questions.ask_exercise(turn.lesson, number, place)
    if chosen_questions.leans_on_its_page(asked.question):
        needs = "This one may need its page, an earlier exercise or a pencil, so it is only for practice."
        turn.events.say("note", needs + terminal_only(" /page shows the page."))
        turn.lesson.note_help("page")
    if form_of(asked.question).lacks_key() and not turn.dialogue:
        turn.events.say("note", "The book prints no answer to this one, so you will check your own.")
    questions.show_question(turn, asked)


def problems(turn: TurnContext, wanted: str, count: int | None = None) -> None:
    quiz = practice_sets.start_problems(turn.lesson, wanted, count)
    turn.events.say("block", f"The book's exercises: {len(quiz.questions)}")
    turn.events.say(
        "note", "Each answer is marked at once." + terminal_only(" /skip passes, and /stop goes back to the lesson.")
    )
    next_step.ask_next(turn)


def weak(turn: TurnContext, _: str) -> None:
    turn.lesson.need_open_book("looking back")
    show_weak_topics(turn.events, weak_report.weak_rows(turn.lesson), turn.lesson.title_check())
