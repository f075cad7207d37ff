"""Records of how a model judge and the learner rated the tutor's replies. None of them holds a reply's words."""

from typing import Literal

from yat.records.kinds.base import Data, Frozen


class Marks(Frozen):
    """Scores from 1 to 5, whether each rule was kept (None where it did not apply), and whether the key got out."""

    faithfulness: int
    relevance: int
    completeness: int
    pedagogy: int
    questions_over_answers: bool | None
    predict_before_reveal: bool | None
    one_hint_rung: bool | None
    one_idea_per_question: bool | None
    reveals_answer: bool


class Confusion(Frozen):
    """Replies, by whether their label and the judge passed them."""

    both_pass: int = 0
    only_label_passes: int = 0
    only_judge_passes: int = 0
    both_fail: int = 0


class JudgeCalibrated(Data):
    """One dimension of one judge, held against labels. The latest for a model, rubric version and dimension stands."""

    kind = "judge_calibrated"
    model: str
    rubric_version: str
    dimension: str
    kappa: float | None  # None where every label and verdict is the same
    interval: tuple[float, float] | None  # 95%
    n: int  # replies with both a label and a verdict
    unscored: int  # labelled replies with no verdict
    confusion: Confusion
    passed: bool
    reason: str = ""  # why it did not pass
    labels: str  # the file's name
    labels_sha256: str = ""
    labelled_by: str = ""  # as the file says


class RowJudged(Data):
    """A judgement on a labelled row, kept so that it is never paid for twice."""

    kind = "row_judged"
    key: str  # a hash of the exchange, the rubric version and the model
    marks: Marks | None  # None is unscored


class ReplyJudged(Data):
    """Cites the tutor's reply."""

    kind = "reply_judged"
    model: str  # the judge
    rubric_version: str
    score: float | None  # the mean of the four scores, over 5; None is unscored
    marks: Marks | None = None
    failed: tuple[str, ...] = ()  # dimensions
    calibrated: tuple[str, ...] = ()  # the dimensions on which the judge counted at the time
    sampled: bool = True  # False if only its /bad had it judged, so that an average must leave it out


class ReplyRated(Data):
    """Cites the tutor's reply."""

    kind = "reply_rated"
    actor = "learner"
    rating: Literal["good", "bad"]
    reason: str = ""
