"""Each topic's fold is shown only the kinds that it lists, so no list may leave one out."""

import inspect
import re

import pytest

from yat.records import kinds
from yat.rules.fold import TOPICS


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


def module_of(fold):
    return next(used for used in inspect.getclosurevars(fold).globals.values() if hasattr(used, "KINDS"))


@pytest.mark.parametrize(("listed", "fold"), TOPICS, ids=[module_of(fold).__name__ for _, fold in TOPICS])
def test_a_topic_lists_every_kind_that_it_matches(listed, fold):
    module = module_of(fold)
    matched = set(kinds_named_by(getattr(module, "apply", None) or module.after, set()))
    assert matched and {kind for kind in matched if not issubclass(kind, listed)} == set()
