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
    versions: list[kinds.SourceAdded] = []  # every one that there has been
    bank: dict[str, kinds.QuestionsPrepared] = {}  # by subject, without the questions that the map has
    revisions: list[kinds.CourseRevised] = []  # since a lesson last opened
    place: CoursePlace | None = None

    def source_in(self, file: str) -> kinds.SourceAdded | None:
        return next((source for source in self.sources.values() if source.file == file), None)

    def removed_stems(self) -> set[str]:
        return {version.stem for version in self.versions} - self.sources.keys()


def apply(course: CourseState, record: Record) -> None:
    match record.data:
        case kinds.SourceAdded() as source:
            course.sources[source.stem] = source
            others = [old for old in course.versions if (old.stem, old.sha256) != (source.stem, source.sha256)]
            course.versions = [*others, source]
        case kinds.SourceRemoved(stem=stem):
            course.sources.pop(stem, None)
        case kinds.QuestionsPrepared() as prepared:
            course.bank[prepared.subject] = prepared.model_copy(update={"questions": ()})
        case kinds.CourseRevised() as revised:
            course.revisions.append(revised)
        case kinds.LessonOpened():
            course.revisions = []
        case kinds.Moved(stem=stem, location=location, chapter=chapter, section=section):
            course.place = CoursePlace(stem=stem, location=location, chapter=chapter, section=section)
