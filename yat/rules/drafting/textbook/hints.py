"""Makes a procedure's hints of its section's own example and equations."""

import re

from yat.rules.drafting.textbook.sections import BookSection
from yat.rules.drafting.textbook.worked_examples import WorkedExample, text_of
from yat.text.formulas.readable import readable
from yat.text.patterns import regex
from yat.text.tokens import sentences, shorten

_EQUATIONS = 4
_EQUATION_CHARS = 70
_PLAN_CHARS = 320
_HAS_VALUES = regex(r"\d\.\d|\d\d|\d,\d|[3-9]")


def hints_for(example: WorkedExample | None, section: BookSection) -> tuple[str, ...]:
    hints = []
    if equations := _equations(example, section):
        hints.append("\n".join(["Which of the section's equations links what is given to what is asked?", *equations]))
    if example:
        plan = shorten(" ".join(sentences(text_of(example.steps[0]))[:3]), _PLAN_CHARS)
        name = "The worked example" if example.label == "Example" else example.label
        is_whole = plan.count("$") % 2 == 0 and not plan.endswith(":")
        hints += [f"{name} starts like this: “{plan}” Start yours the same way."] * is_whole
    return tuple(hints)


def _equations(example: WorkedExample | None, section: BookSection) -> list[str]:
    """Those with no values in them: the summary's, or else the text's. The example's own come first."""
    blocks = [
        block
        for passage in section.passages
        for _, block in passage.pieces
        if block.kind == "equation" and block.reliable and "=" in (plain := readable(block.text))
        if len(plain) <= _EQUATION_CHARS and not _HAS_VALUES.search(plain) and "\n" not in block.text
    ]
    general = [b for b in blocks if b.purpose == "summary"] or [b for b in blocks if not b.purpose] or blocks
    worked = readable(text_of(example.working)).replace(" ", "") if example else ""
    ranked = sorted(general, key=lambda block: readable(block.text).replace(" ", "").rstrip(".,") not in worked)
    return list(dict.fromkeys(re.sub(r"[.,](\$?)$", r"\1", block.text) for block in ranked))[:_EQUATIONS]
