"""Tells which of a folder's files is which of the sources that were read from it, whatever happened to it since."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path, PurePath
from typing import NamedTuple

from yat.text.cleaning import one_line
from yat.text.patterns import regex

_NOTION_NAME = regex(r"(.*?)[ _-]?\b([0-9a-f]{32})(?:_all)?")
# What Syncthing, Dropbox, Nextcloud, Obsidian Sync, ownCloud, Google Drive and OneDrive add to a file's name.
_CONFLICT_MARK = regex(
    r"(?i:\.sync-conflict-\d.*| \([^()]*conflicted copy[^()]*\).*|_conflict-\d.*| ?\[conflict[ \d]*\])$"
    r"|-(?:DESKTOP|LAPTOP)-[A-Z\d]+(?:-\d+)?$"
)
_NUMBERED = regex(r" (?:\d|\(\d\))$")  # by iCloud and Google Drive, but also as in "Photosystem 2"
_A_COPY = 0.7  # of the longer text's pairs of words, for a numbered note
_ALIKE = 0.5  # of the shorter text's pairs of words
_FEWEST_PAIRS = 3
_TEMPLATE_FROM = 20  # a pair of words in more notes than this tells nothing, and would make the cost quadratic


class Version(NamedTuple):
    """A file as it is now, or as it was when it was read."""

    origin: str
    checksum: str
    text: Callable[[], str]  # empty if it is no text file

    @property
    def file_name(self) -> str:
        return PurePath(self.origin).name

    @property
    def notion_id(self) -> str:
        found = _NOTION_NAME.fullmatch(PurePath(self.origin).stem)
        return found[2] + PurePath(self.origin).suffix if found else ""


def is_notion_database(path: PurePath) -> bool:
    """Its rows are pages' titles and properties, which only look like cards."""
    return path.suffix == ".csv" and bool(_NOTION_NAME.fullmatch(path.stem))


def in_conflict_with(path: Path, text_of: Callable[[Path], str]) -> Path | None:
    """The file beside it, if a sync service made this one because both of two devices had changed that."""
    marked = _CONFLICT_MARK.search(path.stem)
    found = marked or (_NUMBERED.search(path.stem) if path.suffix == ".md" else None)
    original = path.with_name(path.stem[: found.start()] + path.suffix) if found and found.start() else None
    if not (original and original.is_file()):
        return None
    if marked:
        return original
    one, other = (_word_pairs(text_of(file)) for file in (path, original))
    return original if one != other and len(one & other) >= _A_COPY * max(len(one), len(other)) else None


def name_of(path: PurePath) -> str:
    """As Obsidian and Notion show it."""
    name = unicodedata.normalize("NFC", one_line(path.stem))
    found = _NOTION_NAME.fullmatch(name)
    return (found and found[1].strip()) or name


def paired(old: Sequence[Version], new: Sequence[Version], *, is_same_folder: bool = True) -> dict[int, int]:
    """For the place of each new version that has one, the place of its old one. The surest evidence counts first.

    Bytes come before the path, since a note may be renamed and another take its name. Between two folders, neither
    a name nor a likeness is enough by itself.
    """
    pairs: dict[int, int] = {}
    left, right = dict(enumerate(old)), dict(enumerate(new))

    def take(found: Iterator[tuple[int, int]]) -> None:
        for before, after in found if left and right else ():
            if before in left and after in right:
                pairs[after] = before
                del left[before], right[after]

    take(_equal(left, right, lambda one: (one.origin, one.checksum)))
    take(_equal(left, right, lambda one: one.checksum and (one.file_name, one.checksum)))
    take(_equal(left, right, lambda one: one.notion_id))
    take(_equal(left, right, lambda one: one.checksum))
    take(_equal(left, right, lambda one: one.origin))
    take((b, a) for b, a in _alike(left, right) if is_same_folder or old[b].file_name == new[a].file_name)
    if is_same_folder:  # a book that was moved and annotated has no text to compare
        take((b, a) for b, a in _equal(left, right, lambda one: one.file_name) if not new[a].text())
    return pairs


def _equal(
    left: dict[int, Version], right: dict[int, Version], key: Callable[[Version], Hashable]
) -> Iterator[tuple[int, int]]:
    waiting = defaultdict[Hashable, list[int]](list)
    for place, one in reversed(left.items()):
        waiting[key(one)].append(place)
    for place, one in list(right.items()):
        if (value := key(one)) and waiting.get(value):
            yield waiting[value].pop(), place


def _alike(left: dict[int, Version], right: dict[int, Version]) -> Iterator[tuple[int, int]]:
    """The most alike first."""
    having, sizes = defaultdict[tuple[str, str], list[int]](list), Counter[int]()
    for place, one in left.items():
        for pair in _word_pairs(one.text()):
            having[pair].append(place)
    for places in having.values():
        sizes.update(places if len(places) <= _TEMPLATE_FROM else ())
    found = []
    for after, one in right.items() if having else ():
        telling = [places for pair in _word_pairs(one.text()) if len(places := having.get(pair, [])) <= _TEMPLATE_FROM]
        for before, shared in Counter(place for places in telling for place in places).most_common(3):
            if shared >= max(_FEWEST_PAIRS, _ALIKE * min(sizes[before], len(telling))):
                found.append((-shared / max(sizes[before], len(telling)), before, after))
    for _, before, after in sorted(found):
        yield before, after


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"[\u2e80-\u9fff]|\w+", text.casefold())))
