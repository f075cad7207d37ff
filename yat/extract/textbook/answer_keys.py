"""Reads the answers in a key, each with as much of its exercise's place as the key's headings give."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from yat.extract.document import Answer
from yat.extract.textbook.book import PART, Book, Entry
from yat.extract.textbook.exercises import answer_of
from yat.extract.textbook.joining import is_short_for
from yat.extract.textbook.key_tables import answers_in_table
from yat.extract.textbook.numbering import count_of, is_deeper
from yat.extract.textbook.titles import SOLUTION, Label, answer_label, mentions_tasks, names_tasks, topic_of
from yat.text.numerals import NUMBER_WORDS

_CHAPTER = re.compile(
    r"(?:\b(?:chapter|ch\.|unit|kapitel|chapitre|cap[ií]tulo|lesson) |第 ?|^)(\d{1,3})(?![\d.]?\d)", re.I
)
SECTION_NUMBER = re.compile(r"(?<![\d.])(\d{1,3})\.\d{1,3}(?![\d.]?\d)")
_PLACE_LINE = re.compile(
    r"(?:chapter|section|unit|kapitel|exercises?|exercise set) \d[\d.]*(?:[:.]? [A-Z][^.?]{0,60})?", re.I
)
_SPELT_CHAPTER = re.compile(rf"\b(?:chapter|unit|lesson) ({'|'.join(NUMBER_WORDS)})\b", re.I)
_PART = re.compile(r"part \w:?", re.I)
_FOR_SEVERAL = re.compile(r"(\d{1,3})(?: ?[–,&-] ?| and )\d{1,3}(?:, ?\d{1,3})*[.:] ")
_SHORT_ANSWER = 30  # characters


class _Scope(NamedTuple):
    chapter: str = ""
    section: str = ""
    heading: str = ""


def own_title(book: Book, entry: Entry) -> str:
    return book.document.sections[entry.block.section].title if entry.block.section >= 0 else ""


def find_answers(book: Book) -> list[Answer]:
    """Also marks their blocks."""
    answers, taught = [], {entry.under.chapter for entry in book.entries if entry.under.topic != "answers"}
    for is_key, group in groupby(book.entries, key=lambda entry: entry.under.topic == "answers"):
        if is_key:
            for scope, entries in _scoped(book, list(group), taught):
                answers += [replace(answer, **scope._asdict()) for answer in _answers(entries)]
    for entry in book.entries:
        if entry.under.topic == "answers" and not (entry.opens_section and not label_in_key(entry)):
            entry.block.purpose = "answer"
    return answers


def label_in_key(entry: Entry) -> Label | None:
    if entry.block.kind in ("code", "table", "figure", "equation") or entry.heads_a_set:
        return None
    label = answer_label(entry.text, entry.text if entry.block.kind == "heading" else entry.block.look.lead)
    is_place = entry.is_title and label and not label.name and entry.text[label.end :][:1].isalpha()
    return None if is_place and (entry.block.kind == "heading" or len(entry.text) > 16) else label


def _scoped(book: Book, entries: list[Entry], taught: set[str]) -> Iterator[tuple[_Scope, list[Entry]]]:
    """The entries from each of the key's titles to the next. `taught` are the chapters that are no key."""
    under = entries[0].under
    # A key inside a chapter is for that chapter. One that is a chapter itself is not.
    is_inside = under.chapter in taught
    is_own = book.document.sections[entries[0].block.section].number == under.section if under.section else False
    scope = _Scope(under.chapter, "" if is_own else under.section) if is_inside and under.chapter else _Scope()
    # "Solutions to Exercises" says which of a chapter's sets all of it is for.
    usual = _set_named(under.topic_title)
    run: list[Entry] = []
    for entry in entries:
        is_title = entry.is_title or entry.opens_section or _PLACE_LINE.fullmatch(entry.text)
        new = _scope_under(book, entry, scope) if is_title and not label_in_key(entry) else None
        if (
            new is None
            and _PART.fullmatch(entry.text)
            and any(is_short_for(entry.text, title) for title in book.titles_of_parts)
        ):
            new = scope._replace(heading=entry.text)
        if new is None:
            run.append(entry)
        else:
            yield scope, run
            usual = (new.heading if entry.is_title and topic_of(entry.text) == "answers" else "") or usual
            scope, run = new._replace(heading=new.heading or usual), []
    yield scope, run


