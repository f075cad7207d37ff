"""Draws a source's blocks in the browser: text with its formulas, tables, figures and printed crops."""

import mimetypes
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

from yat.text.formulas.readable import readable
from yat.text.tables import caption_in
from yat.tutor.turn.events import Event
from yat.web.display import markup
from yat.web.display.markup import Html, tag


def block(event: Event) -> Html:
    """From an event of `show_blocks`."""
    words, part, alt = event.content.rstrip(), event.metadata.get("part"), event.metadata.get("alt") or "As printed"
    pictures = [_picture(Path(file), alt) for file in event.metadata.get("pictures", ())]
    if part == "code":
        return markup.code(words)
    if rows := [[readable(cell) for cell in row] for row in event.metadata.get("rows", ())]:
        text = markup.join([tag("p.source", readable(caption_in(words))), markup.table(rows[1:], rows[0])])
    else:
        text = tag("h4", readable(words)) if part == "heading" else tag("div.prose", markup.with_maths(words))
    if part == "figure" and any(pictures):
        return tag("div.picture", *pictures, None if words.startswith("[Figure") else text)
    return markup.join([text, tag("div.picture", *pictures)]) if any(pictures) else text


def _picture(file: Path, alt: str) -> Html | None:
    with suppress(OSError):
        return markup.picture(
            f"data:{mimetypes.guess_type(file)[0]};base64,{b64encode(file.read_bytes()).decode()}", alt
        )
    return None
