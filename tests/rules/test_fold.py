"""Each part of the fold is shown only the kinds that it lists, so no list may leave one out."""

import inspect
import re

import pytest

from yat.records import kinds
from yat.rules.fold import PARTS


def kinds_named_by(function, seen):
    """In its own source, and in that of the functions and tuples of its module that it uses."""
    source = inspect.getsource(function)
    yield from (getattr(kinds, name) for name in re.findall(r"(?:case|data,|\|) kinds\.(\w+)", source))
    for name in set(re.findall(r"\b_\w+", source)) - seen:
        seen.add(name)
        used = function.__globals__.get(name)
        if inspect.isfunction(used):
            yield from kinds_named_by(used, seen)
        elif isinstance(used, tuple):
            yield from filter(inspect.isclass, used)


@pytest.mark.parametrize(("part", "listed"), PARTS, ids=[f"{part.__module__}.{part.__name__}" for part, _ in PARTS])
def test_a_part_lists_every_kind_that_it_matches(part, listed):
    matched = set(kinds_named_by(part, set()))
    assert matched and {kind for kind in matched if not issubclass(kind, listed)} == set()
