"""Reads the files that a learner types, with errors that name the file, the key and the cause."""

import tomllib
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from yat.errors import YatError


def _fold(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_fold)
Words = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) in (int, float) else value)]


class UnknownKey(ValueError):
    def __init__(self, key: object, known: Collection[str]) -> None:
        self.key = key
        self.meant = next(iter(get_close_matches(str(key).lower(), known, n=1)), None)
        fix = f"Did you mean `{self.meant}`?" if self.meant else f"The keys here are: {', '.join(known)}."
        super().__init__(f"unknown key `{key}`. {fix}")


class Typed(BaseModel):
    """A table in a hand-typed file. A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                raise UnknownKey(key, cls.model_fields)
        return table


Shape = TypeVar("Shape", bound=Typed)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise YatError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise YatError(f'{path} is not valid TOML: {error}. Fix that line; text goes in "straight quotes".') from None


def validate(shape: type[Shape], table: dict[str, Any], origin: object) -> Shape:
    try:
        return shape.model_validate(table)
    except ValidationError as error:
        raise YatError(f"{origin}: " + " ".join(map(explain, error.errors()))) from None


def explain(error: ErrorDetails) -> str:
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    if error["type"] == "missing":
        return f"`{key}` is missing. Add it."
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
        return f"in `{key}`, {cause}" if key else cause
    if error["type"].startswith("date_"):
        return f"`{key}` is {error['input']!r}, but should be a date such as 2027-03-31."
    should = (
        error["msg"].removeprefix("Input ").removeprefix("String ").replace("a valid tuple", "a list in [brackets]")
    )
    return f"`{key}` is {error['input']!r}, but {should}."
