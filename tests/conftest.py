"""Every test gets its own home, a fixed clock, no real key or keyring, and no address but loopback."""

import gc
import os
import shutil
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import projects
from tests.support.books import write_textbook
from tests.support.course_book import write_course_epub
from tests.support.deeptutor import StandIn
from tests.support.learner import Learner
from tests.support.model_server import ModelServer
from tests.support.repos import Repo
from tests.support.shared_setup import SharedFolder, shared_setup
from yat.home.paths import bundled
from yat.lint.envs import check_shipped

gc.set_threshold(50_000)  # as the command does; with Prefect loaded, a full collection takes a second

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure():
    """yat syncs every record to disk. Temporary files go to memory if it has room, and lets programs run there."""
    memory = Path("/dev/shm")
    is_there = os.name == "posix" and memory.is_dir()
    if is_there and shutil.disk_usage(memory).free > 4e9 and not os.statvfs(memory).f_flag & os.ST_NOEXEC:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(memory))


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    return SharedFolder(tmp_path_factory.mktemp("shared"))


@pytest.fixture
def tmp_path(tmp_path, shared_folder):
    with shared_folder.in_place_of(tmp_path) as path:
        yield path


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(
            ("ANTHROPIC_", "CLAUDE", "YAT_", "PREFECT_", "DEEPTUTOR_", "OPENROUTER_")
        ) or name.lower().endswith(("_proxy", "_token")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-key-for-tests")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    for service in ("BASE", "GITHUB", "FIGMA", "GOOGLE_DOCS"):
        monkeypatch.setenv(f"YAT_{service}_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("YAT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("YAT_DRAFTING", "nightly")  # or a lesson's background calls would take steps of a test's script
    monkeypatch.setenv("YAT_NOW", "2027-03-01T09:00")  # a Monday


@pytest.fixture
def learner(tmp_path, monkeypatch):
    """A learner with one env, `bees`, and no source."""
    return Learner(tmp_path, monkeypatch)


@pytest.fixture
@shared_setup
def reader(learner):
    """The same learner, with the notes on bees added."""
    learner.add_notes()


@pytest.fixture
def builder(learner):
    """The same learner, with a project, its plan and an empty repository."""
    projects.set_up(learner)
    learner.write("home/envs/bees/plan.toml", projects.PLAN)
    learner.repo = Repo(learner.folder / "shop")
    return learner


@pytest.fixture(scope="session")
def textbook(tmp_path_factory):
    return write_textbook(tmp_path_factory.mktemp("books") / "hive.pdf")


@pytest.fixture
def model(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("YAT_PROVIDER", "anthropic")
        monkeypatch.setenv("YAT_BASE_URL", server.url)
        yield server


@pytest.fixture
def deeptutor(tmp_path, monkeypatch):
    return StandIn(tmp_path, monkeypatch)


@pytest.fixture
def shipped_envs_linted_once(monkeypatch):
    """For tests that lint often. The envs that ship are the same each time, and take half of a lint to check."""

    def check(envs):
        return _problems_of_shipped_envs() if envs == bundled() / "envs" else check_shipped(envs)

    monkeypatch.setattr("yat.lint.everything.check_shipped", check)


@cache
def _problems_of_shipped_envs():
    return list(check_shipped(bundled() / "envs"))


@pytest.fixture
def terms_asked_one_way(monkeypatch):
    """For tests of other rules, in which a term's first review has to be the question of its gate again."""
    monkeypatch.setattr("yat.rules.mastery.question_bank.meaning", lambda point: None)


@pytest.fixture
@shared_setup
def student(learner):
    """The same learner, with a textbook of three chapters added."""
    learner.ok("add", write_course_epub(learner.folder / "course.epub"))
