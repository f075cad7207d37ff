"""The steps of /research. The model outlines and writes; the engine searches, verifies and saves."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from yat.extract.document import SHORT_HASH, Page, parse_location
from yat.model.request import Json, Unusable
from yat.rules.research import report_page
from yat.rules.research.claims import Draft, Guard, Outline, ResearchReport, excerpt, outlined, verified
from yat.study.lesson import Lesson
from yat.study.model_calls.structured import Shape, structured
from yat.study.research import saved_files

OnChecked = Callable[[ResearchReport, int], None]  # is given each of the model's attempts, with its number
OUTLINE, REPORT = "research-outline", "research-report"  # the purposes of the calls
_HITS = 3  # for each sub-question
_NAMED_SOURCES = 20


@dataclass
class SearchResults:
    pages: dict[str, Page] = field(default_factory=dict)  # by location
    excerpts: list[Json] = field(default_factory=list)  # what the model is given of them


def decompose(lesson: Lesson, question: str, guard: Guard, on_checked: OnChecked) -> ResearchReport:
    titles = [source.title for source in lesson.library.sources()[:_NAMED_SOURCES]]
    task = {"question": question, "sources": titles, "sealed": lesson.sealed()}
    return _checked_reply(lesson, OUTLINE, task, Outline, partial(outlined, guard=guard), on_checked)


def search(lesson: Lesson, outline: ResearchReport) -> SearchResults:
    found = SearchResults()
    for part in outline.parts:
        for hit in lesson.library.lookup(part.search, _HITS) or lesson.library.lookup(part.question, _HITS):
            page = found.pages[hit.location] = lesson.library.locate(hit.location)[1].without_answers().reliable_part()
            given = {"location": hit.location, "text": excerpt(page.text, hit.snippet)}
            if given not in found.excerpts:
                found.excerpts.append(given)
    return found


def write(
    lesson: Lesson, question: str, outline: ResearchReport, found: SearchResults, guard: Guard, on_checked: OnChecked
) -> ResearchReport:
    numbered = {number: part.question for number, part in enumerate(outline.parts, start=1)}
    task = {"question": question, "sub_questions": numbered, "pages": found.excerpts, "sealed": lesson.sealed()}
    check = partial(verified, outline=outline, pages=found.pages, guard=guard)
    report = _checked_reply(lesson, REPORT, task, Draft, check, on_checked)
    return ResearchReport(report.parts, outline.unverified + report.unverified, outline.held_back + report.held_back)


def save(lesson: Lesson, question: str, report: ResearchReport) -> Path:
    assert lesson.client
    locations = [finding.location for finding in report.findings]
    sources = map(lesson.library.source, sorted({parse_location(where)[0] for where in locations}))
    versions = [f"{source.stem}@{source.sha256[:SHORT_HASH]}" for source in sources]
    page = report_page.markdown(question, report, lesson.today, lesson.client.name, versions)
    text = f"{page}\n<!-- {saved_files.origin(lesson, locations)} -->\n"
    return saved_files.save(lesson, saved_files.REPORTS, question, ".md", text)


def _checked_reply(
    lesson: Lesson,
    purpose: str,
    task: Json,
    shape: type[Shape],
    check: Callable[[Shape], ResearchReport],
    on_checked: OnChecked,
) -> ResearchReport:
    """The model has one repair. After that, the sound part of its latest readable reply is kept."""
    checked: list[ResearchReport] = []

    def fault_in(reply: Shape) -> str | None:
        checked.append(check(reply))
        on_checked(checked[-1], len(checked))
        return checked[-1].fault

    try:
        structured(lesson, purpose, task, shape, fault_in)
    except Unusable:  # its message may name a key only if a reply was checked, and then it goes no further
        if not checked:
            raise
    return checked[-1]
