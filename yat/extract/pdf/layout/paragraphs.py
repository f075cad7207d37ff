"""Groups a page's rows of text into paragraphs, list items, headings, equations and code."""

import re
from itertools import chain, pairwise

from yat.extract.blocks import BULLET, table_block, text_block
from yat.extract.document import Block, BlockKind, Look
from yat.extract.maths.marks import is_equation, unmarked, with_formulas_joined
from yat.extract.pdf.layout.tables import Table
from yat.extract.pdf.layout.typography import Typography
from yat.extract.pdf.lines import HYPHEN_BREAK, Line, Row, joined
from yat.extract.textbook.captions import is_caption
from yat.extract.textbook.titles import BARE_LABEL
from yat.text.cleaning import clean
from yat.text.tokens import UNSPACED, ends_sentence

_BULLET = re.compile(r"[•◦▪●■‣∙–*-]\s")
_LIST_ITEM = re.compile(
    rf"{_BULLET.pattern}|(?:\(?(?:\d{{1,3}}|[a-zA-H]|[ivx]+)\)|(?:\d{{1,3}}\.)+|[a-hA-H]\.)(?:\s|$)"
)
_ENDS_LEADER = re.compile(r"\. ?\. ?\. ?[\divxlc][\divxlc, –-]*$")
_STATEMENT = re.compile(r" = |>>>|[:;{}]$|, \d+$")  # code in a face that is not known, or an index entry
_UNSPACED = re.compile(f"[{UNSPACED}，。、；：（）]")
_ELLIPSIS = re.compile(r"(?<!\. )\. \. \.(?! \.)")  # which would pass for the end of a sentence
_ITS_NUMBER = re.compile(r" \d[\d.]*$")  # as in "Exercise 4"
_HYPHENS = ("-", "‐", "\xad")
_MONO_WIDTH = 0.6  # of a typewriter face's size
_LONGEST_INDENT = 80


def text_blocks(rows: list[Row], typography: Typography, width: float) -> list[tuple[Block, list[Line]]]:
    """Each with its lines. `width` is that of a full line."""
    groups: list[tuple[BlockKind, list[Line], list[Row]]] = []
    for row in chain.from_iterable(map(_items_in, rows)):
        line = joined(row)
        kind: BlockKind = "heading" if typography.is_heading(line) else "code" if _is_code(row, line) else "prose"
        if kind != "code":
            line = _with_break_marked(line)
        if not groups or not _continues(groups[-1][0], groups[-1][1], kind, line, typography, width):
            groups.append((kind, [], []))
        groups[-1][1].append(line)
        groups[-1][2].append(row)
    return [
        (_code(members, typography) if kind == "code" else _paragraph(kind, lines, typography, width), lines)
        for kind, lines, members in groups
    ]


def _items_in(row: Row) -> list[Row]:
    """Short exercises, parts and answers are set two or three across."""
    if len(row) == 1:
        return [row]
    starts = [place for place, line in enumerate(row) if line.face != "mono" and _opens_item(line)]
    starts = [place for before, place in pairwise([-2, *starts]) if place > before + 1 or " " in row[before].text]
    return [row[start:end] for start, end in pairwise([*starts, len(row)])] if starts[:1] == [0] else [row]


def _opens_item(line: Line) -> bool:
    return bool(_LIST_ITEM.match(line.text) and not _BULLET.match(line.text)) or bool(
        BARE_LABEL.fullmatch(line.text[: line.lead])
    )


def with_markers_joined(lines: list[Line]) -> list[Line]:
    """An item's number, which may be drawn at another time than its text, becomes part of its first line."""
    lines = list(lines)
    for marker in [
        line for line in lines if len(line.text) < 9 and line.face != "mono" and _LIST_ITEM.fullmatch(line.text + " ")
    ]:
        level = (line for line in lines if abs(line.baseline - marker.baseline) < 1 and line.left > marker.right)
        text = min(level, key=lambda line: line.left, default=None)
        if text and marker in lines and text.left - marker.right < 2.5 * marker.size and len(text.text) > 8:
            lines[lines.index(text)] = joined([marker, text])
            lines.remove(marker)
    return lines


