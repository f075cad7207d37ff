"""Teaches the Markdown parser formulas, so that it takes none of their stars, backslashes or lines for markup."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from yat.text.patterns import regex

# As pandoc and Obsidian read dollars, but for a path such as $HOME/$USER. Chat apps write \( and \[ instead.
INLINE_FORMULA = regex(
    r"\$\$((?:\\.|[^$\\]){1,4000}+)\$\$"
    r"|\$(?!\s)((?:\\.|[^$\\`]){1,2000}+)(?<!\s)\$(?![\d{])(?!(?<=[/:]\$)[\w({])"
    r"|\\\(( ?\w ?|(?=[^)]{0,200}?[\\^_=][^)]).{1,500}?)\\\)",
    re.DOTALL,
)
_CLOSING = {"$$": "$$", r"\[": r"\]"}
_LONGEST_BLOCK = 60  # lines


def with_maths(parser: MarkdownIt) -> MarkdownIt:
    parser.inline.ruler.before("escape", "math_inline", _inline)
    parser.block.ruler.before("fence", "math_block", _block, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    return parser


def _inline(state: StateInline, silent: bool) -> bool:
    found = state.src[state.pos] in "$\\" and INLINE_FORMULA.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("math_inline", "math", 0)
        token.content, token.markup = next(filter(None, found.groups())), "$$" if found[1] else "$"
    state.pos = found.end()
    return True


def _block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].strip()

    opening = line(first)
    if state.is_code_block(first) or not (closing := _CLOSING.get(opening[:2])):
        return False
    lines = [opening[2:]]
    while closing not in lines[-1] and len(lines) < min(end - first, _LONGEST_BLOCK):
        lines.append(line(first + len(lines)))
    source, closed, rest = "\n".join(re.sub(r"(?<![\\\w])%.*", "", text) for text in lines).partition(closing)
    if not closed or rest or (closing != "$$" and not re.search(r"[\\^_=]", source)):
        return False
    if not silent:
        state.push("math_block", "math", 0).content = source
        state.line = first + len(lines)
    return True
