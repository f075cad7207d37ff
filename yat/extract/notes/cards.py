"""Finds the learner's own cards, as Obsidian's Spaced Repetition plugin has them written.

Two colons also mark a property, as in `status:: done`, and a name in code, as in `std::vector`.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from yat.extract.blocks import text_block
from yat.extract.cards.blocks import card_blocks
from yat.extract.cards.card import EMBED
from yat.extract.document import Block
from yat.extract.notes import links
from yat.extract.notes.labels import is_property_name
from yat.extract.notes.lines import Line, shown
from yat.text.patterns import regex

_IS_DECK = regex(r"#flashcards?\b|<!--SR:|^(?:tags?:.*|\s*- *[\"']?)\bflashcards?\b", re.MULTILINE | re.IGNORECASE)
HAS_LONG_CARD = regex(r"^[ \t]*\?\??[ \t]*$", re.MULTILINE)
PAIR_LABEL = regex(r"^[ \t]*(?:[-*] )?(?:\*\*)?(?P<letter>[QAB])(?::\*\*|\*\*:|:)(?!:)[ \t]*", re.MULTILINE)
_ENDS_CARD = regex(r"#{1,6} |Q: |(?:-{3,}|\*{3,}|_{3,})\s*$|[^`$]*::")
_ASKS = regex(r"(?i)(?:what|who|whom|whose|when|where|why|how|which|define|name|list|state|give)\b|.*[?？]$")
_NAMESPACE = regex(r"(?:^|\W)(?:std|boost|core|crate|self|Self|super|this|parent|static|cv|io|fs)$")
_CODE_BEFORE = regex(r"(?:[a-z][A-Z]\w*|\w_\w+|\w>|[\[(]\w*|\b(?=[a-f]*\d)[\da-f]{4})$")
_CODE_AFTER = regex(
    r"[*{]|[~<](?![\d .$])|\w+(?:[(<_]|!\()|[a-z]+[A-Z]"
    r"|(?:before|after|first-l\w+|selection|placeholder)\b(?! the)|-?\d*\]"
    r"|(?:new|default|from|into|class|main|operator|iterator)\b(?! [A-Z])"
)
# A back that is a sentence of its own begins with a capital or a pronoun, as in "Hooke's law::Force is…".
_IN_A_SENTENCE = regex(
    r"(?!(?:it|this|they|these|there)\b)[a-z_]\w*,? (?:is|are|was|has|can|will|takes|makes|creates|gives)\b"
    r"|\w+,? (?:returns|function|method|class)\b"
)
_SIGNATURE = regex(r"[a-z_][\w']* :: (?:.*[-=]>|[\[(]|(?:Int|Integer|String|Bool|Char|Double|Float|IO|Maybe)\b)")
_BLANK = regex(r"(?i)(?:question|front|term|word)\W*::(?:answer|back|definition|meaning|translation)\W*")
_UNFINISHED = regex(
    r"[\[(]?(?:\?{3,}|(?:TODO|TBD|TBC|FIXME)\b.*|(?i:look (?:it|this) up|fill (?:this )?in later))[\])]?"
)
_MEANING_WORDS = 4


class Side(NamedTuple):
    text: str
    pictures: tuple[str, ...] = ()

    @classmethod
    def of(cls, blocks: Sequence[Block]) -> "Side":
        """An attachment counts only where it is all of the side, so that the learner is told why it is not asked."""
        parts = [block for block in blocks if block.text] or [block for block in blocks if block.embed]
        texts = (f"![[{block.embed}]]" if block.embed else block.text for block in parts if block.kind != "figure")
        return cls("\n".join(texts), tuple(image for block in blocks for image in block.images))


def is_deck(text: str) -> bool:
    """Whether the note is tagged for the plugin, or has been reviewed with it."""
    return bool(_IS_DECK.search(text))


def card(front: Side, back: Side, *, both_ways: bool = False) -> Iterator[Block]:
    """There is none while a side is still empty or to be filled in, or is a template's."""
    is_blank = _BLANK.fullmatch(f"{front.text[:30]}::{back.text[:30]}") or _UNFINISHED.fullmatch(back.text)
    if any(front) and any(back) and not is_blank:
        for one, other in [(front, back), (back, front)][: 1 + both_ways]:
            texts = (side.text or "[Figure]" for side in (one, other))
            for block in card_blocks(*texts, front_pictures=one.pictures, back_pictures=other.pictures):
                block.text = EMBED.sub(lambda found: links.of_wikilink(found[1])[1] or links.UNNAMED_EMBED, block.text)
                yield block


