"""Finds the copies of a card that still have an answer which the learner has corrected in another source."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from yat.extract.cards.card import Card
from yat.rules.cards.edits import edits_between
from yat.text.card_ids import id_from_wording, note_of

BySource = Mapping[str, Mapping[str, Card]]  # by stem, and then by id


def corrections_in(before: BySource, after: BySource) -> dict[str, str]:
    """By the id that a copy of its old wording has, each card whose back was edited, and the reverse of such a card.

    A new front is no correction, since one card is often made out of a copy of another.
    """
    found: dict[str, str] = {}
    for stem in before.keys() & after.keys():
        edited = [(id_from_wording(a.front, a.back), a, b) for a, b in edits_between(before[stem], after[stem]).edited]
        notes = {
            note_of(name)
            for name, old, new in edited
            if (old.front, old.front_pictures) == (new.front, new.front_pictures)
        }
        found |= {name: new.id for name, _, new in edited if note_of(name) in notes and name != new.id}
    return found


def with_corrections(
    known: Mapping[str, str], new: Mapping[str, str], edits: Iterable[tuple[str, str]] = ()
) -> dict[str, str]:
    """Each old wording leads to the latest. `edits` are the new id and the old of cards that were edited in any way."""
    became = {old: name for name, old in edits} | dict(new)
    every = {old: became.get(name, name) for old, name in known.items()} | dict(new)
    return {old: name for old, name in every.items() if old != name}


def outdated_in(cards: BySource, corrections: Mapping[str, str], known: Collection[str]) -> dict[str, list[str]]:
    """By id, with the sources that have it. A source that has both wordings means them for two cards.

    A copy that is `known` to be outdated stays so when the corrected card is deleted.
    """
    stems, wanted = defaultdict[str, list[str]](list), {*corrections, *corrections.values()}
    for stem, some in cards.items():
        for name in wanted.intersection(some):
            stems[name].append(stem)
    return {
        old: stems[old]
        for old, new in corrections.items()
        if stems[old] and (stems[new] or old in known) and set(stems[old]).isdisjoint(stems[new])
    }
