"""Says which chapters are drafted next, and keeps two drafters from paying for the same one."""

from collections.abc import Iterator
from contextlib import contextmanager

from yat.home.env.point_map import Point
from yat.rules.drafting.chapters import Chapter
from yat.rules.mastery import reviews_due
from yat.rules.mastery.roadmap import RoadmapStep, step_at
from yat.study.mastery import next_point
from yat.study.study import Study

AHEAD = 2  # chapters that a model drafts unasked: each costs money, and the learner may never get further
_PAGES_AHEAD = 500  # that a flow drafts from the outline


def for_outline(study: Study) -> list[Chapter]:
    """The chapters that a flow drafts: an ordinary book, but not a library, whose map would slow each lesson."""
    steps = [step for step in study.course.steps if step.chapter]
    start = steps.index(here) if (here := step_at(steps, study.progress.course.place)) else 0
    chapters, pages = [], 0
    for step in steps[start:] + steps[:start]:
        if step.chapter and pages < _PAGES_AHEAD and not _has_begun(study, step):
            pages += len(step.chapter.pages) * (not step.drafted or bool(step.points))
            chapters += [step.chapter] * (not step.drafted)
    return sorted(chapters, key=study.course.chapters.index)


def for_model(study: Study, *, everything: bool = False) -> list[Chapter]:
    """The chapter being studied and the next that are untouched, or all, but for those that a model has done."""
    steps = [step for step in study.course.steps if everything or not next_point.is_passed_over(study, step)]
    if not everything:
        steps = steps[steps.index(here) :] if (here := step_at(steps, study.progress.course.place)) else steps
        in_hand = [step for step in steps if _has_begun(study, step) and _is_open(study, step)][-1:]
        untouched = [
            step for step in steps if not _has_begun(study, step) and (step.points or awaits_model(study, step))
        ]
        steps = in_hand + untouched[:AHEAD]
    return [step.chapter for step in steps if step.chapter and awaits_model(study, step)]


def awaits_model(study: Study, step: RoadmapStep) -> bool:
    """Not if the learner has finished the chapter, has written its points, or has deleted them all."""
    mark = study.course.mark_of(step.chapter) if step.chapter else None
    if not mark:
        return not step.drafted
    is_wanted = _is_open(study, step) if step.points else not mark.fingerprints
    return mark.by == "outline" and not mark.completed_by and is_wanted


def is_begun(study: Study, point: Point) -> bool:
    practice = study.progress.practice
    named = {note.point for note in study.progress.notebook.kept} | practice.suspended.keys()
    named |= {question.point or "" for question in (practice.grill.questions if practice.grill else ())}
    return study.mastery[point.id].standing.state != "new" or point.id in named


def _has_begun(study: Study, step: RoadmapStep) -> bool:
    return any(is_begun(study, point) for point in step.points)


def _is_open(study: Study, step: RoadmapStep) -> bool:
    return any(reviews_due.open_among(study.mastery, step.points))


@contextmanager
def sole_drafter(study: Study) -> Iterator[None]:
    """Waits for any other window, thread or flow that is drafting this env, and then takes in what that paid for."""
    from filelock import FileLock, Timeout

    lock = FileLock(study.env.folder / ".draft.lock")
    try:
        lock.acquire(blocking=False)
        has_waited = False
    except Timeout:
        lock.acquire()
        has_waited = True
    try:
        if has_waited:
            study.reload()
        study.course.refresh()
        yield
    finally:
        lock.release()
