"""An env's map.toml: its points, their prerequisites, and what their gates ask. yat drafts it; the learner owns it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator
from pydantic_core import to_json

from yat.errors import YatError
from yat.home.edited_files import AnyCase, Typed, Words, parse_toml, read_text, validate, write_text
from yat.home.env.env_file import Env
from yat.home.env.map_editing import Row, Table, joined, split
from yat.text.card_ids import is_card_id

PointKind = Annotated[Literal["fact", "concept", "procedure"], AnyCase]
_Figure = Annotated[str, Field(pattern=r"^.+:[ps]\d{1,9}#\w+$")]  # a location and a checksum

_PARTS = ("title", "requires", "gate", "help")
_HEADER = """\
# The points behind this subject's units. Edit, reorder, add or delete them; `yat lint` checks the result.
# yat appends drafts. A model fills their gaps, and replaces no point that you have edited or begun.
# When a source changes, its points follow it, except in what you have edited.
# To have a chapter drafted again, delete its points and its [[drafted]] entry.
"""


class ShortQuestion(Typed):
    ask: str = Field(min_length=1)
    answers: tuple[Annotated[Words, Field(min_length=1)], ...] = ()
    quote: str = ""  # words from the source, which tie it to its passage; the point's own by default
    hints: tuple[Words, ...] = ()
    why: str = ""
    options: tuple[Words, ...] = ()

    @model_validator(mode="after")
    def _has_its_answer(self) -> Self:
        if self.options and self.answers and self.answers[0] not in self.options:
            raise ValueError(f"the answer {self.answers[0]!r} is none of the options.")
        if len(self.options) > 9:
            raise ValueError("a question has nine options at most.")
        return self


class WrittenQuestion(ShortQuestion):
    label: Words = ""  # what the book calls it, such as "Exercise 14"; its answer is then as printed, or missing
    figures: tuple[_Figure, ...] = ()  # shown with it
    answer_figures: tuple[_Figure, ...] = ()
    more_quotes: tuple[str, ...] = ()  # of the other passages that it rests on
    other_answers: tuple[Words, ...] = ()  # of other flashcards with the same front
    by: str = ""  # the model that wrote it, if that did not write its point

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not self.answers and not self.label:
            raise ValueError("a question needs `answers`.")
        return self


class WrittenIdea(Typed):
    about: Words = Field(min_length=1)
    says: Words = Field(min_length=1)


class Point(Typed):
    id: Words = Field(min_length=1)
    title: Words
    unit: Words = ""
    section: Words = ""  # of the book, with its number
    kind: PointKind = "concept"
    requires: tuple[Words, ...] = ()
    was: tuple[Words, ...] = ()  # earlier ids, whose history it keeps
    location: str = ""
    quote: str = ""
    lost: bool = False  # the source no longer has its quote
    by: str = ""  # the model that wrote it; with no quote, it is from no source
    reading: str = ""  # what teaches it, if no source does
    example: str = ""
    hints: tuple[Words, ...] = ()  # for each of its questions that has none
    ask: str = ""  # in place of "Explain ... in your own words"
    ideas: tuple[WrittenIdea, ...] = Field(default=(), max_length=9)
    questions: tuple[WrittenQuestion, ...] = ()

    @field_validator("location")
    @classmethod
    def _is_a_location(cls, where: str) -> str:
        if where and not re.fullmatch(r".+:[ps]\d{1,9}", where):
            raise ValueError(f"{where!r} is not a location such as NAME:p14 or NAME:s2.")
        return where

    @property
    def stem(self) -> str:
        return self.location.rpartition(":")[0]

    @property
    def is_card(self) -> bool:
        """Whether it is a flashcard of one of the sources."""
        return is_card_id(self.id)

    @property
    def name(self) -> str:
        """What a learner would call it by in a command."""
        return f"“{self.title}”" if self.is_card else self.id

    @property
    def topic(self) -> str:
        return self.section or self.unit

    @property
    def anchor(self) -> str:
        """The words that tie the point to its passage."""
        return self.quote or next((question.quote for question in self.questions if question.quote), "")


class Drafted(Typed):
    """A chapter that yat has drafted, and leaves alone even if its points are deleted."""

    source: Words
    chapter: Words
    by: str = "outline"
    completed_by: str = ""  # the model that has filled its gaps
    digest: str = ""  # of its points, to tell whether the learner has edited them
    version: Words = ""  # the start of the source's SHA-256 when the points last followed it
    text_checksum: Words = ""  # and of the text that was read from it
    rules: int = 0  # the version of the rules that drafted it
    fingerprints: dict[str, Words] = Field(default_factory=dict)  # by id, to tell which parts the learner has edited

    def of(self, points: Sequence[Point]) -> "Drafted":
        fingerprints = {point.id: fingerprint(point) for point in points}
        return self.model_copy(update={"digest": digest_of(points), "fingerprints": fingerprints})


class PointMap(Typed):
    points: tuple[Point, ...] = ()
    drafted: tuple[Drafted, ...] = ()

    @model_validator(mode="after")
    def _is_a_graph(self) -> Self:
        names = Counter(name for point in self.points for name in {point.id, *point.was})
        if twice := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"two points have the id {twice[0]!r}, in `id` or `was`. Rename one.")
        for point in self.points:
            if unknown := set(point.requires) - names.keys():
                raise ValueError(
                    f"{point.id!r} requires {min(unknown)!r}, which is no point's id. "
                    "Correct it or take it out of `requires`; `yat lint` gives the line."
                )
        try:
            TopologicalSorter(self.prerequisites()).prepare()
        except CycleError as error:
            raise ValueError(f"the prerequisites go in a circle: {' → '.join(error.args[1])}.") from None
        return self

    def prerequisites(self) -> dict[str, tuple[str, ...]]:
        """By today's ids, though `requires` may still use an earlier one."""
        return {point.id: self.required_by(point) for point in self.points}

    def required_by(self, point: Point) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.ids[name] for name in point.requires)) if point.requires else ()

    # A map outlives many turns, and with flashcards it may have tens of thousands of points.

    @cached_property
    def by_id(self) -> dict[str, Point]:
        return {point.id: point for point in self.points}

    @cached_property
    def places(self) -> dict[str, int]:
        return {point.id: place for place, point in enumerate(self.points)}

    @cached_property
    def ids(self) -> dict[str, str]:
        """Today's id of each point, by every id that it has had."""
        return {name: point.id for point in self.points for name in (point.id, *point.was)}

    @cached_property
    def _facts(self) -> dict[str, list[Point]]:
        found: dict[str, list[Point]] = {}
        for point in (point for point in self.without_cards if not point.lost):
            for name in _title_and_clue(point):
                found.setdefault(name, []).append(point)
        return found

    def facts_like(self, point: Point) -> list[Point]:
        """The other facts from the sources that have its title, or its first question."""
        return [other for name in _title_and_clue(point) for other in self._facts.get(name, ()) if other.id != point.id]

    @cached_property
    def without_cards(self) -> list[Point]:
        return [point for point in self.points if not point.is_card]