def _scope_under(book: Book, title: Entry, scope: _Scope) -> _Scope | None:
    """None for a bold line that is part of an answer."""
    text = title.text if title.is_title or not title.opens_section else own_title(book, title)
    heading = _set_named(text)
    is_own_number = topic_of(text) == "answers" and text[0].isdigit()
    if is_own_number:
        return scope._replace(heading=heading)
    if section := SECTION_NUMBER.search(text):
        return _Scope(section[1], section[0], heading)
    if chapter := _CHAPTER.search(text):
        return _Scope(chapter[1], "", heading)
    if spelt := _SPELT_CHAPTER.search(text):
        return _Scope(str(NUMBER_WORDS[spelt[1].lower()]), "", heading)
    if named := book.chapter_titles.get(text.casefold()):
        return _Scope(named)
    if heading or topic_of(text) == "answers":
        return _Scope(heading=heading) if any(map(str.isdigit, heading)) else scope._replace(heading=heading)
    return scope._replace(heading=text) if title.block.kind == "heading" or names_tasks(text) else None


def _set_named(title: str) -> str:
    """Whatever a key says that it answers is kept, so that it is joined to no other set."""
    said = re.sub(r"(?i)^.*?(?:answers|solutions|key) (?:to|for) |[ :–-]+(?:answers|solutions)$", "", title)
    name = re.sub(r"(?i)\d+\.[\d.]+|(?:for |to )?(?:chapter|unit) \d+", "", said).strip()
    return name if topic_of(name) == "exercises" or (said != title and mentions_tasks(name)) else ""


def _answers(entries: list[Entry]) -> Iterator[Answer]:
    labelled = [(place, label) for place, entry in enumerate(entries) if (label := label_in_key(entry))]
    for entry in entries[: labelled[0][0] if labelled else None]:  # a later table is part of an answer
        yield from answers_in_table(entry)
    starts: list[tuple[int, Label]] = []
    end = len(entries)
    for place, label in labelled:
        if starts:
            (last_place, last), entry = starts[-1], entries[place]
            is_alike = label.name == last.name and label.number.count(".") == last.number.count(".")
            is_alike = is_alike and bool(entry.block.look.lead) == bool(entries[last_place].block.look.lead)
            step = count_of(label) - count_of(last) if _prefix(label) == _prefix(last) else 1
            is_inner = is_deeper(entry, entries[last_place]) and not entry.block.look.lead and "." not in label.number
            if not is_alike or (is_inner and (step < 1 or entry.place[0] == entries[last_place].place[0])):
                continue
            if step < 1:  # The numbers start again under no title. Whose answers these are, nothing says.
                end = place if entry.block.look.lead else starts.pop()[0]
                break
        starts.append((place, label))
    spans = [entries[place:stop] for place, stop in pairwise([*(place for place, _ in starts), end])]
    if len(spans) > 1 and all(len(span) == 1 for span in spans[:-1]) and _is_remark(spans[-1]):
        spans[-1] = spans[-1][:1]
    for (_, label), span in zip(starts, spans, strict=True):
        own = [span[0], *takewhile(partial(_goes_on, label), span[1:])]
        # A manual may print the question again before it solves it.
        solved = [(at, found) for at, entry in enumerate(own) if at and (found := SOLUTION.match(entry.text))]
        is_restated = len(solved) == 1 and "(" not in solved[0][1][0] and solved[0][1][0].lower().startswith("solution")
        own, skip = (own[solved[0][0] :], solved[0][1].end()) if is_restated else (own, label.end)
        if answer := answer_of(label.number, own, skip):
            yield answer


def _is_remark(last: list[Entry]) -> bool:
    """After answers of a word or two each, a paragraph is the author's, and no part of the last one."""
    return (
        len(last) == 2
        and len(last[0].text) < _SHORT_ANSWER < len(last[1].text)
        and last[1].block.kind == "prose"
        and last[0].text[-1] != ":"
        and not PART.match(last[1].text)
    )


def _goes_on(label: Label, entry: Entry) -> bool:
    several = _FOR_SEVERAL.match(entry.text)
    return not several or int(several[1]) <= count_of(label)


def _prefix(label: Label) -> str:
    return label.number.rstrip("0123456789")
