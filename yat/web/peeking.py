"""Keeps the dashboard from being a crib: while a question is open, a look at its answer counts as in the chat."""

from collections.abc import Sequence

import streamlit as st

from yat.study.lesson import Lesson
from yat.tutor import voice
from yat.web import parts
from yat.web.site import Site


def may_look(site: Site, env: str, what: str) -> bool:
    """If it would cost the open question its credit, this asks first."""
    sitting = site.sitting
    if not sitting or sitting.env != env:
        return True
    with sitting.lesson() as lesson:
        lesson.need_open_book("looking things up")
    if not sitting.has_credit_at_stake:
        return True

    def look() -> None:
        with sitting.lesson() as lesson:
            lesson.note_help("dashboard")

    parts.notice(f"A question is open in your lesson. If you look at {what} now, it counts as practice until tomorrow.")
    st.button("Look anyway", on_click=parts.action(look), key=f"look-{what}")
    return False


def note_page(lesson: Lesson, paragraphs: Sequence[str], *, is_set_reading: bool) -> list[str]:
    """Returns what the look has cost. The passage that a question was set on is free until it is covered."""
    lesson.need_open_book("pages")
    seen = lesson.answered_in(paragraphs)
    if is_set_reading and lesson.asked:
        seen = [status for status in seen if lesson.asked.question.point not in status.names]
    costs = [voice.IN_VIEW] * (not is_set_reading and lesson.note_help("page"))
    return costs + [voice.spoilt(count) for count in [lesson.note_seen(seen, "page")] if count]
