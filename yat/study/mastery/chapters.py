"""Lists the chapters with the learner's progress, leaves one out or takes it back, and adds its further terms."""

from typing import Any

from yat.errors import YatError
from yat.records import kinds
from yat.rules.drafting.chapter_points import further_terms
from yat.rules.drafting.chapters import Chapter, numbered
from yat.rules.mastery.counts import point_counts
from yat.rules.mastery.roadmap import RoadmapStep
from yat.study.mastery import next_point
from yat.study.study import Study


def chapter_rows(study: Study) -> list[dict[str, Any]]:
    here, scope = next_point.current_step(study), next_point.exam_scope(study)
    steps, rows = {step.chapter: step for step in study.course.steps}, []
    for label, chapter in numbered(study.course.chapters):
        step = steps[chapter]
        counts = point_counts(study.mastery[point.id] for point in step.points)
        rows.append(
            {
                "chapter": label,
                "title": chapter.title,
                "source": chapter.source.stem,
                "points": counts.total if step.drafted else None,
                "passed": counts.passed,
                "current": bool(here and here.chapter == chapter),
                "in_exam": step in scope,
                "known": step.done or step.title in study.progress.practice.tested_out,
                "omitted": next_point.is_omitted(study, step),
            }
        )
    return rows


def step_named(study: Study, wanted: str) -> RoadmapStep:
    """The unit of a chapter or a section, drafted if need be. With no name it is the one being studied."""
    last = study.progress.practice.open_question()
    status = study.mastery.find(last.question.point) if last else None
    here = study.course.step_of(status.point) if status else next_point.current_step(study)
    if not wanted and here:
        return here
    if not wanted:
        raise YatError("Name a chapter. /chapters lists them.")
    chapter = study.course.find(wanted, here.chapter if here else None)[0]
    study.course.draft([chapter])
    return next(step for step in study.course.steps if step.chapter == chapter)


def chapter_named(study: Study, wanted: str) -> Chapter:
    if not (chapter := step_named(study, wanted).chapter):
        raise YatError("That unit is no chapter of a source. /chapters lists them.")
    return chapter


def omit(study: Study, wanted: str, *, omitted: bool = True) -> Chapter:
    """Its points keep their history, and are neither taught nor reviewed."""
    chapter = chapter_named(study, wanted)
    if wanted and study.course.find(wanted, chapter)[2]:
        raise YatError("Name a whole chapter. /goto goes past a section, and /suspend stops a single point.")
    study.record(kinds.ChapterOmitted(stem=chapter.source.stem, chapter=chapter.title, omitted=omitted))
    return chapter


def add_further_terms(study: Study, wanted: str) -> tuple[Chapter, int]:
    study.need_present()
    chapter = chapter_named(study, wanted)
    with study.library.read():
        points = further_terms(study.course.text_of(chapter), study.course.written.points)
    if points:
        study.course.add_points(*points)
    return chapter, len(points)
