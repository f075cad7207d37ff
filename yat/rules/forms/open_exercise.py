"""One of the book's questions that is answered in words. Rules cannot judge it."""

from collections.abc import Sequence

from yat.rules.forms.form import Hints
from yat.rules.forms.formula import is_as_printed
from yat.rules.forms.problem import Problem
from yat.rules.grading.mark import CORRECT, UNSURE, Mark
from yat.rules.grading.own_words import says_something
from yat.rules.grading.terms.vocabulary import Vocabulary


class OpenExercise(Problem):
    name = "open"
    in_own_words = True

    def say_correct(self) -> str:
        return "Correct"

    def say_how_to_answer(self) -> str:
        return "Say it as you would to a friend."

    def say_try_again(self, met: Sequence[bool]) -> str:
        if any(met):
            return "That is right as far as it goes. Add what is missing, in one more try."
        return "That is too little to judge. Try once more, in a sentence or two."

    def mark(self, text: str, vocabulary: Vocabulary) -> Mark:
        if self.question.paper and any(is_as_printed(text.casefold(), key.casefold()) for key in self.question.keys):
            return CORRECT
        return UNSURE if any(map(str.isalnum, text)) else Mark("partial")

    def may_be_pasted(self, text: str) -> bool:
        return True

    def is_worth_keeping(self, text: str) -> bool:
        return says_something(text, self.question.prompt)

    def hints(self) -> Hints:
        return Hints("Which of the section's terms or ideas is it about? Say what that is first, and then apply it.")

    def targets(self) -> list[str]:
        return list(self.question.keys[:1])
