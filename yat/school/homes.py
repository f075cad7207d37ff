"""Finds the homes of a school, which is a folder with one home for each learner."""

from dataclasses import dataclass, field
from pathlib import Path

from yat.errors import YatError
from yat.home.paths import Home

_OF_THE_FILE_SYSTEM = "lost+found"


@dataclass
class Roster:
    homes: list[str] = field(default_factory=list)  # by the folder's name
    skipped: list[str] = field(default_factory=list)  # why each other folder is left out


@dataclass(frozen=True)
class School:
    root: Path

    @classmethod
    def locate(cls, folder: Path) -> "School":
        root = folder.expanduser().resolve()
        if not root.is_dir():
            raise YatError(f"There is no folder at {root}. --homes takes a folder with one home for each learner.")
        if Home(root).envs.is_dir() or Home(root).tracker.is_dir():
            raise YatError(f"{root} is itself a home. Use --home for it, or give --homes the folder that holds it.")
        return cls(root)

    @property
    def own(self) -> Path:
        """What belongs to no learner: Prefect's database, a lock, and the folder of the run that is going."""
        return self.root / ".yat"

    @property
    def prefect(self) -> Path:
        return self.own / "prefect"

    @property
    def lock(self) -> Path:
        return self.own / "lock"

    def create(self) -> None:
        self.own.mkdir(mode=0o700, exist_ok=True)

    def home(self, name: str) -> Home:
        return Home((self.root / name).resolve())

    def roster(self) -> Roster:
        """A folder that cannot be looked into counts as a home, so that it fails aloud."""
        roster, seen = Roster(), dict[Path, str]()
        for path in sorted(self.root.iterdir(), key=lambda path: (path.is_symlink(), path.name)):
            if path.name.startswith(".") or path.name == _OF_THE_FILE_SYSTEM:
                continue
            try:
                if path.is_file():
                    continue
                target = path.resolve(strict=True)
                if not _is_home(target):
                    roster.skipped.append(f"{path.name} is skipped: it has no envs/, tracker/ or config.toml.")
                    continue
                if seen.setdefault(target, path.name) != path.name:
                    roster.skipped.append(f"{path.name} is skipped: it is the same home as {seen[target]}.")
                    continue
            except (OSError, RuntimeError):  # the second is a loop of links
                pass
            roster.homes.append(path.name)
        if not roster.homes:
            raise YatError(f"There is no home in {self.root}. `yat env new NAME --home {self.root}/LEARNER` makes one.")
        roster.homes.sort()
        return roster


def _is_home(folder: Path) -> bool:
    home = Home(folder)
    return any(path.exists() for path in (home.envs, home.tracker, home.config))
