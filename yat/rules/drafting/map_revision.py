"""Merges a fresh draft of a changed source into the map, and says which points stay, change, are new or are lost.

A point changes only if its own text did, and only in the parts that the learner has not edited.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from typing import Any

from yat.home.env.point_map import Point, WrittenQuestion, edited_parts, fingerprint
from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.point_drafts import free_id, taken_ids
from yat.rules.drafting.term_questions import gap_in
from yat.rules.drafting.text_finder import ALIKE, CELL_BAR, Excerpt, likeness
from yat.rules.forms.keys import grade
from yat.rules.grading.negation import contradicts, reversals
from yat.rules.guard.key_masking import has_key, mask
from yat.text.tokens import content_terms


@dataclass(frozen=True)
class MappedPoint:
    """A point of the map, and what has become of the text that it was drafted from."""

    point: Point
    drafted_as: str  # its id in the draft; empty for a point that the learner wrote
    fingerprint: str  # as it was drafted
    by_outline: bool
    is_in_use: bool  # it has a history, or a point that is not being drafted anew builds on it
    is_same_file: bool  # only the way that it is read has changed
    is_taken_back: bool  # if its text is gone: its chapter is still there, or the learner deleted it from their notes
    is_removed: bool  # its source is
    sentence: str  # what it rests on, in the version that it was drafted from
    found: Excerpt | None  # the paragraph that still has its quote
    is_intact: bool  # and all else that its keys rest on
    rewritten: Excerpt | None = None  # otherwise, the sentence that is most like its own

    @property
    def edited(self) -> set[str]:
        return edited_parts(self.point, self.fingerprint)


@dataclass
class MapRevision:
    """Points go by the ids that they had, but for the added ones."""

    points: dict[str, Point] = field(default_factory=dict)  # all that stay
    added: list[tuple[str, Point]] = field(default_factory=list)  # each after the id that it follows, if any
    fingerprints: dict[str, tuple[str, str]] = field(default_factory=dict)  # the drafted id too
    reworded: list[str] = field(default_factory=list)
    relearn: list[str] = field(default_factory=list)  # what was learned is no longer the answer
    lost: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)  # lost ones whose key the source may now contradict
    restored: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # as the learner edited them, though their text changed


def revise(
    mapped: Sequence[MappedPoint],
    fresh: Sequence[Point],
    *,
    others: Sequence[Point],
    deleted: Collection[str],
    unwanted: Collection[str],
) -> MapRevision:
    """Revises the `mapped` points. `others` are the rest of the map; `deleted`, the ids that the learner removed.

    An `unwanted` fresh point may replace an old one, but is not added.
    """
    revision, successors = MapRevision(), dict(_successors(mapped, fresh))
    staying = [old for old in mapped if old.point.id in successors or not _can_go(old)]
    revision.dropped = [old.point.id for old in mapped if old.point.id not in successors and _can_go(old)]
    taken = taken_ids([*others, *(old.point for old in staying)])
    clues = {_clue(old.point, old.sentence): old.point.id for old in mapped if old.point.kind == "fact"}
    for old in staying:
        new = _carry_over(old, successors.get(old.point.id), taken, revision)
        if _asks(new) != _asks(old.point):
            (revision.relearn if _is_another_answer(old, new, clues) else revision.reworded).append(old.point.id)
    ids = {new.id: revision.points[name].id for name, new in successors.items()}
    deleted_bases, before = set(map(_without_number, deleted)), {new.id: name for name, new in successors.items()}
    last = unit = ""
    for point in fresh:
        last, unit = last * (point.unit == unit), point.unit
        if point.id in ids:
            last = before[point.id]
        elif point.id not in unwanted and _without_number(point.id) not in deleted_bases:
            ids[point.id] = free_id(point.title, taken)
            revision.added.append((last, point.model_copy(update={"id": ids[point.id]})))
            last = ids[point.id]
    _join_prerequisites(staying, successors, ids, others, revision)
    for old in staying:
        if old.drafted_as:
            point = revision.points[old.point.id]
            name = old.drafted_as if point.id == old.point.id else point.id
            revision.fingerprints[old.point.id] = name, fingerprint(point, old.fingerprint, keeping=old.edited)
    return revision


def _without_number(name: str) -> str:
    return re.sub(r"-\d+$", "", name)


def _can_go(old: MappedPoint) -> bool:
    """Whether the point may be dropped. A removed source's points wait, and a model's are kept while they hold."""
    is_kept = old.is_removed or old.is_in_use or not old.drafted_as or old.edited
    return not is_kept and (old.by_outline or not (old.is_intact or old.is_same_file))


def _successors(mapped: Sequence[MappedPoint], fresh: Sequence[Point]) -> Iterator[tuple[str, Point]]:
    """The fresh point for the same term or section; failing that, the one for what its sentence has become."""
    by_name = defaultdict[tuple[bool, str], list[Point]](list)
    for point in fresh:
        by_name[point.kind == "fact", term_id(point.title)].append(point)
    free, unmatched = {point.id: point for point in fresh}, []
    # Of a term's two meanings, one whose words are unchanged chooses first.
    unchanged = {(term_id(point.title), point.anchor) for point in fresh}
    senses = Counter(term_id(old.point.title) for old in mapped if old.point.kind == "fact")

    def waits(old: MappedPoint) -> bool:
        return senses[name := term_id(old.point.title)] > 1 and (name, old.point.anchor) not in unchanged

    for old in sorted(mapped, key=waits):
        point, is_fact = old.point, old.point.kind == "fact"
        names = [point.title, *_keys(point)[:is_fact], old.drafted_as]
        groups = (by_name[is_fact, term_id(name)][: None if is_fact else 1] for name in names if name)
        named = next(filter(None, ([new for new in group if new.id in free] for group in groups)), [])
        if named:
            nearest = max(named, key=lambda new: likeness(old.point.anchor, new.anchor)) if named[1:] else named[0]
            yield point.id, free.pop(nearest.id)
        elif old.drafted_as and (old.by_outline or not old.is_intact):
            unmatched.append(old)
    for old in unmatched:
        alike = [(likeness(old.sentence, new.anchor), new) for new in free.values() if _may_follow(old, new)]
        score, new = max(alike, key=lambda pair: pair[0], default=(0, None))
        if new and score >= ALIKE:
            yield old.point.id, free.pop(new.id)


def _may_follow(old: MappedPoint, new: Point) -> bool:
    if (old.point.kind == "fact") != (new.kind == "fact"):
        return False
    if _is_retitled(old, new):
        return True
    # A sentence that still has the old term, other than as a part of the new one, has not been corrected to another.
    rest = mask(new.anchor, _keys(new))
    return new.kind != "fact" or (not old.is_intact and mask(rest, _keys(old.point)) == rest)


def _is_retitled(old: MappedPoint, new: Point) -> bool:
    """Whether the term is the title over its meaning, such as a note's name, and only that title has changed."""
    is_same_meaning = old.point.kind == "fact" and new.anchor == old.point.anchor and old.by_outline
    is_title = not has_key(new.anchor, [*_keys(old.point)[:1], *_keys(new)[:1]])
    return is_same_meaning and is_title and _keys(new) != _keys(old.point)


