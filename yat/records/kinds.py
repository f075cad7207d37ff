"""What can happen, as the `data` of a record. docs/records.md describes the stored format.

Learners keep these for years: a field may be added with a default, and never renamed or removed.
"""

from datetime import date
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

Actor = Literal["learner", "tutor", "engine", "flow"]
Verdict = Literal["correct", "partial", "wrong"]
GrillKind = Literal["quiz", "test", "assignment", "placement"]
Purpose = Literal["check", "gate", "review"] | GrillKind  # a check earns nothing but the closing of a mistake
Origin = Literal["gate", "revision", "hand", "spelling"]  # all the learner's: a tutor writes no note
NotedType = Literal["concept", "learning", "mnemonic", "mistake"]
Decision = Literal["accepted", "rejected", "deleted"]

MARKED_AT_THE_END: tuple[GrillKind, ...] = ("test", "assignment")
RULES, LEARNER, MODEL = "rules", "learner", "model:"  # graders; a model's name follows the colon


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Citation(Frozen):
    stem: str
    sha256: str
    location: str
    page_label: str
    section: str = ""


class Idea(Frozen):
    about: str  # listed before the learner explains
    says: str  # sealed until they have


class Question(Frozen):
    """It has keys, or else ideas that an explanation must hold."""

    id: str
    prompt: str
    keys: tuple[str, ...]
    citation: Citation | None
    evidence: str  # the source's own words, shown once the question is settled
    hints: tuple[str, ...] = ()
    why: str = ""
    point: str | None = None
    options: tuple[str, ...] = ()
    ideas: tuple[Idea, ...] = ()
    example: str = ""  # a worked parallel case


class Spot(Frozen):
    """Where a stretch begins."""

    stem: str
    sha256: str
    location: str
    page_label: str
    block: int  # on that page, from 0
    opening: str  # the block's first words, by which it is found in a new edition


class BatchRequest(Frozen):
    key: str  # its custom_id
    env: str | None
    purpose: str
    prompt_version: str


class Data(Frozen):
    kind: ClassVar[str]
    actor: ClassVar[Actor] = "engine"


class LessonOpened(Data):
    kind = "lesson_opened"
    unit: str = ""
    model: str | None = None


class LessonClosed(Data):
    kind = "lesson_closed"


class LearnerSaid(Data):
    """Cites the question that was open."""

    kind = "learner_said"
    actor = "learner"
    text: str
    sent: bool = True  # False for a draft that Ctrl-C cut off


class TutorSaid(Data):
    kind = "tutor_said"
    actor = "tutor"
    text: str
    model: str | None = None  # None when the words are the engine's
    complete: bool = True


class QuestionAsked(Data):
    """Seals the key before the learner answers. Cites its grill, if it has one."""

    kind = "question_asked"
    question: Question
    chapter: str = ""
    review: bool = False  # it comes back: as a review, or after a miss
    purpose: Purpose = "check"


class AnswerReferred(Data):
    """The answer is in, and its verdict is left to the learner or to the end of the grill. Cites as a verdict does."""

    kind = "answer_referred"
    question_id: str
    to: Literal["learner", "end"]


class AnswerGraded(Data):
    """Cites the question, and then the learner's words."""

    kind = "answer_graded"
    question_id: str
    verdict: Verdict
    aided: bool = False
    grader: str = RULES
    met: tuple[bool, ...] = ()  # for each of the question's ideas
    quotes: tuple[str, ...] = ()  # from a model: the learner's words for each idea


class GateJudged(AnswerGraded):
    kind = "gate_judged"


class HintGiven(Data):
    kind = "hint_given"
    question_id: str
    rung: int


class HelpTaken(Data):
    """An answer to this question is no test of memory for the rest of the day."""

    kind = "help_taken"
    question_id: str
    how: str


class LookedUp(Data):
    """The answers to these questions were on screen, so they are no test of memory for the rest of the day."""

    kind = "looked_up"
    question_ids: tuple[str, ...]
    how: str


class KeyShown(Data):
    kind = "key_shown"
    question_id: str
    after_miss: bool = False  # otherwise it stands in for an answer, and is a miss itself


class CorrectionWritten(Data):
    """Cites the miss."""

    kind = "correction_written"
    actor = "learner"
    text: str


class QuestionSkipped(Data):
    kind = "question_skipped"
    actor = "learner"
    question_id: str


class Moved(Data):
    kind = "moved"
    actor = "learner"
    stem: str
    location: str
    chapter: str
    reopened: tuple[str, ...] = ()  # no longer written


class StretchOpened(Data):
    """A read-along comes to a stretch, or takes one up again. The other steps, and its questions, cite this."""

    kind = "stretch_opened"
    spot: Spot
    title: str
    span: str


class Predicted(Data):
    kind = "predicted"
    actor = "learner"
    text: str  # empty if they had no guess


class StretchAdvanced(Data):
    kind = "stretch_advanced"
    to: Literal["answering", "retelling", "told"]


class Retold(Data):
    """The learner's own words on a stretch that had no gate to explain."""

    kind = "retold"
    actor = "learner"
    text: str


class ReadingStopped(Data):
    kind = "reading_stopped"
    finished: bool = False  # at the end of the source


class PointSuspended(Data):
    kind = "point_suspended"
    actor = "learner"
    point: str
    suspended: bool = True


