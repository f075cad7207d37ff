"""Works out the places that a turn has cited, and where the book beside it should lie open."""

from contextlib import suppress

from yat.errors import YatError
from yat.rules.forms.catalogue import form_of
from yat.rules.guard.reply_parts import LOCATION
from yat.study.lesson import Lesson
from yat.study.mastery.chosen_questions import leans_on_its_page
from yat.web.lessons.screen import Exchange, Place

_MOST_CITATIONS = 8


def name_citations(exchange: Exchange, lesson: Lesson) -> None:
    """Of those in a model's reply. Only a place that can be opened counts."""
    written = "".join(event.content for event in exchange.events if event.metadata.get("style") == "markdown")
    with lesson.library.read():
        for where in list(dict.fromkeys(LOCATION.findall(written)))[:_MOST_CITATIONS]:
            with suppress(YatError):
                lesson.library.locate(where)
                exchange.citations[where] = lesson.place_name(where)


def turn_book(exchange: Exchange, before: Exchange | None, lesson: Lesson) -> None:
    """It is covered while the learner is to answer from memory, until they take help from it."""
    headings = [e for e in exchange.events if e.metadata.get("style") == "source" and e.metadata.get("location")]
    heading = exchange.passage if exchange.passage in headings else next(reversed(headings), None)
    shown = heading and Place(heading.metadata["location"], [e.content for e in exchange.quoted_after(heading)])
    asked, mark = lesson.asked, lesson.progress.read_along.stretch_in_hand()
    where = lesson.address(asked.question) if asked else None
    own = Place(where, [form_of(asked.question).quote()]) if asked and where else None
    has_moved_on = not before or any(e.metadata.get("style") == "question" for e in exchange.events)
    if exchange.passage:
        exchange.place, exchange.is_book_open = shown or own, True
    elif asked and leans_on_its_page(asked.question) and (has_moved_on or not shown):
        exchange.place, exchange.is_book_open = own and Place(own.location, [asked.question.prompt]), True
    elif asked and not form_of(asked.question).has_a_passage and not shown and not lesson.sealed_question:
        exchange.place = own  # which stays covered, since it has the backs of the next cards too
    elif not lesson.sealed_question:
        exchange.place = shown or own or (before and before.place) or None
        exchange.is_book_open = not (mark and not asked and mark.stage in ("predicting", "retelling"))
    elif shown and asked and asked.aided and not has_moved_on:
        exchange.place, exchange.is_book_open = shown, True
    elif before and not has_moved_on:
        exchange.place, exchange.is_book_open = before.place, before.is_book_open
    else:
        exchange.place = (shown if asked and asked.example else None) or own