def _keys(point: Point) -> tuple[str, ...]:
    return next((question.answers for question in point.questions[:1] if not question.label), (point.title,))


def _carry_over(old: MappedPoint, successor: Point | None, taken: set[str], revision: MapRevision) -> Point:
    point = old.point
    if not old.drafted_as or "gate" in old.edited:
        new = _left_as_it_is(old)
        revision.kept += [point.id] * (new.lost and not point.lost)
    elif successor and not _is_settled(old, successor):
        new = _as_drafted_anew(old, successor, taken)
    elif old.found and (old.is_intact or old.is_same_file):
        new = _moved(_with_exercises_of(successor, point) if successor else point, old.found)
    else:
        new = _reworded(old) or point.model_copy(update={"lost": point.lost or not old.is_removed})
        if new.lost and not point.lost:
            revision.lost.append(point.id)
            # A chapter that is gone is like a removed source: it says nothing against what was learned from it.
            revision.set_aside += [point.id] * (not old.is_same_file and bool(old.is_taken_back or old.rewritten))
    revision.points[point.id] = new
    if point.lost and not new.lost:
        revision.restored.append(point.id)
    return new


def _is_settled(old: MappedPoint, successor: Point) -> bool:
    """Whether its text is unchanged, and it has a reason not to take the fresh draft's wording."""
    if not old.is_intact or not old.by_outline:
        return old.is_intact
    if _is_retitled(old, successor):
        return False
    # A question may draw on more than its own sentence, such as the glossary.
    return old.is_in_use and (old.is_same_file or term_id(successor.anchor) != term_id(old.point.anchor))


def _with_exercises_of(fresh: Point, point: Point) -> Point:
    """A point that keeps its own wording still takes the book's exercises as they are read now."""
    exercises = tuple(question for question in fresh.questions if question.label)
    own = tuple(question for question in point.questions if not question.label)
    return point.model_copy(update={"questions": own + exercises, "section": fresh.section}) if exercises else point


def _left_as_it_is(old: MappedPoint) -> Point:
    if old.found:
        return _moved(old.point, old.found, unit=bool(old.drafted_as))
    is_lost = old.point.lost or bool(old.drafted_as and old.point.anchor and not old.is_removed)
    return old.point.model_copy(update={"lost": is_lost})


def _moved(point: Point, to: Excerpt, *, unit: bool = True) -> Point:
    update = {"location": to.location, "lost": False} | ({"unit": to.chapter.title} if unit else {})
    return point.model_copy(update=update)


