"""Finds the terms that a book defines, and the other names that it gives them: in its text, glossary and index."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from yat.extract.document import Block
from yat.home.env.point_map import Point
from yat.rules.drafting.definitions import GlossaryEntry, entry_in, is_term, mentions_in
from yat.rules.grading.terms.vocabulary import Naming, name_id
from yat.text.formulas.readable import readable
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, sentences

# A block that has none of these, and no stressed word, names nothing. The warehouse filters by it.
CUES = (
    r"called|known as|referred to as|termed|abbreviated|\((or|plural|singular)\b|\([A-Z]{2}|[A-Z]{2}s? \(|[,.] [Ss]ee "
)

_NAME = r"[^\W\d][\w’'-]*(?: [\w’'-]+){0,5}?"
_CALLED = (
    r"(?:(?:also|sometimes|often|commonly|otherwise) )+(?:called|known as|referred to as|termed)|abbreviated(?: as)?"
)
_OFFERED = regex(
    rf"(?:(?:,| ?\(|(?: \([^()]*\))? (?:is|are|was|were)(?= also| sometimes)|,? which (?:is|are)) ?(?:{_CALLED})"
    r"| \((?:plural|singular)\W+|[;,] (?:plural|singular)[:=]) ?\(?(?P<names>[^().;:\n]{1,80})"
)
_OR = regex(rf"(?: \(|, )or (?:simply |just |sometimes )?(?:an? |the )?(?P<name>{_NAME})(?=[,.;)—])")
_BRACKETED = regex(rf" \((?:an? |the )?(?P<name>{_NAME})\)")
_IN_MEANING = regex(
    rf"(?:^\(also,?|[;,(] ?(?:and )?(?:{_CALLED}|plural[:=]|singular[:=])|^(?:see|same as)(?! also)"
    r"|^(?:an?|the|another) (?:\w+ )?(?:name|term|word) (?:\w+ ){0,4}?(?:for|to)(?= the [A-Z])"
    r"|^another (?:name|term|word) for"
    r"| was also called) ?\(?(?P<names>[^().;:\n]{1,80})",
    re.IGNORECASE,
)
_INDEX_POINTER = regex(rf"(?m)(?:^|\| )({_NAME})[,.] [Ss]ee (?!also)({_NAME})(?=\.?(?:$| \|))")
_ENDS_A_NAME = STOP_WORDS - {"of", "s"} | {"among", "between", "through", "since", "across", "within", "around", "here"}
_LONGEST_NAME = 6  # words
_TWIN_WORDS = 6  # of a meaning; a shorter one, such as "a sugar", may fit two things


class NamingBlock(NamedTuple):
    block: Block
    is_in_glossary: bool
    is_in_index: bool = False


def namings_in(blocks: Sequence[NamingBlock]) -> Iterator[Naming]:
    entries = [entry for one in blocks if one.is_in_glossary and (entry := entry_in(one.block, in_glossary=True))]
    prose = [one.block for one in blocks if not (one.is_in_glossary or one.is_in_index)]
    listed = list(_from_glossary(entries))
    # With a glossary, the author has said which terms there are.
    defined = [one.name for one in listed if not one.other] or [
        term
        for block in prose
        for sentence in (sentences(block.text) if block.terms else ())
        for term, strength in mentions_in(sentence, block.terms)
        if strength == 3
    ]
    yield from (*listed, *map(Naming, defined))
    known = set(map(name_id, defined))
    for block in prose:
        yield from _from_prose(readable(block.text), {name_id(term) for term in block.terms}, known)
    for one in (one for one in blocks if one.is_in_index):
        yield from (Naming(*pointer) for pointer in _INDEX_POINTER.findall(one.block.text))


def namings_of_map(points: Iterable[Point]) -> Iterator[Naming]:
    """A fact whose answer is a name defines it. Its other answers may suit that one question alone."""
    for question in (q for point in points if point.kind == "fact" for q in point.questions[:1] if not q.label):
        if not question.options and is_term(question.answers[0]):
            yield Naming(question.answers[0])
            yield from (Naming(question.answers[0], other, is_sure=False) for other in question.answers[1:])


def _from_glossary(entries: Iterable[GlossaryEntry]) -> Iterator[Naming]:
    by_meaning = defaultdict(list)
    for entry in entries:
        head, meaning = readable(entry.term), readable(entry.meaning)
        inside = re.search(r" ?\((?:or |also,? |plural\W+|singular\W+)?([^()]+)\)", head)
        term = head.replace(inside[0], "") if inside else head
        yield Naming(term)
        if inside and inside[1].split()[0] not in STOP_WORDS:  # "head (of a vector)" has no second name
            yield Naming(term, inside[1] + head[inside.end() :])
        for offer in _IN_MEANING.finditer(meaning):
            yield from (Naming(term, name) for name in _names(offer["names"]))
        if len((bare := re.sub(r"[;,] also .*", "", meaning)).split()) >= _TWIN_WORDS:
            by_meaning[bare].append(term)
    yield from (Naming(*pair) for terms in by_meaning.values() for pair in combinations(terms, 2))


def _from_prose(text: str, stressed: set[str], known: set[str]) -> Iterator[Naming]:
    for offer in _OFFERED.finditer(text):
        if "“" not in offer["names"] and (term := _name_before(text[: offer.start()], stressed, known)):
            yield from (Naming(term, name) for name in _names(offer["names"].partition(", ")[0]))
    for found in (*_OR.finditer(text), *_BRACKETED.finditer(text)):
        before, name = text[: found.start()], found["name"]
        if long_form := _long_form(name, before):
            yield Naming(long_form, name)
        elif (short := before.rpartition(" ")[2]) and _long_form(short, name) == name:
            yield Naming(name, short)
        elif (term := _name_before(before, stressed, known)) and (ids := {name_id(term), name_id(name)}) & (
            stressed | known
        ):
            # "or" offers a name only where a term is being introduced, and not at the end of a list.
            is_in_a_list = re.search(r"(?:,|\beither) (?:\S+ ){0,1}$", before[: -len(term)]) and found[0][0] == ","
            is_a_name = len(name.split()) <= 3 and STOP_WORDS.isdisjoint(name.split())
            goes_on = re.match(r", \w+-\w", text[found.end() :])  # "a musket, or light, long-barreled gun"
            is_new = found.re.pattern == _OR.pattern and bool(ids & stressed) and not ids <= known
            is_sure = is_new and is_a_name and not (is_in_a_list or goes_on)
            yield Naming(term, name, is_sure)


def _names(offered: str) -> Iterator[str]:
    """The names in "the X or Y", each as far as the word where the sentence goes on."""
    for piece in re.split(r",? or |, ", offered):
        kept: list[str] = []
        for word in re.sub(r"^(?:an?|the) ", "", piece.strip()).split():
            if word in _ENDS_A_NAME and not (word == "the" and kept[-1:] == ["of"]):
                break
            kept.append(word)
        if 0 < len(kept) <= _LONGEST_NAME and re.match(r"[^\W\d]", name := " ".join(kept).strip('“”",')):
            yield name


def _name_before(text: str, stressed: set[str], known: set[str]) -> str:
    """The stressed term that ends the text, or else its last words back to a small word."""
    last = re.split(r"[,.;:()—“”]", text[-120:])[-1].split()[-_LONGEST_NAME:]
    runs = [" ".join(last[start:]) for start in range(len(last)) if last[start].lower() not in STOP_WORDS]
    if term := next((run for run in runs if name_id(run) in stressed), ""):
        return term
    whole = [run for run in runs if not STOP_WORDS.intersection(run.lower().split()) or name_id(run) in known]
    proper = [run for run in whole if all(word[0].isupper() for word in run.split()[:1])]
    return next(iter(proper if proper and last[-1][0].isupper() else whole), "")


def _long_form(short: str, before: str) -> str:
    """The fewest words before an abbreviation that have its letters in order, the first at their start."""
    letters = short.removesuffix("s")
    if not (2 <= len(letters) <= 8 and letters.isalpha() and sum(map(str.isupper, letters)) >= 2):
        return ""
    last = re.split(r"[,.;:()—“”]", before[-120:])[-1].split()[-len(letters) - 2 :]
    pattern = re.compile(".*".join(letters), re.IGNORECASE)
    runs = [" ".join(last[start:]) for start in reversed(range(len(last))) if last[start].lower() not in STOP_WORDS]
    by_initials = (
        run
        for run in runs
        if "".join(w[0] for w in re.split("[ -]", run) if w and w not in STOP_WORDS).lower() == letters.lower()
    )
    return next(by_initials, "") or next(
        (run for run in runs if pattern.match(run) and run.lower() != short.lower()), ""
    )
