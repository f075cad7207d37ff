"""Finds the terms that a note defines in the ways that students write: under a title, in a list or in a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from yat.extract.document import Block
from yat.extract.notes.labels import is_definition_label, is_label
from yat.extract.roles import split_number
from yat.extract.textbook.titles import DEFINITION
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.definitions import GlossaryEntry, term_id, unbulleted
from yat.rules.drafting.notes.note import Note, links_built_on
from yat.rules.drafting.notes.wording import is_personal, is_subject, may_be_meaning, reads_as_meaning
from yat.rules.drafting.passages import EXAMPLE_PARTS, PageBlock
from yat.rules.drafting.term_questions import TermQuestion, by_meaning, gap_question, names_of
from yat.rules.guard.key_masking import GAP
from yat.text.patterns import regex
from yat.text.tables import rows_in
from yat.text.tokens import content_terms, sentences

_ENTRY = regex(r"(.{2,60}?)(?: ?:(?![=:/]) ?|：| (?:[-–—]{1,2}|=|->|=>|→) |—)(.+)", re.DOTALL)
_SAYS_WHAT = regex(r"(?i)meaning|defin|descri|function|role|purpose|what|bedeutung|significado")
_ARTICLE = r"(?:an?|the|der|die|das|eine?|el|la|los|las|le|les|une?|una|os?|as|uma?|il|lo) |l['’]"
_STATED = regex(rf"(?i)(?:{_ARTICLE})?(\w[^,.]{{1,40}}?)(?: (?:es|son|est|sont|è|sono|é|são|jest|это) | ?[是指]|とは)")
_LINES_TO_FIRST = 4  # labelled ones, such as "Born: 1815", that may stand between a title and its meaning
_CERTAIN = 4  # the strength of a term that the writer set out to define


class _Found(NamedTuple):
    block: Block
    question: TermQuestion


def with_note_terms(text: ChapterText, note: Note, found: Sequence[list[TermQuestion]]) -> list[list[TermQuestion]]:
    """`found` has the questions on each passage that any text would give. A note's lists are judged anew."""
    pieces = [piece for piece in text.pieces if piece.block.teaches and piece.block.purpose not in EXAMPLE_PARTS]
    own = [*_under_titles(text, note, pieces), *_listed(text, note, pieces), *_tabled(pieces, note), *_stated(pieces)]
    questions: list[list[TermQuestion]] = [[] for _ in text.passages]
    places = {id(block): place for place, passage in enumerate(text.passages) for _, block in passage.pieces}
    terms, sentences_used = set[str](), set[str]()
    for place, question in (
        *((_place_of(one, places, text), one.question) for one in own),
        *((place, one) for place, some in enumerate(found) for one in some if _holds(one, text, place, note)),
    ):
        is_new = term_id(question.keys[0]) not in terms and question.evidence not in sentences_used
        if place is not None and is_new:
            terms.update(map(term_id, question.keys))
            sentences_used.add(question.evidence)
            questions[place].append(question._replace(prompt=question.prompt.replace(f"{GAP} ({GAP})", GAP)))
    return [
        sorted(some, key=lambda question: passage.text.find(question.evidence[:40]))
        for some, passage in zip(questions, text.passages, strict=True)
    ]


def _place_of(found: _Found, places: dict[int, int], text: ChapterText) -> int | None:
    """A long paragraph is cut into several passages."""
    if id(found.block) in places:
        return places[id(found.block)]
    return next((place for place, passage in enumerate(text.passages) if passage.has(found.question.evidence)), None)


def _holds(question: TermQuestion, text: ChapterText, place: int, note: Note) -> bool:
    """Whether a question that was found in a sentence, or in a book's glossary, is fit to ask of a note."""
    term, passage = question.keys[0], text.passages[place]
    if not note.is_short:
        return not is_label(term) or question.strength < _CERTAIN
    entry = _ENTRY.match(question.evidence)
    if entry and term_id(entry[1]) == term_id(term):
        return not note.is_personal and question.strength < _CERTAIN and not is_personal(question.evidence)
    is_stressed = any(term in stressed for _, block in passage.pieces for stressed in block.terms)
    return not is_personal(question.evidence) and (is_stressed or not note.is_personal)


def _under_titles(text: ChapterText, note: Note, pieces: Sequence[PageBlock]) -> Iterator[_Found]:
    """A note's name, a heading or a short item, with its meaning in the first words under it."""
    source = text.chapter.source
    if text.chapter.pages.start == 1:
        body = pieces[1:] if pieces and pieces[0].block.text == source.title else pieces
        for name in dict.fromkeys([*([source.title] if source.title != source.stem else []), note.name]):
            if found := _defined(name, body[: _LINES_TO_FIRST + 2], note, is_own=True):
                yield found
                break
    for place, ((_, block), (_, following)) in enumerate(pairwise(pieces)):
        title = unbulleted(block.text).rstrip(":")
        if block.kind == "heading" and (note.is_short or block.purpose == "definition"):
            title = DEFINITION.sub("", title, count=1).strip(" .:()") if DEFINITION.match(title) else title
            found = _defined(split_number(title)[1], pieces[place + 1 : place + 3], note, is_own=False)
        elif block.kind == following.kind == "list" and following.depth > block.depth and not note.is_personal:
            found = _defined(title, pieces[place + 1 : place + 2], note, is_own=False)
        else:
            continue
        yield from filter(None, [found])


