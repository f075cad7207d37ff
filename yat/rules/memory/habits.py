"""Folds what a learner does first on each question, and finds the habits in that, such as asking for a hint at once."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from yat.records import kinds
from yat.records.record import Record
from yat.rules.forms.catalogue import form_type
from yat.rules.lessons import Lessons
from yat.rules.mastery.practice import Practice

WINDOW = 120  # questions; a habit that has ended drops out of it
_TIMES, _LESSONS = 3, 2  # at the least

MoveKind = Literal["answer", "hint", "show", "look", "skip"]


class FirstMove(NamedTuple):
    """What the learner did first on a question."""

    record: str  # their message
    question: str  # its record
    lesson_id: str
    first: MoveKind
    point: str | None
    is_explanation: bool


class Habit(NamedTuple):
    name: str
    move: MoveKind
    share: float  # of the questions; it is higher where the move is an ordinary way to say "I forgot"
    line: str
    what: str
    explanations_only: bool = False


HABITS = (
    Habit("hint-first", "hint", 0.2, "Often asks for a hint before making a first try.", "asked for a hint"),
    Habit("answer-first", "show", 0.4, "Often asks to see the answer before making a try.", "asked for the answer"),
    Habit("source-first", "look", 0.3, "Often opens the source before trying from memory.", "opened the source"),
    Habit("skips-explaining", "skip", 0.5, "Often passes over questions that ask for an explanation.", "skipped", True),
)


class HabitEvidence(NamedTuple):
    habit: Habit
    env: str
    moves: list[FirstMove]
    chances: int


KINDS = (
    kinds.AnswerGraded,
    kinds.AnswerReferred,
    kinds.HintGiven,
    kinds.KeyShown,
    kinds.HelpTaken,
    kinds.QuestionSkipped,
)


def apply(moves: list[FirstMove], record: Record, practice: Practice, lessons: Lessons) -> None:
    if (first := _move_in(record.data)) and record.cites and (asked := practice.asked.get(record.cites[0])):
        is_first = asked.record not in [move.question for move in moves[-5:]]
        # The evidence is the learner's own message, so a move that came without one is not counted.
        if is_first and not asked.grill and lessons.last_said and lessons.last_said > asked.record:
            lesson_id, question = lessons.lesson_or_day(record.lesson, record.day), asked.question
            is_explanation = form_type(question).in_own_words
            moves.append(FirstMove(lessons.last_said, asked.record, lesson_id, first, question.point, is_explanation))
            del moves[:-WINDOW]


def _move_in(data: kinds.Data) -> MoveKind | None:
    match data:
        case kinds.AnswerGraded() | kinds.AnswerReferred():
            return "answer"
        case kinds.HintGiven():
            return "hint"
        case kinds.KeyShown():
            return "show"
        case kinds.HelpTaken(how="passage" | "page" | "lookup"):
            return "look"
        case kinds.QuestionSkipped():
            return "skip"
    return None


def habits_in(envs: Mapping[str, list[FirstMove]]) -> Iterator[HabitEvidence]:
    """Each habit, in each env where it holds."""
    for habit in HABITS:
        for env, made in sorted(envs.items()):
            chances = [move for move in made if move.is_explanation or not habit.explanations_only]
            moves = [move for move in chances if move.first == habit.move]
            is_spread = len(moves) >= _TIMES and len({move.lesson_id for move in moves}) >= _LESSONS
            if is_spread and len(moves) >= habit.share * len(chances):
                yield HabitEvidence(habit, env, moves, len(chances))


def habits_behind(records: set[str], envs: Mapping[str, list[FirstMove]]) -> tuple[str, ...]:
    """The names of the habits that one of these records is evidence for, however little of it there is."""
    made = {move.first for moves in envs.values() for move in moves if move.record in records}
    return tuple(habit.name for habit in HABITS if habit.move in made)
