"""The conversation of a lesson: what it shows, and what its buttons and its box send."""

import re

from markupsafe import Markup
from starlette.datastructures import UploadFile
from starlette.responses import HTMLResponse, Response

from yat.errors import YatError
from yat.rules.grading.algebra.preview import preview
from yat.rules.messages.plain_requests import request_in
from yat.study.mastery import looking
from yat.text.formulas.spans import FORMULA
from yat.tutor.commands.photo import MAX_PHOTO_BYTES
from yat.tutor.turn.spinner_text import doing
from yat.web import streams
from yat.web.display import markup
from yat.web.display.mathml import typeset
from yat.web.display.transcript import Transcript
from yat.web.lessons.screen import Place
from yat.web.lessons.thread import LessonThread
from yat.web.routes import Routes
from yat.web.site import Notice
from yat.web.visit import Visit

routes = Routes()
_LATEST = 8  # exchanges, so that a long lesson draws as fast as a new one
_MATHEMATICAL = re.compile(r"[\^/\\_*√]|sqrt|\d[eE][-+]?\d")  # without these, it looks as it is typed


@routes.get("/subjects/{env}/study")
def study(visit: Visit) -> Response:
    thread = visit.site.last_lesson_in(visit.env.name)
    return draw(visit, thread) if thread else visit.page("study/unopened.html")


def draw(visit: Visit, thread: LessonThread) -> Response:
    screen, is_busy = thread.screen, thread.is_busy
    exchanges, controls = list(screen.exchanges), screen.controls
    is_live = not (is_busy or thread.is_over)
    hidden = 0 if visit.given("all") else max(0, len(exchanges) - _LATEST)
    first = screen.count + 1 - len(exchanges)  # the earliest may not have been kept
    drawn = [
        Transcript(visit.env.name, exchange, first + place, is_last, controls.choices * is_last).draw()
        for place, exchange in enumerate(exchanges)
        for is_last in [is_live and exchange is exchanges[-1]]
        if place >= hidden
    ]
    if visit.wants_part and is_live:
        visit.site.snapshot.load_soon()
    has_address = is_live and controls.question
    values = {
        "thread": thread,
        "screen": screen,
        "latest": exchanges[-1],
        "controls": controls,
        "exchanges": drawn,
        "has_earlier": bool(hidden),
        "is_busy": is_busy,
        "status": _status(thread),
        "own_address": visit.here("questions", controls.question) if has_address else visit.here("study"),
    }
    if visit.wants_part:
        return HTMLResponse(visit.part("study/conversation.html", **values))
    return visit.page("study/lesson.html", **values)


def _status(thread: LessonThread) -> str:
    events = thread.screen.latest.events
    return "Stopping" if thread.is_stopping else doing(events[-1]) if events else "Working"


@routes.get("/subjects/{env}/study/events")
def turn_events(visit: Visit) -> Response:
    if not (thread := visit.site.last_lesson_in(visit.env.name)):
        return streams.until_done(str, bool)

    def so_far() -> Markup:
        drawn = Transcript(visit.env.name, thread.screen.latest, thread.screen.count, is_live=False).draw()
        return drawn + markup.tag("p.working", _status(thread))

    return streams.until_done(so_far, lambda: thread.is_busy)


@routes.post("/subjects/{env}/study/start")
def start(visit: Visit) -> Response:
    """With a `command`, such as /mock, from a button on another screen."""
    command = " ".join(filter(None, map(visit.given, ("command", "text"))))
    if quote := visit.given("quote"):
        command += f"\n\n“{quote}” ({visit.given('at')})"
    said = "\n\n".join(filter(None, [visit.given("said") or visit.given("text"), quote and f"“{quote}”"]))
    visit.site.open_lesson(visit.env.name, command, said or None)
    return visit.go(visit.here("study"))


@routes.post("/subjects/{env}/study/say")
def say(visit: Visit) -> Response:
    if not (thread := visit.site.lesson_in(visit.env.name)):
        raise YatError("That lesson has ended, so this was not sent. Start another from Today.")
    try:
        _act(visit, thread)
    except YatError as error:
        visit.notices.append(Notice(str(error), "problem"))
    return draw(visit, thread) if visit.wants_part else visit.go(visit.here("study"))


def _act(visit: Visit, thread: LessonThread) -> None:
    act, seen, latest = visit.given("act"), visit.given("seen"), thread.screen.latest
    message, photo = visit.given("message"), visit.form.get("photo")
    if act == "stop":
        thread.stop()
    elif act == "cover":
        with thread.between_turns(seen):
            latest.cover()
    elif act == "keep":
        with thread.between_turns(seen) as lesson:
            lesson.note_help("passage")
            latest.is_kept = True
    elif act == "look":
        _look(visit, thread)
    elif act == "ideas":
        thread.send(" ".join(visit.all_given("idea")) or "none", seen=seen)
    elif "press" in visit.form:
        thread.send(visit.given("press"), visit.given("said"), seen=seen)
    elif isinstance(photo, UploadFile) and photo.filename:
        thread.send(message, f"(A photo) {message}", photo.file.read(MAX_PHOTO_BYTES + 1), seen)
    elif latest.hides_a_question and message and not (message.startswith("/") or request_in(message)):
        thread.send(f"/ask {message}", message, seen=seen)  # no answer is graded with its passage in view
    elif message:
        thread.send(message, seen=seen)


def _look(visit: Visit, thread: LessonThread) -> None:
    with thread.between_turns(visit.given("seen")) as lesson:
        latest = thread.screen.latest
        if (wanted := visit.given("at")) and not (latest.place and latest.place.location == wanted):
            latest.place = Place(wanted, [])
        if latest.place:
            paragraphs = [block.text for block in lesson.library.locate(latest.place.location)[1].blocks]
            stake = looking.stake_in_text(lesson, paragraphs, is_set_reading=latest.is_being_read)
            looking.accept(lesson, stake, "page")
            latest.is_book_open = True
            latest.looks += 1


@routes.get("/formula")
def formula(visit: Visit) -> Response:
    text = visit.given("text")
    if FORMULA.search(text):
        return HTMLResponse(markup.with_maths(text))
    latex = preview(text) if _MATHEMATICAL.search(text) and not text.startswith("/") else None
    return HTMLResponse(typeset(rf"\displaystyle {latex}") if latex else "")
