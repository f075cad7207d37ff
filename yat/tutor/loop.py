"""The model's part of a turn: call, run its tools, and call again until it has replied."""

from yat.model.client import Json, ModelError, Request
from yat.records.kinds import GuardBlocked, TutorSaid
from yat.tutor.context import TurnContext
from yat.tutor.guarded import Guarded
from yat.tutor.prompt import repair_message
from yat.tutor.tools import TOOLS, call_tool

MAX_CALLS = 12  # the last one may use no tool, so it has to be the reply
MAX_REPAIRS = 2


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
    blocked = 0
    for call in range(1, MAX_CALLS + 1):
        messages = dialogue.messages + exchange
        request = Request("chat", dialogue.prompt_version, dialogue.system, messages, tools, call < MAX_CALLS)
        guarded = Guarded(turn)
        blocks = dialogue.client.stream(request, guarded.feed, turn.lesson.trace)
        guarded.finish()
        exchange.append({"role": "assistant", "content": blocks})
        follow_up = [_run(turn, block) for block in blocks if block["type"] == "tool_use"]
        if guarded.violations:
            blocked += 1
            _record_block(turn, guarded, blocked)
            if blocked > MAX_REPAIRS or call == MAX_CALLS:
                exchange += [{"role": "user", "content": follow_up}] * bool(follow_up)
                _give_safe_hint(turn)
                return
            follow_up.append(repair_message(guarded.violations, guarded.text[: guarded.shown]))
        if not follow_up:
            return
        exchange.append({"role": "user", "content": follow_up})
    raise ModelError(f"The model was still calling tools after {MAX_CALLS} calls, and gave no reply.")


def _record_block(turn: TurnContext, guarded: Guarded, attempt: int) -> None:
    rules = tuple(dict.fromkeys(violation.rule for violation in guarded.violations))
    blocked = GuardBlocked(rules=rules, text=guarded.text[guarded.shown :], attempt=attempt)
    turn.lesson.record(blocked, [turn.said.id] if turn.said else [])


def _give_safe_hint(turn: TurnContext) -> None:
    asked, text = turn.lesson.asked, turn.hint
    if not text and asked and asked.stage in ("answering", "discussing") and not asked.grill:
        hint = turn.lesson.hint()
        text = hint.text if hint else None
    turn.events.say("note", "The model's reply kept breaking a rule of the lesson, so yat held it back.")
    turn.events.say("plain", f"Hint: {text}" if text else "Say what you think so far, and where it stops making sense.")


def _run(turn: TurnContext, use: Json) -> Json:
    # What a model searches for and finds is often the key, so the front learns only that it searched, and where.
    turn.events.emit("tool_call", use["name"])
    result = call_tool(turn.lesson.library, use["name"], use["input"])
    turn.events.emit("tool_result", use["name"], success=result.success, sources=list(result.sources))
    return {"type": "tool_result", "tool_use_id": use["id"], "content": result.content, "is_error": not result.success}
