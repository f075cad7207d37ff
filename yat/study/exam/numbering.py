"""Keeps an exam on the same chapters when those are numbered by their places, which shift as notes come and go."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from yat.errors import YatError
from yat.home.env.env_file import load_env, set_keys
from yat.records import kinds
from yat.rules.drafting.chapters import Chapter, numbered
from yat.rules.drafting.course import checksum_of_name
from yat.rules.exam.scope import chapters_named
from yat.study.study import Study
from yat.text.numerals import ranges_of


def note_chapters(study: Study) -> None:
    """Records which chapters the exam's numbers stand for now, unless they are the numbers that a book prints."""
    if listed := study.env.spec.goal_chapters:
        named, marks = _named(listed, study.course.chapters), _marks(study.course.chapters)
        if any(label != chapter.number for label, chapter in named):
            study.record(kinds.ExamChaptersNamed(listed=listed, chapters=tuple(marks[one] for _, one in named)))


def follow_chapters(study: Study) -> None:
    """Gives `goal_chapters` the numbers that its chapters have now. A list that was edited by hand is left alone."""
    noted, chapters = study.progress.course.exam_chapters, study.course.chapters
    if not noted or noted.listed != study.env.spec.goal_chapters:
        return
    wanted, marks = set(noted.chapters), _marks(chapters)
    now = [(label, chapter) for label, chapter in numbered(chapters) if marks[chapter] in wanted]
    if now and now != _named(noted.listed, chapters) and all(label.isdecimal() for label, _ in now):
        runs = ranges_of(int(label) for label, _ in now)
        listed = ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
        if _named(listed, chapters) == now:  # and not a book's chapters of those numbers
            # The chapters that are gone stay noted, so that a note which comes back is in the exam again.
            study.record(noted.model_copy(update={"listed": listed}))
            set_keys(study.env.folder, {"goal_chapters": listed})
            study.env = study.course.env = load_env(study.learner.home, study.env.name)


def _named(listed: str, chapters: Sequence[Chapter]) -> list[tuple[str, Chapter]]:
    with suppress(YatError):  # which a lesson reports
        return chapters_named(listed, chapters)
    return []


def _marks(chapters: Sequence[Chapter]) -> dict[Chapter, str]:
    """A checksum of each one's source and its place there, which names nothing that the learner may erase."""
    seen, marks = Counter[str](), {}
    for chapter in chapters:
        seen[chapter.source.stem] += 1
        marks[chapter] = checksum_of_name(f"{chapter.source.stem}/{seen[chapter.source.stem]}")
    return marks
