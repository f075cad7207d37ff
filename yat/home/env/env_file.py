"""Loads, lists and creates envs. Each is a folder that its env.toml describes."""

import re
import shutil
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator, model_validator

from yat.errors import YatError
from yat.home.edited_files import AnyCase, Place, Typed, Words, as_words, read_text, read_toml, validate, write_text
from yat.home.paths import Home, bundled
from yat.text.patterns import regex

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_TEMPLATE = "_template"
_NAME = regex(r"[^\W_][\w.-]{0,63}")
_RESERVED = "out"  # media/out/ holds the index files
_NO_FOLDER_ON_WINDOWS = regex(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|.*\.", re.IGNORECASE)


def weekday_named(typed: object) -> str:
    word = str(typed).strip().lower().rstrip(".")
    for day in WEEKDAYS:
        if len(word) >= 2 and day.startswith(word):
            return day
    raise ValueError(f'{typed!r} is not a weekday. Write them as in ["mon", "thursday"].')


def _date(typed: object) -> object:
    # pydantic would read a number as seconds since 1970.
    if re.fullmatch(r"[-+]?[\d.]+", text := str(typed).strip()):
        raise ValueError(f"{typed!r} should be a date such as 2027-03-31.")
    return text if isinstance(typed, str) else typed


def _listed(typed: object) -> object:
    return ",".join(map(str, typed)) if isinstance(typed, list) else typed


_Day = Annotated[date, BeforeValidator(_date)]


class Unit(Typed):
    title: Words
    done: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_title(cls, typed: Any) -> Any:
        return {"title": typed} if isinstance(as_words(typed), str) else typed


class ProjectSpec(Typed):
    enrolment: Place = ""  # a file or an address
    evidence: dict[str, Place] = Field(default_factory=dict)  # where the work is, by connector

    @field_validator("evidence", mode="before")
    @classmethod
    def _none_astray(cls, typed: Any) -> Any:
        """A line that is added at the end of env.toml lands in this table, whose keys are otherwise free."""
        for key in typed if isinstance(typed, dict) else ():
            if key in EnvSpec.model_fields or key in cls.model_fields:
                above = "[project.evidence]" if key in cls.model_fields else "the first [table]"
                raise ValueError(f"`{key}` is out of place. Move its line above {above}.")
        return typed


class KnowledgeBaseSpec(Typed):
    documents: tuple[Words, ...] = (
        *(f"epics/*/{name}.md" for name in ("epic", "architecture", "contract", "ui-design", "stories")),
        "epics/*/stories/*.md",
        ".sdlc/code-context/*/code-map.md",
    )
    no_secrets_in: tuple[Words, ...] = ()  # the learner's word that what the scan finds there is a sample


class EnvSpec(Typed):
    title: Words = Field(min_length=1)
    status: Annotated[Literal["active", "paused", "archived"], AnyCase] = "active"
    cadence: tuple[Annotated[str, BeforeValidator(weekday_named)], ...] = WEEKDAYS
    tier: int = Field(default=2, ge=0)
    sprint_ends: _Day | None = None
    mode: Annotated[Literal["socratic", "project"], AnyCase] = "socratic"
    terminal_rule: Annotated[Literal["forbidden", "plumbing", "allowed"], AnyCase] = "forbidden"
    setup_commands: tuple[str, ...] = ()  # all that `plumbing` lets the tutor run
    workdir: Place | None = None
    topic: Words = ""  # that a model teaches, if there is no source
    goal: Words | None = None
    goal_date: _Day | None = None
    goal_chapters: Annotated[Words, BeforeValidator(_listed)] = ""  # such as 3-5
    units: tuple[Unit, ...] = ()
    scheduler: Annotated[Literal["ladder", "fsrs"], AnyCase] = "ladder"
    reviews_per_day: int = Field(default=12, ge=1)
    points_per_lesson: int = Field(default=8, ge=1)
    project: ProjectSpec = Field(default_factory=ProjectSpec)
    knowledge_base: KnowledgeBaseSpec = Field(default_factory=KnowledgeBaseSpec)


@dataclass(frozen=True)
class Env:
    name: str
    folder: Path
    spec: EnvSpec

    @property
    def workdir(self) -> Path:
        """Where a command runs."""
        return self.folder / Path(self.spec.workdir or self.spec.project.evidence.get("git", ".")).expanduser()

    @property
    def no_source_yet(self) -> str:
        return f"This subject has no source yet. Add one with `yat add FILE --env {self.name}`."

    def tutor_notes(self) -> str:
        """tutor.md without its comments, which are addressed to the learner."""
        path = self.folder / "tutor.md"
        return re.sub(r"<!--.*?-->", "", read_text(path), flags=re.DOTALL).strip() if path.exists() else ""


def env_names(home: Home) -> list[str]:
    folders = [folder for folder in home.envs.glob("[!._]*") if folder.is_dir()]
    return sorted(folder.name for folder in folders)


def env_like(home: Home, name: str) -> str | None:
    """The env whose name this may be a slip for."""
    return next(iter(get_close_matches(name.lower(), env_names(home), n=1)), None)


def load_env(home: Home, name: str) -> Env:
    names = env_names(home)
    if name not in names:
        near = env_like(home, name)
        known = f"Did you mean {near}? " if near else f"Yours are: {', '.join(names)}. " if names else ""
        raise YatError(f"There is no subject named {name!r}. {known}`yat env new NAME` makes one.")
    path = home.envs / name / "env.toml"
    if name.lower() == _RESERVED:
        raise YatError(f"{path.parent}: yat keeps the name {_RESERVED!r} for itself. Rename the folder.")
    if not path.exists():
        raise YatError(f'{path} is missing. Create it with at least a line such as: title = "My topic"')
    return Env(name, path.parent, validate(EnvSpec, read_toml(path), path))


def load_envs(home: Home) -> tuple[list[Env], list[str]]:
    """The envs that load, and a message for each that does not: one typo must not cancel the others."""
    envs, problems = [], []
    for name in env_names(home):
        try:
            envs.append(load_env(home, name))
        except YatError as error:
            problems.append(str(error))
    return envs, problems


def name_for(text: str) -> str:
    """An env name made from any text, such as a book's file name."""
    name = re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", text).lower()).strip("-")[:48].strip("-")
    if _NO_FOLDER_ON_WINDOWS.fullmatch(name):
        return f"my-{name}"
    return name if name and name != _RESERVED else "my-book"


def create_env(home: Home, name: str, title: str | None = None, *, project: bool = False) -> Env:
    if not _NAME.fullmatch(name) or name.lower() == _RESERVED or _NO_FOLDER_ON_WINDOWS.fullmatch(name):
        raise YatError(f"{name!r} cannot name a subject. Use letters, digits and dashes, as in {name_for(name)!r}.")
    if name.lower() in map(str.lower, env_names(home)):
        raise YatError(f"The subject {name!r} already exists. Edit {home.envs / name / 'env.toml'} to change it.")
    with _from_shipped(home, _TEMPLATE, name) as folder:
        set_keys(folder, {"title": (title or "").strip() or name})
        if project:
            set_keys(folder, {"mode": "project"})
            for own in ("drive", "meetings"):
                (folder / own).mkdir()
    return load_env(home, name)


def set_keys(folder: Path, keys: Mapping[str, object]) -> None:
    """A key whose value is None is removed."""
    import tomlkit  # only set-up and an exam's goal write env.toml

    document = tomlkit.parse(read_text(folder / "env.toml"))
    for key, value in keys.items():
        if value is None:
            document.pop(key, None)
        else:
            document[key] = value
    write_text(folder / "env.toml", tomlkit.dumps(document))


def starter_name() -> str:
    return min(path.parent.name for path in (bundled() / "envs").glob("[!_]*/env.toml"))


def install_starter(home: Home) -> tuple[Env, list[Path]]:
    """The starter env, copied into the home if it is not there yet, and the sources that go with it."""
    shipped = bundled() / "envs" / starter_name()
    if shipped.name not in env_names(home):
        with _from_shipped(home, shipped.name, shipped.name):
            pass
    return load_env(home, shipped.name), sorted((shipped / "media").iterdir())


@contextmanager
def _from_shipped(home: Home, shipped: str, name: str) -> Iterator[Path]:
    """A copy that becomes the env only if the block finishes, so that a full disk leaves no half of one."""
    from tempfile import TemporaryDirectory  # only set-up makes an env

    home.create()
    with TemporaryDirectory(dir=home.root, prefix=".import-") as scratch:  # a run sweeps up those that a kill leaves
        folder = Path(scratch, name)
        folder.mkdir()
        for path in (bundled() / "envs" / shipped).iterdir():
            if path.is_file():
                shutil.copyfile(path, folder / path.name)
        yield folder
        home.media(name).mkdir(parents=True, exist_ok=True)
        home.envs.mkdir(exist_ok=True)
        folder.rename(home.envs / name)
