"""Finds a PDF's sections, from its outline or else from its headings."""

from collections import Counter
from itertools import zip_longest

from yat.extract.document import Block, Page, Section
from yat.extract.pdf.file import OutlineEntry
from yat.extract.pdf.layout.blocks import Font
from yat.extract.roles import split_number
from yat.text.cleaning import clean
from yat.text.tokens import words

_LEVELS = 3


def from_outline(outline: list[OutlineEntry], pages: list[Page]) -> list[Section]:
    sections: list[Section] = []
    starts: list[Block] = []
    position = (0, -1)  # the page, and the block on it, where the last section began
    for mark in sorted(outline, key=lambda mark: mark.page):
        title = " ".join(clean(mark.title).split())
        page = next((page for page in pages[mark.page - 1 : mark.page + 3] if page.blocks), None)
        if not title or not page:
            continue
        after = position[1] if position[0] == page.number else -1
        index = _find_heading(title, page.blocks, after)
        number = split_number(title)[0]
        if index is None:
            index = max(after, 0)
        else:
            index, number = _open_heading(page.blocks, index, after, number)
        position = page.number, index
        sections.append(Section(title, mark.level, page.number, number))
        starts.append(page.blocks[index])
    _assign(pages, starts)
    return sections


def from_headings(pages: list[Page], font_of: dict[int, Font]) -> list[Section]:
    """`font_of` is keyed by the `id` of a block."""
    headings = [
        (page, block, font_of[id(block)])
        for page in pages
        for block, following in zip_longest(page.blocks, page.blocks[1:])
        if block.kind == "heading" and len(block.text) <= 120 and _heads_text(block, following, font_of)
    ]
    # A font that is used once is the title's or the author's.
    uses = Counter(font for _, block, font in headings if split_number(block.text)[1])
    fonts = sorted((font for font in uses if uses[font] > 1 or len(headings) < 4), key=lambda f: (-f[0], f[1]))
    sections, starts = [], []
    for place, (page, block, font) in enumerate(headings):
        number, rest = split_number(block.text)
        if rest and font in fonts[:_LEVELS]:
            before_page, before, _ = headings[max(0, place - 1)]
            chapter, more = split_number(before.text)
            has_label = before_page is page and chapter and not more  # "Chapter 3" on a line of its own
            sections.append(Section(block.text, fonts.index(font) + 1, page.number, chapter if has_label else number))
            starts.append(before if has_label else block)
    _assign(pages, starts)
    return sections


def _heads_text(block: Block, following: Block | None, font_of: dict[int, Font]) -> bool:
    """An author or a date in large type is followed by more large type, and heads nothing."""
    if not following or following.kind != "heading" or split_number(block.text)[0]:
        return True
    return font_of[id(following)][0] < font_of[id(block)][0]


def _find_heading(title: str, blocks: list[Block], after: int) -> int | None:
    wanted = "".join(words(split_number(title)[1] or title))
    candidates = [index for index in range(after + 1, len(blocks)) if len(blocks[index].text) < len(title) + 30]
    for index in sorted(candidates, key=lambda index: blocks[index].kind != "heading"):
        text = blocks[index].text
        if wanted in ("".join(words(split_number(text)[1])), "".join(words(text))):
            return index
    return None


def _open_heading(blocks: list[Block], index: int, after: int, number: str) -> tuple[int, str]:
    """Marks the heading, and returns where its section starts and its printed number."""
    blocks[index].kind = "heading"
    if index - 1 > after:
        chapter, more = split_number(blocks[index - 1].text)
        if chapter and not more:
            return index - 1, number or chapter
    return index, number or split_number(blocks[index].text)[0]


def _assign(pages: list[Page], starts: list[Block]) -> None:
    opens = {id(block): section for section, block in enumerate(starts)}
    section = -1
    for page in pages:
        for block in page.blocks:
            block.section = section = opens.get(id(block), section)
