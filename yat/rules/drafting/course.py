"""Folds what a course rests on: its sources, its prepared questions, its revisions, and the learner's place in it."""

from collections.abc import Sequence
from hashlib import sha256

from yat.records import kinds
from yat.records.kinds import Frozen
from yat.records.record import Record
from yat.rules.progress_part import ProgressPart
from yat.text.tokens import some_of

KINDS = (
    kinds.SourceAdded,
    kinds.SourceRemoved,
    kinds.FolderLinked,
    kinds.FilesLeftOut,
    kinds.ExamChaptersNamed,
    kinds.QuestionsPrepared,
    kinds.CourseRevised,
    kinds.LessonOpened,
    kinds.Moved,
)


class CoursePlace(Frozen):
    stem: str
    location: str
    chapter: str
    section: str = ""


class CourseState(ProgressPart):
    sources: dict[str, kinds.SourceAdded] = {}  # the current ones, by stem
    earlier: dict[str, list[kinds.SourceAdded]] = {}  # the versions that were replaced or removed, oldest first
    deleted: dict[str, bool] = {}  # the removed ones whose files were deleted, and whether a lesson has said so
    folders: dict[str, set[str]] = {}  # the linked ones, each with what is left out of it
    bank: dict[str, kinds.QuestionsPrepared] = {}  # by subject, without the questions that the map has
    revisions: list[kinds.CourseRevised] = []  # since a lesson last opened
    place: CoursePlace | None = None
    exam_chapters: kinds.ExamChaptersNamed | None = None

    def versions(self, stem: str) -> list[kinds.SourceAdded]:
        """Every one that there has been, oldest first."""
        return [*self.earlier.get(stem, ()), *filter(None, [self.sources.get(stem)])]

    def versions_named(self, typed: str) -> list[kinds.SourceAdded]:
        stems = (stem for stem in self.earlier | self.sources if stem.casefold() == typed.casefold())
        return [version for stem in stems for version in self.versions(stem)]

    def is_linked(self, source: kinds.SourceAdded) -> bool:
        return any(is_under(source.origin, folder) for folder in self.folders)

    def removed_stems(self) -> set[str]:
        return self.earlier.keys() - self.sources.keys()


def is_under(origin: str | None, folder: object) -> bool:
    """By their text, since a path may be from another system, and a vault has thousands."""
    top = str(folder).rstrip("/\\")
    return bool(origin and origin.startswith((f"{top}/", f"{top}\\")))


def checksum_of_name(name: str) -> str:
    """How the records hold a path, or any other name, that must outlive the erasure of what it names."""
    return sha256(name.encode(errors="surrogateescape")).hexdigest()[:20]


def deleted_in_words(stems: Sequence[str]) -> list[str]:
    """One line, or none."""
    are, they_have, their = ("is", "it has", "Its") if len(stems) == 1 else ("are", "they have", "Their")
    line = (
        f"{some_of(stems)} {are} gone from your folder, or now empty, so {they_have} left lookup and the reviews. "
        f"{their} history is kept, and text that you moved to another note is asked there."
    )
    return [line] if stems else []


def apply(course: CourseState, record: Record) -> None:
    match record.data:
        case kinds.SourceAdded() as source:
            if others := [old for old in course.versions(source.stem) if old.sha256 != source.sha256]:
                course.earlier[source.stem] = others
            else:
                course.earlier.pop(source.stem, None)
            course.sources[source.stem] = source
            course.deleted.pop(source.stem, None)
        case kinds.SourceRemoved(stem=stem, deleted=deleted) if stem in course.sources:
            course.earlier[stem] = course.versions(stem)
            del course.sources[stem]
            if deleted:
                course.deleted[stem] = False
        case kinds.FolderLinked(path=path, linked=True):
            course.folders.setdefault(path, set())
        case kinds.FolderLinked(path=path):
            course.folders.pop(path, None)
        case kinds.FilesLeftOut(checksums=checksums):
            for left_out in course.folders.values():
                left_out.update(checksums)
        case kinds.ExamChaptersNamed() as named:
            course.exam_chapters = named
        case kinds.QuestionsPrepared() as prepared:
            course.bank[prepared.subject] = prepared.model_copy(update={"questions": ()})
        case kinds.CourseRevised() as revised:
            course.revisions.append(revised)
        case kinds.LessonOpened():
            course.revisions, course.deleted = [], dict.fromkeys(course.deleted, True)
        case kinds.Moved(stem=stem, location=location, chapter=chapter, section=section):
            course.place = CoursePlace(stem=stem, location=location, chapter=chapter, section=section)
