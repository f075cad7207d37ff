"""Makes the blocks of a card, and a Document of a deck of cards."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from yat.extract.assembly import ParsedBlock, assemble
from yat.extract.cards.card import PICTURE, Card
from yat.extract.document import Block, Document
from yat.text.card_ids import id_from_wording, lasting_id
from yat.text.tokens import counted

_CARDS_TO_A_PAGE = 10  # a lesson cites a card by its page, and /page shows all of that


def card_blocks(
    front: str,
    back: str,
    *,
    note: str = "",
    number: int = 1,
    front_pictures: Sequence[str] = (),
    back_pictures: Sequence[str] = (),
) -> list[Block]:
    """The blocks of one card, to stand among any others. `note` is an id that outlives an edit, if there is one.

    For a pair that is asked both ways, call it again with the sides swapped, and with `number=2`.
    """
    name = lasting_id(note, number) if note else id_from_wording(front, back)
    return blocks_of(
        Card(
            name,
            front.strip() or PICTURE,
            back.strip() or PICTURE,
            "",
            "",
            tuple(front_pictures),
            tuple(back_pictures),
            bool(note),
        )
    )


def blocks_of(card: Card) -> list[Block]:
    """The back is an answer, as in a book's key, so that neither a search nor a model sees it."""
    back = "\n".join(filter(None, [card.back, card.extra]))
    return [
        Block("card", card.front, images=card.front_pictures, card=card),
        Block("card", back, purpose="answer", images=card.back_pictures),
    ]


def deck_document(cards: Iterable[tuple[str, Card]], title: str = "", warnings: Sequence[str] = ()) -> Document:
    """Each card comes with the title of its chapter, which may be empty."""
    chapters = defaultdict[str, list[Card]](list)
    for chapter, card in cards:
        chapters[chapter].append(card)
    parts = []
    for chapter, some in sorted(chapters.items(), key=lambda item: bool(item[0])):
        for start in range(0, len(some), _CARDS_TO_A_PAGE):
            heading = [ParsedBlock(Block("heading", chapter), level=1)] if chapter and not start else []
            blocks = (block for card in some[start : start + _CARDS_TO_A_PAGE] for block in blocks_of(card))
            parts.append([*heading, *map(ParsedBlock, blocks)])
    document = assemble(parts, paged=False, title=title)
    document.warnings += warnings
    return document


def left_out_in_words(causes: Mapping[str, int]) -> list[str]:
    """A warning with the number of cards for each cause, if there are any."""
    listed = "; ".join(f"{counted(number, 'card')} {cause}" for cause, number in causes.items())
    return [f"these are left out: {listed}."] if listed else []


def is_deck(document: Document) -> bool:
    """Whether it holds nothing but cards."""
    kinds = {block.kind for page in document.pages for block in page.blocks}
    return kinds - {"heading"} == {"card"}


def is_later_export(earlier: set[str], later: set[str]) -> bool:
    """By the ids of their cards. It has most of the earlier one's."""
    return len(earlier & later) > len(earlier) / 2


def is_sub_deck(deck: Document, chapters: Collection[str]) -> bool:
    """Whether it is one of those chapters, exported by itself. However large it is, it does not replace the whole."""
    names = deck.title.split(" › ")
    paths = [" › ".join(names[start:]) + " › " for start in range(len(names))]
    inside = sum(any(f"{chapter} › ".startswith(path) for path in paths) for chapter in chapters)
    return len(names) > 1 and 0 < inside < len(chapters)
