"""Memory: what yat remembers of a subject and of the learner, with the evidence, and the retro reports."""

from collections import defaultdict
from typing import Any

from starlette.responses import Response

from yat.errors import YatError
from yat.home.edited_files import read_text
from yat.retro.files import RetroFiles
from yat.rules.mastery.hidden_keys import hidden_terms, is_named_by_its_key, without_sealed_keys
from yat.rules.retro.report_page import as_text
from yat.study.memory import items
from yat.study.memory.profile import Profile
from yat.tutor.views import memory as views
from yat.web.addresses import url
from yat.web.display import markup
from yat.web.display.paging import Paged, paged
from yat.web.routes import Routes
from yat.web.screens import looks
from yat.web.visit import Row, Visit

routes = Routes()
_HEADINGS = {"summary": "Summary", "gap": "Open gaps", **views.HEADINGS, "pattern": "Seen in several subjects"}
_SHOWN_ELSEWHERE = ("note", "mistake")


@routes.get("/subjects/{env}/memory")
def remembered(visit: Visit) -> Response:
    by_type, only = defaultdict(list), visit.given("type")
    for item in sorted(items.in_force(visit.study), key=lambda item: item.cites[-1:], reverse=True):
        by_type[item.type].append(item)
    groups = [
        (kind, heading, len(by_type[kind]), paged(by_type[kind], visit.number("page"), 30 if only else 5))
        for kind, heading in _HEADINGS.items()
        if by_type[kind] and kind not in _SHOWN_ELSEWHERE and only in ("", kind)
    ]
    hidden, coming = _hidden(visit), looks.coming(visit)
    rows = {
        item.id: views.covered(items.row_of(visit.study, item) | {"evidence": []}, hidden)
        | {"is_coming": item.point in coming and item.type not in ("mastery", "gap")}
        | {"can_be_reworded": items.can_be_reworded(visit.study, item.id)}
        for *_, listed in groups
        for item in listed.items
    }
    return visit.page("memory/subject.html", groups=groups, rows=rows, only=only, cover=looks.over_points(visit, ()))


def _hidden(visit: Visit) -> dict[str, str]:
    mastery = visit.study.mastery
    return {point: mastery[point].point.title for point in hidden_terms(mastery, visit.today)}


@routes.get("/subjects/{env}/memory/{item}")
def one_item(visit: Visit) -> Response:
    row = views.covered(_unsealed(visit, items.why(visit.study, visit.path("item"))), _hidden(visit))
    return visit.page(
        "memory/item.html",
        row=row,
        evidence=_listed(visit, row["evidence"]),
        can_be_reworded=items.can_be_reworded(visit.study, row["id"]),
        is_coming=row["point"] in looks.coming(visit),
        cover=looks.over_points(visit, filter(None, [row["point"]])),
    )


@routes.post("/subjects/{env}/memory/{item}")
def change_item(visit: Visit) -> Response:
    if visit.given("act") == "delete":
        items.retract(visit.study, visit.path("item"))
        return visit.go(visit.here("memory"), "It is out of memory, and no model is told it again.")
    items.reword(visit.study, visit.path("item"), visit.given("text"))
    return visit.go(visit.here("memory"), "yat now remembers it in your words.")


@routes.get("/profile")
def profile(visit: Visit) -> Response:
    lines = sorted(Profile(visit.learner).lines(), key=lambda line: line["status"] != "proposed")
    return visit.page("memory/profile.html", lines=lines)


@routes.get("/profile/{line}")
def one_line(visit: Visit) -> Response:
    (line,) = _unsealed(visit, Profile(visit.learner).why(visit.path("line")))
    return visit.page("memory/line.html", line=line, evidence=_listed(visit, line["evidence"]))


@routes.post("/profile")
def change_profile(visit: Visit) -> Response:
    lines, name, text = Profile(visit.learner), visit.given("line"), visit.given("text")
    told = "Saved in your profile."
    match visit.given("act"):
        case "accept":
            lines.accept(name, seen="proposed")
        case "reject":
            lines.reject(name)
            told = "That line is rejected, and is not proposed again."
        case "delete":
            lines.delete(name)
            told = "That line is deleted."
        case _:
            lines.reword(name, text) if name else lines.state(text)
    return visit.go(url("profile"), told)


def _listed(visit: Visit, evidence: list[Row]) -> Paged[Row]:
    """The latest first. An answer and its verdict are two records, and one entry."""
    entries = {(row["day"], row["question"], row["words"] or row["record_id"]): row for row in evidence}
    return paged(list(entries.values())[::-1], visit.number("page"), 30)


def _unsealed(visit: Visit, report: Any) -> Any:
    return without_sealed_keys(report, visit.learner.state.envs.values())


@routes.get("/retros")
def retros(visit: Visit) -> Response:
    paths = {path.stem: path for path in RetroFiles(visit.home).reports()[::-1]}
    if not paths:
        return visit.page("memory/retros.html", days=[])
    if not (path := paths.get(visit.given("day") or next(iter(paths)))):
        raise YatError("There is no report of that day.")
    report, learner = read_text(path), visit.learner
    coming = (status.point for env in learner.envs for status in visit.study_of(env).coming())
    is_telling = any(is_named_by_its_key(point) and as_text(point.title) in report for point in coming)
    drawn = markup.markdown(_unsealed(visit, report), maths=False)
    return visit.page("memory/retros.html", days=list(paths), day=path.stem, report=drawn, is_telling=is_telling)
