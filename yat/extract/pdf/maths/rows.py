"""Writes runs that stand side by side as LaTeX, with their subscripts and superscripts."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from yat.extract.maths import latex
from yat.extract.maths.marks import UNREADABLE
from yat.extract.pdf.text.glyph_names import HOOK, MAPS_FROM, PIECE, UNKNOWN
from yat.extract.pdf.text.runs import AXIS, BRACKETS, Run
from yat.text.formulas.symbols import FUNCTIONS

SMALL = 0.9  # of the type size; a script is smaller
_SHIFT = 0.08  # of the type size: less is level
_OUT_OF_LINE = 0.3
_WORD_GAP = 0.2
STRAY_ACCENTS = frozenset("\u0338\u20d7˙¨ˇ˘¯˚")  # that have found nothing to stand over
_UNREADABLE_SIGNS = frozenset({UNKNOWN, PIECE, HOOK, MAPS_FROM, UNREADABLE, *STRAY_ACCENTS})


@dataclass(slots=True)
class Term:
    """A run on the line, with the scripts that follow it."""

    base: Run | None  # None where scripts open the line, or stand before their letter
    below: list[Run] = field(default_factory=list)
    above: list[Run] = field(default_factory=list)
    is_astray: bool = False  # it stands where nothing explains it

    @property
    def runs(self) -> list[Run]:
        return [*filter(None, [self.base]), *self.below, *self.above]


def level_of(runs: Sequence[Run]) -> tuple[float, float]:
    """The baseline and the type size of the row itself, as opposed to its scripts."""
    standing = [run for run in runs if not run.is_tall]
    # Where there are words, a large first letter or sign does not make scripts of them.
    words = [run for run in standing if len(run.text) > 2 and not run.latex]
    initial = runs[0].style.size > 1.6 * max((run.style.size for run in words), default=math.inf) and len(words) > 2
    largest = max(run.style.size for run in (words if initial else runs))
    standing = standing[initial:]
    main = [run for run in standing if run.style.size >= SMALL * largest]
    # A fraction in a line of text is set smaller than the line, and so are the only signs of some cells.
    main = main or [run for run in runs if run.style.size >= SMALL * largest]
    weights: Counter[tuple[float, float]] = Counter()
    for run in main:
        weights[round(run.baseline, 1), run.style.size] += len(run.text)
    return max(weights, key=weights.__getitem__)


def terms_of(runs: Sequence[Run]) -> list[Term]:
    baseline, size = level_of(runs)
    terms: list[Term] = []
    scripts: list[Run] = []
    for run in runs:
        shift = (run.baseline + AXIS * (run.style.size - size) if run.is_tall else run.baseline) - baseline
        is_shifted = abs(shift) > (_SHIFT * 2.5 if run.is_tall else _SHIFT) * size
        # The superscript of a subscript may be back on the line.
        is_inner = scripts and run.style.size < SMALL * scripts[0].style.size and not run.is_tall
        if run.style.size < SMALL * size and (is_shifted or is_inner):
            scripts.append(run)
        else:
            _attach(terms, scripts, baseline)
            terms.append(Term(run, is_astray=abs(shift) > _OUT_OF_LINE * size))
    _attach(terms, scripts, baseline)
    for before, term in pairwise(terms):
        if term.base and (
            _overlap(before.base, term.base) if before.base else term.base.left < before.runs[-1].right - 1
        ):
            term.is_astray = True
    return terms


def _overlap(before: Run, run: Run) -> bool:
    """By more than kerning or the slant of an italic letter explains."""
    return run.left < before.left + min(before.right - before.left, run.right - run.left) / 4 - 0.01 < run.right


def _attach(terms: list[Term], scripts: list[Run], baseline: float) -> None:
    if not scripts:
        return
    base, size = terms[-1].base if terms else None, max(run.style.size for run in scripts)
    start = min(run.left for run in scripts)
    is_operator = base and (base.text in latex.RELATIONS or base.text in latex.OPERATORS)  # which has space after it
    reach = size * (0.1 if is_operator else 0.6 if base and base.is_tall else 0.3)
    is_isotope = is_operator and {run.baseline > baseline for run in scripts} == {True, False}
    term = terms[-1] if base and start - base.right < reach and not is_isotope else Term(None)
    if not term.base:
        terms.append(term)
    elif start < term.base.left + (term.base.right - term.base.left) / 3:
        term.is_astray = True  # it is over or under its base
    first_level = [run for run in scripts if run.style.size >= SMALL * size or run.is_tall]
    for run in sorted(scripts, key=lambda run: run.left):
        # A script's own script goes with the one that it follows.
        owners = [other for other in first_level if other.left <= run.left] or [run]
        owner = min(owners, key=lambda other: abs(other.baseline - run.baseline) + abs(run.left - other.right) / 4)
        (term.above if (run if run in first_level else owner).baseline > baseline else term.below).append(run)
    scripts.clear()


def row_latex(runs: Sequence[Run]) -> str:
    """It holds UNREADABLE if any of it is."""
    return terms_latex(terms_of(runs)) if runs else ""


def terms_latex(terms: Sequence[Term]) -> str:
    parts: list[str] = []
    for before, term, after in zip([None, *terms], terms, [*terms[1:], None], strict=False):
        source = _base_latex(term.base) if term.base else ""
        # Scripts with no base are the remains of a fraction, unless they are an isotope's numbers.
        is_bare_stack = not term.base and not (after and _is_element(after, term))
        if term.is_astray or is_bare_stack:
            source = UNREADABLE
        elif term.below or term.above:
            source = latex.scripted(source, row_latex(term.below), row_latex(term.above))
        is_listed = (before and before.base and before.base.text in ",;:") or source == ":"
        parts += [(" " if is_listed else r"\ ") * bool(before and _is_parted(before, term)), source]
    whole = re.sub(r"\.(?:\\? )?\.(?:\\? )?\.(?:\\ )?", r"\\ldots ", latex.joined(parts))
    return re.sub(r"\\cdot +\\cdot +\\cdot", r"\\cdots", whole).replace(r"\ldots ,", r"\ldots,")


def _is_element(term: Term, numbers: Term) -> bool:
    symbol = term.base
    return bool(
        symbol
        and (symbol.text[0].isupper() or symbol.text == "/")
        and symbol.left - max(r.right for r in numbers.runs) < 1.5
    )


def _base_latex(run: Run) -> str:
    if run.latex:
        return run.latex
    if not _UNREADABLE_SIGNS.isdisjoint(run.text):
        return UNREADABLE
    if run.style.face == "bold" and len(run.text) == 1 and run.text.isascii() and run.text.isalpha():
        return rf"\mathbf{{{run.text}}}"
    is_upright = run.style.face != "italic" and not run.style.is_maths
    return latex.words(run.text) if is_upright or run.text in FUNCTIONS else latex.signs(run.text)


def _is_parted(before: Term, term: Term) -> bool:
    """By a space that the signs on either side do not bring themselves."""
    right, first = max(run.right for run in before.runs), min(term.runs, key=lambda run: run.left)
    if first.left - right < _WORD_GAP * first.style.size:
        return False
    signs = [run for run in (before.base, term.base) if run]
    is_operator = any(run.text in latex.RELATIONS or run.text in latex.OPERATORS for run in signs)
    return not is_operator and not all(run.is_tall or run.text in BRACKETS for run in signs)
