"""Scores the model's replies while the lesson goes on, and takes the learner's own /good and /bad."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from yat.errors import YatError, describe
from yat.home.harness.prompts import harness_text
from yat.home.paths import Home
from yat.home.settings import Settings
from yat.model.client import ModelClient
from yat.records.kinds import ModelCalled, ReplyJudged, ReplyRated, TutorSaid
from yat.study.lesson import Lesson
from yat.study.quality.calibrations import calibrated_dimensions
from yat.study.quality.exchanges import exchange_of, is_by_model, is_whole_reply, talk_in
from yat.study.quality.reply_judge import PURPOSE, Exchange, ThreadCaller, judge_reply, open_judge, rubric_version
from yat.study.quality.rubrics import rules_behind
from yat.tutor.turn.context import TurnContext

CLOSING_WAIT = 3.0  # seconds, since the learner is waiting to leave
_MAX_AT_ONCE = 4  # a judge that has fallen this far behind is sent no more
_PASSAGES, _PASSAGE_CHARS = 4, 4000  # the latest that the tutor saw

_log = logging.getLogger(__name__)


def lesson_judge(home: Home, settings: Settings, api_key: str = "") -> ModelClient | None:
    """The client that a `ReplyScorer` judges with. None if judging is turned off."""
    return open_judge(home, settings, api_key) if settings.judge_replies else None


@dataclass
class _Job:
    """One reply's judging. Its thread writes here, and nowhere else."""

    reply: str  # the record
    caller: ThreadCaller
    verdict: ReplyJudged  # unscored, until there is a judgement
    started: float = field(default_factory=time.monotonic)
    done: threading.Event = field(default_factory=threading.Event)

    def run(self, home: Home, exchange: Exchange) -> None:
        try:
            if judgement := judge_reply(self.caller, exchange):
                calibrated = calibrated_dimensions(home, self.verdict.model, self.verdict.rubric_version)
                found = {"score": judgement.score, "marks": judgement.marks, "failed": judgement.failed}
                self.verdict = self.verdict.model_copy(update=found | {"calibrated": tuple(sorted(calibrated))})
        except Exception as error:  # noqa: BLE001 (it stays unscored, and a traceback would land on the prompt)
            _log.debug("The reply judge failed: %s", describe(error))
        finally:
            self.done.set()


class ReplyScorer:
    """Its methods belong to the lesson's thread, which alone records. `make_client` is called once, when needed."""

    def __init__(self, lesson: Lesson, make_client: Callable[[], ModelClient | None]) -> None:
        self._lesson = lesson
        self._make_client: Callable[[], ModelClient | None] | None = make_client
        self._client: ModelClient | None = None
        self._jobs: list[_Job] = []  # not yet recorded
        self._latest: _Job | None = None
        self._passages = deque[str](maxlen=_PASSAGES)

    def after_turn(self, turn: TurnContext) -> None:
        """Starts judging the turn's reply. Call it once its words are recorded, and before its events end."""
        try:
            self._record_finished()
            for text in _sources_seen(turn):
                if text and text[:_PASSAGE_CHARS] not in self._passages:
                    self._passages.append(text[:_PASSAGE_CHARS])
            if turn.events.text("markdown"):
                self._start(turn)
        except (YatError, OSError) as error:
            _log.warning("The tutor's reply was not judged. %s", describe(error))

    def steering(self) -> str:
        """For the next turn's note: the rules that the last reply broke, where the judge is calibrated."""
        job = self._latest
        if not job or not job.done.is_set():
            return ""
        counted = (name for name in job.verdict.failed if name in job.verdict.calibrated)
        rules = "\n\n".join(dict.fromkeys(rule for name in counted for rule in rules_behind(name)))
        return harness_text("system-prompt/steering.md", rules=rules) if rules else ""

    def close(self) -> None:
        """A reply that is still with the judge after a short wait stays unscored."""
        deadline = time.monotonic() + CLOSING_WAIT
        try:
            for job in self._jobs:
                job.done.wait(max(0, deadline - time.monotonic()))
        except KeyboardInterrupt:
            pass  # it ends the wait, and what has finished is still recorded
        try:
            while self._jobs:
                self._record(self._jobs.pop(0))
        except OSError as error:
            _log.warning("The judge's verdict was not saved. %s", describe(error))

    def _start(self, turn: TurnContext) -> None:
        self._latest = None
        if make := self._make_client:
            self._make_client = None
            self._client = make()
        talk = talk_in(self._lesson) if self._client else []
        end = max((n for n, record in enumerate(talk) if is_by_model(record)), default=None)
        if not self._client or end is None or not is_whole_reply(talk[end]):
            return
        unscored = ReplyJudged(model=self._client.name, rubric_version=rubric_version(), score=None)
        job = self._latest = _Job(talk[end].id, ThreadCaller(self._client), unscored)
        if len(self._jobs) < _MAX_AT_ONCE:
            exchange = exchange_of(talk[: end + 1], self._lesson.asked, list(self._passages))
            threading.Thread(target=job.run, args=[self._lesson.learner.home, exchange], daemon=True).start()
        else:
            job.done.set()
        self._jobs.append(job)

    def _record_finished(self) -> None:
        for job in [job for job in self._jobs if job.done.is_set()]:
            self._jobs.remove(job)
            self._record(job)

    def _record(self, job: _Job) -> None:
        is_cut_off, verdict, calls = not job.done.is_set(), job.verdict, list(job.caller.calls)
        if is_cut_off and verdict.score is None:
            waited = round(1000 * (time.monotonic() - job.started))
            named = {"purpose": PURPOSE, "model": verdict.model, "prompt_version": verdict.rubric_version}
            calls.append(ModelCalled(**named, status="interrupted", latency_ms=waited))
        for data in (*calls, verdict):
            self._lesson.record(data, [job.reply])


def _sources_seen(turn: TurnContext) -> Iterator[str]:
    """The source text that was on screen or came from a tool. Without it, a true citation would look made up."""
    yield turn.events.text_for_model("source", "passage", "code", "table")
    if turn.steps and turn.dialogue and turn.dialogue.exchanges:
        blocks = (block for message in turn.dialogue.exchanges[-1] for block in message["content"])
        yield from (block["content"] for block in blocks if block["type"] == "tool_result")


def rate(rating: Literal["good", "bad"], turn: TurnContext, reason: str) -> None:
    """Records /good or /bad on the tutor's last reply: the model's words in that turn, or else the engine's."""
    said = [record for record in talk_in(turn.lesson) if isinstance(record.data, TutorSaid)]
    if not said:
        raise YatError("The tutor has said nothing in this lesson yet, so there is nothing to rate.")
    by_model = (record for record in said[-2:] if record.cites == said[-1].cites and is_by_model(record))
    turn.lesson.record(ReplyRated(rating=rating, reason=reason.strip()), [next(by_model, said[-1]).id])
    turn.events.say("note", f"The last reply is marked as {rating}.")
