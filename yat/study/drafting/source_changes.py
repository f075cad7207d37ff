"""Keeps an env's map in step with its sources, whether their text changed or the way that yat reads it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from yat.home.env.point_map import Drafted, MapChange, Point, changing, digest_of, edited_parts, fingerprint
from yat.records.kinds import CourseRevised
from yat.rules.drafting.by_model.gaps import is_authored
from yat.rules.drafting.chapter_points import RULES_VERSION
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.map_revision import MappedPoint, MapRevision, revise
from yat.rules.drafting.text_finder import Excerpt, TextFinder, statement_in
from yat.rules.mastery.mastery_map import MasteryMap
from yat.rules.progress import Progress
from yat.study.drafting.course import Course
from yat.study.drafting.current_text import CurrentText
from yat.study.drafting.earlier_text import EarlierText, with_fingerprints
from yat.text.tokens import content_terms, words

_DELETED = "deleted"  # in place of the checksum of a note that is gone from its folder

_Key = tuple[str, str]  # a mark's source and chapter


def follow_sources(
    course: Course, progress: Progress, record: Callable[[CourseRevised], object], *, seek_lost: bool = False
) -> list[CourseRevised]:
    """Revises the map where its sources changed. With `seek_lost`, it also searches for lost points' text."""
    if not seek_lost and not _changed_stems(course, progress):
        return []
    course.refresh()
    # An edit may have linked to a note that no lesson has reached.
    course.draft(course.yet_to_draft_for(sorted(_changed_stems(course, progress))))
    with course.library.read(), changing(course.env) as (_, change):
        course.refresh()  # another process may have done it in the meantime
        stems = _changed_stems(course, progress)
        following = _SourceFollower(course, progress, stems, seek_lost=seek_lost)
        if not following.stems:
            return []
        wanted, revised = following.change()
        # The record comes first: a second one after a crash does no harm, and a missing one would leave old keys open.
        change(wanted, lambda: [record(one) for one in revised])
    course.refresh()
    return revised


def _changed_stems(course: Course, progress: Progress) -> set[str]:
    """A library that is behind the records is not followed, or two processes would take turns to undo each other."""
    marked = {(mark.source, mark.text_checksum) for mark in course.written.drafted}
    outdated = _outdated(course)
    checksums = {
        source.stem: source.text_checksum
        for source in (course.library.sources() if marked else ())
        if progress.course.sources.get(source.stem, source).sha256 == source.sha256
    }
    checksums |= dict.fromkeys(progress.course.deleted, _DELETED)
    removed = progress.course.removed_stems() - progress.course.deleted.keys()
    return {
        stem
        for stem, checksum in marked
        if (not checksum if stem in removed else checksums.get(stem, checksum) != checksum)
        or (stem in outdated and stem in checksums and stem not in removed)
    }


def _outdated(course: Course) -> set[str]:
    """The sources that earlier rules drafted from."""
    return {mark.source for mark in course.written.drafted if mark.rules < RULES_VERSION}


