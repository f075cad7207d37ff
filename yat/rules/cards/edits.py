"""Tells which cards of a changed source are new, which are gone, and which are an earlier card in other words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from yat.extract.cards.card import EMBED, Card
from yat.rules.drafting.map_revision import corrects
from yat.rules.drafting.text_finder import ALIKE, likeness
from yat.rules.forms.keys import grade
from yat.text.tokens import content_terms, words

_SAME_CARD, _SAME_FRONT = 85, 60  # percent of the letters
_COMPARED = 1_000_000  # pairs; a deck with more strangers than that on both sides is another deck
_SENTENCE_WORDS = 5


class Edits(NamedTuple):
    added: list[Card]
    edited: list[tuple[Card, Card]]  # as it was, and as it is
    deleted: list[Card]


def edits_between(before: Mapping[str, Card], after: Mapping[str, Card]) -> Edits:
    """Both are by id. A card with no lasting id is known again by the side that is unchanged."""
    edited = [(old, new) for name, old in before.items() if (new := after.get(name)) and _sides(old) != _sides(new)]
    gone = {name: card for name, card in before.items() if name not in after}
    fresh = {name: card for name, card in after.items() if name not in before}
    backs = Counter(card.back for card in before.values()) | Counter(card.back for card in after.values())

    def has_a_telling_back(old: Card, new: Card) -> bool:
        """Many cards say "yes" or "1945", so a card that comes as another goes is not the same one for that."""
        is_telling = len(old.back) > len("false") and not old.back[0].isdigit()
        is_on_one_thing = old.back[0].isdigit() and set(content_terms(old.front)) & set(content_terms(new.front))
        is_rare = backs[old.back] == 1 and (is_telling or is_on_one_thing)
        return bool(is_rare) or _letters_alike(old.front, new.front) >= _SAME_FRONT

    def pair(found: Iterator[tuple[Card, Card]]) -> None:
        for old, new in list(found):
            if old.id in gone and new.id in fresh:
                edited.append((gone.pop(old.id), fresh.pop(new.id)))

    pair(_sharing(gone, fresh, _sides, lambda *_: True))
    pair(_sharing(gone, fresh, lambda card: card.front, lambda *_: True))
    pair(_sharing(gone, fresh, lambda card: card.back, has_a_telling_back))
    pair(_most_alike(list(gone.values()), list(fresh.values())))
    return Edits(list(fresh.values()), edited, list(gone.values()))


def has_another_answer(old: Card, new: Card) -> bool:
    """Whether what was learned is no longer right. A mended slip, or a sentence that was tidied, is the same answer."""
    is_readdressed = EMBED.sub("![[]]", old.back) == EMBED.sub("![[]]", new.back)  # after a note or heading is renamed
    if old.front != new.front and "=" in new.back and words(old.back) != words(new.back):
        return True  # an equation that is solved for something else is still equal to what it was
    if is_readdressed or grade(old.back, [new.back], new.front) == "correct":
        return False
    is_a_sentence = len(new.back.split()) >= _SENTENCE_WORDS
    return not (is_a_sentence and likeness(old.back, new.back) >= ALIKE) or corrects(old.back, new.back)


def _sides(card: Card) -> object:
    return card.front, card.back


def _sharing(
    gone: Mapping[str, Card],
    fresh: Mapping[str, Card],
    side: Callable[[Card], object],
    fits: Callable[[Card, Card], bool],
) -> Iterator[tuple[Card, Card]]:
    """Where several cards share the side, they are paired in their order."""
    waiting = defaultdict[object, list[Card]](list)
    for card in reversed(list(fresh.values())):
        waiting[side(card)].append(card)
    for old in gone.values():
        if (same := waiting.get(side(old))) and _may_follow(old, same[-1]) and fits(old, same[-1]):
            yield old, same.pop()


def _most_alike(gone: Sequence[Card], fresh: Sequence[Card]) -> Iterator[tuple[Card, Card]]:
    """For a small change to both sides at once."""
    gone = [card for card in gone if not card.has_lasting_id]
    for old in gone if len(gone) * len(fresh) <= _COMPARED else ():
        alike = (new for new in fresh if _letters_alike(old.front, new.front) >= _SAME_CARD)
        yield from ((old, new) for new in alike if _letters_alike(old.back, new.back) >= _SAME_CARD)


def _may_follow(old: Card, new: Card) -> bool:
    return not (old.has_lasting_id and new.has_lasting_id)


def _letters_alike(one: str, other: str) -> float:
    from rapidfuzz.fuzz import ratio

    return ratio(one.casefold(), other.casefold())
