"""The points that a model drafts, and the checks that they pass on their way to the map."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from yat.extract.quotes import MAX_PHRASE_CHARS
from yat.home.env.point_map import Point, PointKind, WrittenIdea
from yat.records import kinds
from yat.rules.drafting.point_drafts import free_id
from yat.study.drafting.key_check import ModelsQuestion, faults_of, hold, keeps_keys
from yat.study.model_calls.paid_once import all_of
from yat.study.study import Study


class DraftedPoint(kinds.Frozen):
    title: str = Field(min_length=1, max_length=200)
    kind: PointKind
    quote: str = Field(default="", max_length=MAX_PHRASE_CHARS)
    requires: list[str] = Field(default=[])
    ideas: list[WrittenIdea] = Field(default=[], max_length=4)
    questions: list[ModelsQuestion] = Field(default=[])
    example: str = ""

    @property
    def has_a_gate(self) -> bool:
        if self.kind == "concept":
            return bool(self.ideas)
        # A fact that has only choices is explained, and held against the sentence that it quotes.
        return any(not one.options or (self.kind == "fact" and self.quote) for one in self.questions)


class Draft(kinds.Frozen):
    points: list[DraftedPoint]


class Grounded(NamedTuple):
    """A drafted point with the text that it rests on. The first two texts are empty if there is no source."""

    point: DraftedPoint
    passage: str = ""
    around: str = ""  # with its neighbours, over which a concept's ideas may be spread
    reading: str = ""  # the model's own text on it, without which it is not kept


def checked(study: Study, drafts: Sequence[Grounded]) -> list[DraftedPoint | None]:
    """Each point with only what has passed its check, or None if that leaves it no gate."""
    questions = [(q.model_copy(update={"quote": ""}), one.passage) for one in drafts for q in one.point.questions]
    statements = [(idea.says, one.around) for one in drafts for idea in one.point.ideas]
    statements += [(text, "") for one in drafts for text in (one.point.example, one.reading) if text]

    def are_sound() -> list[bool]:
        return [not fault for fault in faults_of(study, questions)]

    by_solver, by_passage = all_of([are_sound, lambda: hold(study, statements)])
    sound = {pair for pair, is_sound in zip(questions, by_solver, strict=True) if is_sound}
    true = {pair for pair, holds in zip(statements, by_passage, strict=True) if holds}
    kept: list[DraftedPoint | None] = []
    for point, passage, around, reading in drafts:
        asked = [bare for q in point.questions if (bare := q.model_copy(update={"quote": ""}), passage) in sound]
        is_shown = (point.example, "") in true and keeps_keys(point.example, asked)
        left = {
            "questions": sorted(asked, key=lambda question: bool(question.options)),
            "ideas": [idea for idea in point.ideas if (idea.says, around) in true],
            "example": point.example * is_shown,
        }
        new = point.model_copy(update=left)
        kept.append(new if new.has_a_gate and (not reading or (reading, "") in true) else None)
    return kept


def as_point(drafted: DraftedPoint, earlier: Sequence[Point], taken: set[str], **fields: str) -> Point:
    """`fields` are its unit, who wrote it and where it is taught. Only `earlier` points can be required."""
    ids = {point.title.casefold(): point.id for point in earlier}
    return Point(
        id=free_id(drafted.title, taken),
        title=drafted.title,
        kind=drafted.kind,
        requires=tuple(ids[title.casefold()] for title in drafted.requires if title.casefold() in ids),
        quote=drafted.quote,
        example=drafted.example,
        ideas=tuple(drafted.ideas),
        questions=tuple(question.as_written() for question in drafted.questions),
    ).model_copy(update=fields)
