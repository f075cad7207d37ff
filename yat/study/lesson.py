"""One sitting in one env. Each method applies a rule and appends a record."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from yat.errors import YatError
from yat.home.envs import Env
from yat.reading.document import location
from yat.records import kinds
from yat.records.journal import Journal
from yat.records.kinds import Data, Question, Verdict
from yat.records.record import Record
from yat.rules.chapters import Chapter
from yat.rules.grading import grade
from yat.rules.hints import ladder
from yat.rules.passages import Passage
from yat.rules.progress import Miss, apply
from yat.study.course import Course
from yat.study.desk import Desk
from yat.study.shelf import open_library, staleness

MAX_PREFERENCE_CHARS = 300


@dataclass
class Asked:
    """A question on the table, and what has happened to it."""

    question: Question
    record: str
    chapter: Chapter | None = None
    passage: Passage | None = None
    review_of: Miss | None = None
    hints: int = 0
    aided: bool = False
    had_second_try: bool = False
    missed: bool = False


class Lesson:
    def __init__(self, desk: Desk, env: Env, lesson_id: str) -> None:
        self.desk, self.env, self.id = desk, env, lesson_id
        self.progress, self.shared = desk.state.envs[env.name], desk.state.shared
        self.library, failures = open_library(desk.home, desk.warehouse, env.name)
        self.notices = failures + staleness(desk.home, desk.clock, desk.warehouse, desk.state, env.name)
        self.course = Course(env, self.library, list(self.progress.sources))
        self.asked: Asked | None = None  # open
        self.last: Asked | None = None  # the latest, open or not
        self.chapter: Chapter | None = None  # the one that the learner was last told of
        self.outcomes: dict[str, Verdict] = {}  # by question
        self._journal = Journal(desk.home.tracker, desk.clock, "lesson", lesson_id)
        self._reviewed: set[str] = set()
        self._last_miss: tuple[Record, kinds.AnswerGraded] | None = None

    def record(self, data: Data, cites: Iterable[str] = (), *, shared: bool = False) -> Record:
        record = self._journal.append(data, env=None if shared else self.env.name, cites=cites)
        apply(self.shared if shared else self.progress, record)
        return record

    def trace(self, call: kinds.ModelCalled) -> None:
        self.record(call)

    def page_in_hand(self) -> str | None:
        return self.last.question.citation.location if self.last else None

    def open(self, model: str | None) -> str:
        """Returns the unit of today's block."""
        upcoming = self.course.upcoming(self.progress)
        self.chapter = upcoming[0] if upcoming else self.course.current_chapter(self.progress)
        unit = self.course.unit(self.chapter)
        self.record(kinds.LessonOpened(unit=unit, model=model))
        return unit

    def close(self) -> Counter[Verdict]:
        self.record(kinds.LessonClosed())
        return Counter(self.outcomes.values())

    def ask_next(self, *, allow_review: bool = True) -> Asked | None:
        """Misses from earlier lessons come first, and then take turns with new reading."""
        seen = self._reviewed | self.outcomes.keys()
        due = [miss for miss in self.progress.due_misses(self.desk.clock.today()) if miss.question.id not in seen]
        review_first = allow_review and due and not (self.last and self.last.review_of)
        upcoming = None if review_first else self.course.upcoming(self.progress)
        self.asked = None
        if upcoming:
            chapter, exercise = upcoming
            record = self.record(kinds.QuestionAsked(question=exercise.question, chapter=chapter.title))
            self.asked = Asked(exercise.question, record.id, chapter, exercise.passage)
            self.chapter = chapter
        elif due:
            miss = due[0]
            record = self.record(kinds.QuestionAsked(question=miss.question, review=True))
            self._reviewed.add(miss.question.id)
            self.asked = Asked(miss.question, record.id, review_of=miss)
        self.last = self.asked or self.last
        return self.asked

    def answer(self, said: Record, text: str) -> Verdict | None:
        """After a miss the question stays open for discussion, in which only a correct answer is graded."""
        asked = self._open_question()
        question = asked.question
        ruling = grade(text, question.keys, question.prompt)
        verdict: Verdict = "partial" if ruling == "unsure" else ruling
        if asked.missed and verdict != "correct":
            return None
        if verdict == "partial" and asked.had_second_try:
            verdict = "wrong"
        graded = kinds.AnswerGraded(question_id=question.id, verdict=verdict, aided=asked.aided or asked.missed)
        record = self.record(graded, [asked.record, said.id])
        if verdict == "partial":
            asked.had_second_try = True
            return verdict
        self.outcomes.setdefault(question.id, verdict)
        asked.missed = verdict == "wrong"
        self.asked = asked if asked.missed else None
        self._last_miss = (record, graded) if asked.missed else None
        return verdict

    def hint(self) -> str | None:
        """The next rung, or None past the last."""
        asked = self._open_question()
        rungs = ladder(asked.question)
        asked.aided = True
        if asked.hints >= len(rungs):
            return None
        asked.hints += 1
        self.record(kinds.HintGiven(question_id=asked.question.id, rung=asked.hints), [asked.record])
        return rungs[asked.hints - 1]

    def note_help(self) -> None:
        """The learner has looked something up, so an answer now is no test of memory."""
        if self.asked:
            self.asked.aided = True

    def show_key(self) -> Asked:
        asked = self._open_question()
        if not asked.missed:
            self.record(kinds.KeyShown(question_id=asked.question.id), [asked.record])
            self.outcomes[asked.question.id] = "wrong"
        self.asked = None
        return asked

    def skip(self) -> None:
        if self.asked and not self.asked.missed:
            self.record(kinds.QuestionSkipped(question_id=self.asked.question.id), [self.asked.record])
        self.asked = None

    def dispute(self) -> None:
        """Retracts the last miss, and records the learner as the grader of that answer."""
        if not self._last_miss:
            raise YatError("There is nothing to dispute: /dispute takes back the miss that was just recorded.")
        (record, graded), self._last_miss = self._last_miss, None
        self.record(kinds.Retracted(reason="disputed"), [record.id])
        self.record(graded.model_copy(update={"verdict": "correct", "grader": "learner"}), record.cites)
        self.outcomes[graded.question_id] = "correct"
        if self.asked and self.asked.missed:
            self.asked = None
        self._replay()

    def go_to(self, wanted: str) -> Chapter:
        chapter, page = self.course.find(wanted, self.progress)
        ids = [exercise.question.id for exercise in self.course.exercises(chapter) if exercise.page >= page]
        reopened = tuple(ids) if all(question in self.progress.settled for question in ids) else ()
        where = location(chapter.source.stem, chapter.source.paged, page)
        self.record(kinds.Moved(stem=chapter.source.stem, location=where, chapter=chapter.title, reopened=reopened))
        self.asked = None
        return chapter

    def prefer(self, text: str) -> None:
        if len(text) > MAX_PREFERENCE_CHARS:
            raise YatError(
                f"A preference is a line of {MAX_PREFERENCE_CHARS} characters at most. More fits in tutor.md."
            )
        if text not in self.shared.preferences.values():
            self.record(kinds.PreferenceStated(text=text), shared=True)

    def drop_preference(self, number: str) -> None:
        ids = {str(place): record for place, record in enumerate(self.shared.preferences, start=1)}
        if number not in ids:
            raise YatError("Give the number of a preference, as in /unprefer 1. /prefer lists them.")
        self.record(kinds.Retracted(), [ids[number]], shared=True)
        self._replay()

    def _replay(self) -> None:
        state = self.desk.reload()
        self.progress, self.shared = state.envs[self.env.name], state.shared

    def _open_question(self) -> Asked:
        if not self.asked:
            raise YatError("No question is open. /next goes on.")
        return self.asked
