"""Looks up what the styles of an OpenDocument text mean, and works out the numbers of its lists and headings."""

import re
from functools import cache
from typing import NamedTuple

from yat.extract.documents.archive import Element
from yat.extract.documents.office import STYLES_DEEP, is_monospace, is_symbol_font, purpose_of_style
from yat.extract.documents.rich_text import Font
from yat.text.numerals import item_mark

_LEVELS, _LONGEST_MARK = 10, 40
_Levels = dict[int, Element]  # how each level of a list is marked


class Setting(NamedTuple):
    font: Font = Font()
    symbols: bool = False
    hidden: bool = False
    struck: bool = False


def attribute(element: Element, name: str) -> str:
    """In whichever namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def number(element: Element, name: str, default: int) -> int:
    return int(value) if re.fullmatch(r"[0-9]{1,6}", value := attribute(element, name)) else default


class Styles:
    def __init__(self, shared: Element | None, content: Element) -> None:
        """The automatic styles in `shared` are those of headers and footers, and have the names of the content's."""
        holders = [*(() if shared is None else shared.iterfind("{*}styles")), *content.iterfind("{*}automatic-styles")]
        self._styles = {
            (attribute(style, "family"), attribute(style, "name")): style
            for holder in holders
            for style in holder.iterfind("{*}style")
        }
        self.lists = {
            attribute(style, "name"): _levels(style) for holder in holders for style in holder.iterfind("{*}list-style")
        }
        self.outline = next((_levels(s) for holder in holders for s in holder.iterfind("{*}outline-style")), None)
        self.purpose, self.setting = cache(self._purpose), cache(self._setting)
        # Where the whole document is set in a typewriter face, that face marks nothing.
        self._is_typed = is_monospace(self._properties("paragraph", "Standard").get("font-name"))

    def list_of(self, paragraph: Element | None) -> str:
        lineage = [] if paragraph is None else self._lineage("paragraph", attribute(paragraph, "style-name"))
        return next(filter(None, (attribute(style, "list-style-name") for style in lineage)), "")

    def _purpose(self, name: str) -> str:
        names = [name, *(attribute(style, "parent-style-name") for style in self._lineage("paragraph", name))]
        return next(filter(None, (purpose_of_style(name.replace("_20_", " ")) for name in names)), "")

    def _setting(self, family: str, name: str, outer: Setting) -> Setting:
        font, setting = outer.font, outer
        for key, value in self._properties(family, name).items():
            match key:
                case "font-weight":
                    font = font._replace(bold=value in ("bold", "600", "700", "800", "900"))
                case "font-style":
                    font = font._replace(italic=value != "normal")
                case "text-position":  # as "super 58%", or "-33% 58%"
                    is_lowered, is_level = value.startswith(("sub", "-")), value.startswith("0")
                    font = font._replace(lowered=is_lowered, raised=not is_lowered and not is_level)
                case "font-name" | "font-family":
                    font = font._replace(monospace=is_monospace(value) and not self._is_typed)
                    setting = setting._replace(symbols=is_symbol_font(value.rstrip("0123456789")))
                case "display":
                    setting = setting._replace(hidden=value == "none")
                case "text-line-through-style":
                    setting = setting._replace(struck=value != "none")
        return setting._replace(font=font)

    def _properties(self, family: str, name: str) -> dict[str, str]:
        lineage = reversed(self._lineage(family, name))
        found = (style.find("{*}text-properties") for style in lineage)
        return {key.rpartition("}")[2]: value for one in found if one is not None for key, value in one.items()}

    def _lineage(self, family: str, name: str) -> list[Element]:
        lineage: list[Element] = []
        while (style := self._styles.get((family, name))) is not None and len(lineage) < STYLES_DEEP:
            lineage.append(style)
            name = attribute(style, "parent-style-name")
        return lineage


def _levels(style: Element) -> _Levels:
    return {number(level, "level", 1): level for level in style}


class Counts:
    """How far each level of one list has counted."""

    def __init__(self, levels: _Levels | None, earlier: "Counts | None" = None) -> None:
        self._levels = levels or {}
        self._counts: dict[int, int] = earlier._counts if earlier else {}

    def next_mark(self, depth: int, item: Element) -> str:
        """Empty for a bullet."""
        if depth > _LEVELS or (level := self._levels.get(depth)) is None:
            return ""
        following = self._counts[depth] + 1 if depth in self._counts else number(level, "start-value", 1)
        self._counts[depth] = number(item, "start-value", following)
        for deeper in range(depth + 1, _LEVELS + 1):
            self._counts.pop(deeper, None)
        if not attribute(level, "num-format"):
            return ""
        shown = range(max(1, depth + 1 - number(level, "display-levels", 1)), depth + 1)
        kinds = {at: attribute(self._levels[at], "num-format") for at in shown if at in self._levels}
        numbers = ".".join(item_mark(self._counts.get(at, 1), kind) for at, kind in kinds.items() if kind)
        return f"{attribute(level, 'num-prefix')}{numbers}{attribute(level, 'num-suffix')}"[:_LONGEST_MARK].strip()