def _title_and_clue(point: Point) -> list[str]:
    if point.kind != "fact" or not point.quote:
        return []
    clues = [question.ask for question in point.questions[:1] if "\n“" in question.ask]
    return [point.title.casefold().removesuffix("s"), *clues]


def map_path(env: Env) -> Path:
    return env.folder / "map.toml"


def load_map(env: Env) -> PointMap:
    path = map_path(env)
    return _parse(read_text(path), path) if path.exists() else _parse("", path)


@lru_cache(maxsize=8)  # the web app reads the map at every click
def _parse(text: str, path: Path) -> PointMap:
    return validate(PointMap, parse_toml(text, path), path)


def append_drafts(env: Env, draft: Callable[[PointMap], Sequence[tuple[Drafted, Sequence[Point]]]]) -> PointMap:
    """`draft` sees the map as it is under the lock, so two processes never draft one chapter twice."""
    with _editing(env) as (text, save):
        current = _parse(text, map_path(env))
        tables = [table for mark, points in draft(current) for table in _tables(mark.of(points), points)]
        return save(_appended(env, text, tables)) if tables else current


def append_points(env: Env, points: Sequence[Point]) -> PointMap:
    with _editing(env) as (text, save):
        return save(_appended(env, text, _point_tables(points)))


def replace_point(env: Env, name: str, edit: Callable[[Point], Point]) -> None:
    with changing(env) as (current, change):
        change(MapChange({point.id: edit(point) for point in current.points if point.id == name}), lambda: None)


def untouched(env: Env, mark: Drafted, points: Sequence[Point]) -> set[str]:
    """The ids of those points that stand in the file as yat drafted them, with not so much as a comment added."""
    written = {table.text.strip() for table in split(read_text(map_path(env)))} if points else set()
    return {
        point.id
        for point in points
        if mark.fingerprints.get(point.id) == fingerprint(point) and _point_tables([point])[0].strip() in written
    }


def digest_of(points: Sequence[Point]) -> str:
    written = "".join(point.model_dump_json(exclude_defaults=True) for point in points)
    return sha256(written.encode()).hexdigest()[:12]


def fingerprint(point: Point, earlier: str = "", keeping: Collection[str] = ()) -> str:
    """A checksum of each part that can be edited by itself. Those in `keeping` are taken from `earlier`."""
    questions = point.questions
    asked = [(q.ask, q.answers, q.options, q.quote) for q in questions]
    values = (  # a later field counts only where it is set, so that stored fingerprints hold
        point.title,
        point.requires,
        (point.kind, point.quote, point.ideas, asked, *filter(None, [point.ask])),
        (point.example, [(q.hints, q.why) for q in questions if q.hints or q.why], *point.hints),
    )
    old = dict(zip(_PARTS, earlier.split("-"), strict=False))
    return "-".join(
        old.get(part, "") if part in keeping else sha256(to_json(value)).hexdigest()[:6]
        for part, value in zip(_PARTS, values, strict=True)
    )


