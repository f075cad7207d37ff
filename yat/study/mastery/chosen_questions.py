"""Asks a question that was picked by hand: one of the book's exercises, or the tutor's own. It passes no gate."""

from collections.abc import Sequence

from yat.errors import YatError
from yat.extract.document import Exercise
from yat.extract.roles import split_number
from yat.records.kinds import Idea, Question
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.textbook.exercises import as_printed, from_exercise
from yat.rules.drafting.textbook.matching import Matcher, subject_of
from yat.rules.exam.mock_exam import is_set
from yat.rules.forms.explanation import Explanation
from yat.rules.mastery import question_bank
from yat.rules.mastery.grills import GrillQuestion
from yat.rules.mastery.practice import Asked
from yat.study.drafting.key_check import ModelsQuestion, faults_of, hold
from yat.study.drafting.question_citations import find_passage
from yat.study.lesson import Lesson
from yat.study.mastery import grills
from yat.study.mastery.chapters import step_named
from yat.study.mastery.printed_exercises import printed_exercise, with_place
from yat.text.patterns import regex

TUTOR = "your tutor"
_NUMBER = regex(r"Exercise (\S+)")


def ask_exercise(lesson: Lesson, number: str = "", place: str = "") -> Asked:
    """One by its printed number, or else an unseen one. It is from `place`, or from near the open question."""
    grills.need_none_open(lesson)
    place = with_place(lesson, number, place)
    last, step = lesson.progress.practice.last_question(), step_named(lesson, place)
    here = lesson.mastery.find(last.question.point) if last else None
    section = lesson.course.find(place, step.chapter)[2] if place else here.point.section if here else ""
    every = [
        (status, question)
        for status in (lesson.mastery[point.id] for point in step.points)
        for question in question_bank.questions_of(status.point, lesson.progress)
        if is_set(question)
    ]
    tries_of = lesson.progress.practice.tries_of
    wanted = [(s, q) for s, q in every if (_number_of(q) == number if number else not tries_of(q).last)]
    if number and step.chapter and (lesson.course.text_of(step.chapter).exercises or not wanted):
        exercise = printed_exercise(lesson, step.chapter, number, place, split_number(section)[0])
        if not (wanted := _on_the_map(lesson.course.text_of(step.chapter), exercise, every)):
            question = _off_the_map(lesson, step.chapter, exercise)
            lesson.park()
            return lesson.ask_alone(question)
    if not wanted:
        raise YatError(f"“{step.title}” has no such exercise, or none that you have not seen. /problems asks any.")
    status, question = min(
        wanted,
        key=lambda pair: (
            split_number(pair[0].point.section)[1] != split_number(section)[1],
            not pair[1].keys,
            pair[0] != here,
        ),
    )
    lesson.park()
    with lesson.library.read():
        return lesson.ask(status, question.model_copy(update={"in_part": True}), "check")


def _on_the_map(text: ChapterText, exercise: Exercise, every: Sequence[GrillQuestion]) -> list[GrillQuestion]:
    """By its number, since the learner may have reworded it, and by its words only if that number is shared."""
    numbered = [(status, question) for status, question in every if _number_of(question) == exercise.number]
    if sum(other.number == exercise.number for other in text.exercises) == 1:
        return numbered
    written = from_exercise(exercise, text)
    return [(status, question) for status, question in numbered if written and question.prompt == written.ask]


def leans_on_its_page(question: Question) -> bool:
    """Whether it is an exercise that is asked with its own page in view, and for no credit."""
    return bool(question.label and question.citation and not (question.point or question.evidence))


def _off_the_map(lesson: Lesson, chapter: Chapter, exercise: Exercise) -> Question:
    """Lessons pass over an exercise that no passage answers or that needs its page, but a learner may want it."""
    text = lesson.course.text_of(chapter)
    if not (written := from_exercise(exercise, text)):
        if not (written := as_printed(exercise, text)):
            where = chapter.source.location(exercise.page)
            raise YatError(f"Exercise {exercise.number} cannot be asked here. `/page {where}` shows it as printed.")
        own = chapter.source.citation(text.at(exercise.places)[-1].page, "")
        return question_bank.standing_alone(written, chapter.title).model_copy(update={"citation": own, "evidence": ""})
    matcher, subject = Matcher(text.passages), subject_of(written.ask)
    nearest = [matcher.sentence_for(subject, one) for one in matcher.reading_for(subject, text.passages)[0][:1]]
    page, quote = nearest[0] if nearest else (0, "")
    question = question_bank.standing_alone(written.model_copy(update={"quote": quote}), chapter.title)
    found = find_passage(lesson.course, quote, chapter.source.location(page))
    return question.model_copy(update={"citation": found and found.citation})


def _number_of(question: Question) -> str:
    found = _NUMBER.match(question.label)
    return found[1] if found else ""


def checked_short_answer(lesson: Lesson, written: ModelsQuestion) -> Question:
    """The tutor's own. It belongs to no point, so a right answer changes nothing on the map."""
    if fault := faults_of(lesson, [(written, "")])[0]:
        raise YatError(f"The question was not asked: {fault}")
    return question_bank.standing_alone(written.as_written(), TUTOR)


def checked_explanation(lesson: Lesson, prompt: str, ideas: Sequence[Idea]) -> Question:
    """As `checked_short_answer`, for a written answer that must hold each of the ideas."""
    holds = hold(lesson, [(idea.says, "") for idea in ideas])
    if not all(holds):
        raise YatError(f"The question was not asked: a second reader doubts “{ideas[holds.index(False)].says}”")
    return Question(
        id=question_bank.identity(prompt, *(idea.says for idea in ideas)),
        prompt=prompt,
        keys=(),
        citation=None,
        evidence="",
        ideas=tuple(ideas),
        form=Explanation.name,
        author=TUTOR,
    )
