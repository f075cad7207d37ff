"""Unpacks an export into an empty home. It works in a scratch folder, so a failure leaves the home as it was."""

import errno
import os
import re
import shutil
import stat
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from lzma import LZMAError
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile, ZipInfo

from pydantic import ValidationError

from yat.errors import YatError
from yat.extract.readers import Watch
from yat.home.env.env_file import env_names
from yat.home.harness.prompts import use_harness_of
from yat.home.paths import Home
from yat.home.settings import Clock, Settings, settings_on_file
from yat.ops.export_home import FORMAT, INPUTS, MANIFEST, Manifest
from yat.pipeline.crash_recovery import IMPORT_SCRATCH
from yat.sources.folders.links import linked_folders
from yat.sources.rebuild import rebuild_warehouse
from yat.warehouse.checks.holding_back import CheckFailedError
from yat.warehouse.connection import Warehouse

_MAX_MANIFEST_BYTES = 100_000_000
# zipfile raises the last two for an encrypted entry and for an unknown compression.
_DAMAGED = (BadZipFile, zlib.error, LZMAError, EOFError, OSError, UnicodeDecodeError, RuntimeError, NotImplementedError)


@dataclass
class Imported:
    files: int
    envs: list[str]
    warnings: list[str] = field(default_factory=list)


def import_home(home: Home, source: Path, watch: Watch) -> Imported:
    _need_empty(home)
    is_new = not home.root.exists()
    home.create()
    try:
        for leftover in home.root.glob(f"{IMPORT_SCRATCH}*"):  # of an import that was killed
            shutil.rmtree(leftover)
        with TemporaryDirectory(prefix=IMPORT_SCRATCH, dir=home.root) as folder:
            scratch = Home(Path(folder))
            imported = Imported(_unpack(source, scratch), env_names(scratch))
            warnings = _build(scratch, watch)
            imported.warnings = [warning.replace(folder, str(home.root)) for warning in warnings]
            _need_empty(home)
            for path in list(scratch.root.iterdir()):
                path.rename(home.root / path.name)
    finally:
        use_harness_of(home)
        if is_new and not any(home.root.iterdir()):
            home.root.rmdir()
    return imported


def _need_empty(home: Home) -> None:
    if found := sorted(path.name for path in home.root.glob("[!.]*")):
        raise YatError(
            f"{home.root} is not empty (it holds {found[0]}), and an import never merges or overwrites. "
            "Name a new folder, as in `yat import FILE --home FOLDER`."
        )


def _unpack(source: Path, scratch: Home) -> int:
    try:
        with ZipFile(source) as archive:
            entries = _checked_entries(archive, source)
            if (size := sum(entry.file_size for entry in entries)) > shutil.disk_usage(scratch.root).free:
                raise YatError(f"{source} unpacks to {size / 1e6:,.0f} MB, which is more than the disk has free.")
            for entry in entries:
                _extract(archive, entry, scratch.root / entry.filename)
    except _DAMAGED as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # which a bad offset or stream gives
            raise
        raise YatError(f"{source} is damaged, or is no export of yat's ({error}). Nothing was imported.") from None
    return sum(not entry.is_dir() for entry in entries)


def _checked_entries(archive: ZipFile, source: Path) -> list[ZipInfo]:
    manifest = None
    with suppress(KeyError, ValidationError), archive.open(MANIFEST) as file:
        manifest = Manifest.model_validate_json(file.read(_MAX_MANIFEST_BYTES))
    if not manifest:
        raise YatError(f"{source} was not made by `yat export`: it has no valid {MANIFEST}. Nothing was imported.")
    if manifest.format > FORMAT:
        raise YatError(f"{source} comes from a newer yat ({manifest.yat}). Upgrade to import it.")
    entries = [entry for entry in archive.infolist() if entry.filename != MANIFEST]
    for entry in entries:
        if not _stays_inside(entry):
            raise YatError(f"{source} holds {entry.filename!r}, which has no place in a home. Nothing was imported.")
        if os.name == "nt" and re.search(r'[<>:"|?*]', entry.filename):  # after a colon, the bytes would be hidden
            raise YatError(f"Windows allows no file named {entry.filename!r}. Rename it, and export the home again.")
    if odd := {entry.filename for entry in entries}.symmetric_difference(manifest.entries):
        raise YatError(f"{source} is damaged: {min(odd)!r} is missing or was added. Nothing was imported.")
    return entries


def _stays_inside(entry: ZipInfo) -> bool:
    name = entry.filename.removesuffix("/")
    is_plain = not {"", ".", ".."}.intersection(re.split(r"[/\\]", name))
    has_drive = any(Path(part).drive for part in name.split("/"))
    return name.split("/")[0] in INPUTS and is_plain and not has_drive and not stat.S_ISLNK(entry.external_attr >> 16)


def _extract(archive: ZipFile, entry: ZipInfo, path: Path) -> None:
    (path if entry.is_dir() else path.parent).mkdir(parents=True, exist_ok=True)
    if not entry.is_dir():
        # "x": two names that this file system takes for one must not overwrite each other.
        with archive.open(entry) as packed, path.open("xb") as file:
            shutil.copyfileobj(packed, file)  # checks the entry's CRC
        path.chmod(path.stat().st_mode | entry.external_attr >> 16 & stat.S_IXUSR)


def _build(scratch: Home, watch: Watch) -> list[str]:
    """Returns what the learner should know, starting with whatever in the archive could act in their name."""
    settings, warnings = Settings(), []
    try:
        settings = settings_on_file(scratch)
    except YatError as error:
        warnings.append(f"{error} Read the whole file as you fix it: a key_command in it would be run.")
    if settings.key_command:
        warnings.append(
            f"The imported {scratch.config} has key_command = {settings.key_command!r}. yat has not run it, but will "
            "whenever it needs an API key. Delete that line unless you trust it."
        )
    if "command" in settings.deeptutor.model_fields_set:
        warnings.append(f"The imported {scratch.config} has yat run {settings.deeptutor.command!r} as DeepTutor.")
    if settings.base_url:
        warnings.append(f"The imported {scratch.config} sends model calls, with your API key, to {settings.base_url}.")
    if (scratch.harness / ".git").exists():
        warnings.append(
            f"{scratch.harness} is a git repository, whose hooks and settings can run commands. "
            "Delete it unless you trust the archive."
        )
    warnings += [
        f"The subject {env} follows the folder {folder.path}, and reads whatever is there on this computer. "
        f"`yat sources unlink --env {env}` stops that."
        for env in env_names(scratch)
        for folder in linked_folders(scratch, env)
    ]
    use_harness_of(scratch)
    try:
        warnings += rebuild_warehouse(scratch, Clock.of(settings), watch)
    except CheckFailedError as error:
        return [*warnings, f"Everything is imported, but search and the charts are not up to date yet. {error}"]
    with Warehouse(scratch.warehouse).need() as connection:
        bad = connection.execute("SELECT file, line, reason FROM quarantine ORDER BY ALL").fetchall()
    for file, line, reason in bad[:1]:
        more = f" ({len(bad) - 1} more too)" * (len(bad) > 1)
        warnings.append(f"Kept, but unreadable: tracker/{file} line {line}{more}: {reason}.")
    return warnings
