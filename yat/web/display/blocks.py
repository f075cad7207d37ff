"""Draws a source's blocks: text with its formulas, tables, figures and printed crops."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from yat.extract.quotes import MAX_PHRASE_CHARS, find_phrase
from yat.text.formulas.readable import readable
from yat.text.formulas.spans import FORMULA, latex_of
from yat.text.tables import caption_in
from yat.tutor.turn.events import Event
from yat.web.display import markup
from yat.web.display.markup import tag, with_maths
from yat.web.display.mathml import typeset


def block(event: Event, pictures: Sequence[str], cited: Sequence[str] = ()) -> Markup:
    """From an event of `show_blocks`, with the addresses of its pictures."""
    words, part = event.content.rstrip(), event.metadata.get("part")
    alt = readable(event.metadata.get("alt") or "As printed")
    images = [tag("img", src=address, alt=alt, loading="lazy") for address in pictures]
    if part == "code":
        return markup.code(words)
    if part == "figure" and images:
        return tag("figure", *images, None if words.startswith("[Figure") else tag("figcaption", with_maths(words)))
    if rows := [list(map(with_maths, row)) for row in event.metadata.get("rows", ())]:
        caption = tag("p.caption", with_maths(title)) if (title := caption_in(words)) else None
        text = markup.join([caption, markup.table(rows[1:], rows[0])])
    elif part == "equation" and not images and (found := FORMULA.match(words)) and len(words) - found.end() < 2:
        formula = typeset(rf"\displaystyle {latex_of(found)}")
        is_cited = words in map(str.strip, cited)
        text = tag("p.equation", tag("mark", formula) if is_cited else formula, words[found.end() :])
    elif part == "heading":
        text = tag("h3", with_maths(words))
    else:
        text = tag(f"p.{part or 'prose'}", _marked(re.sub(r"(?m)^( *)- ", r"\1• ", words), cited))
    return markup.join([text, tag("figure.crop", *images)]) if images else text


def _marked(words: str, cited: Sequence[str]) -> Markup:
    for quote in (quote.strip() for quote in cited):
        if words.replace("• ", "- ") == quote:
            return tag("mark", with_maths(words))
        if len(quote) <= MAX_PHRASE_CHARS and (span := find_phrase(words, quote)):
            formulas = [found.span() for found in FORMULA.finditer(words)]
            if not any(start < cut < end for cut in span for start, end in formulas):
                before, inside, after = map(with_maths, (words[: span[0]], words[slice(*span)], words[span[1] :]))
                return markup.join([before, tag("mark", inside), after])
    return with_maths(words)
