"""The capabilities, and which of them a message belongs to."""

from yat.plugins import Registry
from yat.study.lesson import Lesson
from yat.tutor.capabilities import answering, chat, project, read_along
from yat.tutor.capabilities.example import EXAMPLE
from yat.tutor.capabilities.research import RESEARCH
from yat.tutor.capabilities.solve import SOLVE
from yat.tutor.capabilities.visualize import VISUALIZE
from yat.tutor.commands import table
from yat.tutor.tools.actions import ACTIONS
from yat.tutor.tools.common import TOOLS
from yat.tutor.tools.project import PROJECT_TOOLS
from yat.tutor.turn.context import Capability

CHAT = Capability("chat", "Talk, with nothing graded.", chat.run, "TEXT", chat.STAGES)
MASTERY = Capability("mastery", "The questions of your map.", answering.mastery, stages=answering.STAGES)
READ = Capability("read", "A read-along.", read_along.run, stages=(*read_along.STAGES, *answering.STAGES[1:]))
GRILL = Capability("grill", "A quiz on what you covered.", answering.grill, "[COUNT] [UNIT]", answering.STAGES)
PROJECT = Capability(
    "project",
    "Go back to your project's sub-task.",
    project.run,
    usage="[TEXT]",
    stages=project.STAGES,
    tools=PROJECT_TOOLS,
    seldom=("lookup", "quote"),
    commands={"hint": project.give_help, "show": project.give_help, "skip": project.skip},
)

_BUILT_IN = (CHAT, MASTERY, READ, GRILL, SOLVE, RESEARCH, VISUALIZE, PROJECT)
CAPABILITIES = Registry("yat.capabilities", Capability, lambda: _BUILT_IN, reserved=table.NAMES)


def in_charge(lesson: Lesson) -> Capability:
    """The capability that takes a message which names none."""
    if lesson.is_wrapping_up:
        return CHAT
    if lesson.focus:
        return CAPABILITIES.built_ins[lesson.focus]
    if lesson.asked and lesson.asked.example:
        return EXAMPLE
    if lesson.is_reading:
        return READ
    if lesson.progress.practice.grill:
        return GRILL
    if lesson.asked:
        return MASTERY
    return PROJECT if lesson.is_led_by_plan else CHAT


def built_in_tools() -> set[str]:
    """The names of yat's own tools, which the harness describes."""
    return {
        tool.name for tool in (*TOOLS.built_ins.values(), *ACTIONS, *(tool for one in _BUILT_IN for tool in one.tools))
    }
