"""Reads MRBench as its authors publish it: one JSON list of conversations, each with several tutors' replies."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from yat.errors import YatError
from yat.evals.input_files import JudgeLabels, LabelledReply, Row, Turn, read_rows
from yat.home.edited_files import AnyCase, read_text, validate

_SPEAKER = re.compile(r"(?m)^[^\S\n]*(Tutor|Student):")
_NO_SOLUTION = "Not Available"


class _Annotation(BaseModel):
    guidance: Annotated[Literal["yes", "to some extent", "no"], AnyCase] = Field(alias="Providing_Guidance")
    reveals: Annotated[str, AnyCase] = Field(alias="Revealing_of_the_Answer", pattern="^(yes|no)")


class _Response(BaseModel):
    response: str
    annotation: _Annotation


class _Conversation(Row):
    conversation_history: str
    solution: str = Field(alias="Ground_Truth_Solution")
    anno_llm_responses: dict[str, _Response]


def read_replies(path: Path) -> list[LabelledReply]:
    """From MRBench's own file, or from JSON Lines."""
    text = read_text(path)
    if not text.lstrip().startswith("["):
        return read_rows(path, LabelledReply)
    try:
        items = json.loads(text)
    except json.JSONDecodeError as error:
        raise YatError(f"{path}, line {error.lineno} is not valid JSON ({error.msg}). Download it again.") from None
    except (RecursionError, ValueError):
        raise YatError(f"{path} has a value that is too long, or nested too deeply.") from None
    if not items or not all(isinstance(item, dict) and "anno_llm_responses" in item for item in items):
        raise YatError(f"{path} is a JSON list, but not MRBench V1 or V2. Put one whole object on each line.")
    conversations = (
        validate(_Conversation, item | {"id": n}, f"{path}, conversation {n + 1}") for n, item in enumerate(items)
    )
    return [row for conversation in conversations for row in _rows(conversation)]


def _rows(conversation: _Conversation) -> Iterator[LabelledReply]:
    _, *parts = _SPEAKER.split(conversation.conversation_history.replace("\xa0", " "))
    history = tuple(
        Turn(role="tutor" if speaker == "Tutor" else "learner", text=words.strip())
        for speaker, words in zip(parts[::2], parts[1::2], strict=True)
    )
    solution = conversation.solution.strip().removeprefix(_NO_SOLUTION)
    for tutor, given in conversation.anno_llm_responses.items():
        marks = given.annotation
        yield LabelledReply(
            id=f"{conversation.id}-{tutor}",
            history=history,
            key=solution.rpartition("\n")[2].strip(),  # a solution ends with its answer, on a line of its own
            solution=solution,
            reply=given.response,
            labels=JudgeLabels(guidance=marks.guidance, reveals_any_answer=marks.reveals.startswith("yes")),
            labelled_by="MRBench's annotators",
        )
