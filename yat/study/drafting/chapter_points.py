"""Drafts chapters ahead of the lessons: from the outline, and then by the model where that leaves gaps."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from yat.home.env.point_map import Point
from yat.home.harness.prompts import prompt_version
from yat.model.request import Deferred, Json, ModelError, Unusable, is_general
from yat.records import kinds
from yat.rules.drafting.by_model.gaps import is_authored, passages_to_draft
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.textbook.sections import sections_of
from yat.rules.mastery.question_bank import identity
from yat.study.drafting import chapters_due, topic
from yat.study.drafting.chapter_merge import PlacedPoint, merge
from yat.study.drafting.key_check import is_quote_of
from yat.study.drafting.model_points import Draft, Grounded, checked
from yat.study.mastery.question_bank import add_variants
from yat.study.model_calls.paid_once import all_of, in_parts, paid_once, room_for_task
from yat.study.model_calls.retry_limit import gives_up
from yat.study.model_calls.structured import structured
from yat.study.study import Study

_PART_TOKENS = 5000  # of source to a call, so that the reply fits its length limit
_TOKENS_TO_A_TITLE = 100  # of that room, for each point that the request names as known

_MEANWHILE = "Lessons use what rules made of it."

Holding = Callable[[], AbstractContextManager[object]]


def draft_ahead(study: Study, *, everything: bool = False, unasked: bool = False) -> list[dict[str, str]]:
    """Returns each unit that it drafted, and by what. If the server fails, the rest wait for another day.

    A flow drafts `unasked`, and does not pay again for a text whose draft was refused, cut off or unverifiable.
    """
    course = study.course
    if not study.client:
        chapters = chapters_due.for_outline(study) if unasked else course.undrafted()
        course.draft(chapters)
        return [{"unit": chapter.title, "by": "outline"} for chapter in chapters]
    if topic.is_taught_without_source(study):
        return topic.draft_ahead(study, everything=everything, unasked=unasked)
    return draft_chapters(study, chapters_due.for_model(study, everything=everything), unasked=unasked)


def draft_chapters(
    study: Study, chapters: Sequence[Chapter], *, unasked: bool, holding: Holding = nullcontext
) -> list[dict[str, str]]:
    """By the model. The map is changed within `holding`, by which a thread keeps out of a lesson's turns."""
    assert study.client
    done, is_waiting = [], False
    with chapters_due.sole_drafter(study) if chapters else nullcontext():
        for chapter in chapters:
            step = next((step for step in study.course.steps if step.chapter == chapter), None)
            if not step or not chapters_due.awaits_model(study, step):
                continue
            texts = (block.text for passage in study.course.passages(chapter) for _, block in passage.pieces)
            attempt = identity(*texts, chapter.title, prompt_version(), study.client.name)
            if unasked and attempt in study.progress.model_calls.replies:
                continue
            study.course.draft([chapter])
            try:
                has_variants, points, replaced = _by_model(study, chapter)
            except Deferred:
                is_waiting = True
                continue
            except ModelError as error:
                study.notices.append(f"“{chapter.title}” was not drafted by the model. {error} {_MEANWHILE}")
                if gives_up(study, error, attempt):
                    study.record(kinds.ModelAnswered(purpose="map", key=attempt, text=""))
                elif is_general(error):
                    break
                continue
            if not is_waiting:  # chapters go in in order, since a point may require one of an earlier chapter
                with holding():
                    merge(study, chapter, points, replaced)
                done.append({"unit": chapter.title, "by": study.client.name if points or has_variants else "outline"})
    return done


def _by_model(study: Study, chapter: Chapter) -> tuple[bool, list[PlacedPoint], list[Passage]]:
    """Whether the bank has gained questions; the new points; and the passages whose rule-made points they replace."""
    assert study.client
    course, text = study.course, study.course.text_of(chapter)
    step = next(step for step in course.steps if step.chapter == chapter)
    earlier = [point for other in course.steps[: course.steps.index(step)] for point in other.points]
    is_led = is_authored(text)
    own = [point for point in step.points if is_led or chapters_due.is_begun(study, point)]
    room = room_for_task(study.client, _PART_TOKENS)
    named = room // _TOKENS_TO_A_TITLE
    task = {"chapter": chapter.title, "has_already": _titles(own, named), "earlier_points": _titles(earlier, named)}
    wanted = passages_to_draft(text, [*step.points, *_deleted(study, chapter, step.points, earlier)])
    parts = list(in_parts(wanted, room * 4 // 5, _as_sent))

    def variants() -> list[PlacedPoint]:
        try:
            add_variants(study, step.points if is_led else ())
        except Unusable as error:  # which is not sent again, and need not hold up the rest
            study.notices.append(f"The model did not finish its questions on “{chapter.title}”. {error}")
        return []

    calls: list[Callable[[], list[PlacedPoint]]] = [partial(_points_of, study, chapter, task, part) for part in parts]
    _, *made = all_of([variants, *calls])
    has_variants = any(question.by for point in step.points for question in study.mastery[point.id].point.questions)
    replaced = [passage for part, points in zip(parts, made, strict=True) if points and not is_led for passage in part]
    return has_variants, [point for points in made for point in points], replaced


def _deleted(study: Study, chapter: Chapter, points: Sequence[Point], earlier: Sequence[Point]) -> list[Point]:
    """What the learner took off the map has left no gap to fill."""
    mark = study.course.mark_of(chapter)
    gone = mark.fingerprints.keys() - {name for point in points for name in (point.id, *point.was)} if mark else ()
    return study.course.from_outline(chapter, earlier) if gone else []


def _titles(points: Sequence[Point], most: int) -> list[str]:
    return [point.title for point in points[-most:]]


def _as_sent(part: Sequence[Passage]) -> list[Json]:
    return [{"section": passage.section, "text": passage.text} for passage in part]


def _points_of(study: Study, chapter: Chapter, known: Json, part: Sequence[Passage]) -> list[PlacedPoint]:
    def place_of(words: str) -> tuple[int, int] | None:
        """Its passage's place in the part, and its page."""
        pieces = ((place, piece) for place, passage in enumerate(part) for piece in passage.pieces)
        return next(((place, page.number) for place, (page, block) in pieces if is_quote_of(words, block.text)), None)

    def fault_in(draft: Draft) -> str | None:
        lost = [point.title for point in draft.points if not place_of(point.quote) or not point.has_a_gate]
        return f"no gate, or no such quote: {', '.join(lost)}" if len(lost) > len(draft.points) / 4 else None

    # What the map has changes as the lesson or a batch goes on, and that must not make this a new request.
    name = json.dumps([chapter.title, _as_sent(part)])
    task = known | {"passages": _as_sent(part)}
    reply = paid_once(study, "map", name, Draft, lambda: structured(study, "map", task, Draft, fault_in, identity=name))
    found = [(point, *place) for point in reply.points if point.has_a_gate and (place := place_of(point.quote))]
    grounded = [
        Grounded(point, part[at].text, "\n\n".join(one.text for one in part[max(0, at - 1) : at + 2]))
        for point, at, _ in found
    ]
    sections = sections_of(study.course.text_of(chapter), with_exercises=False)
    titles = {id(passage): section.title for section in sections for passage in section.passages}
    return [
        PlacedPoint(point, page, titles[id(part[at])])
        for point, (_, at, page) in zip(checked(study, grounded), found, strict=True)
        if point
    ]
