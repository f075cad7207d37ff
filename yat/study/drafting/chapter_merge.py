"""Puts a model's points into a chapter of the map, around all that is the author's or the learner's."""

from collections.abc import Sequence
from typing import NamedTuple

from yat.extract.document import parse_location
from yat.home.env.point_map import Drafted, MapChange, Point, changing, digest_of, fingerprint, untouched
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.point_drafts import taken_ids
from yat.study.drafting.chapters_due import is_begun
from yat.study.drafting.model_points import DraftedPoint, as_point
from yat.study.study import Study


class PlacedPoint(NamedTuple):
    drafted: DraftedPoint
    page: int
    section: str


def merge(study: Study, chapter: Chapter, new: Sequence[PlacedPoint], replaced: Sequence[Passage]) -> None:
    """Adds the `new` points, and marks the chapter as done by the model.

    The rules' points on the `replaced` passages go, unless the learner has begun or edited them.
    """
    assert study.client
    course, by = study.course, study.client.name
    with changing(study.env) as (current, change):
        course.refresh()
        step = next((step for step in course.steps if step.chapter == chapter), None)
        if not step or not (mark := course.mark_of(chapter)):  # its source or its mark has gone meanwhile
            return
        going = _replaceable(study, step.points, mark, replaced)
        staying = [point for point in step.points if point.id not in going and not point.is_card]
        known = [point for earlier in course.steps[: course.steps.index(step)] for point in earlier.points]
        known = [point for point in known if not point.is_card]
        taken = taken_ids(point for point in current.points if point.id not in going)
        names = {name for point in staying for name in _names(point)}
        added = list[Point]()
        for drafted, page, section in new:
            if names.isdisjoint(_names(drafted)):
                place = {"unit": chapter.title, "section": section, "location": chapter.source.location(page)}
                added.append(as_point(drafted, known + added, taken, by=by, **place))

        def completed(one: Drafted) -> Drafted:
            prints = {name: value for name, value in one.fingerprints.items() if name not in going}
            prints |= {point.id: fingerprint(point) for point in added if one == mark}
            is_own = one.chapter == mark.chapter  # chapters of one title are marked together
            noted = _with_edits_noted(one, current.points)
            return noted.model_copy(update={"completed_by": by, "fingerprints": prints}) if is_own else noted

        marks = [completed(one) for one in current.drafted if one.source == mark.source]
        change(MapChange(dict.fromkeys(going), _in_order(added, staying), {mark.source}, marks), lambda: None)
    course.refresh()


def _replaceable(study: Study, points: Sequence[Point], mark: Drafted, replaced: Sequence[Passage]) -> set[str]:
    pages = {page.number for passage in replaced for page, _ in passage.pieces}
    spare = [p for p in points if p.location and parse_location(p.location)[2] in pages and not is_begun(study, p)]
    going = untouched(study.env, mark, [point for point in spare if not any(one.label for one in point.questions)])
    required = study.course.written.prerequisites()
    while needed := going.intersection(
        name for point, names in required.items() if point not in going for name in names
    ):
        going -= needed
    return going


def _names(point: Point | DraftedPoint) -> set[str]:
    keys = [key for one in point.questions[:1] if point.kind == "fact" and not one.options for key in one.answers[:1]]
    return {term_id(name) or name for name in (point.title, *keys)}


def _with_edits_noted(mark: Drafted, points: Sequence[Point]) -> Drafted:
    """A mark that is written anew gets a fresh digest, which must not hide that the learner edited its chapter."""
    is_as_drafted = digest_of([point for point in points if point.id in mark.fingerprints]) == mark.digest
    return mark if is_as_drafted else mark.model_copy(update={"digest": ""})


def _in_order(added: Sequence[Point], staying: Sequence[Point]) -> list[tuple[str, Point]]:
    """Each with the id of the point that it follows: the last one of its page, or of an earlier page."""
    pages = [(point.id, parse_location(point.location)[2]) for point in staying if point.location]
    return [
        (next((name for name, page in reversed(pages) if page <= parse_location(point.location)[2]), ""), point)
        for point in added
    ]
