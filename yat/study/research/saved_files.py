"""Saves reports and diagrams in an env's folder. Each names its lesson and sources, so `yat forget` can find it."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from pathlib import Path

from yat.extract.document import parse_location, split_version
from yat.study.lesson import Lesson

REPORTS, DIAGRAMS = "reports", "diagrams"
_NAME_CHARS = 48  # at four bytes each, still a name that every file system takes
_ORIGIN = re.compile(rb"Saved by yat in lesson (\S+) from \[([^\]]*)\]")


def origin(lesson: Lesson, locations: Iterable[str]) -> str:
    """The line that names the lesson and the sources, for a comment in any format."""
    stems = sorted({split_version(parse_location(where)[0])[0] for where in locations})
    return f"Saved by yat in lesson {lesson.id} from [{' '.join(stems)}]"


def save(lesson: Lesson, folder: str, title: str, suffix: str, text: str) -> Path:
    """Writes the text under a name that no file has, whatever its suffix, so that a picture can go beside it."""
    parent = lesson.env.folder / folder
    parent.mkdir(exist_ok=True)
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in title.lower())
    name = "-".join([str(lesson.today), *letters[:_NAME_CHARS].split()])
    taken = {_name_of(path) for path in parent.iterdir()}
    free = next(one for n in count(1) if (one := f"{name}-{n}" if n > 1 else name) not in taken)
    path = parent / f"{free}{suffix}"
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    return path


def picture_of(path: Path) -> Path:
    return path.with_name(f"{_name_of(path)}.svg")


def files_from_source(env_folder: Path, stem: str) -> list[Path]:
    """The reports that quote it, and the diagrams that were made with it in view, with their pictures."""
    return [path for path, _, stems in _origins(env_folder) if stem in stems]


def files_from_lessons(env_folder: Path, lessons: Collection[str]) -> list[Path]:
    return [path for path, lesson, _ in _origins(env_folder) if lesson in lessons]


def _origins(env_folder: Path) -> Iterator[tuple[Path, str, list[str]]]:
    for path in sorted(path for folder in (REPORTS, DIAGRAMS) for path in (env_folder / folder).rglob("*")):
        # The last, since a title could imitate one.
        if path.is_file() and (found := _ORIGIN.findall(path.read_bytes())):
            lesson, stems = (part.decode(errors="replace") for part in found[-1])
            yield from ((one, lesson, stems.split()) for one in (path, picture_of(path)) if one.exists())


def _name_of(path: Path) -> str:
    return path.name.partition(".")[0]
