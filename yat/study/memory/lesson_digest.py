"""Has a model read a lesson for facts and a summary. A fact is kept only if its quote is in the learner's words."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from yat.model.request import Deferred, ModelError, is_general
from yat.records import kinds
from yat.records.record import Record
from yat.rules.fold import retracted_ids
from yat.rules.forms.catalogue import form_of
from yat.rules.grading.own_words import is_copied, is_quoted
from yat.rules.mastery.question_bank import identity
from yat.rules.memory import items
from yat.rules.memory.facts import Fact, is_taken_back, is_telling
from yat.rules.memory.profile import unkindness
from yat.study.memory.evidence import lessons_records
from yat.study.model_calls.retry_limit import gives_up
from yat.study.model_calls.structured import structured
from yat.study.study import Study
from yat.text.tokens import content_terms, shorten

CLOSING_PATIENCE = 20.0  # seconds of silence that a learner who is leaving will wait
_KNOWN, _MESSAGES, _MESSAGE_CHARS = 30, 60, 1200
_FAILURES = 2  # in a row, after which the other lessons wait for another night


class Found(kinds.Frozen):
    type: kinds.NotedType
    text: str = Field(min_length=1, max_length=300)
    message: int
    quote: str
    same_as: str | None = None
    supersedes: str | None = None


class Digest(kinds.Frozen):
    facts: list[Found] = Field(max_length=12)
    summary: str = Field(default="", max_length=500)


class _Said(NamedTuple):
    record: Record
    text: str
    question: kinds.Question | None
    verdict: str | None


def digest_unread(study: Study) -> list[int]:
    """The number of facts from each lesson that it read. One that the model was not there for stays unread."""
    counts, failures = [], 0
    for lessons in list(study.progress.memory.unread.values()) if study.client else ():
        try:
            counts.append(digest(study, lessons))
            failures = 0
        except Deferred:
            continue
        except ModelError as error:
            if gives_up(study, error, identity(*lessons)):
                study.notices.append(f"A lesson in {study.env.name} was passed over for memory. {error}")
                study.record(kinds.LessonDigested(lessons=lessons))
                continue
            study.notices.append(f"A lesson in {study.env.name} was not read for memory, and waits. {error}")
            if (failures := failures + is_general(error)) == _FAILURES:
                break
    return counts


def digest(study: Study, lessons: Sequence[str], patience: float | None = None) -> int:
    assert study.client
    by, records = kinds.MODEL + study.client.name, lessons_records(study.learner, lessons)
    valid = [one for one in _own_words(records) if not is_taken_back(one.record.id, one.text, study.progress.memory)]
    said, noted = valid[-_MESSAGES:], 0
    if said:
        known = _known(study, said)
        task = {
            "known": [{"name": n, "type": fact.type, "text": shorten(fact.text, 300)} for n, fact in known.items()],
            "gaps": [gap.text for gap in items.gaps_of(study.mastery)[:8]],
            "messages": [_shown(number, one) for number, one in enumerate(said, start=1)],
        }

        def fault_in(reply: Digest) -> str | None:
            faults = list(filter(None, (_fault(found, said, known) for found in reply.facts)))
            return faults[0] if len(faults) > len(reply.facts) / 2 else None

        reply = structured(study, "memory", task, Digest, fault_in, patience, identity=said[-1].record.id)
        noted = sum(_note(study, found, said, known, by) for found in reply.facts if not _fault(found, said, known))
        if reply.summary.strip() and not unkindness(reply.summary):
            shown = [*(fact.cites[-1] for fact in known.values()), *(one.record.id for one in said)]
            shown += (gap.cites[-1] for gap in items.gaps_of(study.mastery)[:8])
            study.record(kinds.SummaryWritten(text=" ".join(reply.summary.split()), by=by), dict.fromkeys(shown))
    study.record(kinds.LessonDigested(lessons=tuple(lessons)), [one.record.id for one in said[-1:]])
    return noted


def _own_words(records: Sequence[Record]) -> list[_Said]:
    """The learner's messages, without commands, bare answers, or words copied from the tutor or a source."""
    retracted = retracted_ids(records)
    valid = [record for record in records if record.id not in retracted]
    questions = {r.id: r.data.question for r in valid if isinstance(r.data, kinds.QuestionAsked)}
    verdicts = {r.cites[-1]: r.data.verdict for r in valid if isinstance(r.data, kinds.AnswerGraded) and r.cites}
    said, others, in_hand = [], list[str](), None
    for record in valid:
        match record.data:
            case kinds.QuestionAsked(question=question):
                others += [question.evidence, *form_of(question).targets()]
                in_hand = question
            case kinds.TutorSaid(text=text, model=model) if model:
                others.append(text)
            case kinds.LearnerSaid(text=text, sent=True) if is_telling(text) and not is_copied(text, others):
                asked = questions.get(record.cites[0]) if record.cites else None
                said.append(_Said(record, text[:_MESSAGE_CHARS], asked or in_hand, verdicts.get(record.id)))
    return said


def _known(study: Study, said: Sequence[_Said]) -> dict[str, Fact]:
    """The facts to show the model: those on this lesson's points, and the latest of the rest."""
    memory, points = study.progress.memory, {one.question.point for one in said if one.question}
    in_force = [fact for fact in memory.facts.values() if not fact.superseded_by and fact.id not in memory.withdrawn]
    chosen = sorted(in_force, key=lambda fact: fact.point in points)[-_KNOWN:]
    return {items.handle_of(fact.id): fact for fact in chosen}  # a batch's reply may come when the list has moved


def _shown(number: int, said: _Said) -> dict[str, object]:
    question = shorten(said.question.prompt, 300) if said.question else None
    return {"number": number, "question": question, "verdict": said.verdict, "learner": said.text}


def _fault(found: Found, said: Sequence[_Said], known: dict[str, Fact]) -> str | None:
    if not 1 <= found.message <= len(said) or not is_quoted(found.quote, said[found.message - 1].text):
        return f"“{shorten(found.quote, 60)}” is not in message {found.message}"
    source = said[found.message - 1]
    if set(content_terms(found.text)).isdisjoint(content_terms(source.text)):
        return f"“{shorten(found.text, 60)}” has nothing of message {found.message} in it"
    if source.verdict == ("correct" if found.type == "mistake" else "wrong") and found.type != "mnemonic":
        return f"message {found.message} was graded {source.verdict}, so it shows no {found.type}"
    if any(name and name not in known for name in (found.same_as, found.supersedes)):
        return "same_as and supersedes take the name of a known fact"
    return unkindness(found.text)


def _note(study: Study, found: Found, said: Sequence[_Said], known: dict[str, Fact], by: str) -> bool:
    source = said[found.message - 1]
    if is_taken_back(source.record.id, found.text, study.progress.memory):
        return False
    # Rules may have kept this very message, in the learner's own wording.
    kept = next((f for f in known.values() if f.type == found.type and source.record.id in f.cites), None)
    same = known.get(found.same_as or "") or (kept if kept and kept.by == kinds.RULES else None)
    old = known.get(found.supersedes or "")
    noted = kinds.FactNoted(
        type=found.type,
        text=" ".join(found.text.split()),
        quote=found.quote,
        by=by,
        point=source.question.point if source.question else None,
        same_as=same.id if same else None,
        supersedes=old.id if old and old.cites[0] < source.record.id else None,
    )
    study.record(noted, [source.record.id])
    return True
