"""Folds the facts about a learner: their explanations, what they worked out, and their mnemonics.

Rules note what they can recognise. A model's notes come in as records, and merge or supersede in the same way.
"""

import re
from datetime import date
from functools import lru_cache

from yat.records import kinds
from yat.records.kinds import Frozen
from yat.records.record import Record
from yat.rules.forms.catalogue import form_of
from yat.rules.grading.negation import contradicts
from yat.rules.lessons import Lessons
from yat.rules.mastery.practice import Practice
from yat.rules.messages.intent import asks_about_profile, stated_preference
from yat.rules.progress_part import ProgressPart
from yat.text.patterns import regex
from yat.text.tokens import content_terms, words

UNREAD_LESSONS = 30  # kept for a model to read; one that is set up after years is not paid for them all
_TELLING_WORDS = 5  # a shorter message is an answer, which the verdict already accounts for
_ALIKE = 0.75  # of two texts' content words
_MNEMONIC = regex(
    r"^/mnemonic\s+"
    r"|^(?=.*\b(?:my mnemonic|mnemonic:|I(?:'ll| will)? remember (?:it|this|that|them|\w+) (?:as|by|with)\b"
    r"|to remember (?:it|this|that)\b|Eselsbrücke))",
    re.IGNORECASE,
)
_REALISED = regex(
    r"\b(?:I(?: just| now|'ve| have)? reali[sz]ed?|now I (?:see|get|understand)"
    r"|I (?:now|finally) (?:see|get|understand)) (?:that|why|how)\b",
    re.IGNORECASE,
)

KINDS = (
    kinds.LearnerSaid,
    kinds.AnswerGraded,
    kinds.CorrectionWritten,
    kinds.Retold,
    kinds.FactNoted,
    kinds.SummaryWritten,
    kinds.LessonDigested,
    kinds.MemoryRetracted,
)


class Fact(Frozen):
    id: str
    type: kinds.NotedType
    text: str
    point: str | None
    cites: tuple[str, ...]  # the learner's own records
    day: date
    by: str = kinds.RULES
    superseded_by: str | None = None


class Summary(Frozen):
    record: str
    text: str
    by: str
    cites: tuple[str, ...]


class Memory(ProgressPart):
    facts: dict[str, Fact] = {}
    summary: Summary | None = None  # a model's
    withdrawn: dict[str, str] = {}  # a memory item to the record that retracts it
    unread: dict[str, tuple[str, ...]] = {}  # by `lesson_or_day`, the lessons that no model has read for memory


def apply(memory: Memory, record: Record, practice: Practice, history: Lessons) -> None:
    match record.data:
        case kinds.LearnerSaid(text=text, sent=True) if record.actor == "learner":
            _take_message(memory, record, text, practice, history)
        case kinds.AnswerGraded() if record.cites and (asked := practice.asked.get(record.cites[0])):
            if (
                asked.earned_by == record.id
                and asked.answer
                and form_of(asked.question).is_worth_keeping(asked.answer.text)
            ):
                _note(memory, record, "concept", asked.answer.text, asked.question.point, (asked.answer.record,))
        case kinds.CorrectionWritten(text=text):
            point = next((m.question.point for m in practice.mistakes.values() if record.id in m.records), None)
            _note(memory, record, _announced_type(text) or "learning", text, point, (record.id,))
        case kinds.Retold(text=text):
            _note(memory, record, _announced_type(text) or "learning", text, None, (record.id,))
        case kinds.FactNoted() as noted if record.cites:
            fact = _fact(record, noted.type, noted.text, noted.point, record.cites).model_copy(update={"by": noted.by})
            _keep(memory, fact, noted.same_as, noted.supersedes)
        case kinds.SummaryWritten(text=text, by=by):
            memory.summary = Summary(record=record.id, text=text, by=by, cites=record.cites)
        case kinds.LessonDigested(lessons=lessons):
            left = {lesson_id: set(some).difference(lessons) for lesson_id, some in memory.unread.items()}
            memory.unread = {lesson_id: tuple(sorted(some)) for lesson_id, some in left.items() if some}
        case kinds.MemoryRetracted(item=item):
            memory.withdrawn[item] = record.id
            # A model's summary may repeat what was taken back, and the next lesson brings a new one.
            memory.summary = None


