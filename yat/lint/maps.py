"""Checks a map.toml: its shape, its prerequisites, and its ties to the sources."""

from collections.abc import Collection, Iterator
from graphlib import CycleError, TopologicalSorter

from yat.errors import YatError
from yat.home.env.point_map import PointMap
from yat.lint.line_numbers import Key, line_of
from yat.lint.problems import Problem, suggestion
from yat.lint.tables import Table, misfits
from yat.study.drafting.course import Course
from yat.study.drafting.question_citations import find_passage
from yat.text.tokens import shorten


def check_map(table: Table) -> Iterator[Problem]:
    in_graph = list(_check_graph(table))
    # The loader names the graph's first fault alone, and no line.
    yield from (problem for key, problem in misfits(table, PointMap) if key or not in_graph)
    yield from in_graph


def _check_graph(table: Table) -> Iterator[Problem]:
    points, owners = table.children("points"), dict[str, Key]()
    for point in points:
        for key, name in [((*point, "id"), table.word(*point, "id")), *table.words(*point, "was")]:
            if name and owners.setdefault(name, point) != point:
                line = table.text.first_line + line_of(table.lines, owners[name]) - 1
                yield table.problem(key, f"the point at line {line} has the id {name!r} too. Rename one.")
    edges: dict[Key, dict[Key, Key]] = {point: {} for point in points}  # and where each is written
    for point in points:
        for key, name in table.words(*point, "requires"):
            if name in owners:
                edges[point][owners[name]] = key
            else:
                message = f"{table.word(*point, 'id')!r} requires {name!r}, which is no point's id."
                yield table.problem(key, message + suggestion(name, owners))
    while cycle := _cycle(edges):
        names = " → ".join(table.word(*point, "id") for point in cycle)
        yield table.problem(edges[cycle[0]].pop(cycle[1]), f"the prerequisites go in a circle: {names}.")


def _cycle(edges: dict[Key, dict[Key, Key]]) -> list[Key]:
    """Each point requires the next."""
    try:
        TopologicalSorter(edges).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def check_ties(table: Table, course: Course, removed: Collection[str]) -> Iterator[Problem]:
    """Checks each point's location and quotes, unless it has lost its source or has yet to follow a change to it."""
    read = {source.stem: source.text_checksum for source in course.library.sources()}
    waiting = {
        (stem, table.word(*mark, "chapter"))
        for mark in table.children("drafted")
        if table.word(*mark, "digest")
        and table.word(*mark, "text_checksum") != read.get(stem := table.word(*mark, "source"))
    }
    malformed = {key for key, _ in misfits(table, PointMap)}
    for point in table.children("points"):
        where = table.word(*point, "location")
        where = "" if (*point, "location") in malformed else where
        stem = where.rpartition(":")[0]
        if stem in removed or (stem, table.word(*point, "unit")) in waiting or table.at(*point, "lost") is True:
            continue
        try:
            if where:
                course.library.locate(where)
        except YatError as error:
            yield table.problem((*point, "location"), str(error))
        for owner in (point, *table.children(*point, "questions")):
            if (words := table.word(*owner, "quote")) and not find_passage(course, words, where):
                message = f"“{shorten(words, 60)}” is in no paragraph of the sources, so it is asked with no passage."
                yield table.problem((*owner, "quote"), message, "warning")
