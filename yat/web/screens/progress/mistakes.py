"""The mistake book: each question that was missed, with the learner's answer, the right one and another try."""

from starlette.responses import Response

from yat.errors import YatError
from yat.rules.forms.catalogue import form_of
from yat.rules.forms.choice import Choice
from yat.rules.guard.key_masking import mask
from yat.rules.mastery.practice import Mistake
from yat.study.grading import answers
from yat.study.mastery import looking
from yat.study.mastery.past_questions import Miss, misses_behind
from yat.web.display.paging import paged
from yat.web.routes import Routes
from yat.web.screens import looks
from yat.web.visit import Row, Visit

routes = Routes()


@routes.get("/subjects/{env}/progress/mistakes")
def mistakes(visit: Visit) -> Response:
    study, practice, is_closed = visit.study, visit.study.progress.practice, bool(visit.given("closed"))
    listed = paged(range(len(practice.closed if is_closed else practice.mistakes))[::-1], visit.number("page"), 15)
    every = list(practice.mistakes.values())
    found = [Mistake.model_validate_json(practice.closed[n]) if is_closed else every[n] for n in listed.items]
    coming, secrets = looks.coming(visit), looking.keys_to_come(study)

    def row(mistake: Mistake, miss: Miss) -> Row:
        question, status, form = miss.question, study.mastery.find(miss.question.point), form_of(miss.question)
        is_coming = bool(status and status.point.id in coming)
        others = [key for key in secrets if not (is_coming and key in question.keys)]  # its own is folded away
        said = (Choice(question).chosen(miss.answer) if question.options else None) or miss.answer
        return {
            "mistake": mistake,
            "miss": miss,
            "is_latest": question.id == mistake.question.id,
            "prompt": mask(question.prompt, secrets),
            "options": [mask(option, others) for option in question.options],
            "said": mask(said, secrets),
            "key": "" if form.lacks_key() else mask(form.answer(), others),
            "correction": mask(mistake.correction, others),
            "origin": study.origin(question),
            "location": study.address(question),
            "is_coming": is_coming,
            "cover": looks.over_points(visit, [status.point.id]) if status and is_coming else None,
        }

    return visit.page(
        "progress/mistakes.html",
        rows=[
            row(one, miss) for one, misses in zip(found, misses_behind(study, found), strict=True) for miss in misses
        ],
        is_closed=is_closed,
        sizes=(len(practice.mistakes), len(practice.closed)),
        paging=listed,
        cover=looks.over_points(visit, ()),
    )


@routes.post("/subjects/{env}/progress/mistakes")
def correct(visit: Visit) -> Response:
    open_ones = visit.study.progress.practice.mistakes.values()
    if not (mistake := next((one for one in open_ones if visit.given("mistake") in one.records), None)):
        raise YatError("That mistake is no longer open.")
    if not visit.given("text"):
        raise YatError("Write what you will remember.")
    answers.correct(visit.study, mistake, visit.given("text"))
    return visit.go_back("Saved in your mistake book.")
