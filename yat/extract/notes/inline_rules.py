"""Teaches the Markdown parser what Obsidian, Notion and Logseq add within a line.

As rules of the parser, they never see the inside of code or of a formula.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from yat.text.patterns import regex

# Not R's x[[1]], a shell's [[ -f a ]], or a link whose text is in brackets.
WIKILINK = regex(r"(!?)\[\[(?! .{0,300}? \]\])(?!(?<=[A-Za-z]\[\[)[\d\"'])([^\[\]\n]{0,500}+)\]\](?!\(\S{0,500}\))")
_HIGHLIGHT = regex(r"(?<![A-Za-z0-9=])==(?![\s=])(?:`[^`]{1,500}`|\$[^$]{1,500}\$|[^=]|=(?!=)){1,2000}+(?<!\s)==")
# Notion puts the stars wherever the selection ended, where to CommonMark they close nothing.
_LOOSE_BOLD = regex(r"(?<![\w*])\*\*(?=[^\W\d])[^*\n]{1,200}+(?:(?<= )\*\*|(?<=[:：.)）])\*\*(?=\w))(?!\*)")
_LOOSE_STRUCK = regex(r"~~(?!\s)[^~\n]{1,2000}+(?<= )~~(?!~)")
_TICKED_FORMULA = regex(r"\$`([^`]{1,2000})`\$")
_FOOTNOTE_MARK = regex(r"\[\^([^\s\[\]]{1,60})\]")
_INLINE_FOOTNOTE = regex(r"\^\[(?:[^\[\]]|\[\[[^\[\]]{1,300}+\]\]|\[[^\[\]]{0,300}+\]){1,2000}+\]")
_TAG = regex(r"(?<![^\s])#(?!\d+(?![\w/-]))(\w[\w/-]*+)")
_NO_TAG = regex(r"include|define|undef|ifn?def|if|endif|pragma|(?=[a-fA-F]*\d)[\da-fA-F]{6}")
_BLOCK_ID = regex(r"(?<![^\s.\]])\^([A-Za-z0-9-]{1,60})[ \t]*(?=\n|\Z)")
# As in "metres ^2", "10 ^-12", "e ^2x" and "x.^n".
_POWER = regex(
    r"(?:[\w\]] ?\^(?:[23]|-\w{1,3})|(?:\b(?:\d+|[^\W\d])|\)) \^(?:\d{1,3}[a-z]?|[A-Za-z]{1,2})|\S\^\w\w?)\s*$"
)
# Dataview's [key:: value], Logseq's macros and references to blocks, and the gaps of a template.
_UNSHOWN = regex(
    r"[\[(]\w[\w-]{0,30}(?: [\w-]{1,30})?:: (?:\[\[[^\[\]\n]{1,200}\]\]|[^\[\]()\n]){0,300}+[\])]"
    r"|\(\([0-9a-f]{8}-[0-9a-f-]{27}\)\)|\{\{(?:embed|query|renderer|title|date|time)\b[^{}\n]{0,300}\}\}"
)
_COLONS = regex(r"(?<!:):{2,3}(?!:)")


def with_note_inlines(parser: MarkdownIt) -> MarkdownIt:
    parser.inline.add_terminator_char("(")
    parser.inline.ruler.after("text", "note", _note_markup)
    return parser


def _note_markup(state: StateInline, silent: bool) -> bool:
    """One rule for them all, since the parser tries each of its rules at every sign."""
    rules = _RULES.get(state.src[state.pos])
    return rules is not None and any(rule(state, silent) for rule in rules)


def _at(pattern: re.Pattern[str], state: StateInline) -> re.Match[str] | None:
    return pattern.match(state.src, state.pos, state.posMax)


def _leaf(state: StateInline, silent: bool, found: re.Match[str], kind: str, content: str, markup: str = "") -> bool:
    if not silent:
        token = state.push(kind, "", 0)
        token.content, token.markup = content, markup
    state.pos = found.end()
    return True


def _span(state: StateInline, silent: bool, kind: str, inside: tuple[int, int], end: int) -> bool:
    if not silent:
        outer_end = state.posMax
        state.push(f"{kind}_open", kind, 1)
        state.pos, state.posMax = inside
        state.md.inline.tokenize(state)
        state.push(f"{kind}_close", kind, -1)
        state.posMax = outer_end
    state.pos = end
    return True


def _wikilink(state: StateInline, silent: bool) -> bool:
    found = _at(WIKILINK, state)
    return bool(found and _leaf(state, silent, found, "embed" if found[1] else "wikilink", found[2]))


def _pair(state: StateInline, silent: bool) -> bool:
    pattern, kind = _PAIRS[state.src[state.pos]]
    found = _at(pattern, state)
    return bool(found and _span(state, silent, kind, (found.start() + 2, found.end() - 2), found.end()))


def _ticked_formula(state: StateInline, silent: bool) -> bool:
    found = _at(_TICKED_FORMULA, state)
    return bool(found and _leaf(state, silent, found, "math_inline", found[1], "$"))


def _footnote_mark(state: StateInline, silent: bool) -> bool:
    """With no such footnote, [^a-z] is a pattern."""
    found = _at(_FOOTNOTE_MARK, state)
    return bool(found and found[1] in state.env.get("footnotes", ()) and _leaf(state, silent, found, "unshown", ""))


def _inline_footnote(state: StateInline, silent: bool) -> bool:
    found = _at(_INLINE_FOOTNOTE, state)
    is_words = found and re.search(r"[^\W\d]{2} |[^\W\d]{4}|[^\x00-\u0e00]", found[0])  # as ^[a-z] and x^[2] are not
    return bool(found and is_words and _span(state, silent, "footnote", (state.pos + 2, found.end() - 1), found.end()))


def _tag(state: StateInline, silent: bool) -> bool:
    found = _at(_TAG, state)
    return bool(found and not _NO_TAG.fullmatch(found[1]) and _leaf(state, silent, found, "tag", found[0]))


def _block_id(state: StateInline, silent: bool) -> bool:
    found = _at(_BLOCK_ID, state)
    is_power = found and _POWER.search(state.src, max(0, found.start() - 20), found.end())
    return bool(found and not is_power and _leaf(state, silent, found, "anchor", "", found[1]))


def _unshown(state: StateInline, silent: bool) -> bool:
    found = _at(_UNSHOWN, state)
    return bool(found and _leaf(state, silent, found, "unshown", ""))


def _colons(state: StateInline, silent: bool) -> bool:
    found = _at(_COLONS, state)
    return bool(found and _leaf(state, silent, found, "colons", found[0]))


_PAIRS = {"=": (_HIGHLIGHT, "mark"), "*": (_LOOSE_BOLD, "strong"), "~": (_LOOSE_STRUCK, "s")}
_RULES = {
    "[": (_wikilink, _footnote_mark, _unshown),
    "!": (_wikilink,),
    "^": (_inline_footnote, _block_id),
    "$": (_ticked_formula,),
    "#": (_tag,),
    "{": (_unshown,),
    "(": (_unshown,),
    ":": (_colons,),
    **dict.fromkeys(_PAIRS, (_pair,)),
}
