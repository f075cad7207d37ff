"""For a turn that interrupts an open question, as /research does: counts it as help, and asks the question again."""

from collections.abc import Sequence

from yat.records.kinds import TutorSaid
from yat.tutor.turn.context import TurnContext
from yat.tutor.views import questions


def note_models_words(turn: TurnContext, paragraphs: Sequence[str]) -> None:
    """Records the paragraphs as the model's, so that they cannot later pass as the learner's own."""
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
        questions.show_question(turn, asked)
