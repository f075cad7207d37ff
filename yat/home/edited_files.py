"""Reads the files that a learner types, with errors that name the file, the key and the cause."""

import codecs
import re
from collections.abc import Collection
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

import tomli
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from yat.errors import YatError
from yat.home.paths import replacing
from yat.text.patterns import regex

_POSITION = regex(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_MAX_DEPTH = 20
_KEY = regex(r"\s*([\w.-]+)\s*=")
_BACKSLASH = "Put text that has a backslash in 'single quotes'."
# By what stands where the parser stopped.
_FIXES = {
    r"[^\S \t\n]": "That is a no-break space, or the like. Type a plain one.",
    r"[“”‘’„«]": 'Text goes in "straight quotes".',
    r"(?i:true|false|yes|no)\s*(?:$|[#,}])": "Write true or false, in lower case.",
    r"[-/.]\d\d?[-/.]\d|\d{4}-\d": "Write a date that exists, as in 2027-03-31.",
    r",\d": "Write a number as in 1500.5, with no comma.",
    r":": "Write key = value.",
}


class Unreadable(YatError):
    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{path}, line {line}: {cause}")
        self.line, self.cause = line, cause


def _fold(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def as_words(value: object) -> object:
    """A number or a date that was meant as text, and left bare."""
    return str(value) if type(value) in (int, float, date) else value


def _unescaped(text: str) -> str:
    if re.search(r"[\t\n\r\f\b]", text):  # in double quotes, TOML reads the \t of C:\temp as a tab
        raise ValueError(f"{text!r} holds a control character. {_BACKSLASH}")
    return text


AnyCase = BeforeValidator(_fold)
Words = Annotated[str, BeforeValidator(as_words)]
Place = Annotated[str, AfterValidator(_unescaped)]  # a path or an address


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
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        is_utf_16 = error.object.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        raise _not_utf_8(path, error.object.count(b"\n", 0, error.start) + 1, is_utf_16=is_utf_16) from None
    if "\0" in text[:2]:  # with no byte-order mark, UTF-16 in Latin letters passes for UTF-8
        raise _not_utf_8(path, 1, is_utf_16=True)
    return text


def _not_utf_8(path: Path, line: int, *, is_utf_16: bool) -> Unreadable:
    what = " but UTF-16, which Notepad also calls Unicode" * is_utf_16
    return Unreadable(path, line, f"this is not UTF-8 text{what}. Save the file as UTF-8.")


def line_ending(content: bytes) -> str:
    return "\r\n" if content.partition(b"\n")[0].endswith(b"\r") else "\n"


def as_saved(path: Path, text: str) -> bytes:
    """New text for a file, with the byte-order mark and the line ending that the learner's editor gave it."""
    before = path.read_bytes() if path.exists() else b""
    return codecs.BOM_UTF8 * before.startswith(codecs.BOM_UTF8) + text.replace("\n", line_ending(before)).encode()


def write_text(path: Path, text: str) -> None:
    """Writes a learner's file atomically, and through any link, since people keep such files with their dotfiles."""
    with replacing(path.resolve()) as scratch:
        scratch.write_bytes(as_saved(path, text))
        if path.exists():
            scratch.chmod(path.stat().st_mode)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        table = tomli.loads(text)  # the standard library's, but compiled: a long map is read in a third of the time
    except tomli.TOMLDecodeError as error:
        raise _invalid_toml(text, path, str(error)) from None
    except (RecursionError, ValueError):
        table = None
    if table is None or _is_too_deep(table):
        raise Unreadable(path, 1, "this is not valid TOML: a value is too long, or nested too deeply.")
    return table


def _is_too_deep(table: dict[str, Any]) -> bool:
    """A dotted key nests without limit, and whatever then copies or prints the table would overflow the stack."""
    level: list[Any] = [table]
    for _ in range(_MAX_DEPTH):
        inside = (item for holder in level for item in (holder.values() if isinstance(holder, dict) else holder))
        level = [item for item in inside if isinstance(item, dict | list)]
    return bool(level)


def _invalid_toml(text: str, path: Path, error: str) -> Unreadable:
    """It names the key and never shows the value, which may be a secret."""
    at, cause = _POSITION.search(error), _POSITION.sub("", error)
    number = int(at[1]) if at and at[1] else text.rstrip().count("\n") + 1
    line = text.split("\n")[number - 1]
    rest = line[int(at[2]) - 1 :] if at and at[2] else ""
    if "overwrite" in cause or "twice" in cause:
        fix = "It is given twice. Keep one."
    elif "hex" in cause or "Unescaped" in cause or "Escaped" in cause:
        fix = _BACKSLASH
    else:
        fixes = (fix for pattern, fix in _FIXES.items() if re.match(pattern, rest))
        fix = next(fixes, 'Text goes in "straight quotes", and a list in [brackets] with commas.')
    key = _KEY.match(line)
    return Unreadable(path, number, f"{f'`{key[1]}`' if key else 'this'} is not valid TOML ({cause}). {fix}")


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
        cause = str(fault := error["ctx"]["error"])
        if isinstance(fault, UnknownKey) and not fault.meant and len(error["loc"]) == 1:
            cause += f" If it is meant for the whole file, move its line above [{key}] and any other [table]."
        return f"in `{key}`, {cause}" if key else cause
    if error["type"].startswith("date_"):
        return f"`{key}` is {error['input']!r}, but should be a date such as 2027-03-31."
    should = (
        error["msg"].removeprefix("Input ").removeprefix("String ").replace("a valid tuple", "a list in [brackets]")
    )
    return f"`{key}` is {error['input']!r}, but {should}."
