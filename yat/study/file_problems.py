"""Finds mistakes in a home's hand-typed files that loading an env does not notice, such as a misnamed file."""

from collections.abc import Callable, Collection, Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path

from yat.errors import YatError, describe
from yat.home.env.env_file import Env
from yat.home.env.point_map import load_map
from yat.home.env.project_plan import load_plan, plan_file
from yat.home.paths import Home

IN_AN_ENV = ("env.toml", "tutor.md", "map.toml", "plan.toml", "meetings", "drive", "notebook")
_NEARLY = 0.85  # "plans.toml" is that close to "plan.toml", and "plan.toml.bak" is not


def typed_problems(home: Home, envs: Iterable[Env]) -> list[str]:
    found = [f"{path}: {fault}" for path, fault in misnamed(home.root, [home.config.name])]
    readers: list[Callable[[Env], object]] = [load_map, Env.tutor_notes, _check_evidence, _check_plan]
    for env in envs:
        found += [f"{path}: {fault}" for path, fault in misnamed(env.folder, IN_AN_ENV)]
        for read in readers:
            try:
                read(env)
            except (YatError, OSError) as error:
                found.append(describe(error))
    return found


def misnamed(folder: Path, known: Collection[str]) -> Iterator[tuple[Path, str]]:
    """Files that were meant to be read and never are. Notepad, for one, adds .txt to a name and hides it."""
    absent = [name for name in known if not (folder / name).exists()]
    for path in sorted(folder.glob("[!.]*[!~]")):
        name = path.name.lower()
        if name.endswith(".txt") and "." in (meant := name.removesuffix(".txt")) and meant in known:
            yield path, f"yat does not read this. Rename it to {meant}."
        elif path.name not in known and (near := get_close_matches(name, absent, n=1, cutoff=_NEARLY)):
            yield path, f"yat does not read this. Did you mean {near[0]}?"


def no_connector(name: str) -> str | None:
    from yat.connectors.catalogue import CONNECTORS

    if CONNECTORS.find(name):
        return None
    known = [connector.name for connector in CONNECTORS]
    near = get_close_matches(name.lower(), known, n=1)
    fix = f"Did you mean `{near[0]}`?" if near else f"There are: {', '.join(known)}."
    return " ".join([f"`{name}` is no connector. {fix}", *CONNECTORS.problems])


def _check_evidence(env: Env) -> None:
    for name in env.spec.project.evidence:
        if fault := no_connector(name):
            raise YatError(f"{env.folder / 'env.toml'}: in `project.evidence`, {fault}")


def _check_plan(env: Env) -> None:
    for planned in load_plan(env).in_order():
        if planned.task.evidence and (fault := no_connector(planned.task.evidence)):
            raise YatError(f"{plan_file(env)}: in the `evidence` of sub-task {planned.number}, {fault}")
