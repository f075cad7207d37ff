"""The part of the fold that follows each question from its sealing to its verdict.

It takes no verdict on trust: one earns something only if it cites a sealed question and words that the learner
said to it unaided, and, from a model, quotes those words.
"""

from datetime import date, datetime
from typing import Any, Literal

from yat.records import kinds
from yat.records.record import Record
from yat.rules.grading.own_words import quotes_hold
from yat.rules.mastery.outcomes import Outcome, Track
from yat.rules.progress import Asked, Mistake, Note, Progress, Tries, Words

_REMEMBERED = 40  # questions; more than the longest grill, and enough for a wrap-up to look back on
_MESSAGES = 30  # to a question
_MOVING_ON = (kinds.LessonClosed, kinds.Moved, kinds.StretchOpened, kinds.StretchAdvanced, kinds.ReadingStopped)

_FOLLOWING = (
    kinds.LearnerSaid,
    kinds.AnswerGraded,
    kinds.HintGiven,
    kinds.HelpTaken,
    kinds.AnswerReferred,
    kinds.KeyShown,
    kinds.QuestionSkipped,
)
KINDS = (
    *_MOVING_ON,
    *_FOLLOWING,
    kinds.QuestionAsked,
    kinds.GrillStarted,
    kinds.GrillFinished,
    kinds.CorrectionWritten,
    kinds.LookedUp,
)


def apply(progress: Progress, record: Record) -> None:
    data = record.data
    if isinstance(data, _FOLLOWING):
        if record.cites and (asked := progress.asked.get(record.cites[0])):
            _follow(progress, record, asked)
    elif isinstance(data, kinds.QuestionAsked):
        _ask(progress, record, data)
    elif isinstance(data, _MOVING_ON):
        _leave(progress, grills_too=False)
    elif isinstance(data, kinds.GrillStarted | kinds.GrillFinished):
        _leave(progress, grills_too=True)
    elif isinstance(data, kinds.CorrectionWritten):
        for asked in list(progress.asked.values()):
            if asked.stage == "correcting" and not asked.left:
                _change(progress, asked, stage="done")
    elif isinstance(data, kinds.LookedUp):
        for name in data.question_ids:
            if (tries := progress.tries.get(name) or Tries()).helped != record.day:
                progress.tries[name] = tries._replace(helped=record.day, rung=0, seen=_seen(progress, tries, record))


def _follow(progress: Progress, record: Record, asked: Asked) -> None:
    match record.data:
        case kinds.LearnerSaid(text=text, sent=True) if record.actor == "learner":
            words = Words(record.id, text, record.day, aided=asked.aided or asked.missed, lesson=record.lesson)
            _change(progress, asked, said=(*asked.said[1 - _MESSAGES :], words))
        case kinds.HintGiven(rung=rung):
            _change(progress, asked, aided=True, rung=rung)
            _note(progress, asked, helped=record.day, rung=rung)
        case kinds.HelpTaken():
            _change(progress, asked, aided=True)
            _note(progress, asked, helped=record.day, rung=asked.rung)
        case kinds.AnswerReferred(to="end"):
            _change(progress, asked, stage="handed_in", answer=_words(asked, record))
        case kinds.AnswerReferred():
            _change(progress, asked, stage="judging", answer=_words(asked, record), aided=True)
            _note(progress, asked, helped=record.day)
        case kinds.AnswerGraded() as graded:
            _judge(progress, record, asked, graded)
        case kinds.KeyShown(after_miss=after_miss):
            _spoil(progress, record, asked)
            if not after_miss and asked.stage == "answering":
                asked = _miss(progress, record, asked, None)
            _change(progress, asked, aided=True, **({"stage": "correcting"} if asked.stage == "discussing" else {}))
        case kinds.QuestionSkipped():
            _change(progress, asked, stage="done")
            _note(progress, asked, skipped=record.day)
    if not isinstance(record.data, kinds.LearnerSaid | kinds.QuestionSkipped):
        _note(progress, asked, seen=_seen(progress, progress.tries_of(asked.question), record))


def _seen(progress: Progress, tries: Tries, record: Record) -> tuple[tuple[date, datetime], ...]:
    earlier = [seen for seen in tries.seen if seen[0] != record.day]
    return *earlier[-1:], (record.day, record.at - progress.clock_behind)


def _ask(progress: Progress, record: Record, data: kinds.QuestionAsked) -> None:
    _leave(progress, grills_too=False)
    question, grill = data.question, progress.grill
    tries = progress.tries_of(question)
    helped = tries.helped == record.day  # so that closing the lesson does not wash a hint away
    asked = Asked(
        record=record.id,
        question=question,
        purpose=data.purpose,
        unit=data.chapter,
        review=data.review,
        day=record.day,
        lesson=record.lesson,
        grill=grill.record if grill and grill.record in record.cites else None,
        rung=tries.rung if helped else 0,
        aided=helped,
    )
    if grill and asked.grill:
        progress.grill = grill.model_copy(update={"put": (*grill.put, record.id)})
    progress.count += 1
    progress.asked[record.id] = asked
    spare = [name for name, old in progress.asked.items() if old.grill != grill.record] if grill else [*progress.asked]
    for name in spare[:-_REMEMBERED]:
        del progress.asked[name]
    points = tuple(sorted({*tries.points, question.point or ""} - {""}))
    _note(progress, asked, points=points, last=progress.count, cited=question.citation or tries.cited)
    if data.purpose != "placement" and question.point not in progress.outcomes:
        _add_outcome(progress, record, asked, "met")


