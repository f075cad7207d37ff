"""Finds the capabilities, skills and tools that a golden case expects but yat lacks, so that no reply could pass."""

from collections.abc import Iterator
from difflib import get_close_matches

from yat.home.harness.eval_cases import Expected
from yat.home.harness.skills import descriptions
from yat.tutor.capabilities.catalogue import CAPABILITIES
from yat.tutor.tools.actions import ACTIONS
from yat.tutor.tools.common import TOOLS

_ENGINES = ("opener", "command")  # they take turns too, though no learner can call on them by name


def unknown_names(expect: Expected) -> Iterator[tuple[str, str]]:
    """Each is a key of `[expect]`, and what is wrong with it."""
    tools = [*TOOLS, *ACTIONS, *(tool for capability in CAPABILITIES for tool in capability.tools)]
    for key, kind, names, known in (
        ("capability", "capability", [expect.capability], {*_ENGINES, *(one.name for one in CAPABILITIES)}),
        ("skill", "skill", [expect.skill], set(descriptions() if expect.skill else ())),
        ("calls", "tool", expect.calls, {name for tool in tools for name in (tool.name, *tool.aliases)}),
    ):
        for name in (name for name in names if name and name not in known):
            meant = get_close_matches(name, known, n=1)
            fix = f"Did you mean `{meant[0]}`?" if meant else f"There are: {', '.join(sorted(known))}."
            yield key, f"there is no {kind} named `{name}`. {fix}"
