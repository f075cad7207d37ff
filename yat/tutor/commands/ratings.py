"""/good and /bad, by which the learner rates the tutor's last reply."""

from typing import Literal

from yat.errors import YatError
from yat.records.kinds import ReplyRated, TutorSaid
from yat.study.quality.exchanges import is_by_model, talk_in
from yat.tutor.turn.context import TurnContext


def rate(rating: Literal["good", "bad"], turn: TurnContext, reason: str) -> None:
    """Records /good or /bad on the tutor's last reply: the model's words in that turn, or else the engine's."""
    said = [record for record in talk_in(turn.lesson) if isinstance(record.data, TutorSaid)]
    if not said:
        raise YatError("The tutor has said nothing in this lesson yet, so there is nothing to rate.")
    by_model = (record for record in said[-2:] if record.cites == said[-1].cites and is_by_model(record))
    turn.lesson.record(ReplyRated(rating=rating, reason=reason.strip()), [next(by_model, said[-1]).id])
    turn.events.say("note", f"The last reply is marked as {rating}.")