def _leave(progress: Progress, *, grills_too: bool) -> None:
    for asked in [asked for asked in progress.asked.values() if asked.stage != "done" and not asked.left]:
        outlives = asked.grill and not grills_too and not asked.missed  # a grill goes on in the next lesson
        if not outlives:
            _change(progress, asked, left=True)


def _judge(progress: Progress, record: Record, asked: Asked, graded: kinds.AnswerGraded) -> None:
    words = _words(asked, record)
    asked = _change(progress, asked, verdicts=(*asked.verdicts, record.id), met=graded.met)
    if asked.stage in ("correcting", "done"):
        return
    if graded.verdict == "partial":
        _change(progress, asked, answer=asked.answer if asked.missed else words)
        return
    if type(graded) is not kinds.AnswerGraded:  # as the warehouse's copy of the fold gives it back
        graded = kinds.AnswerGraded(**dict(graded))
    if asked.missed:  # put right in discussion, which earns nothing
        _change(progress, asked, stage="correcting" if graded.verdict == "correct" else asked.stage)
        _spoil(progress, record, asked)
    elif graded.verdict == "wrong":
        _change(progress, _miss(progress, record, asked, words), graded=graded)
    else:
        earned = _earns(record, asked, graded, words)
        _settle(progress, record, asked)
        asked = _change(progress, asked, stage="done", graded=graded, answer=words, earned=earned)
        if earned:
            _credit(progress, record, asked, graded)


def _earns(record: Record, asked: Asked, graded: kinds.AnswerGraded, words: Words | None) -> bool:
    if graded.aided or asked.question.options:  # an option can be guessed
        return False
    if not words:
        return asked.purpose == "check" and graded.grader in (kinds.RULES, kinds.LEARNER)
    if words.aided or (words.day != record.day and not asked.is_gate):
        return False
    if graded.grader.startswith(kinds.MODEL):
        return quotes_hold(graded.quotes, asked.question.ideas, words.text)
    return graded.grader == kinds.LEARNER or (graded.grader == kinds.RULES and bool(asked.question.keys))


def _credit(progress: Progress, record: Record, asked: Asked, graded: kinds.AnswerGraded) -> None:
    question, words, by_learner = asked.question, asked.answer, graded.grader == kinds.LEARNER
    if words:
        is_gate = asked.is_gate and isinstance(record.data, kinds.GateJudged)
        _add_outcome(progress, record, asked, "passed_gate" if is_gate else "correct", graded.grader)
        if is_gate and question.ideas and question.point:
            progress.pending[question.point] = Note(
                record=record.id,
                point=question.point,
                origin="gate",
                text=words.text,
                day=record.day,
                self_assessed=by_learner,
            )
    for key in (question.point or "", question.id):
        # On the day of the miss, the key was just on screen.
        if (mistake := progress.mistakes.get(key)) and record.day > mistake.day:
            del progress.mistakes[key]
            update = {"closed": record.day, "records": (*mistake.records, record.id), "self_assessed": by_learner}
            progress.closed.append(mistake.model_copy(update=update).model_dump_json())


def _miss(progress: Progress, record: Record, asked: Asked, words: Words | None) -> Asked:
    question = asked.question
    _settle(progress, record, asked)
    asked = _change(progress, asked, missed=True, answer=words, stage="discussing")
    if asked.purpose == "placement":  # not knowing what one has never studied is no mistake
        return _change(progress, asked, stage="done")
    grader = record.data.grader if isinstance(record.data, kinds.AnswerGraded) else kinds.RULES
    _add_outcome(progress, record, asked, "miss", grader)
    key = question.id if question.id in progress.mistakes else question.point or question.id
    earlier, today = progress.mistakes.pop(key, None), len(progress.days) - 1
    progress.mistakes[key] = Mistake(
        question=question,
        opened=earlier.opened if earlier else record.day,
        day=record.day,
        records=(*(earlier.records if earlier else ()), record.id),
        answer=words.text if words else "",
        correction=earlier.correction if earlier else "",
        study_days=(earlier.study_days[0] if earlier else today, today),
    )
    return asked


def _settle(progress: Progress, record: Record, asked: Asked) -> None:
    tries = progress.tries_of(asked.question)
    _note(progress, asked, times=tries.times + 1, day=record.day, today=1 + tries.today * (tries.day == record.day))
    if asked.question.ideas:
        _note(progress, asked, helped=None)
    if asked.review:
        progress.reviews = record.day, progress.reviews_on(record.day) + 1


def _spoil(progress: Progress, record: Record, asked: Asked) -> None:
    """A key that was seen is known for the day. An explanation can be tried again, since it takes new words."""
    if asked.question.keys:
        _note(progress, asked, helped=record.day)


def _words(asked: Asked, record: Record) -> Words | None:
    known = (*asked.said, *filter(None, [asked.answer]))
    return next((words for words in known if words.record in record.cites[1:2]), None)


def _add_outcome(
    progress: Progress,
    record: Record,
    asked: Asked,
    kind: Literal["met", "passed_gate", "correct", "miss"],
    grader: str = kinds.RULES,
) -> None:
    if point := asked.question.point:
        progress.seq += 1
        outcome = Outcome(kind, record.id, record.day, progress.seq, grader)
        progress.outcomes[point] = progress.outcomes.get(point, Track()).after(outcome)


def _change(progress: Progress, asked: Asked, **update: Any) -> Asked:
    changed = progress.asked[asked.record] = asked._replace(**update)
    return changed


def _note(progress: Progress, asked: Asked, **update: Any) -> None:
    progress.tries[asked.question.id] = progress.tries_of(asked.question)._replace(**update)
