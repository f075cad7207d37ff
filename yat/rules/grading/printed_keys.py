"""Reads a key as a book prints it: its lettered parts, and in each the result among the working and the remarks."""

import re
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from yat.extract.textbook.choices import lettered
from yat.rules.grading import letter_case
from yat.rules.grading.algebra.formulas import read_key
from yat.rules.grading.negation import is_qualified
from yat.rules.grading.quantities.reading import Quantity, normal, quantities_in
from yat.text.formulas.spans import FORMULA, latex_of
from yat.text.patterns import regex
from yat.text.tokens import words

_LONGEST = 1500
_PREFACE = regex(r"(?:(?P<sample>Sample answers?:|For example,?|Answers (?:will|may) vary[.:]?)|Hint:[^\n]*\n)\s*")
_SENTENCE_END = regex(r"(?<=[^.\s])\s?\.\s+(?=[A-Z$(\d])|, …\s(?=[A-Z])|\n(?=[A-Z][a-z]+ [a-z]+ (?![^\n]*[:=]))")
_REMARK = regex(
    r",? (?:assuming|since|because|if|by|as|where|with)\b.*| \([^()]*\)$|, (?:the|so|which|or)\b.*", re.DOTALL
)
_SIDE = regex(r"(?:(?P<yes>yes|true)|no|false)(?=[.,;:!]|$| [-(]| because\b)", re.IGNORECASE)
_SIDE_LATER = regex(r"(?:(?<=[.,;°)])|(?<=[.,;°)] )|(?<=[.,;] so ))(?:(?P<yes>yes)|no)\b(?! [a-z]{3})", re.IGNORECASE)
_CONCLUDES = regex(r"(?:Thus|So|Hence|Therefore|Answer:)?,? ?")
_ARITHMETIC = regex(r"[+*^×·√π<>≤≥≠|{}\[\]!]|(?<![\w/])-|\bchoose\b|^\(|\($|^[/-]")
_VALUE = r" ?= ?-?(?:\d+|\\frac\{\d+\}\{\d+\})"
_SOLVED = regex(rf"\$(([a-z]){_VALUE}(?:(?:,| or| ?\\text\{{ ?or ?\}}) ?\2{_VALUE})*)\$")  # an equation as well
# Beside these, a number is an estimate, one case of several, or a difference from something else.
_RELATIVE = regex(
    r"\b(?:about|around|approximately|roughly|nearly|almost|if|assuming|or|may|might|could|would|each|every|per"
    r"|than|by|more|less|extra|additional|short|beyond|before|after|from|(?:far|fur|long|short|fast|slow|high|low"
    r"|earli|lat|great|larg|small|heavi|light|clos)(?:th)?er)\b",
    re.IGNORECASE,
)
_TAIL_WORDS = 5
_SENTENCE_WORDS, _MOST_SENTENCES = 18, 3
_ENDS_IN_FORMULA = regex(r"\b(?:is|be|Thus|So|Hence|Therefore|get|formula:),? \$([^$]+)\$$")
_LETTER = r"(?:\({0}\)|(?<![\w(/^]){0}(?:\)|\.(?=\s|$)|:))"


class Result(NamedTuple):
    """What one part of a key comes to. It may have quantities, a formula, both or neither."""

    text: str
    quantities: tuple[Quantity, ...] = ()
    formula: str = ""
    side: bool | None = None  # its yes or no
    has_remark: bool = False  # which may answer a further question
    is_certain: bool = True  # if not, it is one answer of many, or was picked out of a sentence
    is_outright: bool = False  # that sentence is all of it, and has one number, neither hedged nor compared

    @property
    def is_found(self) -> bool:
        return bool(self.quantities or self.formula)


@lru_cache(maxsize=4096)
def results_of(key: str) -> tuple[Result, ...]:
    """One for each lettered part, or one for the whole."""
    preface = _PREFACE.match(key)
    text = re.sub(r"(?<=[a-z])(?=\([b-h]\) )", " ", key[preface.end() if preface else 0 :]).strip()
    if len(text) > _LONGEST:
        return (Result(text),)
    stem, parts = lettered(text)
    found = map(_result, parts if parts and not stem else [text])
    is_sample = preface and preface["sample"]
    return tuple(one._replace(is_certain=False, is_outright=False) if is_sample else one for one in found)


