"""Lays out the harness as a plugin's files, and names the folders that yat keeps in Claude Code's own."""

import json
import os
import shlex
import sys
from hashlib import sha256
from pathlib import Path

from yat import __version__
from yat.home.harness.prompts import harness_paths, shipped_harness
from yat.home.harness.skills import skill_files
from yat.home.paths import Home

NAME = "yat"  # of the plugin and of its marketplace
MANIFEST = ".claude-plugin/plugin.json"
_HOOKS = ("hooks.json", "display.json", "hook.sh")
_INSTALLED = "hooks/installed.sh"


def our_folder() -> Path:
    """Not in the learner's home: hook.sh has to find it without Python."""
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / NAME


def lessons_folder() -> Path:
    return our_folder() / "lessons"


def plugin_files(home: Home | None) -> dict[str, bytes]:
    """The plugin's files, by name. With no home it has no hooks, and so records nothing.

    Prompts are left out, since the engine reads those from the harness in use on every turn.
    """
    paths = harness_paths("agents/*.md")
    for name, page in skill_files().items():
        pages = (page, *page.parent.glob("references/[!.]*.md"))
        inside = (path for path in pages if path.resolve().is_relative_to(page.parents[1].resolve()))
        paths |= {f"skills/{name}/{path.relative_to(page.parent).as_posix()}": path for path in inside}
    manifest = json.loads((shipped_harness() / MANIFEST).read_bytes())
    files = {
        name: path.read_bytes()
        for name, path in paths.items()
        if not name.startswith("agents/") or f"./{name}" in manifest["agents"]
    }
    if home:
        # Always yat's own, since they must agree with the code that they call.
        files |= {f"hooks/{name}": (shipped_harness() / "hooks" / name).read_bytes() for name in _HOOKS}
        files[_INSTALLED] = os.fsencode(
            f"python={shlex.quote(sys.executable)}\n"
            f'[ -n "$YAT_HOME" ] || export YAT_HOME={shlex.quote(str(home.root))}\n'
        )
    else:
        del manifest["hooks"]
    # Claude Code updates a plugin only when its version changes.
    digest = sha256(repr(sorted(files.items())).encode()).hexdigest()[:12]
    return files | {MANIFEST: json.dumps(manifest | {"version": f"{__version__}+{digest}"}, indent=2).encode()}


def is_stale(plugin: Path, home: Home) -> bool:
    """Whether yat or the harness has changed since `yat install` wrote this plugin."""
    if not (plugin / _INSTALLED).is_file():
        return False
    files = {name: content for name, content in plugin_files(home).items() if name not in (MANIFEST, _INSTALLED)}
    return any(not (plugin / name).is_file() or (plugin / name).read_bytes() != files[name] for name in files)


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
