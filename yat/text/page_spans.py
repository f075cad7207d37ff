"""Labels such as "pp. 45–47", for a section of an e-book that says where the printed pages start."""

from yat.text.numerals import ROMANS
from yat.text.patterns import regex

_SPAN = regex(r"pp?\. (\w+)(?:–(\w+))?")


def page_span(first: str, last: str) -> str:
    return f"p. {first}" if first == last else f"pp. {first}–{last}"


def is_page_span(label: str) -> bool:
    return bool(_SPAN.fullmatch(label))


def joined_spans(*labels: str) -> str:
    """From the first page of one to the last of another. At least one of them is a span."""
    pages = [page for found in map(_SPAN.fullmatch, labels) if found for page in found.groups() if page]
    return page_span(pages[0], pages[-1])


def spans_page(label: str, printed: str) -> bool:
    if not (found := _SPAN.fullmatch(label)):
        return False
    first, wanted, last = map(_order, (found[1], printed.lower(), found[2] or found[1]))
    return first <= wanted <= last


def _order(printed: str) -> tuple[int, int]:
    """Roman numerals come first."""
    return (1, int(printed[:9])) if printed.isdecimal() else (0, ROMANS.get(printed, 0))
