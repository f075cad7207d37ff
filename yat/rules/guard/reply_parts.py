"""Finds the parts of a model's reply in Markdown: code, quotations, citations and sentences."""

import re
from bisect import bisect_right

from yat.text.patterns import regex
from yat.text.tokens import UNSPACED, sentence_spans

# Each pattern also takes a part that is still open, since a reply is read while it is being written.
FENCE = regex(r"(?P<mark>```+|~~~+)(?P<language>[^\n`]*\n)?(?P<code>.*?)(?P<close>(?P=mark)|\Z)", re.DOTALL)
INLINE_CODE = regex(r"`(?P<code>[^`\n]*)(?P<close>`|\Z)")
_IN_PARAGRAPH = r"(?:(?!\n\n)[^{}]){{0,2000}}+"
QUOTATION = regex(
    "|".join(
        rf"{opening}({_IN_PARAGRAPH.format(marks)})(?:[{marks}]|\Z)"
        for opening, marks in ((r'(?<![0-9])"', '"'), ("“", "“”"), ("„", "„“”"), ("«", "«»"), ("「", "「」"))
    )
)
BLOCK_QUOTE = regex(r"(?:^ {0,3}>.*\n?)+", re.MULTILINE)
_STEM = rf"(?<![^\W{UNSPACED}])\w[\w.+\u0900-\u0dff-]{{0,120}}+(?:@[0-9a-f]{{4,64}})?"
LOCATION = regex(rf"{_STEM}:[ps]\d{{1,9}}(?![0-9a-z])", re.IGNORECASE)
PAGE_LABEL = regex(r"\b(?:[Pp]p?\. ?|[Pp]ages? )(?P<label>\d{1,9}|[ivx]{2,7})\b(?: ?[-–] ?(?P<last>\d{1,9})\b)?")
_SOURCE_FOLLOWS = regex(r"[(\[—–]|--|pp?\. ?\d|[\w.-]{1,120}:[ps]\d")
_NO_SENTENCE = regex(r"\W*(?:\d+|\w)?\W*")  # a list's number, or one letter of a word being spelled
_ROW_OF_STOPS = regex(r"[.!?।]{8,}(?=[.!?।])")
_FILL = "\ue000"


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """The text with the matches covered, and every offset where it was."""
    return pattern.sub(lambda match: _FILL * len(match[0]), text)


def without_code(text: str) -> str:
    return blanked(INLINE_CODE, blanked(FENCE, text))


def sentence_starts(text: str) -> list[int]:
    """Where a sentence or line begins after a whole one. A quotation and its citation stay in one sentence."""
    prose = without_code(text)
    covered = bytearray(len(text) + 1)
    for match in QUOTATION.finditer(prose):
        covered[match.start() + 1 : match.end()] = b"\1" * (len(match[0]) - 1)
        covered[-1] |= match.end(match.lastindex or 0) == len(text)
    for match in BLOCK_QUOTE.finditer(prose):
        covered[match.start() + 1 : match.end()] = b"\1" * (len(match[0]) - 1)
        covered[-1] |= not prose[match.end() : match.end() + 200].strip()
    ends = {start for start, _ in _spans(prose)} | {match.end() for match in re.finditer(r"\n\s*", prose)}
    starts = [0]
    for end in sorted(ends - {0}):
        before = text[max(starts[-1], end - 200) : end].rstrip()
        after_quote = before.endswith(tuple('"”“»」')) or ("\n" + before).rpartition("\n")[2].startswith(">")
        # The first word that follows a quotation shows whether it is the citation.
        may_cite = _SOURCE_FOLLOWS.match(text, end) or re.fullmatch(r"\S* ?", text[end : end + 130])
        is_stub = _NO_SENTENCE.fullmatch(before.rpartition("\n")[2][-20:]) and not before.endswith(("```", "~~~"))
        if not covered[end] and not is_stub and not (after_quote and may_cite):
            starts.append(end)
    return starts


def sentence_at(starts: list[int], offset: int) -> int:
    return bisect_right(starts, offset) - 1


def lines_and_sentences(text: str) -> list[str]:
    """The text cut at each line and sentence, even inside quotations and code."""
    return [line[start:end] for line in text.splitlines() for start, end in _spans(line)]


def _spans(text: str) -> list[tuple[int, int]]:
    """`sentence_spans` is quadratic on a long row of dots."""
    return sentence_spans(blanked(_ROW_OF_STOPS, text))
