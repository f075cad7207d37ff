"""The one Markdown parser, for sources and for screens."""

from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

# The parser drops the rest of a text at this depth, and says nothing. A level of a list counts twice, so its own 20
# ends at a list of ten. Much more than this would exhaust Python's stack.
_MAX_NESTING = 202
MAX_LIST_LEVELS = _MAX_NESTING // 2 - 1
_SHOWN_NESTING = 30  # deeper, the indents would leave a screen no room for the text


def markdown_parser(**options: bool) -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING, **options}).enable(["table", "strikethrough"])


def is_cut_short(tokens: Sequence[Token]) -> bool:
    opened = (token for token in tokens if token.type in ("list_item_open", "blockquote_open"))
    return any(token.level + 1 >= _MAX_NESTING for token in opened)


def tokens_to_show(parser: MarkdownIt, text: str) -> list[Token]:
    """A text that is nested too deeply is shown as it was typed."""
    tokens = parser.parse(text)
    fits = all(token.level <= _SHOWN_NESTING for token in tokens)
    return tokens if fits else [Token("code_block", "code", 0, content=text, block=True)]
