"""Builds one run of the glyphs that stand over one another: accents, fractions, roots, limits and binomials.

A formula's glyphs are drawn together, so glyphs that only happen to stand over one another are told by their order.
"""

import unicodedata
from collections.abc import Callable, Sequence

from yat.extract.document import Box
from yat.extract.maths import latex
from yat.extract.maths.marks import UNREADABLE
from yat.extract.pdf.maths.rows import SMALL, STRAY_ACCENTS, level_of, row_latex, terms_of
from yat.extract.pdf.text.glyph_names import HOOK, MAPS_FROM, PIECE
from yat.extract.pdf.text.runs import AXIS, BRACKETS, Run

# What TeX builds of two signs that overlap.
_OVERPRINTED = {f"{MAPS_FROM}→": "↦", f"{MAPS_FROM}⟶": "⟼", f"{HOOK}→": "↪", "−→": "⟶", "←−": "⟵", "←→": "⟷"}
_OVERPRINTED |= {
    "=⇒": "⟹",
    "⇐=": "⟸",
    "⇐⇒": "⟺",
    "∼=": "≅",
    "=∼": "≅",
    "|=": "⊨",
    "==": "=",
    "−−": "−",
    "⟵−": "⟵",
    "⟸=": "⟸",
    "⟸⇒": "⟺",
    "−⟶": "⟶",
    f"{MAPS_FROM}−": MAPS_FROM,
}
_CLOSES = dict(zip("([{|‖⟨⌊⌈", ")]}|‖⟩⌋⌉", strict=True))
_TAKE_LIMITS = latex.LARGE_OPERATORS | {"lim", "max", "min", "sup", "inf"}
_TAKE_NOTES = _TAKE_LIMITS | latex.RELATIONS
_BLANK = "____"
_MOST_BARS = 400  # any more on a page are a drawing
_FARTHEST = 150  # runs between a bracket and its partner
_BINOMIAL_ROWS = 1.28  # type sizes between its baselines; the rows of a matrix are closer


def with_stacks(runs: list[Run], bars: Sequence[Box]) -> tuple[list[Run], list[Box]]:
    """Also returns the bars that are part of no formula and underline no word."""
    runs = _with_accents(_with_overprints(runs))
    for before, run, after in zip(runs, runs[1:], runs[2:], strict=False):
        if run.text == "∥" and min(run.left - before.right, after.left - run.right) < run.style.size / 8:
            run.text = "‖"  # of a norm; lines that are parallel have space on both sides
    # From the narrowest, so that the inner one of two is built first.
    left_over = [bar for bar in sorted(bars, key=lambda bar: bar.right - bar.left)[:_MOST_BARS] if not _use(bar, runs)]
    return _with_brackets(_with_limits(runs)), left_over


def _built(parts: Sequence[Run], source: str, like: Run, *, axis: float | None = None) -> Run:
    """It stands on the line as `like` does, or is centred on `axis`."""
    return Run(
        "".join(part.text for part in parts),
        min(part.left for part in parts),
        max(part.right for part in parts),
        like.baseline if axis is None else axis - AXIS * like.style.size,
        like.style,
        max(part.top for part in parts),
        min(part.bottom for part in parts),
        parts[0].is_spaced,
        like.is_tall or axis is not None,
        source,
    )


def _inner_latex(runs: Sequence[Run]) -> str:
    return row_latex(_with_brackets(_with_limits(list(runs))))


def _largest(runs: Sequence[Run]) -> Run:
    return max(runs, key=lambda run: (round(run.style.size), not run.is_tall))


def _with_overprints(runs: list[Run]) -> list[Run]:
    joined: list[Run] = []
    for run in runs:
        last = joined[-1] if joined and len(run.text) == 1 == len(joined[-1].text) else None
        if last and (sign := _overprinted(last, run)):
            if last.is_tall:
                last.top, last.bottom = max(last.top, run.top), min(last.bottom, run.bottom)
                last.baseline = (last.top + last.bottom) / 2 - AXIS * last.style.size
            else:
                last.baseline = min(last.baseline, run.baseline)
            last.text, last.left, last.right = sign, min(last.left, run.left), max(last.right, run.right)
        else:
            joined.append(run)
    return joined


