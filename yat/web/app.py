"""Draws the frame around every page: the navigation, the choice of env, and a redraw after each publish."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from yat.home.env.env_file import Env
from yat.home.harness.prompts import use_harness_of
from yat.records.loss_notices import take_notices
from yat.study.learner import Learner
from yat.warehouse.connection import Warehouse
from yat.web import navigation
from yat.web.display import parts, theme
from yat.web.page_context import PageContext
from yat.web.pages import history, lesson, library, notebook, operations, point_map, today
from yat.web.site import Site

_WATCH_SECONDS = 1.5


def draw(site: Site) -> None:
    st.set_page_config(layout="wide", page_icon=theme.ICON)
    st.html(theme.STYLE)
    st.logo(theme.LOGO)
    pages = {
        "today": st.Page(partial(_framed, site, today.draw), title="Today", url_path="today", default=True),
        "lesson": st.Page(partial(_lesson, site), title="Lesson", url_path="lesson"),
        **{
            path: st.Page(partial(_framed, site, page), title=title, url_path=path)
            for path, title, page in (
                ("map", "Map", point_map.draw),
                ("history", "History", history.draw),
                ("library", "Library", library.draw),
                ("notebook", "Notebook and profile", notebook.draw),
                ("operations", "Operations", operations.draw),
            )
        },
    }
    chosen = st.navigation(list(pages.values()), position="top")
    st.set_page_config(page_title=f"{chosen.title} · yat")
    navigation.follow(pages)
    with parts.reporting():
        use_harness_of(site.home)
        chosen.run()


def _lesson(site: Site) -> None:
    if live_lesson := site.live_lesson or lesson.last_seen():
        lesson.draw(site, live_lesson)
    else:
        _framed(site, lesson.draw_unopened)


def _framed(site: Site, page: Callable[[PageContext], None]) -> None:
    edition, warehouse = site.edition, Warehouse(site.home.warehouse)
    with st.container(), parts.reporting(), warehouse.read():
        learner = Learner(site.home, site.clock, warehouse)
        parts.told()
        with st.container():
            for problem in (*learner.problems, *take_notices(site.home.tracker)):
                parts.notice(problem)
        with st.container(key="page"):
            with st.container(key="frame", horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
                if learner.state.shared.lessons.simulated:
                    st.html('<span class="simulated">Simulated learner</span>', width="content")
                env = _choose_env(site, learner)
            page(PageContext(site, learner, env))
    _redraw_after(site, edition)


def _choose_env(site: Site, learner: Learner) -> Env | None:
    envs = {env.name: env for env in sorted(learner.envs, key=lambda env: env.spec.status == "archived")}
    likely = (
        navigation.chosen_env(),
        site.live_lesson and site.live_lesson.env,
        learner.todays_env and learner.todays_env.name,
        *envs,
    )
    name = next((name for name in likely if name in envs), None)
    if len(envs) > 1:
        st.session_state["env_picker"] = name
        st.selectbox(
            "Env",
            envs,
            format_func=lambda name: parts.name_of(envs[name]),
            key="env_picker",
            on_change=lambda: navigation.choose_env(st.session_state["env_picker"]),
            label_visibility="collapsed",
            width=320,
        )
    return envs[name] if isinstance(name, str) else None


@st.fragment(run_every=_WATCH_SECONDS)
def _redraw_after(site: Site, edition: object) -> None:
    if site.edition != edition:
        st.rerun()
