"""The Lesson page: the chat, and beside it the page that a citation opens."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from yat.errors import YatError
from yat.tutor.turn.spinner_text import doing
from yat.web import answers_seen, navigation
from yat.web.display import markup, parts, source_page, transcript
from yat.web.lesson_thread import Exchange, LessonThread
from yat.web.page_context import PageContext
from yat.web.pages import today
from yat.web.site import Site

_LESSON, _PAGE, _MESSAGE, _SEEN = "live_lesson", "lesson_page", "message", "seen"
_PHOTOS = ["jpg", "jpeg", "png", "webp"]
_LATEST = 10  # exchanges, so that a long lesson draws as fast as a new one
_FRAME_SECONDS = 0.1


def last_seen() -> LessonThread | None:
    """The lesson that has just ended in this tab."""
    return st.session_state.get(_LESSON)


def draw_unopened(visit: PageContext) -> None:
    parts.title("Lesson")
    if not visit.env:
        today.welcome(visit)
        return
    parts.empty("No lesson is open.", f"The next one in {visit.env.spec.title} begins with what is due today.")
    navigation.lesson_button("Start the lesson", visit.site, visit.env.name, type="primary")


def draw(site: Site, live_lesson: LessonThread) -> None:
    st.session_state[_LESSON] = live_lesson
    exchanges, is_busy = list(live_lesson.exchanges), live_lesson.is_busy
    moment = (id(live_lesson), len(exchanges), exchanges[-1].is_being_read)
    if st.session_state.get(_SEEN) != moment or live_lesson.is_over:  # a page left open would answer the next question
        st.session_state[_SEEN], st.session_state[_PAGE] = moment, None
    opened = st.session_state[_PAGE]

    def guarded(act: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            if len(live_lesson.exchanges) != len(exchanges):
                raise YatError("The lesson has moved on in another tab, so that was not sent. This is where it stands.")
            act()

        return parts.action(run)

    if not live_lesson.is_over:
        st.bottom.chat_input(
            "Your answer, a question, or /help",
            key=_MESSAGE,
            accept_file=live_lesson.has_model,
            file_type=_PHOTOS,
            on_submit=partial(_submit, live_lesson, guarded),
        )
    with st.container(key="lesson", horizontal=True, gap="large"):
        with st.container(key="chat"):
            _draw_earlier(site, live_lesson, exchanges[:-1])
            with st.container(key="latest"):
                live = st.empty()
                with live.container():
                    transcript.draw(exchanges[-1])
                if not is_busy:
                    _draw_citations(site, live_lesson, exchanges[-1], len(exchanges))
                status = st.empty()
                parts.told()
                with st.container(horizontal=True, key="replies"):
                    _draw_replies(site, live_lesson, guarded, is_busy=is_busy)
        if opened:
            source_page.draw(opened, partial(_open, site, live_lesson), lambda: st.session_state.update({_PAGE: None}))
    st.html('<script src="/keys.js"></script>', unsafe_allow_javascript=True)
    if is_busy:
        drawn = 0
        while not live_lesson.wait(_FRAME_SECONDS):
            events = list(exchanges[-1].events)
            if len(events) != drawn:
                with live.container():
                    transcript.draw(exchanges[-1])
            drawn = len(events)
            with status:  # on every pass, since Streamlit notices a click only when something is drawn
                parts.quiet(f"{'Stopping' if live_lesson.is_stopping else doing(events[-1]) if events else 'Working'}…")
        st.rerun()


def _submit(live_lesson: LessonThread, guarded: Callable[[Callable[[], object]], Callable[[], None]]) -> None:
    typed, before = st.session_state[_MESSAGE], len(live_lesson.exchanges)
    message, files = (typed, []) if isinstance(typed, str) else (typed.text, typed.files)
    if live_lesson.exchanges[-1].hides_a_question and not message.lstrip().startswith("/"):
        guarded(live_lesson.cover_passage)()  # keys.js does so at the first key, but a paste can outrun it
    else:
        guarded(partial(live_lesson.send, message, files[0].getvalue() if files else None))()
    if len(live_lesson.exchanges) == before:
        st.session_state[_MESSAGE] = message  # not sent, and not lost


def _draw_earlier(site: Site, live_lesson: LessonThread, exchanges: list[Exchange]) -> None:
    with st.container():
        hidden = max(0, len(exchanges) - _LATEST)
        if hidden and st.toggle("Show the whole lesson"):
            hidden = 0
        for number, exchange in enumerate(exchanges[hidden:], start=hidden + 1):
            with st.container(key=f"exchange-{number}"):
                transcript.draw(exchange)
                _draw_citations(site, live_lesson, exchange, number)


def _draw_citations(site: Site, live_lesson: LessonThread, exchange: Exchange, number: int) -> None:
    if live_lesson.is_over or live_lesson.is_closed_book or not exchange.citations:
        return
    with st.container(horizontal=True, key=f"citations-{number}"):
        for where, words in exchange.citations.items():
            st.button(
                markup.label(words),
                key=f"cite-{number}-{where}",
                on_click=parts.action(partial(_open, site, live_lesson, where)),
                icon=":material/menu_book:",
                type="tertiary",
                size="small",
            )
        if exchange is live_lesson.exchanges[-1] and live_lesson.has_credit_at_stake:
            parts.quiet("A look at the page makes this question practice.")


def _open(site: Site, live_lesson: LessonThread, where: str) -> None:
    with live_lesson.lesson() as lesson:
        lesson.need_open_book("pages")
        opened = source_page.open_page(site.home, lesson.library, where)
        opened.notes += answers_seen.note_page(
            lesson, opened.paragraphs, is_set_reading=live_lesson.exchanges[-1].is_being_read
        )
    st.session_state[_PAGE] = opened


def _draw_replies(
    site: Site,
    live_lesson: LessonThread,
    guarded: Callable[[Callable[[], object]], Callable[[], None]],
    *,
    is_busy: bool,
) -> None:
    """The button with the key `enter` is what Enter does in an empty box."""
    latest, turn = live_lesson.exchanges[-1], len(live_lesson.exchanges)
    if is_busy:
        st.button("Stop", on_click=live_lesson.stop)
    elif live_lesson.is_over:
        if live_lesson.parting:
            parts.notice(live_lesson.parting, "good")
        st.button("Back to Today", on_click=_leave, type="primary")
        navigation.lesson_button("Start another lesson", site, live_lesson.env)
    elif latest.hides_a_question:
        cover = guarded(live_lesson.cover_passage)
        st.button("Cover it and ask me", key=f"enter-cover-{turn}", on_click=cover, type="primary")
        st.button("Keep it open, for no credit", on_click=guarded(live_lesson.keep_passage))
        st.button("Wrap up", on_click=guarded(partial(live_lesson.send, "/wrap")))
    elif latest.is_being_read:
        st.button(
            "I have read it", key=f"enter-{turn}", on_click=guarded(partial(live_lesson.send, "")), type="primary"
        )
        st.button("Stop reading", on_click=guarded(partial(live_lesson.send, "/stop")))
    else:
        for words, message in live_lesson.replies:
            key = f"reply-{turn}-{message}" if message else f"enter-{turn}"
            st.button(markup.label(words), key=key, on_click=guarded(partial(live_lesson.send, message)))


def _leave() -> None:
    del st.session_state[_LESSON]
    navigation.go_to("today")
