"""How far the warehouse is behind the records and the media, and the button that publishes."""

import streamlit as st

from yat.sources.media import media_files
from yat.text.tokens import counted
from yat.web.display import parts
from yat.web.page_context import PageContext


def draw(visit: PageContext, *, only_if_behind: bool = False) -> None:
    site, state = visit.site, visit.learner.state
    is_behind = state.unpublished > 0
    if site.is_publishing:
        words = "Publishing your latest records. This page will redraw itself."
    elif state.published_at:
        words = f"The warehouse was published {parts.moment_of(state.published_at, visit.learner.clock)}"
        words += (
            f". The charts lack {counted(state.unpublished, 'newer record')}." if is_behind else ", and is current."
        )
    else:
        is_behind = is_behind or any(media_files(site.home, env.name) for env in visit.learner.envs)
        words = (
            "The warehouse has yet to be built, so the charts are empty." if is_behind else "Nothing is published yet."
        )
    with st.container(horizontal=True, vertical_alignment="center", key="freshness"):
        if is_behind or not only_if_behind:
            parts.quiet(words)
        if is_behind and not site.is_publishing:
            st.button("Publish now", on_click=site.publish, size="small")
    for problem in site.publishing_problems:
        parts.notice(problem)
