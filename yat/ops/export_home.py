"""Packs a home's inputs into one zip file. What can be rebuilt from them stays out."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BaseModel

from yat import __version__
from yat.errors import YatError
from yat.home.home_lock import occupy
from yat.home.paths import SCRATCH_FILES, Home, replacing
from yat.home.services import KEY_VARIABLES
from yat.records.loss_notices import take_notices
from yat.records.redaction import STRUCK, without_api_keys
from yat.warehouse.checksum import despite_damage
from yat.warehouse.lost_records import rescue_records

MANIFEST, FORMAT = "yat-export.json", 1
# The records come before the media, so that a source which is added meanwhile cannot be named and missing.
INPUTS = ("config.toml", "SIMULATED.md", "tracker", "envs", "media", "memory", "harness", "traces", "evals")
_LEFT_OUT = ("media/out", "media/.versions/.*", f"*/{SCRATCH_FILES}", "*/.lock", "*/.*.lock")
_TEXTS = (".jsonl", ".json", ".toml", ".yaml", ".md", ".txt")


class Manifest(BaseModel):
    format: int
    yat: str
    entries: list[str]  # a folder's name ends in a slash


@dataclass(eq=False)
class Exported:
    files: int = 0
    warnings: list[str] = field(default_factory=list)


def export_home(home: Home, target: Path, *, overwrite: bool) -> Exported:
    if not any((home.root / name).exists() for name in INPUTS):
        raise YatError(f"There is nothing to export in {home.root}.")
    if target.resolve().is_relative_to(home.root):
        raise YatError(f"{target} is inside the home that it would hold. Name a file somewhere else.")
    if target.is_dir():
        raise YatError(f"{target} is a folder. Name a file, as in {target / 'yat.zip'}.")
    if target.exists() and not overwrite:
        raise YatError(f"{target} exists. Name another file, or pass --force to replace it.")
    exported = Exported()
    occupy(home, exported)
    despite_damage(lambda: rescue_records(home))
    exported.warnings += take_notices(home.tracker)
    with replacing(target) as scratch:
        scratch.touch(mode=0o600)
        with ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            for name in INPUTS:
                for path in _walk(home, home.root / name, (), exported.warnings):
                    _add(archive, home, path, exported)
            manifest = Manifest(format=FORMAT, yat=__version__, entries=archive.namelist())
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return exported


def _walk(home: Home, path: Path, above: tuple[Path, ...], warnings: list[str]) -> Iterator[Path]:
    """Follows a link only to something that is exported anyway, and none to a folder among the sources."""
    name = path.relative_to(home.root).as_posix()
    if any(fnmatch(name, pattern) for pattern in _LEFT_OUT) or not os.path.lexists(path):
        return
    is_passed_over = path.is_symlink() and fnmatch(name, "media/*/*")
    if path.is_symlink() and not _is_exported(home, target := Path(os.path.realpath(path))):
        warnings.append(
            f"{name} was left out: it is a link to {target}, which an export does not hold. Copy that yourself."
        )
    elif path.is_file():
        yield path
    elif path.is_dir() and not is_passed_over and path.resolve() not in above:
        yield path
        for child in sorted(path.iterdir()):
            yield from _walk(home, child, (*above, path.resolve()), warnings)
    else:
        warnings.append(f"{name} was left out: it is a link that yat does not follow, or no ordinary file.")


def _is_exported(home: Home, path: Path) -> bool:
    if not path.is_relative_to(home.root) or path in (home.root, home.config):  # which may hold an API key
        return False
    inside = path.relative_to(home.root)
    names = (part.as_posix() for part in (inside, *inside.parents))
    return inside.parts[0] in INPUTS and not any(fnmatch(name, pattern) for name in names for pattern in _LEFT_OUT)


def _add(archive: ZipFile, home: Home, path: Path, exported: Exported) -> None:
    name = path.relative_to(home.root).as_posix()
    if path == home.config and (config := _without_key(path)) is not None:
        archive.writestr(name, config)
        exported.warnings.append("config.toml holds an API key. The lines that hold it were left out.")
    else:
        try:
            if (struck := _with_keys_struck(path, name)) is not None:
                archive.writestr(name, struck)
                exported.warnings.append(f"{name} holds an API key. The export has {STRUCK} in its place.")
            else:
                archive.write(path, name)
        except UnicodeEncodeError:
            raise YatError(f"The name of {path} is not UTF-8. Rename it, and export again.") from None
    exported.files += path.is_file()


def _without_key(config: Path) -> bytes | None:
    """config.toml without the lines that hold an API key, as in `key_command = "echo KEY"`. None if none does."""
    api_keys = [key for name in KEY_VARIABLES if len(key := os.environ.get(name, "").strip().encode()) > 8]
    lines = config.read_bytes().splitlines(keepends=True)
    kept = [line for line in lines if not any(key in line for key in (b"sk-ant-", b"sk-or-", *api_keys))]
    return None if kept == lines else b"".join(kept)


def _with_keys_struck(path: Path, name: str) -> bytes | None:
    """The file with any API key removed, or None if it has none. A source stays whole: citations carry its checksum."""
    if name.startswith("media/") or path.suffix not in _TEXTS or not path.is_file():
        return None
    text = path.read_bytes().decode(errors="surrogateescape")
    return None if (struck := without_api_keys(text)) == text else struck.encode(errors="surrogateescape")