def _as_drafted_anew(old: MappedPoint, new: Point, taken: set[str]) -> Point:
    point, update = old.point, dict[str, Any]()
    if "title" in old.edited or point.id != old.drafted_as:
        update["title"] = point.title if "title" in old.edited else new.title
    elif term_id(new.title) != term_id(point.title):
        name = free_id(new.title, taken - set(point.was))
        taken.add(name)
        history = (*point.was, point.id) if old.is_in_use else point.was
        update |= {"id": name, "was": tuple(earlier for earlier in history if earlier != name)}
    if "help" in old.edited:
        pairs = zip(new.questions, point.questions, strict=False)
        helped = tuple(asked.model_copy(update={"hints": own.hints, "why": own.why}) for asked, own in pairs)
        update |= {"example": point.example, "questions": helped + new.questions[len(helped) :]}
    return new.model_copy(update={"id": point.id, "was": point.was, "requires": point.requires} | update)


def _reworded(old: MappedPoint) -> Point | None:
    """The point on the sentence that its own has become, where the fresh draft has passed that over."""
    point, now = old.point, old.rewritten
    if not now:
        return None
    if old.is_same_file:
        questions = tuple(question.model_copy(update={"quote": ""}) for question in point.questions)
    elif point.kind == "fact" and CELL_BAR not in now.text and (ask := gap_in(now.text, _keys(point))):
        own = point.questions[0] if point.questions and "help" in old.edited else None
        questions = (WrittenQuestion(ask=ask, answers=_keys(point), hints=own.hints if own else ()),)
    else:
        return None
    return _moved(point, now).model_copy(update={"quote": now.text, "questions": questions})


def _asks(point: Point) -> object:
    return point.kind, point.ideas, [(question.ask, question.answers) for question in point.questions]


def _is_another_answer(old: MappedPoint, new: Point, clues: dict[str, str]) -> bool:
    """`clues` gives the point that each clue used to belong to, since a correction may swap two definitions."""
    if old.is_in_use and _is_retitled(old, new):
        return all(grade(key, _keys(new)) != "correct" for key in _keys(old.point))
    if old.is_same_file or old.is_intact or not old.is_in_use:
        return False
    if new.kind != "fact":
        before, after = ({idea.says for idea in point.ideas} for point in (old.point, new))
        return any(
            likeness(was, now) >= ALIKE and corrects(was, now) for was in before - after for now in after - before
        )
    has_its_key = term_id(_keys(old.point)[0]) in map(term_id, _keys(new))
    is_swapped = clues.get(_clue(new, new.anchor), old.point.id) != old.point.id
    is_alike = likeness(old.sentence, new.anchor) >= ALIKE and not corrects(old.sentence, new.anchor)
    return is_swapped or not (has_its_key and is_alike)


def corrects(before: str, after: str) -> bool:
    """One word for another, as "lowers" for "raises", may turn a sentence around. A slip of spelling does not."""
    old, new = Counter(content_terms(before)), Counter(content_terms(after))  # the other word may be there already
    gone, come = list(old - new), list(new - old)
    is_other_word = len(gone) == len(come) == 1 and not get_close_matches(gone[0], come, cutoff=0.8)
    is_swapped = old == new and any(
        reversals({one}, {other}) for one, other in zip(content_terms(before), content_terms(after), strict=True)
    )
    return contradicts(before, after) or is_other_word or is_swapped


def _clue(point: Point, sentence: str) -> str:
    return " ".join(content_terms(mask(sentence, _keys(point))))


def _join_prerequisites(
    staying: Sequence[MappedPoint],
    successors: dict[str, Point],
    ids: dict[str, str],
    others: Sequence[Point],
    revision: MapRevision,
) -> None:
    """`ids` gives each fresh point's id on the map."""
    outside = {point.id for point in others}

    def of_fresh(point: Point) -> tuple[str, ...]:
        return tuple(ids.get(name, name) for name in point.requires if name in ids or name in outside)

    revision.added = [(after, p.model_copy(update={"requires": of_fresh(p)})) for after, p in revision.added]
    points = [*others, *revision.points.values(), *(point for _, point in revision.added)]
    current = {name: point.id for point in points for name in (point.id, *point.was)}
    renamed = {old.point.id: revision.points[old.point.id].id for old in staying}
    own = {
        old.point.id: tuple(
            name if name in current else renamed[name] for name in old.point.requires if name not in revision.dropped
        )
        for old in staying
    }
    drafted = own | {
        old.point.id: of_fresh(new)
        for old in staying
        if (new := successors.get(old.point.id)) and old.by_outline and not {"requires", "gate"} & old.edited
        if _asks(new) == _asks(revision.points[old.point.id])
    }
    # The new order of the text may run against the learner's prerequisites, or against those of other notes.
    while circle := _circle_in({p.id: p.requires for p in points} | {renamed[n]: drafted[n] for n in drafted}, current):
        changed = [name for name in drafted if renamed[name] in circle and drafted[name] != own[name]]
        if not changed:
            break
        drafted |= {name: own[name] for name in changed}
    for name, requires in drafted.items():
        revision.points[name] = revision.points[name].model_copy(update={"requires": requires})


def _circle_in(requires: dict[str, tuple[str, ...]], current: dict[str, str]) -> set[str]:
    """The points of one circle, if there is any. `current` gives the id that each name stands for."""
    try:
        TopologicalSorter({name: [current[need] for need in needs] for name, needs in requires.items()}).prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()
