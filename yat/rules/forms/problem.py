"""One of the book's problems, with its answer as printed, or with none."""

from collections.abc import Sequence

from yat.extract.textbook.choices import lettered
from yat.records.kinds import Idea
from yat.rules.forms.choice import lettered_options
from yat.rules.forms.form import Form, Hints
from yat.rules.forms.formula import Formula, is_as_printed
from yat.rules.forms.keys import form_of_key, mark_answer
from yat.rules.forms.number import Amount
from yat.rules.grading.mark import CORRECT, WRONG, Mark, never_wrong
from yat.rules.grading.marking_notes import accepted_by, is_open_ended
from yat.rules.grading.printed_keys import has_results, results_of, side_of
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.text.formulas.readable import readable
from yat.text.patterns import regex

_ONE_LINE = 30  # words
_SHORT_KEY = 4  # words; a longer one is a worked solution, which no title or question gives away
_SYMBOL, _NUMBER = regex(r"[^\W\d_]{1,4}_?\d?\*?"), regex(r"[-−]?\d+(?:[./]\d+)?")
# In a program, the name and its side both count.
_OF_CODE = regex(r"(?i)`|\b(?:assign\w*|statements?|code|program\w*|variables?|python|java\w*|sql|prints?)\b")
_WANTS_AN_EQUATION = regex(
    r"(?i)\b(?:(?:what|which|find|give|state|write|determine)\b[^.?]{0,30}\bequation|lines?|asymptotes?|axis|plane|directrix|tangent)\b"
)


def is_short(key: str) -> bool:
    """Whether each of its parts is a value or a few words, which rules can know when they see them."""
    return all(
        (one.is_found and one.is_certain) or len(one.text.split()) <= _SHORT_KEY
        for one in results_of(accepted_by(key)[0])
    )


def _is_the_other_side(answer: str, key: str) -> bool:
    """As "true" is, where the key is "False"."""
    return all(len(text.split()) == 1 for text in (answer, key)) and {side_of(answer), side_of(key)} == {True, False}


def _says_the_same(answer: str, key: str, prompt: str) -> bool:
    """As "20" does of "P = 20", and "MC = MR" of "MR = MC"."""
    said, printed = (
        [side.strip() for side in readable(text).strip().removesuffix(".").split("=")] for text in (answer, key)
    )
    if len(printed) != 2 or not _SYMBOL.fullmatch(printed[0]) or _OF_CODE.search(prompt):
        return False
    if _NUMBER.fullmatch(printed[1]):
        return said == printed[::-1] or (said == printed[1:] and not _WANTS_AN_EQUATION.search(prompt))
    return bool(_SYMBOL.fullmatch(printed[1])) and said == printed[::-1]


class Problem(Form):
    name = "problem"

    def lines(self) -> list[str]:
        if self.question.options:
            return lettered_options(self.question.options)
        return ["Answer every part in one message."] * bool(lettered(self.question.prompt)[1])

    def answer(self) -> str:
        return "".join(self.question.keys[:1]) or self.question.evidence

    def answer_parts(self) -> list[str]:
        return list(self.question.keys[:1])

    def say_answer(self) -> str:
        if self.question.paper:
            book = ", but this is what your sources say." if self.question.evidence else "."
            return "Here is the paper's answer." if self.question.keys else f"yat has no answer to this one{book}"
        return (
            "Here is the book's answer."
            if self.question.keys
            else "The book prints no answer, but this is what it says."
        )

    def say_correct(self) -> str:
        is_one_line = self.question.keys and len(said := self.answer().split()) <= _ONE_LINE
        return f"Correct: {' '.join(said).removesuffix('.')}" if is_one_line else "Correct"

    def say_unsure(self) -> str:
        if self.question.paper:
            way = "check yours against what your sources say" if self.question.evidence else "you are the judge"
            own = f"yat has no answer to this one, so {way}."
            return "Compare yours with the paper's answer." if self.question.keys else own
        if self.question.keys:
            return "Compare yours with the book's answer."
        return "The book prints no answer, so check yours against what it says."

    def say_how_to_answer(self) -> str:
        return "Give your own result."

    def mark(self, text: str, vocabulary: Vocabulary) -> Mark:
        printed = self.question.keys
        keys = [one for key in printed for one in accepted_by(key)]
        if any(is_as_printed(text, key) for key in (*printed, *keys)):
            return CORRECT
        found = mark_answer(text, keys, self.question.prompt, vocabulary)
        if self.question.paper and any(_says_the_same(text, key, self.question.prompt) for key in keys):
            return CORRECT
        if self.question.paper and len(keys) == 1 and _is_the_other_side(text, keys[0]):
            return WRONG
        # A paper's answer in words is one wording of many.
        if any(map(is_open_ended, printed)) or (self.question.paper and not all(map(has_results, keys))):
            return never_wrong(found)
        # Of a worked solution in sentences, rules can see too little to call an answer wrong.
        return (
            found
            if all(len(key.split()) <= _SHORT_KEY or form_of_key(key) in (Amount, Formula) for key in keys)
            else never_wrong(found)
        )

    def is_surely_an_answer(self, text: str) -> bool:
        return text.casefold().strip(" .!") in ("yes", "no")

    def takes_sentences(self) -> bool:
        return True

    def lacks_key(self) -> bool:
        return not self.question.keys

    def key_for_model(self) -> str:
        """A sentence of the passage would pass for the answer that the book does not print."""
        return "".join(self.question.keys[:1])

    def criteria(self) -> Sequence[Idea]:
        return [Idea(about=self.question.prompt, says=self.answer())]

    def hints(self) -> Hints:
        return Hints("Write down what is given and what is asked, each with its symbol or its name.")

    def telling_keys(self) -> Sequence[str]:
        return [one for key in self.question.keys for one in accepted_by(key) if len(one.split()) <= _SHORT_KEY]

    def clue(self) -> str:
        return self.question.prompt
