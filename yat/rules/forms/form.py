"""What every form of question provides. `catalogue` lists the forms, and finds a question's own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from yat.records.kinds import Idea, Question
from yat.rules.grading.mark import Mark, Ruling
from yat.rules.grading.terms.vocabulary import NO_VOCABULARY, Vocabulary


class Hints(NamedTuple):
    """The rungs of the hint ladder that depend on the form. An empty one is passed over, and none may hold the key."""

    narrow: str
    tiny_case: str = ""
    principle: str = ""


class Form(ABC):
    """One question, seen as its form. The defaults suit a question that has keys."""

    name: ClassVar[str]  # as `Question.form` stores it
    in_own_words: ClassVar[bool] = False  # so the answer is worth keeping, and no key can give a second try away
    can_be_guessed: ClassVar[bool] = False  # so it is never a gate, and earns no more than a part of a review
    has_a_passage: ClassVar[bool] = True  # which teaches it; a flashcard's page only has its answer

    def __init__(self, question: Question) -> None:
        self.question = question

    # How it is shown

    def lines(self) -> list[str]:
        """What stands under the prompt."""
        return []

    def buttons(self) -> list[str]:
        """The answers that a browser offers to click."""
        return []

    def answer(self) -> str:
        """The right answer, for a flashcard or a result."""
        return self.question.keys[0]

    def answer_parts(self) -> list[str]:
        """The points to hold an answer against, if there is more to it than a key and its evidence."""
        return []

    def quote(self) -> str:
        """The source's words that show the answer to be right, if it has any."""
        return self.question.evidence

    def say_answer(self) -> str:
        return f"The answer is: {self.answer().rstrip('.')}."

    def say_correct(self) -> str:
        return "Correct"

    def say_unsure(self) -> str:
        return f"Rules cannot tell whether that means the same as the answer: {self.answer()}"

    def say_try_again(self, met: Sequence[bool]) -> str:
        """After a `partial`. `met` is a judge's finding on each of the `criteria`, if there was one."""
        return "Close, but not quite. Try once more, with the whole answer and nothing else."

    def say_how_to_answer(self) -> str:
        return "Give just the answer."

    # How it is graded

    @abstractmethod
    def mark(self, text: str, vocabulary: Vocabulary) -> Mark:
        """By rules alone. `correct` and `wrong` need evidence."""

    def grade(self, text: str) -> Ruling:
        """As far as the question alone can tell, with no book."""
        return self.mark(text, NO_VOCABULARY).ruling

    def is_readable(self, text: str) -> bool:
        """Whether the text can be graded. If not, the learner is told how to answer."""
        return True

    def is_surely_an_answer(self, text: str) -> bool:
        """Whether the text is an answer even though it reads like a remark, as "no" does."""
        return False

    def takes_sentences(self) -> bool:
        """Whether a long message is an answer, even if it opens like a question."""
        return len(self.answer().split()) > 3

    def is_in_sentences(self) -> bool:
        """Whether its answer is prose, in which a model of entailment can look for ideas."""
        return self.in_own_words

    def may_be_pasted(self, text: str) -> bool:
        """Whether it is worth looking for these words in the source."""
        return False

    def lacks_key(self) -> bool:
        """Whether it is an exercise for which the book prints no answer."""
        return False

    def is_worth_keeping(self, text: str) -> bool:
        """Whether an answer that passed is one for the notebook."""
        return self.in_own_words

    def criteria(self) -> Sequence[Idea]:
        """What a model or the learner looks for in an answer, when rules are unsure."""
        return [Idea(about=self.question.prompt, says=" / ".join(self.question.keys))]

    # How it is hinted

    @abstractmethod
    def hints(self) -> Hints: ...

    # How it is guarded

    def telling_keys(self) -> Sequence[str]:
        """The keys that another text would give away just by holding them."""
        return self.question.keys

    def targets(self) -> list[str]:
        """The sentences that the learner is meant to produce, which the tutor may not write."""
        return []

    def clue(self) -> str:
        """The part of the prompt that points to the answer. A drafted prompt opens with a line of its task."""
        return self.question.prompt.partition("\n")[2] or self.question.prompt

    def key_for_model(self) -> str:
        return " ".join(idea.says for idea in self.criteria())