def _overprinted(first: Run, second: Run) -> str:
    size, pair = first.style.size, first.text + second.text
    if first.is_tall and second.is_tall and first.text in BRACKETS and abs(first.left - second.left) < size / 10:
        is_joined = first.bottom - size / 4 < second.top and second.bottom - size / 4 < first.top
        return pair.replace(PIECE, "")[:1] or PIECE if is_joined else ""
    if abs(first.baseline - second.baseline) > size / 2 or second.left < first.left - size:
        return ""
    if pair == ":=" and second.left - first.right < size / 10:
        return "≔"
    stroke, relation = (first, second) if first.text in "/\u0338" else (second, first)
    is_struck = stroke.text == "\u0338" or (stroke.text == "/" and relation.left < stroke.middle < relation.right)
    if is_struck and relation.text in latex.RELATIONS | {"|", "∃"}:
        return unicodedata.normalize("NFC", relation.text.replace("|", "∣") + "\u0338")
    return _OVERPRINTED.get(pair, "") if second.left < first.right - size / 20 or first.text == MAPS_FROM else ""


def _beside_another_level(runs: list[Run], is_wanted: Callable[[Run], bool]) -> list[Run]:
    """Most signs merely stand in their line, and need no closer look."""

    def is_stacked(run: Run, other: Run) -> bool:
        is_near = run.left - 1 < other.middle < run.right + 1 or other.left < run.middle < other.right
        return other is not run and (is_near or 0.5 < abs(other.baseline - run.baseline) < 2 * run.style.size)

    wanted = ((place, run) for place, run in enumerate(runs) if is_wanted(run))
    return [
        run for place, run in wanted if any(is_stacked(run, other) for other in runs[max(0, place - 1) : place + 2])
    ]


def _with_accents(runs: list[Run]) -> list[Run]:
    for accent in _beside_another_level(runs, lambda run: latex.is_accent(run.text) and run.style.face != "mono"):
        place, size = runs.index(accent) if accent in runs else 0, accent.style.size
        least = (
            -size / 10 if accent.text in {"^", "~", *STRAY_ACCENTS} else size / 6
        )  # these are drawn high in their own glyphs

        def is_under(run: Run, accent: Run = accent, least: float = least) -> bool:
            is_covered = accent.left < run.middle < accent.right or run.left < accent.middle < run.right
            is_near = least < accent.baseline - run.baseline < 0.7 * run.style.size
            return (
                is_covered
                and is_near
                and (run.text[0].isalnum() or accent.text in STRAY_ACCENTS)
                and run.style.size > SMALL * accent.style.size
            )

        start, end = _stretch(runs, place, is_under)
        bases = [run for run in runs[start:end] if run is not accent]
        is_script = start > 0 and bases and SMALL * runs[start - 1].style.size > bases[0].style.size
        if bases and not (is_script and accent.text in "-−–") and runs[place] is accent:
            whole = _built(runs[start:end], latex.over(row_latex(bases), accent.text), bases[0])
            whole.text, whole.left, whole.right = "".join(run.text for run in bases), bases[0].left, bases[-1].right
            runs[start:end] = [whole]
    return runs


def _stretch(runs: list[Run], place: int, belongs: Callable[[Run], bool]) -> tuple[int, int]:
    """The run at this place, with those before and after it that belong."""
    start, end = place, place + 1
    while start and belongs(runs[start - 1]):
        start -= 1
    while end < len(runs) and belongs(runs[end]):
        end += 1
    return start, end


def _use(bar: Box, runs: list[Run]) -> bool:
    """Builds the fraction, root or overline that the bar belongs to, in the place of its runs."""
    height = (bar.top + bar.bottom) / 2
    within = [
        run
        for run in runs
        if bar.left < run.right
        and run.left < bar.right
        and abs(run.baseline - height) < 4 * run.style.size
        and bar.left < run.middle < bar.right
    ]
    above = _nearest_row([run for run in within if run.baseline > height], lambda run: run.bottom - height)
    below = _nearest_row([run for run in within if run.baseline < height], lambda run: height - run.top)
    size = max((run.style.size for run in above + below), default=0)
    if above and below and (span := _span(runs, above + below)) and _is_fraction(bar, above, below, size):
        whole = _built(
            runs[span], latex.fraction(_inner_latex(above), _inner_latex(below)), _largest(above + below), axis=height
        )
        whole.left, whole.right = bar.left, bar.right
        runs[span] = [whole]
        return True
    sign = next((run for run in runs if run.text == "√" and _is_root_of(run, bar)), None)
    if sign and below and _is_as_wide(bar, below, 0.4 * size):
        return _build_root(runs, sign, below)
    if below and (span := _span(runs, below)) and _is_as_wide(bar, below, 0.4 * size):
        room_below = height - max(run.top for run in below)
        is_underline = (
            above and _is_as_wide(bar, above, size / 5) and min(r.bottom for r in above) - height < room_below
        )
        if not is_underline and _is_as_wide(bar, below, size / 4) and room_below < 0.45 * size:
            if above and (both := _span(runs, above + below)):  # a fraction that is off centre, or a sum in columns
                runs[both] = [_built(runs[both], UNREADABLE, _largest(runs[both]), axis=height)]
                return True
            runs[span] = [_built(below, latex.over(_inner_latex(below), "¯"), _largest(below))]
            runs[span.start].top = bar.top
            return True
    if not above and _add_blank(bar, runs):
        return True
    is_word = any(len(run.text) > 1 and not run.latex for run in above)
    return bool(above) and min(run.baseline for run in above) - height < 0.3 * size and (is_word or not below)


