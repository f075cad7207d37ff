"""Works out how a book is set: its body size, its line spacing, and what marks a heading."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from statistics import median

from yat.extract.maths.marks import ENDS_FORMULA, OPENS_FORMULA
from yat.extract.pdf.lines import Line
from yat.text.tokens import ends_sentence

LARGE = 1.15  # of the body size: type that stands out as a heading
_FORMULA = re.compile(f"{OPENS_FORMULA}.*?{ENDS_FORMULA}")
_FEW_LINES = 4
_HEADING_CHARS = 120
_BOLD_HEADING_CHARS = 70


@dataclass
class TypeCounts:
    """What some pages say about the book's type. Tallies from several workers add up."""

    sizes: Counter[float] = field(default_factory=Counter)  # characters set in each
    bold: Counter[float] = field(default_factory=Counter)  # those of them in bold lines
    steps: Counter[tuple[float, float]] = field(default_factory=Counter)  # size, and the step to the next line

    def count(self, lines: list[Line], *, steps: bool = True) -> None:
        for line in lines:
            self.sizes[line.size] += len(line.text) if line.face != "mono" else 1
            if line.face == "bold":
                self.bold[line.size] += len(line.text)
        self.steps.update(_steps(lines) if steps else ())

    def body_size(self) -> float:
        return max(self.sizes, key=self.sizes.__getitem__, default=10.0)

    def __add__(self, other: "TypeCounts") -> "TypeCounts":
        return TypeCounts(self.sizes + other.sizes, self.bold + other.bold, self.steps + other.steps)


@dataclass(frozen=True)
class Typography:
    body_size: float
    leading: float  # from one baseline of a paragraph to the next
    has_bold_headings: bool

    @classmethod
    def of(cls, tally: TypeCounts, *, has_outline: bool) -> "Typography":
        """Where an outline names the headings, a bold line that it leaves out is not one."""
        body = tally.body_size()
        steps = [step for size, step in tally.steps.elements() if size == body]
        return cls(body, median(steps or [1.2 * body]), not has_outline and tally.bold[body] < tally.sizes[body] / 2)

    def on_page(self, lines: list[Line]) -> "Typography":
        """A preface, an appendix or a scan may be set more openly than the rest of the book."""
        drops = (above.baseline - line.baseline for above, line in pairwise(lines))
        usual = (drop for drop in drops if 0.9 < drop / self.leading < 1.1)
        if len(list(islice(usual, _FEW_LINES))) == _FEW_LINES:
            return self
        steps = [step for size, step in _steps(lines) if size == self.body_size]
        if len(steps) <= _FEW_LINES:
            return self
        return replace(self, leading=max(self.leading, sorted(steps)[len(steps) // 4]))

    def is_heading(self, line: Line) -> bool:
        is_set_off = line.face == "bold" or line.size >= LARGE * self.body_size
        if not is_set_off or not any(map(str.isalpha, _FORMULA.sub("", line.text))):
            return False
        if line.size >= LARGE * self.body_size:
            return len(line.text) <= _HEADING_CHARS
        is_bold = self.has_bold_headings and line.face == "bold" and round(line.size) >= round(self.body_size)
        return is_bold and 3 <= len(line.text) <= _BOLD_HEADING_CHARS and not ends_sentence(line.text)


def _steps(lines: list[Line]) -> list[tuple[float, float]]:
    """From a line to the next where a sentence runs on, each with its size."""
    return [
        (above.size, round(above.baseline - line.baseline, 1))
        for above, line in pairwise(lines)
        if above.baseline - line.baseline > above.size / 2
        and not line.text[0].isupper()
        and line.text[0].isalpha()
        and len(above.text) > 25
    ]
