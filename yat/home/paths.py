"""The paths in a learner's home and in the folders that ship with yat, and the atomic writing of a file."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from yat.home.file_modes import OTHERS

_READER_WAIT_SECONDS = 30 if os.name == "nt" else 0
_FLUSHED_AT_ONCE = 16
SCRATCH_FILES = ".????????.part"
_PERSONAL = ("config.toml", "envs", "media", "tracker", "warehouse", "traces", "memory", "harness", "evals", ".prefect")


@cache
def bundled() -> Path:
    """The folder that holds `envs/`, `evals/`, `flows/`, `harness/` and `warehouse/`."""
    package = Path(__file__).resolve().parents[1]
    return package / "_bundled" if (package / "_bundled").is_dir() else package.parent


def is_checkout() -> bool:
    """False for an installed wheel, whose files an upgrade replaces."""
    return bundled().name != "_bundled"


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def locate(cls, flag: Path | None = None) -> "Home":
        chosen = flag or os.environ.get("YAT_HOME")
        if not chosen:
            from platformdirs import user_data_path  # 30 ms that a named home need not pay

            chosen = user_data_path("yat", appauthor=False)
        return cls(Path(chosen).expanduser().resolve())

    def create(self) -> None:
        """A folder that is there keeps its mode, since others may rely on it. What yat puts in it is private."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)

    def is_open_to_others(self) -> bool:
        """Whether another user of the machine could open any of the learner's data."""
        if os.name != "posix" or not self.root.stat().st_mode & OTHERS:
            return False
        return any(path.exists() and path.stat().st_mode & OTHERS for path in map(self.root.joinpath, _PERSONAL))

    @property
    def config(self) -> Path:
        return self.root / "config.toml"

    @property
    def envs(self) -> Path:
        return self.root / "envs"

    @property
    def tracker(self) -> Path:
        return self.root / "tracker"

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse" / "yat.duckdb"

    @property
    def staged_warehouse(self) -> Path:
        return self.warehouse.with_name("staging.duckdb")

    @property
    def traces(self) -> Path:
        return self.root / "traces"

    @property
    def retros(self) -> Path:
        return self.root / "memory" / "retros"

    @property
    def batch_replies(self) -> Path:
        return self.root / "memory" / "batch-replies"

    @property
    def harness(self) -> Path:
        """The learner's own, if `yat harness init` has made one."""
        return self.root / "harness"

    @property
    def web_screens(self) -> Path:
        """What the browser shows of open lessons and books, so that it outlasts the server."""
        return self.root / ".web" / "screens"

    @property
    def web_token(self) -> Path:
        return self.root / ".web" / "token"

    @property
    def prefect(self) -> Path:
        return self.root / ".prefect"

    @property
    def due_log(self) -> Path:
        """The errors of scheduled runs, where the system keeps no log of its own."""
        return self.root / "due.log"

    def media(self, env: str) -> Path:
        return self.root / "media" / env

    def web_lesson(self, env: str) -> Path:
        return self.web_screens / f"{env}.lesson.json"

    def web_bookmarks(self, env: str) -> Path:
        return self.web_screens / f"{env}.pages.json"

    def index_file(self, env: str, stem: str) -> Path:
        return self.root / "media" / "out" / env / f"{stem}.index.md"

    def pictures(self, env: str, stem: str) -> Path:
        """The folder for those of a source's figures that have been shown."""
        return self.root / "media" / "out" / env / f"{stem}.pictures"

    def version(self, sha256: str, file: str) -> Path:
        """The bytes of one version of a source, which outlive any change to the source itself."""
        return self.root / "media" / ".versions" / (sha256 + Path(file).suffix.lower())

    def attachments(self, env: str, stem: str) -> Path:
        """The folder for the pictures that a note shows, which are files of their own beside it."""
        return self.root / "media" / ".attachments" / env / stem

    def transcript(self, sha256: str) -> Path:
        """What OCR or speech to text made of a version. It took minutes, so a rebuild reads it from here."""
        return self.root / "media" / ".versions" / f"{sha256}.transcript"


def move_over(source: Path, target: Path) -> None:
    """Renames atomically. Windows refuses while a lesson or a virus scanner has either file open, so there it waits."""
    deadline = time.monotonic() + _READER_WAIT_SECONDS
    while True:
        try:
            source.replace(target)
            return
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.02)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that takes the place of `path` only if the block finishes, and is on disk."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(4)}.part")
    try:
        yield scratch
        _flush(scratch)
        move_over(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def copy_whole(sources: Mapping[Path, Path]) -> None:
    """Gives each path the bytes of its source, as `replacing` would, but waits for the disk for many at a time."""
    from concurrent.futures import ThreadPoolExecutor  # a lesson opens without it

    first = secrets.randbits(31)  # and counted on from there, since thousands of random names could clash
    scratches = {path: path.with_name(f".{first + place:08x}.part") for place, path in enumerate(sources)}
    for folder in {path.parent for path in sources}:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        for path, source in sources.items():
            shutil.copyfile(source, scratches[path])
        with ThreadPoolExecutor(_FLUSHED_AT_ONCE) as pool:
            list(pool.map(_flush, scratches.values()))
        for path in sources:
            move_over(scratches[path], path)
            del scratches[path]
    finally:
        for scratch in scratches.values():
            scratch.unlink(missing_ok=True)


def _flush(scratch: Path) -> None:
    """Or a power cut could leave the new name on an empty file."""
    with scratch.open("r+b", buffering=0) as file:
        os.fsync(file.fileno())


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file so that a crash leaves either the old content or the new."""
    with replacing(path) as scratch:
        scratch.write_bytes(content)
