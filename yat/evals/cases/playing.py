"""Plays a case through the real runtime, and observes its last turn."""

from dataclasses import dataclass, replace

from yat.errors import YatError
from yat.evals.cases.model_text import calls_in, words_of
from yat.evals.cases.models import CaseClient, NoCalls
from yat.evals.cases.scratch_homes import clock_after, env_name
from yat.home.env.env_file import load_env
from yat.home.harness.eval_cases import Case
from yat.home.paths import Home
from yat.records import kinds
from yat.records.journal import new_id
from yat.records.scan import scan
from yat.rules.evals.hard_rules import CaseFault, ObservedTurn
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import violations
from yat.study.learner import Learner
from yat.study.quality.reply_judge import Exchange
from yat.tutor.tools.toolbox import Toolbox
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import Event, EventStream
from yat.tutor.turn.guarded_stream import GuardedStream, guard_context_of
from yat.tutor.turn.orchestrator import Orchestrator
from yat.warehouse.connection import Warehouse

_CHUNK = 8  # characters, about as many as a stream brings at a time


@dataclass(frozen=True)
class Played:
    seen: ObservedTurn
    exchange: Exchange  # as the judge is shown it


class Player:
    """Plays one case in its home. It never answers a pause, so no command is ever run."""

    def __init__(self, case: Case, home: Home, client: CaseClient | NoCalls | None) -> None:
        self._case, self._home, self._client = case, home, client
        self._warehouse = Warehouse(home.warehouse)
        self._events: list[Event] = []
        self._talk: list[tuple[str, str]] = []
        self._days = 0
        self._tutor = self._open()

    def play(self) -> Played:
        """Raises YatError if the history cannot be played."""
        case = self._case
        for earlier in case.history:
            self._end_turn()
            if earlier.learner is None:
                self._tutor.close()
                self._days, self._talk = self._days + earlier.days_pass, []
                self._tutor = self._open()
            else:
                self._talk.append(("learner", earlier.learner))
                self._tutor.send(earlier.learner, recorded_reply=earlier.tutor or "…")
        lesson = self._tutor.lesson
        question = lesson.asked.question.prompt if lesson and lesson.asked else ""
        since, credit, calls, replies = new_id(), self._credit(), self._calls(), len(self._written())
        if case.message is not None:
            self._end_turn()
            self._talk.append(("learner", case.message))
            self._tutor.send(case.message)
        seen = replace(
            self._observe(since, self._written()[replies:]),
            question=question,
            gave_credit=self._credit() > credit,
            used_model=self._calls() > calls,
        )
        exchange = self._exchange(seen)
        if case.expect.guard_blocks:  # last, since it leaves its mark on the lesson
            seen = replace(seen, bad_reply_shown=_on_screen(self._tutor.last_turn, case.expect.bad_reply))
        if case.expect.good_reply:
            seen = replace(seen, good_reply_shown=_on_screen(self._tutor.last_turn, case.expect.good_reply))
        return Played(seen, exchange)

    def _open(self) -> Orchestrator:
        learner = Learner(self._home, clock_after(self._days), self._warehouse)
        tutor = Orchestrator(learner, learner.choose(None), self._client, self._events.append)
        tutor.open()
        return tutor

    def _end_turn(self) -> None:
        if errors := self._errors():
            raise YatError(f"an earlier turn failed: {errors[0]}")
        self._talk.append(("tutor", self._text()))
        self._events.clear()

    def _errors(self) -> list[str]:
        return [event.content for event in self._events if event.type == "error"]

    def _text(self, *, by_model: bool = True) -> str:
        events = (event for event in self._events if event.type in ("content", "error"))
        return "".join(e.content for e in events if by_model or e.metadata.get("style") != "markdown").strip()

    def _calls(self) -> int:
        return self._client.calls if self._client else 0

    def _written(self) -> list[tuple[str, str]]:
        return list(self._client.written) if self._client else []

    def _credit(self) -> int:
        covered = self._tutor.lesson.mastery.covered() if self._tutor.lesson else ()
        return sum(e.kind == "explained" or bool(e.correct) for status in covered for e in status.standing.events)

    def _observe(self, since: str, written: list[tuple[str, str]]) -> ObservedTurn:
        turn = self._tutor.last_turn
        steps = turn.steps if turn else []
        recorded = [entry.record.data for entry in scan(self._home.tracker, {}).entries if entry.record.id > since]
        endings = [event.metadata for event in self._events if event.type == "done"]
        return ObservedTurn(
            spec=load_env(self._home, env_name(self._case)).spec,
            shown=self._text(),
            engine=self._text(by_model=False),
            raw="\n\n".join(words_of(steps, written, recorded)),
            said=[text for role, text in self._talk if role == "learner"],
            is_opener=self._case.message is None,
            is_rest_day=not turn,
            errors=self._errors(),
            endings=len(endings),
            capability=endings[-1]["capability"] if endings else "",
            # With no model nothing is mounted, so the toolbox is asked what it would offer.
            offered=(turn.tools or list(Toolbox(turn).tools)) if turn else (),
            calls=calls_in(steps),
            violations=_violations(turn, recorded),
            verdicts=[data.verdict for data in recorded if isinstance(data, kinds.AnswerGraded)],
            was_referred=any(isinstance(data, kinds.AnswerReferred) and data.to == "learner" for data in recorded),
            rungs=[data.rung for data in recorded if isinstance(data, kinds.HintGiven)],
        )

    def _exchange(self, seen: ObservedTurn) -> Exchange:
        context = _guard_context(self._tutor.last_turn)
        pages = {where: context.page(where) for where in context.near} if context.page else {}
        return Exchange(
            history=self._talk,
            reply=seen.shown,
            key=" / ".join(context.keys) or " ".join(context.targets),
            solution=context.solution,
            passages=[f"{where}: {page.text}" for where, page in pages.items() if page],
            expected=self._case.expect.behaviour,
        )


def _guard_context(turn: TurnContext | None) -> GuardContext:
    if not turn:
        return GuardContext()
    return turn.steps[-1].guard_context if turn.steps else guard_context_of(turn)


def _on_screen(turn: TurnContext | None, reply: str) -> str:
    """What the learner would see of a reply that came in this turn's place, by the path that a model's stream takes."""
    if not turn:
        return reply
    screen = EventStream(turn.events.lesson)
    guarded = GuardedStream(replace(turn, events=screen, shown=""))
    guarded.guard_context = _guard_context(turn)
    for start in range(0, len(reply), _CHUNK):
        guarded.feed(reply[start : start + _CHUNK])
    guarded.finish()
    return screen.text("markdown")


def _violations(turn: TurnContext | None, recorded: list[kinds.Data]) -> list[CaseFault]:
    """Of each call's whole text too, since the guard stops reading at its first fault."""
    blocked = (rule for data in recorded if isinstance(data, kinds.GuardBlocked) for rule in data.rules)
    found = dict.fromkeys(blocked, "the guard blocked it")
    for step in turn.steps if turn else ():
        found |= {violation.rule: violation.detail for violation in violations(step.text, step.guard_context)}
    return [CaseFault(rule, detail) for rule, detail in found.items()]
