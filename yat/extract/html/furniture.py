"""Finds what a site puts beside and between the parts of an article: comments, sidebars, adverts and page links."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from yat.extract.html.tree import attribute, text_size

_NEVER_THE_ARTICLE = re.compile(
    r"(?:post|user|reader|page|article|blog)?[-_]?comments(?:[-_]?(?:list|wrap\w*|container|thread|block))?"
    r"|comment[-_]?(?:list|respond|form|thread|section|area)|disqus_thread|respond|giscus|utterances"
    r"|ads?[-_](?:slot|unit|box|banner|container|wrap\w*)|adsbygoogle|advert(?:s|is\w+)?[-_].*|sponsored.*"
    r"|(?:page|post)[-_]?(?:nav\w*|meta|tags|views)|entry-(?:meta|footer)|pager|prev[-_]?next.*|nav[-_](?:panel|links)"
    r"|last[-_]?(?:updated|modified)|sharedaddy|catlinks|printfooter|sitesub|contentsub|mw-jump-link|mw-indicators"
    r"|no[-_]?print|d-print-none|hidden-print|nosearch|vector-(?:page-toolbar|column-\w+|dropdown)|(?:top|bottom)lang"
)
_BESIDE = re.compile(r".*side[-_]?bar.*|widget[-_]area|secondary|(?:left|right)[-_]?(?:col(?:umn)?|rail)|quickview")
_ABOVE = re.compile(r"(?:site|page|top|global)?[-_]?(?:header|banner)|masthead|top[-_]?bar")
_IF_SHORT = re.compile(r"crumbs|shar(?:e|ing)|social|meta|byline")  # each may be a subject too
_PAGE_LINK = "a[rel~=next], a[rel~=prev], a[rel~=previous], a[accesskey=n], a[accesskey=p], a[accesskey=u]"
_SHORT = 300  # characters, of a line of links or a site's motto
_ONE_LINE = 100
# MathJax 2 leaves a formula's source in a script, right after what it drew.
_DRAWN_FORMULA = (
    ":is(.MathJax, .MathJax_Display, .MathJax_CHTML, .MJXc-display, .MathJax_SVG, .MathJax_SVG_Display)"
    ":has(+ script[type^='math/tex'])"
)


def furniture_in(root: LexborNode) -> Iterator[LexborNode]:
    titles = root.css("h1") or root.css("h2")
    # The last of two is the article's, where the first is the site's name.
    title = next((one for one in titles[:2] if not one.css_first("a[href='/'], a[rel=home]")), None)
    around_title = {node.mem_id for node in _ancestors(title)} | {root.mem_id}
    half, has_prose = text_size(root) / 2, dict[int, bool]()
    is_above = title is not None
    taken: set[int] = set()
    for node in root.css("div, section, aside, header, ol, ul, p, ins, td, a[class], span[class], h1, h2"):
        is_above = is_above and not (title and node.mem_id == title.mem_id)
        if node.mem_id in around_title or not (parent := node.parent):
            continue
        if parent.mem_id in taken:
            taken.add(node.mem_id)
            continue
        names = _names(node)
        if any(map(_NEVER_THE_ARTICLE.fullmatch, names)):
            is_furniture = not _teaches_of_comments(node) and (not is_above or text_size(node) < half)
            is_furniture = is_furniture and (title is not None or text_size(node) < half)
        elif node.tag in ("div", "p", "ul") and any(map(_IF_SHORT.fullmatch, names)):
            is_furniture = text_size(node) < _ONE_LINE and not node.css_first("h1, h2, h3, h4")
        elif node.tag == "aside" or attribute(node, "role") == "complementary" or any(map(_BESIDE.fullmatch, names)):
            # An author's own box stands among the paragraphs, and a site's stands beside the column that holds them.
            if parent.mem_id not in has_prose:
                has_prose[parent.mem_id] = any(child.tag in ("p", "h2", "h3", "h4") for child in parent.iter())
            is_beside = parent.mem_id in around_title and parent.tag != "article" and not has_prose[parent.mem_id]
            is_furniture = is_beside and "footnote" not in " ".join(names) and text_size(node) < half
        else:
            is_header = is_above and (node.tag == "header" or any(map(_ABOVE.fullmatch, names)))
            is_furniture = is_header and bool(node.css_first("a[href]")) and text_size(node) < min(half, _SHORT)
        if is_furniture:
            taken.add(node.mem_id)
            yield node
    lines = {link.parent.mem_id: link.parent for link in root.css(_PAGE_LINK) if link.parent}
    yield from (line for line in lines.values() if line.mem_id not in around_title and text_size(line) < _SHORT)
    yield from root.css(f"{_DRAWN_FORMULA}, a[href^='#'] > img:only-child:not([class])")


def _names(node: LexborNode) -> list[str]:
    classes = attribute(node, "class").lower().split()
    return classes if node.tag in ("h1", "h2") or "section" in classes else [*classes, attribute(node, "id").lower()]


def _teaches_of_comments(node: LexborNode) -> bool:
    """A manual's section takes its id from its title, and a listing may colour its comments by a class."""
    if node.tag in ("span", "h1", "h2"):
        return "comment" in attribute(node, "class")
    is_named_by_title = attribute(node, "id").lower() == "comments" and "comment" not in attribute(node, "class")
    has_remarks = node.css_first(
        "form, time, iframe, article, [class*=comment-], [id^=comment-], div.comment, li.comment"
    )
    return is_named_by_title and not has_remarks and (node.tag == "section" or bool(node.css_first("pre, code")))


def _ancestors(node: LexborNode | None) -> Iterator[LexborNode]:
    while node:
        yield node
        node = node.parent
