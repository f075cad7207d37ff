"""Checks a TOML or YAML table against its loader's model, and reports every problem where the loader stops at one."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from yat.home.edited_files import Typed, UnknownKey, Unreadable, as_words, explain, parse_toml
from yat.lint.line_numbers import Key, line_of, toml_lines
from yat.lint.problems import Problem, Severity, Text, read


@dataclass(frozen=True)
class Table:
    text: Text
    values: dict[str, Any]
    lines: dict[Key, int]

    def problem(self, key: Key, message: str, severity: Severity = "error") -> Problem:
        return self.text.problem(line_of(self.lines, key), message, severity)

    def at(self, *key: str | int) -> Any:
        """None where the file has nothing, so that a broken table can still be checked for more."""
        try:
            return reduce(getitem, key, self.values)  # type: ignore[arg-type]
        except (LookupError, TypeError):
            return None

    def word(self, *key: str | int) -> str:
        value = as_words(self.at(*key))
        return value.strip() if isinstance(value, str) else ""

    def children(self, *key: str | int) -> list[Key]:
        value = self.at(*key)
        names = range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
        return [(*key, name) for name in names]

    def words(self, *key: str | int) -> list[tuple[Key, str]]:
        """The items of a list that are text."""
        return [(item, self.word(*item)) for item in self.children(*key) if isinstance(as_words(self.at(*item)), str)]


def parse(text: Text) -> Table | Problem:
    try:
        return Table(text, parse_toml(text.content, text.file), toml_lines(text.content))
    except Unreadable as error:
        return text.problem(error.line, error.cause)


def read_table(path: Path) -> Table | Problem:
    text = read(path)
    return parse(text) if isinstance(text, Text) else text


def misfits(table: Table, shape: type[Typed]) -> Iterator[tuple[Key, Problem]]:
    """Each problem with the table's shape. An unknown key hides the rest, so it is removed for another try."""
    rest = Table(table.text, deepcopy(table.values), table.lines)
    misspelt: set[Key] = set()
    while True:
        try:
            shape.model_validate(rest.values)
            return
        except ValidationError as error:
            errors = error.errors()
        unknown = [(e, cause) for e in errors if isinstance(cause := e.get("ctx", {}).get("error"), UnknownKey)]
        for found, cause in unknown:
            rest.at(*found["loc"]).pop(cause.key, None)
            misspelt.add((*found["loc"], cause.meant or ""))
            key = (*found["loc"], str(cause.key))
            yield key, table.problem(key, explain(found))
        if not unknown:
            break
    inside = {found["loc"][:-1] for found in errors}
    for found in errors:
        key = found["loc"]
        is_a_repeat = key in {"missing": misspelt, "too_short": inside}.get(found["type"], ())
        if not is_a_repeat:
            yield key, table.problem(key, explain(found))


def check_shape(table: Table, shape: type[Typed]) -> list[Problem]:
    return [problem for _, problem in misfits(table, shape)]


def check_toml(text: Text, shape: type[Typed]) -> list[Problem]:
    table = parse(text)
    return [table] if isinstance(table, Problem) else check_shape(table, shape)
