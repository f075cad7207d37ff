"""Folds what a course rests on: its sources, its prepared questions, its revisions, and the learner's place in it."""

from yat.records import kinds
from yat.records.kinds import Frozen
from yat.records.record import Record
from yat.rules.progress_part import ProgressPart

KINDS = (
    kinds.SourceAdded,
    kinds.SourceRemoved,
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
    bank: dict[str, kinds.QuestionsPrepared] = {}  # by subject, without the questions that the map has
    revisions: list[kinds.CourseRevised] = []  # since a lesson last opened
    place: CoursePlace | None = None

    def source_in(self, file: str) -> kinds.SourceAdded | None:
        return next((source for source in self.sources.values() if source.file == file), None)

    def versions(self, stem: str) -> list[kinds.SourceAdded]:
        """Every one that there has been, oldest first."""
        return [*self.earlier.get(stem, ()), *filter(None, [self.sources.get(stem)])]

    def versions_named(self, typed: str) -> list[kinds.SourceAdded]:
        stems = (stem for stem in self.earlier | self.sources if stem.casefold() == typed.casefold())
        return [version for stem in stems for version in self.versions(stem)]

    def removed_stems(self) -> set[str]:
        return self.earlier.keys() - self.sources.keys()


def apply(course: CourseState, record: Record) -> None:
    match record.data:
        case kinds.SourceAdded() as source:
            if others := [old for old in course.versions(source.stem) if old.sha256 != source.sha256]:
                course.earlier[source.stem] = others
            else:
                course.earlier.pop(source.stem, None)
            course.sources[source.stem] = source
        case kinds.SourceRemoved(stem=stem) if stem in course.sources:
            course.earlier[stem] = course.versions(stem)
            del course.sources[stem]
        case kinds.QuestionsPrepared() as prepared:
            course.bank[prepared.subject] = prepared.model_copy(update={"questions": ()})
        case kinds.CourseRevised() as revised:
            course.revisions.append(revised)
        case kinds.LessonOpened():
            course.revisions = []
        case kinds.Moved(stem=stem, location=location, chapter=chapter, section=section):
            course.place = CoursePlace(stem=stem, location=location, chapter=chapter, section=section)
