"""The terms of a subject: which are names of one thing, and which are surely different things."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from yat.rules.grading.numbers import plain
from yat.text import dictionary
from yat.text.tokens import singular, words


class Naming(NamedTuple):
    """What a book says of a name. With no `other`, it defines it."""

    name: str
    other: str = ""
    is_sure: bool = True  # if not, it only sets the two side by side


class Vocabulary:
    """It is read at its first use, which an answer that is simply the key never makes."""

    def __init__(self, read: Callable[[], Iterable[Naming]] = tuple) -> None:
        self._read = read
        self._by_term: dict[object, dict[str, list[str]]] = {}

    @cached_property
    def _namings(self) -> list[Naming]:
        return list(self._read())

    @cached_property
    def terms(self) -> dict[str, str]:
        """The defined ones, by `name_id`."""
        return {name_id(one.name): one.name for one in self._namings if not one.other}

    @cached_property
    def _links(self) -> dict[str, list[Naming]]:
        links = defaultdict(list)
        for one in (one for one in self._namings if one.other):
            links[name_id(one.name)].append(one)
            links[name_id(one.other)].append(Naming(one.other, one.name, one.is_sure))
        return dict(links)

    def by_term(self, words_of: Callable[[str], list[str]]) -> dict[str, list[str]]:
        """The words of each defined term. They are cut once, since a vault may define thousands."""
        if words_of not in self._by_term:
            self._by_term[words_of] = {term: words_of(term) for term in self.terms.values()}
        return self._by_term[words_of]

    def names_of(self, term: str) -> list[str]:
        """Its other names: the book's, and the dictionary's unless the book defines one apart."""
        own = [one.other for one in self._links.get(name_id(term), ()) if one.is_sure]
        # Two short forms of one name are names of each other, but a short form may stand for two things.
        own += [two.other for one in own if len(one) > 5 for two in self._links[name_id(one)] if two.is_sure]
        for short in [word for word in term.split() if word != term and sum(map(str.isupper, word)) > 1]:  # acetyl CoA
            own += [term.replace(short, one.other) for one in self._links.get(name_id(short), ()) if one.is_sure]
        known = [name for one in (term, *own) for name in _in_dictionary(one) if name_id(name) not in self.terms]
        return list({name_id(name): name for name in (*known, *own) if name_id(name) != name_id(term)}.values())

    def other_term(self, text: str, term: str) -> str | None:
        """The defined term that the text is, unless that is `term` under one of its names."""
        if name_id(text) in map(name_id, (term, *self.names_of(term))):
            return None
        names = [text, *(one.other for one in self._links.get(name_id(text), ()) if one.is_sure)]
        return next((self.terms[name_id(name)] for name in names if name_id(name) in self.terms), None)

    def are_near(self, one: str, other: str) -> bool:
        """Whether the book sets them side by side, or the dictionary takes them for one thing."""
        near = [link.other for name in (one, *self.names_of(one)) for link in self._links.get(name_id(name), ())]
        return name_id(other) in map(name_id, (*near, *_in_dictionary(one)))


NO_VOCABULARY = Vocabulary()


@lru_cache(maxsize=8192)
def name_id(name: str) -> str:
    """The same in any case, number and spelling, and with or without its article."""
    parts = words(plain(name).replace("'", ""))
    parts = parts[1:] if len(parts) > 1 and parts[0] in ("a", "an", "the") else parts
    return "".join(singular(dictionary.in_one_spelling(word)) for word in parts)


def _in_dictionary(name: str) -> list[str]:
    """A short word may be a symbol or a name in a program, of which the dictionary knows nothing."""
    name = re.sub(r"^(?:[Aa]n?|[Tt]he) ", "", name)
    is_a_word = len(name) > 3 or (len(name) == 3 and name.isupper()) or name == "kg"
    return (dictionary.synonyms(name) or dictionary.synonyms(name.removesuffix("s"))) if is_a_word else []
