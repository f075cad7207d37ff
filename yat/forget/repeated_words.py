"""Recognises erased words where something later repeats them without citing them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from yat.text.tokens import STOP_WORDS, words

RUN = 4  # words in a row, which seldom meet by chance


def _phrases(tokens: Sequence[str], lengths: Iterable[int]) -> Iterator[tuple[int, int, str]]:
    for length in lengths:
        for start in range(len(tokens) - length + 1):
            yield start, length, " ".join(tokens[start : start + length])


def phrases_in(text: str) -> set[str]:
    return {phrase for _, _, phrase in _phrases(words(text), range(1, RUN + 1))}


def runs_of(text: str) -> set[str]:
    runs = (phrase for _, _, phrase in _phrases(words(text), [RUN]))
    return {run for run in runs if sum(word not in STOP_WORDS for word in run.split()) >= 2}


def telling_words(text: str) -> set[str]:
    return {word for word in words(text) if word not in STOP_WORDS and len(word) > 1}


def as_name(text: str) -> set[str]:
    """A title or a file's name counts whole, however short it is."""
    return {" ".join(words(text)[:RUN])} - {""}


@dataclass(frozen=True)
class Phrases:
    phrases: set[str] = field(default_factory=set)  # of one to RUN words

    def __or__(self, other: "Phrases") -> "Phrases":
        return Phrases(self.phrases | other.phrases)

    def is_in(self, text: str) -> bool:
        return bool(self.phrases) and not self.phrases.isdisjoint(phrases_in(text))

    def struck_from(self, text: str, mark: str = "") -> str:
        """The text with `mark` in place of each line that holds any of the phrases. With no mark, it is dropped."""
        if not self.is_in(text):
            return text
        lines = text.split("\n")
        placed = [(number, word) for number, line in enumerate(lines) for word in words(line)]
        found = _phrases([word for _, word in placed], range(1, RUN + 1))
        spans = (placed[start : start + length] for start, length, phrase in found if phrase in self.phrases)
        hit = {number for span in spans for number, _ in span}
        return "\n".join(mark if n in hit else line for n, line in enumerate(lines) if mark or n not in hit)
