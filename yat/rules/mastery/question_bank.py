"""The questions that a point can be asked with, and which of them fits a gate, a review or a grill."""

from collections.abc import Sequence
from datetime import date
from hashlib import sha256

from yat.extract.textbook.captions import label_key
from yat.home.env.point_map import Point, PointKind, WrittenQuestion
from yat.records.kinds import MODEL, Idea, Question
from yat.rules.drafting.textbook.exercises import is_worked_out
from yat.rules.forms.catalogue import form_of
from yat.rules.forms.choice import Choice
from yat.rules.forms.explanation import Explanation
from yat.rules.forms.flashcard import Flashcard
from yat.rules.forms.open_exercise import OpenExercise
from yat.rules.forms.problem import Problem
from yat.rules.grading.printed_keys import has_results
from yat.rules.guard.key_masking import GAP, mask
from yat.rules.progress import Progress

_TRIES_A_DAY = 2  # at the gate of a concept, or of a procedure that has exercises
_WARM_UPS = 3
_OPTIONS = 4


def identity(*parts: str) -> str:
    """A short hash of the wording, so that an id outlives a renamed point and a new edition of the source."""
    return sha256("\n".join(parts).encode()).hexdigest()[:12]


def subject(point: Point) -> str:
    """The name under which the bank keeps a point's prepared questions."""
    return identity(point.kind, point.anchor, point.title)


def as_written(questions: Sequence[Question], by: str = "") -> tuple[WrittenQuestion, ...]:
    return tuple(
        WrittenQuestion(
            ask=q.prompt, answers=q.keys, quote=q.evidence, hints=q.hints, why=q.why, options=q.options, by=by
        )
        for q in questions
    )


def with_prepared(point: Point, progress: Progress) -> Point:
    """The map's point, with the questions that the bank has added to it."""
    banked = progress.course.bank.get(subject(point)) if progress.course.bank else None
    added = [question for question in banked.added if _is_checked(question, progress)] if banked else []
    by = banked.by.removeprefix(MODEL) if banked and banked.by.startswith(MODEL) else ""
    return point.model_copy(update={"questions": point.questions + as_written(added, by)}) if added else point


def _is_checked(question: Question, progress: Progress) -> bool:
    """Whether it cites the source's current version. If not, it waits until the bank finds its words again."""
    cited = question.citation
    return not cited or progress.course.sources.get(cited.stem, cited).sha256 == cited.sha256


def keyed(point: Point) -> list[Question]:
    """The point's written questions. Until one is placed, its `evidence` is only the words that it quotes."""
    return [_written(point, written) for written in point.questions]


def id_of(written: WrittenQuestion) -> str:
    return identity(written.ask, *written.answers[:1] or written.options)


def _written(point: Point, written: WrittenQuestion) -> Question:
    form = Choice.name if written.options and written.answers else ""
    if written.label and not form:
        is_problem = point.kind == "procedure" or written.options or any(map(has_results, written.answers[:1]))
        form = Problem.name if is_problem else OpenExercise.name
    if point.is_card and not form:
        form = Flashcard.name
    by = "" if written.label else written.by or point.by
    return Question(
        id=id_of(written),
        prompt=written.ask,
        keys=written.answers,
        citation=None,
        evidence=written.quote or point.anchor,
        hints=written.hints or point.hints,
        why=written.why,
        point=point.id,
        options=written.options,
        form=form,
        example=point.example,
        label=written.label,
        figures=written.figures,
        answer_figures=written.answer_figures,
        more_quotes=written.more_quotes,
        other_answers=written.other_answers,
        in_part=bool(written.label or by) and form == Choice.name,
        by=by,
        author=_author(point),
    )


def standing_alone(written: WrittenQuestion, author: str) -> Question:
    """A question that is of no point."""
    kind: PointKind = "procedure" if is_worked_out(written) else "concept"
    return _written(Point(id="-", title="", kind=kind), written).model_copy(update={"point": None, "author": author})


def _author(point: Point) -> str:
    return f"{point.by}, not from a source" if point.by and not point.anchor else ""


def is_exercise(question: Question) -> bool:
    """Whether the book's author set it."""
    return bool(question.label) and not label_key(question.label)


def meaning(point: Point) -> Question | None:
    """The other direction of a drafted term's question: from the term to what it means."""
    if not (clue := _clue(point)):
        return None
    says = point.anchor if GAP in clue and mask(point.anchor, point.questions[0].answers) == clue else clue
    term = point.questions[0].answers[0]
    return Question(
        id=identity("meaning", clue),
        prompt=point.ask or meaning_prompt(term),
        keys=(),
        citation=None,
        evidence=point.anchor,
        point=point.id,
        ideas=(Idea(about=f"what “{term}” means", says=says.replace(GAP, term)),),
        form=Explanation.name,
    )


def meaning_prompt(term: str) -> str:
    return f"Say in your own words what “{term}” means."


def questions_of(point: Point, progress: Progress) -> list[Question]:
    """All that the point can be asked with and the learner has not dropped, the most fitting first."""
    questions = [*keyed(point), *filter(None, [meaning(point)])]
    has_none = all(form_of(question).can_be_guessed for question in questions)
    if has_none or (point.kind == "concept" and (point.ideas or not any(map(is_exercise, questions)))):
        questions.append(explanation(point))
    return [question for question in questions if question.id not in progress.practice.dropped]


