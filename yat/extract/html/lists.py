"""Numbers the items of an HTML list as a browser does."""

import re
from collections.abc import Collection

from selectolax.lexbor import LexborNode

from yat.extract.blocks import BULLET
from yat.extract.html.tree import attribute
from yat.text.numerals import item_mark

TYPED_MARK = re.compile(r"\W?\w{1,4}[.)]|(?:\w+ )?\d[\d.]*:? ")


class ListMarkers:
    def __init__(self, node: LexborNode, effects: Collection[str]) -> None:
        named = next((kind for kind in "aAiI" if kind in effects), attribute(node, "type"))
        self._kind = "none" if "unmarked" in effects else named if node.tag == "ol" else "bullet"
        self._next = _number(node, "start", 1)

    def number_of(self, item: LexborNode) -> int:
        number = _number(item, "value", self._next)
        self._next = number + 1
        return number

    def of(self, item: LexborNode) -> str:
        number = self.number_of(item)
        if self._kind in ("bullet", "none"):
            # An author who turns the marks off has typed numbers of their own, or wants none.
            return "" if self._kind == "none" and TYPED_MARK.match(item.text().lstrip()[:24]) else BULLET
        return f"{item_mark(number, self._kind)}. "


def _number(node: LexborNode, name: str, default: int) -> int:
    return int(value) if re.fullmatch(r"\d{1,9}", value := attribute(node, name), re.ASCII) else default
