"""Finds a PDF's sections, from its outline or else from its headings, and the block at which each one starts."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest

from yat.extract.document import Block, Page, Section
from yat.extract.pdf.file import OutlineEntry
from yat.extract.pdf.layout.page import Font
from yat.extract.roles import split_number
from yat.extract.textbook.titles import is_answers
from yat.text.cleaning import clean
from yat.text.tokens import words

_LEVELS = 3
_ALIKE = 0.8  # an outline spells a formula in a title in its own way


def from_outline(outline: list[OutlineEntry]) -> list[Section]:
    titled = ((" ".join(clean(mark.title).split()), mark) for mark in sorted(outline, key=lambda mark: mark.page))
    return [Section(title, mark.level, mark.page, split_number(title)[0]) for title, mark in titled if title]


def start_at_headings(sections: list[Section], pages: list[Page]) -> None:
    """Gives each block its section, and each section its page and printed number. The pages may be an excerpt."""
    first, starts = pages[0].number, dict[int, int]()
    position = (0, -1)  # the page, and the block on it, where the last section began
    for place, section in enumerate(sections):
        ahead = pages[section.page - first :][:4] if section.page >= first else []
        if not (page := next((page for page in ahead if page.blocks), None)):
            continue
        after = position[1] if position[0] == page.number else -1
        index = _find_heading(section.title, page.blocks, after)
        if index is None:
            index = max(after, 0)
        else:
            if "".join(page.blocks[index].text.split()) == section.title.replace(" ", ""):
                section.title = " ".join(
                    page.blocks[index].text.split()
                )  # some outlines lose the space at a line's end
            index, section.number = _open_heading(page.blocks, index, after, section.number)
        position, section.page = (page.number, index), page.number
        starts[id(page.blocks[index])] = place
    _assign(pages, starts, sum(section.page < first for section in sections) - 1)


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
    ahead = {id(block): before for page in pages for before, block in pairwise(page.blocks)}
    for page, block, font in headings:
        number, rest = split_number(block.text)
        if rest and font in fonts[:_LEVELS]:
            before = ahead.get(id(block), block)
            chapter, more = split_number(before.text)
            # "Chapter 3" on a line of its own
            has_label = chapter and not more and (before.text[0].isalpha() or before.kind == "heading")
            sections.append(Section(block.text, fonts.index(font) + 1, page.number, chapter if has_label else number))
            starts.append(before if has_label else block)
    _assign(pages, {id(block): place for place, block in enumerate(starts)}, -1)
    return sections


def _heads_text(block: Block, following: Block | None, font_of: dict[int, Font]) -> bool:
    """An author or a date in large type is followed by more large type, and heads nothing."""
    if not following or following.kind != "heading" or split_number(block.text)[0] or is_answers(block.text):
        return True
    return font_of[id(following)][0] < font_of[id(block)][0]


def _find_heading(title: str, blocks: list[Block], after: int) -> int | None:
    wanted = _letters(split_number(title)[1] or title)
    candidates = [index for index in range(after + 1, len(blocks)) if len(blocks[index].text) < 2 * len(title) + 30]
    candidates.sort(key=lambda index: (blocks[index].kind != "heading", not blocks[index].look.lead))
    for index in candidates:
        text = blocks[index].text
        if wanted in (_letters(split_number(text)[1]), _letters(text)):
            return index
    for index, block in list(enumerate(blocks))[after + 1 :]:
        printed = _letters(split_number(block.text if block.kind == "heading" else block.look.lead)[1])
        if printed and SequenceMatcher(None, wanted[:200], printed[:200]).ratio() > _ALIKE:
            return index
    return None


def _letters(text: str) -> str:
    return "".join(words(text))


def _open_heading(blocks: list[Block], index: int, after: int, number: str) -> tuple[int, str]:
    """Marks the heading, and returns where its section starts and its printed number."""
    if blocks[index].look.lead in ("", blocks[index].text):  # and not the opening words of a paragraph
        blocks[index].kind = "heading"
    if index - 1 > after:
        chapter, more = split_number(blocks[index - 1].text)
        if chapter and not more:
            return index - 1, number or chapter
    return index, number or split_number(blocks[index].text)[0]


def _assign(pages: list[Page], starts: dict[int, int], section: int) -> None:
    """`starts` has the section that a block opens, by the block's `id`. The pages open within `section`."""
    for page in pages:
        for block in page.blocks:
            block.section = section = starts.get(id(block), section)
