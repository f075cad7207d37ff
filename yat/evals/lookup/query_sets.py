"""Finds and reads the query sets in a folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, StrictStr

from yat.errors import YatError
from yat.evals.input_files import Row, read_rows
from yat.extract.readers import is_supported
from yat.warehouse.library import MAX_QUERY_CHARS

SUFFIX = ".queries.jsonl"
LAYOUT = f'NAME{SUFFIX}, with rows such as {{"query": "hash table", "relevant": ["p14"]}}, and its source NAME.txt'


def _place(text: str) -> str:
    if text[:1] not in ("p", "s") or not text[1:].isdecimal():
        raise ValueError("must name a page or a section, such as p14 or s2")
    return f"{text[0]}{int(text[1:])}"


class LabelledQuery(Row):
    id: StrictStr | int = ""
    query: StrictStr = Field(min_length=1, max_length=MAX_QUERY_CHARS)
    relevant: tuple[Annotated[StrictStr, AfterValidator(_place)], ...] = Field(min_length=1)


@dataclass(frozen=True)
class QuerySet:
    name: str
    source: Path
    rows: list[LabelledQuery]


def read_sets(folder: Path) -> list[QuerySet]:
    """All of them first, so that a bad row is reported before any source is indexed."""
    if not folder.is_dir():
        raise YatError(f"{folder} is not a folder. Name one that holds {LAYOUT}.")
    files = sorted(folder.glob(f"?*{SUFFIX}"))
    if not files:
        raise YatError(f"{folder} has no query set. Name a folder that holds {LAYOUT}.")
    return [
        QuerySet(file.name.removesuffix(SUFFIX), _source_of(file), read_rows(file, LabelledQuery)) for file in files
    ]


def _source_of(queries: Path) -> Path:
    name, media = queries.name.removesuffix(SUFFIX), queries.parent.resolve().parent / "media"
    for path in [queries.with_name(f"{name}.txt"), *sorted(queries.parent.glob("*")), *sorted(media.glob("*"))]:
        if path.stem == name and path.is_file() and is_supported(path):
            return path
    raise YatError(f"{queries} has no source. Put {name}.txt or {name}.pdf beside it, or in {media}.")
