"""Edits the text of a map.toml table by table, so that what the learner typed around a change stays as it is."""

import re
from dataclasses import dataclass
from typing import Any

from yat.text.patterns import regex

Row = dict[str, Any]

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_TOKEN = regex(
    rf"{_STRING}|(?P<comment>#[^\r\n]*)|^(?P<header>[ \t]*\[\[[ \t]*(?P<name>points|drafted)[ \t]*\]\])",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Table:
    """A [[points]] or [[drafted]] table with the comments above it, or, with no name, the top of the file."""

    name: str
    text: str

    @classmethod
    def of(cls, name: str, row: Row) -> "Table":
        import tomlkit  # only drafting writes the map

        return cls(name, tomlkit.dumps({name: [row]}))

    def changed(self, before: Row, after: Row) -> "Table":
        """Only the keys that differ are touched. A comment on one of them moves above the table."""
        import tomlkit

        if before == after:
            return self
        if self.text.strip() == Table.of(self.name, before).text.strip():
            return Table.of(self.name, after)
        document: Any = tomlkit.parse(self.text)
        row = document[self.name][0]
        for key in before | after:
            if before.get(key) != after.get(key):
                if key in after:
                    row[key] = after[key]
                else:
                    row.pop(key, None)
        text = tomlkit.dumps(document)
        staying = _comments(text)
        return Table(self.name, "".join(line for line in _comments(self.text) if line not in staying) + text)

    def removed(self) -> "Table":
        return Table("", "".join(_comments(self.text)))


def split(text: str) -> list[Table]:
    starts, comment_lines = [(0, "")], dict[int, int]()  # the start of each, by the start of the next line
    for token in _TOKEN.finditer(text):
        line = text.rfind("\n", 0, token.start()) + 1
        if token["comment"] and not text[line : token.start()].strip():
            comment_lines[text.find("\n", token.end()) + 1] = line
        elif token["header"]:
            while line in comment_lines:
                line = comment_lines.pop(line)
            starts.append((line, token["name"]))
    ends = [start for start, _ in starts[1:]] + [len(text)]
    return [Table(name, text[start:end]) for (start, name), end in zip(starts, ends, strict=True)]


def joined(tables: list[Table]) -> str:
    return "\n".join(table.text.rstrip() + "\n" for table in tables if table.text.strip())


def _comments(text: str) -> list[str]:
    return [token["comment"] + "\n" for token in _TOKEN.finditer(text) if token["comment"]]
