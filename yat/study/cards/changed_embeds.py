"""Finds the cards whose answer has changed in a note that they embed, though their own source has not."""

from collections.abc import Iterator, Sequence

from yat.records.kinds import CourseRevised
from yat.rules.cards.edits import has_another_answer
from yat.rules.cards.points import PlacedCard
from yat.rules.mastery.mastery_map import MasteryMap


def changed_embeds(embedding: Sequence[PlacedCard], mastery: MasteryMap) -> Iterator[CourseRevised]:
    """A record for each that has a passed gate or an open mistake. It takes both away, and so is made only once."""
    answered = (tries for tries in mastery.progress.practice.tries.values() if tries.back)
    latest = {name: tries for tries in sorted(answered, key=lambda tries: tries.last) for name in tries.points}
    for card, stem, *_ in embedding:
        status = mastery.find(card.id)
        if not status or not (status.standing.is_explained or status.mistake):
            continue
        last = max((latest[name] for name in status.names if name in latest), key=lambda one: one.last, default=None)
        now = card._replace(back=status.point.questions[0].answers[0])  # which /fix may have reworded
        if last and has_another_answer(now._replace(back=last.back), now):
            yield CourseRevised(stem=stem, relearn=(card.id,), earlier_ids={card.id: tuple(status.names[1:])})
