"""The model's part of a turn: call, run its tools, and call again until it has replied."""

from yat.model.client import Json, ModelError, Request
from yat.records.kinds import TutorSaid
from yat.tutor.context import TurnContext
from yat.tutor.tools import TOOLS, call_tool

MAX_CALLS = 12  # the last one may use no tool, so it has to be the reply


def reply(turn: TurnContext) -> None:
    """Answers `dialogue.unanswered`. The dialogue grows only by whole exchanges, so a failure leaves it valid."""
    dialogue = turn.dialogue
    assert dialogue and dialogue.unanswered
    exchange: list[Json] = [{"role": "user", "content": dialogue.unanswered}]
    complete = False
    try:
        _exchange(turn, exchange)
        complete = True
    finally:
        if text := turn.events.text("markdown"):
            said = TutorSaid(text=text, model=dialogue.client.name, complete=complete)
            turn.lesson.record(said, [turn.said.id] if turn.said else [])
    dialogue.messages += exchange
    dialogue.unseen, dialogue.unanswered = [], None


def _exchange(turn: TurnContext, exchange: list[Json]) -> None:
    dialogue, events = turn.dialogue, turn.events
    assert dialogue
    tools = [tool.definition() for tool in TOOLS.values()]
    events.emit("thinking")
    for call in range(1, MAX_CALLS + 1):
        messages = dialogue.messages + exchange
        request = Request("chat", dialogue.prompt_version, dialogue.system, messages, tools, call < MAX_CALLS)
        blocks = dialogue.client.stream(
            request, lambda text: events.emit("content", text, style="markdown"), turn.lesson.trace
        )
        exchange.append({"role": "assistant", "content": blocks})
        if any(block["type"] == "text" for block in blocks):
            events.emit("content", "\n\n", style="markdown")
        uses = [block for block in blocks if block["type"] == "tool_use"]
        if not uses:
            return
        exchange.append({"role": "user", "content": [_run(turn, use) for use in uses]})
    raise ModelError(f"The model was still calling tools after {MAX_CALLS} calls, and gave no reply.")


def _run(turn: TurnContext, use: Json) -> Json:
    # What a model searches for and finds is often the key, so the front learns only that it searched, and where.
    turn.events.emit("tool_call", use["name"])
    result = call_tool(turn.lesson.library, use["name"], use["input"])
    turn.events.emit("tool_result", use["name"], success=result.success, sources=list(result.sources))
    return {"type": "tool_result", "tool_use_id": use["id"], "content": result.content, "is_error": not result.success}
