"""Compares the files that a learner has elsewhere with the sources that an env has of them."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath

from yat.errors import YatError
from yat.extract.readers import FORMAT_OF
from yat.home.paths import Home
from yat.records.kinds import SourceAdded
from yat.rules.drafting.course import CourseState, checksum_of_name, is_under
from yat.sources.folders.listing import Listing, as_origin
from yat.sources.folders.pairing import Version, in_conflict_with, name_of, paired
from yat.sources.folders.unpacking import is_zip
from yat.sources.media import PendingFile, checksum_of
from yat.text.decoding import decode

_COMPARED_BYTES = 2_000_000  # of a text, when its likeness to others is wanted


@dataclass
class Comparison:
    pending: list[PendingFile] = field(default_factory=list)  # to be read
    unchanged: list[SourceAdded] = field(default_factory=list)
    moved: list[SourceAdded] = field(default_factory=list)  # the same bytes and name, with their new origin
    copies: list[tuple[str, str]] = field(default_factory=list)  # a file's name, and what it repeats
    deleted: list[str] = field(default_factory=list)  # stems
    listings: Sequence[Listing] = ()
    new_folders: list[str] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)  # the folders that those have taken the place of
    left_out: int = 0
    conflicts: list[str] = field(default_factory=list)  # a warning of each copy that a sync service has left


def compare(
    home: Home,
    env: str,
    course: CourseState,
    finished: Collection[tuple[str, str]],
    listings: Sequence[Listing],
    named: Sequence[PendingFile] = (),
) -> Comparison:
    """`named` are files that the learner named one by one. `finished` has the stem and checksum of each read source."""
    found, current = Comparison(listings=listings), {source.origin for source in course.sources.values()}
    found.new_folders = [str(one.origin) for one in listings if str(one.origin) not in course.folders]
    files: dict[str | None, tuple[PendingFile, str]] = {}
    asked_for = {file.origin for file in named}
    for listing in listings:
        left_out = course.folders.get(str(listing.origin), set())
        for path in listing.sources:
            origin, checksum = listing.origin_of(path), checksum_of(path)
            if left_out and origin not in current and _is_left_out(origin, checksum, listing, left_out):
                found.left_out += 1
            elif origin not in current and origin not in asked_for and (original := in_conflict_with(path, _text)):
                found.conflicts.append(
                    f"{as_origin(path.name)} looks like a sync conflict, so yat asks only what "
                    f"{as_origin(original.name)} says. Merge the two, or add this one by name to study both."
                )
            else:
                folder = str(listing.origin)
                files[origin] = PendingFile(env, path, origin=origin, name=name_of(path), folder=folder), checksum
    files |= {file.origin: (file, checksum_of(file.path)) for file in named}
    new = [Version(file.origin or "", checksum, partial(_text, file.path)) for file, checksum in files.values()]
    known = _Matching(home, course, listings, new).sources(found)
    held = {source.sha256 for source in course.sources.values() if (source.stem, source.sha256) in finished}
    held -= {source.sha256 for place, source in known.items() if source.sha256 != new[place].checksum}
    held -= {course.sources[stem].sha256 for stem in found.deleted}
    held |= {new[place].checksum for place in known}
    for place, (file, checksum) in enumerate(files.values()):
        if source := known.get(place):
            _follow(found, source, file, checksum, is_read=(source.stem, checksum) in finished)
        elif checksum and checksum in held:
            found.copies.append((file.path.name, checksum))
        else:
            found.pending.append(file)
            held.add(checksum)
    return found


def _follow(found: Comparison, source: SourceAdded, file: PendingFile, checksum: str, *, is_read: bool) -> None:
    is_same = source.sha256 == checksum
    is_renamed = bool(file.folder) and (file.name != source.name or not source.in_folder)
    is_renamed |= file.path.suffix.lower() != PurePath(source.file).suffix.lower()
    if not (is_same and is_read) or is_renamed or file.encoding not in (None, source.encoding):
        encoding = file.encoding or (source.encoding if is_same else None)
        found.pending.append(replace(file, stem=source.stem, encoding=encoding))
    elif source.origin != file.origin:
        found.moved.append(source.model_copy(update={"origin": file.origin}))
    else:
        found.unchanged.append(source)


def _is_left_out(origin: str, checksum: str, listing: Listing, left_out: Collection[str]) -> bool:
    inside = (str(folder) for folder in PurePath(origin).parents if len(str(folder)) > len(str(listing.origin)))
    return any(checksum_of_name(name) in left_out for name in (origin, checksum, *inside))


class _Matching:
    def __init__(self, home: Home, course: CourseState, listings: Sequence[Listing], new: Sequence[Version]) -> None:
        self._home, self._course, self._listings, self._new = home, course, listings, new
        self._known: dict[int, SourceAdded] = {}
        self._free = dict(course.sources)

    def sources(self, found: Comparison) -> dict[int, SourceAdded]:
        """The source of each file that has one, by its place. It notes what is gone in `found`."""
        origins, folders = {one.origin for one in self._new}, [listing.origin for listing in self._listings]
        own = [s for s in self._free.values() if s.origin in origins or any(is_under(s.origin, f) for f in folders)]
        unseen = {path for listing in self._listings for path in listing.unseen}
        own = [s for s in own if not unseen or s.origin in origins or not _is_in(s.origin or "", unseen)]
        self._pair(own)
        if len(self._known) < len(self._new):
            stems = {source.stem for source in own}
            self._pair([s for s in self._free.values() if s.stem not in stems and self._is_stray(s)], strays=True)
        for folder in self._moved_folders():
            found.superseded.append(folder)
            self._pair(rest := [source for source in self._free.values() if is_under(source.origin, folder)])
            own += rest
        # Archives are often all called Archive.zip, so one with mostly other files is no new version of the last.
        others = [f for f in folders if is_zip(f) and not self._is_mostly_found(str(f))]
        gone = (s for s in own if s.stem in self._free and not any(is_under(s.origin, other) for other in others))
        found.deleted += [source.stem for source in gone]
        return self._known

    def _pair(self, sources: Sequence[SourceAdded], *, strays: bool = False) -> None:
        places = [place for place in range(len(self._new)) if place not in self._known]
        pairs = paired(list(map(self._version, sources)), [self._new[p] for p in places], is_same_folder=not strays)
        for after, before in pairs.items():
            self._known[places[after]] = self._free.pop(sources[before].stem)

    def _version(self, source: SourceAdded) -> Version:
        return Version(
            source.origin or "", source.sha256, lambda: _text(self._home.version(source.sha256, source.file))
        )

    def _is_stray(self, source: SourceAdded) -> bool:
        """Whether a file from elsewhere may be this source, since its own is not where it was."""
        if source.fetched:
            return False
        return not source.origin or not os.path.lexists(source.origin) or bool(self._version(source).notion_id)

    def _moved_folders(self) -> Iterator[str]:
        """Those that were moved here, or exported from Notion again."""
        listed = {str(listing.origin) for listing in self._listings}
        for folder in self._course.folders.keys() - listed if listed else ():
            is_export = any(self._version(s).notion_id for s in self._known.values() if is_under(s.origin, folder))
            if (is_export or not (is_zip(Path(folder)) or Path(folder).exists())) and self._is_mostly_found(folder):
                yield folder

    def _is_mostly_found(self, folder: str) -> bool:
        counts = Counter(s.stem in self._free for s in self._course.sources.values() if is_under(s.origin, folder))
        return counts[False] > counts[True]


def _is_in(origin: str, paths: set[Path]) -> bool:
    return not paths.isdisjoint((Path(origin), *Path(origin).parents))


def _text(path: Path) -> str:
    try:
        is_text = FORMAT_OF.get(path.suffix.lower()) in ("markdown", "text") and path.stat().st_size < _COMPARED_BYTES
        return decode(path, None) if is_text else ""
    except (YatError, OSError):  # which reading it reports
        return ""
