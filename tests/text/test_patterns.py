"""A pattern is compiled at its first use, so only a test can tell that each one compiles."""

import copy
import gc
import pkgutil
import re
from importlib import import_module

import pytest

from yat.text.patterns import regex


def test_a_pattern_acts_as_the_compiled_one_does():
    pattern = regex(r"(?P<bee>drone)s?", re.IGNORECASE)
    assert pattern.sub(r"\g<bee>", "Two Drones") == "Two Drone" and pattern.groups == 1
    assert copy.deepcopy(pattern).fullmatch("DRONE")


def test_a_pattern_is_not_compiled_until_it_is_used():
    broken = regex("(")
    assert broken.pattern == "("
    with pytest.raises(re.error):
        broken.search("")


def test_every_pattern_compiles():
    for package in ("rules", "text", "extract", "tutor", "study"):
        for module in pkgutil.walk_packages(import_module(f"yat.{package}").__path__, f"yat.{package}."):
            import_module(module.name)
    deferred = type(regex(""))
    patterns = [one for one in gc.get_objects() if type(one) is deferred and one.pattern != "("]
    assert len(patterns) > 100 and all(one.groups >= 0 for one in patterns)
