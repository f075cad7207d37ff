"""Lets a reader mark formulas and scripts in running text, and then writes that text as Markdown.

The marks are characters that Unicode keeps for a program's own use. Dollar signs would not do: prices have them too.
"""

import re

from yat.extract.maths import latex
from yat.text.formulas.readable import in_unicode
from yat.text.formulas.spans import FORMULA, UNREAD, escaped
from yat.text.formulas.symbols import FUNCTIONS, RAISED

OPENS_FORMULA, OPENS_DISPLAY, ENDS_FORMULA, RAISES, LOWERS, ENDS_SCRIPT, UNREADABLE = map(chr, range(0xFDD0, 0xFDD7))

_ANY_MARK = re.compile("[\ufdd0-\ufdd6]")
_MARKED = re.compile(f"([{OPENS_FORMULA}{OPENS_DISPLAY}])([^\ufdd0-\ufdd2]*){ENDS_FORMULA}")
_SCRIPT = re.compile(f"([{RAISES}{LOWERS}])([^\ufdd3-\ufdd5]*){ENDS_SCRIPT}")
_SIGN = r"(?:[A-Za-z0-9À-ÿα-ωΑ-Ωµ°()\[\]/+=·−]|(?<=\d)[.,](?=\d))"
_WORD_WITH_SCRIPTS = re.compile(f"(?<!{_SIGN})(?:{_SIGN}*+{_SCRIPT.pattern})++{_SIGN}*+")
_LEVEL = re.compile(r"st|nd|rd|th|er?|ème|re|[®™©*†‡§.,;:\s]*")  # raised only for the look of it
_NOTE_NUMBER = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*")
_BEFORE_NOTE = re.compile(r"(?:[^\W\dA-Z]{4}|[.,;:!?”’\"]|[^\W\d]{4}\)|^|\n)$")
_TOUCHING = re.compile(
    rf"(?<![A-Za-z0-9_])([A-Za-z0-9_]*+){OPENS_FORMULA}([^\ufdd0-\ufdd2]*){ENDS_FORMULA}([A-Za-z0-9_]*)"
)
_PARTED = re.compile(
    rf"(?:(?<=[-+=<>])|(?<=\\cdot)|(?<=\\times)){ENDS_FORMULA} {OPENS_FORMULA}"
    rf"|{ENDS_FORMULA} {OPENS_FORMULA}(?=[=<>]|\\approx)"
)
_WORD = re.compile(r"[^\W\d_]{4}|\b(?:and|or|is|if|so|the)\b")
_DEEPEST_SCRIPT = 3
_LONGEST_SCRIPT = 40  # any more is small print


def formula(source: str, *, display: bool = False) -> str:
    if UNREADABLE in source:
        return UNREADABLE
    source = " ".join(_ANY_MARK.sub("", source).split())
    source = re.sub(r"(?<!\\)(\\\\)*\\$", "", re.sub(r"(?<!\\)\$", r"\\$", source)).strip()
    return f"{OPENS_DISPLAY if display else OPENS_FORMULA}{source}{ENDS_FORMULA}" if source else ""


def script(text: str, *, raised: bool) -> str:
    return f"{RAISES if raised else LOWERS}{text}{ENDS_SCRIPT}"


def is_one_formula(marked: str) -> bool:
    """Does the text hold a formula, and at most a full stop or an equation's number beside it?"""
    if ENDS_FORMULA not in marked and UNREADABLE not in marked:
        return False
    rest, count = _MARKED.subn("", marked.replace(UNREADABLE, formula("x")))
    return count > 0 and bool(re.fullmatch(r"[\s.,;:]*(?:\(\d[\d.]*[a-z]?\))?\s*", rest))


def is_equation(marked: str) -> bool:
    """As `is_one_formula`, for print, in which the units of an equation are set as ordinary words."""
    is_stated = marked[:1] == OPENS_FORMULA and "=" in marked and not _WORD.search(_MARKED.sub("", marked))
    return is_stated or is_one_formula(marked)


def with_formulas_joined(marked: str) -> str:
    """Makes one formula of two that a line's end or a wide space has parted at an operator."""
    return _PARTED.sub(" ", marked) if ENDS_FORMULA in marked else marked


def unmarked(marked: str) -> str:
    """For code, in which nothing is a formula."""
    if not _ANY_MARK.search(marked):
        return marked
    marked = _MARKED.sub(lambda found: in_unicode(found[2]) or found[2], marked).replace(UNREADABLE, UNREAD)
    return _ANY_MARK.sub("", _SCRIPT.sub(lambda found: f"{'^' if found[1] == RAISES else '_'}{found[2]}", marked))


