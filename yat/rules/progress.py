"""Where a learner stands in one env, topic by topic.

`fold` makes it from the records. The warehouse keeps a copy, as a cache.
"""

from datetime import datetime

from pydantic import Field

from yat.rules.cards.history import CardState
from yat.rules.drafting.course import CourseState
from yat.rules.knowledge_base import KnowledgeBaseState
from yat.rules.lessons import Lessons
from yat.rules.mastery.practice import Practice
from yat.rules.memory.facts import Memory
from yat.rules.memory.habits import FirstMove
from yat.rules.memory.notes import Notes
from yat.rules.memory.profile import ProfileLines
from yat.rules.model_calls import ModelCalls
from yat.rules.progress_part import ProgressPart
from yat.rules.project.solving import Solving
from yat.rules.project.subtasks import ProjectState
from yat.rules.read_along.bookmarks import Reading


class Progress(ProgressPart):
    folded_to: tuple[datetime, str] | None = None  # the last record, by its place in the order
    lessons: Lessons = Field(default_factory=Lessons)
    course: CourseState = Field(default_factory=CourseState)
    practice: Practice = Field(default_factory=Practice)
    cards: CardState = Field(default_factory=CardState)
    read_along: Reading = Field(default_factory=Reading)
    notebook: Notes = Field(default_factory=Notes)
    memory: Memory = Field(default_factory=Memory)
    first_moves: list[FirstMove] = []  # on the latest questions, which show the learner's habits
    profile: ProfileLines = Field(default_factory=ProfileLines)
    project: ProjectState = Field(default_factory=ProjectState)
    solving: Solving | None = None
    kb: KnowledgeBaseState | None = None
    model_calls: ModelCalls = Field(default_factory=ModelCalls)
