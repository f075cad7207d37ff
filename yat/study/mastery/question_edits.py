"""Drops a question for good, brings one back, changes its wording or its key, and adds one of the learner's own."""

from yat.errors import YatError
from yat.home.env.point_map import Point, WrittenQuestion, replace_point
from yat.records import kinds
from yat.records.kinds import Question
from yat.rules.drafting.point_drafts import free_id, taken_ids
from yat.rules.forms.catalogue import form_of
from yat.rules.forms.choice import Choice
from yat.rules.mastery import question_bank
from yat.rules.mastery.practice import Asked
from yat.rules.memory import cards
from yat.study.lesson import Lesson
from yat.study.mastery import next_point
from yat.study.study import Study

MAX_CHARS = 2000


def question_meant(lesson: Lesson, *, last: bool) -> Asked:
    """The one on screen, or with `last`, the one before it."""
    every, asked = list(lesson.progress.practice.asked.values()), lesson.asked
    if last and asked and asked.stage == "answering":
        every, asked = [one for one in every if one.record != asked.record], None
    if not (asked := asked or next(reversed(every), None)):
        raise YatError("No such question has been asked yet.")
    return asked


def drop(lesson: Lesson, asked: Asked) -> bool:
    """Returns whether its point went with it: a term goes with its definition, and any point with its last gate."""
    question, status = asked.question, lesson.mastery.find(asked.question.point)
    lesson.record(kinds.QuestionDropped(question_id=question.id, point=question.point))
    if lesson.asked and lesson.asked.record == asked.record:
        lesson.skip()
    if not status:
        return False
    point, left = status.point, question_bank.questions_of(status.point, lesson.progress)
    is_the_term = point.kind == "fact" and not question.label and bool(question.keys) and not question.options
    has_its_like = any(one.keys and not one.label and not one.options for one in left)
    if is_gone := (is_the_term and not has_its_like) or all(form_of(one).can_be_guessed for one in left):
        lesson.suspend(status)
    return is_gone


def undrop(lesson: Lesson) -> None:
    """Brings back the question that was dropped last."""
    dropped = lesson.progress.practice.dropped
    if not dropped:
        raise YatError("No question has been dropped.")
    question, point = next(reversed(dropped.items()))
    lesson.record(kinds.QuestionDropped(question_id=question, point=point, dropped=False))
    if status := lesson.mastery.find(point):
        lesson.suspend(status, suspended=False)


def fix(lesson: Lesson, question: Question, *, wording: str = "", key: str = "") -> None:
    """Changes it in map.toml. One that yat derives, and so is not written there, is replaced by one that is."""
    status = lesson.mastery.find(question.point)
    _need_short(wording, key)
    if question.paper:
        raise YatError(
            f"That question is from {question.paper.stem}. Correct that file or its answers, and add it again."
        )
    if not status:
        raise YatError("That question belongs to no point of your map, so there is nowhere to keep a change.")
    if key and question.options:
        if not (option := Choice(question).chosen(key)):
            raise YatError("The key of a choice is one of its options. Give its letter.")
        key = option
    changes: dict[str, object] = {"ask": wording} if wording else {}
    changes |= {"answers": (key,), "why": "", "answer_figures": ()} if key else {}

    mapped = next(point for point in lesson.course.map.points if point.id == status.point.id)
    ids = list(map(question_bank.id_of, mapped.questions))
    place = ids.index(question.id) if question.id in ids else len(ids)
    fixed = (*mapped.questions, _as_written(question))[place].model_copy(update=changes)

    def edit(point: Point) -> Point:
        return point.model_copy(update={"questions": (*point.questions[:place], fixed, *point.questions[place + 1 :])})

    if mapped.id in lesson.course.written.by_id:
        replace_point(lesson.env, mapped.id, edit)
    else:  # a flashcard
        lesson.course.add_points(edit(mapped.model_copy(update={"was": ()})))
    lesson.course.refresh()
    if question.id not in ids or question.id in lesson.progress.practice.disputed_keys:
        lesson.record(
            kinds.QuestionDropped(question_id=question.id, point=question.point, dropped=question.id not in ids)
        )
    if lesson.asked and lesson.asked.question.id == question.id:
        lesson.skip()
    if key:  # which the learner has just typed
        lesson.record(kinds.LookedUp(question_ids=(question_bank.id_of(fixed),), how="fixed"))


def _as_written(question: Question) -> WrittenQuestion:
    form = form_of(question)
    ask = "\n".join([question.prompt, *form.lines() * form.in_own_words])
    return WrittenQuestion(ask=ask, answers=question.keys or (form.answer(),), options=question.options)


def write(study: Study, wording: str, key: str, location: str = "") -> Point:
    """A fact of the unit that holds `location`, or else of the one being studied.

    It is first asked on another day, since its answer was just typed.
    """
    if not (wording.strip() and key.strip()):
        raise YatError("A card needs a question and an answer.")
    _need_short(wording, key)
    holding = (step for step in study.course.steps if location and step.chapter and step.chapter.holds(location))
    step = next(holding, None) or next_point.current_step(study)
    if step and step.chapter and not step.drafted:
        study.course.draft([step.chapter])
    points = study.course.map.points
    written, title = WrittenQuestion(ask=wording, answers=(key,)), cards.title_for(wording)
    if any(question_bank.id_of(one) == question_bank.id_of(written) for point in points for one in point.questions):
        raise YatError("That question is on your map already.")
    unit = step.title if step else ""
    name = free_id(title, taken_ids(points))
    point = Point(id=name, title=title, unit=unit, kind="fact", location=location, questions=(written,))
    study.course.add_points(point)
    study.record(kinds.LookedUp(question_ids=(question_bank.id_of(written),), how="written"))
    return point


def _need_short(*texts: str) -> None:
    if max(map(len, texts)) > MAX_CHARS:
        raise YatError(f"A question or a key has {MAX_CHARS:,} characters at most.")
