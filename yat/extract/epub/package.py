"""Reads an EPUB's package: its files in reading order, its table of contents and its page list."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree
from selectolax.lexbor import LexborNode

from yat.errors import YatError
from yat.extract.document import PageRole
from yat.extract.documents.archive import Archive, Element
from yat.extract.html.tree import attribute, parse_html
from yat.text.cleaning import one_line

_GUIDE_ROLES: dict[str, PageRole] = {"toc": "contents", "index": "index", "copyright-page": "licence"}


class Link(NamedTuple):
    text: str
    file: str
    anchor: str  # empty for the top of the file
    depth: int = 1


@dataclass
class Package:
    title: str
    spine: list[str]
    style_sheets: list[str]
    contents: list[Link]
    page_list: list[Link]
    roles: dict[str, PageRole]  # of whole files
    language: str
    page_map: list[Link]  # Adobe's, from before EPUB had a page list


def read_package(archive: Archive) -> Package:
    rootfile = archive.xml("META-INF/container.xml").find(".//{*}rootfile")
    name = "" if rootfile is None else rootfile.get("full-path", "")
    package = archive.xml(name)
    items = list(package.iterfind("{*}manifest/{*}item"))
    files = {item.get("id"): _link("", name, item.get("href", "")).file for item in items}
    pictures = {item.get("id") for item in items if item.get("media-type", "").startswith("image/")}
    order = [reference.get("idref") for reference in package.iterfind("{*}spine/{*}itemref")]
    spine = list(dict.fromkeys(files[key] for key in order if key in files and key not in pictures))
    _check_unlocked(archive, spine)

    def present(key: str, value: str) -> list[str]:
        named = [files[item.get("id")] for item in items if value in item.get(key, "").split()]
        return [file for file in named if file in archive.names]

    contents: list[Link] = []
    page_list: list[Link] = []
    for file in present("properties", "nav"):
        tree = parse_html(archive.read(file), declared_charset=True, xhtml=True)
        lists = {kind: nav for nav in tree.css("nav") for kind in attribute(nav, "epub:type").split()}
        contents, page_list = (list(_nav_links(lists.get(kind), file)) for kind in ("toc", "page-list"))
    for file in present("media-type", "application/x-dtbncx+xml"):
        ncx = archive.xml(file)
        contents = contents or list(_ncx_links(ncx, "{*}navPoint", file))
        page_list = page_list or list(_ncx_links(ncx, "{*}pageTarget", file))
    maps = present("media-type", "application/oebps-page-map+xml")
    page_map = [link for file in maps[:1] for link in _mapped_pages(archive, file)]
    guide = [_link(entry.get("type", ""), name, entry.get("href", "")) for entry in package.iterfind("{*}guide/*")]
    roles = {link.file: _GUIDE_ROLES[link.text] for link in guide if link.text in _GUIDE_ROLES and not link.anchor}
    title = one_line(package.findtext("{*}metadata//{*}title") or "")
    language = one_line(package.findtext("{*}metadata//{*}language") or "")
    return Package(title, spine, present("media-type", "text/css"), contents, page_list, roles, language, page_map)


def _mapped_pages(archive: Archive, file: str) -> list[Link]:
    try:
        pages = archive.xml(file).iter("{*}page")
    except (etree.XMLSyntaxError, YatError):  # the book can be read without it
        return []
    return [_link(page.get("name", ""), file, page.get("href", "")) for page in pages]


def _check_unlocked(archive: Archive, spine: list[str]) -> None:
    """Free books list encrypted files too, but only their fonts."""
    if "META-INF/encryption.xml" in archive.names:
        encrypted = archive.xml("META-INF/encryption.xml").iter("{*}CipherReference")
        if not {unquote(reference.get("URI", "")) for reference in encrypted}.isdisjoint(spine):
            raise YatError("it is locked with DRM, so only the shop's own app can read it. Add a DRM-free copy.")


def _link(text: str, base: str, href: str, depth: int = 1) -> Link:
    file, _, anchor = href.partition("#")
    file = posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(file))) if file else base
    return Link(one_line(text), file.lstrip("/"), unquote(anchor), depth)


def _nav_links(nav: LexborNode | None, file: str) -> Iterator[Link]:
    depths: dict[int, int] = {}  # by list item; one that only labels a group adds no level
    for link in nav.css("li a[href]") if nav else ():
        items = [node.mem_id for node in _ancestors(link) if node.tag == "li"]
        depths[items[0]] = 1 + next((depths[item] for item in items[1:] if item in depths), 0)
        yield _link(link.text(), file, attribute(link, "href"), depths[items[0]])


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    while parent := node.parent:
        yield (node := parent)


def _ncx_links(ncx: Element, tag: str, file: str) -> Iterator[Link]:
    for point in ncx.iter(tag):
        if (content := point.find("{*}content")) is not None:
            text = point.findtext("{*}navLabel/{*}text") or point.get("value", "")
            yield _link(text, file, content.get("src", ""), 1 + len(list(point.iterancestors(tag))))
