"""Tells whether a quantity that equals its key is also in the form that the question asks for."""

import re

from yat.rules.grading.mark import CORRECT, Mark
from yat.rules.grading.quantities.reading import Quantity, normal, quantities_in
from yat.rules.grading.quantities.units import unit_in
from yat.text.patterns import regex

_FORM = regex(
    r"\b(?:(?:re)?write|convert|express|change)\b[^?]*?\b(?:as an?|in|(?:in)?to an?) "
    r"(percent|fraction|decimal(?! place)|scientific notation)",
    re.IGNORECASE,
)
_CONVERTS = regex(r"\b(?:convert|express)\b", re.IGNORECASE)


def mark_form(given: Quantity, wanted: Quantity, prompt: str) -> Mark:
    asked = _FORM.search(prompt)
    is_in_form = _form_of(given) == _form_of(wanted) or (wanted.is_percent and given.face == wanted.face)
    if asked and asked[1].lower() == _form_of(wanted) and not is_in_form:
        return Mark("partial", "It is equal, but not in the form that is asked for.")
    if given.value == wanted.value or not (given.tail and wanted.tail):
        return CORRECT
    unit = unit_in(given.tail, wanted.tail).factors
    in_question = quantities_in(normal(prompt))
    is_copied = any(one.value == given.value and unit_in(one.tail).factors == unit for one in in_question)
    is_unconverted = unit != unit_in(wanted.tail).factors and (is_copied or _CONVERTS.search(prompt))
    return Mark("partial", "It is equal, but not in the unit that is asked for.") if is_unconverted else CORRECT


def _form_of(one: Quantity) -> str:
    if one.is_scientific:
        return "scientific notation" if one.is_normalised else ""
    return "percent" if one.is_percent else "decimal" if one.place else "fraction"
