"""Counts a look at an answer on a web page as help, as the chat does, while its question is open."""

from collections.abc import Sequence

import streamlit as st

from yat.rules.mastery.mastery_map import PointStatus
from yat.study.lesson import Lesson
from yat.tutor.views import questions
from yat.web.display import parts
from yat.web.page_context import PageContext
from yat.web.site import Site


def may_look(site: Site, env: str, what: str) -> bool:
    """If it would cost the open question its credit, this asks first."""
    live_lesson = site.live_lesson_in(env)
    if not live_lesson:
        return True
    with live_lesson.lesson() as lesson:
        lesson.need_open_book("looking things up")
    if not live_lesson.has_credit_at_stake:
        return True

    def look() -> None:
        with live_lesson.lesson() as lesson:
            lesson.note_help("dashboard")

    parts.notice(f"A question is open in your lesson. If you look at {what} now, it counts as practice until tomorrow.")
    st.button("Look anyway", on_click=parts.action(look), key=f"look-{what}")
    return False


def unfold(visit: PageContext, what: str, answers: Sequence[PointStatus], key: str) -> bool:
    """What answers a question of today's is shown only on request. In a lesson, that makes the question practice."""
    if not answers:
        return True
    if not st.toggle(f"Show {what}, which would help with today's questions", key=f"unfold-{key}"):
        return False
    if live_lesson := visit.site.live_lesson_in(visit.study.env.name):
        with live_lesson.lesson() as lesson:
            seen = filter(None, (lesson.mastery.find(status.point.id) for status in answers))
            count = lesson.note_seen(list(seen), "dashboard")
        if count:
            parts.notice(questions.answer_seen_note(count))
    return True


def note_found(site: Site, env: str, paragraphs: Sequence[str]) -> list[str]:
    """Returns what a search's hits, or a page opened from them, have cost the open lesson."""
    if not (live_lesson := site.live_lesson_in(env)) or not paragraphs:
        return []
    with live_lesson.lesson() as lesson:
        return note_page(lesson, paragraphs, is_set_reading=live_lesson.exchanges[-1].is_being_read)


def note_page(lesson: Lesson, paragraphs: Sequence[str], *, is_set_reading: bool) -> list[str]:
    """Returns what the look has cost. The passage that a question was set on is free until it is covered."""
    lesson.need_open_book("pages")
    seen = lesson.answered_in(paragraphs)
    if is_set_reading and lesson.asked:
        seen = [status for status in seen if lesson.asked.question.point not in status.names]
    costs = [questions.IN_VIEW] * (not is_set_reading and lesson.note_help("page"))
    return costs + [questions.answer_seen_note(count) for count in [lesson.note_seen(seen, "page")] if count]
