"""Teaches the Markdown parser the blocks of Obsidian and Notion: callouts, toggles, footnotes and long cards."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from yat.text.patterns import regex

_CALLOUT = regex(r"\[!([\w -]{1,40})(?:\|[^\]\n]*)?\]([+-]?)[ \t]*(.*)")
# To CommonMark these open raw HTML, but Notion and Obsidian put Markdown inside them.
_BOX = regex(r"(?:<(/?)(aside|details)\b[^<>]*>|<summary\b[^<>]*>(.*?)</summary>)[ \t]*")
_ICON = regex(
    r"(?:<img [^<>]*>|[\u2139-\u2bff\U0001f000-\U0001faff][\u200d\ufe0f\u2139-\u2bff\U0001f000-\U0001faff]*)\s*"
)
_FOOTNOTE = regex(r"\[\^([^\s\[\]]{1,60})\]:")
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


def with_note_blocks(parser: MarkdownIt) -> MarkdownIt:
    parser.block.ruler.before("table", "note", _note_markup, {"alt": _INTERRUPTS})
    return parser


def _note_markup(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if state.is_code_block(first):
        return False
    if first in state.env.get("cards", ()):
        return _card(state, first, end, silent)
    start = state.bMarks[first] + state.tShift[first]
    if state.src.startswith(("[!", "[^", "<"), start):
        line = state.src[start : state.eMarks[first]]
        return any(rule(state, first, end, silent, line) for rule in (_callout, _footnote, _box))
    return False


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _with_inline(state: StateBlock, kind: str, text: str, info: str = "", markup: str = "") -> None:
    token = state.push(kind, "", 0)
    token.info, token.markup = info, markup
    inline = state.push("inline", "", 0)
    inline.content, inline.children = text.strip(), []


def _callout(state: StateBlock, first: int, _: int, silent: bool, line: str) -> bool:
    """Only its first line. The rest is an ordinary quotation."""
    is_first = not silent and state.tokens and state.tokens[-1].type == "blockquote_open"
    if not (found := is_first and _CALLOUT.fullmatch(line)):
        return False
    _with_inline(state, "callout", found[3], found[1].strip().lower(), found[2])
    state.line = first + 1
    return True


def _footnote(state: StateBlock, first: int, end: int, silent: bool, line: str) -> bool:
    if not (found := _FOOTNOTE.match(line)):
        return False
    if not silent:
        lines, last = [line[found.end() :]], first
        while (following := state.skipEmptyLines(last + 1)) < end and state.sCount[following] > state.sCount[first]:
            lines.append(_line(state, last := following))
        state.env.setdefault("footnotes", set()).add(found[1])
        _with_inline(state, "footnote", " ".join(lines))
        state.line = last + 1
    return True


def _box(state: StateBlock, first: int, _: int, silent: bool, line: str) -> bool:
    if not _BOX.match(line):
        return False
    if silent:
        return True
    place, kind = 0, ""
    while found := _BOX.match(line, place):
        place, kind = found.end(), "" if found[1] else found[2]
        if found[2]:
            state.push("box_end" if found[1] else "box", found[2], 0)
        else:
            _with_inline(state, "summary", found[3])
    state.line, rest = first + 1, line[place:]
    if kind == "aside" and not rest and (icon := _ICON.match(_line(state, first + 1))):
        state.line, rest = first + 2, _line(state, first + 1)[icon.end() :]
    elif icon := _ICON.match(rest):
        rest = rest[icon.end() :]
    text, closing, after = rest.partition("</details>" if "</details>" in rest else "</aside>")
    if text.strip():
        _with_inline(state, "paragraph_open", text)
    if closing:
        state.push("box_end", "", 0)
    if after.strip():
        _with_inline(state, "paragraph_open", after)
    return True


def _card(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """`long_cards` has found where each one stands."""
    middle, last = state.env["cards"][first]
    if last > end:
        return False
    if not silent:
        token = state.push("card", "", 0)
        token.markup, state.line = _line(state, middle).strip(), last
        sides = (first, middle), (middle + 1, last)
        token.meta = {"sides": [state.getLines(start, stop, state.blkIndent, False) for start, stop in sides]}
    return True
