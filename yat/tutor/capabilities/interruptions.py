"""What /research and /visualize share: they step aside from the open question, may count as help, and hand it back."""

from collections.abc import Sequence

from yat.records.kinds import TutorSaid
from yat.tutor.turn.context import TurnContext
from yat.tutor.views import questions


def note_models_words(turn: TurnContext, paragraphs: Sequence[str]) -> None:
    """They are recorded as the model's, so that they cannot later pass as the learner's own."""
    assert turn.dialogue
    questions.notice_other_topic(turn)
    if questions.note_models_help(turn, "\n\n".join(paragraphs), turn.capability.name):
        turn.events.say("note", "With this in view, the open question counts as practice until tomorrow.")
    if paragraphs:
        turn.lesson.record(TutorSaid(text="\n\n".join(paragraphs), model=turn.dialogue.client.name), turn.cites)


def hand_back(turn: TurnContext) -> None:
    asked = turn.lesson.asked
    if asked and asked.stage == "answering" and turn.lesson.moves_by_questions:
        turn.events.say("note", "Your question is still waiting.")
        questions.put_question(turn, asked)
