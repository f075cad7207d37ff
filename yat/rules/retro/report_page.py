"""Writes a retro as a page of Markdown. It speaks of attempts and points, and never of time or of the person."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from yat.records import kinds
from yat.records.record import Record
from yat.rules.retro.causes import CAUSES, Attempt, Cause
from yat.rules.retro.findings import EnvRetro, Retro, StuckPoint
from yat.rules.retro.stats import rows_of
from yat.rules.retro.tutor_findings import TutorFault
from yat.text.cleaning import clean
from yat.text.tokens import counted, shorten

_EXAMPLES = 5  # the latest ones
_QUOTE_CHARS = 160
_MARKUP = str.maketrans({mark: f"\\{mark}" for mark in "\\`*_[]<|~$&"})

_MEANINGS: dict[Cause, str] = {
    "forgot": "These had been passed on an earlier day. Each comes back sooner.",
    "never_had": "These had not been passed before. `/page` shows the passage again.",
    "gave_up": "The answer was shown in place of an attempt. `/hint` gives a smaller step.",
    "half": "Some of the required ideas were there, and some were not.",
    "confused": "The answer belongs to another point. Try saying how the two differ.",
    "slipped": "These had been passed earlier on the same day.",
    "helped": "Right after a hint, a look at the page or a talk with the tutor, so each is asked again.",
}
_JUDGE_FINDINGS = {
    "unverified": "Judgements of the model that could not be verified",
    "unanswered": "Answers that the model could not be reached to judge",
    "disputed": "Verdicts that you disputed",
}
GRADERS = {"rules": "the rules", "model": "the model", "learner": "you"}


def as_text(text: str, limit: int = _QUOTE_CHARS) -> str:
    """One line that shows as it was typed: it makes no link, image, tag, emphasis or table cell."""
    return shorten(clean(text), limit).translate(_MARKUP)


def retro_page(retro: Retro) -> str:
    span = retro.span
    days = f"{span.first_day} to {span.last_day}" if span.first_day != span.last_day else f"{span.last_day}"
    parts = [f"# Retro: {days}"]
    parts += ["This is the history of a simulated learner."] * retro.simulated
    if retro.envs:
        parts += [*_outcomes(retro), *_failures(retro), *_stuck_points(retro), *_guard(retro), *_judge(retro)]
    else:
        parts.append("There is nothing new to look back on.")
    parts += _proposals(retro)
    if retro.envs:
        parts.append("An id names a record: `yat sql \"FROM records WHERE id = 'ID'\"` shows it.")
    return "\n\n".join(parts) + "\n"


def _outcomes(retro: Retro) -> Iterator[str]:
    columns = [rows_of(env.stats) for env in retro.envs]
    rows = [["", *(as_text(env.stats.env) for env in retro.envs)], ["---"] * (1 + len(columns))]
    rows += [[cells[0][0], *(value for _, value in cells)] for cells in zip(*columns, strict=True)]
    yield "## Outcomes"
    yield "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _failures(retro: Retro) -> Iterator[str]:
    by_cause = defaultdict(list)
    for attempt in sorted((a for env in retro.envs for a in env.attempts), key=lambda a: a.record.order):
        if attempt.cause:
            by_cause[attempt.cause].append(attempt)
    yield "## Why attempts failed"
    if not by_cause:
        yield "None did."
    for cause, attempts in sorted(by_cause.items(), key=lambda pair: (pair[0] == "helped", -len(pair[1]))):
        yield f"### {CAUSES[cause]}: {len(attempts)}"
        yield _MEANINGS[cause]
        yield _latest([_failure(retro, attempt) for attempt in attempts])


def _failure(retro: Retro, attempt: Attempt) -> str:
    asked, details = attempt.asked, []
    if attempt.cause == "helped":
        details += [f"hint {asked.rung} was reached"] * bool(asked.rung)
    elif asked.answer:
        details.append(f"you said “{as_text(asked.answer.text)}”")
    if attempt.cause == "confused":
        details.append(f"which answers **{as_text(attempt.mistaken_for)}**")
    elif attempt.cause == "half":
        absent = [idea.about for idea, met in zip(asked.question.ideas, asked.met, strict=False) if not met]
        details.append(f"which leaves out {as_text('; '.join(absent))}")
    elif attempt.cause in ("forgot", "gave_up") and attempt.last_pass:
        details.append(f"last passed on {attempt.last_pass}")
    said = f": {', '.join(details)}" if details else ""
    return f"{attempt.record.day} {_point(retro, attempt)}{said} ({_ids([attempt.record])})"


def _stuck_points(retro: Retro) -> Iterator[str]:
    lines = [f"- {_stuck_point(retro, point)}" for env in retro.envs for point in env.stuck]
    yield "## Stuck points"
    yield "\n".join(lines) or "None."
    if lines:
        yield "`yat mastery why POINT` shows a point's history. What it builds on is often the place to look."


def _stuck_point(retro: Retro, stuck: StuckPoint) -> str:
    failures = stuck.failures
    story = (
        f"missed {counted(len(failures), 'time')} since {failures[0].record.day}, though also passed"
        if stuck.has_passed_since
        else f"no unaided pass in {counted(len(failures), 'attempt')} since {failures[0].record.day}"
    )
    return f"{_point(retro, failures[0])}: {story} ({_ids([attempt.record for attempt in failures])})"


def _guard(retro: Retro) -> Iterator[str]:
    blocked = grouped(retro.envs, "blocked")
    yield "## Guard findings"
    if not blocked:
        yield "No reply was blocked." if retro.model_replies else "No model replied, so there was nothing to guard."
        return
    # The blocked text may hold the key of a question that is still to come, so it is not quoted.
    yield "The guard held these replies of the model back, and you never saw them."
    yield "\n".join(f"- {as_text(rule)}: {len(found)} ({_ids(found)})" for rule, found in blocked.items())


def _judge(retro: Retro) -> Iterator[str]:
    lines = []
    for kind, label in _JUDGE_FINDINGS.items():
        for grader, found in grouped(retro.envs, kind).items():
            given_by = f", given by {GRADERS.get(grader) or as_text(grader)}" * (kind == "disputed")
            lines.append(f"- {label}{given_by}: {len(found)} ({_ids(found)})")
    if not lines:
        lines.append("- No verdict was disputed, and no judgement of a model was set aside.")
    graded = [attempt for env in retro.envs for attempt in env.attempts if attempt.asked.graded]
    if own := [attempt.record for attempt in graded if attempt.is_self_assessed]:
        lines.append(f"- Graded by you: {len(own)} of {len(graded)}, or {len(own) / len(graded):.0%} ({_ids(own)})")
    yield "## Judge findings"
    yield "\n".join(lines)


def grouped(envs: Sequence[EnvRetro], kind: str) -> dict[str, list[Record]]:
    """The records of one kind of finding, by its rule or grader; the commonest first."""
    groups = defaultdict(list)
    findings: list[TutorFault] = [finding for env in envs for finding in env.findings if finding.kind == kind]
    for finding in sorted(findings, key=lambda finding: finding.record.order):
        groups[finding.of].append(finding.record)
    return dict(sorted(groups.items(), key=lambda pair: -len(pair[1])))


def _proposals(retro: Retro) -> Iterator[str]:
    lines = [
        f"- {as_text(record.data.text, 400)} {as_text(record.data.why, 400)} ({_ids([record])})"
        for record in retro.open_proposals
        if isinstance(record.data, kinds.ProfileProposed)
    ]
    if lines:
        yield "## Proposed for your profile"
        yield "Nothing is saved until you accept it. Decide with `yat profile`."
        yield "\n".join(lines)


def _point(retro: Retro, attempt: Attempt) -> str:
    return f"**{as_text(attempt.title)}**" + f" in {as_text(attempt.record.env or '')}" * (len(retro.envs) > 1)


def _latest(lines: Sequence[str]) -> str:
    earlier = len(lines) - _EXAMPLES
    shown = [*reversed(lines[-_EXAMPLES:]), *[f"and {earlier} earlier"] * (earlier > 0)]
    return "\n".join(f"- {line}" for line in shown)


def _ids(records: Sequence[Record]) -> str:
    return "latest: " * (len(records) > _EXAMPLES) + ", ".join(f"`{record.id}`" for record in records[-_EXAMPLES:])
