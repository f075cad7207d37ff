"""Shows how far the warehouse is behind the records and the media, with the button that publishes."""

import streamlit as st

from yat.sources.media import media_files
from yat.web.display import parts
from yat.web.page_context import PageContext


def draw(visit: PageContext, *, only_if_behind: bool = False) -> None:
    site, state = visit.site, visit.learner.state
    is_behind = state.unpublished > 0
    if site.is_publishing:
        words = "Bringing the charts up to date. This page will redraw itself."
    elif state.published_at:
        words = f"Last updated {parts.moment_of(state.published_at, visit.learner.clock)}. "
        words += "The charts are not up to date yet." if is_behind else "Everything is up to date."
    else:
        is_behind = is_behind or any(media_files(site.home, env.name) for env in visit.learner.envs)
        words = (
            "The charts are not up to date yet, so they are empty." if is_behind else "There is nothing to chart yet."
        )
    with st.container(horizontal=True, vertical_alignment="center", key="freshness"):
        if is_behind or not only_if_behind:
            parts.quiet(words)
        if is_behind and not site.is_publishing:
            st.button("Update now", on_click=site.publish, size="small")
    for problem in site.publishing_problems:
        parts.notice(problem)
