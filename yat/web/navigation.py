"""Moving between pages and envs."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from yat.web.display import parts
from yat.web.site import Site

_NEXT_PAGE, _ENV = "next_page", "env"


def go_to(page: str) -> None:
    """From a callback, where Streamlit cannot switch pages yet."""
    st.session_state[_NEXT_PAGE] = page


def follow(pages: Mapping[str, st.Page]) -> None:
    if page := st.session_state.pop(_NEXT_PAGE, None):
        st.switch_page(pages[page])


def link(words: str, page: str, **options: Any) -> None:
    st.button(words, on_click=partial(go_to, page), **options)


def choose_env(name: str) -> None:
    st.session_state[_ENV] = name


def chosen_env() -> str | None:
    return st.session_state.get(_ENV)


def lesson_button(words: str, site: Site, env: str, command: str = "", **options: Any) -> None:
    def begin() -> None:
        site.open_lesson(env, command)
        go_to("lesson")

    st.button(words, on_click=parts.action(begin), **options)