def _add_blank(bar: Box, runs: list[Run]) -> bool:
    """A rule on the line, right beside a word, is a blank to fill in."""
    for place, run in enumerate(runs):
        size = run.style.size
        if -size / 10 < run.baseline - bar.top < size / 3 and bar.right - bar.left > 1.2 * size and not run.is_tall:
            is_after = -0.1 < bar.left - run.right < 0.7 * size
            if is_after or -0.1 < run.left - bar.right < 0.7 * size:
                style = run.style._replace(face="plain", is_maths=False)
                is_spaced = is_after and bar.left - run.right > size / 6
                blank = Run(_BLANK, bar.left, bar.right, run.baseline, style, run.top, run.bottom, is_spaced)
                runs.insert(place + is_after, blank)
                for later in runs[place + is_after + 1 : place + is_after + 2]:
                    later.is_spaced = later.left - bar.right > size / 6
                return True
    return False


def _nearest_row(runs: list[Run], distance: Callable[[Run], float]) -> list[Run]:
    """The runs that are next to a bar on one side, with their scripts, in their order."""
    row: list[Run] = []
    reach = 0.0
    for run in sorted(runs, key=distance):
        if distance(run) > (reach if row else 0.75 * max(other.style.size for other in runs)):
            break
        row.append(run)
        reach = max(reach, distance(run) + run.top - run.bottom - run.style.size / 10)
    return [run for run in runs if run in row]


def _span(runs: list[Run], parts: list[Run]) -> slice | None:
    """Where the parts are among the runs, if they were drawn together."""
    places = sorted(map(runs.index, parts))
    return slice(places[0], places[-1] + 1) if places[-1] - places[0] < len(places) else None


def _sides(runs: Sequence[Run]) -> tuple[float, float]:
    return min(run.left for run in runs), max(run.right for run in runs)


def _is_as_wide(bar: Box, runs: list[Run], slack: float) -> bool:
    left, right = _sides(runs)
    return abs(left - bar.left) < slack and abs(right - bar.right) < slack


def _is_fraction(bar: Box, above: list[Run], below: list[Run], size: float) -> bool:
    """Both rows are centred, which those of a sum in columns are not, and the wider one fills the bar."""
    are_centred = all(abs(sum(_sides(row)) - bar.left - bar.right) < 0.7 * size for row in (above, below))
    return are_centred and _is_as_wide(bar, above + below, 0.6 * size)


def _is_root_of(sign: Run, bar: Box) -> bool:
    slack = sign.style.size / 3
    return sign.text == "√" and abs(sign.right - bar.left) < slack and abs(sign.top - bar.top) < slack


def _build_root(runs: list[Run], sign: Run, body: list[Run]) -> bool:
    def is_degree(run: Run) -> bool:
        is_in_place = sign.left - run.style.size < run.middle < sign.right and sign.left < run.right
        return (
            is_in_place
            and run.style.size < SMALL * sign.style.size
            and sign.baseline < run.baseline < sign.top - run.style.size / 4
        )

    place = runs.index(sign)
    degree = list(filter(is_degree, runs[max(0, place - 4) : place + 4]))
    degree = [run for run in degree if run is not sign and run not in body]
    parts, like = [run for run in runs if run is sign or run in body or run in degree], _largest(body)
    whole = _built(parts, latex.root(_inner_latex(body), row_latex(degree)), like)
    if like.is_tall:  # a fraction is set smaller than its root
        whole.style, whole.baseline = sign.style, like.baseline + AXIS * (like.style.size - sign.style.size)
    # PDFium may list a numerator between a root's sign and its body.
    runs[:] = [whole if run is sign else run for run in runs if run is sign or run not in parts]
    return True