def _is_code(row: Row, line: Line) -> bool:
    """A listing may have its line numbers or its comments in another face."""
    return line.face == "mono" or (row[0].face == "mono" and row[-1].text.startswith(("#", "//", "/*", "%", "--")))


def _with_break_marked(line: Line) -> Line:
    """PDFium marks no hyphen at the foot of a page, or where the next line was not drawn next."""
    if line.text.endswith(_HYPHENS) and line.text[-2:-1].isalnum():
        return line._replace(text=line.text[:-1] + HYPHEN_BREAK)
    return line


def _continues(
    kind: BlockKind, group: list[Line], next_kind: BlockKind, line: Line, typography: Typography, width: float
) -> bool:
    last = group[-1]
    step = last.baseline - line.baseline
    step -= min(last.below + line.above, max(0, step - typography.leading))  # a tall formula pushes lines apart
    leading = typography.leading * max(1, last.size / typography.body_size)
    if kind == "heading" or next_kind == "heading":
        return kind == next_kind and last.size == line.size and 0 < step < 1.4 * leading
    if kind == next_kind == "code":
        return 0 < step < 3.2 * leading
    if abs(last.size - line.size) > 0.12 * last.size and not (line.face == "mono" and last.text[-1] == HYPHEN_BREAK):
        return False
    if last.text.endswith(HYPHEN_BREAK) and kind != "code":
        return 0 < step < 2 * leading or (line.text[0].islower() and not is_caption(line.text))
    full = last.right - min(last.left, group[-2:][0].left) > 0.85 * width
    if line.lead and BARE_LABEL.fullmatch(line.text[: line.lead]):
        return False
    if _LIST_ITEM.match(line.text) and not (full and _is_wrapped_number(last, line)):
        return False
    if _is_displayed(line, group) or (len(group) == 1 and is_equation(last.text) and abs(last.left - line.left) > 2):
        return False
    if last.lead == len(last.text) and not full and (len(group) == 1 or line.lead != len(line.text)):
        return False  # a title in bold, or a glossary's term
    if line.lead == len(line.text) and not last.lead and not full:
        return False
    if step < -leading:  # the top of the next column
        return kind == "prose" and full and not ends_sentence(last.text) and not line.text[0].isupper()
    if step > 1.25 * leading or kind == "code":
        return False
    if not ends_sentence(last.text):
        return full or next_kind == "prose"
    indented = len(group) > 1 and abs(line.left - last.left) > line.size / 2
    is_entry = bool(line.stressed) and line.stressed[0][0] == 0 and line.face == "plain"  # as in a glossary
    return full and next_kind == "prose" and not indented and not is_entry


def _is_wrapped_number(last: Line, line: Line) -> bool:
    """The end of a sentence, such as "12. Then", which only happens to open a line."""
    is_unfinished = not ends_sentence(last.text) and not _LIST_ITEM.match(last.text)
    return is_unfinished and line.text[0].isdigit() and not line.lead and abs(last.left - line.left) < 1


def _is_displayed(line: Line, group: list[Line]) -> bool:
    return is_equation(line.text) and line.left > group[-1].left + 3 * line.size and not is_equation(group[-1].text)


def _paragraph(kind: BlockKind, lines: list[Line], typography: Typography, width: float) -> Block:
    text, stressed = "", list[tuple[int, int]]()
    short_lines = 0
    for above, line in zip([None, *lines], lines, strict=False):
        if above and kind == "prose" and _stands_alone(above, line, width):
            text += "\n"
            short_lines += 1
        else:
            text += _space_between(text, line.text)
        if line.stressed:
            stressed += [(start + len(text), end + len(text)) for start, end in line.stressed]
        text += line.text
    terms, lead = _terms(text, stressed) if stressed and kind == "prose" else (), text[: _lead_of(lines)]
    if kind == "prose" and _LIST_ITEM.match(text):
        kind, text = "list", _BULLET.sub(BULLET, text, count=1) if _BULLET.match(text) else text
    elif kind == "prose" and is_equation(text):
        kind = "equation"
    elif kind == "prose":
        is_label = len(text) < 25 and not ends_sentence(text) and not _UNSPACED.search(text)
        is_small = lines[0].size < 0.88 * typography.body_size  # footnotes, and text inside figures
        kind = "note" if is_label or is_small or short_lines >= len(lines) / 2 else kind
    return text_block(kind, _cleaned(with_formulas_joined(text)), terms, Look(_cleaned(lead)))