def written(marked: str) -> str:
    """Markdown, with each formula between dollar signs. Other dollar signs are escaped if they could be misread."""
    if marked.isascii() or not _ANY_MARK.search(marked):
        return escaped(marked) if "$" in marked and ("\\$" in marked or FORMULA.search(marked)) else marked
    marked = _joined_scripts(marked)
    for _ in range(_DEEPEST_SCRIPT):  # from the inside out, as in 2^(n^2)
        if ENDS_SCRIPT not in marked:
            break
        marked = _WORD_WITH_SCRIPTS.sub(_as_formula, _SCRIPT.sub(_script_in_prose, marked))
    marked = _TOUCHING.sub(_with_neighbours, marked.replace(ENDS_FORMULA + OPENS_FORMULA, " "))
    pieces = _MARKED.split(marked.replace(ENDS_FORMULA + OPENS_FORMULA, " "))
    text = ""
    for words, opening, source in zip(pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""], strict=True):
        words = _ANY_MARK.sub("", re.sub(f"{UNREADABLE}(?: ?{UNREADABLE})*", UNREAD, words))
        text += " " * (text.endswith("$") and words.startswith("{"))
        text += escaped(words) if len(pieces) > 1 else written(words)
        dollars = "$$" if opening == OPENS_DISPLAY else "$"
        text += f"{' ' * text.endswith(('$', chr(92)))}{dollars}{source}{dollars}" if opening else ""
    return text


def _joined_scripts(marked: str) -> str:
    """An editor cuts 10⁻³ into a raised sign and a raised digit."""
    for opening in (RAISES, LOWERS):
        marked = re.sub(f"(?:{opening}[^\ufdd3-\ufdd5]*{ENDS_SCRIPT}){{2,}}", _as_one_script, marked)
    return marked


def _as_one_script(found: re.Match[str]) -> str:
    return found[0].replace(ENDS_SCRIPT + found[0][0], "")


def _script_in_prose(found: re.Match[str]) -> str:
    """Takes the marks off an ordinal's ending and a footnote's number, and adds a script to the formula before it."""
    text, is_raised = found[2].strip(), found[1] == RAISES
    before, after = found.string[max(0, found.start() - 6) : found.start()], found.string[found.end() : found.end() + 1]
    space = " " * found[2].endswith(" ")
    is_level = _LEVEL.fullmatch(text) and (not text.isalpha() or (is_raised and before[-1:].isdigit()))
    if is_level or len(text) > _LONGEST_SCRIPT:
        return found[2]
    if is_raised and _NOTE_NUMBER.fullmatch(text) and _BEFORE_NOTE.search(before) and not after.isalpha():
        return "".join(RAISED.get(sign, sign) for sign in text) + space
    if before.endswith(ENDS_FORMULA):
        return formula(f"{{}}{'^' if is_raised else '_'}{{{_script_latex(text)}}}") + space
    return script(text, raised=is_raised) + space


def _as_formula(found: re.Match[str]) -> str:
    word, before, after = found[0], "", ""
    while word[0] in "([" and word.count(word[0]) > word.count({"(": ")", "[": "]"}[word[0]]):
        word, before = word[1:], before + word[0]
    while word[-1] in "/(" or (word[-1] == ")" and word.count(")") > word.count("(")):
        word, after = word[:-1], word[-1] + after
    pieces = _SCRIPT.split(word)
    source = _plain(pieces[0]) or "{}"
    for mark, text, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        source += f"{'^' if mark == RAISES else '_'}{{{_script_latex(text)}}}{_plain(rest)}"
    return before + formula(latex.tidied(source)) + after


def _script_latex(text: str) -> str:
    pieces = _MARKED.split(text)
    parts = [
        part for words, source in zip(pieces[::3], [*pieces[2::3], ""], strict=True) for part in (_plain(words), source)
    ]
    return latex.tight(latex.joined(parts))


def _plain(text: str) -> str:
    """A letter alone is a variable. Several are a name, such as CO or cm."""
    pieces = re.split("([A-Za-zÀ-ÖØ-öø-ÿ]{2,})", text)
    return latex.joined(
        rf"\text{{{piece}}}" if place % 2 and piece not in FUNCTIONS else latex.signs(piece)
        for place, piece in enumerate(pieces)
    )


def _with_neighbours(found: re.Match[str]) -> str:
    """A dollar sign that touched a letter would be no formula's, so the "th" of "nth" goes inside."""
    before, source, after = found.groups()
    return f"{OPENS_FORMULA}{latex.joined([latex.words(before), source, latex.words(after)])}{ENDS_FORMULA}"
