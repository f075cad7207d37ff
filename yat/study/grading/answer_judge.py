"""Has a model judge an answer. An idea counts as met only if the model's quote is really in the learner's words."""

from yat.model import entailment
from yat.records.kinds import Frozen, Idea, Question
from yat.rules.forms.catalogue import form_of
from yat.rules.grading.ideas import can_judge, ideas_met
from yat.rules.grading.own_words import is_quoted, quotes_hold
from yat.study.mastery.question_sources import paragraphs_for
from yat.study.model_calls.structured import structured
from yat.study.study import Study
from yat.text.tokens import shorten

_SOURCE_CHARS = 3000


class IdeaJudged(Frozen):
    met: bool
    quote: str = ""


class Judgement(Frozen):
    ideas: list[IdeaJudged]


def judge(study: Study, question: Question, answer: str) -> tuple[str, list[str]] | None:
    """The judge's name and its quotes: the learner's model, or else the offline one. None if neither can say."""
    form = form_of(question)
    if form.lacks_key() and not (study.client and form.in_own_words):  # a result is not checked by reading
        return None
    if study.client:
        return study.client.name, ask_model(study, question, answer)
    ideas = form.criteria()
    if not (form.is_in_sentences() and entailment.is_at_hand() and can_judge(answer, ideas)):
        return None
    quotes = ideas_met(answer, ideas, question.prompt, entailment.log_chances)
    return (entailment.NAME, quotes) if quotes else None


def ask_model(study: Study, question: Question, answer: str) -> list[str]:
    """The learner's words for each required idea, or "" where it is missing. A key counts as one idea."""
    ideas, source = form_of(question).criteria(), question.evidence
    if form_of(question).lacks_key():
        ideas, source = [Idea(about=question.prompt, says="")], "\n\n".join(paragraphs_for(study.course, question))

    def fault_in(judgement: Judgement) -> str | None:
        quotes = [idea.quote for idea in judgement.ideas if idea.met]
        if len(judgement.ideas) != len(ideas):
            return f"{len(judgement.ideas)} verdicts for {len(ideas)} ideas"
        if not all(is_quoted(quote, answer) for quote in quotes):
            return "a quote is not a phrase of the answer"
        if quotes and not quotes_hold(quotes, ideas[: len(quotes)], answer):
            return "one quote stands for two ideas"
        return None

    task = {
        "question": question.prompt,
        "source": shorten(source, _SOURCE_CHARS),
        "ideas": [idea.model_dump() for idea in ideas],
        "answer": answer,
    }
    return [idea.quote if idea.met else "" for idea in structured(study, "judge", task, Judgement, fault_in).ideas]
