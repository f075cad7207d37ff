"""Reads EPUB 2 and 3, by the pages of the printed book if it lists them, or else by its sections."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from yat.extract.assembly import LONGEST_PART, ParsedBlock, assemble, by_section, evenly_cut
from yat.extract.document import Document
from yat.extract.documents.archive import Archive, open_archive
from yat.extract.epub.package import Link, Package, read_package
from yat.extract.epub.page_marks import last_page, page_number, page_starts, section_labels
from yat.extract.html.blocks import html_blocks
from yat.extract.html.styling import read_sheet, styling_of
from yat.extract.html.tree import parse_html
from yat.extract.roles import is_apparatus
from yat.text.tokens import ends_sentence

_UNNUMBERED = "front"  # the label of what stands ahead of the first listed page
_TITLE_PAGE_CHARS = 300
_LONGEST_PAGE = 3 * LONGEST_PART  # more than fits on paper, so the list skips pages there


def read_epub(path: Path) -> Document:
    with open_archive(path) as archive:
        package = read_package(archive)
        pieces = list(_outlined(list(_pieces(archive, package)), package.contents))
        _unlist_front_pages(pieces, package.title)
        missing = [file for file in package.spine if file not in archive.names]
    labels = {_address(link): link.text for link in package.page_list if link.text}
    if sum(anchor in labels for piece in pieces for anchor in piece.anchors) > 1:
        pages = _printed_pages(pieces, labels)
        parts, numbers = [part for _, part in pages], [label for label, _ in pages]
        document = assemble(parts, paged=True, labels=numbers, title=package.title)
    else:
        parts = by_section(pieces)
        document = assemble(parts, paged=False, labels=list(section_labels(parts)), title=package.title)
    if missing:
        document.warnings.append(f"it lacks {len(missing)} of its {len(package.spine)} files. Download it again.")
    return document


def _address(link: Link) -> str:
    return f"{link.file}#{link.anchor}"


def _pieces(archive: Archive, package: Package) -> Iterator[ParsedBlock]:
    """In reading order, with anchors that name their file. The top of each file is one too."""
    wanted: defaultdict[str, set[str]] = defaultdict(set)
    for link in package.contents + package.page_list:
        wanted[link.file].add(link.anchor)
    mapped, page = defaultdict[str, dict[str, str]](dict), ""
    for link in package.page_map:
        mapped[link.file] |= {link.anchor: number} if (number := page_number(link.text)) else {}
    sheets = {Path(name).name: read_sheet(archive.read(name).decode("latin-1")) for name in package.style_sheets}
    waiting: list[str] = []  # anchors with no text after them yet, as on a page that is all picture
    for file in filter(archive.names.__contains__, package.spine):
        tree = parse_html(archive.read(file), declared_charset=True, xhtml=True)
        linked = [Path(link.attrs.sget("href", "")).name for link in tree.css("link[rel=stylesheet]")]
        styling = styling_of(tree, [sheets[name] for name in linked if name in sheets])
        styling |= {nav.mem_id: {"hidden"} for nav in tree.css("nav") if nav.attrs.sget("epub:type", "") == "page-list"}
        image_at = partial(_member_at, archive, file)
        starts = page_starts(tree, mapped[file])
        pieces = html_blocks(tree.body, styling, wanted[file] - {""}, image_at, page_starts=starts) if tree.body else []
        prose = sum(len(piece.block.text) for piece in pieces if ends_sentence(piece.block.text))
        # The guide may point at a file that holds the contents and then the whole book.
        role = package.roles.get(file) if prose < LONGEST_PART else None
        waiting.append(f"{file}#")
        for piece in pieces:
            anchors = (*waiting, *(f"{file}#{anchor}" for anchor in piece.anchors))
            yield piece._replace(
                anchors=anchors, role=role or piece.role, pages=tuple(at or page for at in piece.pages)
            )
            waiting = []
        page = last_page(tree, starts) or page
        reached = {anchor for piece in pieces for anchor in piece.anchors}
        ids = [node.id for node in tree.css("[id]")] if wanted[file] else []
        waiting += [f"{file}#{name}" for name in ids if name in wanted[file] and name not in reached]


def _member_at(archive: Archive, file: str, address: str) -> str:
    name = posixpath.normpath(posixpath.join(posixpath.dirname(file), unquote(address)))
    return name if address and name in archive.names else ""


def _outlined(pieces: list[ParsedBlock], contents: list[Link]) -> Iterator[ParsedBlock]:
    """The table of contents gives the outline, and the headings that it leaves out go beneath its entries."""
    entries: dict[str, Link] = {}
    for link in contents:
        if link.text:
            entries.setdefault(_address(link), link)
    if sum(anchor in entries for piece in pieces for anchor in piece.anchors) < 2:
        yield from pieces
        return
    above: list[tuple[int, int]] = []  # the enclosing sections: the rank of the heading, and the level in the outline
    title = ""
    for place, piece in enumerate(pieces):
        found = [entries[anchor] for anchor in piece.anchors if anchor in entries]
        if found:
            entry = min(reversed(found), key=lambda link: link.depth)
            headings = [following.block.text for following in pieces[place : place + 2] if following.level]
            # The heading often has the chapter's number, which the entry lacks.
            title = max([entry.text, *(text for text in headings if text.endswith(entry.text))], key=len)
            above = [*(item for item in above if item[1] < entry.depth), (piece.level, entry.depth)]
            yield piece._replace(level=entry.depth, title=title)
        elif piece.level and not _repeats(piece.block.text, title):
            opens_file = any(anchor.endswith("#") for anchor in piece.anchors)
            while above and above[-1][0] >= piece.level and (opens_file or above[-1][1] > 1):
                above.pop()
            above.append((piece.level, above[-1][1] + 1 if above else 1))
            title = ""
            yield piece._replace(level=above[-1][1])
        else:
            yield piece._replace(level=0)


def _repeats(heading: str, title: str) -> bool:
    """As the second half of "Chapter 3", "Loops" does."""
    return title.casefold().endswith(heading.casefold())


def _unlist_front_pages(pieces: list[ParsedBlock], book_title: str) -> None:
    """The title page and the contents have headings as large as a chapter's, whatever they are called."""
    starts = [place for place, piece in enumerate(pieces) if piece.level]
    for start, end in pairwise(starts):
        first, rest = pieces[start], pieces[start + 1 : end]
        title = first.title or first.block.text
        is_contents = any(piece.role == "contents" for piece in rest)
        is_bare = sum(len(piece.block.text) for piece in rest if piece.role == "body") < _TITLE_PAGE_CHARS
        is_alone = pieces[end].level <= first.level
        if is_bare and is_alone and (is_contents or title == book_title) and not is_apparatus(title):
            pieces[start] = first._replace(level=0, role="contents" if is_contents else first.role)


def _printed_pages(pieces: list[ParsedBlock], labels: dict[str, str]) -> list[tuple[str, list[ParsedBlock]]]:
    pages: list[tuple[str, list[ParsedBlock]]] = []
    for piece in pieces:
        pages += [(labels.pop(anchor), []) for anchor in piece.anchors if anchor in labels]
        pages = pages or [(_UNNUMBERED, [])]
        pages[-1][1].append(piece)
    return [
        (label, part)
        for label, page in pages
        for part in (by_section(page) if label == _UNNUMBERED else evenly_cut(page, _LONGEST_PAGE))
    ]
