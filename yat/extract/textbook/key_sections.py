"""Finds which of a book's blocks are its answer key."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from yat.extract.textbook.answer_keys import SECTION_NUMBER, label_in_key, own_title
from yat.extract.textbook.book import Book, Entry
from yat.extract.textbook.examples import opens_stage
from yat.extract.textbook.key_tables import answers_in_table
from yat.extract.textbook.titles import Topic, answer_label, is_answers, mentions_tasks, topic_of

# Labels that are told only once the key is known.
_RUN_IN = re.compile(r"(?:chapter|section) \d[\d.]*:? \d+\. |\d+\.\d+ ", re.I)
_TITLE_PAGE = 3  # blocks


def mark_keys(book: Book) -> None:
    """A key may also stand under a bold line, at the foot of its exercises, or be all of a document."""
    title = next((entry for entry in book.entries[:_TITLE_PAGE] if entry.is_title and is_answers(entry.text)), None)
    if (
        title
        and title.place[0] == book.entries[0].place[0]
        and not any(map(label_in_key, book.entries[: book.entries.index(title)]))
    ):
        for entry in book.entries:
            entry.under = replace(entry.under, topic="answers", topic_title=title.text)
    key, seen = None, set[str]()
    for entry in book.entries:
        is_repeated = entry.text in seen and any(map(str.isdigit, entry.text))
        names_a_set = is_repeated or (entry.is_title and SECTION_NUMBER.search(entry.text))
        if entry.opens_section:
            key = None
        if entry.under.topic != "answers" and entry.is_title and topic_of(entry.text) == "answers":
            key = replace(entry.under, topic="answers", topic_title=entry.text)
        elif entry.is_title and topic_of(entry.text) and not names_a_set:
            key = None
        seen |= {entry.text} if entry.is_title else set()
        entry.under = key or entry.under
    # In a key, "Problem 1" over numbered steps is an answer, unless the book has a set of that name.
    sets = {entry.text for entry in book.entries if entry.heads_a_set and entry.under.topic != "answers"}
    for entry in (entry for entry in book.entries if entry.heads_a_set and entry.text not in sets):
        label = answer_label(entry.text, entry.text)
        entry.heads_a_set = not (label and label.number.isdigit())
    for is_key, group in groupby(book.entries, key=lambda entry: entry.under.topic == "answers"):
        run = list(group)
        # A chapter on chemistry may well be called "Solutions".
        labels = [entry for entry in run if is_key and _holds_answer(entry)]
        if is_key:
            is_text = not labels or 25 * len(labels) < len(run) or _teaches(run)
            for entry in run if is_text else _after_answers(run):
                entry.under = replace(entry.under, topic=_own_topic(book, entry), topic_title=own_title(book, entry))


def _after_answers(run: list[Entry]) -> list[Entry]:
    """Where each answer is one paragraph, a title after the last one opens something else, such as further reading."""
    places = [place for place, entry in enumerate(run) if _holds_answer(entry)]
    rest = run[places[-1] + 1 :]
    are_short = all(run[place + 1].is_title or later == place + 1 for place, later in pairwise(places))
    is_other = rest and rest[0].is_title and not (run[places[-1]].is_title or opens_stage(rest[0].block))
    return rest if are_short and is_other and not rest[0].opens_section and not topic_of(rest[0].text) else []


def _holds_answer(entry: Entry) -> bool:
    return bool(label_in_key(entry) or answers_in_table(entry) or (_RUN_IN.match(entry.text) and not entry.is_title))


def _own_topic(book: Book, entry: Entry) -> Topic | None:
    topic = topic_of(own_title(book, entry))
    return None if topic == "answers" else topic


def _teaches(run: list[Entry]) -> bool:
    """Its title is a bare word, and paragraphs come before any numbered answer."""
    title, first = run[0].under.topic_title.strip(), next(at for at, entry in enumerate(run) if _holds_answer(entry))
    ahead = " ".join(entry.text for entry in run[:first] if not entry.is_title)
    if not is_answers(title) and ahead:
        return not mentions_tasks(ahead)
    return " " not in title and len(ahead) > 400
