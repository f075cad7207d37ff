"""One of several options, picked by its letter, its number or its words."""

import re
from collections.abc import Iterator, Sequence

from yat.rules.drafting.textbook.support import states_key
from yat.rules.forms.form import Form, Hints
from yat.rules.forms.keys import mark_answer
from yat.rules.grading.mark import CORRECT, UNSURE, WRONG, Mark
from yat.rules.grading.negation import denials
from yat.rules.grading.numbers import plain
from yat.rules.grading.terms.naming import core_of
from yat.rules.grading.terms.vocabulary import NO_VOCABULARY, Vocabulary
from yat.text.patterns import regex
from yat.text.tokens import content_terms, words

TRUE_OR_FALSE = ("True", "False")
_TRUTH = regex(r"(?:true|yes|[ty]|(?P<false>false|no|[fn]))(?:[,.!:;]|$)", re.IGNORECASE)
_LEAD_IN = (
    r"(?:(?:i think|i guess|i'?d say|i(?:'ll)? (?:pick|choose|go with)|maybe|probably"
    r"|the|my|option|choice|letter|answer|is|it'?s|it)[:,]? +)*"
)
_OPTION = regex(rf"{_LEAD_IN}\(?([a-i1-9])[.)!?]?(?:,? (?:i think|because .*|since .*))?", re.IGNORECASE)
_LETTER_AND_WORDS = (
    regex(rf"{_LEAD_IN}\(?(?P<letter>[a-i])(?:[.):,]+ *| +)(?:[-–—=] +)?(?P<words>.+)", re.IGNORECASE),
    regex(r"(?P<words>.+?)(?:,? \(|, (?:so )?| - )(?:option )?(?P<letter>[a-i])\)?\.?", re.IGNORECASE),
)
_PLACES = ("first", "second", "third", "fourth", "fifth")
_BY_PLACE = regex(rf"{_LEAD_IN}({'|'.join(_PLACES)}) (?:one|option|choice)\.?", re.IGNORECASE)
_EVERY = regex(r"(all|none)(?: of (?:them|these)| three| four)?\.?", re.IGNORECASE)
_ENOUGH = 0.5  # of an option's words, if no other option has them all
_LETTERS = "abcdefghi"


class Choice(Form):
    name = "choice"
    can_be_guessed = True

    def lines(self) -> list[str]:
        return lettered_options(self.question.options)

    def buttons(self) -> list[str]:
        return list(_LETTERS[: len(self.question.options)])

    def quote(self) -> str:
        question = self.question
        return question.evidence if not question.label or states_key(question.evidence, question) else ""

    def say_how_to_answer(self) -> str:
        return "Type the letter of one option."

    def mark(self, text: str, vocabulary: Vocabulary) -> Mark:
        chosen = self.chosen(text, vocabulary)
        return UNSURE if chosen is None else CORRECT if chosen in self.question.keys else WRONG

    def is_readable(self, text: str) -> bool:
        return self.chosen(text) is not None

    def is_surely_an_answer(self, text: str) -> bool:
        return self._truth(text) is not None

    def hints(self) -> Hints:
        return Hints("Rule out the options that you are sure are wrong. What is left?")

    def telling_keys(self) -> Sequence[str]:
        return () if self.question.options == TRUE_OR_FALSE else self.question.keys

    def chosen(self, text: str, vocabulary: Vocabulary = NO_VOCABULARY) -> str | None:
        """None if it names no option, or if its letter and its words name two."""
        options, text = self.question.options, text.strip()
        if truth := self._truth(text):
            return truth
        is_letter = text.lower() in self.buttons()  # an option may itself be "a"
        named, picked = None if is_letter else option_named(text, options, vocabulary), _OPTION.fullmatch(text)
        if picked and (not named or words(named) != words(text)):
            place = _LETTERS.find(picked[1].lower()) if picked[1].isalpha() else int(picked[1]) - 1
            return options[place] if place < len(options) else None
        is_counted = any(not set(_PLACES).isdisjoint(words(option)) for option in options)  # as Newton's laws are
        if (by_place := _BY_PLACE.fullmatch(text)) and not is_counted:
            return dict(zip(_PLACES, options, strict=False)).get(by_place[1].lower())
        for both in filter(None, (pattern.fullmatch(text) for pattern in _LETTER_AND_WORDS)):
            by_letter = dict(zip(_LETTERS, options, strict=False)).get(both["letter"].lower())
            by_words = option_named(both["words"].strip("()"), options, vocabulary)
            if by_words and by_letter == by_words:
                return by_words
            if by_words and not (named and re.match(rf"{_LEAD_IN}a ", text, re.IGNORECASE)):  # "a gene"
                return named if named and words(named) == words(text) else None
            if by_letter and both["letter"].lower() != "a" and _is_part_of(both["words"], by_letter):
                return by_letter
        return named

    def _truth(self, text: str) -> str | None:
        """Of a true-or-false question's options, the one that "yes", "No, they are not" or "T" means."""
        said = _TRUTH.match(text.strip()) if self.question.options == TRUE_OR_FALSE else None
        return TRUE_OR_FALSE[bool(said["false"])] if said else None


def lettered_options(options: Sequence[str]) -> list[str]:
    return [f"  {letter}) {option}" for letter, option in zip(_LETTERS, options, strict=False)]


def option_named(text: str, options: Sequence[str], vocabulary: Vocabulary = NO_VOCABULARY) -> str | None:
    """The one option that the text is: to the letter, as the rules see it, or by enough of its words."""
    named = [option for option in options if option.strip() == text.strip()]
    for known in (NO_VOCABULARY, vocabulary):
        named = named or [option for option in options if mark_answer(text, [option], "", known).ruling == "correct"]
    having = [option for option in options if _is_part_of(text, option)] if not named else []
    if len(having) > 1:
        having = [option for option in having if _is_in_order(content_terms(text), iter(content_terms(option)))]
    if len(having) == 1 and len(set(content_terms(text))) >= _ENOUGH * len(set(content_terms(having[0]))):
        return having[0]
    if not named and (every := _EVERY.fullmatch(text.strip())):
        named = [option for option in options if option.lower().startswith(f"{every[1].lower()} of the")]
    return named[0] if len(named) == 1 else None


def _is_in_order(said: list[str], option: Iterator[str]) -> bool:
    return all(word in option for word in said)


def _is_part_of(text: str, option: str) -> bool:
    said = set(content_terms(core_of(text))) - {"s"}
    is_denied = denials(plain(text)) != denials(plain(option)) or ("or" in words(text) and "or" not in words(option))
    return bool(said) and said <= set(content_terms(option)) and not is_denied
