"""Regular expressions that are compiled when they are first used.

The rules have hundreds, and a command needs few of them. Compiled at import, they took a third of a lesson's opener.
"""

import re
from functools import cached_property
from typing import cast


class _Deferred:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags  # one pattern is often built into another

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, self._flags)

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):  # as `copy` and `pickle` ask of an object that has no fields yet
            raise AttributeError(name)
        found = self.__dict__[name] = getattr(self._compiled, name)  # so later calls go straight to it
        return found


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """For constants. Call its own methods: the functions of `re` do not take it, and it is not `match.re`."""
    return cast("re.Pattern[str]", _Deferred(pattern, flags))
