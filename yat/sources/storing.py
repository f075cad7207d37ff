"""Makes sources of the files that were read: names them, copies them into media/, records them and loads them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from yat.extract.document import Arrival, Document
from yat.home.paths import Home
from yat.records.journal import Journal
from yat.records.kinds import Actor, Data, FolderLinked, SourceAdded
from yat.rules.drafting.course import CourseState
from yat.sources.folders.comparison import Comparison
from yat.sources.index_file import render_index
from yat.sources.media import ExtractedFile, checksum_of, free_stem, has_hash, keep_copy, media_files, overwrite
from yat.warehouse.connection import Connection, Warehouse
from yat.warehouse.current_state import load_sources
from yat.warehouse.load.exercises import answered_by_keys
from yat.warehouse.load.sources import ReadSource, insert_sources


@dataclass
class Stored:
    sources: list[tuple[SourceAdded, Document]] = field(default_factory=list)
    replaced: set[str] = field(default_factory=set)  # the stems of those that took an earlier version's place
    notices: list[str] = field(default_factory=list)


def note_places(home: Home, journal: Journal, env: str, found: Comparison, actor: Actor) -> None:
    """Records the folders that are linked from now on, and where the files that only moved have gone."""
    if found.moved or found.superseded or found.new_folders:
        progress = load_sources(home, Warehouse(home.warehouse), [env])[env]
        records: list[Data] = [FolderLinked(path=folder) for folder in found.new_folders]
        records += [source for source in found.moved if source.stem in progress.course.sources]
        records += [FolderLinked(path=folder, linked=False) for folder in found.superseded]
        journal.append_all(records, env=env, actor=actor, after=progress.folded_to)


def store(staged: Connection, home: Home, journal: Journal, readings: Sequence[ExtractedFile], actor: Actor) -> Stored:
    """The publish lock keeps two writers from choosing one stem."""
    stored, envs = Stored(), dict.fromkeys(reading.file.env for reading in readings)
    for env, progress in (load_sources(home, Warehouse(home.warehouse), envs) if envs else {}).items():
        before, namer = dict(progress.course.sources), _Namer(home, env, progress.course)
        own = sorted((one for one in readings if one.file.env == env), key=lambda one: not one.file.stem)
        named = {(source := namer.source_of(reading)).stem: (source, reading) for reading in own}
        # One that changed in media/ while it was being read is left to the next run.
        ready = [(s, r) for s, r in named.values() if not _is_in_media(home, r) or has_hash(r.file.path, s.sha256)]
        copied = [source for source, reading in ready if not _is_in_media(home, reading)]
        stored.notices += _copy_into_media(home, env, copied, before)
        new = [source for source, _ in ready if before.get(source.stem) != source]
        records = journal.append_all(new, env=env, actor=actor, after=progress.folded_to)
        read = [ReadSource(s, r.document, (home.media(env) / s.file).stat()) for s, r in ready]
        insert_sources(staged, env, read, arrivals_of(new, before))
        keys = _keys_with_news(staged, env, before | {source.stem: source for source in new})
        last = max(((record.at, record.id) for record in records), default=progress.folded_to)
        journal.append_all(keys, env=env, actor=actor, after=last)
        home.index_file(env, "any").parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for source, reading in ready:
            home.index_file(env, source.stem).write_bytes(render_index(source.stem, reading.document).encode())
        stored.sources += [(source, reading.document) for source, reading in ready]
        stored.replaced |= {s.stem for s, _ in ready if s.stem in before and before[s.stem].sha256 != s.sha256}
    return stored


def arrivals_of(sources: Iterable[SourceAdded], before: Mapping[str, SourceAdded]) -> dict[str, Arrival]:
    """By stem. A source that is only read again, as in a rebuild, has none."""
    return {
        source.stem: "edited" if source.stem in before else "added"
        for source in sources
        if source.stem not in before or before[source.stem].sha256 != source.sha256
    }


def _keys_with_news(staged: Connection, env: str, recorded: Mapping[str, SourceAdded]) -> list[SourceAdded]:
    """The papers and files of answers that have answered questions which their records do not have yet."""
    return [
        recorded[stem].model_copy(update={"answered": answered})
        for stem, answered in answered_by_keys(staged, env).items()
        if stem in recorded and recorded[stem].answered != answered
    ]


def _is_in_media(home: Home, reading: ExtractedFile) -> bool:
    return reading.file.path.is_relative_to(home.media(reading.file.env))


def _copy_into_media(home: Home, env: str, sources: Sequence[SourceAdded], before: dict[str, SourceAdded]) -> list[str]:
    """Returns a line for each copy there that the learner had edited."""
    notices = []
    for source in sources:
        if (old := before.get(source.stem)) and (copy := home.media(env) / old.file).is_file():
            if checksum_of(copy) not in (old.sha256, source.sha256):
                notices.append(
                    f"You had edited media/{env}/{old.file}. That version is kept at {keep_copy(home, copy)}."
                )
            if old.file != source.file:
                keep_copy(home, copy)
                copy.unlink()
    overwrite(home, {home.media(env) / source.file: source.sha256 for source in sources})
    return notices


class _Namer:
    def __init__(self, home: Home, env: str, course: CourseState) -> None:
        self._home, self._env, self._course = home, env, course
        self._sources, self._files = dict(course.sources), media_files(home, env)
        self._by_file = {source.file: source for source in course.sources.values()}
        self._by_origin = {source.origin: source.stem for source in course.sources.values()}
        self._taken = {stem.casefold() for stem in course.sources}
        self._in_media = {Path(file).stem.casefold() for file in self._files}
        self._numbers = Counter[str]()

    def source_of(self, reading: ExtractedFile) -> SourceAdded:
        file, folder = reading.file, self._home.media(self._env)
        fields: dict[str, Any] = {"sha256": reading.sha256, "encoding": file.encoding}
        if _is_in_media(self._home, reading):
            fields["file"] = file.path.relative_to(folder).as_posix()
            known = self._sources.get(file.stem) or self._by_file.get(fields["file"])
            if not known:
                known = SourceAdded(stem=self._free(file.path.name, is_in_media=True), **fields)
                self._left_behind[reading.sha256] = known
        else:
            known = self._sources.get(file.stem or self._by_origin.get(file.origin, "")) or self._new(reading)
            if file.origin:
                fields |= {
                    "origin": file.origin,
                    "fetched": file.fetched,
                    "in_folder": known.in_folder or bool(file.folder),
                }
                fields |= {"name": file.name} if file.folder or known.stem not in self._course.sources else {}
            if Path(known.file).suffix.lower() != file.path.suffix.lower():
                fields["file"] = known.stem + file.path.suffix.lower()
        if self._by_origin.get(known.origin) == known.stem:
            del self._by_origin[known.origin]
        source = self._sources[known.stem] = known.model_copy(update=fields)
        self._by_origin[source.origin] = source.stem
        return source

    def _new(self, reading: ExtractedFile) -> SourceAdded:
        if adopted := self._left_behind.pop(reading.sha256, None):
            return adopted if adopted.stem else adopted.model_copy(update={"stem": self._free(adopted.file, True)})
        file = reading.file
        # A source that was removed comes back under the stem that its points and citations have.
        stem = self._former.get(reading.sha256) or self._former.get(file.origin or "")
        if stem and stem.casefold() not in self._taken and stem.casefold() not in self._in_media:
            self._taken.add(stem.casefold())
        else:
            stem = self._free(f"{file.name or file.path.stem}.x", is_in_media=False)
        return SourceAdded(stem=stem, file=stem + file.path.suffix.lower(), sha256=reading.sha256)

    def _free(self, file: str, is_in_media: bool) -> str:
        """The stem of a deleted note is not given to another, whose questions its history would then count for."""
        stem = base = free_stem(file, ())
        while (folded := stem.casefold()) in self._taken or (
            not is_in_media and (folded in self._in_media or folded in self._deleted)
        ):
            self._numbers[base] += 1
            stem = f"{base}-{self._numbers[base] + 1}"
        self._taken.add(folded)
        return stem

    @cached_property
    def _deleted(self) -> set[str]:
        return {stem.casefold() for stem in self._course.deleted}

    @cached_property
    def _former(self) -> dict[str | None, str]:
        versions = (old for stem in sorted(self._course.removed_stems()) for old in self._course.earlier[stem])
        return {known_by: old.stem for old in versions for known_by in (old.sha256, old.origin)}

    @cached_property
    def _left_behind(self) -> dict[str, SourceAdded]:
        """By checksum. An add that was killed can leave its copy with no record, or with one from the ingest flow."""
        found = {source.sha256: source for source in self._course.sources.values() if not source.origin}
        for file in self._files.keys() - self._by_file.keys():
            checksum = checksum_of(self._files[file])
            found.setdefault(checksum, SourceAdded(stem="", file=file, sha256=checksum))
        return found
