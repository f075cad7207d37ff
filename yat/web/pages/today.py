"""The Today page. It reads the warehouse plus the newer records, as a lesson does, so it is never behind."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from yat.home.env.env_file import install_starter
from yat.rules.mastery.counts import point_counts
from yat.rules.mastery.outcomes import STATES
from yat.sources.env_library import unindexed
from yat.sources.media import media_files
from yat.study.drafting.sources import add_sources
from yat.study.mastery import reports
from yat.study.mastery.reports import Report
from yat.study.project.plan import Project
from yat.study.study import Study
from yat.text.tokens import counted, shorten
from yat.tutor.views import reports as views
from yat.warehouse.flow_runs import failure_notices, latest_runs
from yat.web import freshness, navigation
from yat.web.display import charts, markup, parts
from yat.web.display.markup import Html, tag
from yat.web.page_context import PageContext

_LISTED_MISTAKES = 4


def draw(visit: PageContext) -> None:
    parts.title(f"{visit.today:%A} {visit.today.day} {visit.today:%B}")
    if not visit.env:
        welcome(visit)
        return
    with parts.reporting():
        report = reports.today(visit.study)
        _block(visit, report)
        with st.grid(3, min_column_width=220):
            _reviews(visit, report)
            (_plan_done if _has_only_a_plan(visit) else _standing)(visit)
            _goal(visit, report)
        with st.grid(2, min_column_width=320):
            _mistakes(visit)
            _waiting(visit, report)
    freshness.draw(visit)
    charts.preload()


def welcome(visit: PageContext) -> None:
    def try_starter() -> None:
        home = visit.site.home
        env, sources = install_starter(home)
        if not media_files(home, env.name):
            add_sources(home, visit.site.clock, env.name, sources).or_raise()
        visit.site.open_lesson(env.name)
        navigation.go_to("lesson")

    with st.container(border=True, key="hero"):
        words = "yat shows you a passage, covers it, and has you recall or explain it. What you miss comes back."
        parts.show(tag("p.eyebrow", "Welcome"), tag("h2.big", "Bring something that you want to know"), tag("p", words))
        with st.container(horizontal=True):
            navigation.link("Add a book", "library", type="primary")
            st.button("Try the starter lesson", on_click=parts.action(try_starter))


def _block(visit: PageContext, report: Report) -> None:
    study, block, live_lesson = visit.study, visit.learner.todays_env, visit.site.live_lesson
    env = study.env
    if block and block.name == env.name:
        eyebrow = "Today's plan"
    else:
        eyebrow = f"Your pick. Today's plan is {block.spec.title}" if block else "A rest day. Study anyway if you like"
    is_bare = env.spec.mode != "project" and not study.library.sources() and not study.course.map.points
    plan = "This subject has no source yet." if is_bare else _plan(visit, report)
    with st.container(border=True, key="hero"):
        parts.show(tag("p.eyebrow", eyebrow), tag("h2.big", env.spec.title), tag("p", plan))
        if live_lesson:
            elsewhere = f" in {live_lesson.env}" * (live_lesson.env != env.name)
            navigation.link(markup.label(f"Back to your lesson{elsewhere}"), "lesson", type="primary")
        elif is_bare:
            navigation.link("Add a book", "library", type="primary")
        else:
            navigation.lesson_button("Start the lesson", visit.site, env.name, type="primary")


def _plan(visit: PageContext, report: Report) -> str:
    steps = [f"your unfinished {report['grill']}"] * bool(report["grill"])
    steps += [counted(len(report["reviews"]), "review")] * bool(report["reviews"])
    if visit.study.env.spec.mode == "project":
        current = Project(visit.study).current
        steps.append(f"sub-task {current.number}, {current.task.title}" if current else "the plan of your project")
    elif report["next_point"]:
        steps.append(views.next_in_words(reports.for_screen(visit.study, report)))
    if not steps:
        return "Nothing is due, and no new point is open. A quiz can go over what you know."
    return f"Coming up: {', then '.join(steps)}" + "." * (not steps[-1].endswith((".", "?", "!")))


def _figure(number: object, of: str = "") -> Html:
    return tag("p.figure", number, tag("small", f" {of}") if of else None)


def _reviews(visit: PageContext, report: Report) -> None:
    with parts.section("Reviews"):
        missed, done = sum(row["open_mistake"] for row in report["reviews"]), report["reviews_done"]
        remarks = [
            f"{missed} after a miss" * bool(missed),
            views.later_in_words(report),
            f"{done} done today" * bool(done),
        ]
        words = ". ".join(filter(None, remarks)) or "A point comes back the day after you explain it"
        parts.show(_figure(len(report["reviews"]), "due"), tag("p.quiet", f"{words}."))
        for env in visit.learner.envs:
            if (
                env is not visit.env
                and env.spec.status == "active"
                and (due := len(Study(visit.learner, env).due_today()))
            ):
                label, choose = (
                    markup.label(f"{due} more in {env.spec.title}"),
                    partial(navigation.choose_env, env.name),
                )
                st.button(label, key=f"due-{env.name}", on_click=choose, size="small")


def _has_only_a_plan(visit: PageContext) -> bool:
    return visit.study.env.spec.mode == "project" and not visit.study.course.map.points


def _plan_done(visit: PageContext) -> None:
    with parts.section("Sub-tasks completed"):
        project = Project(visit.study)
        done = sum(project.work_on(planned).status == "completed" for planned in project.plan)
        bar = _bar({"recalled": done, "new": len(project.plan) - done})
        parts.show(_figure(done, f"of {len(project.plan)} in the plan"), bar)


def _bar(counts: Mapping[str, int]) -> Html:
    return tag("div.bar", *(tag(f"span.{state}", style=f"flex-grow:{n}") for state, n in counts.items() if n))


def _standing(visit: PageContext) -> None:
    with parts.section("Points explained"):
        points = point_counts(visit.study.mastery.all())
        counts, own = points.by_state, points.self_assessed
        shown = [state for state in reversed(STATES) if counts[state]]
        marks = [parts.mark(f"{counts[state]} {state}", state) for state in shown]
        parts.show(
            _figure(points.passed, f"of {points.total} on the map"),
            _bar({state: counts[state] for state in shown}),
            tag("p.marks.quiet", *marks, tag("span", f"{own} self-assessed") if own else None),
        )
        if points.suspended:
            parts.quiet(views.suspended_in_words(points.suspended))


def _goal(visit: PageContext, report: Report) -> None:
    spec, forecast = visit.study.env.spec, report["forecast"]
    with parts.section("Goal"):
        if spec.goal:
            parts.show(tag("p", spec.goal))
        if forecast:
            parts.quiet(views.forecast_in_words(forecast))
        else:
            parts.quiet(f"For a forecast, set `goal_date` in `envs/{visit.study.env.name}/env.toml`.")


def _mistakes(visit: PageContext) -> None:
    """With no correction, which would answer the question that is about to come back."""
    rows = reports.mistakes(visit.study)[::-1]
    with parts.section("Open mistakes", "Each closes when you get it right on a later day." * bool(rows)):
        items = [
            tag(
                "li",
                tag("div.prose", markup.with_maths(shorten(row["question"], 180))),
                tag(
                    "p.quiet",
                    f"You said “{shorten(said, 120)}”" if said else "You asked to see it",
                ),
            )
            for row, said in ((row, row["answer_without_key"]) for row in rows[:_LISTED_MISTAKES])
        ]
        parts.show(tag("ul.items.attention", *items) if items else tag("p.quiet", "None is open."))
        if len(rows) > _LISTED_MISTAKES:
            parts.quiet(f"And {len(rows) - _LISTED_MISTAKES} more. `/mistakes` in a lesson lists them.")


def _waiting(visit: PageContext, report: Report) -> None:
    learner, study = visit.learner, visit.study
    proposed = sum(line.status == "proposed" for line in learner.state.shared.profile.lines.values())
    troubles = [*study.notices, *failure_notices(latest_runs(learner.home, learner.warehouse)).values()]
    with parts.section("For you to decide"):
        if report["pending_notes"]:
            navigation.link(f"Keep or drop {counted(report['pending_notes'], 'note')}", "notebook")
        if proposed:
            navigation.link(f"Look at {counted(proposed, 'proposed profile line')}", "notebook")
        if not (report["pending_notes"] or proposed):
            parts.quiet("Nothing. Notes to keep and lines for your profile will show up here.")
    if learner.state.published_at and (changed := unindexed(learner.home, study.library)):
        troubles.append(f"{counted(len(changed), 'file')} changed in media/. `yat run ingest` reads them.")
    for trouble in troubles:
        parts.notice(shorten(trouble, 400))
