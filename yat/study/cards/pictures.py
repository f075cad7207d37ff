"""Finds the pictures on either side of a flashcard."""

from dataclasses import replace

from yat.extract.document import Block, parse_location
from yat.records.kinds import Question
from yat.sources.references import Placed
from yat.study.study import Study


def pictures_on(study: Study, question: Question, *, back: bool) -> tuple[str, list[Placed]]:
    """The stem of the source that has the card today, and a block that holds the side's pictures, if it has any."""
    status = study.mastery.find(question.point)
    if not (status and status.point.is_card and status.point.location):
        return "", []
    stem, _, number = parse_location(status.point.location)
    blocks = (block for page in study.library.pages(stem, range(number, number + 1)) for block in page.blocks)
    card = next((block.card for block in blocks if block.card and block.card.id == status.point.id), None)
    pictures = card and (card.back_pictures if back else card.front_pictures)
    if not pictures:
        return stem, []
    # The browser sets a turn's figures beside the open question, which by then may be the next card.
    side = Block("note", "On the back:", purpose="answer") if back else Block("figure", "")
    return stem, [(number, replace(side, images=pictures, alt="The picture on the card"))]
