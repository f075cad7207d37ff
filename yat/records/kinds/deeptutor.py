"""Records of DeepTutor's knowledge bases, and of each concept that was studied with or without one."""

from typing import Literal

from yat.records.kinds.base import Data, Frozen

LearnMode = Literal["explain", "deep", "quiz"]
DEEPTUTOR, NATIVE = "deeptutor", "harness-native"


class KbSource(Frozen):
    kind: Literal["media", "notebook", "project"]
    name: str  # a stem, or a path in the notebook or the repository
    sha256: str
    left_out: str = ""  # why, if it was


class KbConnected(Data):
    """The learner's decision. It notes where DeepTutor was, since a scheduled run inherits no shell."""

    kind = "kb_connected"
    actor = "learner"
    provider: str = DEEPTUTOR
    program: str = ""
    home: str = ""


class KbDisconnected(Data):
    kind = "kb_disconnected"
    actor = "learner"


class KbSynced(Data):
    """The switch to a knowledge base that was seen to be ready."""

    kind = "kb_synced"
    actor = "flow"
    provider: str = DEEPTUTOR
    name: str | None  # None if there was nothing to put in one
    sources: tuple[KbSource, ...] = ()


class KbFailed(Data):
    """A build that did not finish. Any earlier knowledge base stays in use."""

    kind = "kb_failed"
    actor = "flow"
    problem: str


class ConceptStudied(Data):
    """Cites the learner's request. What was said, and any quiz, cite this."""

    kind = "concept_studied"
    concept: str
    mode: LearnMode
    scope: str = ""
    tool: str
    capability: str = ""  # DeepTutor's
    session_id: str | None = None  # DeepTutor's id for the run, also if it failed
    knowledge_base: str | None = None
    sources: tuple[str, ...] = ()  # the names of those that it drew on
    fallback: str = ""  # why DeepTutor did not teach it
