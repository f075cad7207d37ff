"""Records of the notebook, of facts about the learner, and of the profile."""

from typing import Literal

from yat.records.kinds.base import Data

Origin = Literal["gate", "revision", "hand", "spelling"]  # all the learner's: a tutor writes no note
NotedType = Literal["concept", "learning", "mnemonic", "mistake"]
Decision = Literal["accepted", "rejected", "deleted"]


class NoteKept(Data):
    """A version of a notebook page. One from a gate cites that gate."""

    kind = "note_kept"
    actor = "learner"
    point: str
    origin: Origin
    text: str
    earlier: bool = False  # a hand edit to a version that a later one has replaced


class NoteDropped(Data):
    """Cites the gate whose explanation stays out of the notebook."""

    kind = "note_dropped"
    actor = "learner"


class PreferenceStated(Data):
    kind = "preference_stated"
    actor = "learner"
    text: str


class FactNoted(Data):
    """A model's extraction, checked by the engine. Cites the learner's words, one of which holds `quote`."""

    kind = "fact_noted"
    type: NotedType
    text: str
    quote: str
    by: str
    point: str | None = None
    same_as: str | None = None  # facts, which are named here and not cited: evidence is never model output
    supersedes: str | None = None


class SummaryWritten(Data):
    """Cites the learner's words behind the facts that the model was shown."""

    kind = "summary_written"
    text: str
    by: str


class LessonDigested(Data):
    """A model has read these lessons, and is not paid to again. Cites the last words that it read."""

    kind = "lesson_digested"
    lessons: tuple[str, ...]


class MemoryRetracted(Data):
    """Takes a fact, a gap or a summary out of memory. Cites its evidence."""

    kind = "memory_retracted"
    actor = "learner"
    item: str


class ProfileProposed(Data):
    """Cites the learner's own words and actions, in any env."""

    kind = "profile_proposed"
    actor = "flow"
    text: str
    why: str
    by: str
    habits: tuple[str, ...] = ()  # those that the rules see in its evidence
    facts: tuple[str, ...] = ()  # the evidence nodes that led to its records
    fingerprint: tuple[str, ...] = ()  # in place of the words of a refused line, once `yat forget` has erased those


class ProfileDecided(Data):
    """Cites the proposal."""

    kind = "profile_decided"
    actor = "learner"
    decision: Decision


class Forgotten(Data):
    """Says that `yat forget` erased something, and not what."""

    kind = "forgotten"
    actor = "learner"
    what: Literal["lesson", "source", "env"]
    records: int
