"""What the fold holds. It lives in the warehouse as a cache, and can always be replayed from the records."""

from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from yat.records import kinds
from yat.records.kinds import Citation, Frozen, GrillKind, Origin, Purpose, Question
from yat.rules.mastery.outcomes import Track

# A question is answered, may wait to be marked or judged, and after a miss is discussed and corrected.
Stage = Literal["answering", "handed_in", "judging", "discussing", "correcting", "done"]


class Place(Frozen):
    stem: str
    location: str
    chapter: str


# What changes with nearly every record is a named tuple, which is copied several times as fast as a model.
class Words(NamedTuple):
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
    said: tuple[Words, ...] = ()
    answer: Words | None = None  # the one that was referred or judged
    verdicts: tuple[str, ...] = ()  # records
    met: tuple[bool, ...] = ()  # its ideas, by the latest verdict
    graded: kinds.AnswerGraded | None = None  # the first verdict that settled it
    earned: bool = False  # that verdict was a pass, unaided and on the learner's words
    missed: bool = False
    rung: int = 0
    aided: bool = False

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
    last: int = 0  # the value of Progress.count when it was last put
    day: date | None = None
    today: int = 0  # times on `day`
    helped: date | None = None
    skipped: date | None = None
    rung: int = 0  # reached on the day that help was taken
    cited: Citation | None = None  # when it was last put
    seen: tuple[tuple[date, datetime], ...] = ()  # when it was last answered or helped with, on its last two days


class StudyDay(NamedTuple):
    """Records in a row that were written with one day."""

    written: date
    reached: date  # the same, unless a change of time zone took the date back
    counted: date  # the same, unless the clock was wrong
    seq: int  # the number of outcomes that came before it


class Mistake(Frozen):
    question: Question
    opened: date
    day: date  # of the latest miss
    records: tuple[str, ...]  # the evidence, oldest first
    answer: str = ""
    correction: str = ""
    closed: date | None = None
    self_assessed: bool = False  # of the answer that closed it
    study_days: tuple[int, int] = (0, 0)  # the places of `opened` and `day` in Progress.days


class Grill(Frozen):
    record: str
    kind: GrillKind
    questions: tuple[Question, ...]
    units: tuple[str, ...]
    day: date
    put: tuple[str, ...] = ()  # the records of the questions that have been put


class Note(Frozen):
    record: str  # the gate of a pending note; the keeping of a kept one
    point: str
    origin: Origin
    text: str
    day: date
    self_assessed: bool = False
    earlier: bool = False  # a hand edit to a version that a later one has replaced


class Put(NamedTuple):
    record: str
    name: str  # of its point, or else of the question
    is_explanation: bool


class Bookmark(Frozen):
    """A read-along's place in one source."""

    record: str
    spot: kinds.Spot
    day: date
    stage: Literal["predicting", "reading", "answering", "retelling", "told"] = "predicting"
    prediction: str = ""
    put: tuple[Put, ...] = ()
    finished: bool = False

    @property
    def has_explanation(self) -> bool:
        return any(put.is_explanation for put in self.put)


class Fact(Frozen):
    id: str
    type: kinds.NotedType
    text: str
    point: str | None
    cites: tuple[str, ...]  # the learner's own records
    day: date
    by: str = kinds.RULES
    superseded_by: str | None = None


class Summary(Frozen):
    record: str
    text: str
    by: str
    cites: tuple[str, ...]


FirstMove = Literal["answer", "hint", "show", "look", "skip"]


class Move(NamedTuple):
    """What the learner did first on a question."""

    record: str  # their message
    question: str  # its record
    lesson_id: str
    first: FirstMove
    point: str | None
    is_explanation: bool


class Line(Frozen):
    """A proposed line of the profile."""

    record: str
    proposal: kinds.ProfileProposed
    cites: tuple[str, ...]
    day: date
    status: Literal["proposed"] | kinds.Decision = "proposed"


class Work(Frozen):
    """What has happened to one sub-task."""

    title: str = ""
    status: kinds.SubtaskStatus = "open"
    calls_for_help: tuple[str, ...] = ()  # the learner's messages, one for each intervention
    checked: kinds.EvidenceChecked | None = None  # the latest
    yes: str | None = None  # the message that completed it
    day: date | None = None


class Offer(Frozen):
    """The engine has asked whether a sub-task is completed."""

    record: str
    subtask: str
    yes: str | None = None


class Solving(Frozen):
    record: str
    problem: str
    steps: tuple[kinds.SolveStep, ...]
    place: int = 0
    has_tried: bool = False  # this step
    replans: int = 0


