"""Renders a source's outline as a Markdown index, for people and for tools that read files."""

import re

from yat.extract.document import Document, cite, location
from yat.text.tokens import shorten


def render_index(stem: str, document: Document) -> str:
    unit = "pages" if document.paged else "sections" if document.sections else "parts"
    lines = [f"# {_escape(document.title or stem)}", "", f"{len(document.pages)} {unit}.", ""]

    def where(number: int) -> str:
        return _escape(cite(location(stem, document.paged, number), document.pages[number - 1].label))

    levels: list[int] = []
    for section in document.sections:
        levels = [*(level for level in levels if level < section.level), section.level]
        lines.append(f"{'  ' * (len(levels) - 1)}- {_escape(section.title)}: {where(section.page)}")
    if not document.sections:
        lines += [
            f"- {where(page.number)}: {_escape(shorten(page.text, 80))}" for page in document.pages if page.blocks
        ]
    return "\n".join(lines) + "\n"


def _escape(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
