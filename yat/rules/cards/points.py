"""Makes a point of each card in an env's sources. They follow their sources, and so are not written to map.toml."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from yat.extract.cards.card import Card
from yat.home.env.point_map import Drafted, Point, PointMap, WrittenQuestion
from yat.rules.mastery import question_bank
from yat.rules.memory.cards import title_for
from yat.text.card_ids import id_from_wording
from yat.text.tokens import words

_OTHER_ANSWERS = 8


class PlacedCard(NamedTuple):
    card: Card
    stem: str
    location: str
    unit: str
    is_in_a_deck: bool  # its source has nothing else, and so nothing to draft


@dataclass(frozen=True)
class CardPoints:
    points: tuple[Point, ...] = ()
    decks: tuple[Drafted, ...] = ()  # their chapters
    from_yat: frozenset[str] = frozenset()  # the ids of those that `yat anki export` wrote
    waiting: tuple[PlacedCard, ...] = ()  # the cards that have no point, since an embed of theirs gives no text
    embedding: tuple[PlacedCard, ...] = ()  # those whose embeds are filled in, as they then stand
    joined: list[tuple[PointMap, PointMap]] = field(
        default_factory=list
    )  # the last map that they joined, and the whole


def distinct(placed: Iterable[PlacedCard]) -> dict[str, PlacedCard]:
    """By id. Of a card that several sources have, it is the copy that was edited last."""
    found: dict[str, PlacedCard] = {}
    for one in placed:
        if one.card.id not in found or one.card.edited > found[one.card.id].card.edited:
            found[one.card.id] = one
    return found


def card_points(placed: Sequence[PlacedCard], outdated: Collection[str] = ()) -> CardPoints:
    """A card that is both in a package and in a text is one point, which has the history of each."""
    cards, twins = distinct(one for one in placed if one.card.id not in outdated), dict[str, tuple[str, ...]]()
    if not all(one.card.has_lasting_id for one in cards.values()):
        for card in [one.card for one in cards.values() if one.card.has_lasting_id]:
            if cards.pop(twin := id_from_wording(card.front, card.back), None):
                twins[card.id] = (twin,)
    backs = defaultdict[str, dict[str, None]](dict)
    for card in (one.card for one in cards.values() if not one.card.front_pictures):
        backs[card.front.casefold()][card.back] = None
    # A copy takes half the time of a validation, which is meant for what was typed into map.toml.
    points, blank = [], Point(id="-", title="", kind="fact", questions=(WrittenQuestion(ask="-", answers=("-",)),))
    for card, _, location, unit, _ in cards.values():
        others = [] if card.front_pictures else islice(backs[card.front.casefold()], _OTHER_ANSWERS)
        question = {
            "ask": card.front,
            "answers": (card.back,),
            "why": card.extra,
            "hints": (card.hint,) * bool(card.hint),
            "other_answers": tuple(back for back in others if back != card.back),
        }
        named = {"id": card.id, "was": twins.get(card.id, ()), "title": title_for(card.front)}
        questions = (blank.questions[0].model_copy(update=question),)
        points.append(blank.model_copy(update=named | {"unit": unit, "location": location, "questions": questions}))
    chapters = dict.fromkeys((one.stem, one.unit) for one in placed if one.is_in_a_deck)
    return CardPoints(
        tuple(points),
        tuple(Drafted(source=stem, chapter=unit, by="cards") for stem, unit in chapters),
        frozenset(name for name, one in cards.items() if one.card.is_from_yat),
    )


def with_cards(written: PointMap, cards: CardPoints) -> PointMap:
    """The whole map. A card that /fix has written to the file keeps that wording for as long as its source has it."""
    if not cards.points and len(written.without_cards) == len(written.points):
        return written
    if not (cards.joined and cards.joined[0][0] is written):
        cards.joined[:] = [(written, _joined(written, cards))]
    return cards.joined[0][1]


def _joined(written: PointMap, cards: CardPoints) -> PointMap:
    fixed, own = {point.id: point for point in written.points if point.is_card}, written.without_cards
    echoes = cards.from_yat if _were_exported_from(own, cards) else frozenset()
    points = [
        fixed[point.id].model_copy(update={"unit": point.unit, "location": point.location, "was": point.was})
        if point.id in fixed
        else point
        for point in cards.points
        if point.id not in echoes
    ]
    # What the learner has made depend on a card must not break the map when that card is deleted.
    if gone := fixed.keys() - {point.id for point in points}:
        own, points = (_without_requiring(gone, some) for some in (own, points))
    return PointMap.model_construct(points=(*own, *points), drafted=(*written.drafted, *cards.decks))


def _without_requiring(gone: Collection[str], points: Sequence[Point]) -> list[Point]:
    return [
        point.model_copy(update={"requires": tuple(name for name in point.requires if name not in gone)})
        if point.requires
        else point
        for point in points
    ]


def _were_exported_from(own: Sequence[Point], cards: CardPoints) -> bool:
    """Whether the cards that yat wrote are this map's own questions come back, and not another learner's."""
    if not cards.from_yat:
        return False
    exported = [point.questions[0] for point in cards.points if point.id in cards.from_yat]
    asked = set[tuple[str, ...]]()
    for point in (*own, *(point for point in cards.points if point.id not in cards.from_yat)):
        derived = filter(None, [question_bank.meaning(point), question_bank.explanation(point)])
        prompts = [*(one.ask for one in point.questions), *(one.prompt for one in derived), f"Explain: {point.title}"]
        asked |= {tuple(words(prompt)) for prompt in prompts}
    return any(_is_among(question, asked) for question in exported)


def _is_among(question: WrittenQuestion, asked: set[tuple[str, ...]]) -> bool:
    """The options of a choice were written under its prompt."""
    lines = question.ask.split("\n")
    return any(tuple(words(" ".join(lines[:end]))) in asked for end in range(1, len(lines) + 1))
