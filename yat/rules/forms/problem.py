"""One of the book's problems, with its answer as printed, or with none."""

from collections.abc import Sequence

from yat.extract.textbook.choices import lettered
from yat.records.kinds import Idea
from yat.rules.forms.choice import lettered_options
from yat.rules.forms.form import Form, Hints
from yat.rules.forms.formula import Formula, is_as_printed
from yat.rules.forms.keys import form_of_key, mark_answer
from yat.rules.forms.number import Amount
from yat.rules.grading.mark import CORRECT, Mark, never_wrong
from yat.rules.grading.terms.vocabulary import Vocabulary

_ONE_LINE = 30  # words
_SHORT_KEY = 4  # words; a longer one is a worked solution, which no title or question gives away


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
        is_short = self.question.keys and len(said := self.answer().split()) <= _ONE_LINE
        return f"Correct: {' '.join(said).removesuffix('.')}" if is_short else "Correct"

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
        keys = self.question.keys
        if any(is_as_printed(text, key) for key in keys):
            return CORRECT
        found = mark_answer(text, keys, self.question.prompt, vocabulary)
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
        return [key for key in self.question.keys if len(key.split()) <= _SHORT_KEY]

    def clue(self) -> str:
        return self.question.prompt
