"""Tells whether a formula that equals its key has also done what the question asks: factor, expand or simplify."""

import re
from collections.abc import Iterator
from contextlib import suppress
from math import gcd

from yat.rules.grading.algebra.parser import parse
from yat.rules.grading.algebra.tree import Node, NotMathematicsError
from yat.rules.grading.mark import CORRECT, UNSURE, Mark
from yat.text.formulas.spans import FORMULA, latex_of
from yat.text.patterns import regex

_FACTOR = regex(r"\bfactor(?:i[sz]e|i[sz]ation|ed|(?! of))\b|\bproduct of primes", re.IGNORECASE)
_EXPAND = regex(r"\b(?:expand|multiply(?: out)?|distribute)\b", re.IGNORECASE)
_SIMPLIFY = regex(r"\b(?:simpl(?:if(?:y|ied)|est)|reduce|lowest terms|rationali[sz]e|combine|evaluate)\b", re.I)
_PLAIN_MATHEMATICS = regex(r"(?:\b(?:sqrt|sin|cos|tan|log|ln)|(?<![A-Za-z])[a-z]{1,2}(?![A-Za-z])|[^A-Za-z?:$\n])+")
_SHORT_WORDS = regex(r"\b(?:is|of|to|in|if|as|by|it|or|at|on)\b|[.,](?!\d)")
COPIED = Mark("partial", "That is the question's own formula.")


def sets_a_form(prompt: str) -> bool:
    return any(task.search(prompt) for task in (_FACTOR, _EXPAND, _SIMPLIFY))


def mark_form(given: Node, wanted: Node, prompt: str) -> Mark:
    """`given` has the value of `wanted`."""
    if (written := given.in_one_order()) == wanted.in_one_order():
        return CORRECT
    if given.parts and any(written == node.in_one_order() for node in formulas_in(prompt)):
        return COPIED
    if not (given.is_expression and wanted.is_expression):
        return CORRECT
    if _FACTOR.search(prompt):
        return (
            CORRECT if _factors(given) >= _factors(wanted) else Mark("partial", "It is equal, but not fully factored.")
        )
    if _EXPAND.search(prompt) and _has_brackets(given) and not _has_brackets(wanted):
        return Mark("partial", "It is equal, but not multiplied out.")
    if not sets_a_form(prompt):
        return CORRECT
    (letters, numbers), (key_letters, key_numbers) = _size(given), _size(wanted)
    if letters > key_letters or (_can_be_reduced(given) and not _can_be_reduced(wanted)):
        return Mark("partial", "It is equal, but can be made simpler.")
    is_rationalised = "rationali" not in prompt.lower() or not _has_a_root_below(given)
    return CORRECT if numbers <= key_numbers + 1 and is_rationalised else UNSURE


def formulas_in(text: str) -> Iterator[Node]:
    """Those between dollar signs or typed in the text, and each side of those that are equations."""
    typed = _PLAIN_MATHEMATICS.findall(_SHORT_WORDS.sub("\n", FORMULA.sub("\n", text)))
    for written in (*map(latex_of, FORMULA.finditer(text)), *typed):
        with suppress(NotMathematicsError):
            node = parse(written.strip().removesuffix("="))
            yield from (node, *node.parts) if node.kind == "relation" else (node,)


def _factors(node: Node) -> int:
    """How many it shows, each as often as its power says."""
    if node.kind in ("*", "/", "-"):
        return sum(map(_factors, node.parts))
    if node.kind == "^" and node.parts[1].kind == "number":
        return _factors(node.parts[0]) * int(node.parts[1].value)
    return int(node.text != "1")


def _has_brackets(node: Node) -> bool:
    products = (one.parts[:1] if one.kind in ("^", "-") else one.parts for one in node.walk() if one.kind in "*^-")
    return any(part.kind == "+" for parts in products for part in parts)


def _size(node: Node) -> tuple[int, int]:
    """How many variables and numbers are written in it."""
    leaves = [one for one in node.walk() if not one.parts]
    letters = sum(bool(leaf.variables) for leaf in leaves)
    return letters, len(leaves) - letters


def _can_be_reduced(node: Node) -> bool:
    """It has a sum of plain numbers left undone, a fraction such as 6x/8, or a root such as √8."""
    for one in node.walk():
        plain = [part for part in one.parts if (part.parts[0] if part.kind == "-" else part).kind == "number"]
        if one.kind in ("+", "*", "^") and len(plain) > 1:
            return True
        if one.kind == "/" and (gcd(*map(_coefficient, one.parts)) > 1 or one.parts[1].text == "1"):
            return True
        if (
            one.kind == "root"
            and one.parts[1].text == "2"
            and any(not _coefficient(one.parts[0]) % n**2 for n in _SMALL)
        ):
            return True
    return False


_SMALL = range(2, 32)


def _coefficient(node: Node) -> int:
    if node.kind == "+":
        return gcd(*map(_coefficient, node.parts))
    if node.kind in ("*", "-"):
        return max(map(_coefficient, node.parts))
    return int(node.text) or 1 if node.kind == "number" and node.text.isdigit() else 1


def _has_a_root_below(node: Node) -> bool:
    return any(part.kind == "root" for one in node.walk() if one.kind == "/" for part in one.parts[1].walk())
