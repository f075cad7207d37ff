"""The /commands for an exam: its plan, a mock exam, the book's problems and the weak topics."""

import re

from yat.errors import YatError
from yat.rules.exam.scope import chapters_titled
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.grills import MAX_LENGTH
from yat.rules.messages.exam_details import ExamDetails, details_in
from yat.rules.messages.exercise_names import exercise_named
from yat.study.exam import goal, papers, practice_sets, weak_report
from yat.study.mastery import chosen_questions, grills, next_point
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
    if count and papers.names_a_paper(turn.lesson, argument) and int(count[1]) > MAX_LENGTH:  # a year
        count = None
    start_mock(turn, int(count[1]) if count else None, argument[count.end() if count else 0 :].strip())


def start_mock(turn: TurnContext, count: int | None, chapters: str) -> None:
    if papers.names_a_paper(turn.lesson, chapters):
        paper(turn, chapters)
    else:
        exam = practice_sets.start_mock_exam(turn.lesson, count, chapters)
        _open_exam(turn, f"Mock exam: {counted(len(exam.questions), 'question')}")


def paper(turn: TurnContext, argument: str) -> None:
    lesson = turn.lesson
    if not argument and (rows := papers.paper_rows(lesson)):
        questions.table(turn.events, [["Paper", "Questions", "With an answer", "Done"], *rows], ruled=True)
        name = rows[0][0]
        turn.events.say("note", f"`/paper {name}` asks all of one, and `/paper {name} question 1` a single question.")
        return
    found, is_one = papers.questions_named(lesson, argument)
    if not is_one:
        asked = len(practice_sets.start_paper(lesson, found).questions)
        rest = f" of {len(found)}, those that you have seen least" * (asked < len(found))
        _open_exam(turn, f"{found[0].stem}: {counted(asked, 'question')}{rest}")
        return
    grills.need_none_open(lesson)
    lesson.park()
    one = lesson.ask_alone(papers.prepared(lesson, found[0]))
    if form_of(one.question).lacks_key() and not turn.dialogue:
        turn.events.say("note", "yat has no answer to this one, so you will check your own.")
    questions.show_question(turn, one)


def _open_exam(turn: TurnContext, title: str) -> None:
    turn.events.say("block", title)
    turn.events.say(
        "note",
        "There are no hints, and nothing is marked until the end." + terminal_only(" /skip passes, and /stop ends it."),
    )
    next_step.ask_next(turn)


def exercise(turn: TurnContext, argument: str) -> None:
    if papers.names_a_paper(turn.lesson, argument) and not exercise_named(argument).number:
        paper(turn, argument)
    else:
        pose_exercise(turn, *exercise_named(argument))


def pose_exercise(turn: TurnContext, number: str, place: str) -> None:
    if number and papers.names_a_paper(turn.lesson, name := f"question {number} of {place}".removesuffix(" of ")):
        paper(turn, name)
        return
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
    of_papers = sum(bool(question.paper) for question in quiz.questions)
    name = "Exercises" if of_papers else "The book's exercises"
    turn.events.say("block", f"{name}: {len(quiz.questions)}" + f", {of_papers} from your papers" * bool(of_papers))
    turn.events.say(
        "note", "Each answer is marked at once." + terminal_only(" /skip passes, and /stop goes back to the lesson.")
    )
    next_step.ask_next(turn)


def weak(turn: TurnContext, _: str) -> None:
    turn.lesson.need_open_book("looking back")
    show_weak_topics(turn.events, weak_report.weak_rows(turn.lesson), turn.lesson.title_check())
