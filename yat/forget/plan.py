"""Works out everything that forgetting a target would change, and changes nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from yat.forget.derived_files import derived_files_of
from yat.forget.erased_records import lessons_of, own_records, with_dependants
from yat.forget.erased_words import ErasedWords, erased_words_of
from yat.forget.in_deeptutor import DeepTutorData, deeptutor_data_of, syncs_in
from yat.forget.journal_lines import JournalLines, read_lines, records_in
from yat.forget.kept_records import Redaction, moved_retractions
from yat.forget.map_edits import MapEdit, map_without
from yat.forget.notebook_edits import notebook_edits, wording_of
from yat.forget.repeated_words import Phrases, as_name, runs_of, telling_words
from yat.forget.source_copies import SourceCopies
from yat.forget.target import Target, TargetKind, find_target, is_folder_name
from yat.forget.unfinished import ErasureIntent, unfinished
from yat.forget.web_screens import screen_edits
from yat.home.edited_files import as_saved
from yat.home.env.env_file import load_envs
from yat.home.paths import Home
from yat.records import kinds
from yat.records.kinds import FilesLeftOut
from yat.records.record import Record
from yat.rules.drafting.course import CourseState, is_under
from yat.rules.fold import replay
from yat.sources.removing import leaving_out
from yat.study.drafting.uploads import UPLOADS
from yat.warehouse.checksum import despite_damage
from yat.warehouse.connection import Warehouse
from yat.warehouse.lost_records import rescue_records

_FEW = 3  # originals that are named one by one


@dataclass(frozen=True)
class ErasurePlan:
    intent: ErasureIntent
    lines: JournalLines
    files: dict[Path, bytes | None]  # new content, or None for a file or folder that goes
    screens: dict[Path, bytes | None]  # the same for the web app's, which are not reported: they hold nothing new
    kinds: dict[str, int]  # how many records of each go
    points: list[str]
    elsewhere: list[str]  # copies that it knows of and leaves
    profile_lines: list[str]  # in force or proposed, which go with any part of their evidence
    reopened: list[str]  # sub-tasks whose completion goes
    in_deeptutor: list[DeepTutorData]
    left_out: list[FilesLeftOut]  # so that a linked folder does not bring the source back


def plan_forgetting(home: Home, what: TargetKind, name: str, env: str | None) -> ErasurePlan:
    despite_damage(lambda: rescue_records(home))  # erasing deletes the warehouse, which may hold their last copy
    lines, earlier = read_lines(home), unfinished(home)
    found = records_in(lines)
    target = find_target(home, found, earlier, what, name, env)
    begun = earlier.get(target) or ErasureIntent(target=target)
    records = [begun.rewritten.get(record.id, record) for record in found]
    copies = None if what == "lesson" else SourceCopies(home, target, records)
    map_file = home.envs / (target.env or "") / "map.toml"
    edit = map_without(map_file, target.name, copies.runs) if copies and target.env else MapEdit()

    redaction = _redaction(home, target, records, begun, copies, edit)
    moved = {record.id: record for record in moved_retractions(records, redaction.erased) if what != "env"}
    erased = redaction.erased - moved.keys()
    kept = {r.id: redaction.applied_to(moved.get(r.id, r)) for r in records if r.id not in erased}
    intent = ErasureIntent(
        target=target,
        erased=frozenset(erased),
        lessons=frozenset(redaction.lessons),
        rewritten=begun.rewritten | {r.id: kept[r.id] for r in _one_per_id(found) if kept.get(r.id, r) != r},
        bad_lines=begun.bad_lines | set(_bad_lines(lines, redaction)),
        is_recorded=begun.is_recorded,
    )

    files = {} if what == "env" else _notebooks(home, records, erased, target, edit)
    if edit.text is not None:
        files[map_file] = as_saved(map_file, edit.text)
    files |= dict.fromkeys(path for path in _own_files(home, target, copies) if path.exists() or path.is_symlink())
    files |= dict.fromkeys(derived_files_of(home, target, [record for record in records if record.id in erased]))
    gone = [record.data for record in _one_per_id(records) if record.id in erased]
    done = [data.title for data in gone if isinstance(data, kinds.SubtaskMarked) and data.status == "completed"]
    return ErasurePlan(
        intent=intent,
        lines=lines,
        files=files,
        screens=screen_edits(home, redaction, [r for r in found if r.id in erased or r.id in intent.rewritten]),
        kinds=dict(Counter(data.kind for data in gone)),
        points=[point.id for point in edit.points],
        elsewhere=_elsewhere(files, copies, _course_of(records, target)),
        profile_lines=[data.text for data in gone if isinstance(data, kinds.ProfileProposed | kinds.PreferenceStated)],
        reopened=[] if what == "env" else done,
        in_deeptutor=deeptutor_data_of(records, erased),
        left_out=leaving_out(_course_of(records, target), copies.versions[-1:]) if copies and target.env else [],
    )


def _course_of(records: Sequence[Record], target: Target) -> CourseState:
    """Only its linked folders."""
    env = target.env or target.name
    return replay([one for one in records if one.env == env and isinstance(one.data, kinds.FolderLinked)]).course


def line_hash(raw: bytes) -> str:
    return sha256(raw).hexdigest()


def _one_per_id(records: Sequence[Record]) -> list[Record]:
    return list({record.id: record for record in records}.values())


def _redaction(
    home: Home,
    target: Target,
    records: Sequence[Record],
    begun: ErasureIntent,
    copies: SourceCopies | None,
    edit: MapEdit,
) -> Redaction:
    own = own_records(records, target, edit.ids) | begun.erased
    erased = with_dependants(records, own, target)
    gone = [record for record in records if record.id in erased]
    envs = {record.env for record in gone if record.env} | {target.env or target.name}
    names = _names(home, target, copies)
    of_source = _source_wording(copies, edit, gone, names) if copies and target.env else ErasedWords(names, Phrases())
    remaining = _remaining_text(home, target, envs)
    redaction = Redaction(
        target=target,
        erased=erased,
        lessons=lessons_of(records, target) | begun.lessons,
        points=edit.ids,
        erased_words=erased_words_of(records, erased, of_source, remaining, commands_stay=not target.env),
        names=names,
        notes=wording_of(*_notes(records, erased)),
        noted={(record.env, record.data.point) for record in gone if isinstance(record.data, kinds.NoteKept)},
        envs=set(envs),
        since=gone[0] if gone and target.what == "lesson" else None,
    )
    own |= {record.id for record in records if record.id not in erased and redaction.must_go(record)}
    own |= syncs_in(records, {target.env} if target.what == "source" else {env for env, _ in redaction.noted})
    redaction.erased = with_dependants(records, own, target)
    return redaction


def _names(home: Home, target: Target, copies: SourceCopies | None) -> Phrases:
    names = [target.name]
    if target.what == "env":
        names += [env.spec.title for env in load_envs(home)[0] if env.name == target.name]
    for source in copies.versions if copies else ():
        names += [source.file, Path(source.origin or "").name, source.name or source.stem]
    return Phrases({phrase for name in names for phrase in as_name(name)})


def _source_wording(copies: SourceCopies, edit: MapEdit, gone: Sequence[Record], names: Phrases) -> ErasedWords:
    titles = [name for point in edit.points for name in (point.id, point.title, point.unit)]
    titles += [title for one in copies.documents for title in (one.title, *(part.title for part in one.sections))]
    prompts = (record.data.question.prompt for record in gone if isinstance(record.data, kinds.QuestionAsked))
    phrases = copies.runs.union(*map(as_name, titles), *map(runs_of, prompts))
    words = {word for document in copies.documents for page in document.pages for word in telling_words(page.text)}
    return ErasedWords(Phrases(phrases) | names, Phrases(words))


def _remaining_text(home: Home, target: Target, envs: set[str]) -> Iterator[str]:
    others = [env for env in load_envs(home)[0] if (target.what, target.name) != ("env", env.name)]
    yield from (f"{env.name}\n{env.spec.title}" for env in others)
    with Warehouse(home.warehouse).read() as connection:
        query = "SELECT stem, text FROM pages WHERE list_contains(?, env)"
        rows = connection.execute(query, [list(envs)]).fetchall() if connection and target.what != "env" else []
    yield from (text for stem, text in rows if (target.what, target.name) != ("source", stem))


def _notes(records: Sequence[Record], erased: set[str]) -> tuple[list[kinds.NoteKept], list[kinds.NoteKept]]:
    notes = [(record.id in erased, record.data) for record in records if isinstance(record.data, kinds.NoteKept)]
    return [note for goes, note in notes if goes], [note for goes, note in notes if not goes]


def _notebooks(
    home: Home, records: Sequence[Record], erased: set[str], target: Target, edit: MapEdit
) -> dict[Path, bytes | None]:
    edits: dict[Path, bytes | None] = {}
    for env in {record.env for record in records if record.id in erased} | {target.env}:
        if env and is_folder_name(env):
            gone, kept = _notes([record for record in records if record.env == env], erased)
            edits |= notebook_edits(home.envs / env, gone, kept, edit.points if env == target.env else [])
    return edits


def _own_files(home: Home, target: Target, copies: SourceCopies | None) -> list[Path]:
    if not copies:
        return []
    if target.env:
        index = home.index_file(target.env, target.name)
        return [
            *copies.files(),
            *[index, home.pictures(target.env, target.name), home.attachments(target.env, target.name)]
            * (index.stem == f"{target.name}.index"),
        ]
    media = home.media(target.name)
    kept = [path for path in copies.files() if not path.is_relative_to(media)]
    derived = (home.index_file(target.name, "any").parent, home.attachments(target.name, "any").parent)
    return [*kept, media, *derived, home.envs / target.name]


def _bad_lines(lines: JournalLines, redaction: Redaction) -> Iterator[str]:
    """A line that cannot be read goes if it names or repeats what goes, or lies in a file that loses its others."""
    ids = Phrases({phrase for name in redaction.erased | redaction.lessons for phrase in as_name(name)})
    telling = ids | redaction.names | redaction.erased_words.quoted
    for path, some in lines.items():
        known = {line.record.id for line in some if line.record}
        is_own = ids.is_in(path.stem) or (bool(known) and known <= redaction.erased)
        for line in some:
            if not line.record and (is_own or telling.is_in(line.raw.decode(errors="replace").replace("\\n", " "))):
                yield line_hash(line.raw)


def _elsewhere(files: dict[Path, bytes | None], copies: SourceCopies | None, course: CourseState) -> list[str]:
    gone = [path for path, content in files.items() if content is None]
    links = [link for path in gone for link in (path, *path.glob("*")) if link.is_symlink()]
    origins = sorted({source.origin for source in copies.versions if source.origin}) if copies else []
    origins = [origin for origin in origins if UPLOADS not in Path(origin).parts]  # which is gone once it is read
    folders = [folder for folder in course.folders if sum(is_under(origin, folder) for origin in origins) > _FEW]
    origins = [origin for origin in origins if not any(is_under(origin, folder) for folder in folders)]
    return [
        *(f"the original files in {folder}" for folder in folders),
        *(f"the original file, {origin}" for origin in origins),
        *(f"{link.resolve()}, which {link.name} links to" for link in links),
        *["the same bytes, which another source also has"] * bool(copies and copies.is_shared()),
    ]
