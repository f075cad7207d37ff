"""pyproject.toml against what the code imports, and against what the docs and the dependencies say of Python."""

import ast
import sys
import tomllib
from importlib.metadata import metadata, packages_distributions

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from yat.home.paths import bundled
from yat.warehouse.flow_runs import STAGES

PROJECT = tomllib.loads((bundled() / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]


def names_in(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def imports_in(*folders):
    for path in (path for folder in folders for path in (bundled() / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((alias.name.partition(".")[0], path.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0], path.name


def test_every_library_that_is_imported_is_declared():
    declared = names_in(PROJECT["dependencies"]).union(*(names_in(EXTRAS[name]) for name in EXTRAS.keys() - {"dev"}))
    providers = packages_distributions()
    undeclared = {
        (module, file)
        for module, file in imports_in("yat", "flows")
        if module not in sys.stdlib_module_names | {"yat"}
        and declared.isdisjoint(map(canonicalize_name, providers.get(module, [module])))
    }
    assert undeclared == {("bm25s", "baseline.py")}  # a developer's yardstick, used only if it is there
    assert "pandas" in declared  # DuckDB imports it for the checks' frames


def test_the_python_range_is_one_that_every_dependency_installs_on():
    minors = [minor for minor in range(30) if f"3.{minor}.9" in SpecifierSet(PROJECT["requires-python"])]
    for name in names_in(PROJECT["dependencies"]):
        theirs = SpecifierSet(metadata(name).get("Requires-Python", ""))
        assert all(f"3.{minor}.9" in theirs for minor in minors), name
    for file in ("README.md", "Makefile"):
        assert f"Python 3.{minors[0]} to 3.{minors[-1]}" in (bundled() / file).read_text()


def test_the_help_names_every_stage_of_a_night(learner, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    told = " ".join(learner.ok("run", "--help").out.replace("│", " ").split()).partition("nightly runs")[2]
    assert len(STAGES) == 4 and all(stage in told.partition(";")[0] for stage in STAGES)
