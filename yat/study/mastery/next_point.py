"""Walks the roadmap to the next point, and drafts a chapter's points when it gets there."""

from collections.abc import Iterator
from typing import NamedTuple

from yat.errors import YatError
from yat.records.kinds import Question
from yat.rules.exam.scope import chapters_named
from yat.rules.mastery import reviews_due
from yat.rules.mastery.mastery_map import PointStatus
from yat.rules.mastery.roadmap import RoadmapStep, step_at
from yat.rules.memory.cards import is_own_card
from yat.study.study import Study


class NextPoint(NamedTuple):
    step: RoadmapStep
    status: PointStatus
    gate: Question


def is_passed_over(study: Study, step: RoadmapStep) -> bool:
    return step.done or step.title in study.progress.practice.tested_out or is_omitted(study, step)


def is_omitted(study: Study, step: RoadmapStep) -> bool:
    return bool(step.chapter and (step.chapter.source.stem, step.chapter.title) in study.progress.practice.omitted)


def exam_scope(study: Study) -> list[RoadmapStep]:
    """The units of an exam that is still to come. There are none if it names no chapters."""
    spec = study.env.spec
    if not spec.goal_chapters or (spec.goal_date or study.today) < study.today:
        return []
    try:
        named = [chapter for _, chapter in chapters_named(spec.goal_chapters, study.course.chapters)]
    except YatError as error:
        problem = f"Lessons cannot follow goal_chapters in {study.env.folder / 'env.toml'}. {error}"
        study.notices += [problem] * (problem not in study.told)
        study.told.add(problem)
        return []
    return [step for step in study.course.steps if step.chapter in named]


def steps_ahead(study: Study) -> Iterator[RoadmapStep]:
    """The units from the learner's place to the end, and then those before it. Each is drafted as it is reached.

    An exam's units go before all others but the one that the learner chose.
    """
    course = study.course
    here = step_at(course.steps, study.progress.course.place)
    start, count = course.steps.index(here) if here else 0, len(course.steps)
    scope = {course.steps.index(step) for step in exam_scope(study)} | ({start} if here else set())
    for index in sorted([*range(start, count), *range(start)], key=lambda index: index not in scope):
        step = course.steps[index]
        # A unit that was marked done is left, unless the learner went there on purpose.
        is_chosen = here and index == start and step.title not in study.progress.practice.tested_out
        if (is_chosen and not is_omitted(study, step)) or not is_passed_over(study, step):
            if step.chapter and not step.drafted:
                course.draft([step.chapter])
            yield course.steps[index]


def open_points(study: Study) -> Iterator[tuple[RoadmapStep, PointStatus, list[PointStatus]]]:
    """Each point that has yet to pass its gate, in order, with the prerequisites that hold it up."""
    place, later = study.progress.course.place, []
    for step in steps_ahead(study):
        if not any(reviews_due.open_among(study.mastery, step.points)):
            continue
        steps = study.course.steps
        here = step_at(steps, place)
        behind = set(steps[: steps.index(here)] if here and steps.index(step) >= steps.index(here) else ())
        if step in (scope := exam_scope(study)):
            behind |= set(steps) - set(scope)
        waived = {p.id for other in steps if other in behind or is_passed_over(study, other) for p in other.points}
        # A textbook goes on in its own order after a miss, or the lesson would leap to its last sections.
        if any(question.label for point in step.points for question in point.questions):
            waived |= {point.id for point in step.points if study.mastery[point.id].standing.state != "new"}
        skipped = {point.id for point in step.points if place and step is here and study.course.is_before(point, place)}
        waived |= skipped
        for status in reviews_due.open_among(study.mastery, step.points):
            found = step, status, reviews_due.unmet(study.mastery, status, waived)
            if status.point.id in skipped:
                later.append(found)
            else:
                yield found
    yield from later


def upcoming(study: Study) -> NextPoint | None:
    return _own_card(study) or _in_the_book(study)


def _in_the_book(study: Study) -> NextPoint | None:
    """The first point whose prerequisites are explained, and whose gate can be tried now."""
    retry = None
    with study.library.read():
        for step, status, unmet in open_points(study):
            if not unmet:
                if gate := reviews_due.gate_now(study.mastery, status, study.today, spaced=True):
                    return NextPoint(step, status, gate)
                if not retry and (gate := reviews_due.gate_now(study.mastery, status, study.today, spaced=False)):
                    retry = NextPoint(step, status, gate)
    return retry


def _own_card(study: Study) -> NextPoint | None:
    """One that the learner wrote on an earlier day. It does not wait for the lessons to reach its place."""
    for point in filter(is_own_card, study.course.map.without_cards):
        status = study.mastery[point.id]
        if status.standing.state == "new" and not status.suspended:
            gate = reviews_due.gate_now(study.mastery, status, study.today, spaced=True)
            if gate and study.progress.practice.tries_of(gate).helped:
                return NextPoint(study.course.step_of(point), status, gate)
    return None


def current_step(study: Study) -> RoadmapStep | None:
    found = _in_the_book(study)
    return found.step if found else next((step for step, _, _ in open_points(study)), None)
