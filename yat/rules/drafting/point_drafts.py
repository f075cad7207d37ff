"""A point while its chapter is being drafted, and the step that names, orders and links the chapter's drafts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from yat.extract.roles import split_number
from yat.home.env.point_map import Point, WrittenQuestion
from yat.rules.drafting.passages import Passage
from yat.text.patterns import regex
from yat.text.tokens import content_terms

PREREQUISITES = 2  # more would let a single miss hold up half a chapter
_NAMES_A_SECTION = regex(r"\b(?:[Ss]ection|§) ?(\d+\.\d+)")
_TITLE_WORDS = 3  # from which a section's title in a sentence is a reference to it


@dataclass(eq=False)
class PointDraft:
    point: Point  # with no id yet
    passage: Passage  # that teaches it
    about: str = ""  # the text whose earlier terms and cross-references it builds on
    needs: list["PointDraft"] = field(default_factory=list)
    exercises: list[WrittenQuestion] = field(default_factory=list)
    after: Passage | None = None  # a later passage that it has to wait for


def free_id(title: str, taken: set[str]) -> str:
    """A new id made from the title, which is not in `taken`. It is added to `taken`."""
    base = re.sub(r"[^\w+#]+", "-", title.casefold()).strip("-")[:48].strip("-") or "point"
    name = next(name for n in range(1, len(taken) + 2) if (name := base if n == 1 else f"{base}-{n}") not in taken)
    taken.add(name)
    return name


def taken_ids(points: Iterable[Point]) -> set[str]:
    """The ids that the points have, or once had."""
    return {name for point in points for name in (point.id, *point.was)}


def finished(drafts: Sequence[PointDraft], passages: Sequence[Passage], earlier: Sequence[Point]) -> list[Point]:
    """In the book's order. Only an earlier point can be required, so they make no circle."""
    places = {id(passage): place for place, passage in enumerate(passages)}

    def place_of(draft: PointDraft) -> tuple[int, bool]:
        own = (places[id(passage)] for passage in (draft.passage, draft.after) if passage)
        return max([*own, *(place_of(need)[0] for need in draft.needs)]), draft.point.kind != "fact"

    taken, points = taken_ids(earlier), dict[PointDraft, Point]()
    titles = {point.title.casefold() for point in earlier if point.kind != "fact"}
    # Notes name no sections, and a term of another chapter there is seldom more than a passing word.
    known = [(point, _stems(point.title)) for point in earlier if point.section and not point.lost]
    for draft in sorted(drafts, key=place_of):
        point = draft.point
        if point.kind != "fact" and point.title.casefold() in titles:  # every chapter may have its "Overview"
            point = point.model_copy(update={"title": f"{point.title} ({point.unit})"})
        titles |= {point.title.casefold()} if point.kind != "fact" else set()
        requires = [points[need].id for need in draft.needs] or _builds_on(draft, known)
        update = {"id": free_id(point.title, taken), "requires": tuple(requires)}
        points[draft] = point.model_copy(update=update | {"questions": point.questions + tuple(draft.exercises)})
        known.append((points[draft], _stems(point.title)))
    return list(points.values())


def _builds_on(draft: PointDraft, known: Sequence[tuple[Point, str]]) -> list[str]:
    """A section that it refers to, by its last main point, and the latest of the terms that it uses."""
    own, used = draft.point, _stems(draft.about)
    if not draft.about:
        return []
    near = [(point, stems) for point, stems in known if point.stem == own.stem]
    terms = [p.id for p, stems in near if p.kind == "fact" and stems in used and (p.unit == own.unit or " " in p.title)]
    text = " ".join([draft.about, *(block.text for _, block in draft.passage.pieces)])
    numbers, cited = set(_NAMES_A_SECTION.findall(text)), []
    for point in (point for point, _ in near if point.kind != "fact" and point.section not in ("", own.section)):
        number, title = split_number(point.section)
        if number in numbers or (len(title.split()) >= _TITLE_WORDS and title in text):
            cited = [point.id]
    return (terms + cited)[-PREREQUISITES:]


def _stems(text: str) -> str:
    return f" {' '.join(content_terms(text))} "
