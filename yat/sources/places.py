"""Places in a source as a learner reads and types them: "Economics, 3.2 Shifts in Demand, p. 45".

Records, JSON, the model and the guard use the location instead, as in `economics:p45`.
"""

import re
from collections.abc import Callable, Sequence

from yat.errors import YatError
from yat.extract.document import Page, Section, location, parse_location, seconds_of, split_version
from yat.extract.roles import split_number
from yat.extract.textbook.captions import label_key
from yat.rules.drafting.chapters import find_chapter
from yat.sources.references import Placed, labelled
from yat.text.page_spans import is_page_span
from yat.text.patterns import regex
from yat.text.tokens import shorten
from yat.warehouse.library import IndexedSource, Library

_TITLE_CHARS = 60
_LOCATION = regex(r".+:[ps]\d+", re.IGNORECASE)
_PRINTED = regex(
    r"(?:(?:page|pp?)\.?\s*)?(\d+)(?:–\w+)?|(?:page |pp?\.? ?)([ivxlc]+)(?:–\w+)?|(\d+(?::\d\d)+)", re.IGNORECASE
)
_AFTER_A_NAME = regex(r",? +(.+)")
_NUMBERED = regex(r"(?:(?:chapter|section) )?(\d+(?:\.\d+)*)[:,]? ", re.IGNORECASE)
_UNNUMBERED = regex(r"section\s*(\d+)", re.IGNORECASE)
_EXAMPLES = (
    "Name a printed page (45), a section (3.2), words of its title, a figure (Figure 3.4), "
    "or an address from a search (NAME:p14)."
)


def place_name(
    library: Library,
    where: str,
    heading: str = "",
    *,
    in_full: bool = False,
    is_secret: Callable[[str], bool] = lambda title: False,
) -> str:
    """The source's title, the numbered section, and the printed page or the time in a recording.

    `heading` says which section is meant, on a page that has several. `in_full` adds the subheading, if any.
    A title that `is_secret` is left out whole, since a learner could fill in a gap from the rest.
    """
    name, paged, number = parse_location(where)
    stem, version = split_version(name)
    with library.read():
        source = next((source for source in library.sources() if source.stem == stem), None)
        is_current = source and source.paged == paged and source.sha256.startswith(version)
        pages = library.stored_pages(stem, range(number, number + 1)) if is_current else []
        if not source or not pages:  # only its address opens it
            return "an earlier version" + f" ({where})" * (not is_secret(stem))
        page = pages[0]
        around = _sections_around(library.sections(stem), page, heading)
    title = "" if is_secret(source.title) else shorten(source.title, _TITLE_CHARS)
    sections = _section_names([s for s in around if s.title != source.title], in_full, is_secret)
    if paged:
        spot = f"p. {page.label}"
    elif seconds_of(page.label) is not None or is_page_span(page.label):
        spot = page.label
    else:
        spot = "" if sections else f"section {page.label}"
    dated = f"as of {source.fetched}" if source.fetched else ""
    return ", ".join(filter(None, [title, *sections, spot, dated])).rstrip(".:?!")  # a sentence may end on it


def _sections_around(sections: Sequence[Section], page: Page, heading: str) -> list[Section]:
    """From the outermost in: those that hold `heading`, or else all of the page."""
    on_page = sorted({block.section for block in page.blocks})
    meant = [place for place in on_page if place >= 0 and sections[place].title == heading][:1] or on_page
    paths = [_path_to(sections, place) for place in meant]
    return [sections[places[0]] for places in zip(*paths, strict=False) if len(set(places)) == 1]


def _path_to(sections: Sequence[Section], place: int) -> list[int]:
    path: list[int] = []
    for earlier in range(place, -1, -1):
        if not path or sections[earlier].level < sections[path[0]].level:
            path.insert(0, earlier)
    return path


def _section_names(around: list[Section], in_full: bool, is_secret: Callable[[str], bool]) -> list[str]:
    if not around:
        return []
    main = next((section for section in reversed(around) if section.number), around[-1])
    names = []
    for section in [main, *[around[-1]] * (in_full and around[-1] is not main)]:
        if not is_secret(split_number(section.title)[1]):
            has_number = not section.number or split_number(section.title)[0]
            names.append(section.title if has_number else f"{section.number} {section.title}")
        elif section.number:
            names.append(f"{'section' if '.' in section.number else 'chapter'} {section.number}")
    return names


def find_place(library: Library, wanted: str, near: str | None = None) -> str:
    """The location of a printed page, a time, a section's number or words of its title, after a source's name or not.

    The source of the location `near` is tried first, and with nothing wanted the place is `near` itself.
    """
    wanted = wanted.strip()
    if _LOCATION.fullmatch(wanted):
        return wanted
    if not wanted:
        if not near:
            raise YatError(_EXAMPLES)
        return near
    with library.read():
        sources = library.sources()
        for source in sources:
            for name in (source.stem, shorten(source.title, _TITLE_CHARS)):
                rest = wanted[: len(name)].lower() == name.lower() and _AFTER_A_NAME.fullmatch(wanted, len(name))
                if rest and (where := _cited_in(library, source, rest[1])):
                    return where
        in_hand = split_version(parse_location(near)[0])[0] if near else None
        found = {}
        for source in sorted(sources, key=lambda source: source.stem != in_hand):
            if where := _cited_in(library, source, wanted):
                if source.stem == in_hand:
                    return where
                found[source.stem] = where
    if not found:
        unpaged = " Your sources have no page numbers." * (not any(_has_pages(library, source) for source in sources))
        raise YatError(f"There is no page or section {wanted!r}.{unpaged} {_EXAMPLES}")
    if len(found) > 1:
        raise YatError(f"Several sources have that. Put a name first, as in: {next(iter(found))} {wanted}")
    return next(iter(found.values()))


def _has_pages(library: Library, source: IndexedSource) -> bool:
    return source.paged or (
        source.file.lower().endswith(".epub") and any(map(is_page_span, library.labels(source.stem).values()))
    )


def _cited_in(library: Library, source: IndexedSource, wanted: str) -> str | None:
    """As typed, or else as a screen cites it: by its page, its section's number, or its last heading."""
    last, numbered = wanted.rpartition(", ")[2], _NUMBERED.match(wanted)
    tries = [wanted, *[last] * bool(_PRINTED.fullmatch(last)), f"chapter {numbered[1]}" if numbered else last]
    return next(filter(None, (_place_in(library, source, one) for one in dict.fromkeys(tries))), None)


def figure_named(library: Library, source: IndexedSource, wanted: str) -> list[Placed]:
    """As in "Figure 3.4" or "table 2"."""
    return labelled(library, source.stem, key) if (key := label_key(wanted)) else []


def _place_in(library: Library, source: IndexedSource, wanted: str) -> str | None:
    page = None
    if figure := figure_named(library, source, wanted):
        page = figure[0][0]
    elif (printed := _PRINTED.fullmatch(wanted)) and (":" in wanted or _has_pages(library, source)):
        page = library.page_labelled(source.stem, printed[printed.lastindex or 0].lower())
    elif (counted := _UNNUMBERED.fullmatch(wanted)) and not source.paged:
        page = int(counted[1][:9]) * (int(counted[1][:9]) <= source.page_count)
    elif found := find_chapter(wanted, library.chapters_of(source.stem)):
        page = found[1]
    return location(source.stem, source.paged, page) if page else None
