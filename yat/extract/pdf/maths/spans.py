"""Finds where the formulas in a line of text start and end, and writes each as LaTeX or marks it as unreadable."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Literal

from yat.extract.document import Box
from yat.extract.maths import latex
from yat.extract.maths.marks import UNREADABLE, formula, script
from yat.extract.pdf.maths.rows import STRAY_ACCENTS, Term, level_of, row_latex, terms_latex, terms_of
from yat.extract.pdf.text.glyph_names import UNKNOWN
from yat.extract.pdf.text.runs import BRACKETS, Run
from yat.text.formulas.symbols import FUNCTIONS

# What only a formula has; a letter in italics, or a power; an operator; what a formula may have; any other word.
_Class = Literal["maths", "variable", "operator", "sign", "word"]

_OPERATORS = latex.RELATIONS | latex.OPERATORS | {"/", "\\", "∗", "⟼", "↪", "⟵", "⟷", "⟸", "⊨"}
_SIGN = re.compile(r"[\d.,:;!'′%°º…·∞α-ωΑ-Ω]")
_ORNAMENTS = frozenset("•◦∙†‡§¶□■♦⋆★✓©®")
_INITIAL_SIZE = 20  # points; a capital this large opens a chapter
_PAIRS = {"(": ")", "[": "]"}


def with_formulas(runs: list[Run], bars: Sequence[Box]) -> list[Run]:
    """The line's runs, of which each formula is now one. `bars` are rules that nothing has explained."""
    first = runs[0]
    if not any(
        run.latex
        or run.style.is_maths
        or _is_maths_letter(run.text)
        or abs(run.baseline - first.baseline) > 0.5
        or UNKNOWN in run.text
        or (run.style.face == "italic" and len(run.text) < 3)
        for run in runs
    ):
        return runs
    terms, written = terms_of(runs), list[Run]()
    for is_formula, group in _stretches(terms):
        if written and written[-1].latex and group[0].runs[0].text in (".", ",", ";", ")"):
            group[0].runs[0].is_spaced = False
        written += [_formula(group, bars)] if is_formula else [run for term in group for run in _in_words(term)]
    return written or [replace(first, text="")]


def _class_of(term: Term, is_in_italics: bool) -> _Class:
    base = term.base
    if base is None:  # raised digits may be a footnote's number
        return "word" if not term.below and all(run.text in "0123456789,*†‡" for run in term.above) else "maths"
    text, style = base.text, base.style
    is_number = style.face == "bold" and not base.latex and text in "0123456789.)-"  # that of an exercise
    if is_number or style.face == "mono" or (text in _ORNAMENTS and text not in latex.OPERATORS):
        return "word"
    if (
        base.latex
        or text in STRAY_ACCENTS
        or (term.is_astray and len(text) < 4 and not _is_initial(term))
        or (term.above and term.below)
    ):
        return "maths"
    if style.is_maths or UNKNOWN in text or _is_maths_letter(text):
        return "sign" if text in ".,;" else "maths"
    if text in _OPERATORS:
        return "operator"
    letters = re.sub("[\u0300-\u036f]", "", text)
    if style.face == "italic" and letters.isascii() and letters.isalpha() and len(letters) < 4 and not is_in_italics:
        return "maths" if term.above or term.below else "variable"
    if style.face == "bold" and len(text) == 1 and text.isascii() and text.isalpha():
        return "variable"  # a vector
    if text in BRACKETS or text in FUNCTIONS or _SIGN.fullmatch(text):
        return "variable" if (term.above or term.below) and text not in ".,:;!" else "sign"
    return "word"


def _is_maths_letter(text: str) -> bool:
    return "\U0001d400" <= text[:1] <= "\U0001d7ff"


def _is_initial(term: Term) -> bool:
    return bool(term.base and term.base.text.isupper() and term.base.style.size > _INITIAL_SIZE)


def _stretches(terms: list[Term]) -> Iterator[tuple[bool, list[Term]]]:
    """The line in stretches, each with whether it is a formula."""
    bases = [term.base for term in terms]
    # In a sentence set in italics, a short word is a word.
    italic_words = {
        place for place, run in enumerate(bases) if run and run.style.face == "italic" and len(run.text) > 3
    }
    fonts = {bases[place].style for place in italic_words}  # type: ignore[union-attr]
    classes = [
        _class_of(term, bool(term.base and term.base.style in fonts and _is_among(place, italic_words, term.base)))
        for place, term in enumerate(terms)
    ]
    for place, (run, after) in enumerate(pairwise(bases)):
        if run and after and run.style.face == "bold" and run.text in set("abcdefgh") and not run.latex:
            is_label = after.is_spaced and after.text not in _OPERATORS and len(terms[place].runs) == 1
            is_operand = place and classes[place - 1] == "operator"
            classes[place] = "word" if is_label and not is_operand else classes[place]  # of an exercise's part
    _take_in_words(terms, classes)
    is_formula = [False] * len(terms)
    for start, end in _candidates(terms, classes):
        found = set(classes[start:end])
        lone = terms[start].base if end - start == 1 else None
        is_ornament = lone and lone.text in (UNKNOWN, "◦") and (start == 0 or end == len(terms))
        if not is_ornament and ("maths" in found or {"variable", "operator"} <= found):
            is_formula[start:end] = [True] * (end - start)
    for verdict, places in groupby(range(len(terms)), key=is_formula.__getitem__):
        yield verdict, [terms[place] for place in places]


