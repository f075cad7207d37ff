"""Lists what yat remembers of an env, each item with its evidence: facts, open gaps, a summary, and shared habits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import groupby

from yat.records.kinds import RULES
from yat.rules.mastery.counts import unsuspended
from yat.rules.mastery.mastery_map import MasteryMap, PointStatus
from yat.rules.mastery.practice import Mistake
from yat.rules.memory.facts import Fact
from yat.rules.memory.habits import habits_in
from yat.rules.memory.profile import refused_habits
from yat.rules.progress import Progress
from yat.rules.project import subtasks
from yat.text.tokens import shorten

IN_FORCE = ("active", "open", "kept", "pending")
_LATELY = 4  # points named in a summary
_HINTED = 2  # first moves on a point that has yet to pass its gate
_QUOTE_CHARS = 80


@dataclass(frozen=True)
class MemoryItem:
    id: str
    type: str
    text: str
    status: str
    cites: tuple[str, ...]
    point: str | None = None
    by: str = RULES
    superseded_by: str | None = None

    @property
    def handle(self) -> str:
        return handle_of(self.id)


def handle_of(item: str) -> str:
    """A name that is short enough to type."""
    return sha256(item.encode()).hexdigest()[:6]


def facts_of(mastery: MasteryMap) -> list[MemoryItem]:
    progress = mastery.progress
    items = [item for status in mastery.covered() for item in _mastery(status)]
    mistakes = (*progress.practice.closed_mistakes, *progress.practice.mistakes.values())
    items += [_mistake(mastery, mistake) for mistake in mistakes]
    for state, notes in (("kept", progress.notebook.kept), ("pending", progress.notebook.pending.values())):
        items += [
            MemoryItem(f"note/{n.record}", "note", n.text, state, (n.record,), _point(mastery, n.point)) for n in notes
        ]
    items += [_noted(mastery, fact) for fact in progress.memory.facts.values()]
    return _with_retractions(items, progress)


def mnemonics_of(mastery: MasteryMap) -> list[MemoryItem]:
    items = [_noted(mastery, fact) for fact in mastery.progress.memory.facts.values() if fact.type == "mnemonic"]
    return [item for item in _with_retractions(items, mastery.progress) if item.status == "active"]


def gaps_of(mastery: MasteryMap) -> list[MemoryItem]:
    """The latest first: misses that are open, wrong beliefs that the learner stated, and points that took hints."""
    progress = mastery.progress
    gaps = [
        replace(_mistake(mastery, mistake), text=_missed(mastery.find(mistake.question.point), mistake))
        for mistake in progress.practice.mistakes.values()
    ]
    gaps += [_noted(mastery, fact) for fact in progress.memory.facts.values() if fact.type == "mistake"]
    hinted = defaultdict(list)
    for move in progress.first_moves:
        if move.first == "hint" and (status := mastery.find(move.point)):
            hinted[status.point.id].append(move.record)
    for point, records in hinted.items():
        status = mastery[point]
        if len(records) >= _HINTED and not status.standing.is_explained and not status.mistake:
            text = f"“{status.point.title}” has taken hints {len(records)} times, and is not yet passed unaided."
            gaps.append(MemoryItem(f"gap/{handle_of(point)}", "gap", text, "open", tuple(records), point))
    for name, work in progress.project.subtasks.items():
        if subtasks.is_harder_than_planned(work) and work.status != "completed":
            text = f"The sub-task “{work.title}” has needed help {len(work.calls_for_help)} times."
            gaps.append(MemoryItem(f"gap/{handle_of(f'subtask/{name}')}", "gap", text, "open", work.calls_for_help))
    gaps = [gap for gap in _with_retractions(gaps, progress) if gap.status == "open"]
    gaps = [gap for gap in gaps if not (gap.point and mastery[gap.point].suspended)]
    return sorted(gaps, key=lambda gap: gap.cites[-1], reverse=True)


def subject_of(gap: MemoryItem, mastery: MasteryMap) -> str:
    """What a gap is about, without the words that the rules put round it."""
    if gap.point:
        return mastery[gap.point].point.title
    return gap.text if gap.by != RULES else gap.text.partition("“")[2].partition("”")[0]


def summary_of(env: str, mastery: MasteryMap) -> MemoryItem | None:
    """The env's summary: sentences made by rules, and then a model's if it has written any."""
    progress, statuses = mastery.progress, unsuspended(mastery.covered())
    written = progress.memory.summary
    name = f"summary/{env}/{progress.practice.seq}/{written.record if written else ''}".rstrip("/")
    if f"summary/{env}/{progress.practice.seq}" in progress.memory.withdrawn and not written:
        return None
    passed = [
        (record, status)
        for status in statuses
        if (record := status.standing.rests_on) and f"mastery/{record}" not in progress.memory.withdrawn
    ]
    lately = sorted(passed, key=lambda entry: entry[0])[-_LATELY:]
    parts, cites = [], [record for record, _ in lately]
    if lately:
        recalled = sum(status.standing.state == "recalled" for _, status in passed)
        own = sum(status.standing.self_assessed for _, status in passed)
        counts = [f"{recalled} recalled on a later day"] * bool(recalled) + [f"{own} self-assessed"] * bool(own)
        total = f"Has passed the gate of {len(passed)} point{'s' * (len(passed) > 1)}"
        parts += [total + f" ({', '.join(counts)})" * bool(counts) + "."]
        parts += [f"Lately: {', '.join(f'“{status.point.title}”' for _, status in lately)}."]
    if done := subtasks.completed(progress.project):
        titles = ", ".join(f"“{work.title}”" for work in done[-_LATELY:])
        parts.append(f"Has completed {len(done)} sub-task{'s' * (len(done) > 1)}, lately {titles}.")
        cites += filter(None, (work.yes for work in done[-_LATELY:]))
    last = next((asked for asked in reversed(progress.practice.asked.values()) if asked.answer), None)
    if last and last.answer and last.unit:
        parts.append(f"Last worked on “{last.unit}”.")
        cites.append(last.answer.record)
    if written:
        parts.append(written.text)
        cites += written.cites
    by = written.by if written else RULES
    return MemoryItem(name, "summary", " ".join(parts), "active", tuple(dict.fromkeys(cites)), by=by) if parts else None


def patterns(envs: Mapping[str, Progress], shared: Progress) -> list[MemoryItem]:
    """The habits that hold in two envs or more, in words that name no subject. A refused profile line stays out."""
    items, found = [], habits_in({env: one.first_moves for env, one in envs.items()})
    for habit, group in groupby(found, key=lambda sighting: sighting.habit):
        seen = list(group)
        if len(seen) > 1 and habit.name not in refused_habits(shared.profile):
            cites = tuple(move.record for sighting in seen for move in sighting.moves)
            items.append(MemoryItem(f"pattern/{habit.name}", "pattern", habit.line, "active", cites))
    return _with_retractions(items, shared)


def _mastery(status: PointStatus) -> Iterator[MemoryItem]:
    for event in (event for event in status.standing.events if event.kind in ("explained", "recalled")):
        how = "Passed the gate of" if event.kind == "explained" else "Recalled"
        text = f"{how} “{status.point.title}” on {event.day}" + ", self-assessed" * event.self_assessed + "."
        state = "active" if event.record == status.standing.rests_on else "superseded"
        yield MemoryItem(f"mastery/{event.record}", "mastery", text, state, (event.record,), status.point.id)


def _mistake(mastery: MasteryMap, mistake: Mistake) -> MemoryItem:
    state, point = "closed" if mistake.closed else "open", _point(mastery, mistake.question.point)
    return MemoryItem(
        f"mistake/{mistake.records[0]}", "mistake", mistake.question.prompt, state, mistake.records, point
    )


def _missed(status: PointStatus | None, mistake: Mistake) -> str:
    about = status.point.title if status else shorten(mistake.question.prompt, _QUOTE_CHARS)
    answer = f"answered “{shorten(mistake.answer, _QUOTE_CHARS)}”" if mistake.answer else "asked for the answer"
    return f"“{about}” was missed on {mistake.day}: {answer}."


def _noted(mastery: MasteryMap, fact: Fact) -> MemoryItem:
    status, state = mastery.find(fact.point), "superseded" if fact.superseded_by else "active"
    if fact.type == "mistake" and not fact.superseded_by:  # closed as a miss is, by a pass on a later day
        passes = (e for e in (status.standing.events if status else ()) if e.correct or e.kind == "explained")
        state = "closed" if any(event.day > fact.day for event in passes) else "open"
    point = status.point.id if status else None
    return MemoryItem(fact.id, fact.type, fact.text, state, fact.cites, point, fact.by, fact.superseded_by)


def _point(mastery: MasteryMap, name: str | None) -> str | None:
    status = mastery.find(name)
    return status.point.id if status else None


def _with_retractions(items: Sequence[MemoryItem], progress: Progress) -> list[MemoryItem]:
    return [replace(item, status="retracted") if item.id in progress.memory.withdrawn else item for item in items]
