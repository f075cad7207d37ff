"""Marks an answer against a key of numbers or formulas, part by part."""

import re
from collections.abc import Callable, Sequence

from yat.extract.textbook.choices import lettered
from yat.rules.grading.algebra.formulas import mark_formula
from yat.rules.grading.algebra.tasks import COPIED
from yat.rules.grading.mark import CORRECT, UNSURE, WRONG, Mark, never_wrong, worst
from yat.rules.grading.printed_keys import Result, parts_of, results_of, side_of, without_side
from yat.rules.grading.quantities.arithmetic import sets_arithmetic, worked_out
from yat.rules.grading.quantities.reading import MAX_CHARS, normal, quantities_in
from yat.rules.grading.quantities.sequences import mark_quantities
from yat.rules.grading.quantities.units import unit_in
from yat.text.formulas.spans import FORMULA
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, search_terms, stems, words

MarkWords = Callable[[str, str], Mark]  # for a part that is neither a number nor a formula

_ASKS = regex(
    r"\?|(?:^|[.?] |\band |\bthen )(?:find|calculate|determine|compute|explain|give|prove|show|write|state|describe)\b",
    re.IGNORECASE,
)
_ASKS_FOR_A_NUMBER = regex(r"\b(?:how (?:many|much|long|far|fast|high)|calculate|find|what (?:is|was) the)\b", re.I)
_ASKS_FOR_A_MEASURE = regex(
    r"\bwhat (?:\w+ )?(?:distance|height|length|time|speed|velocity|acceleration|angle|force|mass)\b", re.IGNORECASE
)
_ASKS_WHY = regex(r"\b(?:why|explain)\b", re.IGNORECASE)
_SEPARATORS = (r"[;\n]", r"(?:,|;| and)\s+(?:and )?(?![^()]*\))", r",(?![^()]*\))", r"\s+")
_IS_COUNTED = regex(r"\^|\*\*|!|[CPc] ?\(|\d[CP]\d|choose|binom|sqrt|√")


def mark_results(answer: str, key: str, prompt: str, mark_words: MarkWords) -> Mark:
    results = results_of(key)
    if len(answer) > MAX_CHARS * len(results):
        return UNSURE
    if len(results) == 1:
        is_asked_for = (
            results[0].is_certain
            or key.startswith("Sample")
            or (_ASKS_FOR_A_NUMBER.search(prompt) and not _ASKS_WHY.search(prompt))
        )
        return _mark_result(answer, results[0], prompt, prompt) if results[0].is_found and is_asked_for else UNSURE
    stem, asks = lettered(prompt)
    asks = asks if len(asks) == len(results) else [""] * len(results)
    if not (texts := parts_of(answer, len(results)) or _unmarked_parts(answer, results)):
        quantities = [one for result in results for one in result.quantities]
        is_plain = all(result.quantities and result.side is None and not result.has_remark for result in results)
        return never_wrong(mark_quantities(answer, quantities, f"{prompt} (in order)", key)) if is_plain else UNSURE
    marks = [
        _mark_part(text, result, f"{stem} {ask}" if ask else prompt, ask, mark_words)
        for text, result, ask in zip(texts, results, asks, strict=True)
    ]
    return worst(marks)._replace(note=_by_part(marks))


def _unmarked_parts(answer: str, results: Sequence[Result]) -> list[str] | None:
    """Split where the learner would have put the letters. Spaces do only between single numbers or words."""
    if any(len(result.quantities) > 1 for result in results) and ";" not in answer and "\n" not in answer:
        return None
    for separator in _SEPARATORS:
        texts = [text.strip() for text in re.split(separator, answer.strip().rstrip(".")) if text.strip()]
        is_cut_number = separator == _SEPARATORS[2] and re.search(r"\d,\d{3}\b", answer)
        is_cut_unit = separator == _SEPARATORS[3] and len({text[0].isalpha() for text in texts}) > 1
        if len(texts) == len(results) and not (is_cut_number or is_cut_unit):
            return texts
    return None


def _mark_part(text: str, result: Result, prompt: str, ask: str, mark_words: MarkWords) -> Mark:
    if not text:
        return Mark("partial", "It is missing.")
    if result.is_found:
        return _mark_result(text, result, prompt, ask)
    if result.side is None or (side := side_of(text)) is None:
        return mark_words(text, result.text)
    is_all_there = not words(without_side(result.text)) or not _ASKS_WHY.search(ask or prompt)
    return WRONG if side != result.side else CORRECT if is_all_there and not words(without_side(text)) else UNSURE


