"""Reads the main text of a saved web page, without the site around it. Nothing is fetched or run."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from yat.extract.assembly import assemble, by_section
from yat.extract.document import Document
from yat.extract.html.blocks import html_blocks, with_bold_headings
from yat.extract.html.consent import MANAGER_NAME, consent_notices
from yat.extract.html.furniture import furniture_in
from yat.extract.html.styling import Styling, styling_of
from yat.extract.html.tree import attribute, parse_html, text_size
from yat.text.cleaning import one_line
from yat.text.decoding import text_of

_SURROUNDINGS = (
    "nav, :not(blockquote, figure) > footer, [role=navigation], [role=banner], [role=contentinfo],"
    "[role=search], [role=dialog], [role=alertdialog], [role=menu], header ul, header label, .mw-editsection"
)
_SURROUNDING_NAME = re.compile(
    r"(?:(?:site|page|main|top|global|left|right)[-_]?)?(?:nav(?:bar|igation|box|header|footer)?|menu|footer)"
    r"|breadcrumbs?|pagination|skip[-_]?(?:link|nav).*|ads?|advert(?:isement)?|share[-_](?:buttons|bar|links)"
    r"|social[-_](?:share|links)|related[-_](?:posts|articles)|newsletter.*|comments[-_](?:area|section)"
    r"|.*(?:cookie|consent|gdpr)s?[-_]?(?:banner|bar|notice|consent|popup|modal|dialog|law|sdk).*"
)
_MAY_SURROUND = re.compile(r"(?:site|page)?[-_]?header|masthead|.*sidebar")
_SETS_LATEX = "script:is([src*=mathjax i], [src*=katex i], [type*=mathjax i], [id*=mathjax i]), meta[name=formulas]"


class Article(NamedTuple):
    """The part of a page that its author wrote. `styling` says what in it is hidden, or is the site's furniture."""

    root: LexborNode
    styling: Styling
    title: str
    has_dollar_formulas: bool


def read_web_page(path: Path, encoding: str | None) -> Document:
    markup = text_of(path.read_bytes(), encoding, is_markup=True).encode()
    xhtml = path.suffix.lower() == ".xhtml" or b"<?xml" in markup[:10]
    tree = parse_html(markup, xhtml=xhtml)
    if tree.css_first("article.page > header .page-title") and tree.css_first("article.page > .page-body"):
        from yat.extract.notes.notion_page import read_notion_page  # it brings the Markdown parser with it

        return read_notion_page(tree)
    if not (article := article_in(tree)):
        return Document(False, [])
    pieces = with_bold_headings(html_blocks(article.root, article.styling, dollars=article.has_dollar_formulas))
    # The furniture goes only after the page is cut, so that finding more of it moves no location that a learner holds.
    parts = [[piece for piece in part if piece.block.purpose != "furniture"] for part in by_section(pieces)]
    document = assemble(parts, paged=False)
    document.title = document.title or article.title
    return document


def article_in(tree: LexborHTMLParser) -> Article | None:
    """None for a page of frames."""
    if tree.body is None:
        return None
    styling = styling_of(tree)
    root = _main_text(tree, tree.body, styling)
    whole = text_size(root)
    # A class name is only a hint, and may well be on the wrapper of everything.
    around = [
        node for node in _likely_surroundings(root) if text_size(node) < whole / 2 or not node.css_first("h1, h2")
    ]
    around += [*root.css(_SURROUNDINGS), *consent_notices(root)]
    for node in furniture_in(root):
        styling.setdefault(node.mem_id, set()).add("furniture")
    styling |= {node.mem_id: {"hidden"} for node in around}
    title = tree.css_first("head title")
    return Article(
        root, styling | {root.mem_id: set()}, one_line(title.text() if title else ""), bool(tree.css_first(_SETS_LATEX))
    )


def _main_text(tree: LexborHTMLParser, body: LexborNode, styling: Styling) -> LexborNode:
    hidden = {node for node, effects in styling.items() if "hidden" in effects}
    mains = [node for node in tree.css("main, [role=main]") if node.mem_id not in hidden and text_size(node)]
    root = max(mains, key=text_size, default=body)
    articles = root.css("article")
    is_whole = len(articles) == 1 and articles[0].css_first("h1") and text_size(articles[0]) > text_size(root) / 3
    return articles[0] if is_whole else root


def _likely_surroundings(root: LexborNode) -> Iterator[LexborNode]:
    for node in root.css("div, ul, p, a, table, aside, header, form, section[class]"):
        # A section's id comes from its title, and a page may teach about cookies or menus.
        is_section = node.tag == "section" or "section" in attribute(node, "class")
        names = f"{attribute(node, 'class')} {'' if is_section else attribute(node, 'id')}".lower().split()
        if any(map(_SURROUNDING_NAME.fullmatch, names)) or any(map(MANAGER_NAME.fullmatch, names)):
            yield node
        elif any("cookie" in name or "consent" in name for name in names):
            if node.css_first("button") or re.search(r"\b(?:we|site) uses? cookies", node.text(), re.IGNORECASE):
                yield node
        elif (node.tag in ("aside", "header", "form") or any(map(_MAY_SURROUND.fullmatch, names))) and _is_links(node):
            yield node


def _is_links(node: LexborNode) -> bool:
    holds_title = node.css_first("article h1, main h1")
    return not holds_title and (
        bool(node.css_first("nav, input")) or sum(map(text_size, node.css("a"))) > text_size(node) / 2
    )
