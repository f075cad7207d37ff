"""Takes a source's points out of map.toml, and leaves the other tables as they were typed."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from yat.extract.document import parse_location
from yat.forget.repeated_words import runs_of
from yat.home.edited_files import parse_toml, read_text, validate
from yat.home.env.map_editing import Table, split
from yat.home.env.point_map import Point, PointMap


@dataclass(frozen=True)
class MapEdit:
    points: list[Point] = field(default_factory=list)  # those that go
    text: str | None = None  # None if the file stays as it is

    @property
    def ids(self) -> set[str]:
        return {name for point in self.points for name in (point.id, *point.was)}


def map_without(path: Path, stem: str, source_runs: set[str]) -> MapEdit:
    if not path.exists():
        return MapEdit()
    text = read_text(path)

    def is_from_source(point: Point) -> bool:
        if point.location:
            return parse_location(point.location)[0] == stem
        return bool(runs := runs_of(point.anchor)) and runs <= source_runs

    points = [point for point in validate(PointMap, parse_toml(text, path), path).points if is_from_source(point)]
    ids = MapEdit(points).ids
    edited = "".join(_edited(table, path, stem, ids) for table in split(text))
    validate(PointMap, parse_toml(edited, path), path)
    return MapEdit(points, None if edited == text else edited)


def _edited(table: Table, path: Path, stem: str, ids: set[str]) -> str:
    def goes(row: Any) -> bool:
        return str(row.get("id", "")).strip() in ids or str(row.get("source", "")).strip() == stem

    rows = [row for some in parse_toml(table.text, path).values() for row in some]
    if table.name and all(map(goes, rows)):
        return ""
    if not any(goes(row) or ids.intersection(map(str, row.get("requires", ()))) for row in rows):
        return table.text
    document: Any = tomlkit.parse(table.text)
    for some in document.values():
        for place in reversed(range(len(some))):
            if goes(some[place]):
                del some[place]
            elif "requires" in some[place]:
                some[place]["requires"] = [name for name in some[place]["requires"] if str(name) not in ids]
    return tomlkit.dumps(document)