def _mark_result(answer: str, result: Result, prompt: str, ask: str) -> Mark:
    side = side_of(normal(answer))
    if side is not None and result.side is not None and side != result.side:
        return WRONG
    text = answer if side is None or result.side is None else without_side(answer)
    mark = mark_formula(text, result.formula, prompt) if result.formula else _mark_numbers(text, result, prompt)
    if mark == CORRECT and (side != result.side or (result.has_remark and _leaves_more_open(text, result, ask))):
        return UNSURE
    return mark if result.is_certain or _is_the_measure_asked(result, prompt, ask) else never_wrong(mark)


def _is_the_measure_asked(result: Result, prompt: str, ask: str) -> bool:
    """Whether a sentence's one measurement answers the one thing that is asked, so that another value is wrong."""
    if not (result.is_outright and _is_measured(result)) or len(_ASKS.findall(ask)) != 1 or _ASKS_WHY.search(ask):
        return False
    is_given = any(one.value == result.quantities[0].value for one in quantities_in(normal(prompt).replace("=", ";")))
    return bool(_ASKS_FOR_A_NUMBER.search(ask) or _ASKS_FOR_A_MEASURE.search(ask)) and not is_given


def _mark_numbers(answer: str, result: Result, prompt: str) -> Mark:
    mark = mark_quantities(answer, result.quantities, prompt, normal(result.text))
    only = result.quantities[0]
    is_copied = re.search(r"\d ?[-+*×^/] ?\d", answer) and _squeezed(answer) in _squeezed(prompt)
    if mark == CORRECT and is_copied and _squeezed(answer) != _squeezed(result.text):
        return COPIED
    if mark == UNSURE and len(result.quantities) == 1 and only.tail == "°" and re.search("pi|π", answer):
        return mark_formula(answer, f"({only.value})°", prompt)
    if mark == UNSURE and _is_measured(result) and len(answer) <= MAX_CHARS and not sets_arithmetic(prompt):
        return mark_quantities(worked_out(answer), result.quantities, prompt, normal(result.text))
    if len(result.quantities) > 1 or only.is_percent or (only.tail and not only.is_whole):
        return mark
    exact = f"{only.value.numerator}/{only.value.denominator}".removesuffix("/1")
    if mark == CORRECT and not only.place and re.fullmatch(r"[-\d/ ]+", answer):  # is it in its lowest terms?
        return mark_formula(answer, exact, prompt)
    if (
        mark != UNSURE
        or only.tail
        or not (only.is_whole or not only.place)
        or not re.search(r"\d.*[-+*/^!(]|[(√]", normal(answer))
    ):
        return mark
    # A count may be left as a power or a binomial. "7 × 8" may be the very sum that was set.
    mark = mark_formula(answer, exact, prompt)
    return mark if mark != CORRECT or _IS_COUNTED.search(normal(answer)) or FORMULA.search(result.text) else UNSURE


def _is_measured(result: Result) -> bool:
    return all(one.tail and unit_in(one.tail).factors for one in result.quantities)


def _squeezed(text: str) -> str:
    return re.sub(r"[\s$.]", "", normal(text)).replace("×", "*")


def _leaves_more_open(answer: str, result: Result, ask: str) -> bool:
    """Whether a remark of the key may answer a further question, or the answer says what the key does not."""
    asked_for = max(1, len(result.quantities)) + (result.side is not None)
    asks = [found for found in _ASKS.findall(ask) if "explain" not in found.lower()]
    offered = {word for pair in re.findall(r"(\w+),? or (\w+)", ask.lower()) for word in pair} - STOP_WORDS
    return len(asks) > asked_for or bool(
        set(stems(list(offered))) & set(search_terms(result.text)) - set(search_terms(answer))
    )


def _by_part(marks: Sequence[Mark]) -> str:
    if all(mark.ruling == "correct" for mark in marks) or all(mark == marks[0] for mark in marks):
        return marks[0].note
    said = {"correct": "Right.", "wrong": "Not that.", "unsure": "Rules cannot tell."}
    return " ".join(
        f"({letter}) {mark.note or said[mark.ruling]}" for letter, mark in zip("abcdefgh", marks, strict=False)
    )