def has_results(key: str) -> bool:
    """Whether every part is a plain quantity or a formula, which rules can check."""
    return all(one.is_found and (one.is_certain or key.startswith("Sample")) for one in results_of(key))


def side_of(text: str) -> bool | None:
    """The yes or no that it opens with, or that follows a result."""
    found = _SIDE.match(text.strip()) or _SIDE_LATER.search(text)
    return bool(found["yes"]) if found else None


def without_side(text: str) -> str:
    opening = _SIDE.match(text.strip())
    return text.strip()[opening.end() :].lstrip(" .,;:!-") if opening else _SIDE_LATER.sub(" ", text)


def parts_of(answer: str, count: int) -> list[str] | None:
    """The answer's words for each part that it marks with a letter; "" for one that it leaves out."""
    letters = "abcdefgh"[:count]
    for pattern in (_LETTER, r"(?<!\S)(?-i:{0})(?: -| =)?(?= +[^\s=])"):
        found = {
            letter: mark
            for letter in letters
            if (mark := re.search(r"(?:part )?" + pattern.format(letter), answer, re.IGNORECASE))
        }
        marks = dict(sorted(found.items(), key=lambda item: item[1].start()))
        starts = [mark.start() for mark in marks.values()]
        if starts and not answer[: starts[0]].strip() and (pattern == _LETTER or len(marks) == count):
            ends = dict(zip(marks, [*starts[1:], len(answer)], strict=True))
            texts = (answer[marks[letter].end() : ends[letter]] if letter in marks else "" for letter in letters)
            return [re.sub(r"[\s,;]+(?:and\s*)?$", "", text).strip() for text in texts]
    return None


def _result(part: str) -> Result:
    side = side_of(normal(part))
    sentences = [one for one in _split(without_side(part) if _SIDE.match(part) else part) if one]
    stated = [(one, found) for one in sentences if (found := _stated(one))]
    if len(stated) > 1 and all(found.quantities for _, found in stated) and len(stated) == len(sentences):
        return Result(part, tuple(one for _, found in stated for one in found.quantities), side=side)
    if len(stated) == 1 and stated[0][0] in (sentences[0], sentences[-1]):
        return stated[0][1]._replace(text=part, side=side, has_remark=stated[0][1].has_remark or len(sentences) > 1)
    inside = [_numbers_inside(sentence) for sentence in sentences]
    if all(inside) and len(sentences) <= _MOST_SENTENCES:
        found = Result(part, tuple(chain(*inside)), side=side, has_remark=len(inside) == 1, is_certain=False)
        return found._replace(is_outright=len(sentences) == 1 and _is_outright(part))
    if sentences and (ending := _ENDS_IN_FORMULA.search(sentences[-1])) and read_key(ending[1]):
        return Result(part, formula=ending[1], side=side, has_remark=True, is_certain=False)
    return Result(part, side=side)


def _is_outright(sentence: str) -> bool:
    text = normal(sentence)
    return len(quantities_in(text)) == 1 and not is_qualified(text) and not _RELATIVE.search(text)


def _numbers_inside(sentence: str) -> list[Quantity]:
    clause = _REMARK.sub("", sentence)
    found = (
        quantities_in(normal(clause)) if len(words(clause)) <= _SENTENCE_WORDS and not _has_variables(clause) else []
    )
    return [] if any(_ARITHMETIC.search(f"{one.lead} {_after_unit(one.tail)}") for one in found) else found


def _split(part: str) -> list[str]:
    hidden = FORMULA.sub(lambda found: "$" * len(found[0]), part)
    ends = [(0, 0), *(found.span() for found in _SENTENCE_END.finditer(hidden)), (len(part), 0)]
    return [part[start:end].strip().removesuffix(".") for (_, start), (end, _) in pairwise(ends)]


