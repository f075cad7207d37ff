"""Puts an env's units in the order of study, each with its chapter and its points."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from yat.home.env.env_file import Unit
from yat.home.env.point_map import Point, PointMap
from yat.rules.drafting.chapters import Chapter, Name, name_in, names_of
from yat.rules.drafting.course import CoursePlace
from yat.text.tokens import search_terms


@dataclass(eq=False)
class RoadmapStep:
    """A unit of the roadmap. With no roadmap, each chapter is one."""

    title: str
    chapter: Chapter | None = None
    points: list[Point] = field(default_factory=list)
    done: bool = False
    drafted: bool = True


def steps_of(units: Sequence[Unit], chapters: Sequence[Chapter], point_map: PointMap) -> list[RoadmapStep]:
    """The roadmap's units in its order, then the map's other units, then the other chapters."""
    marked = {(mark.source, mark.chapter) for mark in point_map.drafted}
    by_chapter = [RoadmapStep(c.title, c, drafted=(c.source.stem, c.title) in marked) for c in chapters]
    stems = {chapter.source.stem for chapter in chapters}
    own: dict[tuple[str, ...], RoadmapStep] = {}
    by_name = defaultdict[Name, list[RoadmapStep]](list)
    by_title = defaultdict[tuple[str, str], list[RoadmapStep]](list)  # a note's may open with a number: "03 Cells"
    for step, chapter in zip(by_chapter, chapters, strict=True):
        for name in names_of(chapter):
            by_name[name].append(step)
        by_title[chapter.source.stem, chapter.title].append(step)
    named = {
        unit: by_name[name_in(unit)] if unit else by_chapter for unit in {point.unit for point in point_map.points}
    }
    of_source = {unit: _by_stem(steps) for unit, steps in named.items()}  # each of many notes may have its "Cards"
    for point in point_map.points:
        near = of_source[point.unit].get(point.stem) or by_title.get((point.stem, point.unit), [])
        holding = [step for step in near if step.chapter and step.chapter.holds(point.location)]
        if steps := holding or (named[point.unit] if point.unit else []):
            steps[-1].points.append(point)
            # By the learner, if not by yat. What is left of a chapter that went is no draft of its namesake.
            steps[-1].drafted |= not (point.lost or point.is_card) and (not point.location or point.stem in stems)
        else:
            own.setdefault(tuple(search_terms(point.unit)), RoadmapStep(point.unit)).points.append(point)
    ordered: dict[RoadmapStep, None] = {}
    for unit in units:
        matches = [*by_name[name_in(unit.title)]]
        matches += filter(None, [own.get(tuple(search_terms(unit.title)))])
        for step in matches or [RoadmapStep(unit.title)]:
            if step not in ordered:
                step.title, step.done = unit.title, unit.done
                ordered[step] = None
    return list(ordered | dict.fromkeys((*own.values(), *by_chapter)))


def _by_stem(steps: Sequence[RoadmapStep]) -> dict[str, list[RoadmapStep]]:
    found = defaultdict[str, list[RoadmapStep]](list)
    for step in steps:
        if step.chapter:
            found[step.chapter.source.stem].append(step)
    return found


def step_at(steps: Sequence[RoadmapStep], place: CoursePlace | None) -> RoadmapStep | None:
    if not place:
        return None
    near = [step for step in steps if step.chapter and step.chapter.holds(place.location)]
    # The chapter's title counts for more than its page, which moves when the source changes.
    wanted = place.stem, place.chapter
    named = (s for s in (*near, *steps) if s.chapter and (s.chapter.source.stem, s.chapter.title) == wanted)
    return next(named, near[-1] if near else None)
