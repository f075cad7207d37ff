"""What the guard knows of the lesson when it reads a reply."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from yat.extract.document import Page
from yat.rules.grading.terms.vocabulary import NO_VOCABULARY, Vocabulary
from yat.rules.project.meetings import Agreement


@dataclass(frozen=True)
class GuardContext:
    keys: Sequence[str] = ()  # of the open question
    solution: str = ""
    history: Sequence[tuple[str, str]] = ()  # ("learner" or "tutor", text); the question's prompt is tutor text
    targets: Sequence[str] = ()  # sentences or code that the learner is meant to produce
    project: bool = False  # all code is the learner's to write
    page: Callable[[str], Page | None] | None = None  # by location; None skips citations and quotes
    near: Sequence[str] = ()  # the locations in view, for quotes that cite none
    labelled: Callable[[str], str | None] | None = None  # the location of a printed page number
    stretch: Sequence[str] = ()  # the paragraphs of a read-along, which are the learner's to sum up
    ruled_out: Mapping[str, Agreement] = field(default_factory=dict)  # with a mentor
    vocabulary: Vocabulary = NO_VOCABULARY  # which knows the keys' other names
    options: Sequence[str] = ()  # of the open question, in the order of their letters

    @property
    def latest_message(self) -> str:
        return "".join(self.said_by("learner")[-1:])

    def said_by(self, role: str) -> list[str]:
        return [text for speaker, text in self.history if speaker == role]
