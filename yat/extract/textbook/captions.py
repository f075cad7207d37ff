"""Gives each figure and table its caption and label, and finds the labels that a text refers to."""

import re
from dataclasses import replace
from itertools import pairwise

from yat.extract.document import BLOCK_GAP, Block, Page
from yat.text.patterns import regex
from yat.text.tables import rows_in

_NAMES = {
    "Figure": r"fig(?:ure|ura|\.)?|abb(?:ildung|\.)|exhibit|diagram|图|рис(?:унок|\.)",
    "Table": r"table(?:au)?|tabelle|tab[e]?la|tab\.|表|таблица",
}
_NUMBER = r"((?:[A-Z][.-]?)?\d{1,3}(?:[.–-]\d{1,3})*)"
_NAME = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _NAMES.items())
_LABEL = regex(rf"(?:{_NAME}) ?{_NUMBER}(?!\d)", re.IGNORECASE)
_REFERENCE = regex(rf"(?<![^\W\u3400-\u9fff])(?:{_NAME})s? ?{_NUMBER}(?:(?: and| und|,) {_NUMBER}(?=[ ).,]))?", re.I)
_SENTENCE_GOES_ON = regex(r"(?:\(?[a-z]\)?)?[,)]| ?(?:\([a-z]\) )?[a-zäöü]{2}|[a-z] [a-z]")  # "Figure 3 shows"
_PART_CHARS = 120  # of the caption of one part of a figure


def label_in(text: str) -> str:
    """The label that the text opens with, as printed."""
    return found[0] if (found := _LABEL.match(text)) else ""


def is_caption(text: str) -> bool:
    label = label_in(text)
    return bool(label) and not _SENTENCE_GOES_ON.match(text, len(label))


def label_key(label: str) -> str:
    """The same for "Fig. 3-4" and "Figure 3.4". Empty for what is no label."""
    keys = references_in(label)
    return keys[0] if keys and _LABEL.fullmatch(label.strip()) else ""


def references_in(text: str) -> list[str]:
    """The figures and tables that it names, each as `label_key` gives it."""
    keys = (
        f"{'Figure' if found['Figure'] else 'Table'} {re.sub('[–-]', '.', number).upper()}"
        for found in _REFERENCE.finditer(text)
        for number in found.groups()[len(_NAMES) :]
        if number and ("." in number or number == found[len(_NAMES) + 1])
    )
    return list(dict.fromkeys(keys))


def attach_captions(pages: list[Page]) -> None:
    for page in pages:
        if any(block.kind in ("figure", "table", "caption") for block in page.blocks):
            page.blocks = _captioned(page.blocks)
    for page, following in pairwise(pages):
        # A page break may part a picture from its caption.
        if page.blocks and following.blocks and _is_bare(following.blocks[0], "table"):
            if _kind_captioned(page.blocks[-1]) == "table":
                following.blocks[0] = _with_caption(following.blocks[:1], page.blocks.pop())
        elif page.blocks and following.blocks and _is_bare(page.blocks[-1], "figure"):
            figure, caption = page.blocks[-1], following.blocks[0]
            if _kind_captioned(caption) == "figure":
                page.blocks[-1:], following.blocks[:1] = (
                    ([_with_caption([figure], caption)], []) if figure.box else ([], [_with_caption([figure], caption)])
                )
        if (
            page.blocks
            and following.blocks
            and page.blocks[-1].kind == "table"
            and _is_bare(following.blocks[0], "table")
        ):
            first, rest = page.blocks[-1], following.blocks[0]
            if first.section == rest.section and len(rows_in(first.text)[0]) == len(rows_in(rest.text)[0]):
                rest.label = first.label
    blocks = [block for page in pages for block in page.blocks]
    found = {label_key(block.label) for block in blocks if block.label}
    for block in blocks:
        is_new = (label := label_in(block.text)) and label_key(label) not in found
        if is_new and block.kind != "heading" and (kind := _kind_captioned(block)):
            # Its picture was not found, or its table was read as text. The label must still lead to the page.
            block.kind, block.label = "figure" if kind == "figure" else "caption", label_in(block.text)


def _kind_captioned(block: Block) -> str:
    """ "figure" or "table" for a caption, and otherwise nothing."""
    if block.kind not in ("caption", "note", "prose", "heading"):
        return ""
    if is_caption(block.text) or (block.kind == "caption" and label_in(block.text)):
        return label_key(label_in(block.text)).partition(" ")[0].lower()
    return "figure" if block.kind == "caption" else ""


def _is_bare(block: Block, kind: str) -> bool:
    return block.kind == kind and not block.label and block.text.startswith(("[Figure", "| "))


def _captioned(blocks: list[Block]) -> list[Block]:
    done: list[Block] = []
    waiting = blocks[::-1]
    while waiting:
        block = waiting.pop()
        kind = _kind_captioned(block)
        if kind == "figure" and block.kind == "caption" and not label_in(block.text):
            kind = "table" if waiting and _is_bare(waiting[-1], "table") else kind
        start = _start_of_figure(done) if kind == "figure" else len(done) - (bool(done) and _is_bare(done[-1], kind))
        is_ahead = kind and waiting and _is_bare(waiting[-1], kind)
        if kind == "figure" and not is_ahead and start == len(done) and done and _is_bare(done[-1], "table"):
            done[-1] = _with_caption(done[-1:], block)  # a table that the book calls a figure
        elif kind and start < len(done) and not (is_ahead and kind == "table"):
            done[start:] = [_with_caption(done[start:], block)]
        else:
            done.append(_with_caption([waiting.pop()], block) if is_ahead else block)
    return done


def _start_of_figure(blocks: list[Block]) -> int:
    """Where the pictures start that the next caption is for, with the captions of their parts."""
    start = len(blocks)
    for place in reversed(range(len(blocks))):
        block = blocks[place]
        if _is_bare(block, "figure"):
            if start < len(blocks) and not _go_together(block, blocks[start]):
                break
            start = place
        elif (
            not (block.kind in ("note", "equation") or re.match(r"\(?[a-h]\)", block.text))
            or len(block.text) > _PART_CHARS
        ):
            break
    return start


def _go_together(figure: Block, other: Block) -> bool:
    return bool(figure.box and other.box) or figure.look.frames == other.look.frames


def _with_caption(parts: list[Block], caption: Block) -> Block:
    whole = replace(parts[0], label=label_in(caption.text), section=caption.section, terms=caption.terms)
    whole.reliable = all(block.reliable for block in (*parts, caption))
    whole.images = tuple(image for block in (*parts, caption) for image in block.images)
    for box in filter(None, (block.box for block in (*parts, caption))):
        whole.box = whole.box.union(box) if whole.box else box
    if whole.kind == "table":
        return replace(whole, text=caption.text + BLOCK_GAP + whole.text)
    texts = [block.text for block in (caption, *parts) if block.kind != "figure"]
    return replace(whole, text=" ".join(texts), alt=" ".join(block.alt for block in parts if block.alt))
