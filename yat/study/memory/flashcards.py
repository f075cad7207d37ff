"""Makes flashcards of the learner's own notes, mistakes and answered questions."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from yat.connectors.apps.anki import Card
from yat.records import kinds
from yat.records.kinds import Question
from yat.rules.fold import retracted_ids
from yat.rules.forms.catalogue import form_of
from yat.rules.mastery.hidden_keys import awaited, suggests_key
from yat.rules.mastery.practice import Mistake
from yat.rules.mastery.question_bank import explanation
from yat.sources.places import place_name
from yat.study.drafting.question_citations import with_citation
from yat.study.memory.notebook import Notebook
from yat.study.study import Study
from yat.warehouse.current_state import records_of


def cards_of(study: Study) -> list[Card]:
    """The env's cards. A question has one, missed or not, so that closing a mistake adds none."""
    progress, mastery = study.progress, study.mastery
    current = filter(mastery.still_asks, _answered(study))
    cards = {question.id: (question.point, _question_card(study, question)) for question in current}
    for mistake in (*progress.practice.closed_mistakes, *progress.practice.mistakes.values()):
        if mastery.still_asks(mistake.question):
            cards[mistake.question.id] = (mistake.question.point, _mistake_card(study, mistake))
    in_anki = {one.card.id for one in study.library.cards() if one.card.has_lasting_id}  # which would have them twice
    about = [
        (status.point.id if status else name, card)
        for name, (point, card) in (dict(_note_cards(study)) | cards).items()
        if not ((status := mastery.find(point)) and (status.suspended or status.point.id in in_anki))
    ]
    # An export must not be a way to look up the answers to a test that is under way.
    sealed = {status.point.id if (status := mastery.find(q.point)) else q.id for q in awaited(progress)}
    if held := sum(name in sealed for name, _ in about):
        study.notices.append(
            f"{study.env.name}: {held} left out for now, since a lesson or a quiz is waiting for your answer."
        )
    return [card for name, card in about if name not in sealed]


def _answered(study: Study) -> Iterator[Question]:
    """From the records, since the fold keeps only the latest questions."""
    records = records_of(study.learner.home, study.learner.warehouse, study.env.name)
    retracted = retracted_ids(records)
    asked = {r.id: r.data.question for r in records if isinstance(r.data, kinds.QuestionAsked)}
    for record in records:
        is_settled = isinstance(record.data, kinds.AnswerGraded) and record.data.verdict != "partial"
        if is_settled and record.id not in retracted and (question := asked.get("".join(record.cites[:1]))):
            yield question


def _question_card(study: Study, question: Question) -> Card:
    citation = study.addressed(question).citation
    # The place stands on the front of the card, so it must not name the answer.
    is_secret = partial(suggests_key, keys=question.keys)
    where = citation and place_name(study.library, citation.location, citation.section, is_secret=is_secret)
    form = form_of(question)
    options = [line.strip() for line in form.lines() if not form.in_own_words]
    return Card(
        id=f"question/{question.id}",
        front="\n".join([question.prompt, *options]),
        back=form.answer(),
        extra=tuple(filter(None, [question.why or ("" if form.answer_parts() else form.quote())])),
        location=where or question.author,
        kind="question",
        is_keyed=not form.in_own_words,
    )


def _mistake_card(study: Study, mistake: Mistake) -> Card:
    card = _question_card(study, mistake.question)
    said = {"You once said": mistake.answer, "Your correction": mistake.correction}
    own = [f"{label}: {text}" for label, text in said.items() if text]
    return replace(card, extra=(*own, *card.extra), kind="mistake")


def _note_cards(study: Study) -> Iterator[tuple[str, tuple[str | None, Card]]]:
    notebook = Notebook(study)
    statuses = {
        status.point.id: status for note in study.progress.notebook.kept if (status := study.mastery.find(note.point))
    }
    for status in statuses.values():
        if note := notebook.latest(status):
            first = notebook.versions(status)[0].point  # so that the card outlives a rename
            cited = with_citation(study.course, status.point, explanation(status.point)).citation
            where = place_name(study.library, cited.location, cited.section) if cited else status.point.location
            card = Card(f"note/{first}", f"Explain: {status.point.title}", note.text, (), where, "note")
            yield card.id, (status.point.id, card)
