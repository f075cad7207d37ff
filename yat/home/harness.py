"""The harness: every word that yat says to a model."""

from hashlib import sha256
from pathlib import Path
from string import Template

from yat.home.paths import bundled


def harness_folder() -> Path:
    return bundled() / "harness"


def harness_text(file: str, /, **values: str) -> str:
    """A harness file with its `$names` filled in. The values are inserted as they are, never expanded."""
    return Template((harness_folder() / file).read_text(encoding="utf-8")).substitute(values).strip()


def harness_files(folder: str) -> list[str]:
    return [f"{folder}/{path.name}" for path in sorted((harness_folder() / folder).glob("*.md"))]


def prompt_version() -> str:
    """Changes whenever a harness file does, so that traces can be compared across edits."""
    texts = (path.read_text(encoding="utf-8") for path in sorted(harness_folder().rglob("*.md")))
    return sha256("\0".join(texts).encode()).hexdigest()[:12]
