"""Turns a retro's findings into items for the improvement queue. An item is about the teaching, never the learner."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256

from yat.records.record import Record
from yat.rules.retro.causes import Attempt, Cause
from yat.rules.retro.findings import Retro
from yat.rules.retro.improvement_queue import QueueItem
from yat.rules.retro.report_page import GRADERS, as_text, grouped
from yat.text.tokens import counted

_EVIDENCE = 6  # records to an item, the latest
_STUCK_POINTS = 3  # to an env and a retro, so that a first retro does not flood the queue
_PATTERN = 3  # attempts on this many points and days say more of the teaching than of any one point
_REMEDIES = {"model": "The judge may be too strict or too kind.", "rules": "A key may lack a form."}
_PATTERNS: dict[Cause, str] = {
    "never_had": "A point was missed before its first pass {times}. New points may need a smaller first step.",
    "gave_up": "The answer was asked for in place of an attempt {times}. A hint may need to be offered sooner.",
    "half": "An explanation held only some of its ideas {times}. The tutor could draw out the rest.",
    "confused": "An answer was another point's {times}. The tutor could ask how two such points differ.",
    "helped": "An answer came only with help {times}. The help may give too much, or come too soon.",
}


def improvements(retro: Retro) -> Iterator[QueueItem]:
    """The most pressing first. An item's id names its topic, so the same topic has the same id in every retro."""
    for rule, found in grouped(retro.envs, "blocked").items():
        times = counted(len(found), "time")
        text = f"The guard blocked a reply for {as_text(rule)} {times}. The prompt should prevent that."
        yield _item(f"blocked {rule}", text, found)
    for found in grouped(retro.envs, "unverified").values():
        times = counted(len(found), "time")
        text = f"The judge's reply could not be verified {times}, which left the verdict to the learner."
        yield _item("unverified", text, found)
    for grader, found in grouped(retro.envs, "disputed").items():
        if remedy := _REMEDIES.get(grader):
            text = f"A verdict given by {GRADERS[grader]} was disputed {counted(len(found), 'time')}. {remedy}"
            yield _item(f"disputed {grader}", text, found)
    yield from _patterns([attempt for env in retro.envs for attempt in env.attempts])
    for env in retro.envs:
        for stuck in env.stuck[:_STUCK_POINTS]:
            first = stuck.failures[0]
            text = (
                f"“{as_text(first.title)}” in {as_text(env.stats.env)} has not held in "
                f"{counted(len(stuck.failures), 'attempt')}. It may need another question, or a step before it."
            )
            yield _item(f"stuck {env.stats.env} {first.point}", text, [attempt.record for attempt in stuck.failures])


def _patterns(attempts: Sequence[Attempt]) -> Iterator[QueueItem]:
    by_cause = defaultdict(list)
    for attempt in sorted(attempts, key=lambda attempt: attempt.record.order):
        by_cause[attempt.cause].append(attempt)
    for cause, text in _PATTERNS.items():
        found = by_cause[cause]
        if min(len({a.point for a in found}), len({a.record.day for a in found})) >= _PATTERN:
            yield _item(f"cause {cause}", text.format(times=counted(len(found), "time")), [a.record for a in found])


def _item(topic: str, text: str, evidence: Sequence[Record]) -> QueueItem:
    return QueueItem(sha256(topic.encode()).hexdigest()[:8], text, tuple(record.id for record in evidence[-_EVIDENCE:]))
