"""Marks a book's objectives, definitions and summaries."""

import re
from dataclasses import replace
from itertools import groupby

from yat.extract.document import Block, Document
from yat.extract.textbook.book import Book, Entry, is_title
from yat.extract.textbook.titles import DEFINITION, topic_of

_PROMISES = re.compile(
    r"\b(?:you|students?|readers?) (?:will|should)(?: be able to| learn| know)\b[^.]{0,40}:?$"
    r"|\byou[’']ll learn\b[^.]*:$",
    re.IGNORECASE,
)
_AIM = re.compile(
    r"(?:- |\d+\. )(?:analy[sz]e|apply|calculate|classify|compare|contrast|convert|define|derive|describe|determine"
    r"|discuss|distinguish|evaluate|explain|identify|interpret|list|make|perform|solve|state|summari[sz]e|understand|use)\b",
    re.IGNORECASE,
)
_TERM_CHARS = 60
_TITLE_WORDS = 8  # a longer line in bold may be a statement that the author stresses


def join_glossaries(document: Document) -> None:
    """Makes one block of a term on a line of its own and the meaning under it."""
    glossaries = {place for place, section in enumerate(document.sections) if topic_of(section.title) == "glossary"}
    term: list[Block] | None = None  # the blocks of the page whose last one is a term
    for page in document.pages if glossaries else ():
        blocks, page.blocks = page.blocks, []
        for block in blocks:
            is_entry = block.section in glossaries and topic_of(block.text[:_TERM_CHARS]) != "glossary"
            if term and is_entry and not is_title(block) and block.kind in ("prose", "note", "equation"):
                word = term.pop()
                name = word.text.rstrip(":")
                text, terms = f"{name}: {block.text}", (name, *block.terms)
                page.blocks.append(replace(block, kind="prose", text=text, terms=terms, look=word.look))
            else:
                page.blocks.append(block)
            is_term = is_entry and is_title(block) and 1 < len(block.text) <= _TERM_CHARS and block.reliable
            term = page.blocks if is_term else None


def mark_study_aids(book: Book) -> None:
    entries = book.entries
    for place, entry in enumerate(entries):
        block = entry.block
        topic = topic_of(entry.text) if entry.is_title else None
        if block.purpose or entry.under.topic in ("exercises", "answers"):
            continue
        if topic == "objectives" or (block.kind in ("prose", "note") and _PROMISES.search(entry.text[-200:])):
            _mark_objectives(entries, place + 1, promised=True)
        elif entry.opens_section and entry.under.section:
            _mark_objectives(entries, place + 1, promised=False)
        if topic == "summary" and not entry.opens_section:
            end = book.end_of_frame(place, book.end_of_section(place)) or book.end_of_thought(
                place, book.end_of_section(place)
            )
            for inner in entries[place + 1 : end]:
                inner.block.purpose = inner.block.purpose or "summary"
        elif block.kind != "heading" and entry.under.topic == "summary":
            block.purpose = "summary"
        elif (
            entry.under.topic == "glossary"
            and block.is_text
            and not entry.is_title
            and (block.terms or ": " in block.text)
        ):
            block.purpose = "definition"
        elif (
            (found := DEFINITION.match(entry.text)) and (block.look.lead or entry.is_title) and not entry.opens_section
        ):
            limit = book.end_of_section(place)
            for inner in entries[place : book.end_of_frame(place, limit) or book.end_of_thought(place, limit)]:
                inner.block.purpose = inner.block.purpose or "definition"
            block.label = found[0]
        is_short = entry.is_title and len(entry.text.split()) <= _TITLE_WORDS and place + 1 < len(entries)
        if topic or is_short or (entry.is_title and _opens_box(entries, place)):
            block.kind = "heading"


def _opens_box(entries: list[Entry], place: int) -> bool:
    before, after = (entries[at].block.look.frames if 0 <= at < len(entries) else () for at in (place - 1, place + 1))
    return any(frame in after and frame not in before for frame in entries[place].block.look.frames)


def _mark_objectives(entries: list[Entry], start: int, *, promised: bool) -> None:
    """The list that starts here. If nothing has promised objectives, it must read like them."""
    _, run = next(groupby(entries[start : start + 30], key=lambda entry: entry.block.kind == "list"), (False, ()))
    items = [entry for entry in run if entry.block.kind == "list" and not entry.opens_section]
    is_stated = items and 2 * sum(bool(_AIM.match(entry.text)) for entry in items) >= len(items)
    if (promised and items) or is_stated:
        is_lead = promised and not entries[start - 1].is_title and len(entries[start - 1].text) < 200
        for entry in entries[start - is_lead : start + len(items)]:
            entry.block.purpose = "objective"