def explanation(point: Point) -> Question:
    """The question that asks for the point in the learner's own words; for a procedure, a case of their own.

    An idea with no text is filled from the source later.
    """
    ideas = tuple(Idea(about=idea.about, says=idea.says) for idea in point.ideas)
    prompt = f"Explain “{point.title}” in your own words."
    if point.ask:
        prompt = point.ask
    elif point.kind == "procedure":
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
        by=point.by,
        author=_author(point),
    )


def question_ids(point: Point) -> list[str]:
    written = list(map(id_of, point.questions))
    if clue := _clue(point):
        return [*written, identity("meaning", clue)]
    return [*written, explanation(point).id] if point.kind != "fact" or not written or point.ideas else written


def is_of(point: Point, question: Question) -> bool:
    """Whether the point, as it is worded now, has this question."""
    if question.id == identity("choice", _clue(point)):
        return bool(point.questions) and f"“{point.questions[0].answers[0]}”" in question.prompt
    return question.id in question_ids(point)


def choice(point: Point, siblings: Sequence[Point]) -> Question | None:
    """A multiple-choice question that gives a fact's term, and offers its clue among those of its neighbours."""
    siblings = [other for other in siblings if other.title.casefold() != point.title.casefold()]  # its other meanings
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
    first = point.questions[0] if point.kind == "fact" and point.questions and not point.is_card else None
    clue = first.ask.partition("\n")[2] if first and not first.label else ""
    return clue[1:-1] if clue.startswith("“") and clue.endswith("”") else ""


def gate(point: Point, progress: Progress, today: date) -> Question | None:
    """The point's gate: recall for a fact, a new problem for a procedure, or else an explanation. None: not today."""
    tries_of = progress.practice.tries_of
    questions = [question for question in keyed(point) if question.id not in progress.practice.dropped]
    open_ended = [question for question in questions if not form_of(question).can_be_guessed]
    rested = [question for question in open_ended if today not in (tries_of(question).helped, tries_of(question).day)]
    if point.kind == "fact" and any(not question.label for question in open_ended):
        return least_asked([question for question in rested if not question.label], progress)
    if point.kind != "fact" and any(map(is_exercise, open_ended)):
        has_had_enough = sum(tries_of(question).day == today for question in open_ended) >= _TRIES_A_DAY
        has_answers = point.kind == "procedure" and any(q.keys and not q.by for q in open_ended)
        # The author's stand first. A model's short question on a concept is no explanation of it.
        fitting = [q for q in rested if (q.keys or not has_answers) and (point.kind == "procedure" or not q.by)]
        return None if has_had_enough else least_asked(fitting, progress)
    unseen = [question for question in rested if not tries_of(question).times]
    if point.kind == "procedure" and unseen:
        return unseen[0]
    question = explanation(point)
    tries = tries_of(question)
    is_spent = tries.day == today and tries.today >= _TRIES_A_DAY
    return None if is_spent or question.id in progress.practice.dropped else question


def warm_up(point: Point, progress: Progress) -> Question | None:
    """A question that puts a concept to use before its first gate: the author's choices, or else any one."""
    tries_of, dropped = progress.practice.tries_of, progress.practice.dropped
    questions = [question for question in keyed(point) if question.id not in dropped] if point.kind == "concept" else []
    if any(map(is_exercise, questions)):
        choices = [question for question in questions if question.in_part and not question.by][:_WARM_UPS]
        return next((question for question in choices if not tries_of(question).last), None)
    is_first = questions and not any(tries_of(question).times for question in (*questions, explanation(point)))
    return questions[0] if is_first else None


def review(point: Point, progress: Progress, today: date) -> Question:
    """The question to review with: the one asked least, and none whose key was seen today if there is another.

    One that counts only in part is asked once, and those that test what has been read come first. A model's come
    after the author's.
    """
    tries_of = progress.practice.tries_of
    questions = [
        question.model_copy(update={"in_part": True}) if is_on_other_text(point, question, progress) else question
        for question in questions_of(point, progress)
        if not form_of(question).can_be_guessed or (question.in_part and not tries_of(question).last)
    ]
    has_exercises = any(map(is_exercise, questions))
    questions.sort(key=lambda one: (has_exercises and bool(one.by), is_on_other_text(point, one, progress)))
    unseen = [question for question in questions if tries_of(question).helped != today]
    return least_asked(unseen, progress) or least_asked(questions, progress) or explanation(point)


def is_on_other_text(point: Point, question: Question, progress: Progress) -> bool:
    """Whether it is an exercise on a passage that the learner has yet to be shown."""
    is_elsewhere = question.evidence != point.anchor or bool(question.more_quotes)
    return is_exercise(question) and is_elsewhere and not progress.practice.tries_of(question).last


def unused_exercises(point: Point, progress: Progress) -> list[Question]:
    tries_of, dropped = progress.practice.tries_of, progress.practice.dropped
    return [q for q in keyed(point) if is_exercise(q) and not tries_of(q).last and q.id not in dropped]


def least_asked(questions: Sequence[Question], progress: Progress) -> Question | None:
    tries_of = progress.practice.tries_of
    return min(questions, key=lambda q: (tries_of(q).times, tries_of(q).last), default=None)