def _lead_of(lines: list[Line]) -> int:
    lead = 0
    for line in lines:
        lead += line.lead + bool(lead and line.lead)
        if line.lead < len(line.text):
            break
    return lead


def _stands_alone(line: Line, following: Line, width: float) -> bool:
    if line.text.endswith(HYPHEN_BREAK):
        return False
    if line.right - line.left < 0.6 * width:
        return not following.text[0].islower() or bool(_STATEMENT.search(line.text))
    return (".." in line.text or ". ." in line.text) and bool(_ENDS_LEADER.search(line.text[-30:]))


def _space_between(text: str, following: str) -> str:
    if text[-1:].isascii() or "\ufdd0" <= text[-1] <= "\ufdef":
        return " " if text else ""
    if text[-1] == HYPHEN_BREAK or (text[-1] in "–—" and text[-2:-1].isalnum()):
        return ""
    return "" if _UNSPACED.match(text[-1]) and _UNSPACED.match(following) else " "


def _cleaned(text: str) -> str:
    text = _ELLIPSIS.sub("…", text) if ". . ." in text else text
    return HYPHEN_BREAK.join(map(clean, text.split(HYPHEN_BREAK)))


def _terms(text: str, stressed: list[tuple[int, int]]) -> tuple[str, ...]:
    runs: list[tuple[int, int]] = []
    for start, end in stressed:
        gap = text[runs[-1][1] : start] if runs else None
        if gap == "" or (gap == " " and text[runs[-1][1] - 1] not in ",.;:"):
            start = runs.pop()[0]
        runs.append((start, end))
    terms = (_bare_term(_cleaned(text[start:end])) for start, end in runs)
    return tuple(term for term in terms if 2 <= len(term) <= 60 or term.isdigit())


def _bare_term(words: str) -> str:
    """A word is stressed as a whole, with the punctuation around it. So is the number of an answer among others."""
    if BARE_LABEL.fullmatch(words):
        return words
    term = words.strip(f" .,:;!?—\"'“”„‘’«»{HYPHEN_BREAK}")
    is_bracketed = term.startswith(("(", "[")) or ("(" not in term and "[" not in term)
    term = term.strip("()[].,“”") if is_bracketed else term
    term = _ITS_NUMBER.sub("", term)
    return term if any(map(str.isalpha, term)) else ""


def table_of(table: Table) -> Block:
    rows = []
    for row in table:
        cells = []
        for cell in row:
            text = ""
            for line in cell:
                text += _space_between(text, line.text) + _with_break_marked(line).text
            cells.append(_cleaned(with_formulas_joined(text[:-1] + text[-1:].replace(HYPHEN_BREAK, "-"))))
        rows.append(cells)
    return table_block(rows)


def _code(rows: list[Row], typography: Typography) -> Block:
    """Puts back the indentation, the alignment and the blank lines, which a PDF stores only as positions."""
    margin = min(row[0].left for row in rows)
    longest = max(
        (line for row in rows for line in row if line.face == "mono"),
        key=lambda line: len(line.text),
        default=rows[0][0],
    )
    pitch = max(1, min((longest.right - longest.left) / len(longest.text), 1.05 * _MONO_WIDTH * longest.size))
    texts = []
    for above, row in zip([rows[0], *rows], rows, strict=False):
        if above[0].baseline - row[0].baseline > 1.6 * typography.leading:
            texts.append("")
        text = ""
        for line in row:
            column = min(_LONGEST_INDENT, round((line.left - margin) / pitch))
            text = text.ljust(max(column, len(text) + bool(text))) + line.text
        texts.append(text)
    return Block("code", clean(unmarked("\n".join(texts)).replace(HYPHEN_BREAK, "-")))
