"""The folded state of a learner's practice: the questions asked, each point's outcomes, mistakes and the open grill.

`attempts` folds the records into it.
"""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from yat.records import kinds
from yat.records.kinds import Citation, Frozen, GrillKind, Purpose, Question
from yat.rules.mastery.outcomes import Track
from yat.rules.progress_part import ProgressPart

# A question is answered, may wait to be marked or judged, and after a miss is discussed and corrected.
Stage = Literal["answering", "handed_in", "judging", "discussing", "correcting", "done"]


# What changes with nearly every record is a named tuple, which is copied several times as fast as a model.
class LearnerMessage(NamedTuple):
    record: str
    text: str
    day: date
    aided: bool  # help had been taken before they were said
    lesson: str | None = None


class Asked(NamedTuple):
    """A sealed question, and what has happened to it."""

    record: str
    question: Question
    purpose: Purpose
    unit: str
    review: bool
    day: date
    lesson: str | None
    grill: str | None = None
    stage: Stage = "answering"
    left: bool = False  # the learner moved on, so no lesson resumes here
    said: tuple[LearnerMessage, ...] = ()
    answer: LearnerMessage | None = None  # the one that was referred or judged
    parts: str = ""  # of an answer that is still to be completed, with their letters
    refused: LearnerMessage | None = None  # the latest answer, if it read as copied
    verdicts: tuple[str, ...] = ()  # records
    met: tuple[bool, ...] = ()  # its ideas, by the latest verdict
    graded: kinds.AnswerGraded | None = None  # the first verdict that settled it
    earned_by: str | None = None  # its record, if it was a pass, unaided and on the learner's words
    missed: bool = False
    is_put_right: bool = False  # by a later answer, after the miss
    rung: int = 0
    aided: bool = False
    example: tuple[str, int] | None = None  # one that is being uncovered before it, and the step on screen

    @property
    def earned(self) -> bool:
        return self.earned_by is not None

    @property
    def is_settled(self) -> bool:
        return self.graded is not None or self.missed

    @property
    def is_gate(self) -> bool:
        return self.purpose in ("gate", "placement")


class Tries(NamedTuple):
    """One question, across all the times it was asked."""

    points: tuple[str, ...] = ()  # the ids that it was asked under
    times: int = 0  # on which it was answered or given up
    last: int = 0  # the value of Practice.count when it was last asked
    day: date | None = None
    today: int = 0  # times on `day`
    helped: date | None = None
    skipped: date | None = None
    rung: int = 0  # reached on the day that help was taken
    cited: Citation | None = None  # when it was last asked
    seen: tuple[tuple[date, datetime], ...] = ()
    keys: tuple[str, ...] = ()  # of a paper's question, when it was last marked against any
    lacked_key: bool = False  # that question had none when it was last answered
    back: str = ""  # of a card, when it was last answered


class Doubts(NamedTuple):
    """What the learner has made of one question."""

    accepted: tuple[LearnerMessage, ...] = ()  # answers that they said were right; the latest last
    disputes: int = 0
    skips: int = 0  # days
    last_skipped: date | None = None


class StudyDay(NamedTuple):
    """Records in a row that were written with one day."""

    written: date
    reached: date  # the same, unless a change of time zone took the date back
    counted: date  # the same, unless the clock was wrong
    seq: int


class Mistake(Frozen):
    question: Question
    opened: date
    day: date  # of the latest miss
    records: tuple[str, ...]  # the evidence, oldest first
    answer: str = ""
    correction: str = ""
    closed: date | None = None
    self_assessed: bool = False  # of the answer that closed it
    study_days: tuple[int, int] = (0, 0)

    @property
    def returns_on(self) -> date:
        return self.day + timedelta(1)


class Grill(Frozen):
    record: str
    kind: GrillKind
    questions: tuple[Question, ...]
    units: tuple[str, ...]
    day: date
    asked: tuple[str, ...] = ()  # the records of those of its questions that have been asked

    def has_lapsed(self, today: date) -> bool:
        """A quiz or a placement check ends with its day. A test or an assignment waits, since it has answers in."""
        return self.kind not in kinds.MARKED_AT_THE_END and self.day != today


class Practice(ProgressPart):
    asked: dict[str, Asked] = {}  # by record: those that are open, and the latest of the rest
    count: int = 0  # of the questions asked
    tries: dict[str, Tries] = {}  # by question
    grill: Grill | None = None
    reviews: tuple[date, int] | None = None  # how many were settled on the last day that had any

    outcomes: dict[str, Track] = {}  # by point
    seq: int = 0  # of the outcomes
    days: list[StudyDay] = []
    mistakes: dict[str, Mistake] = {}  # the open ones, by point or else by question; the latest last
    closed: list[str] = []  # mistakes, left as JSON until they are asked for

    suspended: dict[str, str] = {}  # point to record
    set_aside: dict[str, str] = {}  # those of them that a revision suspended
    tested_out: dict[str, str] = {}  # unit to record
    dropped: dict[str, str | None] = {}  # question to point; the latest last
    disputed_keys: dict[str, str | None] = {}  # those of them that wait to be mended
    doubts: dict[str, Doubts] = {}  # by question
    omitted: list[tuple[str, str]] = []  # chapters, by source and title
    examples_seen: list[str] = []
    parameters: tuple[float, ...] = ()  # of FSRS, once they have been fitted
    fitted_on: int = 0  # reviews, at the last try

    @property
    def closed_mistakes(self) -> list[Mistake]:
        return list(map(Mistake.model_validate_json, self.closed))

    def tries_of(self, question: Question) -> Tries:
        return self.tries.get(question.id) or Tries()

    def tries_by_id(self, question_ids: Iterable[str]) -> list[Tries]:
        """The history of each of those questions that has been asked."""
        return [self.tries[name] for name in question_ids if name in self.tries]

    def mistake_on(self, question: Question) -> Mistake | None:
        """The open mistake on the question or its point."""
        return self.mistakes.get(question.id) or self.mistakes.get(question.point or "")

    def open_question(self) -> Asked | None:
        waiting = (a for a in reversed(self.asked.values()) if not a.left and a.stage not in ("handed_in", "done"))
        return next(waiting, None)

    def last_question(self) -> Asked | None:
        return next(reversed(self.asked.values()), None)

    def reviews_on(self, day: date) -> int:
        return self.reviews[1] if self.reviews and self.reviews[0] == day else 0
