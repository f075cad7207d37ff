"""The tools of a project: one reads the learner's files, and one says that the work looks ready to check."""

from pydantic import Field

from yat.errors import YatError
from yat.study.project.files import DRIVE, MEETINGS, files_in, text_of
from yat.study.project.plan import Project
from yat.tutor.capabilities import project
from yat.tutor.tools.common import as_json
from yat.tutor.tools.definitions import Arguments
from yat.tutor.turn.context import Tool, ToolResult, TurnContext

_PART_CHARS = 7000


class ReadFile(Arguments):
    path: str = ""
    part: int = Field(default=1, ge=1)


def _read_file(turn: TurnContext, arguments: ReadFile) -> ToolResult:
    """The path is looked up in a listing and never joined to a folder, so it cannot lead anywhere else."""
    files = files_in(turn.lesson.env, MEETINGS) | files_in(turn.lesson.env, DRIVE)
    if arguments.path not in files:
        return ToolResult(as_json({"files": list(files)}), success=not arguments.path)
    text = text_of(files[arguments.path])
    part = text[(arguments.part - 1) * _PART_CHARS :][:_PART_CHARS]
    if turn.dialogue:
        turn.dialogue.learners_work.append(part)
    return ToolResult(f"{as_json({'part': arguments.part, 'parts': -(-len(text) // _PART_CHARS)})}\n{part}")


def _signal_ready(turn: TurnContext, _: Arguments) -> ToolResult:
    if turn.scratch.get("checked"):
        raise YatError("The evidence has been checked in this turn.")
    check = project.check_and_offer(turn, Project(turn.lesson).need_current()).as_record()
    found = check.model_dump(include={"verdict", "summary", "shown", "missing"})
    return ToolResult(as_json(found | {"completed": False}), ends_turn=turn.waiting is not None)


PROJECT_TOOLS = (
    Tool("read_file", ReadFile, _read_file),
    Tool("signal_ready", Arguments, _signal_ready, when=lambda turn: turn.can_pause),
)
