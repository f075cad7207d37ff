"""Mends what the ends of pages have broken: words and frames. It also drops the logo on every page."""

from collections import Counter
from itertools import count, pairwise

from yat.extract.document import Page
from yat.extract.pdf.layout.hyphens import rejoin_hyphens
from yat.extract.textbook.book import is_title
from yat.extract.textbook.captions import is_caption
from yat.extract.textbook.examples import opens_stage

_LOGO_PAGES, _LOGO_SHARE = 4, 0.2


def mend_across_pages(pages: list[Page]) -> None:
    _drop_logos(pages)
    rejoin_hyphens(pages)
    numbers = count(1)
    for before, page in pairwise([None, *pages]):
        assert page
        margin = min((block.look.indent for block in page.blocks), default=0)
        frames = {frame: next(numbers) for block in page.blocks for frame in block.look.frames}
        if before and before.blocks and page.blocks and before.blocks[-1].look.frames:
            first = page.blocks[0]
            if first.look.frames and (opens_stage(first) or not is_title(first)):
                frames[first.look.frames[0]] = before.blocks[-1].look.frames[0]
        for block in page.blocks:
            own = tuple(frames[frame] for frame in block.look.frames)
            block.look = block.look._replace(indent=block.look.indent - margin, frames=own)


def _drop_logos(pages: list[Page]) -> None:
    places = Counter(block.box for page in pages for block in page.blocks if block.kind == "figure")
    logos = {box for box, times in places.items() if times >= max(_LOGO_PAGES, _LOGO_SHARE * len(pages))}
    for page in pages if logos else ():
        if not any(is_caption(block.text) for block in page.blocks):
            page.blocks = [block for block in page.blocks if block.kind != "figure" or block.box not in logos]
