"""Proposes profile lines at a retro, from the habits that rules see and from a model. The learner decides on each."""

import json
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from pydantic import Field

from yat.home.harness.prompts import harness_files, harness_text
from yat.home.settings import load_settings
from yat.model.refusals import Temporary
from yat.model.request import ModelError, Unusable
from yat.pipeline.run_ledger import Run
from yat.records import kinds
from yat.records.kinds import Frozen
from yat.records.record import Record
from yat.rules.fold import apply, retracted_ids
from yat.rules.grading.own_words import is_quoted
from yat.rules.memory import profile
from yat.rules.memory.facts import is_taken_back, is_telling
from yat.rules.memory.habits import FirstMove, habits_behind, habits_in
from yat.rules.memory.profile import CandidateLine
from yat.study.learner import Learner
from yat.study.model_calls.client import open_model
from yat.study.model_calls.retry_limit import gives_up
from yat.study.model_calls.structured import structured
from yat.study.study import Study
from yat.text.tokens import counted, shorten
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import records_of
from yat.warehouse.unpublished_records import SHARED

_MESSAGES, _FACTS, _CHARS = 60, 30, 400  # of the latest evidence, for a model to read


class Support(Frozen):
    number: int
    quote: str


class Offered(Frozen):
    text: str = Field(min_length=1)
    evidence: list[Support]


class Offer(Frozen):
    lines: list[Offered] = Field(max_length=3)


class Vetted(Frozen):
    supported: bool
    about_learning: bool
    free_of_labels: bool
    new: bool
    within_guardrails: bool


class _Evidence(NamedTuple):
    """A message, or an evidence node with its records."""

    text: str
    lesson_ids: dict[str, str]
    fact: str | None = None


def propose_profile(run: Run) -> Temporary | None:
    """Records each new proposed line. A model's failure is a warning, and is returned too if it may pass."""
    learner = Learner(run.home, run.clock, Warehouse(run.home.warehouse))
    shared, before = learner.state.shared, len(learner.state.shared.profile.lines)
    dropped = _dropped_preferences(records_of(run.home, learner.warehouse, SHARED))

    def propose(candidate: CandidateLine, why: str, by: str) -> None:
        if not profile.objection(candidate, shared.profile, dropped):
            line = kinds.ProfileProposed(
                text=candidate.text, why=why, by=by, habits=candidate.habits, facts=candidate.facts
            )
            apply(shared, run.journal.append(line, cites=sorted(candidate.lesson_ids)))

    for candidate, why in _by_rules(learner):
        propose(candidate, why, kinds.RULES)
    client, outage = open_model(learner, load_settings(run.home), run.report.warnings), None
    if client and learner.envs:
        study = Study(learner, learner.envs[0], client)
        try:
            for candidate in _by_model(study, dropped):
                lessons = counted(len(set(candidate.lesson_ids.values())), "lesson")
                propose(candidate, f"{client.name} saw it in your words from {lessons}.", kinds.MODEL + client.name)
        except ModelError as error:
            study.notices.append(f"The model proposed no profile line. {error}")
            outage = error if isinstance(error, Temporary) else None
        run.report.warnings += study.notices
    new = len(shared.profile.lines) - before
    outcome = f"{counted(new, 'line')} proposed; `yat profile` shows it" if new else "nothing new to propose"
    run.report.summary.append(f"profile: {outcome}")
    return outage


def _dropped_preferences(shared: Sequence[Record]) -> list[str]:
    retracted = retracted_ids(shared)
    return [r.data.text for r in shared if isinstance(r.data, kinds.PreferenceStated) and r.id in retracted]


def _by_rules(learner: Learner) -> Iterator[tuple[CandidateLine, str]]:
    for habit, group in groupby(habits_in(_moves(learner)), key=lambda sighting: sighting.habit):
        seen = list(group)
        lesson_ids = {move.record: move.lesson_id for sighting in seen for move in sighting.moves}
        questions = f"{sum(s.chances for s in seen)} {'explanations' if habit.explanations_only else 'questions'}"
        lessons = counted(len(set(lesson_ids.values())), "lesson")
        why = f"You {habit.what} before trying on {len(lesson_ids)} of your last {questions}, in {lessons}."
        yield CandidateLine(habit.line, lesson_ids, habits=(habit.name,)), why


