"""Parses RTF into its groups. The libraries for RTF keep only plain text, or only the HTML inside an e-mail."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from yat.errors import YatError

MAX_DEPTH = 200
MAX_TOKENS = 10_000_000  # some thousands of pages

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?[0-9]{1,10})? ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})++)"
    rb"|\\(?P<sign>.)|(?P<brace>[{}])|(?P<text>[^\\{}]++)",
    re.DOTALL,
)
_SIGNS = {b"~": " ", b"_": "-"}
_CHARACTERS = {
    "tab": "\t",
    "line": "\n",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
} | dict.fromkeys(("emspace", "enspace", "qmspace"), " ")


class Word(NamedTuple):
    name: str
    number: int = 1  # as in \b, which means \b1


@dataclass(slots=True)
class Group:
    """Its text is a `str`, or else bytes in the code page of its font."""

    items: list["Word | Group | str | bytearray"] = field(default_factory=list)
    is_optional: bool = False  # a reader that does not know its name must pass it over

    @property
    def name(self) -> str:
        return self.items[0].name if self.items and isinstance(self.items[0], Word) else ""

    @property
    def words(self) -> dict[str, int]:
        return dict(item for item in self.items if isinstance(item, Word))

    @property
    def groups(self) -> list["Group"]:
        return [item for item in self.items if isinstance(item, Group)]

    def find(self, name: str) -> Iterator["Group"]:
        """The outermost groups of that name inside it."""
        for group in self.groups:
            yield from [group] if group.name == name else group.find(name)

    def text(self, code_page: str) -> str:
        """Without that of the groups inside it."""
        texts = (item.decode(code_page, "replace") if isinstance(item, bytearray) else item for item in self.items)
        return "".join(text for text in texts if isinstance(text, str))


def parse_rtf(content: bytes) -> tuple[Group, bool]:
    """The document's group, and whether the file holds all of it."""
    at = content.find(rb"{\rtf", 0, 100) + 1
    if not at:
        raise YatError("it is damaged, or is no RTF file. Save it again, or name it .txt if it is plain text.")
    # Each Unicode character is followed by a stand-in for older readers, of a length that goes with the group.
    stack, stand_ins, to_skip = [Group()], [1], 0
    for _ in range(MAX_TOKENS):
        if not (token := _TOKEN.match(content, at)):
            return stack[0], False
        at, items, sign = token.end(), stack[-1].items, token["sign"]
        if token["brace"] == b"{":
            items.append(group := Group())
            stack.append(group)
            stand_ins.append(stand_ins[-1])
            to_skip = 0
            if len(stack) > MAX_DEPTH:
                raise YatError(f"it is nested over the limit of {MAX_DEPTH} levels. Save it as .docx or as PDF.")
        elif token["brace"]:
            if len(stack) == 1:
                return stack[0], not content[at:].strip(b"\0\x1a\r\n\t }")
            stack.pop()
            stand_ins.pop()
            to_skip = 0
        elif token["word"]:
            word, to_skip = Word(token["word"].decode(), int(token["number"] or 1)), 0
            if word.name == "u":
                items.append(chr(word.number % 0x10000))
                to_skip = stand_ins[-1]
            elif word.name == "uc":
                stand_ins[-1] = max(0, word.number)
            elif word.name == "bin":  # a picture's bytes, which are otherwise written in hexadecimal
                items.append(bytearray(content[at : (at := at + max(0, word.number))].hex().encode()))
            else:
                items.append(_CHARACTERS.get(word.name, word))
        elif sign and sign not in b"\\{}":
            stack[-1].is_optional |= sign == b"*" and not items
            items += [Word("par")] if sign in b"\r\n" else [_SIGNS[sign]] if sign in _SIGNS else []
        else:
            text = bytes.fromhex(token[0].replace(b"\\'", b"").decode()) if token["hex"] else sign or token["text"]
            text = text.translate(None, b"\r\n") if token["text"] else text
            text, to_skip = text[to_skip:], max(0, to_skip - len(text))
            if items and isinstance(items[-1], bytearray):  # the two bytes of one character may be written two ways
                items[-1] += text
            elif text:
                items.append(bytearray(text))
    raise YatError(f"it is over the limit of {MAX_TOKENS:,} pieces of text and markup. Split it.")
