"""The library: subjects and their sources, to add, rename, replace and remove."""

from pathlib import Path
from typing import TYPE_CHECKING

from starlette.responses import Response

from yat.errors import YatError
from yat.extract.readers import FORMAT_OF
from yat.home.env.env_file import load_env, load_envs
from yat.sources.adding.findings import findings_in, in_words, size_in_words
from yat.sources.env_library import open_library, unread_scan
from yat.sources.folders.links import linked_folders, unlink_folders
from yat.text.tokens import counted
from yat.warehouse.connection import Warehouse
from yat.web.access import MAX_UPLOAD_BYTES
from yat.web.addresses import in_subject, url
from yat.web.background import Job
from yat.web.display.paging import paged
from yat.web.routes import Routes
from yat.web.site import Notice
from yat.web.visit import Visit

if TYPE_CHECKING:
    from yat.sources.adding.report import Added

routes = Routes()
_ADDING = "adding"
UPLOADS = {
    "suffixes": ",".join([*FORMAT_OF, ".zip"]),
    "most_bytes": MAX_UPLOAD_BYTES,
    "encodings": {
        "cp1252": "Western European (Windows ANSI)",
        "utf-16": "UTF-16 (Windows Unicode)",
        "cp1251": "Cyrillic",
        "gb18030": "Chinese",
        "shift_jis": "Japanese",
    },
}


@routes.get("/library")
def library(visit: Visit) -> Response:
    envs, problems = load_envs(visit.home)
    visit.notices += map(Notice, problems)
    rows = [(env, open_library(visit.home, visit.warehouse, env.name)[0].sources()) for env in envs]
    rows.sort(key=lambda row: row[0].spec.status == "archived")
    return visit.page("library/all.html", rows=rows, running=visit.site.jobs.running(_ADDING), **UPLOADS)


@routes.get("/subjects/{env}/library")
def subject(visit: Visit) -> Response:
    own, failures = open_library(visit.home, visit.warehouse, visit.env.name)
    visit.notices += map(Notice, failures)
    warnings = {row["stem"]: row["warnings"] for row in visit.rows("FROM sources WHERE env = $env")}
    warnings |= {stem: warnings.get(stem) or [unread_scan()] for stem in own.unread_scans()}
    listed = paged(own.sources(), visit.number("page"), 25)
    folders = linked_folders(visit.home, visit.env.name)
    return visit.page("library/subject.html", folders=folders, paging=listed, warnings=warnings, **UPLOADS)


@routes.post("/library/add")
def add(visit: Visit) -> Response:
    """To the subject `env`, or to a new one. With `replaces`, the file is a new version of that source."""
    from yat.study import subjects  # here and below: the server starts without what reads a book
    from yat.study.drafting import uploads

    home, clock, files = visit.home, visit.site.clock, visit.uploads("files")
    env, title, stem, place = map(visit.given, ("env", "title", "replaces", "place"))
    if env:
        load_env(home, env)
    if title and not (files or place):
        return visit.go(in_subject(subjects.new_subject(home, title).name, "library"), "The subject is made.")
    if not files and (stem or not place):
        raise YatError("Choose a file first.")
    typed = uploads.as_place(place) if place else None

    def read(job: Job) -> None:
        if stem:
            name, added = env, uploads.replace_source(home, clock, env, stem, files[0], job.watch)
        else:
            encoding = visit.given("encoding") or None
            name, added = uploads.add_uploads(home, clock, env, files, title, encoding, job.watch, place)
        _report(visit, job, name, added)
        visit.site.end_lesson_on(
            name, {*added.replaced, *(one.stem for one in added.deleted), *[stem] * bool(added.stored)}
        )

    what = files[0].name if len(files) == 1 else counted(len(files), "file")
    if not files:  # an address is not repeated, since it may hold a password
        what = typed.name if isinstance(typed, Path) else "a web page"
    return visit.go(url("jobs", visit.site.jobs.start(_ADDING, f"Adding {what}", read).id))


def _report(visit: Visit, job: Job, env: str, added: "Added") -> None:
    advice = " In the browser, choose it under “Text encoding”."
    job.problems += [failure + advice * ("--encoding" in failure) for failure in added.failures]
    if not (added.stored or added.unchanged or added.copies):
        job.problems += added.asides()
        return
    own = open_library(visit.home, Warehouse(visit.home.warehouse), env)[0]
    with own.read():
        found = findings_in(own, {source.stem: document for source, document in added.stored})
        for source, document in added.worth_telling():
            size = size_in_words(document)
            done = "Replaced" if source.stem in added.replaced else "Added"
            job.lines.append(f"{done} “{own.source(source.stem).title}”: {size}.")
            job.lines += in_words(found[source.stem], paged=document.paged)
        job.warnings += [f"{source.file}: {line}" for source, document in added.stored for line in document.warnings]
        job.chapters = [(c.number, c.title) for source, _ in added.stored[:1] for c in own.chapters_of(source.stem)]
    same = [*added.unchanged, *(source for _, source in added.copies)]
    if added.is_many or added.deleted or added.renamed:
        job.lines.append(f"In this subject: {added.in_brief()}.")
    else:
        job.lines += [f"This subject has {source.file} already, so nothing has changed." for source in same]
    job.lines += added.notices + added.links() + added.asides()
    job.env = env


@routes.post("/subjects/{env}/library/source")
def change_source(visit: Visit) -> Response:
    from yat.study.drafting import sources

    home, clock, env, stem = visit.home, visit.site.clock, visit.env.name, visit.given("stem")
    if visit.given("act") == "remove":
        visit.site.end_lesson_on(env, [stem])
        sources.remove_sources(home, clock, env, [stem])
        return visit.go_back("It is out of your lessons and of search. Your history stays, and so does a copy of it.")
    sources.rename_source(home, clock, env, stem, visit.given("title"))
    return visit.go_back("It is renamed.")


@routes.post("/subjects/{env}/library/unlink")
def unlink(visit: Visit) -> Response:
    unlink_folders(visit.home, visit.site.clock, visit.env.name, [visit.given("folder")])
    return visit.go_back("The folder is no longer followed. Its notes stay as they are.")


@routes.post("/subjects/{env}/library/subject")
def change_subject(visit: Visit) -> Response:
    from yat.study import subjects

    if not (status := visit.given("status")):
        subjects.rename(visit.env, visit.given("title"))
        return visit.go_back("The subject is renamed.")
    subjects.set_status(visit.env, status)
    visit.site.end_lesson(visit.env.name)
    return visit.go(
        url("library"), "It is back on Today." if status == "active" else "It is archived, with its history."
    )
