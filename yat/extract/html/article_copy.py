"""Writes a page's article as a file of its own, which reads as the page does and holds nothing else.

Only what the reader uses is written. So the copy can neither run nor fetch anything, and its bytes stay the same
when the site changes its adverts, its tokens or its design.
"""

import re
from collections.abc import Iterator
from html import escape

from selectolax.lexbor import LexborNode

from yat.extract.html.blocks import BLOCK_TAGS, KNOWN_NAMES, declared_names, is_inner_link, is_passed_over
from yat.extract.html.formulas import MATH_TAGS, formula_in
from yat.extract.html.styling import STYLES
from yat.extract.html.tree import attribute
from yat.extract.html.web_page import Article
from yat.extract.maths.marks import OPENS_DISPLAY, UNREADABLE

_INLINE = {"a", "b", "code", "dfn", "em", "i", "kbd", "samp", "strong", "sub", "sup", "tt", "thead", "tbody", "tfoot"}
_PLAIN_BLOCKS = {"body", "main", "article", "form", "header", "footer", "nav", "aside"}  # or they would be judged again
_KEPT_WHEN_EMPTY = {"td", "th", "li"}
_ATTRIBUTES = ("colspan", "rowspan", "start", "type", "value")


def article_copy(article: Article) -> str:
    """An HTML document, to be saved as UTF-8."""
    written: list[str] = []
    stack = [_write(article.root, article, written, is_listing=False)]
    while stack:  # sloppy pages nest deeper than Python recurses
        if step := next(stack[-1], None):
            stack.append(_write(step[0], article, written, is_listing=step[1]))
        else:
            stack.pop()
    formulas = '<meta name="formulas" content="between dollar signs">' * article.has_dollar_formulas
    head = f'<meta charset="utf-8">{formulas}<title>{escape(article.title)}</title>'
    return f"<!doctype html>\n<html><head>{head}</head><body>\n{''.join(written).strip()}\n</body></html>\n"


def _write(
    node: LexborNode, article: Article, written: list[str], *, is_listing: bool
) -> Iterator[tuple[LexborNode, bool]]:
    """Writes a node, and yields its children to be written in turn, each with whether its spaces count."""
    if node.is_text_node:
        text = node.text_content or ""
        if not is_listing:
            text = re.sub(r"[ \t\r\n\f]+", lambda gap: "\n" if "\n" in gap[0] else " ", text)
            text = text.lstrip(" \n") if not written or written[-1][-1] in " \n" else text
        written += [escape(text, quote=False)] * bool(text)
    effects = article.styling.get(node.mem_id, set())
    if not node.is_element_node or "furniture" in effects or is_passed_over(node, effects):
        return
    if (whole := _without_children(node)) is not None:
        written += [whole] * bool(whole)
        return
    tag = "div" if node.tag in _PLAIN_BLOCKS else node.tag if node.tag in BLOCK_TAGS or node.tag in _INLINE else "span"
    attributes = _attributes(node, ";".join(STYLES[effect] for effect in sorted(effects)))
    is_plain = not attributes and tag in ("span", "a")
    start = len(written)
    # A parser drops the first line break of a listing.
    written += (
        [] if is_plain else [f"<{tag}{attributes}>" + "\n" * (tag in BLOCK_TAGS and (tag == "pre" or not is_listing))]
    )
    inside = len(written)
    yield from ((child, is_listing or tag == "pre") for child in node.iter(include_text=True))
    if len(written) == inside and tag not in _KEPT_WHEN_EMPTY:
        del written[start:]
        written += ["<hr>\n"] * (
            tag in BLOCK_TAGS and bool(written) and not written[-1].endswith(">\n") and not is_listing
        )
    elif not is_plain:
        written.append(f"</{tag}>" + "\n" * (tag in BLOCK_TAGS and not is_listing))


def _without_children(node: LexborNode) -> str | None:
    """The markup of a line break, a formula or a picture. None for any other element."""
    if node.tag == "br":
        return "<br>"
    if (formula := formula_in(node)) == UNREADABLE:
        return '<img class="math" alt="">'
    if formula:
        source = escape(formula[1:-1])
        source = rf"\[{source}\]" if formula[0] == OPENS_DISPLAY else rf"\({source}\)"
        tag = "div" if node.tag == "div" else "span"
        return f'<{tag} class="math">{source}</{tag}>'
    if formula is not None or node.tag in MATH_TAGS:
        return ""
    if node.tag == "img":
        names = [name for name in ("alt", "width", "height", "role") if attribute(node, name)]
        values = "".join(f' {name}="{escape(attribute(node, name))}"' for name in names)
        return f"<img{values}>" if "alt" in names else ""
    return None


def _attributes(node: LexborNode, style: str) -> str:
    values = {name: attribute(node, name) for name in _ATTRIBUTES if node.tag in ("ol", "li", "td", "th")}
    values["class"] = " ".join(sorted(KNOWN_NAMES.intersection(attribute(node, "class").lower().split())))
    values["role"] = " ".join(sorted(declared_names(node) & (KNOWN_NAMES | {"presentation"})))
    values["href"] = "." * (node.tag == "a" and is_inner_link(node))
    values["style"] = style
    return "".join(f' {name}="{escape(value)}"' for name, value in values.items() if value)
