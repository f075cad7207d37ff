"""Finds the questions of papers whose answers were corrected, or first given, after the learner had answered."""

from collections import defaultdict

from yat.records.kinds import CourseRevised
from yat.rules.mastery.practice import Practice
from yat.warehouse.library import Library


def changed_keys(library: Library, practice: Practice) -> list[CourseRevised]:
    """A record for each paper that has any. A key that was only taken away says nothing against the old verdict."""
    marked = {name: tries.keys for name, tries in practice.tries.items() if tries.keys or tries.lacked_key}
    changed = defaultdict[str, list[str]](list)
    for name, one in library.papers().by_id.items() if marked else ():
        if name in marked and one.keys and one.keys != marked[name]:
            changed[one.stem].append(name)
    return [CourseRevised(stem=stem, rekeyed=tuple(names)) for stem, names in changed.items()]