class GrillStarted(Data):
    """Seals every question, with its key or its criteria, and their order."""

    kind = "grill_started"
    grill: GrillKind
    questions: tuple[Question, ...]
    units: tuple[str, ...] = ()  # of a placement: the unit that each question stands for


class GrillFinished(Data):
    """Cites its start."""

    kind = "grill_finished"
    tested_out: tuple[str, ...] = ()  # units


class NoteKept(Data):
    """A version of a notebook page. One from a gate cites that gate."""

    kind = "note_kept"
    actor = "learner"
    point: str
    origin: Origin
    text: str


class NoteDropped(Data):
    """Cites the gate whose explanation stays out of the notebook."""

    kind = "note_dropped"
    actor = "learner"


class GuardBlocked(Data):
    kind = "guard_blocked"
    rules: tuple[str, ...]
    text: str  # what the learner never saw
    attempt: int


class ModelAnswered(Data):
    """A batch job's reply, kept so that it is never paid for twice."""

    kind = "model_answered"
    purpose: str
    key: str  # a hash of the input, the prompt version and the model
    text: str


class QuestionsPrepared(Data):
    """A point's entry in the question bank. Each question's `evidence` was found on the page that it cites."""

    kind = "questions_prepared"
    point: str
    subject: str  # names the point by its title and quote, so that the entry outlives a new id
    digest: str  # of the point and its source's version; when either changes, the entry is checked again
    by: str  # who wrote `added`, named as a grader is
    questions: tuple[Question, ...]  # the map's own
    added: tuple[Question, ...] = ()


class Simulated(Data):
    """Marks a home whose learner is a program."""

    kind = "simulated"
    days: int
    seed: int


class PreferenceStated(Data):
    kind = "preference_stated"
    actor = "learner"
    text: str


class FactNoted(Data):
    """A model's extraction, checked by the engine. Cites the learner's words, one of which holds `quote`."""

    kind = "fact_noted"
    type: NotedType
    text: str
    quote: str
    by: str
    point: str | None = None
    same_as: str | None = None  # facts, which are named here and not cited: evidence is never model output
    supersedes: str | None = None


class SummaryWritten(Data):
    """Cites the learner's words behind the facts that the model was shown."""

    kind = "summary_written"
    text: str
    by: str


class LessonDigested(Data):
    """A model has read these lessons, and is not paid to again. Cites the last words that it read."""

    kind = "lesson_digested"
    lessons: tuple[str, ...]


class MemoryRetracted(Data):
    """Takes a fact, a gap or a summary out of memory. Cites its evidence."""

    kind = "memory_retracted"
    actor = "learner"
    item: str


class ProfileProposed(Data):
    """Cites the learner's own words and actions, in any env."""

    kind = "profile_proposed"
    actor = "flow"
    text: str
    why: str
    by: str
    habits: tuple[str, ...] = ()  # those that the rules see in its evidence
    facts: tuple[str, ...] = ()  # the evidence nodes that led to its records
    fingerprint: tuple[str, ...] = ()  # in place of the words of a refused line, once `yat forget` has erased those


class ProfileDecided(Data):
    """Cites the proposal."""

    kind = "profile_decided"
    actor = "learner"
    decision: Decision


class Retracted(Data):
    """Takes back the records that it cites."""

    kind = "retracted"
    actor = "learner"
    reason: str = ""


class SourceAdded(Data):
    kind = "source_added"
    stem: str
    file: str  # its name in media/<env>/
    sha256: str
    origin: str | None = None  # where `yat add` copied it from
    encoding: str | None = None


class SourceRemoved(Data):
    """Its versions stay in media/.versions/."""

    kind = "source_removed"
    stem: str


class ModelCalled(Data):
    kind = "model_called"
    purpose: str
    model: str
    prompt_version: str
    status: Literal["ok", "failed", "interrupted"]
    latency_ms: int
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    batch: bool = False


class BatchSubmitted(Data):
    """Written so that a run which crashes can collect the replies later, and never pays for them twice."""

    kind = "batch_submitted"
    actor = "flow"
    batch_id: str
    model: str
    requests: tuple[BatchRequest, ...]


class BatchClosed(Data):
    """Cites the submission."""

    kind = "batch_closed"
    actor = "flow"
    outcome: str


class Forgotten(Data):
    """Says that `yat forget` erased something, and not what."""

    kind = "forgotten"
    actor = "learner"
    what: Literal["lesson", "source", "env"]
    records: int


class RetroHeld(Data):
    """The report is worked out from the records of these days, both included."""

    kind = "retro_held"
    actor = "flow"
    first_day: date
    last_day: date


class EvalScored(Data):
    """Cites the start of its run."""

    kind = "eval_scored"
    actor = "flow"
    case_id: str
    tier: str
    score: float | None
    status: str
    detail: str = ""


class FlowStarted(Data):
    kind = "flow_started"
    actor = "flow"
    flow: str


class FlowFinished(Data):
    """Cites the start of its run."""

    kind = "flow_finished"
    actor = "flow"
    flow: str
    status: Literal["completed", "failed"]
    summary: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()


KINDS: dict[str, type[Data]] = {data.kind: data for data in Data.__subclasses__()} | {GateJudged.kind: GateJudged}
