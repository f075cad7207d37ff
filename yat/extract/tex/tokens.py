"""Cuts LaTeX into tokens, and hands them out one at a time or as a command's arguments."""

import re
from collections.abc import Iterable, Iterator, Sequence

from yat.errors import YatError

PARAGRAPH, SPACE = r"\par", " "

_LISTINGS = r"[BL]?[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?"
_TOKEN = re.compile(
    rf"\\begin ?\{{(?P<listing>{_LISTINGS})\}}(?:\[[^\]]{{0,500}}\])?(?:(?<=[\]d}}])\{{[\w+#-]{{1,20}}\}})?"
    r"(?P<lines>.*?)(?:\\end ?\{(?P=listing)\}|\Z)"
    r"|\\(?:verb\*?|lstinline(?:\[[^\]\n]{0,200}\])?|mintinline\{\w{1,20}\}|url|nolinkurl)"
    r"(?:\{(?P<braced>[^}\n]{0,500})\}|(?P<fence>[^a-zA-Z\s{])(?P<fenced>[^\n]{0,500}?)(?P=fence))"
    r"|(?P<link>\\href\{[^{}\n]{0,1000}\})"
    r"|(?P<command>\\[a-zA-Z@]{1,64}+)(?:[ \t]*+\n(?![ \t]*\n)[ \t]*+|[ \t]*+)"
    r"|(?P<comment>%[^\n]*+(?:\n[ \t]*+(?!\n))?)"
    r"|(?P<space>[ \t\n]++)"
    r"|\\.|[^\W_]{1,64}|---?|``|''|.",
    re.DOTALL,
)
# Macros may make this many characters, beside so many for each of the file's own.
_SPARE, _FOR_EACH = 1_000_000, 10


class Verbatim(str):
    """Text in which nothing is a command."""

    __slots__ = ()
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other


class Listing(Verbatim):
    __slots__ = ()


def tokens_of(text: str) -> Iterator[str]:
    for found in _TOKEN.finditer(text):
        match found.lastgroup:
            case None:
                yield "\\ " if found[0] in ("\\\n", "\\\t") else found[0]
            case "command":
                yield found["command"]
            case "space":
                yield PARAGRAPH if found[0].count("\n") > 1 else SPACE
            case "lines" if not found["listing"].startswith(("comment", "filecontents")):
                yield Listing(found["lines"])
            case "braced" | "fenced" as name:
                yield Verbatim(found[name])


def is_command(token: str) -> bool:
    return token[:1] == "\\" and not isinstance(token, Verbatim)


class Tokens:
    def __init__(self, text: str) -> None:
        self._ahead = list(tokens_of(text))[::-1]
        self._spare = _SPARE + _FOR_EACH * len(text)

    def take(self) -> str | None:
        return self._ahead.pop() if self._ahead else None

    def peek(self) -> str | None:
        return self._ahead[-1] if self._ahead else None

    def put(self, tokens: Sequence[str], maker: str = "an argument that is never closed") -> None:
        """To be read next. Every way to go round in circles or to grow passes through here."""
        self._spare -= 1 + len(tokens) + sum(map(len, tokens))
        if self._spare < 0:
            raise YatError(
                f"its macros expand past the limit, at {maker}. Check for one that calls itself, or add the PDF."
            )
        self._ahead += reversed(tokens)

    def takes(self, wanted: str) -> bool:
        """Takes that token, and the spaces before it, if it is next."""
        if is_next := self.is_next(wanted):
            self._skip_spaces()
            self._ahead.pop()
        return is_next

    def is_next(self, wanted: str) -> bool:
        return next((token for token in self._ahead[:-9:-1] if token != SPACE), None) == wanted

    def argument(self) -> list[str]:
        """A group without its braces, or else one command or character."""
        self._skip_spaces()
        if (token := self.peek()) is None or token in ("}", PARAGRAPH):
            return []
        self._ahead.pop()
        if token == "{":
            return self.until(["}"])
        if len(token) > 1 and token.isalnum() and not isinstance(token, Verbatim):
            self._ahead.append(token[1:])
            return [token[0]]
        return [token]

    def option(self, opening: str = "[", closing: str = "]") -> list[str] | None:
        return self.until([closing], is_short=True) if self.takes(opening) else None

    def until(self, end: Sequence[str], *, is_short: bool = False) -> list[str]:
        """Up to the tokens that end it, outside any braces. If a short one has no end in its paragraph, it is none."""
        taken: list[str] = []
        depth, end = 0, list(end)
        while self._ahead:
            taken.append(token := self._ahead.pop())
            if not depth and token == end[-1] and taken[-len(end) :] == end:
                return taken[: -len(end)]
            depth += (token == "{") - (token == "}")
            if depth < 0 or (is_short and not depth and token == PARAGRAPH):
                break
        if end == ["}"] and not is_short:
            raise YatError(f"a brace is never closed, at “{{{''.join(taken[:12])[:40]}”. Check that LaTeX compiles it.")
        self.put(taken)
        return []

    def skip_environment(self, name: str) -> None:
        while (token := self.take()) is not None:
            if token == r"\end" and "".join(self.argument()) == name:
                return

    def skip(self, pattern: re.Pattern[str]) -> str:
        """Takes the next few tokens, as far as they match."""
        found = pattern.match("".join(self._ahead[:-25:-1]))
        left = found.end() if found else 0
        while self._ahead and 0 < len(self._ahead[-1]) <= left:
            left -= len(self._ahead.pop())
        return found[0] if found else ""

    def _skip_spaces(self) -> None:
        while self._ahead and self._ahead[-1] == SPACE:
            self._ahead.pop()


def braced(tokens: Iterable[str]) -> list[str]:
    return ["{", *tokens, "}"]
