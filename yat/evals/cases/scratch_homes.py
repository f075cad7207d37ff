"""Makes a fresh home for each golden case, with the case's env and nothing else."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit

from yat.home.harness.eval_cases import Case, fixtures
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.study.drafting.sources import add_sources

_FIRST_LESSON = datetime(2027, 3, 1, 9, tzinfo=UTC)  # a Monday


def clock_after(days: int) -> Clock:
    return Clock(_FIRST_LESSON + timedelta(days), UTC)


def env_name(case: Case) -> str:
    return case.env or "env"


class ScratchHomes:
    """Indexing takes longer than a case does, so each set of sources is indexed once and then copied."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._indexed: dict[tuple[object, ...], Home] = {}
        self._lock = threading.Lock()

    @contextmanager
    def home_for(self, case: Case) -> Iterator[Home]:
        with TemporaryDirectory(dir=self._folder) as folder:
            shutil.copytree(self._with_sources(case).root, folder, dirs_exist_ok=True)
            home = Home(Path(folder))
            env = home.envs / env_name(case)
            _write(env, {name: text for name, text in case.files.items() if name not in case.sources()})
            _write(env, {"env.toml": tomlkit.dumps(case.env_table())})
            yield home

    def _with_sources(self, case: Case) -> Home:
        key = (case.env, *sorted(case.sources().items()))
        with self._lock:
            if key not in self._indexed:
                home = Home(self._folder / f"indexed-{len(self._indexed)}")
                shutil.rmtree(home.root, ignore_errors=True)  # left by sources that could not be read
                _index(case, home)
                self._indexed[key] = home
            return self._indexed[key]


def _index(case: Case, home: Home) -> None:
    env = home.envs / env_name(case)
    env.mkdir(parents=True)
    if case.env:
        fixture = fixtures() / case.env
        for path in filter(Path.is_file, fixture.rglob("*")):  # file by file, since an install may be read-only
            (copy := env / path.relative_to(fixture)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    _write(env, case.sources())
    sources = sorted(env.glob("media/*"))
    add_sources(home, clock_after(0), env.name, sources).or_raise()


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
