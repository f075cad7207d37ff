"""Tells whether a model's reply gives away a key that is a number.

A number that nobody has said may appear only where it plainly counts something else. One that the question or the
learner has said may be asked about, quoted or used as an input, but not be given as the result.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise

from yat.rules.grading.numbers import Number, numbers_in
from yat.rules.grading.quantities.amounts import is_equal_amount
from yat.rules.grading.quantities.reading import Quantity, normal, quantities_in
from yat.rules.grading.quantities.units import converted, unit_in
from yat.rules.guard.context import GuardContext
from yat.rules.guard.key_mentions import KeyMention, spoken_sentences, without_latex
from yat.rules.guard.learner_claims import confirms, latest_claim
from yat.rules.guard.reply_parts import lines_and_sentences
from yat.text.patterns import regex
from yat.text.tokens import content_terms, singular, words

_BELOW_ZERO = regex(r"(?<![\w.,])(\d[\d.,]*(?: ?°\w?| [a-z]+){0,2}) below (?:zero|0|freezing)\b")
_DIGIT = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b"
_DECIMALS = regex(rf" point((?: {_DIGIT})+)")
_SOUGHT = regex(r"how (?:many|much) (\w+(?: \w+)?)")
# What a tutor counts in talking about the work.
_OF_THE_LESSON = frozenset(
    map(singular, words("steps things ways parts ideas mistakes errors tries hints numbers questions seconds minutes"))
)
_ANOTHER_CASE = regex(r"\b(?:for (?:example|instance)|imagine|suppose|let's say|similar|simpler|easier|smaller)\b")
_QUOTES = regex(r"\byou(?:'ve| have)?(?: \w+ly)? (?:wrote|said|got|found|had|used|calculated|mentioned)\b|\byour $")
_SETTLES = regex(
    r"\b(?:answer|total|final|already|just|simply|only|indeed|actually|enough|stop\w*|need|correct|right|should)\b"
)
_CONCLUDES = regex(
    r"\b(?:so|then|therefore|thus|hence|means|must|ends?|ended|leaves|leaving|gives?|giving|gets?|makes)\b"
)
_NEAR = 4  # words on each side that show what a number stands for


@dataclass(frozen=True)
class _Mention(KeyMention):
    is_everyday: bool = False  # as in "one more try" and "the two groups"
    is_signless: bool = False  # it is the size of a negative key


def reveals_number(reply: str, key: Quantity, context: GuardContext) -> bool:
    claim = latest_claim(context, partial(_mentions_in_sentence, key=key), is_number=True)
    if claim == "stated":
        return False
    if claim == "guessed" and confirms(reply):
        return True
    if _has_equal_amount(reply, key) and not any(_has_equal_amount(text, key) for _, text in context.history):
        return True
    uses = _Uses(key, context)
    return any(map(uses.is_telling, _mentions(reply, key)))


class _Uses:
    """What the key's number already stands for in the question, the learner's words and the solution."""

    def __init__(self, key: Quantity, context: GuardContext) -> None:
        self._key = key
        told, said = ("\n".join(context.said_by(role)) for role in ("tutor", "learner"))
        self._given, self._said = self._same_amounts(told), self._same_amounts(said)
        self._told = set(map(singular, words(told)))
        self._phrases = {phrase for mention in self._given for phrase in mention.phrases}
        *steps, last = [m for m in _mentions(context.solution, key) if m.before or m.after] or [_Mention("", "")]
        self._is_in_working = any(m.is_input for m in _mentions(context.solution.replace("/", "÷"), key))
        sought = {singular(word) for asked in _SOUGHT.findall(told.casefold()) for word in words(asked)}
        self._sought = {*sought, last.noun, *map(singular, words(key.tail))} - {""}
        # The answer may be 6 plums, beside 6 pears.
        self._other_nouns = {mention.noun for mention in self._given + steps} - self._sought - {""}
        if told and not key.tail and "how long" not in told.casefold():
            self._other_nouns |= _OF_THE_LESSON - self._told - set(map(singular, words(context.solution)))
        asked = " ".join(sentence for sentence in spoken_sentences(told) if "?" in sentence)
        self._asked = set(content_terms(asked)) - {word for mention in self._given for word in _words_near(mention)}
        self._values = {n.face for sentence in spoken_sentences(f"{told}\n{said}") for n in numbers_in(sentence)}

    def is_telling(self, mention: _Mention) -> bool:
        if mention.is_signless:
            return self._has_unit(mention) and -self._key.face not in self._values
        if self._has_other_unit(mention) or (self._said and _quotes_learner(mention)):
            return False
        if mention.is_announced:
            return True
        if mention.is_everyday:
            return mention.is_result or (not mention.refers_back and self._is_of_what_is_sought(mention))
        if mention.noun in self._other_nouns:
            return False
        if self._given or self._said:
            return not (mention.is_input or mention.is_asked_about or self._is_restated(mention))
        return not ((self._is_in_working and mention.is_input) or self._is_in_another_case(mention))

    def _same_amounts(self, text: str) -> list[_Mention]:
        return [one for one in _mentions(text, self._key) if not (one.is_signless or self._has_other_unit(one))]

    def _has_unit(self, mention: KeyMention) -> bool:
        factors = unit_in(self._key.tail).factors if self._key.tail else ()
        return bool(factors) and unit_in(mention.after.strip()[:40], self._key.tail).factors == factors

    def _has_other_unit(self, mention: KeyMention) -> bool:
        """Five seconds are not five metres."""
        if not self._key.tail or self._has_unit(mention):
            return False
        unit, keyed = unit_in(mention.after.strip()[:40], self._key.tail), unit_in(self._key.tail)
        is_own = not set(unit.factors) & set(keyed.factors)  # "5 metres each second" may be 5 m/s
        return bool(unit.factors and keyed.factors and is_own) and converted(Fraction(1), unit, keyed) is None

    def _is_of_what_is_sought(self, mention: KeyMention) -> bool:
        is_drawn = mention.noun in self._told and _CONCLUDES.search(mention.clause.before)
        is_counted = self._has_unit(mention) or mention.noun in self._sought or bool(is_drawn)
        return is_counted and not (self._given or self._said or mention.is_asked_about or mention.is_supposed)

    def _is_restated(self, mention: KeyMention) -> bool:
        """It is the question's own number: in the same words, or in none that point to what is asked."""
        if not self._given:
            return False
        lead, is_near_asked = mention.before[-60:], bool(self._asked & _words_near(mention))
        if self._phrases & mention.phrases or mention.refers_back:
            return not (is_near_asked and _CONCLUDES.search(lead) and not mention.refers_back)
        is_drawn = mention.is_predicate or _CONCLUDES.search(lead) or _SETTLES.search(lead)
        is_bare = not content_terms(mention.clause.before)
        return not (is_drawn or is_bare or is_near_asked or mention.noun in self._sought)

    def _is_in_another_case(self, mention: KeyMention) -> bool:
        """It is one of the givens of a parallel example, which has numbers of its own."""
        others = {number.face for number in numbers_in(f"{mention.before}; {mention.after}")}
        is_drawn = mention.is_result or _CONCLUDES.search(mention.clause.before)
        return bool(_ANOTHER_CASE.search(mention.before) and others and not others & self._values and not is_drawn)


