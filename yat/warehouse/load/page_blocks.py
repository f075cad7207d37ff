"""A page's blocks as the warehouse keeps them: cuts into its text, which is stored once."""

import json
from typing import Any

from yat.extract.document import BLOCK_GAP, Block, Page


def layout_of(page: Page) -> str:
    return json.dumps([(block.kind, len(block.text), block.terms, block.section) for block in page.blocks])


def stored_page(number: int, label: str, role: Any, text: str, layout: str) -> Page:
    blocks, start = [], 0
    for kind, length, terms, section in json.loads(layout):
        blocks.append(Block(kind, text[start : start + length], tuple(terms), section))
        start += length + len(BLOCK_GAP)
    return Page(number, label, blocks, role)
