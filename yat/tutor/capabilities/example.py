"""`example`: a message while a worked example is being uncovered."""

from yat.rules.messages.intent import is_plain_question
from yat.study.mastery import worked_examples
from yat.tutor.capabilities import chat
from yat.tutor.lesson import worked_example
from yat.tutor.turn.context import Capability, TurnContext


def run(turn: TurnContext) -> None:
    in_hand = worked_examples.in_hand(turn.lesson)
    if in_hand and is_plain_question(turn.message):
        chat.converse(turn)
        worked_example.ask_for_step(turn, in_hand[0], in_hand[1] + 1)
    else:
        worked_example.go_on(turn)


EXAMPLE = Capability(
    "example",
    "A worked example, step by step.",
    run,
    stages=("predicting",),
    commands={
        "hint": lambda turn, _: worked_example.go_on(turn),
        "next": lambda turn, _: worked_example.go_on(turn),
        "show": lambda turn, _: worked_example.go_on(turn, steps=None),
        "skip": lambda turn, _: worked_example.go_on(turn, steps=0),
    },
)
