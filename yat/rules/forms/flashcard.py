"""A flashcard. Its back is in the learner's own words, and is only one way to put the answer."""

from yat.extract.cards.card import PICTURE
from yat.rules.forms.chemical import Chemical
from yat.rules.forms.form import Hints
from yat.rules.forms.formula import Formula
from yat.rules.forms.keys import form_of_key, mark_answer
from yat.rules.forms.number import Amount
from yat.rules.forms.short_answer import length_hint
from yat.rules.forms.statement import Statement
from yat.rules.forms.term import Term
from yat.rules.grading.mark import CORRECT, UNSURE, Mark, never_wrong
from yat.rules.grading.terms.spelling import ARTICLES
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.text.patterns import regex
from yat.text.tokens import words

_ONE_NAME = regex(r"[^\W\d_]+(?:[ '’-][^\W\d_]+){0,2}\.?")  # and no list of meanings, any of which may do
_WORD = regex(r"[^\W\d_]{3,}")
_DATE = regex(r"\d{4}[-–]\d|\d:\d\d|\d[/.]\d+[/.]\d")  # or a time or a span of years, which have many spellings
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
        if found.ruling == "correct":
            return found
        if question.other_answers:
            is_another = mark_answer(text, question.other_answers, question.prompt, vocabulary).ruling == "correct"
            return Mark("unsure", "That is the back of another card with this front." * is_another)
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
