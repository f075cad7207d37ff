"""Installs the harness as Claude Code's plugin `yat`, from a marketplace of its own on this machine."""

import json
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from yat.claude_code.plugin_folder import MANIFEST, NAME, lessons_folder, our_folder, plugin_files, write_files
from yat.errors import YatError
from yat.home.paths import Home

PLUGIN = f"{NAME}@{NAME}"
_PATIENCE = 120  # seconds


@dataclass(frozen=True)
class InstallResult:
    status: Literal["installed", "updated", "unchanged", "removed", "absent"]
    plugin: str
    version: str | None
    marketplace: Path


def install(home: Home) -> InstallResult:
    before, folder, files = _installed(), _marketplace(), plugin_files(home)
    manifest = json.loads(files[MANIFEST])
    listing = {
        "name": NAME,
        "description": manifest["description"],
        "owner": manifest["author"],
        "plugins": [{"name": NAME, "source": "./plugin"}],
    }
    registered = _registered()
    if registered and Path(registered.get("path", "")) != folder:  # such as the checkout, added by hand
        _claude("marketplace", "remove", NAME)
        before = registered = None
    shutil.rmtree(folder, ignore_errors=True)
    write_files(folder / "plugin", files)
    write_files(folder, {".claude-plugin/marketplace.json": json.dumps(listing, indent=2).encode()})
    _claude("marketplace", *(("update", NAME) if registered else ("add", str(folder))))
    _claude("update" if before else "install", PLUGIN, "--scope", "user")
    if before and not before.get("enabled", True):
        _claude("enable", PLUGIN, "--scope", "user")
    version = manifest["version"]
    if not before:
        return InstallResult("installed", PLUGIN, version, folder)
    return InstallResult("unchanged" if before.get("version") == version else "updated", PLUGIN, version, folder)


def uninstall() -> InstallResult:
    before = _installed()
    if before:
        _claude("uninstall", PLUGIN, "--scope", "user")
    if _registered():
        _claude("marketplace", "remove", NAME)
    for folder in (_marketplace(), lessons_folder()):
        shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # whatever else is in it is not ours to delete
        our_folder().rmdir()
    return InstallResult("removed" if before else "absent", PLUGIN, (before or {}).get("version"), _marketplace())


def _marketplace() -> Path:
    return our_folder().absolute() / "marketplace"


def _installed() -> dict[str, Any] | None:
    return next((row for row in _rows("list") if (row.get("id"), row.get("scope")) == (PLUGIN, "user")), None)


def _registered() -> dict[str, Any] | None:
    return next((row for row in _rows("marketplace", "list") if row.get("name") == NAME), None)


def _rows(*arguments: str) -> list[dict[str, Any]]:
    try:
        return list(map(dict, json.loads(_claude(*arguments, "--json"))))
    except (ValueError, TypeError):
        raise YatError(f"`claude plugin {' '.join(arguments)}` gave no list. Update Claude Code.") from None


def _claude(*arguments: str) -> str:
    program, named = shutil.which("claude"), f"`claude plugin {' '.join(arguments)}`"
    if not program:
        raise YatError("Claude Code is not on your PATH. Install it, so that `claude` runs, and try again.")
    try:
        done = subprocess.run(
            [program, "plugin", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise YatError(f"{named} did not finish in {_PATIENCE} seconds.") from None
    if done.returncode:
        raise YatError(f"{named} failed: {(done.stderr or done.stdout).strip()}")
    return done.stdout