def kind_of(line: Line, *, in_deck: bool) -> Literal["card", "property", "entry", "text"]:
    """What a line with two colons is. An entry looks like a property, but gives a term's meaning."""
    start, end = _separator(line)
    front, back = line.text[:start], line.text[end:]
    key, is_asked = front.strip(), bool(_ASKS.match(front.strip()[:500]))
    key = key or next((one.text for place, one in line.figures if place <= start and one.embed), "")
    if is_property_name(key) and not (in_deck and (front != key or key[0].isupper()) and len(back.split()) > 2):
        return "property"
    if not key or _is_code(front, back) or _SIGNATURE.match(line.text[:200]):
        return "text"
    if not back.strip() and not line.figures:
        return "property"
    if in_deck or is_asked or end - start == 3:
        return "card"
    if front == key and back[:1] == " " and re.fullmatch(r"\w[\w-]*(?: [\w-]+)?", key):
        return "entry" if key[0].isupper() and len(back.split()) >= _MEANING_WORDS else "property"
    is_tight = re.match(r"\w::[A-Za-z_]", line.text[start - 1 : end + 1], re.ASCII)
    return "text" if len(line.colons) > 1 or (is_tight and _IN_A_SENTENCE.match(back)) else "card"


def short_card(line: Line) -> Iterator[Block]:
    start, end = _separator(line)
    before, after = (text_block("card", shown(text)) for text in (line.text[:start], line.text[end:]))
    front = Side.of([before, *(figure for place, figure in line.figures if place <= start)])
    back = Side.of([after, *(figure for place, figure in line.figures if place > start)])
    return card(front, back, both_ways=end - start == 3)


def _separator(line: Line) -> tuple[int, int]:
    """The first that is no part of a name, as in "What is std::vector?::An array that grows"."""
    text = line.text
    apart = (
        (start, end) for start, end in line.colons if not _is_code(text[max(0, start - 40) : start], text[end:][:40])
    )
    return next(apart, line.colons[0])


def _is_code(front: str, back: str) -> bool:
    if front[-1:] == " ":
        return back[:1] not in ("", " ") and bool(re.match(r"[\da-f]+\b|[a-z]+\(|before\b|after\b", back))
    if not re.match(r"[\w>\[(]", front[-1:], re.ASCII) or back[:1] in ("", " "):
        return False
    is_asked = _ASKS.match(front[:20]) and (back[0].isupper() or back[0].isdigit())
    return not is_asked and bool(
        _NAMESPACE.search(front[-10:]) or _CODE_BEFORE.search(front[-40:]) or _CODE_AFTER.match(back)
    )


def with_pairs_as_cards(lines: Sequence[str], code_lines: Collection[int]) -> list[str]:
    """Each "Q: …" and the "A: …" after it, written as a card with a question mark between its sides."""
    labels = {n: found for n, line in enumerate(lines) if n not in code_lines and (found := PAIR_LABEL.match(line))}
    written, numbers = list(lines), list(labels)
    for asked, answered, *following in (numbers[n : n + 3] for n in range(len(numbers) - 1)):
        question, answer = (lines[n][labels[n].end() :] for n in (asked, answered))
        more = "\n".join(lines[asked + 1 : answered]).strip("\n").split("\n")
        is_an_option = following and labels[following[0]]["letter"] == "B"
        is_whole = question and answer and (more == [""] or all(map(str.strip, more)))
        if labels[asked]["letter"] + labels[answered]["letter"] == "QA" and is_whole and not is_an_option:
            written[asked : answered + 1] = [""] * (answered + 1 - asked)
            written[answered] = "\n".join(filter(None, [question, *more, "?", answer]))
            written[asked] = "\n"
    return "\n".join(written).split("\n")


def long_cards(lines: Sequence[str], code_lines: Collection[int]) -> dict[int, tuple[int, int]]:
    """By its first line, where each card's question mark stands and where it ends. A card has no blank line."""

    def goes_on(number: int) -> bool:
        line = lines[number].strip()
        return number in code_lines or bool(line and line not in ("?", "??") and not _ENDS_CARD.match(line))

    found, end = {}, 0
    for middle in (n for n, line in enumerate(lines) if line.strip() in ("?", "??") and n not in code_lines):
        first, last = middle, middle + 1
        while first > end and goes_on(first - 1):
            first -= 1
        first -= first == middle > end and lines[first - 1].startswith("#")  # a heading may be the question
        while last < len(lines) and goes_on(last):
            last += 1
        if last < len(lines) and lines[last].strip() in ("?", "??"):
            last -= 1  # that line is the next card's question
        if first < middle < last - 1:
            found[first], end = (middle, last), last
    return found
