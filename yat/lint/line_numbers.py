"""Finds the line of each key and list item in a TOML or YAML text, which the parsers that load them do not keep."""

import re
import tomllib
from collections import deque
from itertools import count
from typing import NamedTuple

Key = tuple[str | int, ...]  # as in ("points", 2, "requires", 0)

_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:\\.|[^"\\])*"'
    r"|'[^']*'"
    r"|#[^\n]*|[\[\]{}=,.\n]|[^\s\[\]{}=,.#]+",
    re.DOTALL,
)


class _Token(NamedTuple):
    text: str
    line: int


def line_of(lines: dict[Key, int], key: Key) -> int:
    """A key that is missing belongs to the nearest table that is there."""
    return next((lines[key[:end]] for end in range(len(key), 0, -1) if key[:end] in lines), 1)


def yaml_lines(text: str) -> dict[Key, int]:
    """Of valid YAML."""
    import yaml

    lines: dict[Key, int] = {}

    def visit(node: yaml.Node, key: Key, above: tuple[yaml.Node, ...]) -> None:
        if node in above or isinstance(node, yaml.ScalarNode):  # an alias can hold itself
            return
        for place, item in enumerate(node.value):
            head, value = item if isinstance(node, yaml.MappingNode) else (item, item)
            inner = (*key, str(head.value) if isinstance(node, yaml.MappingNode) else place)
            lines[inner] = head.start_mark.line + 1
            visit(value, inner, (*above, node))

    if root := yaml.compose(text, yaml.SafeLoader):
        visit(root, (), ())
    return lines


def toml_lines(text: str) -> dict[Key, int]:
    """Of valid TOML."""
    return _TomlWalk(text).lines


class _TomlWalk:
    def __init__(self, text: str) -> None:
        self.lines: dict[Key, int] = {}
        self._last_item: dict[Key, int] = {}  # of each [[array of tables]]
        self._tokens: deque[_Token] = deque()
        line = 1
        for token in _TOKEN.findall(text + "\n"):
            if not token.startswith("#"):
                self._tokens.append(_Token(token, line))
            line += token.count("\n")
        table: Key = ()
        while self._tokens:
            if self._take("["):
                table = self._header()
            elif not self._take("\n"):
                self._pair(table)

    def _take(self, *texts: str) -> bool:
        return self._tokens[0].text in texts and bool(self._tokens.popleft())

    def _key(self, key: Key) -> Key:
        while True:
            token = self._tokens.popleft()
            key = (*key, *tomllib.loads(f"{token.text} = 0")) if token.text[0] in "\"'" else (*key, token.text)
            self.lines.setdefault(key, token.line)
            if not self._take("."):
                return key
            if key in self._last_item:
                key = (*key, self._last_item[key])

    def _header(self) -> Key:
        line, is_array = self._tokens[0].line, self._take("[")
        key = self._key(())
        if is_array:
            self._last_item[key] = self._last_item.get(key, -1) + 1
            key = (*key, self._last_item[key])
        self.lines[key] = line
        while self._take("]"):
            pass
        return key

    def _pair(self, table: Key) -> None:
        key = self._key(table)
        self._take("=")
        self._value(key)

    def _value(self, key: Key) -> None:
        if self._take("["):
            places = count()
            while not self._take("]"):
                if not self._take(",", "\n"):
                    item = (*key, next(places))
                    self.lines[item] = self._tokens[0].line
                    self._value(item)
        elif self._take("{"):
            while not self._take("}"):
                if not self._take(",", "\n"):
                    self._pair(key)
        else:
            while self._tokens[0].text not in (",", "]", "}", "\n"):
                self._tokens.popleft()
