"""Works out which records a retro covers, and gathers its figures, stuck points and findings.

A retro covers the records between the retro of an earlier day and itself. So a lesson that follows a retro on the
same day is in the next one, and no record is in two.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import takewhile

from yat.home.env.point_map import PointMap
from yat.records import kinds
from yat.records.record import Record
from yat.rules.guard.key_masking import GAP, mask
from yat.rules.mastery.hidden_keys import hidden_terms
from yat.rules.retro.causes import Attempt, EnvHistory, history_of
from yat.rules.retro.stats import EnvStats, stats_of
from yat.rules.retro.tutor_findings import TutorFault, findings_in

Order = tuple[datetime, str]

STUCK_DAYS = 2  # with a failure and no unaided pass since: one bad day is not being stuck
SLIPPING_MISSES = 3  # in all, on different days, with passes between them
_IN_VIEW = timedelta(days=7)  # a report is still read when that week's reviews are due


@dataclass(frozen=True)
class RetroPeriod:
    first_day: date
    last_day: date
    after: Order | None
    until: Order

    def holds(self, record: Record) -> bool:
        return (self.after is None or record.order > self.after) and record.order <= self.until


@dataclass(frozen=True)
class StuckPoint:
    failures: Sequence[Attempt]  # oldest first
    has_passed_since: bool  # since the first of them


@dataclass(frozen=True)
class EnvRetro:
    stats: EnvStats
    attempts: Sequence[Attempt]
    stuck: Sequence[StuckPoint]
    findings: Sequence[TutorFault]


@dataclass(frozen=True)
class Retro:
    span: RetroPeriod
    envs: Sequence[EnvRetro]
    model_replies: int
    open_proposals: Sequence[Record]
    records: Mapping[str, Record]  # by id, for the evidence
    simulated: bool


def spans_held(records: Sequence[Record]) -> list[RetroPeriod]:
    """One for each day that had a retro. `records` are sorted, here and below."""
    latest = {r.data.last_day: (r.data, r.order) for r in records if isinstance(r.data, kinds.RetroHeld)}
    spans: list[RetroPeriod] = []
    for held, order in sorted(latest.values(), key=lambda pair: pair[1]):
        spans.append(RetroPeriod(held.first_day, held.last_day, spans[-1].until if spans else None, order))
    return spans


def span_due(records: Sequence[Record], today: date, now: Order) -> RetroPeriod | None:
    """The period that a retro held now would cover. None if today has had one, and nothing has happened since."""
    spans = spans_held(records)
    if spans and spans[-1].last_day >= today:
        since = RetroPeriod(today, today, spans[-1].until, now)
        if spans[-1].last_day > today or not any(_is_news(record) and since.holds(record) for record in records):
            return None
        spans.pop()
    first_day = spans[-1].last_day + timedelta(1) if spans else today
    span = RetroPeriod(first_day, today, spans[-1].until if spans else None, now)
    days = (record.day for record in records if _is_news(record) and span.holds(record))
    return RetroPeriod(min(first_day, min(days, default=first_day)), today, span.after, now)


def _is_news(record: Record) -> bool:
    return bool(record.lesson) or isinstance(record.data, kinds.ProfileProposed | kinds.ProfileDecided)


def look_back(records: Sequence[Record], maps: Mapping[str, PointMap], span: RetroPeriod) -> Retro:
    past = [record for record in records if record.order <= span.until]
    within = [record for record in past if span.holds(record)]
    counted = {record.id for record in within}
    envs = [
        _of_env(history_of(env, [r for r in past if r.env == env], maps.get(env) or PointMap()), counted, span.last_day)
        for env in sorted({record.env for record in within if record.env and record.lesson})
    ]
    decided = {cited for record in past if isinstance(record.data, kinds.ProfileDecided) for cited in record.cites}
    return Retro(
        span=span,
        envs=envs,
        model_replies=sum(isinstance(r.data, kinds.TutorSaid) and bool(r.data.model) for r in within),
        open_proposals=[r for r in past if isinstance(r.data, kinds.ProfileProposed) and r.id not in decided],
        records={record.id: record for record in past},
        simulated=any(isinstance(record.data, kinds.Simulated) for record in past),
    )


def _of_env(history: EnvHistory, counted: set[str], day: date) -> EnvRetro:
    history = _without_keys(history, day)
    # A verdict belongs to the retro in which it was disputed.
    noted = counted | {
        c for r in history.records if r.id in counted and r.kind == kinds.Retracted.kind for c in r.cites
    }
    stuck = [point for point in _stuck(history) if point.failures[-1].record.id in counted]
    return EnvRetro(
        stats=stats_of(history, counted),
        attempts=[attempt for attempt in history.attempts if attempt.record.id in counted],
        stuck=sorted(stuck, key=lambda point: (point.has_passed_since, -len(point.failures))),
        findings=[finding for finding in findings_in(history.records) if finding.record.id in noted],
    )


def _without_keys(history: EnvHistory, day: date) -> EnvHistory:
    """A term that is still to be recalled goes by its question, and no quoted answer holds it."""
    hidden = hidden_terms(history.mastery, day + _IN_VIEW)
    # One that was given for another question stands beside no clue of its own, so only today's are kept back.
    titles = {history.mastery[point].point.title for point in hidden_terms(history.mastery, day)}
    attempts = []
    for attempt in history.attempts:
        asked, question = attempt.asked, attempt.asked.question
        if asked.answer and attempt.cause:
            keys = [key for key in question.keys if key.strip()]
            said = GAP if attempt.mistaken_for in titles else mask(asked.answer.text, keys)
            asked = asked._replace(answer=asked.answer._replace(text=said))
        is_key = attempt.point in hidden or (not history.mastery.find(attempt.point) and question.keys)
        title = _clue(history, attempt) if is_key else attempt.title
        other = "another term" if attempt.mistaken_for in titles else attempt.mistaken_for
        attempts.append(replace(attempt, title=title, asked=asked, mistaken_for=other))
    return replace(history, attempts=attempts)


def _clue(history: EnvHistory, attempt: Attempt) -> str:
    """The clue that stands for a hidden term. It is from the point's own question, since a choice names the term."""
    status = history.mastery.find(attempt.point)
    prompt = status.point.questions[0].ask if status else attempt.asked.question.prompt
    return prompt.rpartition("\n")[2] if prompt.endswith("”") else prompt


def _stuck(history: EnvHistory) -> Iterator[StuckPoint]:
    by_point = defaultdict(list)
    for attempt in history.attempts:
        by_point[attempt.point].append(attempt)
    for point, attempts in by_point.items():
        if (status := history.mastery.find(point)) and status.suspended:
            continue
        unbroken = list(takewhile(lambda attempt: attempt.cause, reversed(attempts)))[::-1]
        misses = [attempt for attempt in attempts if attempt.is_miss]
        if _days(unbroken) >= STUCK_DAYS:
            yield StuckPoint(unbroken, has_passed_since=False)
        elif _days(misses) >= SLIPPING_MISSES:
            yield StuckPoint(misses, has_passed_since=True)


def _days(attempts: Sequence[Attempt]) -> int:
    return len({attempt.record.day for attempt in attempts})