def _with_limits(runs: list[Run]) -> list[Run]:
    """What is set small and centred over or under a sum, a limit or an arrow."""
    for sign in _beside_another_level(runs, lambda run: run.text in _TAKE_NOTES and not run.latex):
        size = sign.style.size
        low, high = (sign.bottom, sign.top) if sign.is_tall else (sign.baseline - size / 8, sign.baseline + size / 3)

        def is_limit(run: Run, size: float = size, low: float = low, high: float = high) -> bool:
            is_outside = high <= run.baseline < high + size or low - size < run.top <= low + size / 8
            return run.style.size < SMALL * size and is_outside

        start, end = _stretch(runs, runs.index(sign), is_limit) if sign in runs else (0, 0)
        rows = [
            [run for run in runs[start:end] if run is not sign and (run.baseline > low) == up] for up in (False, True)
        ]
        below, above = (row if row and abs(sum(_sides(row)) / 2 - sign.middle) < size / 3 else [] for row in rows)
        if (below or above) and (span := _span(runs, [sign, *below, *above])):
            source = row_latex([sign])
            if sign.text in _TAKE_LIMITS:
                source = latex.scripted(source, row_latex(below), row_latex(above))
            for command, row in ((r"\underset", below), (r"\overset", above)) if sign.text not in _TAKE_LIMITS else ():
                source = f" {command}{latex.group(row_latex(row))}{latex.group(source)} " if row else source
            runs[span] = [_built(runs[span], source, sign)]
    return runs


def _with_brackets(runs: list[Run]) -> list[Run]:
    """Tall brackets around several rows. Two rows of one item are a binomial, and any other grid is unreadable."""
    for bracket in [run for run in reversed(runs) if run.is_tall and run.text in BRACKETS and not run.latex]:
        if bracket not in runs:
            continue
        place = runs.index(bracket)
        inside, partner = _enclosed(runs, place, 1)
        if bracket.text not in _CLOSES:
            inside, partner = _enclosed(runs, place, -1)
            if partner:
                continue  # it is built from its opening bracket
        if inside and _is_stacked(inside):
            parts = [bracket, *inside, *filter(None, [partner])]
            source = _two_rows(inside) if partner and bracket.text + partner.text == "()" else UNREADABLE
            if span := _span(runs, parts):
                runs[span] = [_built(runs[span], source, bracket)]
    return runs


def _enclosed(runs: list[Run], place: int, step: int) -> tuple[list[Run], Run | None]:
    """The runs beside a tall bracket, up to its partner if it has one."""
    bracket, inside = runs[place], list[Run]()
    slack = bracket.style.size / 4
    for run in runs[place + 1 : place + _FARTHEST] if step > 0 else runs[max(0, place - _FARTHEST) : place][::-1]:
        is_beside = (run.middle - bracket.middle) * step > 0
        if not is_beside or not bracket.bottom - slack < run.baseline < bracket.top:
            break
        is_as_tall = abs(run.top - bracket.top) < slack and abs(run.bottom - bracket.bottom) < slack
        if run.is_tall and run.text in BRACKETS and not run.latex and is_as_tall:
            opening, closing = (bracket, run)[::step]
            return (inside, run) if opening.text in _CLOSES and closing.text in _CLOSES.values() else (inside, None)
        inside.append(run)
    return inside, None


def _is_stacked(runs: list[Run]) -> bool:
    return any(term.is_astray for term in terms_of(runs))


def _two_rows(runs: list[Run]) -> str:
    middle = (max(run.top for run in runs) + min(run.bottom for run in runs)) / 2
    above, below = ([run for run in runs if (run.top + run.bottom > 2 * middle) == up] for up in (True, False))
    if not (above and below):
        return UNREADABLE
    (high, size), (low, _) = level_of(above), level_of(below)
    sources = [row_latex(sorted(row, key=lambda run: run.left)) for row in (above, below)]
    has_columns = any(r"\ " in source for source in sources)
    if has_columns or abs(sum(_sides(above)) - sum(_sides(below))) > size:
        return UNREADABLE
    if high - low > _BINOMIAL_ROWS * size or high - low < size + 1 or size < 9:
        return latex.binomial(*sources)
    return latex.fenced("(", latex.grid([[source] for source in sources]), ")")
