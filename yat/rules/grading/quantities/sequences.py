"""Marks the quantities of an answer against those of a key, each against its own."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from yat.rules.grading.mark import CORRECT, SEVERAL, UNSURE, Mark, never_wrong, worst
from yat.rules.grading.negation import is_qualified, reversals
from yat.rules.grading.order import order_asked
from yat.rules.grading.quantities.amounts import mark_amount
from yat.rules.grading.quantities.directions import directions_in
from yat.rules.grading.quantities.reading import MAX_CHARS, Quantity, normal, quantities_in
from yat.rules.grading.quantities.tasks import mark_form
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, search_terms, words

_MOST_TO_REORDER = 4
_WORKING = regex(r"[-+*/^×·√±∓<>≤≥≠|!]\s*[(\[]*$|\b(?:sqrt|log|ln|sin|cos|tan)\b|[A-Za-z]\($")
_IN_BRACKETS = regex(r" \([^()]*\d[^()]*\)")


def mark_quantities(answer: str, wanted: Sequence[Quantity], prompt: str, key: str) -> Mark:
    """`key` is the whole of it, since an answer may repeat the numbers and words of its remarks."""
    if len(answer) > MAX_CHARS or is_qualified(answer, besides=key):
        return UNSURE
    text = normal(answer).strip('*`" ')
    text = text.removeprefix("±") if "uncertainty" in prompt and len(wanted) == 1 else text
    if reversals(*(set(search_terms(directions_in(one)[1])) for one in (text, key))):  # a rise for a fall
        return UNSURE
    first, *others = (_mark_reading(given, wanted, prompt, key) for given in _readings(text, len(wanted)))
    if first.ruling == "wrong" and CORRECT in others:
        return UNSURE  # 1,500 may be one and a half
    return first


def _readings(text: str, count: int) -> Iterator[list[Quantity]]:
    """First the likeliest way to read its commas, and then any other that gives as many numbers as the key has."""
    usual = quantities_in(text)
    every = [usual, quantities_in(text, "between"), quantities_in(text, "decimal")]
    if _IN_BRACKETS.search(text) and len(usual) > count:  # a remark, or the working
        every.append(quantities_in(_IN_BRACKETS.sub("", text)))
    is_decimal_comma = re.search(r"(?<![\d,])0,\d", text)
    fitting = [one for one in (every[::-1] if is_decimal_comma else every) if len(one) == count]
    yield from fitting or [usual]


def _mark_reading(given: list[Quantity], wanted: Sequence[Quantity], prompt: str, key: str) -> Mark:
    def mark(one: Quantity, other: Quantity) -> Mark:
        found = mark_amount(one, other, prompt, key)
        return mark_form(one, other, prompt) if found == CORRECT else found

    if any(_WORKING.search(one.lead) or re.search(r"[-+*/^×·]$", one.tail) for one in given):
        return UNSURE
    if len(given) > len(wanted):
        is_hedged = any(re.search(r"\bor\b", f"{one.lead} {one.tail}") for one in given)
        given = _without_asides(
            [one._replace(tail=re.sub(r" ?(?:\bor|\()$", "", one.tail)) for one in given],
            wanted,
            prompt,
            key,
            is_hedged,
        )
        if len(given) > len(wanted) == 1 and (is_hedged or not any(one.tail or one.lead for one in given)):
            return SEVERAL if any(mark(one, wanted[0]) == CORRECT for one in given) else UNSURE
    if len(given) != len(wanted):
        return UNSURE
    named = _by_name(given, wanted)
    found = worst(map(mark, named or given, wanted))
    if found == CORRECT or named or len(given) == 1:
        return found
    orders = permutations(given) if len(given) <= _MOST_TO_REORDER else [_by_size(given, wanted)]
    if not any(worst(map(mark, order, wanted)) == CORRECT for order in orders):
        return found if len({one.tail for one in wanted}) == 1 or "unit" not in found.note else never_wrong(found)
    if len({one.tail for one in wanted}) == len(wanted) and all(one.tail for one in given):
        return CORRECT  # their units tell which is which
    is_named = any(one.lead for one in wanted)
    return {"any": UNSURE if is_named else CORRECT, "fixed": Mark("wrong", "Look at the order.")}.get(
        order_asked(prompt), UNSURE
    )


def _without_asides(
    given: list[Quantity], wanted: Sequence[Quantity], prompt: str, key: str, is_hedged: bool
) -> list[Quantity]:
    """Leaves out a result that is said again in another unit, and a number of the question or the key's remarks."""
    known = {one.value for text in (prompt, key) for one in quantities_in(normal(text).replace("=", ";"))}
    known -= {one.value for one in wanted}
    kept: list[Quantity] = []
    for one in given:
        is_again = (
            kept
            and (one.tail, one.place) != (kept[-1].tail, kept[-1].place)
            and CORRECT in (mark_amount(one, kept[-1], "", key), mark_amount(kept[-1], one, "", key))
        )
        if is_again and not kept[-1].tail:  # "264.6, so 265 N" has its unit
            kept[-1] = one if one.tail else kept[-1]
        elif not is_again and (is_hedged or not one.tail or one.value not in known):
            kept.append(one)
    return kept


def _by_name(given: Sequence[Quantity], wanted: Sequence[Quantity]) -> list[Quantity] | None:
    """In the key's order, if the answer says which is which."""
    for with_tails in (False, True):
        keyed = [_names(f"{one.lead} {one.tail}") for one in wanted]
        own = [names.difference(*keyed[:place], *keyed[place + 1 :]) for place, names in enumerate(keyed)]
        said = [_names(f"{one.lead} {one.tail.partition(' ')[2] * with_tails}") for one in given]
        places = [[place for place, names in enumerate(own) if names & one] for one in said]
        if len(wanted) > 1 and sorted(places) == [[place] for place in range(len(wanted))]:
            return [one for _, one in sorted(zip(places, given, strict=True))]
    return None


def _names(text: str) -> set[str]:
    """The x of vx and of v_x counts too."""
    found = [word.replace("_", "") for word in words(text) if len(word) == 1 or word not in STOP_WORDS]
    return {*search_terms(" ".join(found)), *(word[1] for word in found if len(word) == 2 and word[1] in "xyz")}


def _by_size(given: Sequence[Quantity], wanted: Sequence[Quantity]) -> list[Quantity]:
    ranked = sorted(range(len(wanted)), key=lambda place: wanted[place].value)
    return [one for _, one in sorted(zip(ranked, sorted(given), strict=True))]
