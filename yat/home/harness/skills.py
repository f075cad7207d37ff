"""Loads the skills in harness/skills/. Each is a SKILL.md with a manifest, and the references beside it."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import Field

from yat.errors import YatError
from yat.home.edited_files import Typed, read_text, validate
from yat.home.harness.prompts import harness_layers
from yat.text.patterns import regex

MAX_FILE_BYTES = 8000  # whatever is loaded stays in the conversation for the rest of the lesson
MAX_DESCRIPTION_CHARS = 120  # every request carries every description

_FRONT_MATTER = regex(r"\A---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)
_DESCRIPTION = regex(r"""^description:[ \t]*(["']?)(.*?)\1[ \t]*$""", re.MULTILINE)
# Claude Code reads the file itself. This section would send the model of yat's own chat after scripts that it lacks.
_FOR_CLAUDE_CODE = regex(r"^## In Claude Code[ \t]*\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)


class Api(Typed):
    chat: tuple[str, ...] = ()  # as in "/quiz"
    cli: tuple[str, ...] = ()  # as in "yat practice quiz"
    tools: tuple[str, ...] = ()


class Manifest(Typed):
    name: str = Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=64)
    description: str = Field(min_length=1, max_length=MAX_DESCRIPTION_CHARS)
    api: Api
    requires: tuple[str, ...]  # paths in the harness, as in "skills/mastery"


class BadManifest(YatError):
    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{path}:{line}: {cause}")
        self.line, self.cause = line, cause


@dataclass(frozen=True)
class Skill:
    manifest: Manifest
    body: str


def descriptions() -> dict[str, str]:
    """Each skill's description, by name. PyYAML is too slow to import here; `yat lint` checks that it would agree."""
    texts = {name: path.read_text("utf-8-sig", errors="replace") for name, path in skill_files().items()}
    return {name: line[:MAX_DESCRIPTION_CHARS] for name, text in texts.items() if (line := description_in(text))}


def description_in(text: str) -> str:
    front = _FRONT_MATTER.match(text)
    found = _DESCRIPTION.search(front[1]) if front else None
    return found[2] if found else ""


def split_manifest(text: str, path: Path) -> tuple[dict[str, Any], str, str]:
    """The front matter as a table and as it is written, and the text below it."""
    import yaml

    front = _FRONT_MATTER.match(text)
    if not front:
        raise BadManifest(path, 1, "there is no front matter. Begin the file with YAML between two lines of ---.")
    written = "\n".join(line.rstrip() for line in front[1].split("\n"))  # YAML refuses a tab at the end of a line
    try:
        table = yaml.safe_load(written)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 2 if error.problem_mark else 1
        raise BadManifest(path, line, f"the front matter is not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:  # a control character, or a date that does not exist
        raise BadManifest(path, 1, f"the front matter is not valid YAML: {str(error).splitlines()[0]}.") from None
    if not isinstance(table, dict):
        raise BadManifest(path, 2, "the front matter should be keys and values, as in `name: grill`.")
    return table, written, text[front.end() :]


def load_skill(name: str) -> Skill:
    path = _find(name)
    table, _, body = split_manifest(_read(path), path)
    return Skill(validate(Manifest, table, path), _FOR_CLAUDE_CODE.sub("", body).strip())


def load_reference(name: str, reference: str) -> str:
    """The name is looked up in a listing and never joined to a path, so it cannot lead anywhere else."""
    files = reference_files(_find(name).parent)
    path = files.get(f"references/{reference.removeprefix('references/')}")
    if not path:
        raise YatError(f"That skill has no such reference. It has: {', '.join(files) or 'none'}.")
    return _read(path).strip()


def reference_files(skill: Path) -> dict[str, Path]:
    """The skill's reference pages, by the name that its SKILL.md links to."""
    paths = sorted(skill.glob("references/*.md"))
    return {f"references/{path.name}": path for path in paths if is_file_in(path, skill.parent)}


def is_file_in(path: Path, folder: Path) -> bool:
    """False for a link that leads out of the folder: what a skill holds is sent to a model."""
    return path.is_file() and path.resolve().is_relative_to(folder.resolve())


def skill_files() -> dict[str, Path]:
    """Each SKILL.md, by the skill's name. A skill comes whole from one harness, with its references."""
    folders = [layer / "skills" for layer in harness_layers()]
    paths = (path for folder in folders for path in folder.glob("[!.]*/SKILL.md") if is_file_in(path, folder))
    return dict(sorted({path.parent.name: path for path in paths}.items()))


def _find(name: str) -> Path:
    files = skill_files()
    if name.lower() not in files:
        near = get_close_matches(name.lower(), files, n=1)
        known = f"Did you mean {near[0]}?" if near else f"The skills are: {', '.join(files)}."
        raise YatError(f"There is no skill named {name[:64]!r}. {known}")
    return files[name.lower()]


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise YatError(f"{path.name} is over the limit of {MAX_FILE_BYTES:,} bytes. `yat lint` names such files.")
    return read_text(path)
