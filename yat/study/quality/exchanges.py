"""Pairs each reply of a model with the talk before it, in the form that the judge or a person grades."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from yat.home.paths import Home
from yat.records.kinds import LearnerSaid, TutorSaid
from yat.records.record import Record
from yat.records.scan import read_journal, scan
from yat.rules.fold import apply, retracted_ids
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.practice import Asked
from yat.rules.progress import Progress
from yat.study.lesson import Lesson
from yat.study.quality.reply_judge import Exchange

_HISTORY_TURNS = 12  # a question and a whole hint ladder
_TURN_CHARS = 2000
_VERDICTS = ("✓", "✗")
_RATINGS = ("/good", "/bad")  # the judge must not see what the learner thought


def talk_in(lesson: Lesson) -> list[Record]:
    """The messages of the lesson so far, from its journal file. The fold keeps neither their order nor their ids."""
    entries = scan(lesson.learner.home.tracker, {}, f"lesson-{lesson.id}").entries
    return [entry.record for entry in entries if isinstance(entry.record.data, LearnerSaid | TutorSaid)]


def is_by_model(record: Record) -> bool:
    return isinstance(record.data, TutorSaid) and bool(record.data.model)


def is_whole_reply(record: Record) -> bool:
    """Whether it is a model's complete reply. One that was cut short says nothing of the teaching."""
    return isinstance(record.data, TutorSaid) and is_by_model(record) and record.data.complete


def is_rating(message: str) -> bool:
    return message.lower().startswith(_RATINGS)


def _exchange_of(talk: Sequence[Record], asked: Asked | None) -> Exchange:
    """`talk` ends with the reply, and `asked` is the question that was open."""
    *earlier, (_, reply) = _turns(talk)
    history = [(role, text[:_TURN_CHARS]) for role, text in earlier[-_HISTORY_TURNS:]]
    if not asked:
        return Exchange(history, reply)
    question = asked.question
    key = form_of(question).key_for_model()
    is_sealed = asked.stage != "correcting"
    return Exchange(history, reply, key * is_sealed, passages=list(filter(None, [question.evidence])))


def past_exchanges(home: Home) -> Iterator[tuple[Record, Exchange]]:
    """Each reply of a model in any lesson, oldest first."""
    return exchanges_in(read_journal(home.tracker))


def exchanges_in(records: Sequence[Record]) -> Iterator[tuple[Record, Exchange]]:
    """Each reply of a model among `records`, which are in the order of the fold."""
    retracted = retracted_ids(records)
    folds, talks = defaultdict[str | None, Progress](Progress), defaultdict[str | None, list[Record]](list)
    for record in (record for record in records if record.id not in retracted):
        apply(folds[record.env], record)
        talks[record.lesson].append(record)
        if is_whole_reply(record):
            yield record, _exchange_of(talks[record.lesson], folds[record.env].practice.open_question())


def _turns(talk: Sequence[Record]) -> list[tuple[str, str]]:
    """In the order of the screen. The engine's words are recorded last, though its verdict is shown first."""
    turns: list[tuple[str, str]] = []
    after_message = 0
    for record in talk:
        match record.data:
            case LearnerSaid(text=text, sent=True):
                turns += [("learner", text)] * bool(text and not is_rating(text))
                after_message = len(turns)
            case TutorSaid(text=text) if text.startswith(_VERDICTS) and not is_by_model(record):
                verdict, gap, rest = text.partition("\n\n") if turns[after_message:] else (text, "", "")
                turns.insert(after_message, ("tutor", verdict))
                turns += [("tutor", rest)] * bool(gap)
            case TutorSaid(text=text):
                turns.append(("tutor", text))
    return turns
