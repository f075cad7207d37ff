"""Puts the examples in a skill through the real loaders. A fence names its shape, as in ```toml env.toml."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from markdown_it.token import Token

from yat.errors import YatError
from yat.home.env.env_file import EnvSpec
from yat.home.env.project_plan import ProjectPlan
from yat.lint.maps import check_map
from yat.lint.problems import Problem, Text
from yat.lint.schema import check_schema
from yat.lint.tables import Table, check_toml, parse
from yat.records.record import parse_record
from yat.rules.memory import notebook_pages

_DATA_LANGUAGES = ("toml", "json", "jsonl")


def check_example(text: Text, fence: Token) -> Iterator[Problem]:
    assert fence.map
    line = fence.map[0] + 1
    language, shape, *_ = *fence.info.split(), "", ""
    if shape in _SHAPES:
        yield from _SHAPES[shape](Text(text.file, fence.content, text.first_line + line))
    elif shape:
        yield text.problem(line, f"`{shape}` is no file shape. The shapes are: {', '.join(_SHAPES)}.")
    elif language in _DATA_LANGUAGES:
        yield text.problem(line, f"this example is not checked. Name its shape: {', '.join(_SHAPES)}.", "warning")


def _toml(check: Callable[[Table], Iterator[Problem]], text: Text) -> Iterator[Problem]:
    table = parse(text)
    yield from [table] if isinstance(table, Problem) else check(table)


def _records(text: Text) -> Iterator[Problem]:
    seen = set()
    for number, line in enumerate(text.content.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            record = parse_record(line)
        except YatError as error:
            yield text.problem(number, f"this is not a valid record: {error}.")
            seen |= set(re.findall(r'"id": ?"(.*?)"', line))  # so that those which cite it are not blamed too
            continue
        for cited in record.cites:
            if cited not in seen:
                yield text.problem(number, f"this record cites {cited!r}, which is on no line above it.")
        seen.add(record.id)


def _notebook_page(text: Text) -> Iterator[Problem]:
    if not notebook_pages.point_of(text.content):
        yield text.problem(1, "this page names no `point` in its front matter.")
    for heading in re.finditer(r"^## .*", text.content, re.MULTILINE):
        if notebook_pages.bodies(heading[0]):
            message = "this heading opens no version. Write it as: ## 2027-03-01 · gate"
            yield text.problem(text.line_at(heading.start()), message)


_SHAPES: dict[str, Callable[[Text], Iterable[Problem]]] = {
    "env.toml": partial(check_toml, shape=EnvSpec),
    "plan.toml": partial(check_toml, shape=ProjectPlan),
    "map.toml": partial(_toml, check_map),
    "schema.toml": partial(_toml, check_schema),
    "records": _records,
    "notebook-page": _notebook_page,
}
