"""A question at its own address: the lesson while it is open, and afterwards what came of it."""

from starlette.responses import Response

from yat.rules.forms.catalogue import form_of
from yat.rules.guard.key_masking import mask
from yat.study.mastery import looking
from yat.study.mastery.past_questions import past_question
from yat.web.routes import Routes
from yat.web.screens import looks
from yat.web.screens.study import lesson
from yat.web.visit import Visit

routes = Routes()


@routes.get("/subjects/{env}/questions/{record}")
def question(visit: Visit) -> Response:
    thread = visit.site.lesson_in(visit.env.name)
    if thread and (thread.is_busy or thread.screen.controls.question == visit.path("record")):
        return lesson.draw(visit, thread)
    study = visit.study
    past = past_question(study, visit.path("record"))
    status = study.mastery.find(past.question.point)
    points = [status.point.id] if status else []
    return visit.page(
        "study/question.html",
        past=past,
        record=visit.path("record"),
        prompt=mask(past.question.prompt, looking.keys_to_come(study)),
        key=form_of(past.question).answer() if past.is_settled and not form_of(past.question).lacks_key() else "",
        origin=study.origin(past.question),
        where=study.address(past.question),
        number=study.mastery.all().index(status) if status else None,
        is_coming=not looks.coming(visit).isdisjoint(points),
        cover=looks.over_points(visit, points),
        is_open=bool(thread),
    )