def _stated(sentence: str) -> Result | None:
    """The result of a sentence that says nothing else, but for a remark at its end."""
    opening = _CONCLUDES.match(sentence)
    sentence = sentence[opening.end() if opening else 0 :]
    hidden = FORMULA.sub(lambda found: "$" * len(found[0]), sentence)
    remark = _REMARK.search(hidden)
    has_direction = remark and re.fullmatch(r" \(\w+\)", remark[0])
    bare = sentence[: remark.start()] if remark and not has_direction else sentence
    text = without_side(normal(bare))
    found = quantities_in(text) if re.search(r"\d", text) or len(words(text)) < 4 else []
    is_brief = len(re.findall(r"[^\W\d]{3,}", text)) <= (_TAIL_WORDS + 1) * len(found)  # its working too
    if found and is_brief and all(map(_stands_alone, found)) and not _has_variables(bare):
        solved = _SOLVED.fullmatch(bare)
        return Result(sentence, tuple(found), solved[1] if solved else "", has_remark=bare != sentence)
    formulas = list(FORMULA.finditer(bare))
    if (
        formulas
        and not formulas[0].start()
        and re.fullmatch(r"(?:\$(?:,? (?:or|and) |, ))*\$(?: [a-z]+)?", FORMULA.sub("$", bare))
    ):
        latex = re.sub(r" [a-z]+$", "", FORMULA.sub(latex_of, bare[: formulas[-1].end()]) + " ").strip()
        return (
            Result(sentence, formula=latex, has_remark=bare != sentence)
            if read_key(latex) and not re.search(r"\\text\{(?! ?(?:or|and) ?\})", latex)
            else None
        )
    return None


def _stands_alone(one: Quantity) -> bool:
    name = one.lead.partition("=")[0]  # what follows it is working in symbols
    is_named = not one.lead or (re.search(r"[=:]$|^\w-\w+$", one.lead) and len(name.split()) <= _TAIL_WORDS)
    is_short = len(words(one.tail)) <= _TAIL_WORDS
    return (
        (is_named or one.lead.lower() in ("about", "approximately", "at"))
        and is_short
        and not _ARITHMETIC.search(_after_unit(one.tail))
    )


def _after_unit(tail: str) -> str:
    return re.sub(r"(?<=[^\W\d])\^\(?-?\d\)?|(?<=[^\W\d]) ?[·⋅] ?(?=[^\W\d]|°)|\(\w+\)|^\([\w/]+\)/", " ", tail).strip()


def _is_a_unit(formula: re.Match[str]) -> bool:
    """A PDF's unit becomes a formula for the sake of its power, and the number stays outside: 4.29 $m/s^{2}$."""
    symbols = re.split(r" ?(?:/|\\cdot) ?", latex_of(formula))
    bare = [re.sub(r"\^\{?-?\d\}?$", "", symbol) for symbol in symbols]
    follows_a_number = re.search(r"\d(?:\}?\$)? $", formula.string[: formula.start()])
    return bool(follows_a_number) and bare != symbols and all(map(letter_case.is_unit, bare))


def _has_variables(text: str) -> bool:
    """In mathematics, a letter after a number is a variable unless it is set as text: 2m is not two metres."""
    for found in FORMULA.finditer(text):
        if _is_a_unit(found):
            continue
        last = re.sub(r"\\(?:text|mathrm|operatorname)\{[^{}]*\}", "", latex_of(found))
        results = [re.sub(r"^.*=", "", piece) for piece in re.split(r"[,;]|\\\\", last)]
        left, equals, _ = last.partition("=")
        side = read_key(left) if equals and not re.search(r"[_(A-Z\\]", left) else None
        if side and side.parts and side.variables:  # an equation, and no name with its value
            return True
        if any(
            re.search(r"[A-Za-z]", re.sub(r"\\(?:times|cdot|pm|circ|[dt]?frac|q?quad|end\{\w+\})", "", one))
            for one in results
        ):
            return True
    return False
