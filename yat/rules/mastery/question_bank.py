"""The questions that a point can be asked with, and which of them fits a gate, a review or a grill."""

from collections.abc import Sequence
from datetime import date
from hashlib import sha256

from yat.home.env.point_map import Point, WrittenQuestion
from yat.records.kinds import Idea, Question
from yat.rules.forms.catalogue import form_of
from yat.rules.forms.choice import Choice
from yat.rules.forms.explanation import Explanation
from yat.rules.guard.key_masking import GAP, mask
from yat.rules.progress import Progress

_EXPLANATIONS_A_DAY = 2
_OPTIONS = 4


def identity(*parts: str) -> str:
    """A short hash of the wording, so that an id outlives a renamed point and a new edition of the source."""
    return sha256("\n".join(parts).encode()).hexdigest()[:12]


def subject(point: Point) -> str:
    """The name under which the bank keeps a point's prepared questions."""
    return identity(point.kind, point.anchor, point.title)


def as_written(questions: Sequence[Question]) -> tuple[WrittenQuestion, ...]:
    return tuple(
        WrittenQuestion(ask=q.prompt, answers=q.keys, quote=q.evidence, hints=q.hints, why=q.why) for q in questions
    )


def with_prepared(point: Point, progress: Progress) -> Point:
    """The map's point, with the questions that the bank has added to it."""
    banked = progress.course.bank.get(subject(point)) if progress.course.bank else None
    added = [question for question in banked.added if _is_checked(question, progress)] if banked else []
    return point.model_copy(update={"questions": point.questions + as_written(added)}) if added else point


def _is_checked(question: Question, progress: Progress) -> bool:
    """Whether it cites the source's current version. If not, it waits until the bank finds its words again."""
    cited = question.citation
    return not cited or progress.course.sources.get(cited.stem, cited).sha256 == cited.sha256


def keyed(point: Point) -> list[Question]:
    """The point's questions that have keys. Until one is placed, its `evidence` is only the words that it quotes."""
    return [_written(point, written) for written in point.questions]


def _unguessable(point: Point) -> list[Question]:
    return [question for question in keyed(point) if not form_of(question).can_be_guessed]


def _written(point: Point, written: WrittenQuestion) -> Question:
    return Question(
        id=identity(written.ask, written.answers[0]),
        prompt=written.ask,
        keys=written.answers,
        citation=None,
        evidence=written.quote or point.anchor,
        hints=written.hints,
        why=written.why,
        point=point.id,
        options=written.options,
        form=Choice.name if written.options else "",
        example=point.example,
    )


def explanation(point: Point) -> Question:
    """The question that asks for the point in the learner's own words; for a procedure, a case of their own.

    An idea with no text is filled from the source later.
    """
    ideas = tuple(Idea(about=idea.about, says=idea.says) for idea in point.ideas)
    prompt = f"Explain “{point.title}” in your own words."
    if point.kind == "procedure":
        prompt = f"Make up a small new case of “{point.title}”, and work it through step by step."
    return Question(
        id=identity(*(idea.says for idea in ideas)) if ideas else identity(point.anchor or point.id),
        prompt=prompt,
        keys=(),
        citation=None,
        evidence=point.anchor,
        point=point.id,
        ideas=ideas or (Idea(about="what it is, and why it matters", says=""),),
        form=Explanation.name,
        example=point.example,
    )


def question_ids(point: Point) -> list[str]:
    written = [identity(question.ask, question.answers[0]) for question in point.questions]
    return [*written, explanation(point).id] if point.kind != "fact" or not written else written


def is_of(point: Point, question: Question) -> bool:
    """Whether the point, as it is worded now, has this question."""
    if question.id == identity("choice", _clue(point)):
        return bool(point.questions) and f"“{point.questions[0].answers[0]}”" in question.prompt
    return question.id in question_ids(point)


def choice(point: Point, siblings: Sequence[Point]) -> Question | None:
    """A multiple-choice question that gives a fact's term, and offers its clue among those of its neighbours."""
    clues = {other.id: clue for other in (point, *siblings) if (clue := _clue(other))}
    # Ordered by hash, so the options never move and the right one has no favourite place.
    others = sorted(clues.keys() - {point.id}, key=lambda other: identity(point.id, other))[: _OPTIONS - 1]
    if point.id not in clues or len(others) < _OPTIONS - 1:
        return None
    term = point.questions[0].answers
    options = sorted((mask(clues[name], term) for name in (point.id, *others)), key=lambda o: identity(point.id, o))
    return Question(
        id=identity("choice", clues[point.id]),
        prompt=f"Which of these is said of “{term[0]}”?" + " A gap stands for a term." * (GAP in "".join(options)),
        keys=(mask(clues[point.id], term),),
        citation=None,
        evidence=point.anchor,
        point=point.id,
        options=tuple(options),
        form=Choice.name,
    )


def _clue(point: Point) -> str:
    clue = point.questions[0].ask.partition("\n")[2] if point.kind == "fact" and point.questions else ""
    return clue[1:-1] if clue.startswith("“") and clue.endswith("”") else ""


def gate(point: Point, progress: Progress, today: date) -> Question | None:
    """The point's gate: recall for a fact, a new problem for a procedure, or else an explanation. None: not today."""
    open_ended, tries_of = _unguessable(point), progress.practice.tries_of
    if point.kind == "fact" and open_ended:
        return least_asked([q for q in open_ended if today not in (tries_of(q).helped, tries_of(q).day)], progress)
    unseen = [q for q in open_ended if not tries_of(q).times and tries_of(q).helped != today]
    if point.kind == "procedure" and unseen:
        return unseen[0]
    question = explanation(point)
    tries = tries_of(question)
    return None if tries.day == today and tries.today >= _EXPLANATIONS_A_DAY else question


def warm_up(point: Point, progress: Progress) -> Question | None:
    """A question that puts a concept to use, asked once before its first explanation."""
    questions = keyed(point) if point.kind == "concept" else []
    is_first = questions and not any(progress.practice.tries_of(q).times for q in (*questions, explanation(point)))
    return questions[0] if is_first else None


def review(point: Point, progress: Progress, today: date) -> Question:
    """The question to review with: the one asked least, and none whose key was seen today if there is another."""
    questions = _unguessable(point)
    if not questions or point.kind == "concept":
        questions.append(explanation(point))
    unseen = [question for question in questions if progress.practice.tries_of(question).helped != today]
    return least_asked(unseen, progress) or questions[0]


def least_asked(questions: Sequence[Question], progress: Progress) -> Question | None:
    tries_of = progress.practice.tries_of
    return min(questions, key=lambda q: (tries_of(q).times, tries_of(q).last), default=None)
