"""Adds files, folders, archives and web pages to an env, and links the folders."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from yat.errors import YatError, describe
from yat.extract.cards.blocks import is_deck, is_later_export, is_sub_deck
from yat.extract.readers import FORMAT_OF, Watch, unwatched
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.records.journal import Journal
from yat.rules.drafting.course import CourseState, deleted_in_words
from yat.sources.adding.many_notes import read_side_by_side
from yat.sources.adding.report import Added
from yat.sources.changes import compare_media, find_changes, finished_sources
from yat.sources.folders.attachments import keep_attachments
from yat.sources.folders.comparison import Comparison, compare
from yat.sources.folders.links import linked_folders
from yat.sources.folders.listing import Listing, as_origin, list_folder
from yat.sources.folders.pairing import name_of
from yat.sources.folders.unpacking import is_zip, unpack
from yat.sources.links.fetching import fetch_source
from yat.sources.media import (
    SMALL_BYTES,
    ExtractedFile,
    PendingFile,
    Readings,
    checksum_of,
    media_files,
    name_in_media,
    read_files,
    size_of,
)
from yat.sources.removing import note_removals
from yat.sources.storing import note_places, store
from yat.warehouse.checksum import discard_if_damaged
from yat.warehouse.connection import Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.library import Library
from yat.warehouse.load.records import load_records
from yat.warehouse.load.sources import delete_sources
from yat.warehouse.publish import publishing

ADD_SCRATCH = ".adding-"
_WHILE_WAITING = 300  # notes, which take a second or two


def add_files(
    home: Home,
    clock: Clock,
    env: str,
    places: Sequence[Path | str],
    encoding: str | None = None,
    watch: Watch = unwatched,
    replaces: str = "",
) -> Added:
    """Copies, indexes and publishes. A file that fails is named in the result, and the others are kept.

    A string is an address that the learner typed. The one file may be a new version of the source `replaces`.
    """
    home.create()
    discard_if_damaged(home.warehouse)
    with TemporaryDirectory(prefix=ADD_SCRATCH, dir=home.root) as scratch:
        adding = _Adding(home, clock, env, Path(scratch))
        for place in places:
            if isinstance(place, str):
                adding.fetch(place)
            else:  # Naming one file is how a wrong encoding is put right. Among many, the option is for the new ones.
                adding.take(place, encoding if len(places) == 1 else None)
        found = adding.compared(replaces)
        pending = [replace(file, encoding=file.encoding or encoding) for file in found.pending]
        adding.publish(found, read_side_by_side(home, pending, watch), watch)
    return adding.added


def read_small_changes(home: Home, clock: Clock, env: str) -> Added:
    """Of the env's linked folders. Books, recordings and a flood of notes are left to the nightly run."""
    adding = _Adding(home, clock, env, home.root)
    for folder in linked_folders(home, env):
        if not folder.missing:
            adding.take(Path(folder.path), None)
    found = adding.compared("")
    small = sorted((file for file in found.pending if size_of(file.path) < SMALL_BYTES), key=lambda file: not file.stem)
    adding.publish(found, read_files(home, small[:_WHILE_WAITING]), unwatched)
    return adding.added


