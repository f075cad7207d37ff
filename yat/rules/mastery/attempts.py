"""Folds each question from its sealing to its verdict, with the grills and corrections around it.

It takes no verdict on trust: one earns something only if it cites a sealed question and words that the learner
said to it unaided, and, from a model, quotes those words.
"""

from datetime import date, datetime, timedelta
from typing import Any, Literal, TypeVar

from yat.records import kinds
from yat.records.record import Record
from yat.rules.forms.catalogue import form_type
from yat.rules.forms.flashcard import Flashcard
from yat.rules.grading.own_words import quotes_hold
from yat.rules.grading.parts import is_gathered_from
from yat.rules.mastery.outcomes import Outcome, Track
from yat.rules.mastery.practice import Asked, Grill, LearnerMessage, Mistake, Practice, Tries

_REMEMBERED = 40  # questions; more than the longest grill, and enough for a wrap-up to look back on
_MESSAGES = 30  # to a question
_MOVING_ON = (kinds.LessonClosed, kinds.Moved, kinds.StretchOpened, kinds.StretchAdvanced, kinds.ReadingStopped)

_SHOWING_NOTHING = (kinds.LearnerSaid, kinds.QuestionSkipped, kinds.ExampleShown)
_WITH_A_PART = (kinds.AnswerGraded, kinds.AnswerReferred)
_PLACES = {row: {name: place for place, name in enumerate(row._fields)} for row in (Asked, Tries)}
_Row = TypeVar("_Row", Asked, Tries)

