"""Checks the envs of a home, and those that ship with yat."""

import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from yat.errors import YatError
from yat.home.edited_files import Typed
from yat.home.env.env_file import Env, EnvSpec, env_names, load_env
from yat.home.env.project_plan import ProjectPlan
from yat.home.paths import Home
from yat.home.settings import Settings
from yat.lint import maps
from yat.lint.problems import Problem, read
from yat.lint.tables import Table, check_shape, read_table
from yat.sources.env_library import open_library
from yat.study.drafting.course import Course
from yat.study.file_problems import IN_AN_ENV, misnamed, no_connector
from yat.tutor.turn.prompt import NOTES_CHARS
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_state


def check_home(home: Home) -> Iterator[Problem]:
    yield from _check_names(home.root, [home.config.name])
    if home.config.exists():
        yield from _check_file(home.config, Settings)
    for name in env_names(home):
        found = list(_check_env(home.envs / name, home))
        yield from found
        if not any(problem.file.name == "env.toml" for problem in found):
            try:
                load_env(home, name)  # it has rules for the folder too
            except YatError as error:
                yield Problem(home.envs / name / "env.toml", 1, "error", str(error))


def check_shipped(envs: Path) -> Iterator[Problem]:
    """Checks the shipped envs, each in a scratch home so that its sources are read as a lesson would read them."""
    for folder in sorted(path for path in envs.glob("[!.]*") if path.is_dir()):
        with TemporaryDirectory() as scratch:
            home = Home(Path(scratch))
            if (folder / "media").is_dir():
                shutil.copytree(folder / "media", home.media(folder.name), copy_function=shutil.copyfile)
            yield from _check_env(folder, home)


def _check_env(folder: Path, home: Home) -> Iterator[Problem]:
    yield from _check_file(folder / "env.toml", EnvSpec)
    yield from _check_names(folder, IN_AN_ENV)
    if (folder / "tutor.md").exists():
        notes = read(folder / "tutor.md")
        if isinstance(notes, Problem):
            yield notes
        elif (size := len(_blank_env(folder.name, folder).tutor_notes())) > NOTES_CHARS:
            yield notes.problem(1, f"a model reads only {NOTES_CHARS:,} of these {size:,} characters.", "warning")
    if (folder / "plan.toml").exists():
        yield from _check_file(folder / "plan.toml", ProjectPlan)
    if (folder / "map.toml").exists():
        table = read_table(folder / "map.toml")
        if isinstance(table, Problem):
            yield table
        else:
            yield from maps.check_map(table)
            yield from _check_against_sources(table, home, folder.name)


def _check_file(path: Path, shape: type[Typed]) -> Iterator[Problem]:
    table = read_table(path)
    if isinstance(table, Problem):
        yield table
        return
    yield from check_shape(table, shape)
    named = {key: str(key[-1]) for key in table.children("project", "evidence")}
    for task in (task for week in table.children("weeks") for task in table.children(*week, "tasks")):
        named[(*task, "evidence")] = table.word(*task, "evidence")
    yield from (table.problem(key, fault) for key, name in named.items() if name and (fault := no_connector(name)))


def _check_names(folder: Path, known: Collection[str]) -> Iterator[Problem]:
    return (Problem(path, 1, "warning", fault) for path, fault in misnamed(folder, known))


def _check_against_sources(table: Table, home: Home, name: str) -> Iterator[Problem]:
    try:
        library, failures = open_library(home, Warehouse(home.warehouse), name)
        yield from (table.problem((), failure, "warning") for failure in failures)
        removed = load_state(home, Warehouse(home.warehouse), [name]).envs[name].course.removed_stems()
        # A course loads its env's map, which may be the very thing that is broken.
        with TemporaryDirectory() as empty, library.read():
            yield from maps.check_ties(table, Course(_blank_env(name, Path(empty)), library, ()), removed)
    except YatError as error:
        yield table.problem((), f"its locations could not be checked. {error}")


def _blank_env(name: str, folder: Path) -> Env:
    return Env(name, folder, EnvSpec(title="-"))
