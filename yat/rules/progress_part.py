"""The base of each topic's part of a learner's progress."""

from pydantic import BaseModel, ConfigDict


class ProgressPart(BaseModel):
    """State that a fold changes in place. What its containers hold is frozen, and is replaced when it changes."""

    model_config = ConfigDict(defer_build=True)
    __setattr__ = object.__setattr__  # pydantic's own checks nothing here, and slows a replay
