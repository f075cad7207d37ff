"""What `yat trace` shows: a lesson's turns, and all that one of them was given."""

from itertools import groupby
from pathlib import Path
from typing import Any

from yat.errors import YatError
from yat.records import kinds
from yat.records.record import Record
from yat.records.scan import scan
from yat.rules.guard.key_masking import map_texts, masked
from yat.study.lesson import Lesson
from yat.study.quality.traces import TracedTurn, read_trace, stand_in
from yat.warehouse.unpublished_records import read_tail, records_with

Report = dict[str, Any]
_OUTCOMES = (kinds.TutorSaid, kinds.GuardBlocked, kinds.ReplyJudged, kinds.ReplyRated, kinds.CommandRun)


def lessons(paths: list[Path]) -> list[Report]:
    traced = ((path, list(read_trace(path))) for path in paths)
    return [
        {"lesson": path.stem, "env": path.parent.name, "day": parts[0].day, "turns": parts[-1].turn + 1}
        for path, parts in traced
        if parts
    ]


def turns(now: Lesson, path: Path) -> list[Report]:
    """A report on each turn of a trace. `now` is the env as it stands, whose sealed keys are masked."""
    tracker = now.learner.home.tracker
    records = [entry.record for entry in scan(tracker, {}, f"lesson-{path.stem}").entries]
    with now.learner.warehouse.read() as connection:  # a nightly run's verdicts are in a file of its own
        verdicts = records_with(connection, read_tail(connection, tracker), "kind", [kinds.ReplyJudged.kind])
    records += [verdict for verdict in verdicts if not verdict.lesson]
    found = [_turn(path, list(parts), records) for _, parts in groupby(read_trace(path), lambda part: part.turn)]
    told = now.briefing.told_enrolment
    whole = map_texts(found, lambda text: text.replace(stand_in(told), told)) if told else found
    last = now.progress.practice.last_question()
    comes_back = last.question.secrets if last and not last.is_settled else ()  # it was left open
    return [_sealed(turn, [*now.sealed(), *comes_back]) for turn in whole]


def turn(now: Lesson, path: Path, number: int) -> Report:
    found = turns(now, path)
    if wanted := next((one for one in found if one["turn"] == number), None):
        return wanted
    raise YatError(f"That lesson has no turn {number}. `yat trace {path.stem}` lists its turns.")


def _turn(path: Path, parts: list[TracedTurn], records: list[Record]) -> Report:
    said = [record for record in records if record.id in {part.said for part in parts}]
    reached, outcomes = {record.id for record in said}, []
    for record in records:
        is_openers = not said and isinstance(record.data, kinds.TutorSaid) and not record.cites and not reached
        if isinstance(record.data, _OUTCOMES) and (is_openers or reached.intersection(record.cites)):
            reached.add(record.id)
            outcomes.append({"kind": record.kind, "record_id": record.id, **record.data.model_dump(mode="json")})
    return {
        "lesson": path.stem,
        "env": path.parent.name,
        **parts[-1].model_dump(include={"turn", "day", "capability", "context", "steps"}),
        "messages": [record.data.text for record in said if isinstance(record.data, kinds.LearnerSaid)],
        "calls": [call.model_dump(exclude={"kept"}) for part in parts for call in part.calls],
        "outcomes": outcomes,
    }


def _sealed(turn: Report, keys: list[str]) -> Report:
    hidden = {name: masked(turn[name], keys) for name in ("context", "calls", "outcomes")}
    return turn | hidden | {"masked": any(turn[name] != value for name, value in hidden.items())}
