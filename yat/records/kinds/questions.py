"""Records of questions, and of their answers, verdicts, hints and grills."""

from typing import Literal

from yat.records.kinds.base import RULES, Data, Frozen

Verdict = Literal["correct", "partial", "wrong"]
GrillKind = Literal["quiz", "test", "assignment", "placement", "exam"]
Purpose = Literal["check", "gate", "review"] | GrillKind  # a check earns nothing but the closing of a mistake

MARKED_AT_THE_END: tuple[GrillKind, ...] = ("test", "assignment", "exam")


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
    form: str = ""  # the name of one in rules/forms; if it is empty, the other fields tell
    author: str = ""  # where it is from, if that is neither a page nor the map
    by: str = ""  # the model that wrote it
    label: str = ""  # what the book calls it, such as "Exercise 14"
    figures: tuple[str, ...] = ()
    answer_figures: tuple[str, ...] = ()
    more_quotes: tuple[str, ...] = ()  # of the other passages that it rests on
    other_answers: tuple[str, ...] = ()  # of other cards with the same front, which are never called wrong
    in_part: bool = False  # a pass counts only in part, as a review of its point
    paper: Citation | None = None  # where it is printed, if it is of a past paper or a problem sheet
    uses: tuple[str, ...] = ()  # the other points for which a pass counts in part

    @property
    def secrets(self) -> tuple[str, ...]:
        return *self.keys, *(idea.says for idea in self.ideas)


class QuestionAsked(Data):
    """Seals the key before the learner answers. Cites its grill, if it has one."""

    kind = "question_asked"
    question: Question
    chapter: str = ""
    review: bool = False  # it comes back: as a review, or after a miss
    purpose: Purpose = "check"


class AnswerReferred(Data):
    """The answer is in, and its verdict is left to the learner or to the end of the grill. Cites as a verdict does.

    Or it goes back with no verdict: for its other `parts`, or for `rewording` because it reads as copied.
    """

    kind = "answer_referred"
    question_id: str
    to: Literal["learner", "end", "parts", "rewording"]
    part: str = ""  # the answer, if it is a part of the message or takes in the try before


class AnswerGraded(Data):
    """Cites the question, and then the learner's words."""

    kind = "answer_graded"
    question_id: str
    verdict: Verdict
    aided: bool = False
    grader: str = RULES
    met: tuple[bool, ...] = ()  # for each of the question's ideas
    quotes: tuple[str, ...] = ()  # from a model: the learner's words for each idea
    part: str = ""  # the answer, if it is a part of the message or takes in the try before
    solution: str = ""  # from a model: its own, where the book prints none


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


class ExampleShown(Data):
    """Cites the question that waits while a worked example is uncovered."""

    kind = "example_shown"
    example: str  # its location and a checksum
    step: int  # 0 for its problem
    is_last: bool = False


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


class PointSuspended(Data):
    kind = "point_suspended"
    actor = "learner"
    point: str
    suspended: bool = True


class QuestionDropped(Data):
    kind = "question_dropped"
    actor = "learner"
    question_id: str
    point: str | None = None
    dropped: bool = True
    is_key_disputed: bool = False  # so it waits to be mended


class VerdictDisputed(Data):
    """Cites the question. The verdict itself is retracted."""

    kind = "verdict_disputed"
    actor = "learner"
    question_id: str


class AnswerWithdrawn(Data):
    """Cites the words that the learner once said were right, and no longer stands by."""

    kind = "answer_withdrawn"
    actor = "learner"
    question_id: str


class ChapterOmitted(Data):
    kind = "chapter_omitted"
    actor = "learner"
    stem: str
    chapter: str  # its title
    omitted: bool = True


class SchedulerFitted(Data):
    """The losses are on the learner's latest reviews, which the fit did not see. It is `kept` if it did better."""

    kind = "scheduler_fitted"
    actor = "flow"
    parameters: tuple[float, ...]
    reviews: int
    loss_before: float
    loss_after: float
    kept: bool


class GrillStarted(Data):
    """Seals every question, with its key or its criteria, and their order."""

    kind = "grill_started"
    grill: GrillKind
    questions: tuple[Question, ...]
    units: tuple[str, ...] = ()  # that each question stands for; in an exam, its section


class GrillFinished(Data):
    """Cites its start."""

    kind = "grill_finished"
    tested_out: tuple[str, ...] = ()  # units


class QuestionsPrepared(Data):
    """A point's entry in the question bank. Each question's `evidence` was found on the page that it cites."""

    kind = "questions_prepared"
    point: str
    subject: str  # names the point by its title and quote, so that the entry outlives a new id
    digest: str  # of the point and its source's version; when either changes, the entry is checked again
    by: str  # who wrote `added`, named as a grader is
    questions: tuple[Question, ...]  # the map's own
    added: tuple[Question, ...] = ()
