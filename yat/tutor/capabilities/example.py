"""`example`: a message while a worked example is being uncovered."""

from yat.rules.messages.intent import classify, is_plain_plea, is_plain_question
from yat.study.mastery import worked_examples
from yat.tutor.capabilities import chat
from yat.tutor.lesson import worked_example
from yat.tutor.turn import message_parts
from yat.tutor.turn.context import Capability, TurnContext
from yat.tutor.turn.events import terminal_only


def run(turn: TurnContext) -> None:
    in_hand = worked_examples.in_hand(turn.lesson)
    if in_hand and (is_plain_question(turn.message) or not _is_a_prediction(turn, *in_hand)):
        chat.converse(turn)
        if turn.dialogue and turn.dialogue.last_reply.endswith("?"):  # one question at a time
            turn.events.say("note", terminal_only("Reply, or press Enter to uncover the example's next step."))
        elif not turn.has_moved_on and worked_examples.in_hand(turn.lesson):
            worked_example.ask_for_step(turn, in_hand[0], in_hand[1] + 1)
    else:
        worked_example.go_on(turn)


def _is_a_prediction(turn: TurnContext, found: worked_examples.PlacedExample, step: int) -> bool:
    if classify(turn.message, None) in ("go_on", "remark") or is_plain_plea(turn.message):
        return True  # which uncovers the step, as Enter does
    problem = " ".join(block.text for _, block in found.example.problem)
    return message_parts.is_a_reply(turn, f"{found.example.cue(step + 1)}\n{problem}")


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
