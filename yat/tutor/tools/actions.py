"""The tools by which the model does what the learner could do with a command. None of them earns credit."""

import datetime
from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field

from yat.errors import YatError
from yat.records.kinds import GrillKind, Idea
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import violations
from yat.rules.messages.exam_details import ExamDetails, weekdays_in
from yat.rules.messages.exercise_names import exercise_named
from yat.study.drafting.key_check import ModelsQuestion
from yat.study.mastery import chosen_questions, grills, worked_examples
from yat.tutor.commands import course, exam, mastery, notes, table
from yat.tutor.lesson import worked_example
from yat.tutor.tools.book import READ_PAGE, READ_PROGRESS
from yat.tutor.tools.definitions import Arguments
from yat.tutor.turn.context import RESULT_CHARS, Tool, ToolResult, TurnContext
from yat.tutor.turn.guarded_stream import need_clean
from yat.tutor.turn.prompt import quoted
from yat.tutor.views import questions


class Place(Arguments):
    place: str = Field(min_length=1)


class Exercise(Arguments):
    number: str = Field(default="", coerce_numbers_to_str=True)
    place: str = Field(default="", coerce_numbers_to_str=True)


class OwnQuestion(Arguments):
    ask: str = Field(min_length=1, max_length=1200)
    answers: list[str] = Field(default=[])
    ideas: dict[str, str] = Field(default={}, max_length=4)
    options: list[str] = Field(default=[])
    working: str = ""
    why: str = ""


class Show(Arguments):
    what: Literal["example", "figure", "passage", "page"]
    name: str = ""


class Goal(Arguments):
    date: datetime.date | None = None
    chapters: str = ""
    weekdays: str = ""
    clear: bool = False


class Practice(Arguments):
    kind: Literal["quiz", "test", "weak", "problems", "mock", "known"]
    place: str = ""
    count: int | None = None


class Drop(Arguments):
    previous: bool = False


class Note(Arguments):
    words: str = Field(min_length=1)
    point: str = ""


class MoveOn(Arguments):
    to: Literal["next", "talk", "end_of_quiz", "wrap_up"]


class Omit(Arguments):
    chapter: str = Field(min_length=1)
    bring_back: bool = False


class Topic(Arguments):
    topic: str = Field(min_length=1)


def _command(turn: TurnContext, name: str, argument: str = "") -> None:
    table.COMMANDS[name].run(turn, argument)


def _pose_exercise(turn: TurnContext, given: Exercise) -> None:
    number, place = exercise_named(given.number)
    if given.number and not number:
        raise YatError("`number` is the exercise's printed number, such as 31.")
    exam.pose_exercise(turn, number, given.place or place)


def _pose_question(turn: TurnContext, given: OwnQuestion) -> None:
    lesson, shown = turn.lesson, "\n".join([given.ask, *given.options, *given.ideas])
    grills.need_none_open(lesson)
    need_clean(turn, shown)
    if ideas := [Idea(about=about, says=says) for about, says in given.ideas.items()]:
        question = chosen_questions.checked_explanation(lesson, given.ask, ideas)
    else:
        try:
            written = ModelsQuestion(**given.model_dump(exclude={"ideas"}))
        except ValueError:
            raise YatError("Give `ideas`, or else `answers`, of which the first is one of any options.") from None
        question = chosen_questions.checked_short_answer(lesson, written)
    if violations(
        turn.shown, GuardContext(question.keys, history=[("tutor", shown)], targets=list(given.ideas.values()))
    ):
        raise YatError("You have just told the learner its answer. Ask something else.")
    questions.note_models_help(turn, f"{shown} {given.why}")
    lesson.park()
    questions.show_question(turn, lesson.ask_alone(question))


def _show(turn: TurnContext, given: Show) -> None:
    if given.what == "example" and not worked_examples.example_near(turn.lesson, given.name):
        raise YatError("This chapter has no worked example. Work a parallel case yourself.")
    _command(turn, given.what, given.name)


def _set_goal(turn: TurnContext, given: Goal) -> None:
    if given.clear:
        exam.set_goal(turn, "clear")
    else:
        chapters = "" if given.chapters.casefold() == "all" else given.chapters or None
        exam.set_exam(turn, ExamDetails(given.date, chapters, weekdays_in(given.weekdays) or None))


def _practise(turn: TurnContext, given: Practice) -> None:
    if given.kind == "mock":
        exam.start_mock(turn, given.count, given.place)
    elif given.kind == "problems":
        exam.problems(turn, given.place, given.count)
    elif given.kind == "known":
        course.known(turn, given.place)
    else:
        kind: GrillKind = "test" if given.kind == "test" else "quiz"
        mastery.start_grill_on(turn, kind, given.count, "weak" if given.kind == "weak" else given.place)


def _keep_note(turn: TurnContext, given: Note) -> None:
    if not any(given.words in said for said in turn.lesson.progress.lessons.learner_messages):
        raise YatError(
            "A note is the learner's own words, copied exactly from a message. Ask them to put it in theirs."
        )
    notes.note(turn, given.words, given.point)


def _move_on(turn: TurnContext, given: MoveOn) -> None:
    lesson = turn.lesson
    if given.to == "talk":
        lesson.need_question()
        grills.need_none_open(lesson)
        lesson.skip()
        turn.events.say("note", "The question is put aside, with no miss, and comes back on another day.")
    elif given.to == "next" and lesson.asked and lesson.asked.example:
        worked_example.go_on(turn, steps=0)
    else:
        _command(turn, {"next": "skip" if lesson.asked else "next", "end_of_quiz": "stop", "wrap_up": "wrap"}[given.to])


def _action(
    name: str,
    arguments: type[Arguments],
    act: Callable[[TurnContext, Any], None],
    *,
    rare: bool = False,
    moves_on: bool = True,
) -> Tool:
    """The turn ends once the engine has put a question, since a word more from the model would be help with it."""

    def run(turn: TurnContext, given: Any) -> ToolResult:
        assert turn.dialogue
        before = len(turn.events.this_turn)
        act(turn, given)
        turn.has_acted = True
        if turn.ends_lesson or any(e.metadata.get("style") == "question" for e in turn.events.this_turn[before:]):
            turn.has_moved_on = True
            return ToolResult("Done. The next note says what they were shown.", ends_turn=True)
        shown, pictures = turn.dialogue.screen.draw_news(RESULT_CHARS - 100)
        return ToolResult(f"<screen>\n{quoted(shown)}\n</screen>", pictures=tuple(pictures))

    return Tool(name, arguments, run, rare=rare, acts=True, moves_on=moves_on)


ACTIONS = (
    READ_PAGE,
    _action("show", Show, _show, moves_on=False),
    _action("go_to", Place, lambda turn, given: course.goto(turn, given.place)),
    _action("pose_exercise", Exercise, _pose_exercise),
    _action("pose_question", OwnQuestion, _pose_question),
    _action("practise", Practice, _practise),
    _action("set_goal", Goal, _set_goal, moves_on=False),
    _action("drop_question", Drop, lambda turn, given: course.drop(turn, "last" * given.previous)),
    _action("keep_note", Note, _keep_note, moves_on=False),
    _action("move_on", MoveOn, _move_on),
    _action("undo", Arguments, lambda turn, _: course.undo(turn, ""), rare=True),
    _action(
        "omit_chapter",
        Omit,
        lambda turn, given: _command(turn, "include" if given.bring_back else "omit", given.chapter),
        rare=True,
    ),
    _action("teach_topic", Topic, lambda turn, given: _command(turn, "teach", given.topic), rare=True),
    READ_PROGRESS,
)
