"""Groups a page's lines into paragraphs, headings and code."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from yat.reading.document import Block, BlockKind, clean
from yat.reading.pdf_lines import HYPHEN_BREAK, Face, Line
from yat.reading.tokens import UNSPACED, ends_sentence

_LIST_ITEM = re.compile(r"[•◦▪●■–*-]\s|\(?(?:\d{1,2}|[a-z]|[ivx]+)\)\s|\d{1,2}\.\s")
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table|Listing|Abbildung|Tabelle) \d[\d.-]*[:.] ")
_COMPOUND = re.compile(r"(?<![^\W\d])[^\W\d]+-[^\W\d]+")
_UNSPACED = re.compile(f"[{UNSPACED}，。]")
_MONO_WIDTH = 0.55  # of a typewriter face's size


@dataclass(frozen=True)
class Typography:
    body_size: float
    leading: float  # from one baseline of a paragraph to the next
    compounds: frozenset[str]  # words that this book hyphenates even in the middle of a line
    heading_fonts: frozenset[tuple[float, Face]] = frozenset()

    @classmethod
    def of(cls, pages: list[list[Line]]) -> "Typography":
        sizes: Counter[float] = Counter()
        for lines in pages:
            for line in lines:
                sizes[line.size] += len(line.text) if line.face != "mono" else 1
        body = max(sizes, key=sizes.__getitem__, default=10.0) or 10.0
        steps = [
            above.baseline - line.baseline
            for lines in pages[:: max(1, len(pages) // 100)]
            for above, line in pairwise(lines)
            if above.size == body and above.baseline - line.baseline > body / 2 and line.text[0].islower()
        ]
        hyphenated = "\n".join(line.text for lines in pages for line in lines if "-" in line.text)
        return cls(body, median(steps or [1.2 * body]), frozenset(_COMPOUND.findall(hyphenated.lower())))

    def is_heading(self, line: Line) -> bool:
        if not any(character.isalpha() for character in line.text) or len(line.text) > 120:
            return False
        in_heading_font = (round(line.size), line.face) in self.heading_fonts and not ends_sentence(line.text)
        return line.size >= 1.15 * self.body_size or in_heading_font


def lay_out(lines: list[Line], typography: Typography) -> list[tuple[Block, Line]]:
    """The page's blocks, each with its first line."""
    lines = _join_superscripts(lines)
    if not lines:
        return []
    width = sorted(line.right - line.left for line in lines)[len(lines) * 9 // 10]
    groups: list[tuple[BlockKind, list[Line]]] = []
    for line in lines:
        kind: BlockKind = "heading" if typography.is_heading(line) else "code" if line.face == "mono" else "prose"
        if groups and _continues(*groups[-1], kind, line, typography, width):
            groups[-1][1].append(line)
        else:
            groups.append((kind, [line]))
    blocks = [(_block(kind, group, typography, width), group[0]) for kind, group in groups]
    return [(block, first) for block, first in blocks if block.text.strip()]


def _join_superscripts(lines: list[Line]) -> list[Line]:
    """PDFium starts a new line wherever the baseline shifts."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else None
        reach = max(last.size, line.size) if last else 0
        if not last or abs(last.baseline - line.baseline) > 0.6 * reach or not -1 < line.left - last.right < 3 * reach:
            joined.append(line)
            continue
        text = last.text + (" " if line.left - last.right > 0.7 * reach and line.size >= last.size else "")
        shifted = tuple((start + len(text), end + len(text)) for start, end in line.stressed)
        main = max(last, line, key=lambda part: part.size)
        face = last.face if last.face == line.face else "plain"
        joined[-1] = Line(
            text + line.text, last.left, line.right, main.baseline, main.size, face, last.stressed + shifted
        )
    return joined


def _continues(
    kind: BlockKind, group: list[Line], next_kind: BlockKind, line: Line, typography: Typography, width: float
) -> bool:
    last = group[-1]
    step = last.baseline - line.baseline
    leading = typography.leading * max(1, last.size / typography.body_size)
    if kind == "heading" or next_kind == "heading":
        return kind == next_kind and last.size == line.size and 0 < step < 1.4 * leading
    if kind == next_kind == "code":
        return 0 < step < 3.2 * leading
    if last.text.endswith(HYPHEN_BREAK):
        return True
    if abs(last.size - line.size) > 0.12 * last.size or _LIST_ITEM.match(line.text):
        return False
    full = last.right - min(member.left for member in group[-2:]) > 0.85 * width
    if step < 0:  # the top of the next column
        return kind == "prose" and full and not ends_sentence(last.text) and line.text[0].islower()
    if step > 1.25 * leading or kind == "code":
        return False
    if not ends_sentence(last.text):
        return full or next_kind == "prose"
    indented = len(group) > 1 and abs(line.left - last.left) > line.size / 2
    is_entry = bool(line.stressed) and line.stressed[0][0] == 0 and line.face == "plain"  # as in a glossary
    return full and next_kind == "prose" and not indented and not is_entry


def _block(kind: BlockKind, lines: list[Line], typography: Typography, width: float) -> Block:
    if kind == "code":
        return Block(kind, clean(_code(lines, typography)))
    text, stressed = "", list[tuple[int, int]]()
    short_lines = 0
    for above, line in zip([None, *lines], lines, strict=False):
        if text.endswith(HYPHEN_BREAK):
            compound = _COMPOUND.findall(f"{text[:-1].rpartition(' ')[2]}-{line.text.partition(' ')[0]}".lower())
            is_compound = not line.text[0].islower() or not typography.compounds.isdisjoint(compound)
            text = text[:-1] + "-" * is_compound
        elif above and kind == "prose" and above.right - above.left < 0.6 * width and not line.text[0].islower():
            text += "\n"
            short_lines += 1
        elif above and not (_UNSPACED.match(text[-1]) and _UNSPACED.match(line.text)):
            text += " "
        stressed += [(start + len(text), end + len(text)) for start, end in line.stressed]
        text += line.text
    is_label = len(text) < 25 and not ends_sentence(text) and not _UNSPACED.search(text)
    is_small = lines[0].size < 0.88 * typography.body_size  # footnotes, and text inside figures
    if kind == "prose" and (is_label or is_small or _CAPTION.match(text) or short_lines >= len(lines) / 2):
        kind = "other"
    terms = _terms(text, stressed) if kind == "prose" else ()
    return Block(kind, clean(text.replace(HYPHEN_BREAK, "-")), terms)


def _terms(text: str, stressed: list[tuple[int, int]]) -> tuple[str, ...]:
    runs: list[tuple[int, int]] = []
    for start, end in stressed:
        if runs and text[runs[-1][1] : start] in ("", " ", "-", "’", "'", "/"):
            start = runs.pop()[0]
        runs.append((start, end))
    return tuple(clean(text[start:end]).strip(" .,:;") for start, end in runs if 2 <= end - start <= 60)


def _code(lines: list[Line], typography: Typography) -> str:
    """Puts back the indentation and the blank lines, which a PDF stores only as positions."""
    margin = min(line.left for line in lines)
    longest = max(lines, key=lambda line: len(line.text))
    pitch = (longest.right - longest.left) / (len(longest.text) - 1) if len(longest.text) > 1 else 0
    pitch = min(pitch, 0.62 * longest.size) if pitch > 1 else max(1, _MONO_WIDTH * longest.size)
    rows = []
    for above, line in zip([lines[0], *lines], lines, strict=False):
        if above.baseline - line.baseline > 1.6 * typography.leading:
            rows.append("")
        rows.append(" " * min(80, round((line.left - margin) / pitch)) + line.text.replace(HYPHEN_BREAK, "-"))
    return "\n".join(rows)