def _by_model(study: Study, dropped: Sequence[str]) -> Iterator[CandidateLine]:
    shared, pieces = study.shared, dict(enumerate(_evidence(study.learner), start=1))
    lesson_ids = sorted({lesson for piece in pieces.values() for lesson in piece.lesson_ids.values()})
    lessons = {lesson: number for number, lesson in enumerate(lesson_ids)}
    # Keyed by the latest evidence, so that neither a decision nor a week with no lesson is paid for.
    key = sha256(json.dumps(max((max(p.lesson_ids) for p in pieces.values()), default="")).encode()).hexdigest()
    if len(lessons) < 2 or key in shared.model_calls.replies:
        return
    spent = {record for line in profile.refused(shared.profile) for record in line.cites}
    pieces = {number: piece for number, piece in pieces.items() if spent.isdisjoint(piece.lesson_ids)}
    earlier = [
        *(line.proposal.text for line in shared.profile.lines.values()),
        *shared.profile.preferences.values(),
        *dropped,
    ]
    shown = [
        {"number": n, "lessons": sorted({lessons[s] + 1 for s in p.lesson_ids.values()}), "text": p.text}
        for n, p in pieces.items()
    ]
    try:
        offer = structured(study, "profile", {"earlier_lines": earlier, "evidence": shown}, Offer, lambda reply: None)
        yield from _vetted(study, offer, pieces, earlier, dropped)
    except ModelError as error:
        if not gives_up(study, error, key, shared=True):
            raise
        study.notices.append(f"The model proposed no profile line. {error}")
    study.record(kinds.ModelAnswered(purpose="profile", key=key, text=""), shared=True)


def _vetted(
    study: Study, offer: Offer, pieces: dict[int, _Evidence], earlier: Sequence[str], dropped: Sequence[str]
) -> Iterator[CandidateLine]:
    for line in offer.lines:
        cited = [
            pieces[s.number] for s in line.evidence if s.number in pieces and is_quoted(s.quote, pieces[s.number].text)
        ]
        lesson_ids = {record: lesson_id for piece in cited for record, lesson_id in piece.lesson_ids.items()}
        facts = tuple(piece.fact for piece in cited if piece.fact)
        text = " ".join(line.text.split())
        candidate = CandidateLine(text, lesson_ids, facts, habits_behind(set(lesson_ids), _moves(study.learner)))
        if not profile.objection(candidate, study.shared.profile, dropped) and _passes(study, text, cited, earlier):
            yield candidate


def _passes(study: Study, text: str, cited: Sequence[_Evidence], earlier: Sequence[str]) -> bool:
    """A second reading, which sees only the line's own evidence. It can refuse a line, and never waive a rule."""
    task = {
        "line": text,
        "evidence": [piece.text for piece in cited],
        "earlier_lines": earlier,
        "guardrails": [harness_text(file) for file in harness_files("guardrails")],
    }
    try:
        return all(structured(study, "profile-vet", task, Vetted, lambda reply: None).model_dump().values())
    except Unusable as error:
        study.notices.append(f"A profile line that the model offered could not be vetted, and is left out. {error}")
        return False


def _evidence(learner: Learner) -> list[_Evidence]:
    """The learner's own words, and never what a model made of them."""
    messages, nodes = list[_Evidence](), list[_Evidence]()
    for env in learner.envs:
        records, progress = records_of(learner.home, learner.warehouse, env.name), learner.state.envs[env.name]
        opened = {record.lesson for record in records if isinstance(record.data, kinds.LessonOpened)}
        own = {r.id: r for r in records if r.actor == "learner" and r.lesson and hasattr(r.data, "text")}
        lesson_id = {name: str(r.lesson if r.lesson in opened else r.day) for name, r in own.items()}
        words = {name: shorten(str(getattr(r.data, "text", "")), _CHARS) for name, r in own.items()}
        for name, record in own.items():
            is_message = isinstance(record.data, kinds.LearnerSaid) and is_telling(words[name])
            if is_message and not is_taken_back(name, words[name], progress.memory):
                messages.append(_Evidence(words[name], {name: lesson_id[name]}))
        for fact in progress.memory.facts.values():
            cites = [name for name in fact.cites if name in own][-3:]
            if len(cites) > 1 and not fact.superseded_by and fact.id not in progress.memory.withdrawn:
                quoted = "\n".join(words[name] for name in cites)
                nodes.append(_Evidence(quoted, {name: lesson_id[name] for name in cites}, fact.id))
    messages, nodes = (sorted(some, key=lambda piece: max(piece.lesson_ids)) for some in (messages, nodes))
    return messages[-_MESSAGES:] + nodes[-_FACTS:]


def _moves(learner: Learner) -> dict[str, list[FirstMove]]:
    return {env: progress.first_moves for env, progress in learner.state.envs.items()}