def _defined(title: str, pieces: Sequence[PageBlock], note: Note, *, is_own: bool) -> _Found | None:
    """`is_own` is for the name of the note, which is more often a term than a heading is."""
    if not is_subject(title := re.sub(r"^\W+", "", title)):  # it may open with an emoji
        return None
    keys = (*names_of(GlossaryEntry(title, "")), *(note.aliases if is_own else ()))
    is_announced = False
    for page, block in (piece for piece in pieces if piece.block.kind != "figure"):
        if block.kind == "heading" and (is_definition_label(block.text) or term_id(block.text) == term_id(title)):
            is_announced = bool(DEFINITION.match(block.text))
            continue
        if not block.is_quotable or not (parts := sentences(unbulleted(block.text))):
            return None
        meaning = sentence = parts[0]
        is_announced |= block.purpose == "definition" and not is_own
        is_announced |= block.purpose == "definition" and not block.terms and block is pieces[0].block
        entry = _ENTRY.fullmatch(sentence)
        if entry and (is_definition_label(entry[1]) or term_id(entry[1]) in map(term_id, keys)):
            meaning, is_announced = entry[2], True
        elif entry and is_own and is_label(entry[1]):
            continue
        elif _is_about(sentence, keys, is_own=is_own):
            spelt_out = re.match(rf"{re.escape(title)} \(([^()]+)\)", sentence) if title.isupper() else None
            # The gap is for the word as the sentence has it, such as "drone" under the heading "Drones".
            stressed = [term for term in block.terms if term_id(term) == term_id(title) and term in sentence]
            keys = (*stressed[:1], *keys[bool(stressed) :])
            question = gap_question(page, sentence, (*keys, *(spelt_out.groups() if spelt_out else ())), _CERTAIN)
            return _Found(block, question) if question and not is_personal(sentence) else None
        elif entry and is_subject(entry[1]):
            return None
        if note.is_personal or not (may_be_meaning(meaning) if is_announced else reads_as_meaning(meaning)):
            return None
        prompt = by_meaning(meaning, keys)
        return _Found(block, TermQuestion(_CERTAIN, page, prompt, keys, sentence, meaning))
    return None


def _is_about(sentence: str, keys: Sequence[str], *, is_own: bool) -> bool:
    """Whether the term is its subject. Under a heading, it must also say what that is."""
    if not any(key.removesuffix("s").casefold() in sentence.casefold() for key in keys):
        return False  # without compiling a pattern
    names = "|".join(re.escape(key.removesuffix("s")) for key in keys)
    verb = (
        r"(?: \w|, (?:an?|the|or) |[是はと은는이가])"
        if is_own
        else r" (?:(?:is|are) (?:an?|the|when)|means|refers to) "
    )
    return bool(re.match(rf"(?i)(?:{_ARTICLE})?(?:{names})(?:e?s)?(?: ?\([^()]*\))?{verb}", sentence))


def _stated(pieces: Sequence[PageBlock]) -> Iterator[_Found]:
    """A stressed term that a sentence defines, in the languages that the rules for books leave out."""
    for page, block in (piece for piece in pieces if piece.block.terms and piece.block.is_quotable):
        for sentence in sentences(unbulleted(block.text)):
            found = _STATED.match(sentence)
            is_term = found and found[1] in block.terms and is_subject(found[1])
            if found and is_term and (question := gap_question(page, sentence, (found[1],), _CERTAIN)):
                yield _Found(block, question)


def _listed(text: ChapterText, note: Note, pieces: Sequence[PageBlock]) -> Iterator[_Found]:
    """ "Term: meaning" and its kin. Among lines that are mostly something else, one must read as a meaning."""
    lines = [(piece, _ENTRY.fullmatch(unbulleted(piece.block.text))) for piece in pieces if piece.block.is_quotable]
    entries = [(piece, found[1].strip(), found[2].strip()) for piece, found in lines if found and note.is_short]
    likely = [one for one in entries if is_subject(one[1]) and may_be_meaning(sentences(one[2])[0])]
    is_glossary = len(likely) > 1 and 2 * len(likely) > len(entries)
    for (page, block), term, meaning in likely:
        is_stressed = any(term == stressed.rstrip(": ") for stressed in block.terms) or block.purpose == "definition"
        if any(term_id(link.rpartition("/")[2]) == term_id(term) for link in block.links):
            # More often than not, it says how that other note bears on this one.
            is_fit = not note.is_personal and bool(links_built_on(block, text.title_over(block)))
            is_fit = is_fit and reads_as_meaning(sentences(meaning)[0])
        elif note.is_personal:
            is_fit = is_stressed and bool(re.match(r"(?i)(?:an?|the) ", meaning)) and reads_as_meaning(meaning)
        else:
            is_fit = is_stressed or is_glossary or reads_as_meaning(sentences(meaning)[0])
        keys = names_of(GlossaryEntry(term, meaning))
        if is_fit and (prompt := by_meaning(meaning, keys)):
            yield _Found(block, TermQuestion(_CERTAIN, page, prompt, keys, unbulleted(block.text)))


def _tabled(pieces: Sequence[PageBlock], note: Note) -> Iterator[_Found]:
    """A table whose second column is headed as the meanings of the first."""
    for page, block in pieces if note.is_short and not note.is_personal else ():
        heading, *rows = rows_in(block.text) or [[]] if block.kind == "table" else [[]]
        for term, meaning, *_ in rows if len(heading) > 1 and _SAYS_WHAT.match(heading[1]) else ():
            keys = names_of(GlossaryEntry(term, meaning)) if is_subject(term) else ()
            if keys and len(content_terms(meaning)) > 1 and (prompt := by_meaning(meaning, keys)):
                yield _Found(block, TermQuestion(_CERTAIN, page, prompt, keys, f"{term} | {meaning}"))
