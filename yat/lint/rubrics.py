"""Checks that each of the judge's rubrics still quotes its rule as the tutor is told it."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from yat.lint.problems import Problem, Severity, Text, read
from yat.study.file_problems import misnamed
from yat.study.quality.rubrics import DIMENSIONS, QUOTATION, quoted_rule, rubric_path


def check_rubrics(harness: Path, beneath: Path | None = None) -> Iterator[Problem]:
    """Drift in a learner's own harness, which has one `beneath` it, is only a warning: their lessons still run."""
    known = [f"{dimension}.md" for dimension in DIMENSIONS]
    yield from (Problem(path, 1, "warning", fault) for path, fault in misnamed(harness / "rubrics", known))
    for dimension in DIMENSIONS:
        rubric = read(rubric_path(dimension, harness))
        if isinstance(rubric, Problem):
            yield rubric
            continue
        quotations = list(QUOTATION.finditer(rubric.content))
        if not quotations:
            yield rubric.problem(1, "this rubric quotes no rule. Write From `FILE`: and then the rule as a > quote.")
        for quotation in quotations:
            yield from _check_quotation(rubric, quotation, harness, beneath)


def _check_quotation(rubric: Text, quotation: re.Match[str], harness: Path, beneath: Path | None) -> Iterator[Problem]:
    """A quote is a whole paragraph, so that an exception added to the end of a rule is drift too."""
    name, rule = quotation["file"], quoted_rule(quotation)
    source = read(beneath / name if beneath and not (harness / name).is_file() else harness / name)
    if isinstance(source, Problem):
        yield rubric.problem(rubric.line_at(quotation.start()), f"it quotes `{name}`, but {source.message}")
        return
    found = re.finditer(r"(?m)(?:^.*\S.*\n?)+", source.content)
    lines = {" ".join(paragraph[0].split()): source.line_at(paragraph.start()) for paragraph in found}
    if rule in lines:
        return
    nearest = get_close_matches(rule, lines, n=1, cutoff=0.3)
    severity: Severity = "warning" if beneath else "error"
    own = harness / "rubrics" / rubric.file.name
    fix = f"Copy it to {own}, and update the quote" if beneath and rubric.file != own else "Update its quote"
    message = f"this rule has drifted from {rubric.file}, so the judge marks by the old one. {fix}."
    yield source.problem(lines[nearest[0]] if nearest else 1, message, severity)
