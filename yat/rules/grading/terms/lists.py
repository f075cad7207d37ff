"""Marks an answer against a key that lists several terms, in an order that may or may not matter."""

import re
from collections.abc import Callable

from yat.rules.grading.mark import CORRECT, UNSURE, Mark
from yat.rules.grading.order import order_asked
from yat.text.patterns import regex

_ARROW = r"\s*(?:→|-+>|,? \bthen\b)\s*"
_BETWEEN = regex(rf"{_ARROW}|\s*[,;\n]\s*(?:and )?|\s+(?:and|&)\s+")
_ITEM_WORDS, _MOST_ITEMS = 3, 12


def items_of(key: str) -> list[str]:
    """Empty unless it is a list of short names."""
    items = _split(key)
    is_short = all(len(item.split()) <= _ITEM_WORDS and re.match(r"[^\W\d]", item) for item in items)
    is_one_name = len(items) == 2 and re.search(
        "[A-Z].* [A-Z].* [A-Z]|, [A-Z]", key
    )  # French and Indian War; Paris, Texas
    return items if 1 < len(items) <= _MOST_ITEMS and is_short and not is_one_name else []


def mark_list(answer: str, key: str, prompt: str, mark_item: Callable[[str, str], Mark]) -> Mark:
    wanted, given = items_of(key), _split(answer)
    given = answer.split() if len(given) == 1 and len(answer.split()) == len(wanted) else given
    if not wanted or len(given) > _MOST_ITEMS:
        return UNSURE
    table = [[mark_item(one, other) for other in wanted] for one in given]
    places = [next((n for n, mark in enumerate(row) if mark.ruling == "correct"), None) for row in table]
    if None in places:
        wrong = next((row[0] for row in table if all(mark.ruling == "wrong" for mark in row)), None)
        return wrong._replace(has_right_part=any(place is not None for place in places)) if wrong else UNSURE
    if len(set(places)) < len(wanted):
        return Mark("partial", "Something is missing.") if len(wanted) > 2 else UNSURE
    if places == list(range(len(wanted))):
        return CORRECT
    order = "fixed" if re.search(_ARROW, key) else order_asked(prompt)
    if order == "fixed":
        return Mark("wrong", "Look at the order.")
    is_one_ask = len(re.findall(r"\b(?:what|which|who|how)\b", prompt, re.IGNORECASE)) <= 1
    return CORRECT if order == "any" or (" and " in key and is_one_ask) else UNSURE


def _split(text: str) -> list[str]:
    return [item for item in _BETWEEN.split(text.strip().removesuffix(".")) if item]