def edited_parts(point: Point, drafted: str) -> set[str]:
    """Against its fingerprint as it was drafted. With none, every part is the learner's."""
    old = dict(zip(_PARTS, drafted.split("-"), strict=False))
    return {part for part, now in zip(_PARTS, fingerprint(point).split("-"), strict=True) if old.get(part) != now}


def _tables(mark: Drafted, points: Sequence[Point]) -> list[str]:
    return [Table.of("drafted", _row(mark)).text, *_point_tables(points)]


def _point_tables(points: Sequence[Point]) -> list[str]:
    return [Table.of("points", _row(point)).text for point in points]


def _row(entry: Point | Drafted) -> Row:
    if isinstance(entry, Point):
        return entry.model_dump(mode="json", exclude_defaults=True) | {"kind": entry.kind}
    return {key: value for key, value in entry.model_dump().items() if value or key == "chapter"}


class MapChange(NamedTuple):
    points: Mapping[str, Point | None]  # by the id that each has now; None takes it out
    added: Sequence[tuple[str, Point]] = ()  # each after the id that it follows, or with none, first in its unit
    stems: Collection[str] = ()  # whose marks are replaced
    marks: Sequence[Drafted] = ()


def changed_text(text: str, path: Path, change: MapChange) -> str:
    """Each new mark goes ahead of its first point. One that has a digest gets that of its points as they then stand."""
    current, tables = _parse(text, path), split(text)
    entries: dict[str, Iterator[Point | Drafted]] = {"points": iter(current.points), "drafted": iter(current.drafted)}
    if sum(bool(table.name) for table in tables) != len(current.points) + len(current.drafted):
        raise YatError(f"{path}: yat cannot change `points = [...]`. Give each a [[points]] header.")
    following, marks = defaultdict[str, list[Point]](list), list(change.marks)
    for after, point in change.added:
        following[after].append(point)
    written, points = list[Table | Drafted](), list[Point]()

    def write(point: Point, table: Table, name: str) -> None:
        waiting = [(point, table, name)]
        while waiting:
            point, table, name = waiting.pop()
            if mark := next((m for m in marks if not {point.id, *point.was}.isdisjoint(m.fingerprints)), None):
                marks.remove(mark)
                written.append(mark)
            written.append(table)
            points.append(point)
            waiting += [(new, Table.of("points", _row(new)), new.id) for new in reversed(following.pop(name, []))]

    def write_first(unit: str | None) -> None:
        for new in [new for new in following[""] if unit in (None, new.unit)]:
            following[""].remove(new)
            write(new, Table.of("points", _row(new)), new.id)

    for table in tables:
        entry = next(entries[table.name]) if table.name else None
        if not isinstance(entry, Point):
            written.append(table.removed() if entry and entry.source in change.stems else table)
        elif new := change.points.get(entry.id, entry):
            write_first(new.unit)
            write(new, table.changed(_row(entry), _row(new)), entry.id)
        else:
            written.append(table.removed())
    write_first(None)

    def table_of(mark: Drafted) -> Table:
        digest = mark.digest and digest_of([point for point in points if point.id in mark.fingerprints])
        return Table.of("drafted", _row(mark.model_copy(update={"digest": digest})))

    edited = joined([entry if isinstance(entry, Table) else table_of(entry) for entry in (*written, *marks)])
    _parse(edited, path)
    return edited


@contextmanager
def changing(env: Env) -> Iterator[tuple[PointMap, Callable[[MapChange, Callable[[], object]], None]]]:
    """The map under its lock, and a way to change it. That calls its second argument just before it saves."""
    with _editing(env) as (text, save):

        def change(wanted: MapChange, before_saving: Callable[[], object]) -> None:
            edited = changed_text(text, map_path(env), wanted)
            before_saving()
            save(edited)

        yield _parse(text, map_path(env)), change


def _appended(env: Env, text: str, tables: Sequence[str]) -> str:
    if re.search(r"^[ \t]*(points|drafted)[ \t]*=", text, re.MULTILINE):
        raise YatError(f"{map_path(env)}: yat cannot append to `points = [...]`. Give each a [[points]] header.")
    return "\n".join([text.rstrip() + "\n" if text.strip() else _HEADER, *tables])


def rename_point(env: Env, old: str, new_id: str, title: str) -> None:
    """Comments and layout stay as the learner left them."""
    import tomlkit

    with _editing(env) as (text, save):
        document: Any = tomlkit.parse(text)
        for point in document["points"]:
            if str(point["id"]).strip() == old:
                point["title"] = title or point["title"]
                if new_id != old:
                    point["id"], point["was"] = new_id, [*(n for n in point.get("was", []) if n != new_id), old]
            for place, name in enumerate(point.get("requires", [])):
                if str(name).strip() == old:
                    point["requires"][place] = new_id
        save(tomlkit.dumps(document))


@contextmanager
def _editing(env: Env) -> Iterator[tuple[str, Callable[[str], PointMap]]]:
    from filelock import FileLock

    path = map_path(env)

    def save(text: str) -> PointMap:
        checked = _parse(text, path)
        write_text(path, text)
        return checked

    with FileLock(env.folder / ".map.lock"):
        yield read_text(path) if path.exists() else "", save
