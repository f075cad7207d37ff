"""The base classes of every kind of record."""

from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

Actor = Literal["learner", "tutor", "engine", "flow"]

RULES, LEARNER, MODEL = "rules", "learner", "model:"  # graders; a model's name follows the colon


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Data(Frozen):
    kind: ClassVar[str]
    actor: ClassVar[Actor] = "engine"
