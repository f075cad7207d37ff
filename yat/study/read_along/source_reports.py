"""An env's sources and their versions as plain data, for `yat sources` and `/sources`."""

from typing import Any

from yat.errors import YatError
from yat.study.read_along.stretch_finder import StretchFinder
from yat.study.study import Study
from yat.text.tokens import shorten

Report = dict[str, Any]
HEADER = ("Name", "Title", "Size", "Read up to")


def sources(study: Study) -> list[Report]:
    with study.library.read():
        indexed, scans = study.library.sources(), study.library.unread_scans()
    rows = []
    for source in indexed:
        added = study.progress.course.sources.get(source.stem)
        mark = study.progress.read_along.bookmarks.get(source.stem)
        place = StretchFinder(study).place_of(mark) if mark and not mark.finished else None
        rows.append(
            {
                "stem": source.stem,
                "title": source.title,
                "file": source.file,
                "origin": added.origin if added else None,
                "fetched": source.fetched,
                "sha256": source.sha256,
                "paged": source.paged,
                "page_count": source.page_count,
                "unread_scans": scans.get(source.stem, 0),
                "position": place.location if place else None,
                "position_label": place.page_label if place else None,
                "finished": bool(mark and mark.finished),
            }
        )
    return rows


def in_words(study: Study, row: Report) -> list[str]:
    count = row["page_count"]
    size = f"{count:,} {'page' if row['paged'] else 'section'}{'s' * (count != 1)}"
    size += f", {row['unread_scans']:,} waiting for OCR" * bool(row["unread_scans"])
    size += f", as of {row['fetched']}" * bool(row["fetched"])
    position = study.place_name(row["position"]) if row["position"] else "the end" * row["finished"]
    return [row["stem"], shorten(row["title"], 50), size, position]


def versions(study: Study, stem: str) -> list[Report]:
    """The oldest first."""
    found = study.progress.course.versions_named(stem)
    if not found:
        raise YatError(f"The subject {study.env.name} has never had a source {stem!r}. `yat sources` lists them.")
    last = "current" if found[-1].stem in study.progress.course.sources else "removed"
    return [
        {
            "stem": version.stem,
            "sha256": version.sha256,
            "status": last if version is found[-1] else "replaced",
            "kept": study.learner.home.version(version.sha256, version.file),
        }
        for version in found
    ]