_FOLLOWING = (
    kinds.LearnerSaid,
    kinds.AnswerGraded,
    kinds.HintGiven,
    kinds.HelpTaken,
    kinds.AnswerReferred,
    kinds.KeyShown,
    kinds.QuestionSkipped,
    kinds.ExampleShown,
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


def apply(practice: Practice, record: Record, clock_behind: timedelta) -> None:
    data = record.data
    if isinstance(data, _FOLLOWING):
        if record.cites and (asked := practice.asked.get(record.cites[0])):
            _apply_to_question(practice, record, asked, record.at - clock_behind)
    elif isinstance(data, kinds.QuestionAsked):
        _ask(practice, record, data)
    elif isinstance(data, _MOVING_ON):
        _leave_open_questions(practice, grills_too=False)
    elif isinstance(data, kinds.GrillStarted | kinds.GrillFinished):
        _change_grill(practice, record)
    elif isinstance(data, kinds.CorrectionWritten):
        _correct(practice, record, data.text)
    elif isinstance(data, kinds.LookedUp):
        for name in data.question_ids:
            if (tries := practice.tries.get(name) or Tries()).helped != record.day:
                seen = _with_sighting(tries, record.day, record.at - clock_behind)
                practice.tries[name] = tries._replace(helped=record.day, rung=0, seen=seen)


def _change_grill(practice: Practice, record: Record) -> None:
    _leave_open_questions(practice, grills_too=True)
    match record.data:
        case kinds.GrillStarted(grill=kind, questions=questions, units=units):
            practice.grill = Grill(record=record.id, kind=kind, questions=questions, units=units, day=record.day)
        case kinds.GrillFinished(tested_out=units) if practice.grill and practice.grill.record in record.cites:
            practice.grill = None
            practice.tested_out |= dict.fromkeys(units, record.id)


def _correct(practice: Practice, record: Record, correction: str) -> None:
    for asked in list(practice.asked.values()):
        if asked.stage == "correcting" and not asked.left:
            _change(practice, asked, stage="done")
    for key, mistake in practice.mistakes.items():
        if not set(record.cites).isdisjoint(mistake.records):
            update = {"correction": correction, "records": (*mistake.records, record.id)}
            practice.mistakes[key] = mistake.model_copy(update=update)


def _apply_to_question(practice: Practice, record: Record, asked: Asked, moment: datetime) -> None:
    match record.data:
        case kinds.LearnerSaid(text=text, sent=True) if record.actor == "learner":
            words = LearnerMessage(record.id, text, record.day, aided=asked.aided or asked.missed, lesson=record.lesson)
            _change(practice, asked, said=(*asked.said[1 - _MESSAGES :], words))
        case kinds.AnswerGraded() as graded:
            _judge(practice, record, asked, graded)
        case kinds.HintGiven(rung=rung):
            _change(practice, asked, aided=True, rung=rung)
            _change_tries(practice, asked, helped=record.day, rung=rung)
        case kinds.HelpTaken():
            _change(practice, asked, aided=True)
            _change_tries(practice, asked, helped=record.day, rung=asked.rung)
        case kinds.AnswerReferred(to="rewording"):
            _change(practice, asked, refused=_cited_words(asked, record))
        case kinds.AnswerReferred(to="parts"):
            so_far = _cited_words(asked, record)
            _change(practice, asked, parts=so_far.text if so_far else asked.parts, refused=None)
        case kinds.AnswerReferred(to="end"):
            _change(practice, asked, stage="handed_in", answer=_cited_words(asked, record))
        case kinds.AnswerReferred():
            _change(practice, asked, stage="judging", answer=_cited_words(asked, record), aided=True)
            _change_tries(practice, asked, helped=record.day)
        case kinds.KeyShown(after_miss=after_miss):
            _note_key_seen(practice, record, asked)
            if not after_miss and asked.stage == "answering":
                asked = _miss(practice, record, asked, None)
            _change(practice, asked, aided=True, **({"stage": "correcting"} if asked.stage == "discussing" else {}))
        case kinds.QuestionSkipped():
            _change(practice, asked, stage="done")
            _change_tries(practice, asked, skipped=record.day)
        case kinds.ExampleShown(example=example, step=step, is_last=is_last):
            _change(practice, asked, example=None if is_last else (example, step))
            practice.examples_seen += [example] * (is_last and example not in practice.examples_seen)
    if not isinstance(record.data, _SHOWING_NOTHING):
        _change_tries(practice, asked, seen=_with_sighting(practice.tries_of(asked.question), record.day, moment))


def _with_sighting(tries: Tries, day: date, moment: datetime) -> tuple[tuple[date, datetime], ...]:
    earlier = [seen for seen in tries.seen if seen[0] != day]
    return *earlier[-1:], (day, moment)


def _ask(practice: Practice, record: Record, data: kinds.QuestionAsked) -> None:
    _leave_open_questions(practice, grills_too=False)
    question, grill = data.question, practice.grill
    tries = practice.tries_of(question)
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
        practice.grill = grill.model_copy(update={"asked": (*grill.asked, record.id)})
    practice.count += 1
    practice.asked[record.id] = asked
    spare = [name for name, old in practice.asked.items() if old.grill != grill.record] if grill else [*practice.asked]
    for name in spare[:-_REMEMBERED]:
        del practice.asked[name]
    points = tuple(sorted({*tries.points, question.point or ""} - {""}))
    _change_tries(practice, asked, points=points, last=practice.count, cited=question.citation or tries.cited)
    if data.purpose != "placement" and question.point not in practice.outcomes:
        _add_outcome(practice, record, question.point, "met")


def _leave_open_questions(practice: Practice, *, grills_too: bool) -> None:
    for asked in [asked for asked in practice.asked.values() if asked.stage != "done" and not asked.left]:
        outlives = asked.grill and not grills_too and not asked.missed  # a grill goes on in the next lesson
        if not outlives:
            _change(practice, asked, left=True)


def _judge(practice: Practice, record: Record, asked: Asked, graded: kinds.AnswerGraded) -> None:
    words = _cited_words(asked, record)
    asked = _change(practice, asked, verdicts=(*asked.verdicts, record.id), met=graded.met, refused=None)
    if asked.stage in ("correcting", "done"):
        return
    if graded.verdict == "partial":
        _change(practice, asked, answer=asked.answer if asked.missed else words)
        return
    if type(graded) is not kinds.AnswerGraded:  # as the warehouse's copy of the fold gives it back
        graded = kinds.AnswerGraded(**dict(graded))
    if asked.missed:  # put right in discussion, which earns nothing
        is_right = graded.verdict == "correct"
        _change(practice, asked, stage="correcting" if is_right else asked.stage, is_put_right=is_right)
        _note_key_seen(practice, record, asked)
    elif graded.verdict == "wrong":
        _change(practice, _miss(practice, record, asked, words), graded=graded)
    else:
        earned = _earns(record, asked, graded, words)
        _count_try(practice, record, asked)
        asked = _change(
            practice, asked, stage="done", graded=graded, answer=words, earned_by=record.id if earned else None
        )
        if earned:
            _credit(practice, record, asked, graded)


def _earns(record: Record, asked: Asked, graded: kinds.AnswerGraded, words: LearnerMessage | None) -> bool:
    """Whether a correct verdict earns credit."""
    if graded.aided or (form_type(asked.question).can_be_guessed and not asked.question.in_part):
        return False
    if not words:
        return asked.purpose == "check" and graded.grader in (kinds.RULES, kinds.LEARNER)
    if words.aided or (words.day != record.day and not asked.is_gate):
        return False
    if graded.grader.startswith(kinds.MODEL):
        return quotes_hold(graded.quotes, asked.question.ideas, words.text)
    return graded.grader == kinds.LEARNER or (
        graded.grader == kinds.RULES and not form_type(asked.question).in_own_words
    )


def _credit(practice: Practice, record: Record, asked: Asked, graded: kinds.AnswerGraded) -> None:
    question, words, by_learner = asked.question, asked.answer, graded.grader == kinds.LEARNER
    if words and not question.in_part:
        is_gate = asked.is_gate and isinstance(record.data, kinds.GateJudged)
        _add_outcome(practice, record, question.point, "passed_gate" if is_gate else "correct", graded.grader)
    for point in (*question.uses, *[question.point] * question.in_part):
        if (track := practice.outcomes.get(point or "")) and record.day not in track.tally.practised:
            _add_outcome(practice, record, point, "practised", graded.grader)
    for key in (question.point or "", question.id):
        # On the day of the miss, the key was just on screen.
        if (mistake := practice.mistakes.get(key)) and record.day > mistake.day:
            if question.in_part and mistake.question.id != question.id:
                continue
            del practice.mistakes[key]
            update = {"closed": record.day, "records": (*mistake.records, record.id), "self_assessed": by_learner}
            practice.closed.append(mistake.model_copy(update=update).model_dump_json())


def _miss(practice: Practice, record: Record, asked: Asked, words: LearnerMessage | None) -> Asked:
    question = asked.question
    _count_try(practice, record, asked)
    asked = _change(practice, asked, missed=True, answer=words, stage="discussing")
    if asked.purpose == "placement":  # not knowing what one has never studied is no mistake
        return _change(practice, asked, stage="done")
    grader = record.data.grader if isinstance(record.data, kinds.AnswerGraded) else kinds.RULES
    _add_outcome(practice, record, question.point, "miss", grader)
    key = question.id if question.id in practice.mistakes else question.point or question.id
    earlier, today = practice.mistakes.pop(key, None), len(practice.days) - 1
    practice.mistakes[key] = Mistake(
        question=question,
        opened=earlier.opened if earlier else record.day,
        day=record.day,
        records=(*(earlier.records if earlier else ()), record.id),
        answer=words.text if words else "",
        correction=earlier.correction if earlier else "",
        study_days=(earlier.study_days[0] if earlier else today, today),
    )
    return asked


def _count_try(practice: Practice, record: Record, asked: Asked) -> None:
    tries = practice.tries_of(asked.question)
    _change_tries(
        practice, asked, times=tries.times + 1, day=record.day, today=1 + tries.today * (tries.day == record.day)
    )
    if asked.question.paper:
        _change_tries(practice, asked, keys=asked.question.keys or tries.keys, lacked_key=not asked.question.keys)
    if form_type(asked.question) is Flashcard:
        _change_tries(practice, asked, back="".join(asked.question.keys[:1]))
    if form_type(asked.question).in_own_words:
        _change_tries(practice, asked, helped=None)
    if asked.review:
        practice.reviews = record.day, practice.reviews_on(record.day) + 1


def _note_key_seen(practice: Practice, record: Record, asked: Asked) -> None:
    """A key that was seen is known for the day. An explanation can be tried again, since it takes new words."""
    if not form_type(asked.question).in_own_words:
        _change_tries(practice, asked, helped=record.day)


def _cited_words(asked: Asked, record: Record) -> LearnerMessage | None:
    known = (*asked.said, *filter(None, [asked.answer, asked.refused]))
    words = next((words for words in known if words.record in record.cites[1:2]), None)
    part = record.data.part if isinstance(record.data, _WITH_A_PART) else ""
    first_try = asked.answer.text if asked.answer else ""
    if not (words and part):
        return words
    is_theirs = part.removeprefix(first_try).strip() in words.text or is_gathered_from(part, [asked.parts, words.text])
    return words._replace(text=part) if is_theirs else words


def _add_outcome(
    practice: Practice,
    record: Record,
    point: str | None,
    kind: Literal["met", "passed_gate", "correct", "practised", "miss"],
    grader: str = kinds.RULES,
) -> None:
    if point:
        practice.seq += 1
        outcome = Outcome(kind, record.id, record.day, practice.seq, grader)
        practice.outcomes[point] = practice.outcomes.get(point, Track()).after(outcome)


def _change(practice: Practice, asked: Asked, **update: Any) -> Asked:
    changed = practice.asked[asked.record] = _replaced(asked, update)
    return changed


def _change_tries(practice: Practice, asked: Asked, **update: Any) -> None:
    practice.tries[asked.question.id] = _replaced(practice.tries_of(asked.question), update)


def _replaced(row: _Row, update: dict[str, Any]) -> _Row:
    """As `_replace`, in a third of the time. Nearly every record comes here."""
    values, places = list(row), _PLACES[type(row)]
    for name, value in update.items():
        values[places[name]] = value
    return tuple.__new__(type(row), values)
