"""The words that a spinner shows while the learner waits for the model or a tool."""

from yat.tutor.turn.events import Event

_DOING = {
    "lookup": "Searching your sources",
    "quote": "Checking a quote",
    "decompose": "Breaking the question down",
    "write": "Writing the report",
    "save_diagram": "Checking the diagram",
    "evidence": "Looking at your work",
    "deeptutor": "Asking DeepTutor",
}


def doing(event: Event) -> str:
    return _DOING.get(event.content if event.type == "tool_call" else event.metadata.get("stage", ""), "Thinking")
