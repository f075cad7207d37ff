"""An explanation in the learner's own words, which must hold each of the question's ideas."""

from collections.abc import Sequence

from yat.records.kinds import Idea
from yat.rules.forms.form import Form, Hints
from yat.rules.grading.mark import UNSURE, Mark
from yat.rules.grading.own_words import says_something
from yat.rules.grading.terms.vocabulary import Vocabulary
from yat.text.tokens import words

_ONE_THING = "Never mind the wording. What is the one thing that you would tell a friend about it?"


class Explanation(Form):
    name = "explanation"
    in_own_words = True

    def lines(self) -> list[str]:
        ideas = self.question.ideas
        if len(ideas) == 1:
            return [f"Include {ideas[0].about}."] * (not set(words(ideas[0].about)) <= set(words(self.question.prompt)))
        return ["Include:", *(f"  {number}. {idea.about}" for number, idea in enumerate(ideas, start=1))]

    def answer(self) -> str:
        return "\n".join(self.answer_parts())

    def answer_parts(self) -> list[str]:
        return [idea.says or idea.about for idea in self.question.ideas]

    def say_answer(self) -> str:
        return "Here is what it needs."

    def say_unsure(self) -> str:
        return "Rules cannot judge an explanation, so compare yours with this."

    def say_try_again(self, met: Sequence[bool]) -> str:
        if not any(met):
            return "That is too little to judge. Try once more, in a sentence or two."
        missing = " and ".join(idea.about for idea, is_met in zip(self.question.ideas, met, strict=False) if not is_met)
        return f"Part of it is there. Still missing: {missing or 'the rest'}. Add that, in one more try."

    def say_how_to_answer(self) -> str:
        return "Say it as you would to a friend."

    def mark(self, text: str, vocabulary: Vocabulary) -> Mark:
        """Rules can tell that an explanation is missing, never that it is right."""
        return UNSURE if says_something(text, self.question.prompt) else Mark("partial")

    def takes_sentences(self) -> bool:
        return True

    def may_be_pasted(self, text: str) -> bool:
        return True

    def criteria(self) -> Sequence[Idea]:
        return self.question.ideas

    def hints(self) -> Hints:
        first, *others = self.question.ideas
        opening = " ".join(first.says.split()[: len(first.says.split()) * 2 // 3])
        return Hints(
            f"Start with one sentence, on {first.about}." if others else _ONE_THING,
            "Think of the smallest example that you can. What happens in it, and why?",
            opening and f"The idea begins: “{opening} …” How would you finish it?",
        )

    def targets(self) -> list[str]:
        return [idea.says for idea in self.question.ideas if idea.says]

    def clue(self) -> str:
        """The title of what is to be explained."""
        return super().clue().partition("“")[2].partition("”")[0] or super().clue()
