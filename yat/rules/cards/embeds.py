"""Fills a card's sides with the parts of other notes that they embed, as those notes now stand."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from yat.extract.cards.card import EMBED, MAX_SIDE_CHARS, Card
from yat.extract.document import Block, Section
from yat.rules.cards.points import PlacedCard
from yat.rules.drafting.definitions import unbulleted
from yat.text.tokens import shorten, some_of, words

_FRONT_CHARS = 40
NoteAt = Callable[[str], tuple[Sequence[Block], Sequence[Section]]]  # by a link's path; empty if there is none


def has_embeds(card: Card) -> bool:
    return bool(EMBED.search(card.front) or EMBED.search(card.back))


def with_embeds(card: Card, note_at: NoteAt) -> Card | None:
    """None while one of them leads to no text, since the card then lacks its question or its key."""
    texts = {}
    for address in EMBED.findall(f"{card.front}\n{card.back}"):
        path, *_, part = address.split("#") if "#" in address else (address, "")
        blocks = _part_of(*note_at(path.strip()), part.strip())
        text = "\n".join(block.text for block in blocks if block.teaches and block.kind != "figure")
        texts[address] = text if "\n" in text else unbulleted(text)
    front, back = (EMBED.sub(lambda found: texts[found[1]], side) for side in (card.front, card.back))
    is_whole = all(texts.values()) and max(len(front), len(back)) <= MAX_SIDE_CHARS
    return card._replace(front=front, back=back) if is_whole else None


def waiting_in_words(waiting: Sequence[PlacedCard]) -> list[str]:
    """One line, or none. It gives a card's front alone, since the address on its back may be its answer."""
    if not waiting:
        return []
    names = [f"“{shorten(one.card.front, _FRONT_CHARS)}” in {one.stem}" for one in waiting]
    return [f"A card is not asked while what it embeds is missing, has no text or is too long: {some_of(names, 3)}."]


def _part_of(blocks: Sequence[Block], sections: Sequence[Section], part: str) -> Sequence[Block]:
    """The blocks with that id, or under that heading, or else all of them but the title."""
    if part.startswith("^"):
        return [block for block in blocks if block.anchor == part[1:]]
    if part:  # Obsidian leaves a heading's punctuation out of a link to it
        first = next((place for place, one in enumerate(sections) if _is_named(one, part)), None)
        if first is None:
            return []
        under = len(list(takewhile(lambda one: one.level > sections[first].level, sections[first + 1 :])))
        blocks = [block for block in blocks if first <= block.section <= first + under]
    return blocks[1:] if blocks and blocks[0].kind == "heading" else blocks


def _is_named(section: Section, heading: str) -> bool:
    return words(heading) in (words(section.title), words(f"{section.number} {section.title}"))
