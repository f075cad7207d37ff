"""Has a model judge an answer. An idea counts as met only if the model's quote is really in the learner's words."""

from typing import NamedTuple

from yat.model import entailment
from yat.model.request import Unusable
from yat.records.kinds import Frozen, Idea, Question
from yat.rules.forms.catalogue import form_of
from yat.rules.grading.ideas import can_judge, ideas_met
from yat.rules.grading.own_words import is_quoted, quotes_hold
from yat.study.mastery.question_sources import paragraphs_for
from yat.study.messages.sorting import can_read_answers
from yat.study.model_calls.structured import structured
from yat.study.study import Study
from yat.text.tokens import shorten

_SOURCE_CHARS = 3000


class IdeaJudged(Frozen):
    met: bool
    partly: bool = False
    has_error: bool = False
    quote: str = ""


class Judgement(Frozen):
    # Where the book prints no answer. It comes first, so that the model has its own before it gives a verdict.
    solution: str | None = None
    can_solve: bool = True
    ideas: list[IdeaJudged]


class Judged(NamedTuple):
    by: str
    quotes: list[str]  # the learner's words for each required idea, or "" where it is missing. A key is one idea.
    is_whole: bool = True  # false if its one idea has several parts, and the quote holds only some
    has_error: bool = False  # in another of those parts
    solution: str = ""  # the model's own, where the book prints none

    @property
    def is_correct(self) -> bool:
        return self.is_whole and all(self.quotes)


def judge(study: Study, question: Question, answer: str, earlier: str = "") -> Judged | None:
    """By the learner's model, or else the offline one. None if neither can say.

    The right parts of an `earlier` try need not be said again. It is for an answer that can earn nothing.
    """
    form = form_of(question)
    if study.client and can_read_answers(study):
        return _by_model(study, study.client.name, question, answer, earlier)
    if form.lacks_key():
        return None
    ideas = form.criteria()
    if not (form.is_in_sentences() and entailment.is_at_hand() and can_judge(answer, ideas)):
        return None
    quotes = ideas_met(answer, ideas, question.prompt, entailment.log_chances)
    return Judged(entailment.NAME, quotes) if quotes else None


def _by_model(study: Study, name: str, question: Question, answer: str, earlier: str) -> Judged:
    form = form_of(question)
    ideas, source, asked = form.criteria(), question.evidence, question.prompt
    if form.lacks_key():
        ideas, source = [Idea(about=question.prompt, says="")], "\n\n".join(paragraphs_for(study.course, question))
        asked = "\n".join([asked, *form.lines()])

    def fault_in(judgement: Judgement) -> str | None:
        quotes = [idea.quote for idea in judgement.ideas if idea.met]
        if form.lacks_key() and not judgement.can_solve:
            return None
        if form.lacks_key() and not form.in_own_words and judgement.solution is None:
            return "there is no `solution`"
        if len(judgement.ideas) != len(ideas):
            return f"{len(judgement.ideas)} verdicts for {len(ideas)} ideas"
        if not all(is_quoted(quote, answer) for quote in quotes):
            return "a quote is not a phrase of the answer"
        if quotes and not quotes_hold(quotes, ideas[: len(quotes)], answer):
            return "one quote stands for two ideas"
        return None

    task = {
        "question": asked,
        "source": shorten(source, _SOURCE_CHARS),
        "ideas": [idea.model_dump() for idea in ideas],
        "answer": answer,
    } | ({"earlier": earlier} if earlier else {})
    judgement = structured(study, "judge", task, Judgement, fault_in)
    if form.lacks_key() and not judgement.can_solve:
        raise Unusable("The model cannot work this exercise from its words alone.")
    found, solution = judgement.ideas, (judgement.solution or "") * form.lacks_key()
    first = found[0]
    if len(found) == 1 and first.partly and not first.met and form.takes_sentences() and is_quoted(first.quote, answer):
        return Judged(name, [first.quote], is_whole=False, has_error=first.has_error, solution=solution)
    return Judged(name, [idea.quote if idea.met else "" for idea in found], solution=solution)
