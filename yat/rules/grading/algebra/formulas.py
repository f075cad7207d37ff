"""Finds the mathematics in an answer and in its key, past their words, names and working, and marks it."""

import re
from contextlib import suppress
from functools import lru_cache

from yat.rules.grading.algebra.comparison import mark_tree
from yat.rules.grading.algebra.parser import parse
from yat.rules.grading.algebra.tasks import COPIED, formulas_in, mark_form
from yat.rules.grading.algebra.tokens import is_word
from yat.rules.grading.algebra.tree import Node, NotMathematicsError
from yat.rules.grading.algebra.values import sameness
from yat.rules.grading.mark import CORRECT, UNSURE, Mark
from yat.rules.grading.negation import is_qualified
from yat.text.patterns import regex

# What a result is called: y, a_n, a(n), f'(x), P(A), dy/dx.
_NAME = regex(
    r"\s*((?:\\\w+\{\w\}|d\w/d\w|[A-Za-z])(?:_?\{?\w{1,2}\}?)?(?:\^\{?\(?-1\)?\}?)?'*(?:\(\w\))?)"
    r"\s*=(?![^=]*(?:,|or|and)[^=]*=)"
)
_WORDS = regex(r"(?<![\\\w])[A-Za-z]+(?:['’][a-z]+)?(?![\w(])")


@lru_cache(maxsize=1024)
def read_key(latex: str) -> Node | None:
    """None unless it is mathematics that can be compared."""
    for text in (latex, _NAME.sub("", latex, count=1), latex.rpartition("=")[2]):
        with suppress(NotMathematicsError):
            node = parse(text.strip().rstrip(".,"))
            return node if text == latex or not node.variables or _NAME.match(latex) else None
    return None


def mark_formula(answer: str, latex: str, prompt: str) -> Mark:
    if not (wanted := read_key(latex)) or is_qualified(answer):
        return UNSURE
    variables = frozenset(wanted.variables)
    text = _without_words(answer, variables)
    mark = _mark_text(text, latex, wanted, prompt, tight=False)
    if mark.ruling == "wrong" and _mark_text(text, latex, wanted, prompt, tight=True).ruling == "correct":
        return Mark("partial", "That can be read in two ways, so put in brackets.")
    return mark


def is_written_in(text: str, latex: str) -> bool:
    """Whether any formula of the text has the key's value."""
    wanted = read_key(_NAME.sub("", latex, count=1))
    found = (node for node in formulas_in(text) if node.parts and wanted and node.variables <= wanted.variables)
    return bool(wanted and any(mark_tree(node, wanted, "") == CORRECT for node in found))


def _without_words(answer: str, variables: frozenset[str]) -> str:
    """The mathematics in "there are C(10,3) ways"."""
    text = re.sub(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?![\d,)\]}])", lambda digits: digits[0].replace(",", ""), answer)
    text = re.sub(r"\b(?:minus|negative) ", "-", text)
    after_name = name.end() if (name := _NAME.match(text)) else 0
    found = [word for word in _WORDS.finditer(text, after_name) if is_word(word[0], variables)]
    is_name = re.compile(r"\s*=").match
    start = max(
        (w.end() for w in found if not re.search(r"[\d=(]", text[: w.start()]) and not is_name(text, w.end())),
        default=0,
    )
    end = min(
        (w.start() for w in found if w.start() > start and re.fullmatch(r"[A-Za-z .!]+", text[w.start() :])),
        default=None,
    )
    return text[start:end].strip(" :`").removesuffix(".")


def _mark_text(text: str, latex: str, wanted: Node, prompt: str, *, tight: bool) -> Mark:
    names = [_NAME.match(text), None if re.match(r"[a-z]{2} ?=", latex) else _NAME.match(latex)]  # xy is a product
    said, keyed = (re.sub(r"\\\w+(?=\{)|[\W_]", "", name[1]).lower() if name else "" for name in names)
    is_renamed = bool(said and keyed) and said != keyed and keyed + "".join(wanted.variables & {said[-1]}) != said
    try:
        if names[0] and not is_renamed and (keyed or _last_step(wanted).kind != "relation"):
            text = text[names[0].end() :]
        given = parse(text, frozenset(wanted.variables), tight=tight)
        result = read_key(latex[names[1].end() :]) if names[1] else wanted
        if not result:
            return UNSURE
        given, result = _last_step(given), _last_step(result)
        if given.kind == "relation" and keyed:
            return _mark_equation(given, wanted, prompt)
        if keyed and not said and result.variables and "equation" in prompt.lower():
            return UNSURE
        mark = mark_tree(given, result, prompt)
        return mark_form(given, result, prompt) if mark == CORRECT else mark
    except NotMathematicsError:
        return UNSURE


def _last_step(node: Node) -> Node:
    """Working, as in 2(x+1) = 2x+2, comes to its last side."""
    is_chain = node.kind == "relation" and not node.text.strip("=")
    return node.parts[-1] if is_chain and all(sameness(p, node.parts[-1]) == "same" for p in node.parts[:-1]) else node


def _mark_equation(given: Node, wanted: Node, prompt: str) -> Mark:
    """The key has its variable alone on one side, and the answer does not."""
    if any(given.in_one_order() == node.in_one_order() for node in formulas_in(prompt)):
        return COPIED
    mark = mark_tree(given, wanted, prompt)
    must_be_solved = len(wanted.variables) == 1 or re.search(r"\b(?:solve|subject|form|in terms of)\b", prompt, re.I)
    is_solved = wanted.parts[:1] == given.parts[-1:] or all(part.kind == "relation" for part in given.parts)
    return (
        Mark("partial", "That holds, but is not yet solved.")
        if mark == CORRECT and must_be_solved and not is_solved
        else mark
    )
