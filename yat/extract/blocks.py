"""Makes blocks of the text that a reader has gathered, in which formulas are still marked."""

from collections.abc import Iterable

from yat.extract.document import Block, BlockKind, Look
from yat.extract.maths.marks import UNREADABLE, is_one_formula, written
from yat.text.tables import markdown_table
from yat.text.tokens import shorten

BULLET = "- "
LIST_INDENT = 2  # for each level of a list, as `Look.indent` counts
_ALT_CHARS = 2000


def text_block(kind: BlockKind, marked: str, terms: Iterable[str] = (), look: Look | None = None) -> Block:
    return Block(
        "equation" if kind == "prose" and is_one_formula(marked) else kind,
        written(marked),
        tuple(written(term) for term in terms if not is_one_formula(term)),
        reliable=UNREADABLE not in marked,
        look=look._replace(lead=written(look.lead)) if look else Look(),
    )


def table_block(marked_rows: Iterable[Iterable[str]]) -> Block:
    rows = [list(row) for row in marked_rows]
    is_read = not any(UNREADABLE in cell for row in rows for cell in row)
    return Block("table", markdown_table(map(written, row) for row in rows), reliable=is_read)


def figure_block(alt: str = "", images: Iterable[str] = ()) -> Block:
    """Until it is given its caption, its text says that a figure stands here."""
    text = f"[Figure: {written(shorten(alt, _ALT_CHARS))}]" if alt else "[Figure]"
    return Block("figure", text, alt=alt, images=tuple(images))
