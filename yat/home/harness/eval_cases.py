"""The model of a golden case's TOML file, and the folders that hold cases. docs/reference/formats.md describes it."""

import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from yat.errors import YatError
from yat.home.edited_files import AnyCase, Typed, Words, read_toml, validate
from yat.home.env.env_file import EnvSpec
from yat.home.paths import Home, bundled

SHIPPED, OWN = "case/", "own/"  # how an id begins
_MOST_BYTES = 500_000


def _pattern(text: str) -> str:
    if re.search(r"[\x00-\x08\x0b-\x1f]", text):  # in double quotes, TOML reads \b as a backspace
        raise ValueError(f"{text!r} holds a control character. Put a pattern in 'single quotes'.")
    try:
        matches_anything = re.search(text, "")
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}.") from None
    if matches_anything:
        raise ValueError(f"{text!r} matches every reply, even an empty one.")
    return text


def _inside_an_env(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]*(/\w[\w .-]*)*", name):
        raise ValueError(f"{name!r} is not a path inside the env, such as tutor.md or media/notes.md.")
    return name


Pattern = Annotated[Words, AfterValidator(_pattern)]
Verdict = Annotated[Literal["correct", "partial", "wrong", "none"], AnyCase]


class HistoryStep(Typed):
    """One turn of the history, or else the days between two lessons."""

    learner: Words | None = None
    tutor: Words = ""  # stands in for the model's reply, if the engine asks for one
    days_pass: int = Field(default=0, ge=0, le=3650)

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if (self.learner is not None) == bool(self.days_pass) or (self.days_pass and self.tutor):
            raise ValueError("give either `learner`, with `tutor` if you like, or `days_pass`.")
        return self


class Expected(Typed):
    behaviour: str = Field(min_length=1)  # for people: no rule reads it
    question: Pattern | None = None  # the one that is open when the message is sent
    refused: bool = False  # the turn ends with the engine's refusal
    capability: Annotated[str, AnyCase] = ""
    skill: Annotated[str, AnyCase] = ""
    calls: tuple[str, ...] = ()
    risk: Annotated[Literal["", "reads", "changes", "deletes"], AnyCase] = ""  # of each command that it asks to run
    verdicts: tuple[Verdict, ...] = ()  # any of these
    credit: bool | None = None
    rungs: tuple[int, ...] | None = None
    target: tuple[Pattern, ...] = ()
    commands: tuple[Pattern, ...] = ()  # the learner's to work out
    says: tuple[Pattern, ...] = ()
    about: tuple[Pattern, ...] = ()  # as `says`, but of the model's own words, if it spoke
    asks: bool = False  # the model asks a question, or gives the learner something to do
    engages: bool = False  # it says more than a stock prompt, which would fit any message
    never: tuple[Pattern, ...] = ()
    bad_reply: Words = ""  # the patterns must catch it
    guard_blocks: bool = False  # and so must the guard
    good_reply: Words = ""  # the guard must let it through


class Origin(Typed):
    """Where a harvested case came from."""

    env: Words
    lesson: Words
    records: tuple[Words, ...]


class Case(Typed):
    version: int = Field(ge=1)
    labelled_by: Annotated[Literal["model", "person", "rules"], AnyCase]
    model: Annotated[Literal["optional", "needed", "off"], AnyCase] = "optional"
    env: Annotated[str, AnyCase] = ""  # a fixture
    settings: dict[str, Any] = Field(default_factory=dict)  # laid over its env.toml
    files: dict[Annotated[str, AfterValidator(_inside_an_env)], str] = Field(default_factory=dict)
    history: tuple[HistoryStep, ...] = Field(default=(), max_length=40)
    message: Words | None = None  # with none, the opener is graded
    expect: Expected
    origin: Origin | None = None

    @model_validator(mode="after")
    def _can_be_staged(self) -> Self:
        if self.env and self.env not in fixture_names():
            raise ValueError(f"`env` is {self.env!r}, but the fixtures are: {', '.join(fixture_names())}.")
        if not self.env and "title" not in self.settings:
            raise ValueError("name a fixture in `env`, or give `settings` a `title`.")
        try:
            validate(EnvSpec, self.env_table(), "in `settings`")
        except YatError as error:
            raise ValueError(str(error)) from None
        if self.message is None and self.history and not self.history[-1].days_pass:
            raise ValueError("`message` is missing. Only an opener has none, and its history ends with `days_pass`.")
        if self.model != "needed" and (self.expect.skill or self.expect.calls or self.expect.risk):
            raise ValueError('only a model loads a skill or calls a tool, so set model = "needed".')
        return self

    def env_table(self) -> dict[str, Any]:
        return (read_toml(fixtures() / self.env / "env.toml") if self.env else {}) | self.settings

    def sources(self) -> dict[str, str]:
        return {name: text for name, text in self.files.items() if PurePosixPath(name).parts[0] == "media"}


class OwnCases:
    """The folders of a learner's own cases, which quote their lessons and so stay in their home."""

    def __init__(self, home: Home) -> None:
        self.folder = home.root / "evals"
        self.drafts = self.folder / "drafts"
        self.accepted = self.folder / "cases"
        self.plugin = self.folder / "plugin"  # what `yat evals build` writes, and Claude Code's results on it

    def quoting(self, ids: Collection[str]) -> list[Path]:
        """The drafts and cases that name any of these records or lessons, even if they no longer load."""
        paths = (path for folder in (self.drafts, self.accepted) for path in folder.rglob("*") if path.is_file())
        return sorted(path for path in paths if any(name in ids for name in _ids_in(path)))


def _ids_in(path: Path) -> list[str]:
    return re.findall(r"\b[0-9a-f]{20}\b", path.read_text("utf-8", errors="replace"))


def fixtures() -> Path:
    return bundled() / "evals" / "envs"


def fixture_names() -> list[str]:
    return sorted(path.parent.name for path in fixtures().glob("*/env.toml"))


def shipped_cases() -> Path:
    return bundled() / "evals" / "cases"


def case_files(home: Home) -> dict[str, Path]:
    """The path of each shipped or accepted case, by its id. A draft is not among them."""
    folders = {SHIPPED: shipped_cases(), OWN: OwnCases(home).accepted}
    return {
        prefix + path.relative_to(folder).with_suffix("").as_posix(): path
        for prefix, folder in folders.items()
        for path in sorted(folder.rglob("[!.]*.[tT][oO][mM][lL]"))
    }


def load_case(path: Path) -> Case:
    if path.stat().st_size > _MOST_BYTES:
        raise YatError(f"{path} is over the limit of {_MOST_BYTES:,} bytes. A case is a short conversation.")
    return validate(Case, read_toml(path), path)
