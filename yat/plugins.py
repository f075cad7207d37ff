"""A registry of yat's built-in capabilities, tools or connectors, with those that installed plugins add."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from inspect import iscoroutinefunction
from re import fullmatch
from typing import Generic, Protocol, TypeVar


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...


Entry = TypeVar("Entry", bound=Named)
Result = TypeVar("Result")


def need_type(returned: object, kind: type[Result]) -> Result:
    """Returns what a plugin's function returned, or raises TypeError if it is of another type."""
    if not isinstance(returned, kind):
        raise TypeError(f"it returned a {type(returned).__name__}, where yat needs a {kind.__name__}")
    return returned


class Registry(Generic[Entry]):
    """Plugins load at the first need of one, so that an opener never waits for them. None can replace a built-in."""

    def __init__(
        self, group: str, kind: type[Entry], built_ins: Callable[[], Iterable[Entry]], reserved: Iterable[str] = ()
    ) -> None:
        self.group, self._kind, self._make_built_ins, self._reserved = group, kind, built_ins, set(reserved)
        self.packages: dict[str, str] = {}  # of the plugins, by name
        self.problems: list[str] = []

    def find(self, name: str) -> Entry | None:
        name = name.strip().lower()
        return self.built_ins.get(name) or self._plugins.get(name)

    def __iter__(self) -> Iterator[Entry]:
        return (entry for name, entry in (self.built_ins | self._plugins).items() if name == entry.name)

    @cached_property
    def built_ins(self) -> dict[str, Entry]:
        return {name: entry for entry in self._make_built_ins() for name in (entry.name, *entry.aliases)}

    @cached_property
    def _plugins(self) -> dict[str, Entry]:
        from importlib.metadata import entry_points

        plugins: dict[str, Entry] = {}
        for point in sorted(entry_points(group=self.group), key=lambda point: point.name):
            package = point.dist.name if point.dist else point.module
            try:
                entry = point.load()
                self._check(entry, taken={*self.built_ins, *self._reserved, *plugins})
            except (Exception, SystemExit) as error:  # noqa: BLE001 (another package's fault must not end a lesson)
                cause = f"{type(error).__name__}: {error}"
                self.problems.append(f"The plugin {point.name} of {package} is left out ({cause}).")
            else:
                plugins |= dict.fromkeys((entry.name, *entry.aliases), entry)
                self.packages[entry.name] = package
        return plugins

    def _check(self, entry: object, taken: set[str]) -> None:
        if not isinstance(entry, self._kind):
            raise TypeError(f"an entry of {self.group} must be a {self._kind.__name__}")
        if any(map(iscoroutinefunction, vars(entry).values())):
            raise TypeError("yat awaits nothing, so write it with `def` and not `async def`")
        for name in (entry.name, *entry.aliases):
            if not fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
                raise ValueError(f"{name!r} is no name; use lower-case letters, digits and underscores")
            if name in taken:
                raise ValueError(f"the name {name!r} is taken")
