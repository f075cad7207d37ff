"""Reads the answers in a key, each with as much of its exercise's place as the key's headings give."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from yat.extract.document import Answer
from yat.extract.textbook.book import Book, Entry
from yat.extract.textbook.exercises import answer_of
from yat.extract.textbook.numbering import count_of, is_deeper
from yat.extract.textbook.titles import Label, Topic, answer_label, is_answers, mentions_tasks, topic_of

_CHAPTER = re.compile(
    r"(?:\b(?:chapter|ch\.|unit|kapitel|chapitre|cap[ií]tulo|lesson) |第 ?|^)(\d{1,3})(?![\d.]?\d)", re.I
)
_SECTION = re.compile(r"(?<![\d.])(\d{1,3})\.\d{1,3}(?![\d.]?\d)")
_PLACE_LINE = re.compile(
    r"(?:chapter|section|unit|kapitel|exercises?|exercise set) \d[\d.]*(?:[:.]? [A-Z][^.?]{0,60})?", re.I
)


_TITLE_PAGE = 3  # blocks


class _Scope(NamedTuple):
    chapter: str = ""
    section: str = ""
    heading: str = ""


def mark_keys(book: Book) -> None:
    """A key may also stand under a bold line, at the foot of its exercises, or be all of a document."""
    title = next((entry for entry in book.entries[:_TITLE_PAGE] if entry.is_title and is_answers(entry.text)), None)
    if (
        title
        and title.place[0] == book.entries[0].place[0]
        and not any(map(_label_of, book.entries[: book.entries.index(title)]))
    ):
        for entry in book.entries:
            entry.under = replace(entry.under, topic="answers", topic_title=title.text)
    key, seen = None, set[str]()
    for entry in book.entries:
        is_repeated = entry.text in seen and any(map(str.isdigit, entry.text))
        names_a_set = is_repeated or (entry.is_title and _SECTION.search(entry.text))
        if entry.opens_section:
            key = None
        if entry.under.topic != "answers" and entry.is_title and topic_of(entry.text) == "answers":
            key = replace(entry.under, topic="answers", topic_title=entry.text)
        elif entry.is_title and topic_of(entry.text) and not names_a_set:
            key = None
        seen |= {entry.text} if entry.is_title else set()
        entry.under = key or entry.under
    for is_key, group in groupby(book.entries, key=lambda entry: entry.under.topic == "answers"):
        run = list(group)
        # A chapter on chemistry may well be called "Solutions".
        labels = [label for entry in run if is_key and (label := _label_of(entry))]
        if is_key and (not labels or 25 * len(labels) < len(run) or _teaches(run)):
            for entry in run:
                entry.under = replace(entry.under, topic=_own_topic(book, entry), topic_title=_own_title(book, entry))


def _own_title(book: Book, entry: Entry) -> str:
    return book.document.sections[entry.block.section].title if entry.block.section >= 0 else ""


def _own_topic(book: Book, entry: Entry) -> Topic | None:
    topic = topic_of(_own_title(book, entry))
    return None if topic == "answers" else topic


def _teaches(run: list[Entry]) -> bool:
    """Its title is a bare word, and paragraphs come before any numbered answer."""
    title, first = run[0].under.topic_title.strip(), next(at for at, entry in enumerate(run) if _label_of(entry))
    ahead = " ".join(entry.text for entry in run[:first] if not entry.is_title)
    if not is_answers(title) and ahead:
        return not mentions_tasks(ahead)
    return " " not in title and len(ahead) > 400


def find_answers(book: Book) -> list[Answer]:
    """Also marks their blocks."""
    answers, taught = [], {entry.under.chapter for entry in book.entries if entry.under.topic != "answers"}
    for is_key, group in groupby(book.entries, key=lambda entry: entry.under.topic == "answers"):
        if is_key:
            for scope, entries in _scoped(book, list(group), taught):
                answers += [replace(answer, **scope._asdict()) for answer in _answers(entries)]
    for entry in book.entries:
        if entry.under.topic == "answers" and not (entry.opens_section and not _label_of(entry)):
            entry.block.purpose = "answer"
    return answers


def _label_of(entry: Entry) -> Label | None:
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
        new = _scope_under(book, entry, scope) if is_title and not _label_of(entry) else None
        if new is None:
            run.append(entry)
        else:
            yield scope, run
            scope, run = new._replace(heading=new.heading or usual), []
    yield scope, run


def _scope_under(book: Book, title: Entry, scope: _Scope) -> _Scope | None:
    """None for a bold line that is part of an answer."""
    text = title.text if title.is_title or not title.opens_section else _own_title(book, title)
    heading = _set_named(text)
    is_own_number = topic_of(text) == "answers" and text[0].isdigit()
    if is_own_number:
        return scope._replace(heading=heading)
    if section := _SECTION.search(text):
        return _Scope(section[1], section[0], heading)
    if chapter := _CHAPTER.search(text):
        return _Scope(chapter[1], "", heading)
    if named := book.chapter_titles.get(text.casefold()):
        return _Scope(named)
    if heading or topic_of(text) == "answers":
        return _Scope(heading=heading) if any(map(str.isdigit, heading)) else scope._replace(heading=heading)
    return scope._replace(heading=text) if title.block.kind == "heading" else None


def _set_named(title: str) -> str:
    name = re.sub(
        r"(?i)^.*?(?:answers|solutions) (?:to|for) |\d+\.[\d.]+|(?:for |to )?(?:chapter|unit) \d+", "", title
    ).strip()
    return name if topic_of(name) == "exercises" else ""


def _answers(entries: list[Entry]) -> Iterator[Answer]:
    labelled = [(place, label) for place, entry in enumerate(entries) if (label := _label_of(entry))]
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
    for (place, label), stop in zip(starts, [*(place for place, _ in starts[1:]), end], strict=False):
        if answer := answer_of(label.number, entries[place:stop], label.end):
            yield answer


def _prefix(label: Label) -> str:
    return label.number.rstrip("0123456789")
