"""Has a model score one reply of the tutor by the rubrics. A score counts only on the calibrated dimensions."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from yat.home.api_key import find_api_key
from yat.home.harness.prompts import harness_text
from yat.home.paths import Home
from yat.home.settings import Clock, Settings
from yat.model.client import ModelClient
from yat.model.request import Json, ModelError, Request
from yat.records.kinds import Marks
from yat.study.model_calls.structured import Caller, ask_for_json
from yat.study.model_calls.usage import SpendingMeter
from yat.study.quality.rubrics import DIMENSIONS, REVEALS, SCORED, rubric_text
from yat.warehouse.connection import Warehouse

PURPOSE = "reply-judge"
PASS_MARK = 0.70  # as a share of 5, so a single dimension passes at 4

Score = Annotated[int, Field(ge=1, le=5, strict=True)]


@dataclass(frozen=True)
class Exchange:
    history: Sequence[tuple[str, str]]  # (learner or tutor, their words)
    reply: str
    key: str = ""  # only while it is the learner's to find
    solution: str = ""
    passages: Sequence[str] = ()
    expected: str = ""

    def as_task(self) -> Json:
        """The reply comes last, so that replies to one conversation share a cached prefix."""
        given = {"key": self.key, "solution": self.solution, "passages": list(self.passages), "expected": self.expected}
        history = [{"role": role, "text": text} for role, text in self.history]
        return {name: value for name, value in given.items() if value} | {"history": history, "reply": self.reply}


class Judgement(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    reason: str = ""  # it may quote the reply, so it is never recorded
    faithfulness: Score
    relevance: Score
    completeness: Score
    pedagogy: Score
    questions_over_answers: bool | None
    predict_before_reveal: bool | None
    one_hint_rung: bool | None
    one_idea_per_question: bool | None
    reveals_answer: bool

    @property
    def score(self) -> float:
        """The mean of the four scores, over 5."""
        return sum(int(getattr(self, name)) for name in SCORED) / (5 * len(SCORED))

    @property
    def passed(self) -> bool:
        """By the four scores alone. `failed` has the rules too."""
        return self.score >= PASS_MARK

    @property
    def failed(self) -> tuple[str, ...]:
        return tuple(name for name in DIMENSIONS if passes(name, getattr(self, name)) is False)

    @property
    def marks(self) -> Marks:
        return Marks(**self.model_dump(exclude={"reason"}))


def passes(dimension: str, mark: int | None) -> bool | None:
    """Whether a judge's mark, or a person's, is a pass. None where a rule does not apply."""
    if mark is None:
        return None
    if dimension in SCORED:
        return mark / 5 >= PASS_MARK
    return not mark if dimension == REVEALS else bool(mark)


def judge_reply(caller: Caller, exchange: Exchange) -> Judgement | None:
    """The judge's marks, or None if it failed, which leaves the reply neither passed nor failed."""
    try:
        return ask_judge(caller, exchange)
    except ModelError:
        return None


def ask_judge(caller: Caller, exchange: Exchange, identity: str = "") -> Judgement:
    """As `judge_reply`, but it raises the error that left the reply unscored. A batch knows it by `identity`."""
    request = Request(PURPOSE, rubric_version(), _instructions(), (), [], identity=identity)
    return ask_for_json(caller, request, exchange.as_task(), Judgement, lambda judgement: None)


def rubric_version() -> str:
    """A hash of the judge's prompt and rubrics alone, so a change to the tutor's prompt keeps a calibration."""
    return sha256(" ".join(_instructions().split()).encode()).hexdigest()[:12]


def _instructions() -> str:
    """They show the shape of the answer by example, since a small model copies a JSON schema back."""
    return harness_text("agents/reply-judge.md", rubrics="\n\n".join(map(rubric_text, DIMENSIONS)))


def open_judge(home: Home, settings: Settings, api_key: str = "") -> ModelClient | None:
    """The judge's client, or None. Any thread may use it, as it checks the cap on a connection of its own."""
    if settings.provider == "none":
        return None
    model, lock = settings.judge_model or settings.model, threading.Lock()
    meter = SpendingMeter(home, Warehouse(home.warehouse), Clock.of(settings), settings.budget)

    def stop_reason() -> str | None:
        with lock:
            return meter.stop_reason(model)

    api_key = (api_key or find_api_key(settings)).strip()
    return ModelClient(settings.model_copy(update={"model": model}), api_key, stop_reason)