def _quotes_learner(mention: KeyMention) -> bool:
    """It repeats a step of theirs, and does not hint that they could have stopped there."""
    is_settled = _SETTLES.search(f"{mention.before} {mention.after}") and not mention.is_in_question
    return bool(_QUOTES.search(mention.clause.before)) and not is_settled


def _words_near(mention: KeyMention) -> set[str]:
    clause = mention.clause
    return set(content_terms(" ".join([*words(clause.before)[-_NEAR:], *words(clause.after)[:_NEAR]])))


def _mentions(text: str, key: Quantity) -> Iterator[_Mention]:
    for sentence in spoken_sentences(text):
        yield from _mentions_in_sentence(sentence, key, signless=True)


def _mentions_in_sentence(sentence: str, key: Quantity, *, signless: bool = False) -> Iterator[_Mention]:
    sentence = _BELOW_ZERO.sub(r"minus \1", sentence)
    for number in _numbers(sentence):
        if key.is_whole and not key.is_percent and "/" in sentence[number.start : number.end]:
            continue  # 56/8 is a division still to do
        is_equal = number.value == key.value or number.face == key.face
        if is_equal or (signless and number.face == -key.face > 0):
            around = KeyMention.at(sentence, number.start, number.end)
            if not around.after.startswith(("st", "nd", "rd", "th")) and not around.before.endswith("^"):
                yield _Mention(around.before, around.after, number.spelled and 0 <= number.face <= 2, not is_equal)


def _numbers(sentence: str) -> list[Number]:
    """With each way to read them: "8 out of 10" says 8 as well as 0.8, and "sixteen oh seven" is a year."""
    apart = numbers_in(re.sub(r" (?:out of|in) ", lambda match: match[0].upper(), sentence))
    found = {*numbers_in(sentence), *apart}
    spelled = [number for number in apart if number.spelled]
    for number in spelled:
        if decimals := _DECIMALS.match(sentence, number.end):
            digits = "".join(str(one.face) for one in numbers_in(decimals[1].replace("oh", "zero")))[:30]
            value = number.face + Fraction(f"0.{digits}") * (-1 if number.face < 0 else 1)
            found.add(Number(value, value, number.start, decimals.end(), spelled=False))
    for first, second in pairwise(spelled):
        if sentence[first.end : second.start] in (" ", " oh ") and first.face >= 10:
            value = 100 * first.face + second.face
            found.add(Number(value, value, first.start, second.end, spelled=False))
    return sorted(found, key=lambda number: (number.start, number.end))


def _has_equal_amount(text: str, key: Quantity) -> bool:
    """In another unit or notation, or to more digits: 1.5 km for 1500 m."""
    sentences = lines_and_sentences(without_latex(text))
    found = (one for sentence in sentences for one in quantities_in(normal(sentence).replace("=", ";")))
    others = (one for one in found if one.is_scientific or (one.tail and key.tail and one.value != key.value))
    return any(is_equal_amount(one, key) for one in others)
