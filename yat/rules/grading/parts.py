"""Gathers the answer to a problem with lettered parts, which the learner may send a part at a time.

Nothing is marked until every part is in, because a verdict may show the whole key.
"""

import re
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

from yat.extract.textbook.choices import lettered
from yat.records.kinds import Question
from yat.rules.grading.printed_keys import parts_of, results_of
from yat.rules.grading.quantities.reading import MAX_CHARS, normal, quantities_in
from yat.text.patterns import regex
from yat.text.tokens import sentences

Parts = Mapping[str, str]  # the learner's words, by letter

_GATHERED = regex(r"^\(([a-h])\) ", re.MULTILINE)
_BETWEEN_PARTS = regex(r"[;\n]")
_BETWEEN_ITEMS = regex(r"(?:,| and)\s+(?:and )?(?![^()]*\))")


def letters_of(question: Question) -> str:
    """Of the parts that it asks and that its key answers one by one. "Is it (a) this or (b) that?" has none."""
    if question.options or not question.keys:
        return ""
    key, asked = question.keys[0], len(lettered(question.prompt)[1])
    return ascii_lowercase[:asked] if asked in (len(results_of(key)), len(lettered(key)[1])) else ""


def joined(parts: Parts) -> str:
    return "\n".join(f"({letter}) {parts[letter]}" for letter in sorted(parts))


def split(text: str) -> dict[str, str]:
    """The parts that `joined` was given."""
    _, *pieces = _GATHERED.split(text)
    return {letter: words.strip() for letter, words in zip(pieces[::2], pieces[1::2], strict=True)}


def is_gathered_from(text: str, messages: Sequence[str]) -> bool:
    """Whether it is `joined` from nothing but words of these messages."""
    return bool(_GATHERED.match(text)) and all(any(one in said for said in messages) for one in split(text).values())


def with_letters(message: str, question: Question) -> Parts | None:
    """The parts that the message marks with their letters, or None if it marks none."""
    letters = letters_of(question)
    texts = parts_of(message, len(letters))
    return None if texts is None else {letter: text for letter, text in zip(letters, texts, strict=True) if text}


def in_order(message: str, question: Question, left: str) -> Parts | None:
    """Reads a message with no letters as the next of the parts that are `left`.

    None if it may be the whole answer. It is empty if it is unclear which parts the message answers.
    """
    if len(left) == 1:
        return {left: message}
    results, letters = results_of(question.keys[0]), letters_of(question)
    numbers = {letter: len(result.quantities) for letter, result in zip(letters, results, strict=False)}
    wanted = [numbers[letter] if len(results) == len(letters) else 0 for letter in left]
    pieces = _pieces(_BETWEEN_PARTS, message)
    if len(pieces) == 1 and max(wanted) <= 1:
        pieces = _pieces(_BETWEEN_ITEMS, message)
    if _may_answer_all(message, pieces, wanted):
        if left == letters:
            return None
        return dict(zip(left, pieces, strict=True)) if len(pieces) == len(left) else {}
    if all(wanted):
        is_clear = all(_numbers_in(piece) <= most for piece, most in zip(pieces, wanted, strict=False))
    else:  # words do not show where one part ends
        is_clear = len(pieces) == len(sentences(message)) == 1
    return dict(zip(left, pieces, strict=False)) if is_clear else {}


def _may_answer_all(message: str, pieces: Sequence[str], wanted: Sequence[int]) -> bool:
    """`wanted` is how many numbers the key has for each part."""
    return (
        len(message) > MAX_CHARS
        or len(pieces) >= len(wanted)
        or _numbers_in(message) >= max(len(wanted), sum(wanted))
        or (not all(wanted) and len(sentences(message)) >= len(wanted))
    )


def _pieces(separator: re.Pattern[str], message: str) -> list[str]:
    return [piece.strip() for piece in separator.split(message) if piece.strip()]


def _numbers_in(text: str) -> int:
    return len(quantities_in(normal(text)))
