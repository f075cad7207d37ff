"""The part of the fold that keeps what a learner has said and may want again: explanations, lessons and mnemonics.

Rules note what they can recognise. A model's notes come in as records, and merge or supersede in the same way.
"""

import re
from functools import lru_cache

from yat.records import kinds
from yat.records.record import Record
from yat.rules.grading.negation import denials, reversals
from yat.rules.grading.numbers import plain
from yat.rules.messages.intent import asks_about_profile, stated_preference
from yat.rules.progress import Fact, Progress, Summary
from yat.text.tokens import content_terms, words

UNREAD_LESSONS = 30  # kept for a model to read; one that is set up after years is not paid for them all
_TELLING_WORDS = 5  # a shorter message is an answer, which the verdict already accounts for
_ALIKE = 0.75  # of two texts' content words
_MNEMONIC = re.compile(
    r"^/mnemonic\s+"
    r"|^(?=.*\b(?:my mnemonic|mnemonic:|I(?:'ll| will)? remember (?:it|this|that|them|\w+) (?:as|by|with)\b"
    r"|to remember (?:it|this|that)\b|Eselsbrücke))",
    re.IGNORECASE,
)
_REALISED = re.compile(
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


def apply(progress: Progress, record: Record) -> None:
    match record.data:
        case kinds.LearnerSaid(text=text, sent=True) if record.actor == "learner":
            _hear(progress, record, text)
        case kinds.AnswerGraded() if record.cites and (asked := progress.asked.get(record.cites[0])):
            if asked.earned and asked.question.ideas and asked.answer and asked.verdicts[-1:] == (record.id,):
                _note(progress, record, "concept", asked.answer.text, asked.question.point, (asked.answer.record,))
        case kinds.CorrectionWritten(text=text):
            point = next((m.question.point for m in progress.mistakes.values() if record.id in m.records), None)
            _note(progress, record, _cued(text) or "learning", text, point, (record.id,))
        case kinds.Retold(text=text):
            _note(progress, record, _cued(text) or "learning", text, None, (record.id,))
        case kinds.FactNoted() as noted if record.cites:
            fact = _fact(record, noted.type, noted.text, noted.point, record.cites).model_copy(update={"by": noted.by})
            _keep(progress, fact, noted.same_as, noted.supersedes)
        case kinds.SummaryWritten(text=text, by=by):
            progress.summary = Summary(record=record.id, text=text, by=by, cites=record.cites)
        case kinds.LessonDigested(lessons=lessons):
            left = {lesson_id: set(some).difference(lessons) for lesson_id, some in progress.unread.items()}
            progress.unread = {lesson_id: tuple(sorted(some)) for lesson_id, some in left.items() if some}
        case kinds.MemoryRetracted(item=item):
            progress.withdrawn[item] = record.id
            # A model's summary may repeat what was taken back, and the next lesson brings a new one.
            progress.summary = None


def is_telling(text: str) -> bool:
    """A preference is saved once, in the profile, and is no evidence of anything else."""
    is_long = not text.startswith("/") and len(words(text)) >= _TELLING_WORDS
    return is_long and not stated_preference(text, None) and not asks_about_profile(text)


def is_taken_back(record: str, text: str, progress: Progress) -> bool:
    """Is this message the evidence of a retracted fact, or the same words again?"""
    facts = (fact for name in progress.withdrawn if (fact := progress.facts.get(name)))
    return any(record in fact.cites or is_alike(fact.text, text) for fact in facts)


def is_alike(one: str, other: str) -> bool:
    first, second = _terms_of(one), _terms_of(other)
    shared = len(first & second)
    if not shared >= _ALIKE * (len(first) + len(second) - shared) > 0:
        return False
    turned = denials(plain(one)) != denials(plain(other)) or reversals(first, second)
    return re.findall(r"\d+", one) == re.findall(r"\d+", other) and not turned


@lru_cache(maxsize=20_000)  # each new fact is held against the standing ones
def _terms_of(text: str) -> set[str]:
    return set(content_terms(text))


def _hear(progress: Progress, record: Record, text: str) -> None:
    telling = is_telling(text)
    if telling and record.lesson:
        lesson_id = progress.lesson_or_day(record.lesson, record.day)
        lessons = tuple(sorted({*progress.unread.pop(lesson_id, ()), record.lesson}))
        progress.unread = dict([*progress.unread.items(), (lesson_id, lessons)][-UNREAD_LESSONS:])
    if (telling or text.lower().startswith("/mnemonic")) and (kind := _cued(text)):
        last = progress.last_question()
        _note(progress, record, kind, _MNEMONIC.sub("", text, 1), last.question.point if last else None, (record.id,))


def _cued(text: str) -> kinds.NotedType | None:
    text = text[:600].replace("’", "'")
    return "mnemonic" if _MNEMONIC.match(text) else "learning" if _REALISED.search(text) else None


def _fact(record: Record, kind: kinds.NotedType, text: str, point: str | None, cites: tuple[str, ...]) -> Fact:
    return Fact(id=f"{kind}/{record.id}", type=kind, text=text, point=point, cites=cites, day=record.day)


def _note(
    progress: Progress, record: Record, kind: kinds.NotedType, text: str, point: str | None, cites: tuple[str, ...]
) -> None:
    """The learner's latest explanation or correction of a point stands for the earlier ones."""
    replaces = point and not isinstance(record.data, kinds.LearnerSaid) and kind != "mnemonic"
    earlier = [f.id for f in _standing(progress, kind) if f.point == point and f.by == kinds.RULES] if replaces else []
    _keep(progress, _fact(record, kind, text, point, cites), None, earlier[-1] if earlier else None)


def _keep(progress: Progress, fact: Fact, same_as: str | None, supersedes: str | None) -> None:
    standing = _standing(progress, fact.type)
    twins = (
        old for old in standing if old.id == same_as or (old.point == fact.point and is_alike(old.text, fact.text))
    )
    if twin := next(twins, None):
        fact = twin.model_copy(update={"cites": tuple(dict.fromkeys(twin.cites + fact.cites)), "day": fact.day})
    progress.facts[fact.id] = fact
    if (old := progress.facts.get(supersedes or "")) and old.id != fact.id and not old.superseded_by:
        progress.facts[old.id] = old.model_copy(update={"superseded_by": fact.id})


def _standing(progress: Progress, kind: kinds.NotedType) -> list[Fact]:
    facts = progress.facts.values()
    return [
        fact for fact in facts if fact.type == kind and not fact.superseded_by and fact.id not in progress.withdrawn
    ]
