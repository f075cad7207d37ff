"""Makes a paper's exercises into questions. They are on no map, so they follow their paper by being made anew."""

from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

from yat.extract.document import Exercise, location
from yat.extract.papers.pairing import wording_of
from yat.extract.textbook.choices import is_bare_letter, letter_of, lettered
from yat.home.env.point_map import WrittenQuestion
from yat.records.kinds import Citation, Question
from yat.rules.drafting.textbook.exercises import is_typed, key_of, words_of
from yat.rules.forms.problem import Problem, is_short
from yat.rules.mastery.question_bank import identity, standing_alone
from yat.rules.papers.matching import Taught
from yat.text.patterns import regex
from yat.text.tokens import counted

_MOST_OPTIONS = 9
_NEEDS_ANOTHER = regex(
    r"(?i)\b(?:previous|preceding|last) (?:question|problem|exercise)\b"
    r"|\b(?:in|from|to|of|repeat|redo) (?:question|problem|exercise|q) ?(\d+)"
)
_NEEDS_A_PICTURE = regex(
    r"(?i)\bfig(?:ure|\.) ?\d|\b(?:figure|graph|diagram|picture|photograph|map|chart)s? (?:below|above|shows?|shown)\b"
    r"|\b(?:shown|pictured|drawn) (?:below|above|in the (?:figure|diagram|graph))"
)


def id_by_wording(exercise: Exercise) -> str:
    """So that a question's history outlives a new number, a new key or a new name for its file."""
    return identity("paper", wording_of(exercise))


@dataclass(frozen=True, eq=False)
class PaperQuestion:
    stem: str
    sha256: str
    paged: bool
    exercise: Exercise
    taught: Taught | None
    is_numbered_twice: bool  # its paper counts from 1 in more than one set
    has_figure: bool

    @cached_property
    def id(self) -> str:
        return id_by_wording(self.exercise)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return self.question().keys

    @property
    def name(self) -> str:
        """Its number, as the learner may type it."""
        heading = self.exercise.heading
        return f"{self.exercise.number} in {heading}" if self.is_numbered_twice and heading else self.exercise.number

    @property
    def topic(self) -> str:
        return (self.taught.section or self.taught.chapter) if self.taught else self.stem

    @cached_property
    def stands_alone(self) -> bool:
        """Whether it can be answered as yat shows it. The others are asked only by name, or with all of their paper."""
        exercise = self.exercise
        text, (_, parts) = f"{exercise.instructions}\n{exercise.question}", lettered(exercise.question)
        if not exercise.reliable or not any(map(is_typed, parts or [exercise.question])):
            return False
        if any(found[1] != exercise.number for found in _NEEDS_ANOTHER.finditer(exercise.question)):
            return False
        return self.has_figure or "| --- |" in text or not _NEEDS_A_PICTURE.search(text)

    def question(self, page_label: str = "", figures: tuple[str, ...] = ()) -> Question:
        """It cites its paper. The passage that teaches it is still to be found."""
        exercise, key = self.exercise, key_of(self.exercise)
        ask, options = words_of(exercise), tuple(exercise.choices or ())
        answers, why, letter = (key,) * bool(key), "", letter_of(key)
        if options and not len(set(options)) == len(options) <= _MOST_OPTIONS:
            ask, options = (
                "\n".join([ask, *(f"({mark}) {one}" for mark, one in zip(ascii_lowercase, options, strict=False))]),
                (),
            )
        elif options:
            is_known = letter is not None and letter < len(options)
            answers, why = ((options[letter or 0],), key * (not is_bare_letter(key))) if is_known else ((), key)
        notes = [f"p. {page_label}"] * bool(self.paged and page_label) + [counted(exercise.marks, "mark")] * bool(
            exercise.marks
        )
        label = f"Question {self.name} of {self.stem}" + f" ({', '.join(notes)})" * bool(notes)
        written = WrittenQuestion(ask=ask, answers=answers, options=options, why=why, label=label, figures=figures)
        where = location(self.stem, self.paged, exercise.page)
        paper = Citation(stem=self.stem, sha256=self.sha256, location=where, page_label=page_label, section="")
        own = {"id": self.id, "paper": paper, "citation": paper, "in_part": False}
        if key and not options and is_short(key):
            own["form"] = Problem.name
        return standing_alone(written, "").model_copy(update=own)
