"""What can happen, as the `data` of a record. docs/records.md describes the stored format.

Learners keep these for years: a field may be added with a default, and never renamed or removed.
"""

from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

Actor = Literal["learner", "tutor", "engine", "flow"]
Verdict = Literal["correct", "partial", "wrong"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Citation(Frozen):
    stem: str
    sha256: str
    location: str
    page_label: str
    section: str = ""


class Question(Frozen):
    id: str
    prompt: str
    keys: tuple[str, ...]
    citation: Citation
    evidence: str  # the source's own words, shown once the question is settled
    hints: tuple[str, ...] = ()
    why: str = ""
    point: str | None = None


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
    """Seals the key before the learner answers. A review cites the miss that it brings back."""

    kind = "question_asked"
    question: Question
    chapter: str = ""
    review: bool = False


class AnswerGraded(Data):
    """Cites the question and the learner's words."""

    kind = "answer_graded"
    question_id: str
    verdict: Verdict
    aided: bool = False
    grader: str = "rules"


class HintGiven(Data):
    kind = "hint_given"
    question_id: str
    rung: int


class KeyShown(Data):
    kind = "key_shown"
    question_id: str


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
    reopened: tuple[str, ...] = ()  # questions to ask again, on a return to a finished chapter


class PreferenceStated(Data):
    kind = "preference_stated"
    actor = "learner"
    text: str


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


KINDS: dict[str, type[Data]] = {data.kind: data for data in Data.__subclasses__()}