class _Adding:
    def __init__(self, home: Home, clock: Clock, env: str, scratch: Path) -> None:
        self.home, self.clock, self.env, self.added = home, clock, env, Added()
        self._scratch, self._warehouse = (scratch / str(number) for number in count()), Warehouse(home.warehouse)
        self._listings, self._named, self._in_media = list[Listing](), list[PendingFile](), list[Path]()
        with self._warehouse.read():
            self._before, self._finished = self._course(), finished_sources(Library(env, self._warehouse.read))

    def _course(self) -> CourseState:
        return load_sources(self.home, self._warehouse, [self.env])[self.env].course

    def take(self, path: Path, encoding: str | None) -> None:
        place = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        if (inside := name_in_media(self.home, self.env, place / "_" if path.is_dir() else place)) and path.exists():
            own = self.home.media(self.env) / inside
            self._in_media.append(own.parent if path.is_dir() else own)
        elif path.is_dir() or is_zip(path):
            self._take_folder(path, place, place)
        else:
            self._named.append(PendingFile(self.env, path, encoding, origin=as_origin(place), name=name_of(path)))

    def fetch(self, address: str) -> None:
        try:
            fetched = fetch_source(address, next(self._scratch))
        except YatError as error:
            self.added.failures.append(str(error))
            return
        if is_zip(fetched.path):
            origin = Path(fetched.address.partition("://")[2].removesuffix(".zip") + ".zip")
            self._take_folder(fetched.address, fetched.path, origin)
        else:
            name, today = name_of(fetched.path), self.clock.today()
            self._named.append(PendingFile(self.env, fetched.path, origin=fetched.address, name=name, fetched=today))

    def _take_folder(self, typed: object, place: Path, origin: Path) -> None:
        try:
            if as_origin(origin) != str(origin):
                raise YatError("its path is not valid text, so yat could not find it again. Rename it.")
            listing = unpack(place, next(self._scratch)) if is_zip(place) else list_folder(place, self.home.root)
            listing.origin = origin
            if not listing.sources:
                raise YatError("it holds no file that yat reads. `yat add --help` lists the formats.")
        except (YatError, OSError) as error:
            self.added.failures.append(f"Could not read {typed}: {describe(error)}")
            return
        self._listings.append(listing)
        self.added.skipped += listing.others
        self.added.failures += [
            f"Could not open {unseen}. Check its permissions." for unseen in sorted(listing.unseen) if unseen.is_dir()
        ]

    def compared(self, replaces: str) -> Comparison:
        if old := self._before.sources.get(replaces):
            if (replaces, checksum_of(self._named[0].path)) in self._finished:
                return Comparison(unchanged=[old])
            return Comparison([replace(self._named[0], stem=replaces, origin=old.origin)])
        files = media_files(self.home, self.env)
        kept = {(s.stem, s.sha256) for s in self._before.sources.values() if s.file in files}
        found = compare(self.home, self.env, self._before, self._finished & kept, self._listings, self._named)
        if self._in_media:
            own, folder = compare_media(self.env, self._before, self._finished, files), self.home.media(self.env)
            found.pending += [file for file in own.pending if self._is_named(file.path)]
            found.unchanged += [source for source in own.unchanged if self._is_named(folder / source.file)]
            found.copies += [
                (name, checksum_of(folder / name)) for name, _ in own.copies if self._is_named(folder / name)
            ]
        return found

    def _is_named(self, in_media: Path) -> bool:
        return any(map(in_media.is_relative_to, self._in_media))

    def publish(self, found: Comparison, readings: Readings, watch: Watch) -> None:
        home, env, added, journal = self.home, self.env, self.added, Journal(self.home.tracker, self.clock, "add")
        readings.read = self._as_later_exports(readings.read, found)
        added.failures += [message for _, message in readings.failed]
        for file, message in readings.empty:
            is_note = file.folder or FORMAT_OF.get(file.path.suffix.lower()) == "markdown"
            added.empty.append(file.path) if is_note else added.failures.append(message)
        deleted = found.deleted + [file.stem for file, _ in readings.empty if file.stem and file.folder]
        if readings.read or found.unchanged or found.moved:
            note_places(home, journal, env, found, "learner")
            added.linked = [folder for folder in found.new_folders if not is_zip(Path(folder))]
        if readings.read or deleted:
            # A new warehouse must hold the other sources too, or publishing it would hide them.
            # One of those that fails is not what the learner asked for now, and the ingest flow reports it.
            others = [] if self._warehouse.is_usable() else self._others(readings, deleted)
            others_read = read_files(home, others, watch, may_skim=True).read
            with publishing(home, self.clock) as staged:
                note_removals(home, journal, env, deleted, "learner", deleted=True)
                delete_sources(staged, env, deleted)
                store(staged, home, journal, others_read, "learner")
                stored = store(staged, home, journal, readings.read, "learner")
                load_records(staged, home)
            added.stored, added.replaced = stored.sources, stored.replaced
            added.notices += stored.notices + deleted_in_words(deleted)
        self._report(found, deleted)

    def _as_later_exports(self, readings: list[ExtractedFile], found: Comparison) -> list[ExtractedFile]:
        """A deck is known by its cards, whatever its file is called. One that a linked folder still holds stays."""
        decks = [one for one in readings if not (one.file.stem or one.file.folder) and is_deck(one.document)]
        earlier, taken = defaultdict[str, set[str]](set), {one.file.stem for one in readings}
        taken |= {source.stem for source in (*found.unchanged, *found.moved)}
        units = defaultdict[str, set[str]](set)
        for placed in Library(self.env, self._warehouse.read).cards() if decks else ():
            earlier[placed.stem].add(placed.card.id)
            units[placed.stem].add(placed.unit)
        for reading in decks:
            ids = {card.id for card in reading.document.cards}
            for stem in sorted(earlier.keys() & self._before.sources.keys() - taken, key=lambda s: -len(earlier[s])):
                old = self._before.sources[stem]
                is_followed = self._before.is_linked(old)
                is_later = is_later_export(earlier[stem], ids) and not is_sub_deck(reading.document, units[stem])
                if is_later and not is_followed and not old.file.endswith(".md"):
                    readings[readings.index(reading)] = replace(reading, file=replace(reading.file, stem=stem))
                    taken.add(stem)
                    break
        return readings

    def _others(self, readings: Readings, deleted: Sequence[str]) -> list[PendingFile]:
        paths, stems = {one.file.path for one in readings.read}, {*deleted, *(one.file.stem for one in readings.read)}
        every = find_changes(self.home, follow=False).pending
        return [f for f in every if f.env != self.env or not (f.path in paths or (f.stem and f.stem in stems))]

    def _report(self, found: Comparison, deleted: Sequence[str]) -> None:
        added, before = self.added, self._before.sources
        course = self._course() if added.stored or deleted or found.moved else self._before
        beside = [Listing.beside(file.path) for file in self._named if file.path.is_file() and not file.fetched]
        shown = keep_attachments(self.home, self._warehouse, self.env, course, [*self._listings, *beside])
        added.skipped = [path for path in added.skipped if path not in shown]
        by_checksum = {source.sha256: source for source in course.sources.values()}
        added.unchanged, added.left_out = found.unchanged, found.left_out
        added.notices += found.conflicts
        added.copies = [(name, by_checksum[checksum]) for name, checksum in found.copies if checksum in by_checksum]
        named = {file.origin: file.path.name for file in self._named}
        added.copies += [(named[source.origin], source) for source in found.moved if source.origin in named]
        moved = [source for source in found.moved if source.origin not in named]
        added.unchanged += moved
        added.renamed = {
            s.stem for s in (*moved, *(s for s, _ in added.stored)) if s.origin != before.get(s.stem, s).origin
        }
        joined = {s.stem for s, _ in added.stored if s.in_folder and s.stem in before and not before[s.stem].in_folder}
        added.relinked = joined - added.replaced - added.renamed
        added.deleted = [before[stem] for stem in deleted]
