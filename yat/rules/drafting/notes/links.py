"""Puts notes after those that they link to, and has their points require what those define."""

import posixpath
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from yat.home.env.point_map import Point
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.notes.note import links_built_on
from yat.rules.drafting.point_drafts import PREREQUISITES
from yat.text.patterns import regex

_NOTION_ID = regex(r"\b[0-9a-f]{32}$")
_EXTENSION = regex(r"\.(?:md|markdown|html)$")
_MOST_DRAFTED = 20  # notes that are drafted for the sake of one that is asked for out of turn


class NoteLinks:
    """The links between the notes of a course. Of those that go in a circle, one is passed over."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self._all = chapters
        self._notes = {c.source.stem: c.source.note for c in chapters if c.source.note}
        self._has_links = any(note.links for note in self._notes.values())

    @cached_property
    def in_order(self) -> Sequence[Chapter]:
        """As they were added, but that each note comes after those that it builds on."""
        if not self._has_links:
            return self._all
        return [chapter for stem in self._places for chapter in self._chapters[stem]]

    def is_note(self, stem: str) -> bool:
        return stem in self._notes

    def place_of(self, stem: str) -> int:
        """In that order. With no links, all sources have the same."""
        return self._places[stem] if self._has_links else 0

    def built_on(self, stems: Sequence[str]) -> list[Chapter]:
        """The first chapter of each note that these build on, and of some that those do in turn, in order."""
        if not self._has_links:
            return []
        found = dict.fromkeys(other for stem in stems for other in self._earlier(stem))
        waiting, most = list(found), len(found) + _MOST_DRAFTED
        for stem in waiting:
            new = [other for other in self._earlier(stem) if other not in found and len(found) < most]
            found |= dict.fromkeys(new)
            waiting += new
        return [self._chapters[stem][0] for stem in sorted(found, key=self._places.__getitem__)]

    def with_prerequisites(self, points: Sequence[Point], text: ChapterText, known: Sequence[Point]) -> list[Point]:
        """A point requires what its paragraph links to. If it builds on no other point, it has the note's links too."""
        stem = text.chapter.source.stem
        if not self._has_links or not (earlier := self._earlier(stem)):
            return list(points)
        defined = defaultdict[str, list[Point]](list)
        for point in known:
            if point.stem in earlier and not point.lost:
                defined[point.stem].append(point)
        main = {other: _main_point(some, self._chapters[other][0]).id for other, some in defined.items()}
        linking = [
            (" ".join(block.text.split()), [main[other] for other in linked if other in main])
            for _, block in text.pieces
            if (linked := [self.find(link, stem) for link in links_built_on(block, text.title_over(block))])
        ]
        of_note = [name for _, names in linking for name in names]

        def linked_by(point: Point) -> Point:
            own = [name for words, names in linking if point.anchor and point.anchor in words for name in names]
            wanted = dict.fromkeys([*own, *(point.requires or of_note)])
            return point.model_copy(update={"requires": tuple(wanted)[: max(PREREQUISITES, len(point.requires))]})

        return list(map(linked_by, points))

    def _earlier(self, stem: str) -> list[str]:
        return [other for other in self._linked.get(stem, ()) if self._places[other] < self._places[stem]]

    @cached_property
    def _chapters(self) -> dict[str, list[Chapter]]:
        by_stem = defaultdict[str, list[Chapter]](list)
        for chapter in self._all:
            by_stem[chapter.source.stem].append(chapter)
        return by_stem

    @cached_property
    def _by_file(self) -> dict[str, list[str]]:
        by_file = defaultdict[str, list[str]](list)
        for stem, note in self._notes.items():
            by_file[_key(note.path.rpartition("/")[2])].append(stem)
        return by_file

    @cached_property
    def _by_path(self) -> dict[str, str]:
        """Of the notes that share a name, by each end of its path. As in Obsidian, the one nearest the top wins."""
        shared = ((_key(self._notes[s].path), s) for stems in self._by_file.values() if len(stems) > 1 for s in stems)
        by_path: dict[str, str] = {}
        for path, stem in sorted(shared, key=lambda pair: pair[0].count("/")):
            parts = path.split("/")
            for start in range(len(parts)):
                by_path.setdefault("/".join(parts[start:]), stem)
        return by_path

    @cached_property
    def _by_alias(self) -> dict[str, str]:
        """A note's title and its id in Notion are aliases too."""
        return {
            _key(name): stem
            for stem, note in reversed(self._notes.items())
            for name in (self._chapters[stem][0].source.title, *note.aliases, *_NOTION_ID.findall(note.path[-33:]))
        }

    def find(self, link: str, stem: str) -> str:
        """The note that a link in the note `stem` leads to, or "" for none."""
        path = _EXTENSION.sub("", _key(link)) if "." in link else _key(link)
        name = path.rpartition("/")[2]
        if len(files := self._by_file.get(name, [])) == 1:
            return files[0]
        if not files:
            return self._by_alias.get(path) or self._by_alias.get("".join(_NOTION_ID.findall(name[-33:])), "")
        beside = posixpath.normpath(f"{_key(self._notes[stem].path)}/../{path}")
        return self._by_path.get(beside) or self._by_path.get(path.lstrip("./")) or self._by_path[name]

    @cached_property
    def _linked(self) -> dict[str, list[str]]:
        """Of two notes that link to each other, the one that does so sooner builds on the other, or the less cited."""
        notes = self._notes
        found = {stem: [self.find(link, stem) for link in note.links] for stem, note in notes.items() if note.links}
        cited = Counter(other for others in found.values() for other in others)

        def builds_on(stem: str, other: str) -> bool:
            if stem not in found.get(other, ()):
                return not notes[other].is_personal
            return (found[stem].index(other), cited[stem], stem) < (found[other].index(stem), cited[other], other)

        return {
            stem: [other for other in dict.fromkeys(others) if other and builds_on(stem, other)]
            for stem, others in found.items()
        }

    @cached_property
    def _places(self) -> dict[str, int]:
        """Depth first, with a stack of its own, since a chain of notes may be longer than Python recurses."""
        places: dict[str, int] = {}
        seen: set[str] = set()
        stack = [("", iter(self._chapters))]
        while stack:
            stem, others = stack[-1]
            if other := next((other for other in others if other not in seen), ""):
                seen.add(other)
                stack.append((other, iter(self._linked.get(other, ()))))
            elif stack.pop()[0]:
                places[stem] = len(places)
        return places


def _main_point(points: Sequence[Point], chapter: Chapter) -> Point:
    """What a note defines: the term that it is named for, or else its first."""
    note = chapter.source.note
    names = {term_id(name) for name in (chapter.source.title, *((note.name, *note.aliases) if note else ()))}
    return min(points, key=lambda point: (point.kind != "fact", term_id(point.title) not in names))


def _key(name: str) -> str:
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()
