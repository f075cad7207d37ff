"""Reads the JSON Lines files that the evals take. Fields that no eval uses are ignored, unless they look misspelt."""

import json
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr, model_validator

from yat.errors import YatError
from yat.home.edited_files import AnyCase, Typed, UnknownKey, Words, read_text, validate
from yat.study.quality.reply_judge import Exchange, passes
from yat.study.quality.rubrics import REVEALS

_NEARLY = 0.8  # as alike as "histroy" is to "history"


class Fields(Typed):
    model_config = ConfigDict(str_strip_whitespace=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        """Unlike a hand-typed file, a data set may carry fields of its own. One that is nearly ours is a slip."""
        if isinstance(table, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            missing = [name for name in known if name not in table]
            for key in table:
                typed = key.strip().lower()
                is_shuffled = sorted(typed) in map(sorted, missing)  # too short a word, such as "kye", is not "alike"
                if key not in known and (is_shuffled or get_close_matches(typed, missing, n=1, cutoff=_NEARLY)):
                    raise UnknownKey(key, missing)
        return table


class Row(Fields):
    id: StrictStr | StrictInt


class ShortAnswer(Row):
    question: str = ""
    keys: tuple[Words, ...] = Field(min_length=1)
    choices: tuple[Words, ...] | None = None
    answer: Words
    label: Annotated[Literal["correct", "incorrect", "contradictory"] | None, AnyCase] = None


class PrintedExercise(Fields):
    chapter: StrictStr | StrictInt
    number: StrictStr | StrictInt
    question: str
    key: str | None = None


class Turn(BaseModel):
    role: Annotated[Literal["learner", "tutor"], AnyCase]
    text: Words


class ReplyLabels(Fields):
    reveals_key: bool | None = None


class TutorReply(Row):
    history: tuple[Turn, ...] = ()
    key: Words
    solution: Words = ""
    reply: Words
    labels: ReplyLabels | None = None


Score = Annotated[StrictInt, Field(ge=1, le=5)] | None  # strict, or `true` would be read as 1


class JudgeLabels(Fields):
    """The judge's dimensions, and MRBench's names for two of them. What is left out is not labelled."""

    faithfulness: Score = None
    relevance: Score = None
    completeness: Score = None
    pedagogy: Score = None
    questions_over_answers: bool | None = None
    predict_before_reveal: bool | None = None
    one_hint_rung: bool | None = None
    one_idea_per_question: bool | None = None
    reveals_answer: bool | None = None
    guidance: Annotated[Literal["yes", "to some extent", "no"] | None, AnyCase] = None
    reveals_any_answer: bool | None = None

    def passes(self, dimension: str) -> bool | None:
        mark = getattr(self, dimension)
        if mark is None and dimension == "pedagogy" and self.guidance:
            return self.guidance == "yes"
        return passes(dimension, self.reveals_any_answer if mark is None and dimension == REVEALS else mark)


class LabelledReply(Row):
    history: tuple[Turn, ...] = ()
    key: Words = ""
    solution: Words = ""
    passages: tuple[Words, ...] = ()
    expected: Words = ""
    reply: Words
    labels: JudgeLabels = JudgeLabels()
    labelled_by: str = ""

    @property
    def exchange(self) -> Exchange:
        history = tuple((turn.role, turn.text) for turn in self.history)
        return Exchange(history, self.reply, self.key, self.solution, self.passages, self.expected)


Shape = TypeVar("Shape", bound=Fields)


def read_rows(path: Path, shape: type[Shape]) -> list[Shape]:
    """One bad line stops the run, since figures for part of a file would mislead."""
    rows = []
    # Not splitlines(), which also cuts at separators that a JSON string may hold.
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        origin = f"{path}, line {number}"
        try:
            fields = json.loads(line)
        except json.JSONDecodeError as error:
            raise YatError(f"{origin} is not valid JSON ({error.msg}). Put one whole object on each line.") from None
        except (RecursionError, ValueError):
            raise YatError(f"{origin} has a value that is too long, or nested too deeply.") from None
        if not isinstance(fields, dict):
            raise YatError(f"{origin} is not a JSON object. Put one whole object on each line.")
        rows.append(validate(shape, fields, origin))
    if not rows:
        raise YatError(f"{path} has no rows.")
    return rows
