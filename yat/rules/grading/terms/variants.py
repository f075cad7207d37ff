"""Rewrites an answer's harmless variants as its key has them: British spelling, numerals, and slips of the keyboard."""

import re
import unicodedata
from typing import NamedTuple

from yat.rules.grading.negation import opposed_by_prefix
from yat.rules.grading.numbers import numbers_in, plain
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.text import dictionary, plurals
from yat.text.numerals import roman
from yat.text.patterns import regex
from yat.text.tokens import singular, words

_WORD = regex(r"[^\W_]+")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_NUMERALS = {roman(n).upper(): str(n) for n in range(1, 21)} | {name: str(n) for n, name in enumerate(_ORDINALS, 1)}
_GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter + letter.upper()
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
# A noun and its adjective: anabolism and anabolic.
_RELATIVES = "ic/ism ant/ance ent/ence ive/ion otic/osis otic/ote ous/osity ygous/ygote phic/ph"
_DOUBLED = regex(r"(.)\1")
_ROOT = 6
# One letter here makes another substance: ethanol and ethanal.
_CHEMICAL = regex(r"(?:[aeiyo]ne|[oay]l|[ai][td]e|[oa]se)s?$")
_SHORTEST, _TWO_SLIPS = 5, 9  # letters of a word in which one slip is forgiven, or two


class Respelt(NamedTuple):
    text: str
    slips: list[tuple[str, str]]  # as typed, and as the key has it


def respelt(answer: str, key: str, vocabulary: Vocabulary, *, is_subject_term: bool, is_exact: bool) -> Respelt:
    """`is_exact` if spelling is what is asked. A word that is not in the dictionary must be an `is_subject_term`."""
    keyed, slips = [found[0] for found in _WORD.finditer(key)], []
    said = {word.lower() for word in _WORD.findall(answer)}
    has_the_rest = len(keyed) > 1 and sum(word.lower() not in said for word in keyed) == 1

    def as_in_key(found: re.Match[str]) -> str:
        typed = found[0]
        if typed.lower() in (word.lower() for word in keyed):
            return typed
        for word in (word for word in keyed if word.lower() not in said):
            if _numeral(typed) and _numeral(typed) == _numeral(word) and len(keyed) > 1:
                return word
            if is_exact:
                continue
            if _is_variant(typed.lower(), word.lower()) or (
                is_subject_term and _is_relative(typed.lower(), word.lower())
            ):
                return word
            is_in_a_name = is_subject_term and word.istitle() and len(word) > _SHORTEST + 1 and has_the_rest
            if _is_slip(typed.lower(), word, vocabulary, is_subject_term, is_in_a_name):
                slips.append((typed, word))
                return word
        return typed

    return Respelt(_WORD.sub(as_in_key, _with_keys_numbers(answer, key)), slips)


def with_keys_greek(answer: str, key: str, prompt: str) -> str:
    """Few keyboards have the letter in "α-helix". Where the question gives one form, it asks for the other."""
    for name, letters in _GREEK.items():
        named, keyed = rf"(?i)(?<![^\W\d]){name}(?![^\W\d])", set(letters) & set(key)
        if len(keyed) == 1 and not re.search(named, f"{prompt} {key}"):
            answer = re.sub(named, keyed.pop(), answer)
        elif not keyed and name in key.lower() and set(letters).isdisjoint(prompt):
            answer = answer.replace(letters[0], name)
    return answer


def _with_keys_numbers(answer: str, key: str) -> str:
    """95 theses are Ninety-Five Theses."""
    if len(answer.lower()) != len(answer) or len(key.lower()) != len(key):
        return answer
    keyed = {number.value: key[number.start : number.end] for number in numbers_in(key.lower())}
    for number in reversed(numbers_in(answer.lower())):
        if (
            number.value in keyed
            and number.spelled != keyed[number.value][0].isalpha()
            and not answer[number.end : number.end + 1].isalnum()
        ):
            answer = answer[: number.start] + keyed[number.value] + answer[number.end :]
    return answer


def _numeral(word: str) -> str:
    if found := re.fullmatch(r"(\d{1,2})(?:st|nd|rd|th)?", word):
        return found[1]
    spelt = numbers_in(word.lower()) if word.isalpha() else []
    return _NUMERALS.get(word.upper()) or _NUMERALS.get(word.lower()) or "".join(str(number.value) for number in spelt)


def _is_variant(typed: str, word: str) -> bool:
    one, other = map(dictionary.in_one_spelling, (typed, word))
    return (
        (one, other) != (typed, word)
        and (one == other or plurals.relation(one, other) == "plural")
        and not plurals.relation(typed, word)
    )


def _is_relative(typed: str, word: str) -> bool:
    pairs = [pair.split("/") for pair in _RELATIVES.split()]
    return any(
        one.endswith(first) and len(one) - len(first) >= _ROOT and other == one.removesuffix(first) + second
        for first, second in pairs
        for one, other in ((singular(typed), word), (word, singular(typed)), (typed, word))
    )


def _is_slip(typed: str, keyed: str, vocabulary: Vocabulary, is_subject_term: bool, is_in_a_name: bool) -> bool:
    """It is no word of its own, unless the rest of a name says who is meant, and no other term is as near to it."""
    word = keyed.lower()
    if len(word) < _SHORTEST - 1 or not (word.isalpha() and typed.isalpha()) or not keyed[1:].islower():
        return False
    if plain(word) == typed:  # without its accent
        return is_subject_term
    if typed == word[:-1] and word[-1] == "s":  # which is for `spelling` to weigh: Adam is not Adams
        return False
    if (
        not (word + typed).isascii()
        or not (is_subject_term or dictionary.is_word(word))
        or plurals.relation(typed, word)
    ):
        return False
    from rapidfuzz.distance import OSA

    forms = [word, *([singular(word)] if singular(word) != word else [f"{word}s"])]
    distance = min(OSA.distance(typed, form) for form in forms)
    if _DOUBLED.sub(r"\1", typed) == _DOUBLED.sub(r"\1", word):  # tobbaco
        distance = 1
    is_swap = sorted(typed) == sorted(word)
    if (
        distance > 1 + (len(word) >= _TWO_SLIPS)
        or (len(word) < _SHORTEST and not is_swap)
        or (dictionary.is_word(typed) and not (is_in_a_name and distance == 1))
    ):
        return False
    endings = [_CHEMICAL.search(one) for one in (typed, word)]
    is_other_substance = (
        endings[0] and endings[1] and endings[0][0] != endings[1][0] and len(typed) == len(word) and not is_swap
    )
    if is_other_substance or opposed_by_prefix(typed, word) or (distance > 1 and typed[0] != word[0]):
        return False
    others = {other for some in vocabulary.by_term(words).values() for other in some}
    return all(OSA.distance(typed, other) > distance or singular(other) == singular(word) for other in others)
