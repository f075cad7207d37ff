"""`/visualize`: the model writes a spec, and the engine checks, saves, shows and draws it."""

from functools import partial
from pathlib import Path

from pydantic import Field

from yat.errors import YatError
from yat.rules.research.diagrams import MAX_LABEL_CHARS, MAX_SPEC_CHARS, Diagram
from yat.study.research import diagrams
from yat.text.cleaning import one_line
from yat.tutor.capabilities import interruptions
from yat.tutor.tools.common import as_json
from yat.tutor.tools.definitions import Arguments
from yat.tutor.turn import teaching
from yat.tutor.turn.context import Capability, Handler, Tool, ToolResult, TurnContext
from yat.tutor.turn.guarded_stream import need_clean
from yat.tutor.views import questions

MAX_DIAGRAMS = 3  # in one turn


class SaveDiagram(Arguments):
    format: diagrams.Format
    title: str = Field(min_length=1, max_length=MAX_LABEL_CHARS)
    spec: str = Field(max_length=MAX_SPEC_CHARS)


def run(turn: TurnContext) -> None:
    if not turn.message:
        raise YatError("Say what to draw, as in /visualize the steps of a binary search.")
    turn.lesson.need_open_book("diagrams")
    teaching.talk(turn, "visualize", turn.lesson.sealed_question)
    _finish(turn)


def _finish(turn: TurnContext) -> None:
    """Once the model has done, which may be after it has asked the learner something."""
    if waiting := turn.waiting:
        turn.waiting = waiting._replace(then=partial(_resume, waiting.then))
        return
    if not turn.scratch.get("diagrams") and not turn.events.has_failed:
        turn.events.emit("warning", "The model saved no diagram.")
    interruptions.hand_back(turn)


def _resume(go_on: Handler, turn: TurnContext) -> None:
    go_on(turn)
    _finish(turn)


def _save_diagram(turn: TurnContext, given: SaveDiagram) -> ToolResult:
    lesson, saved = turn.lesson, turn.scratch.setdefault("diagrams", [])
    if len(saved) == MAX_DIAGRAMS:
        raise YatError(f"The limit is {MAX_DIAGRAMS} diagrams in a turn.")
    title = one_line(given.title)
    diagram = diagrams.checked(given.format, title, given.spec)
    need_clean(turn, *diagram.readings)
    path = diagrams.save(lesson, given.format, title, diagram, [*turn.sources, *filter(None, [lesson.page_in_hand()])])
    saved.append(str(path))
    turn.publish(diagrams=saved)
    _show(turn, given.format, title, diagram, path)
    interruptions.note_models_words(turn, [diagram.text])
    questions.note_shown(turn, [diagram.wording], "visualize")
    try:
        turn.events.say(
            "note", f"Saved as {path}\nThe picture is {diagrams.draw(given.format, path)}", at_terminal=True
        )
    except YatError as error:
        turn.events.say("note", f"Saved as {path}\n{error}", at_terminal=True)
    return ToolResult(as_json({"saved": path.name, "shown": True}))


def _show(turn: TurnContext, format: diagrams.Format, title: str, diagram: Diagram, path: Path) -> None:
    described: dict[str, object] = {"format": format, "title": title, "spec": diagram.spec, "path": str(path)}
    if diagram.nodes:
        described |= {"nodes": diagram.nodes, "edges": list(map(list, diagram.edges))}
    turn.events.say("block", title)
    if diagram.rows:
        turn.events.say("table", diagram.text, rows=diagram.rows, ruled=True, diagram=described)
    else:
        turn.events.say("code", diagram.text, diagram=described)


VISUALIZE = Capability(
    "visualize",
    "A diagram or a chart, checked and saved.",
    run,
    usage="WHAT",
    stages=("draw",),
    aliases=("visualise",),
    needs_model=True,
    tools=(Tool("save_diagram", SaveDiagram, _save_diagram),),
    seldom=("quote",),
)
