"""The judge's rubrics, one file for each dimension. Each names a harness file and quotes the rule that it marks."""

import re
from pathlib import Path

from yat.home.edited_files import read_text
from yat.home.harness.prompts import own_harness
from yat.home.paths import bundled
from yat.text.patterns import regex

SCORED = ("faithfulness", "relevance", "completeness", "pedagogy")
RULES = ("questions_over_answers", "predict_before_reveal", "one_hint_rung", "one_idea_per_question")
REVEALS = "reveals_answer"
DIMENSIONS = (*SCORED, *RULES, REVEALS)

# The file that is named, and the block quote after it.
QUOTATION = regex(r"^From `(?P<file>[^`\n]+)`:\s*\n(?P<quote>(?: *>.*\n?)+)", re.MULTILINE | re.IGNORECASE)


def shipped_rubric(dimension: str) -> Path:
    return bundled() / "evals" / "rubrics" / f"{dimension}.md"


def rubric_path(dimension: str, harness: Path | None) -> Path:
    """Whoever changes a rule in a harness of their own keeps its rubric there too, in `rubrics/`."""
    own = harness and harness / "rubrics" / f"{dimension}.md"
    return own if own and own.is_file() else shipped_rubric(dimension)


def rubric_text(dimension: str) -> str:
    return read_text(rubric_path(dimension, own_harness())).strip()


def quoted_rule(quotation: re.Match[str]) -> str:
    return " ".join(re.sub(r"(?m)^ *>", "", quotation["quote"]).split())
