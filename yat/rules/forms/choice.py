"""One of several options, picked by its letter, its number or its words."""

import re
from collections.abc import Sequence

from yat.rules.forms.form import Form, Hints, Ruling
from yat.rules.forms.keys import grade
from yat.text.tokens import words

TRUE_OR_FALSE = ("True", "False")
_TRUTH = re.compile(r"(?:true|yes|[ty]|(?P<false>false|no|[fn]))(?:[,.!:;]|$)", re.IGNORECASE)
_OPTION = re.compile(r"(?:option |answer |it'?s )?\(?([a-i1-9])[.)]?", re.IGNORECASE)
_LETTER_AND_WORDS = re.compile(r"\(?([a-i])[.):,]? +(.+)", re.IGNORECASE)
_LETTERS = "abcdefghi"


class Choice(Form):
    name = "choice"
    can_be_guessed = True

    def lines(self) -> list[str]:
        return lettered_options(self.question.options)

    def buttons(self) -> list[str]:
        return list(_LETTERS[: len(self.question.options)])

    def say_how_to_answer(self) -> str:
        return "Type the letter of one option."

    def grade(self, text: str) -> Ruling:
        return "correct" if self.chosen(text) in self.question.keys else "wrong"

    def is_readable(self, text: str) -> bool:
        return self.chosen(text) is not None

    def is_surely_an_answer(self, text: str) -> bool:
        return self._truth(text) is not None

    def hints(self) -> Hints:
        return Hints("Rule out the options that you are sure are wrong. What is left?")

    def telling_keys(self) -> Sequence[str]:
        return () if self.question.options == TRUE_OR_FALSE else self.question.keys

    def chosen(self, text: str) -> str | None:
        options = self.question.options
        if truth := self._truth(text):
            return truth
        is_letter = text.strip().lower() in self.buttons()  # an option may itself be "a"
        named, picked = option_named(text, options), _OPTION.fullmatch(text.strip())
        if picked and (is_letter or not named or words(named) != words(text)):
            place = _LETTERS.find(picked[1].lower()) if picked[1].isalpha() else int(picked[1]) - 1
            return options[place] if place < len(options) else None
        if not named and (both := _LETTER_AND_WORDS.fullmatch(text.strip())):
            named = option_named(both[2], options)
            return named if named and _LETTERS[options.index(named)] == both[1].lower() else None
        return named

    def _truth(self, text: str) -> str | None:
        """Of a true-or-false question's options, the one that "yes", "No, they are not" or "T" means."""
        said = _TRUTH.match(text.strip()) if self.question.options == TRUE_OR_FALSE else None
        return TRUE_OR_FALSE[bool(said["false"])] if said else None


def lettered_options(options: Sequence[str]) -> list[str]:
    return [f"  {letter}) {option}" for letter, option in zip(_LETTERS, options, strict=False)]


def option_named(text: str, options: Sequence[str]) -> str | None:
    """The one option that the text is, to the letter or else as `grade` sees it."""
    named = [option for option in options if option.strip() == text.strip()]
    named = named or [option for option in options if grade(text, [option]) == "correct"]
    return named[0] if len(named) == 1 else None
