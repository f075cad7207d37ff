"""What the learner and the model say in the lesson whose cost is measured. It shows nothing of a model's teaching.

To answer a new kind of request, add it to `KINDS`.
"""

import json
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]
Part = Literal["lesson", "judging", "drafting"]


class Message(NamedTuple):
    text: str  # {key} is the open question's
    answers: Literal["", "rightly", "partly", "wrongly"] = ""
    lookup: str = ""  # what the model searches for before it replies


_RIGHT = Message("{key}", "rightly")
_EXPLAINED = Message(
    "One is a simplified picture or a narrow rule that only works in certain situations, while the other is much "
    "broader, has been tested many times and accounts for a whole group of observations.",
    "rightly",
)
# The messages on each question in turn, by whether it has a short answer. yat picks the questions.
ON_SHORT_ANSWERS = (
    (Message("Why do physicists bother with something that they know is not exact?"), _RIGHT),
    (
        Message("hypothesis", "wrongly"),
        Message(
            "I don't see the difference. Isn't every explanation a guess until someone tests it?", lookup="hypothesis"
        ),
        _RIGHT,
    ),
    (Message("/hint"), Message("I'm still not sure, can you give me another hint?"), _RIGHT),
    (
        Message("Can you show me where the book talks about this?", lookup="physics history"),
        Message("I think it's {key}", "rightly"),
    ),
    (
        Message("energy", "wrongly"),
        Message("Oh, I mixed it up with the one before, since they sound so alike."),
        _RIGHT,
    ),
    (Message("Please keep a note that I should go over these terms again before Friday."), _RIGHT),
    (Message("/hint"), _RIGHT),
)
ON_EXPLANATIONS = (
    (Message("I think one of them is just more general than the other one is.", "partly"), _EXPLAINED),
    (Message("Could you give me an everyday example of this first?"), _EXPLAINED),
)

# About 60 words each, as harness/system-prompt/voice.md asks for, and with no term that could be a key.
_REPLIES = (
    "That is a fair thing to wonder about, and the passage has what you need. Go back to its opening sentence and "
    "notice what job the author gives to this idea, and where its usefulness runs out. Then think of a street map, "
    "which leaves out nearly everything. What does it keep, and why is that enough for you?",
    "You are near it, but two ideas have run together here. The author separates them by how much support stands "
    "behind each, and by how much each one tries to cover. Set the wording aside for a moment and picture a claim "
    "that many separate groups have checked. What would you expect to be different about it afterwards?",
    "Let us make the question smaller. Forget the whole definition, and look only at the few words that say what "
    "sort of thing is being described. You met something like it a little earlier on the same page, next to an "
    "example. In your own words, what was that example meant to show the reader?",
)
# Sonnet always thinks first. That is billed as output, and sent back with the later turns.
_THOUGHT = "The learner needs one small step and no more, so I will point back to the passage and ask. " * 4


class Kind(NamedTuple):
    """A request whose first message is a JSON object that has these keys."""

    name: str
    part: Part
    keys: set[str]
    answer: Callable[[Json, Message], Json] | None  # to the task, during that message; None is an error


def _ideas_met(task: Json, message: Message) -> Json:
    """Each idea needs a quote of its own."""
    words, count = task["answer"].split(), len(task["ideas"])
    met = {"rightly": count, "partly": count // 2}.get(message.answers, 0)
    quotes = [" ".join(words[n * len(words) // count : (n + 1) * len(words) // count]) for n in range(met)]
    return {"ideas": [{"met": True, "quote": quote} for quote in quotes] + [{"met": False}] * (count - met)}


def _marks(task: Json, message: Message) -> Json:
    scores = dict.fromkeys(["faithfulness", "relevance", "completeness", "pedagogy"], 4)
    rules = dict.fromkeys(["questions_over_answers", "predict_before_reveal", "one_hint_rung", "one_idea_per_question"])
    reason = "It points back to the passage and asks one question, though it could be more specific."
    return {"reason": reason, **scores, **rules, "reveals_answer": False}


def _digest(task: Json, message: Message) -> Json:
    summary = "They worked through the opening terms, mixed two of them up, and told them apart after an example."
    return {"facts": [], "summary": summary}


def _answer_in(task: Json, message: Message) -> Json:
    return {"kind": "answer" if message.answers else "hint" if "hint" in message.text else "other"}


KINDS = (
    Kind("reading a message", "lesson", {"asked", "message"}, _answer_in),
    Kind("checking for a leak", "lesson", {"question", "reply"}, lambda task, message: {"finding": "helps"}),
    Kind("grading an answer", "lesson", {"ideas", "answer"}, _ideas_met),
    Kind("memory", "lesson", {"known", "messages"}, _digest),
    Kind("judging a reply", "judging", {"history", "reply"}, _marks),
    Kind("drafting a map", "drafting", {"chapter"}, None),
    Kind("drafting questions", "drafting", {"points"}, None),
)
_TURN = "the tutor's turn"


def respond(request: Json, message: Message, number: int) -> tuple[str, Part | None, list[Json]]:
    """The request's kind, its part, and the reply's blocks. A kind that is not known has no part and no reply."""
    thinking = [{"type": "thinking", "thinking": _THOUGHT, "signature": "signed"}] * ("haiku" not in request["model"])
    task = _task_in(request)
    if task is None:
        has_looked = any(block["type"] == "tool_result" for block in request["messages"][-1]["content"])
        if message.lookup and not has_looked:
            use = {"type": "tool_use", "id": f"use_{number}", "name": "lookup", "input": {"query": message.lookup}}
            return _TURN, "lesson", [*thinking, use]
        return _TURN, "lesson", [*thinking, {"type": "text", "text": _REPLIES[number % len(_REPLIES)]}]
    kind = next((kind for kind in KINDS if kind.keys <= task.keys()), None)
    if not kind:
        return ", ".join(task), None, []
    if not kind.answer:
        return kind.name, kind.part, []
    return kind.name, kind.part, [*thinking, {"type": "text", "text": json.dumps(kind.answer(task, message))}]


def _task_in(request: Json) -> Json | None:
    try:
        task = json.loads(request["messages"][0]["content"][0].get("text", ""))
    except ValueError:
        return None
    return task if isinstance(task, dict) else None
