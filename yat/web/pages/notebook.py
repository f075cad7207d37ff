"""The Notebook and profile page: what the learner has to decide, and what they have kept."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from yat.home.edited_files import read_text
from yat.retro.files import RetroFiles
from yat.rules.mastery.hidden_keys import is_named_by_its_key, without_sealed_keys
from yat.rules.retro.report_page import as_text
from yat.study.learner import Learner
from yat.study.mastery import reports
from yat.study.mastery.reports import Report
from yat.study.memory.evidence import Evidence
from yat.study.memory.notebook import Notebook
from yat.study.memory.profile import Profile
from yat.study.study import Study
from yat.text.tokens import shorten
from yat.tutor.views import memory
from yat.warehouse.connection import Warehouse
from yat.web import answers_seen
from yat.web.display import markup, parts
from yat.web.display.markup import Html, tag
from yat.web.page_context import PageContext
from yat.web.site import Site

_PENDING_IN_VIEW, _LATEST_RECORDS = 6, 3


def draw(visit: PageContext) -> None:
    parts.title("Notebook and profile")
    with st.container():
        may_look = not visit.env or answers_seen.may_look(visit.site, visit.env.name, "your notes")
    if not may_look:
        return
    with st.grid(2, min_column_width=360):
        with parts.section("Notebook", "Your own explanations, and no one else's words."):
            _notebook(visit)
        with parts.section("Profile", "How you learn. A model is told only the lines that you state or accept."):
            _profile(visit)
    with parts.section("Retro reports"):
        _retros(visit)


def _deciding(site: Site, decide: Callable[[Learner], str]) -> Callable[[], None]:
    """On the state as it is at the click, which may be long after the page was drawn."""
    return parts.action(lambda: decide(Learner(site.home, site.clock, Warehouse(site.home.warehouse))))


def _notebook(visit: PageContext) -> None:
    report = reports.notebook(Notebook(visit.study)) if visit.env else {"pending": [], "pages": []}
    for notice in visit.study.notices if visit.env else ():
        parts.notice(notice)
    for note in report["pending"][:_PENDING_IN_VIEW]:
        with st.container(key=f"pending-{note['record_id']}"):
            about = f"Pending since {parts.day_of(note['day'])}" + ", self-assessed" * note["self_assessed"]
            parts.show(tag("strong", note["title"]), tag("p.quiet", about))
            _own_words(visit, note, note["record_id"])
            with st.container(horizontal=True):
                for words, keep in (("Keep", True), ("Drop", False)):
                    settle = _deciding(visit.site, partial(_settle, visit.study.env.name, note, keep))
                    st.button(words, key=f"{words}-{note['record_id']}", on_click=settle, size="small")
    if len(report["pending"]) > _PENDING_IN_VIEW:
        parts.quiet(f"{len(report['pending']) - _PENDING_IN_VIEW} more follow as you settle these.")
    latest_first = sorted(report["pages"], key=lambda page: page["versions"][-1]["record_id"], reverse=True)
    if pages := {page["point"]: page for page in latest_first if page["text"]}:
        chosen = st.selectbox(f"Kept notes ({len(pages)})", pages, format_func=lambda point: pages[point]["title"])
        _own_words(visit, pages[chosen], chosen)
        parts.show(tag("p.record", pages[chosen]["path"] or ""))
    elif not report["pending"]:
        parts.empty("It is empty.", "When you explain a point well in a lesson, you can keep your words here.")


def _own_words(visit: PageContext, note: Report, key: str) -> None:
    answers = [status for point, status in visit.coming.items() if point == note["point"]]
    with st.container():
        if answers_seen.unfold(visit, "this note", answers, key):
            parts.show(tag("blockquote", tag("div.prose", markup.with_maths(note["text"]))))


def _settle(env: str, note: Report, keep: bool, learner: Learner) -> str:
    chosen = learner.choose(env)
    assert chosen
    notebook = Notebook(Study(learner, chosen))
    status = notebook.study.point(note["point"])
    notebook.settle(status, keep=keep, seen=note["record_id"])
    return f"{'Kept' if keep else 'Dropped'} your note on “{status.point.title}”."


def _profile(visit: PageContext) -> None:
    lines = sorted(Profile(visit.learner).lines(), key=lambda line: line["status"] != "proposed")
    if not lines:
        parts.empty(
            "It has no lines yet.", "`yat run retro` proposes some from your lessons, and `/prefer` states one."
        )
    for line in lines:
        is_proposed = line["status"] == "proposed"
        with st.container(key=f"line-{line['id']}"):
            parts.show(tag("strong", line["text"]), tag("p.quiet", f"{line['status'].capitalize()}. {line['why']}"))
            if line["status"] != "stated":
                _evidence(visit, line, is_open=is_proposed)
            with st.container(horizontal=True) if is_proposed else st.popover("Delete", key=f"delete-{line['id']}"):
                for words in ("Accept", "Reject") if is_proposed else ("Delete it for good",):
                    decide = _deciding(visit.site, partial(_decide, line, words))
                    st.button(words, key=f"{words}-{line['id']}", on_click=decide, size="small")


def _decide(line: Report, button: str, learner: Learner) -> str:
    profile = Profile(learner)
    if button == "Accept":
        return memory.decided(profile.accept(line["id"], seen=line["status"]))
    return memory.decided((profile.reject if button == "Reject" else profile.delete)(line["id"]))


def _evidence(visit: PageContext, line: Report, *, is_open: bool) -> None:
    cites = sorted(line["cites"])
    box = st.expander(f"Evidence ({len(cites)})", is_open, key=f"evidence-{line['id']}", on_change="rerun")
    if box.open:
        with box:
            if len(cites) > _LATEST_RECORDS and not st.toggle("Show all", key=f"all-{line['id']}"):
                cites = cites[-_LATEST_RECORDS:]
            rows = without_sealed_keys(Evidence(visit.learner, cites).of(cites), visit.learner.state.envs.values())
            parts.show(tag("ul.items", *map(_record, rows[::-1])))


def _record(row: Report) -> Html:
    return tag(
        "li",
        tag("p.quiet", " · ".join(filter(None, [parts.day_of(row["day"]), row["env"], row["verdict"]]))),
        tag("div.prose.quiet", shorten(row["question"], 160)) if row["question"] else None,
        tag("div.prose", f"“{shorten(row['words'], 400)}”") if row["words"] else None,
        tag("p.record", row["record_id"]),
    )


def _retros(visit: PageContext) -> None:
    if not (paths := RetroFiles(visit.site.home).reports()[::-1]):
        parts.empty("There is none yet.", "`yat run retro` writes one on your lessons since the last.")
        return
    path = st.selectbox("Report", paths, format_func=lambda path: path.stem, label_visibility="collapsed", width=200)
    report = read_text(path)
    named = [s for s in visit.coming.values() if is_named_by_its_key(s.point) and as_text(s.point.title) in report]
    if answers_seen.unfold(visit, "this report", named, path.stem):
        parts.show(tag("div.reply.report", markup.markdown(report, maths=False)))
