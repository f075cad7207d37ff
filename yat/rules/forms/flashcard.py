"""A flashcard. Its back is in the learner's own words, and is only one way to put the answer."""

import re

from yat.extract.cards.card import PICTURE
from yat.rules.forms.chemical import Chemical
from yat.rules.forms.form import Hints
from yat.rules.forms.formula import Formula
from yat.rules.forms.keys import form_of_key, grade, mark_answer
from yat.rules.forms.number import Amount
from yat.rules.forms.short_answer import length_hint
from yat.rules.forms.statement import Statement
from yat.rules.forms.term import Term
from yat.rules.grading.mark import CORRECT, UNSURE, Mark, never_wrong
from yat.rules.grading.numbers import numbers_in, plain
from yat.rules.grading.order import order_asked
from yat.rules.grading.quantities.units import unit_in
from yat.rules.grading.terms.short_forms import abbreviates
from yat.rules.grading.terms.spelling import ARTICLES, asks_for_a_form, has_english_clue
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.text import dictionary, plurals
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, content_terms, words

_ONE_NAME = regex(r"[^\W\d_]+(?:[ '’-][^\W\d_]+){0,2}\.?")  # and no list of meanings, any of which may do
_WORD = regex(r"[^\W\d_]{3,}")
_DATE = regex(r"\d{4}[-–]\d|\d:\d\d|\d[/.]\d+[/.]\d")  # or a time or a span of years, which have many spellings
_TWO_NAMES = regex(r"([^()\n]+) \(([^()\n]+)\)\.?")
_LIST_MARK = regex(r"^[ \t]*(?:[•*-]|\d{1,2}[.)]) +", re.MULTILINE)
_IN_TURN = regex(r"(?i)\b(?:step|stage|phase|level|layer|path|route|process|cycle)")
_MAY_BE_LEFT_OUT = ("to", "a", "an", "the")
_YES_OR_NO = {"yes", "no", "true", "false"}
_HINTED_WORDS = 6


class Flashcard(Term):
    name = "card"
    has_a_passage = False

    def say_answer(self) -> str:
        return f"The card says:{chr(10) if chr(10) in self.answer() else ' '}{self.answer()}"

    def say_correct(self) -> str:
        return "Correct" if "\n" in self.answer() else super().say_correct()

    def say_unsure(self) -> str:
        return self.say_answer()

    def say_how_to_answer(self) -> str:
        return "Type what is on the back of the card."

    def mark(self, text: str, vocabulary: Vocabulary) -> Mark:
        key, question = self.answer(), self.question
        if key == PICTURE:
            return UNSURE
        found = super().mark(text, vocabulary)
        first, *rest = words(key) or [""]
        if rest and words(text) == rest and first in ("to", *ARTICLES):  # in "der Hund", the article is to be learned
            return CORRECT if first in _MAY_BE_LEFT_OUT else UNSURE
        if (plural := _as_a_plural(text, key)) and not _is_a_clue(question.prompt):
            return UNSURE  # in a deck of words, it is the answer to another card
        if found.ruling == "correct":
            return found
        if plural == "unknown" or _is_one_of_its_names(text, key) or _has_every_item(text, key, question.prompt):
            return CORRECT
        if question.other_answers:
            is_another = mark_answer(text, question.other_answers, question.prompt, vocabulary).ruling == "correct"
            return Mark("unsure", "That is the back of another card with this front." * is_another)
        if form_of_key(key) is Amount and _may_count_otherwise(text, key, question.prompt):
            return never_wrong(found)
        if (form_of_key(key) in (Amount, Formula, Chemical) and not _DATE.search(key)) or _ONE_NAME.fullmatch(key):
            return found
        return UNSURE if found.ruling == "partial" else never_wrong(found)

    def is_surely_an_answer(self, text: str) -> bool:
        said, back = words(text), words(self.answer())
        return bool(said) and (said == back or (len(said) == 1 and {*said, *back[:1]} <= _YES_OR_NO))

    def is_in_sentences(self) -> bool:
        return form_of_key(self.answer()) is Statement

    def may_be_pasted(self, text: str) -> bool:
        return False  # to know the back by heart is the aim

    def hints(self) -> Hints:
        key = self.answer()
        if key == PICTURE or form_of_key(key) in (Amount, Formula, Chemical) or not _WORD.search(key):
            return Hints("")
        # Short words are left whole in no hint, since one of them may be all of the answer.
        shape = [part[0] + "·" * (len(part) - 1) if _WORD.match(part) else "·" * len(part) for part in key.split()]
        more = " …" * (len(shape) > _HINTED_WORDS)
        return Hints(length_hint(key), principle=f"It looks like this: {' '.join(shape[:_HINTED_WORDS])}{more}")


def _as_a_plural(answer: str, back: str) -> plurals.Plural | None:
    """How the two are related, if each is one word. A name may end in an s that must not be left off."""
    said, keyed = ([word for word in words(text) if word not in ARTICLES] for text in (answer, back))
    if len(said) != 1 or len(keyed) != 1 or not _ONE_NAME.fullmatch(answer.strip()) or not _ONE_NAME.fullmatch(back):
        return None
    found = plurals.relation(said[0], keyed[0])
    is_another_word = len(said[0]) < len(keyed[0]) or not back[1:].islower()  # HTTP and HTTPS
    return None if found == "unknown" and is_another_word else found


def _is_a_clue(front: str) -> bool:
    """Whether it asks or describes in English, and is no word or phrase to translate."""
    long = [word for word in words(front) if len(word) > 3 and word not in STOP_WORDS and dictionary.is_word(word)]
    is_asked = re.match(r"(?i)(?:what|which|where|name)\b", front)
    return bool(is_asked or has_english_clue(front) or len(long) > 2) and not asks_for_a_form(front)


def _is_one_of_its_names(answer: str, back: str) -> bool:
    """Of a back that has a name and its abbreviation. Other words in brackets may be a remark or a condition."""
    names = found.groups() if (found := _TWO_NAMES.fullmatch(back)) else ()
    is_one_thing = bool(names) and (abbreviates(*names) or abbreviates(*reversed(names)))
    return is_one_thing and grade(answer, names) == "correct"


def _has_every_item(answer: str, back: str, front: str) -> bool:
    """Of a back that is a list. Bullets may come in any order, unless the front asks for one or for steps."""
    if not all(map(_LIST_MARK.match, lines := back.split("\n"))) or len(lines) < 2:
        return False
    is_ordered = back.lstrip()[0].isdigit() or order_asked(front) == "fixed" or _IN_TURN.search(front)
    said, listed = (_LIST_MARK.sub("", text).replace("\n", "; ") for text in (answer, back))
    return grade(said, [listed], "in order" if is_ordered else "any order") == "correct"


def _may_count_otherwise(answer: str, back: str, front: str) -> bool:
    """Whether they count different things, as "46" and "23 pairs" do. Units are for the rules to convert."""

    def counted_in(text: str) -> set[str]:
        for number in reversed(numbers_in(text := plain(text))):
            text = f"{text[: number.start]} {text[number.end :]}"
        return set(content_terms(" ".join(w for w in _WORD.findall(text) if not unit_in(w).factors)))

    return bool((counted_in(answer) ^ counted_in(back)) - {*content_terms(front), "approxim", "rough", "around"})