def is_telling(text: str) -> bool:
    """Whether a message says enough to be evidence for memory. A preference is none: the profile has it."""
    is_long = not text.startswith("/") and len(words(text)) >= _TELLING_WORDS
    return is_long and not stated_preference(text, None) and not asks_about_profile(text)


def is_taken_back(record: str, text: str, memory: Memory) -> bool:
    """Whether this message is the evidence of a retracted fact, or the same words again."""
    facts = (fact for name in memory.withdrawn if (fact := memory.facts.get(name)))
    return any(record in fact.cites or is_alike(fact.text, text) for fact in facts)


def is_alike(one: str, other: str) -> bool:
    first, second = _terms_of(one), _terms_of(other)
    shared = len(first & second)
    return shared >= _ALIKE * (len(first) + len(second) - shared) > 0 and (one == other or not contradicts(one, other))


@lru_cache(maxsize=20_000)  # each new fact is held against the standing ones
def _terms_of(text: str) -> set[str]:
    return set(content_terms(text))


def _take_message(memory: Memory, record: Record, text: str, practice: Practice, history: Lessons) -> None:
    telling = is_telling(text)
    if telling and record.lesson:
        lesson_id = history.lesson_or_day(record.lesson, record.day)
        lessons = tuple(sorted({*memory.unread.pop(lesson_id, ()), record.lesson}))
        memory.unread = dict([*memory.unread.items(), (lesson_id, lessons)][-UNREAD_LESSONS:])
    if (telling or text.lower().startswith("/mnemonic")) and (kind := _announced_type(text)):
        last = practice.last_question()
        _note(memory, record, kind, _MNEMONIC.sub("", text, 1), last.question.point if last else None, (record.id,))


def _announced_type(text: str) -> kinds.NotedType | None:
    text = text[:600].replace("’", "'")
    return "mnemonic" if _MNEMONIC.match(text) else "learning" if _REALISED.search(text) else None


def _fact(record: Record, kind: kinds.NotedType, text: str, point: str | None, cites: tuple[str, ...]) -> Fact:
    return Fact(id=f"{kind}/{record.id}", type=kind, text=text, point=point, cites=cites, day=record.day)


def _note(
    memory: Memory, record: Record, kind: kinds.NotedType, text: str, point: str | None, cites: tuple[str, ...]
) -> None:
    """The learner's latest explanation or correction of a point stands for the earlier ones."""
    replaces = point and not isinstance(record.data, kinds.LearnerSaid) and kind != "mnemonic"
    earlier = [f.id for f in _in_force(memory, kind) if f.point == point and f.by == kinds.RULES] if replaces else []
    _keep(memory, _fact(record, kind, text, point, cites), None, earlier[-1] if earlier else None)


def _keep(memory: Memory, fact: Fact, same_as: str | None, supersedes: str | None) -> None:
    in_force = _in_force(memory, fact.type)
    twins = (
        old for old in in_force if old.id == same_as or (old.point == fact.point and is_alike(old.text, fact.text))
    )
    if twin := next(twins, None):
        fact = twin.model_copy(update={"cites": tuple(dict.fromkeys(twin.cites + fact.cites)), "day": fact.day})
    memory.facts[fact.id] = fact
    if (old := memory.facts.get(supersedes or "")) and old.id != fact.id and not old.superseded_by:
        memory.facts[old.id] = old.model_copy(update={"superseded_by": fact.id})


def _in_force(memory: Memory, kind: kinds.NotedType) -> list[Fact]:
    facts = memory.facts.values()
    return [fact for fact in facts if fact.type == kind and not fact.superseded_by and fact.id not in memory.withdrawn]