class KnowledgeBaseState(Frozen):
    """The registry of an env that is connected to DeepTutor."""

    connected: kinds.KbConnected
    synced: kinds.KbSynced | None = None
    synced_at: datetime | None = None
    failure: str | None = None  # of the latest build

    @property
    def name(self) -> str | None:
        return self.synced.name if self.synced else None

    @property
    def sources(self) -> tuple[kinds.KbSource, ...]:
        return self.synced.sources if self.synced else ()


class Progress(BaseModel):
    """What its containers hold is frozen, and is replaced when it changes."""

    model_config = ConfigDict(defer_build=True)
    __setattr__ = object.__setattr__  # pydantic's own checks nothing here, and slows a replay

    folded_to: tuple[datetime, str] | None = None
    count: int = 0  # of the questions put
    seq: int = 0  # of the outcomes
    days: list[StudyDay] = []
    clock_behind: timedelta = timedelta(0)  # the records' `at`, by the latest message
    last_visit: datetime | None = None
    place: Place | None = None
    bookmarks: dict[str, Bookmark] = {}  # by stem; the latest last
    reading: str | None = None  # the stem of the read-along that is going on
    asked: dict[str, Asked] = {}  # by record: those that are open, and the latest of the rest
    tries: dict[str, Tries] = {}  # by question
    outcomes: dict[str, Track] = {}  # by point
    reviews: tuple[date, int] | None = None  # how many were settled on the last day that had any
    mistakes: dict[str, Mistake] = {}  # the open ones, by point or else by question; the latest last
    closed: list[str] = []  # mistakes, left as JSON until they are asked for
    suspended: dict[str, str] = {}  # point to record
    set_aside: dict[str, str] = {}  # those of them that a revision suspended
    revisions: list[kinds.CourseRevised] = []  # since a lesson last opened
    tested_out: dict[str, str] = {}  # unit to record
    grill: Grill | None = None
    pending: dict[str, Note] = {}  # by point
    notes: list[Note] = []
    bank: dict[str, kinds.QuestionsPrepared] = {}  # by subject, without the questions that the map has
    drafts: dict[str, str] = {}  # a model's replies, by their key
    sources: dict[str, kinds.SourceAdded] = {}  # the current ones, by stem
    versions: list[kinds.SourceAdded] = []  # every one that there has been
    history: list[str] = []
    heard: list[str] = []  # a model's latest replies, which a gate must not echo
    preferences: dict[str, str] = {}  # by record
    lines: dict[str, Line] = {}  # by record
    facts: dict[str, Fact] = {}
    summary: Summary | None = None  # a model's
    withdrawn: dict[str, str] = {}  # a memory item to the record that retracts it
    unread: dict[str, tuple[str, ...]] = {}  # by sitting, the lessons that no model has read for memory
    opened: list[str] = []  # the latest lessons
    last_said: str | None = None
    moves: list[Move] = []
    open_batches: dict[str, kinds.BatchSubmitted] = {}  # by record
    subtasks: dict[str, Work] = {}
    offer: Offer | None = None
    solving: Solving | None = None
    kb: KnowledgeBaseState | None = None
    retros: list[kinds.RetroHeld] = []
    simulated: bool = False

    @property
    def closed_mistakes(self) -> list[Mistake]:
        return list(map(Mistake.model_validate_json, self.closed))

    def source_in(self, file: str) -> kinds.SourceAdded | None:
        return next((source for source in self.sources.values() if source.file == file), None)

    def lesson_or_day(self, lesson: str | None, day: date) -> str:
        """A lesson. Each `yat practice` command has a lesson id of its own, so a day's commands count as one."""
        return lesson if lesson and lesson in self.opened else str(day)

    def stretch_in_hand(self) -> Bookmark | None:
        return self.bookmarks.get(self.reading or "")

    def removed_stems(self) -> set[str]:
        return {version.stem for version in self.versions} - self.sources.keys()

    def tries_of(self, question: Question) -> Tries:
        return self.tries.get(question.id) or Tries()

    def open_question(self) -> Asked | None:
        waiting = (a for a in reversed(self.asked.values()) if not a.left and a.stage not in ("handed_in", "done"))
        return next(waiting, None)

    def last_question(self) -> Asked | None:
        return next(reversed(self.asked.values()), None)

    def reviews_on(self, day: date) -> int:
        return self.reviews[1] if self.reviews and self.reviews[0] == day else 0
