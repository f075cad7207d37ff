"""Finds in a lesson's trace the source text behind a reply. Without it, a true citation would look made up."""

import re
from collections.abc import Iterator, Sequence

from yat.home.paths import Home
from yat.model.request import Json
from yat.records.kinds import LearnerSaid, TutorSaid
from yat.records.record import Record
from yat.study.quality.exchanges import is_rating
from yat.study.quality.traces import read_trace

_TURNS_PURPOSE = "chat"
_PASSAGE_CHARS, _ALL_CHARS = 6000, 12_000
# The engine's note keeps its instructions outside tags, and its data inside. These tags hold no source text.
_TAGGED = re.compile(r"<(?!(?:engine|question|key|hint)\b)([\w-]+)[^<>]*>(.*?)</\1>", re.DOTALL)


def passages_seen(home: Home, reply: Record, lesson: Sequence[Record]) -> list[str] | None:
    """The latest that the model was given, oldest first. None if its request was not traced, or has been erased."""
    messages = _request_behind(home, reply, lesson)
    if messages is None:
        return None
    talk = [record.data.text for record in lesson if isinstance(record.data, LearnerSaid | TutorSaid)]
    ratings = list(filter(is_rating, talk))
    known = {line.strip() for text in talk for line in text.splitlines()}  # the judge has the talk as its history
    passages, room = list[str](), _ALL_CHARS
    for text in reversed(list(_data_in(messages))):
        lines = [line for line in text.splitlines() if line.strip() not in known | {"", "-"}]
        lines = [line for line in lines if not line.endswith(tuple(ratings))]
        known |= {line.strip() for line in lines}
        if passage := "\n".join(lines)[: min(_PASSAGE_CHARS, room)]:
            passages.insert(0, passage)
            room -= len(passage)
    return passages


def _request_behind(home: Home, reply: Record, lesson: Sequence[Record]) -> list[Json] | None:
    path = home.traces / str(reply.env) / f"{reply.lesson}.jsonl"
    said = next((r.id for r in lesson if r.id in reply.cites and isinstance(r.data, LearnerSaid)), None)
    turns = (turn for turn in read_trace(path) if turn.said == said) if path.is_file() else ()
    calls = [call for turn in turns for call in turn.calls if call.purpose == _TURNS_PURPOSE]
    return calls[-1].messages if calls else None


def _data_in(messages: list[Json]) -> Iterator[str]:
    for block in (block for message in messages if message["role"] == "user" for block in message["content"]):
        if block["type"] == "text":
            yield from (text for _, text in _TAGGED.findall(block["text"]))
        elif block["type"] == "tool_result" and not block.get("is_error"):
            result = block["content"]
            yield result if isinstance(result, str) else "\n".join(part.get("text", "") for part in result)
