"""The titles, notices, tables and sections that every page is made of."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, date, datetime
from typing import Literal

import streamlit as st

from yat.errors import reporting_failure
from yat.home.env.env_file import Env
from yat.home.settings import Clock
from yat.tutor.views.questions import when
from yat.web.display import markup
from yat.web.display.markup import Html, tag

Tone = Literal["plain", "good", "attention"]
_TOLD = "told"


def show(*parts: Html | None) -> None:
    whole = tag("div.yat", *parts)
    if whole.has_maths or "<pre>" in whole:  # only Streamlit's Markdown sets formulas and colours code
        st.markdown(whole, unsafe_allow_html=True)
    else:
        st.html(whole)


def title(words: str, aside: str = "") -> None:
    show(tag("h1", words), tag("p.quiet", markup.sentence(aside)) if aside else None)


def quiet(words: str) -> None:
    show(tag("p.quiet", markup.sentence(words)))


def notice(words: str, tone: Tone = "attention") -> None:
    show(tag(f"p.notice.{tone}", markup.sentence(words), role="status"))


def empty(what: str, next_step: str) -> None:
    """Stands where there is nothing to show yet."""
    show(tag("div.empty", tag("strong", what), tag("p", markup.sentence(next_step))))


def table(rows: Sequence[Sequence[object]], header: Sequence[str] = ()) -> None:
    show(markup.table(rows, header))


def mark(words: str, kind: str) -> Html:
    """A word behind the dot of its colour, so that the colour is never the only sign."""
    return tag(f"span.mark.{kind}", words)


@contextmanager
def section(heading: str, aside: str = "") -> Iterator[None]:
    with st.container(border=True, height="stretch"), reporting():
        show(tag("h2", heading), tag("p.quiet", markup.sentence(aside)) if aside else None)
        yield


def reporting() -> AbstractContextManager[None]:
    """What fails in one part of a page is told there, and the rest is still drawn."""
    return reporting_failure(notice)


def tell_next(words: str, tone: Tone = "attention") -> None:
    """From a callback, or ahead of a redraw: it is shown once, by `told`."""
    st.session_state.setdefault(_TOLD, []).append((words, tone))


def told() -> None:
    with st.container():  # one place, whatever it holds, so that what follows it keeps its own
        for words, tone in st.session_state.pop(_TOLD, ()):
            notice(words, tone)


def action(act: Callable[[], str | None]) -> Callable[[], None]:
    """A callback that tells what it did, or why it could not."""

    def run() -> None:
        with reporting_failure(tell_next):
            if done := act():
                tell_next(done, "good")

    return run


def name_of(env: Env) -> str:
    return env.name if env.spec.title == env.name else f"{env.spec.title} ({env.name})"


def day_of(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def moment_of(utc: datetime, clock: Clock) -> str:
    local = utc.replace(tzinfo=UTC).astimezone(clock.zone)
    return f"{when(local.date(), clock.now().astimezone(clock.zone).date()).removeprefix('on ')} at {local:%H:%M}"