def _take_in_words(terms: list[Term], classes: list[_Class]) -> None:
    """The words that a formula has: those between the braces of a set, and the "at" of "v + at"."""
    signs = [term.base.text if term.base else "" for term in terms]
    for place, sign in enumerate(signs):
        if sign == "{" and classes[place] == "maths" and "}" in signs[place:]:
            end = signs.index("}", place)
            classes[place:end] = ["sign" if found == "word" else found for found in classes[place:end]]
        elif classes[place] == "word" and place and len(sign) < 4 and sign.isalpha() and terms[place].base:
            is_operand = (
                signs[place - 1] in _OPERATORS - {"/", "-", "–"} and "maths" in classes[max(0, place - 3) : place]
            )
            is_factor = (
                classes[place - 1] == "maths"
                and not terms[place].runs[0].is_spaced
                and signs[place - 1] not in BRACKETS
            )
            classes[place] = (
                "sign" if (is_operand or is_factor) and terms[place].runs[0].style.face != "mono" else "word"
            )


def _is_among(place: int, italic_words: set[int], run: Run) -> bool:
    return (len(run.text) > 1 or run.text in "aAI") and bool(italic_words & set(range(place - 2, place + 3)))


def _candidates(terms: list[Term], classes: list[_Class]) -> Iterator[tuple[int, int]]:
    """Stretches that hold no word, cut at a comma or a space that is outside brackets and beside no operator."""
    start = depth = 0
    for place, term in enumerate(terms):
        first, before = term.runs[0], terms[place - 1].base if place else None
        is_tied = before and (before.text in _OPERATORS or before.text in FUNCTIONS or before.is_tall)
        is_tied = is_tied or first.text in _OPERATORS or first.is_tall or term.is_astray
        # A letter in italics leans over the space after it.
        is_tied = is_tied or (classes[place - 1] == "variable" and (classes[place] != "sign" or first.text == "("))
        is_cut = first.is_spaced and depth <= 0 and (not is_tied or bool(before and before.text in ".,;"))
        is_cut = is_cut and first.text not in ".,"  # which some programs set off from a formula
        if classes[place] == "word" or is_cut:
            yield _trimmed(terms, start, place)
            start, depth = place + (classes[place] == "word"), 0
        if classes[place] != "word":
            depth = max(0, depth + (first.text in "([{⟨") - (first.text in ")]}⟩"))
    yield _trimmed(terms, start, len(terms))


def _trimmed(terms: list[Term], start: int, end: int) -> tuple[int, int]:
    """Without the punctuation and the brackets of the sentence around it."""

    def sign(place: int) -> str:
        term = terms[place]
        return term.base.text if term.base and len(term.runs) == 1 and not term.base.is_tall else "?"

    while start < end:
        signs = [term.base.text for term in terms[start:end] if term.base]
        opened, closed = (sum(map(signs.count, some)) for some in (_PAIRS, _PAIRS.values()))
        if (
            sign(start) in ",;:)]-"
            or (sign(start) in "([" and opened > closed)
            or (sign(start) == "." and end - start < 2)
        ):
            start += 1
        elif sign(end - 1) in ".,;:([-" or (sign(end - 1) in ")]" and closed > opened):
            end -= 1
        else:
            break
    return start, end


def _formula(terms: list[Term], bars: Sequence[Box]) -> Run:
    runs = [run for term in terms for run in term.runs]
    baseline, size = level_of(runs)
    box = Box(
        min(r.left for r in runs), min(r.bottom for r in runs), max(r.right for r in runs), max(r.top for r in runs)
    )
    is_barred = any(
        box.left - size < bar.left and bar.right < box.right + size and box.touches(bar) for bar in bars
    ) or any(
        box.left - size < bar.left < box.right and bar.right < box.right + size and 0 < bar.bottom - box.top < size / 3
        for bar in bars
    )
    source = latex.tidied(terms_latex(terms))
    text = UNREADABLE if is_barred or UNREADABLE in source else formula(source)
    style = runs[0].style._replace(size=size, face="plain")
    return Run(text, box.left, box.right, baseline, style, box.top, box.bottom, runs[0].is_spaced, latex=source or text)


def _in_words(term: Term) -> Iterator[Run]:
    if term.base and term.base.text != UNKNOWN:
        yield term.base
    for runs, is_raised in ((term.below, False), (term.above, True)):
        if runs:
            is_plain = all(not run.latex and abs(run.baseline - runs[0].baseline) < 0.5 for run in runs)
            words = "".join(" " * bool(place and run.is_spaced) + run.text for place, run in enumerate(runs))
            inner = words if is_plain and UNKNOWN not in words else row_latex(runs)
            text = (
                UNREADABLE
                if UNREADABLE in inner
                else script(inner if inner is words else formula(inner), raised=is_raised)
            )
            style = runs[0].style._replace(face=term.base.style.face) if term.base else runs[0].style
            yield replace(
                runs[0], text=text, right=runs[-1].right, style=style, is_spaced=not term.base and runs[0].is_spaced
            )
