"""Finds a secret in a text with detect-secrets. Only its patterns run, so nothing is tried against a service."""

import re
from collections.abc import Iterator
from functools import cache

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.filters import heuristic
from detect_secrets.plugins.base import RegexBasedDetector
from detect_secrets.plugins.keyword import CONFIG_DENYLIST_REGEX_TO_GROUP, DENYLIST_REGEX, KeywordDetector

_NO_SECRET = ("Public IP (ipv4)",)
_KEYWORD = re.compile(DENYLIST_REGEX, re.IGNORECASE)
_KEYWORD_HINT = re.compile(r"key|pass|pwd|secret|contrase", re.IGNORECASE)
_VALUE = re.compile(r"(?=\S*\d)(?=\S*[A-Za-z])[^\s(\[{<]{8,}")  # so that "password: the one you chose" is prose
_STAND_IN = re.compile(r"(?:my|your)?[_-]?(?:pass(?:word)?|pwd|secret)|x+|\*+", re.IGNORECASE)
_LONGEST_LINE = 2000  # its patterns take quadratic time


class _NewerKeys(RegexBasedDetector):
    """Kinds that it has no pattern for, among them those that yat itself is given."""

    secret_type = "API key"
    denylist = (
        re.compile(r"\b(?:sk-(?:ant|proj|or)-|github_pat_|figd_|ya29\.|AIza|hf_)(?=[\w-]*\d)[\w-]{30,}"),
        re.compile(r"(?i)(?:\bbearer |token\W{0,2}[=:] ?[\"'`]?)(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{24,}"),
    )


def first_secret(text: str) -> tuple[str, int] | None:
    """The kind of the first secret in the text, and the offset of its line. The secret itself is never returned."""
    start = 0
    for line in text.splitlines(keepends=True):
        for offset in range(0, len(line), _LONGEST_LINE // 2):
            if kind := next(_kinds_in(line[offset : offset + _LONGEST_LINE]), None):
                return kind, start
        start += len(line)
    return None


def _kinds_in(line: str) -> Iterator[str]:
    for detector in _detectors():
        if any(not _is_a_sample(value) for value in detector.analyze_string(line)):
            yield str(detector.secret_type)
    if _KEYWORD_HINT.search(line) and _KEYWORD.search(line):
        keywords, bare = KeywordDetector(), re.sub(r"[*`]", "", line.strip())
        values = (*keywords.analyze_string(bare), *keywords.analyze_string(bare, CONFIG_DENYLIST_REGEX_TO_GROUP))
        if any(_VALUE.fullmatch(word) and not _is_a_sample(word) for value in values for word in value.split()[:1]):
            yield "password or key"


def _is_a_sample(value: str) -> bool:
    checks = (heuristic.is_templated_secret, heuristic.is_prefixed_with_dollar_sign, heuristic.is_sequential_string)
    return bool(_STAND_IN.fullmatch(value)) or any(check(value) for check in checks)


@cache
def _detectors() -> list[RegexBasedDetector]:
    """Not those that go by entropy: a book is full of hashes and encoded samples."""
    kinds: dict[str, type] = get_mapping_from_secret_type_to_class()
    own = (kind() for name, kind in kinds.items() if issubclass(kind, RegexBasedDetector) and name not in _NO_SECRET)
    return [*own, _NewerKeys()]
