"""The Lesson page: the chat, and beside it the page that a citation opens."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from yat.errors import YatError
from yat.tutor.turn.waiting import doing
from yat.web import answers_seen, navigation
from yat.web.display import markup, parts, source_page, transcript
from yat.web.lesson_thread import Exchange, Sitting
from yat.web.page_context import Visit
from yat.web.pages import today
from yat.web.site import Site

_SITTING, _PAGE, _MESSAGE, _SEEN = "sitting", "lesson_page", "message", "seen"
_LATEST = 10  # exchanges, so that a long lesson draws as fast as a new one
_FRAME_SECONDS = 0.1


def last_seen() -> Sitting | None:
    """The lesson that has just ended in this tab."""
    return st.session_state.get(_SITTING)


def draw_unopened(visit: Visit) -> None:
    parts.title("Lesson")
    if not visit.env:
        today.welcome(visit)
        return
    parts.empty("No lesson is open.", f"The next one in {visit.env.spec.title} begins with what is due today.")
    navigation.lesson_button("Start the lesson", visit.site, visit.env.name, type="primary")


def draw(site: Site, sitting: Sitting) -> None:
    st.session_state[_SITTING] = sitting
    exchanges, is_busy = list(sitting.exchanges), sitting.is_busy
    moment = (id(sitting), len(exchanges), exchanges[-1].is_being_read)
    if st.session_state.get(_SEEN) != moment or sitting.is_over:  # a page left open would answer the next question
        st.session_state[_SEEN], st.session_state[_PAGE] = moment, None
    opened = st.session_state[_PAGE]

    def guarded(act: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            if len(sitting.exchanges) != len(exchanges):
                raise YatError("The lesson has moved on in another tab, so that was not sent. This is where it stands.")
            act()

        return parts.action(run)

    if not sitting.is_over:
        st.bottom.chat_input(
            "Your answer, a question, or /help", key=_MESSAGE, on_submit=partial(_submit, sitting, guarded)
        )
    with st.container(key="lesson", horizontal=True, gap="large"):
        with st.container(key="chat"):
            _draw_earlier(site, sitting, exchanges[:-1])
            with st.container(key="latest"):
                live = st.empty()
                with live.container():
                    transcript.draw(exchanges[-1])
                if not is_busy:
                    _draw_citations(site, sitting, exchanges[-1], len(exchanges))
                status = st.empty()
                parts.told()
                with st.container(horizontal=True, key="replies"):
                    _draw_replies(site, sitting, guarded, is_busy=is_busy)
        if opened:
            source_page.draw(opened, partial(_open, site, sitting), lambda: st.session_state.update({_PAGE: None}))
    st.html('<script src="/keys.js"></script>', unsafe_allow_javascript=True)
    if is_busy:
        drawn = 0
        while not sitting.wait(_FRAME_SECONDS):
            events = list(exchanges[-1].events)
            if len(events) != drawn:
                with live.container():
                    transcript.draw(exchanges[-1])
            drawn = len(events)
            with status:  # on every pass, since Streamlit notices a click only when something is drawn
                parts.quiet(f"{'Stopping' if sitting.is_stopping else doing(events[-1]) if events else 'Working'}…")
        st.rerun()


def _submit(sitting: Sitting, guarded: Callable[[Callable[[], object]], Callable[[], None]]) -> None:
    message, before = st.session_state[_MESSAGE], len(sitting.exchanges)
    if sitting.exchanges[-1].hides_a_question and not message.lstrip().startswith("/"):
        guarded(sitting.cover_passage)()  # keys.js does so at the first key, but a paste can outrun it
    else:
        guarded(partial(sitting.send, message))()
    if len(sitting.exchanges) == before:
        st.session_state[_MESSAGE] = message  # not sent, and not lost


def _draw_earlier(site: Site, sitting: Sitting, exchanges: list[Exchange]) -> None:
    with st.container():
        hidden = max(0, len(exchanges) - _LATEST)
        if hidden and st.toggle("Show the whole lesson"):
            hidden = 0
        for number, exchange in enumerate(exchanges[hidden:], start=hidden + 1):
            with st.container(key=f"exchange-{number}"):
                transcript.draw(exchange)
                _draw_citations(site, sitting, exchange, number)


def _draw_citations(site: Site, sitting: Sitting, exchange: Exchange, number: int) -> None:
    if sitting.is_over or sitting.is_closed_book or not exchange.citations:
        return
    with st.container(horizontal=True, key=f"citations-{number}"):
        for where, words in exchange.citations.items():
            st.button(
                markup.label(words),
                key=f"cite-{number}-{where}",
                on_click=parts.action(partial(_open, site, sitting, where)),
                icon=":material/menu_book:",
                type="tertiary",
                size="small",
            )
        if exchange is sitting.exchanges[-1] and sitting.has_credit_at_stake:
            parts.quiet("A look at the page makes this question practice.")


def _open(site: Site, sitting: Sitting, where: str) -> None:
    with sitting.lesson() as lesson:
        lesson.need_open_book("pages")
        opened = source_page.open_page(site.home, lesson.library, where)
        opened.notes += answers_seen.note_page(
            lesson, opened.paragraphs, is_set_reading=sitting.exchanges[-1].is_being_read
        )
    st.session_state[_PAGE] = opened


def _draw_replies(
    site: Site, sitting: Sitting, guarded: Callable[[Callable[[], object]], Callable[[], None]], *, is_busy: bool
) -> None:
    """The button with the key `enter` is what Enter does in an empty box."""
    latest, turn = sitting.exchanges[-1], len(sitting.exchanges)
    if is_busy:
        st.button("Stop", on_click=sitting.stop)
    elif sitting.is_over:
        if sitting.parting:
            parts.notice(sitting.parting, "good")
        st.button("Back to Today", on_click=_leave, type="primary")
        navigation.lesson_button("Start another lesson", site, sitting.env)
    elif latest.hides_a_question:
        cover = guarded(sitting.cover_passage)
        st.button("Cover it and ask me", key=f"enter-cover-{turn}", on_click=cover, type="primary")
        st.button("Keep it open, for no credit", on_click=guarded(sitting.keep_passage))
        st.button("Wrap up", on_click=guarded(partial(sitting.send, "/wrap")))
    elif latest.is_being_read:
        st.button("I have read it", key=f"enter-{turn}", on_click=guarded(partial(sitting.send, "")), type="primary")
        st.button("Stop reading", on_click=guarded(partial(sitting.send, "/stop")))
    else:
        for words, message in sitting.replies:
            key = f"reply-{turn}-{message}" if message else f"enter-{turn}"
            st.button(markup.label(words), key=key, on_click=guarded(partial(sitting.send, message)))


def _leave() -> None:
    del st.session_state[_SITTING]
    navigation.go_to("today")