class _SourceFollower:
    def __init__(self, course: Course, progress: Progress, changed: set[str], *, seek_lost: bool) -> None:
        self.course, self.map = course, course.written
        self.mastery = MasteryMap(course.written, progress, "ladder")
        self.current = {source.stem: source for source in course.library.sources()}
        library, self._recorded = course.library, progress.course
        self._versions = cache(lambda stem: [EarlierText(library, one) for one in progress.course.versions(stem)])
        self._outdated = _outdated(course)
        self._now = CurrentText(course, progress.course, changed, self._has_history, seek_lost=seek_lost)
        self.stems = self._now.stems

    def _has_history(self, point: Point) -> bool:
        progress = self.mastery.progress
        named = (
            progress.practice.outcomes.keys(),
            progress.practice.suspended.keys(),
            {note.point for note in progress.notebook.kept},
        )
        return any(name in names for name in self.mastery[point.id].names for names in named)

    def change(self) -> tuple[MapChange, list[CourseRevised]]:
        marks = [
            mark if mark.text_checksum else with_fingerprints(mark, self.map, self._versions(mark.source))
            for mark in self.map.drafted
            if mark.source in self.stems
        ]
        mapped, owners = self._mapped(marks)
        ids = {old.point.id for old in mapped}
        others = [point for point in self.map.points if point.id not in ids]
        chapters = self._to_draft(marks, mapped, owners)
        own = [old.point for old in mapped if not old.drafted_as]
        fresh, unwanted = list[Point](), set[str]()
        for chapter, mark in chapters.items():
            points = self.course.from_outline(chapter, [*others, *own, *fresh])
            fresh += points
            # The model chose what to ask of the text that it saw.
            if mark.by != "outline" or (mark.completed_by and not is_authored(self.course.text_of(chapter))):
                earlier = self._earlier(mark)
                unwanted |= {point.id for point in points if not earlier or earlier.holding(point.anchor)}
        present = {old.drafted_as for old in mapped}
        deleted = [name for mark in marks for name in mark.fingerprints if name not in present]
        revision = revise(mapped, fresh, others=others, deleted=deleted, unwanted=unwanted)
        changed = {**revision.points, **dict.fromkeys(revision.dropped)}
        new_marks = list(self._marks(marks, chapters, owners, revision, deleted))
        return MapChange(changed, revision.added, self.stems, new_marks), list(self._records(mapped, revision))

    def _earlier(self, mark: Drafted) -> TextFinder | None:
        versions = (one for one in self._versions(mark.source) if one.version.sha256.startswith(mark.version))
        return next((earlier.finder for earlier in versions), None)

    def _mapped(self, marks: Sequence[Drafted]) -> tuple[list[MappedPoint], dict[str, Drafted]]:
        """The points of the sources that are being followed, and by id the mark of each one that yat drafted."""
        by_name = {name: mark for mark in marks for name in mark.fingerprints}
        names = {p.id: next((n for n in self.mastery[p.id].names if n in by_name), "") for p in self.map.points}
        owners = {point: by_name[name] for point, name in names.items() if name}
        needed = {
            required
            for point in self.map.points
            if point.id not in owners or edited_parts(point, owners[point.id].fingerprints[names[point.id]])
            for required in self.mastery[point.id].requires
        }
        mapped = [
            self._as_mapped(point, owners.get(point.id), names[point.id], is_needed=point.id in needed)
            for point in self.map.points
            if point.id in owners or point.stem in self.stems
        ]
        standing = {old.sentence for old in mapped if old.is_intact}
        return [
            old
            if old.is_intact
            else replace(old, rewritten=self._now.text_for(old.point).most_like(old.sentence, standing))
            for old in mapped
        ], owners

    def _as_mapped(self, point: Point, mark: Drafted | None, name: str, *, is_needed: bool) -> MappedPoint:
        source = self.current.get(mark.source if mark else point.stem)
        is_same_file = bool(mark and source and mark.version and source.sha256.startswith(mark.version))
        is_same_file = is_same_file and not point.lost  # which was drafted from a version before that one
        text = self._now.text_for(point)
        found, sentence = text.holding(point.anchor, point.location, point.unit), point.anchor
        quotes = [question.quote for question in point.questions if question.quote]
        by_outline = bool(mark and mark.by == "outline" and not point.by)
        if by_outline and point.kind == "concept":
            quotes += [idea.says for idea in point.ideas]
        is_intact = bool(found) and all(map(text.holding, quotes))
        # Words put around a quote can change what it says, so its whole sentence is held against the earlier one.
        is_whole = not found or _is_same(statement_in(found.text, point.anchor), point.anchor)
        if mark and not is_same_file and (not by_outline or not is_whole):
            earlier = self._earlier(mark)
            before = earlier.holding(point.anchor, point.location, point.unit) if earlier else None
            sentence = (before and statement_in(before.text, point.anchor)) or sentence
            is_intact = is_intact and (_says_the_same(point, sentence, before, found) if before else not point.lost)
        # An id that it holds only through its questions must outlive a change to them.
        was = self.mastery[point.id].names[1:] if mark else point.was
        return MappedPoint(
            point=point.model_copy(update={"was": was}),
            drafted_as=name,
            fingerprint=mark.fingerprints[name] if mark else "",
            by_outline=by_outline,
            is_in_use=is_needed or self._has_history(point),
            is_same_file=is_same_file,
            is_taken_back=self._now.is_followed(point.stem)
            or any(c.title == point.unit for c in self._now.chapters[point.stem]),
            is_removed=not source and (mark.source if mark else point.stem) not in self._recorded.deleted,
            sentence=sentence,
            found=found,
            is_intact=is_intact,
        )

    def _to_draft(
        self, marks: Sequence[Drafted], mapped: Sequence[MappedPoint], owners: dict[str, Drafted]
    ) -> dict[Chapter, Drafted]:
        """The chapters that were drafted, or that drafted text has gone to, each with the mark that it takes after."""
        heirs: dict[_Key, Drafted] = {(mark.source, mark.chapter): mark for mark in marks}
        for old in mapped:
            if old.drafted_as and (now := old.found or old.rewritten):
                key, mark = (now.chapter.source.stem, now.chapter.title), owners[old.point.id]
                if key not in heirs or (mark.by != "outline" and heirs[key].by == "outline"):
                    heirs[key] = mark
        order = {key: place for place, key in enumerate(heirs)}  # a term went to the chapter that was drafted first
        chapters = [chapter for chapter in self.course.chapters if (chapter.source.stem, chapter.title) in heirs]
        chapters.sort(key=lambda c: (self.course.links.place_of(c.source.stem), order[c.source.stem, c.title]))
        return {chapter: heirs[chapter.source.stem, chapter.title] for chapter in chapters}

    def _marks(
        self,
        marks: Sequence[Drafted],
        chapters: dict[Chapter, Drafted],
        owners: dict[str, Drafted],
        revision: MapRevision,
        deleted: Collection[str],
    ) -> Iterator[Drafted]:
        """One for each drafted chapter, and for a chapter that is gone while points, or deletions, are left of it."""
        new = {
            (c.source.stem, c.title): self.course.mark(c, m.by).model_copy(update={"completed_by": m.completed_by})
            for c, m in chapters.items()
        }
        prints = defaultdict[_Key, dict[str, str]](dict)
        edited = set[_Key]()
        for mark in marks:
            key, source = (mark.source, mark.chapter), self.current.get(mark.source)
            prints[key] |= {name: value for name, value in mark.fingerprints.items() if name in deleted}
            gone = _DELETED if mark.source in self._recorded.deleted else mark.text_checksum or "removed"
            followed = {"text_checksum": source.text_checksum if source else gone}
            new.setdefault(key, mark.model_copy(update=followed | {"rules": RULES_VERSION}))
            if digest_of([point for point in self.map.points if owners.get(point.id) is mark]) != mark.digest:
                edited.add(key)
        for name, (drafted_as, value) in revision.fingerprints.items():
            point, owner = revision.points[name], owners[name]
            key = (point.stem, point.unit) if (point.stem, point.unit) in new else (owner.source, owner.chapter)
            prints[key][drafted_as] = value
            if (owner.source, owner.chapter) in edited:
                edited.add(key)
        for _, point in revision.added:
            prints[point.stem, point.unit][point.id] = fingerprint(point)
        drafted = {(chapter.source.stem, chapter.title) for chapter in chapters}
        for key, mark in new.items():
            if key in drafted or prints[key]:
                yield mark.model_copy(update={"fingerprints": prints[key], "digest": "" if key in edited else "due"})

    def _records(self, mapped: Sequence[MappedPoint], revision: MapRevision) -> Iterator[CourseRevised]:
        by_stem = defaultdict[str, dict[str, Any]](lambda: defaultdict(list))
        stems = {old.point.id: revision.points.get(old.point.id, old.point).stem for old in mapped}
        for what in ("reworded", "relearn", "lost", "set_aside", "restored", "dropped", "kept"):
            for name in getattr(revision, what):
                by_stem[stems[name]][what].append(name)
        for _, point in revision.added:
            by_stem[point.stem]["added"].append(point.id)
        for stem, lists in by_stem.items():
            changed = [*lists["reworded"], *lists["relearn"], *lists["set_aside"], *lists["restored"]]
            aliases = {name: self.mastery[name].names[1:] for name in changed if self.mastery[name].names[1:]}
            own = [old for old in mapped if stems[old.point.id] == stem and old.drafted_as]
            is_same_text = bool(own) and all(old.is_same_file for old in own) and stem in self._outdated
            yield CourseRevised(stem=stem, earlier_ids=aliases, is_same_text=is_same_text, **lists)


def _is_same(found: str | None, sentence: str) -> bool:
    return found is not None and words(found) == words(sentence)


def _says_the_same(point: Point, sentence: str, before: Excerpt, now: Excerpt | None) -> bool:
    """A model's quote may be a few words, and its keys may rest on anything in their paragraph."""
    if not now or not _is_same(statement_in(now.text, sentence), sentence):
        return False
    gone = Counter(content_terms(before.text)) - Counter(content_terms(now.text))
    keys = [*(key for question in point.questions for key in question.answers), *(idea.says for idea in point.ideas)]
    return gone.keys().isdisjoint(content_terms(" ".join(keys)))
