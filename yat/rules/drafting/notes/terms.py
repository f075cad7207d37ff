"""Finds the terms that a note defines in the ways that students write: under a title, in a list or in a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from yat.extract.document import Block, Page
from yat.extract.notes.labels import is_definition_label, is_label
from yat.extract.roles import split_number
from yat.extract.textbook.titles import DEFINITION
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.definitions import GlossaryEntry, mentions_in, term_id, unbulleted
from yat.rules.drafting.notes.names import terms_in_name
from yat.rules.drafting.notes.note import Note, links_built_on
from yat.rules.drafting.notes.other_languages import term_in_chinese
from yat.rules.drafting.notes.wording import (
    is_arrangement,
    is_noun_phrase,
    is_on_an_aspect,
    is_personal,
    is_subject,
    jotted_sentences,
    may_be_meaning,
    reads_as_meaning,
    says_what_is_done,
    says_what_it_is,
    without_asides,
)
from yat.rules.drafting.passages import EXAMPLE_PARTS, PageBlock
from yat.rules.drafting.term_questions import TermQuestion, by_meaning, gap_question, names_of
from yat.rules.drafting.text_finder import CELL_BAR
from yat.rules.grading.terms.short_forms import abbreviates
from yat.rules.guard.key_masking import GAP, has_key
from yat.text.dictionary import is_noun
from yat.text.patterns import regex
from yat.text.tables import rows_in
from yat.text.tokens import content_terms, sentences, singular

_ENTRY = regex(r"(.{2,60}?)(?: ?:(?![=:/]) ?|：| (?:[-–—]{1,2}|=|->|=>|→) |—)(.+)", re.DOTALL)
_SAYS_WHAT = regex(r"(?i)meaning|defin|descri|function|role|purpose|what|bedeutung|significado")
_ARTICLE = r"(?:an?|the|der|die|das|eine?|el|la|los|las|le|les|une?|una|os?|as|uma?|il|lo) |l['’]"
_STATED = regex(rf"(?i)(?:{_ARTICLE})?(\w[^,.]{{1,40}}?)(?: (?:es|son|est|sont|è|sono|é|são|jest|это) | ?[是指]|とは)")
_IS = regex(
    r"(?i)(?:(?:an?|the) )?([^,.()]{2,60}?)(?: \([^()]*\))? "
    r"(?:is|are|means|refers to|w(?:as|ere)(?= (?:an?|the) )) (?:defined as )?(.+)"
)
_SUBJECT = regex(
    r"(?i)(?:(?:an?|the) )?([^,.():=]{2,60}?)(?: \(([^()]*)\))?(?::| (?:is|are|means|measures|shows|refers to|[-–—=])) "
)
_IS_CALLED = regex(r"(?i)(.+) (?:is|are) (?:called|known as|termed) (?:(?:an?|the) )?([^,.()]{2,60})\.?")
_ALSO_NAMED = regex(r"(?i)\(?(?:aka|a\.k\.a\.?|also (?:called|known as)):? (?:the )?([^.()]{2,80})[.)]*")
_QUOTED = regex(r"[\"“]([^\"“”]+)[\"”](?: *(?:[-–—]+ *\w|\().{0,80})?")
_SHORT_CLUE = 3  # words that single a term out, after "is the"
_LINES_TO_FIRST = 4  # labelled ones, such as "Born: 1815", that may stand between a title and its meaning
_REMARK_WORDS = 5
_READ_FOR_NAME = 20  # blocks
_CERTAIN = 4  # the strength of a term that the writer set out to define


class _Found(NamedTuple):
    block: Block
    question: TermQuestion


def with_note_terms(text: ChapterText, note: Note, found: Sequence[list[TermQuestion]]) -> list[list[TermQuestion]]:
    """`found` has the questions on each passage that any text would give. A note's lists are judged anew."""
    pieces = [piece for piece in text.pieces if piece.block.teaches and piece.block.purpose not in EXAMPLE_PARTS]
    own = [
        *_under_titles(text, note, pieces),
        *_listed(text, note, pieces),
        *_tabled(pieces, note),
        *_stated(pieces, note),
    ]
    questions: list[list[TermQuestion]] = [[] for _ in text.passages]
    places = {id(block): place for place, passage in enumerate(text.passages) for _, block in passage.pieces}
    usual = [(place, _trimmed(one) if note.is_short else one) for place, some in enumerate(found) for one in some]
    terms, sentences_used = set[str](), set[str]()
    for place, question in (
        *((_place_of(one, places, text), one.question) for one in own),
        *((place, one) for place, one in usual if one and _holds(one, text, place, note)),
        *((_place_of(one, places, text), one.question) for one in _stressed(pieces, note)),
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


def _trimmed(question: TermQuestion) -> TermQuestion | None:
    """Without the remarks that the rules for books take for a part of its sentence."""
    parts = jotted_sentences(question.evidence)
    if question.meaning != question.evidence or parts == sentences(question.evidence):
        return question
    sentence = next((part for part in parts if has_key(part, question.keys)), "")
    return _in_sentence(question.page, sentence, question.keys)


def _in_sentence(page: Page, sentence: str, keys: tuple[str, ...]) -> TermQuestion | None:
    """A gap for the term. If too little is said to single it out, the term is given and its meaning is asked."""
    clue = without_asides(sentence)
    if is_personal(clue):
        return None
    if question := gap_question(page, clue, keys, _CERTAIN):
        return question._replace(evidence=sentence)
    if not says_what_it_is(said := _said_of(keys, clue)):
        return None
    is_singled_out = said.lower().startswith("the ") and len(content_terms(said)) >= _SHORT_CLUE
    question = gap_question(page, clue, keys, _CERTAIN, _SHORT_CLUE) if is_singled_out else None
    return TermQuestion(_CERTAIN, page, question.prompt if question else "", keys, sentence, clue)


def _said_of(keys: Sequence[str], sentence: str) -> str:
    """What a sentence says that the term is."""
    stated, called, names = _IS.fullmatch(sentence), _IS_CALLED.fullmatch(sentence), set(map(term_id, keys))
    if called and term_id(called[2]) in names:
        return called[1]
    return stated[2] if stated and term_id(stated[1]) in names else ""


def _stressed(pieces: Sequence[PageBlock], note: Note) -> Iterator[_Found]:
    """Terms that are stressed and defined in too few words for the rules for books."""
    for page, block in pieces if note.is_short else ():
        for sentence in jotted_sentences(unbulleted(block.text)) if block.terms and block.is_quotable else ():
            for term in (one.term for one in mentions_in(sentence, block.terms) if is_subject(one.term)):
                said = _said_of(keys := _with_its_noun(term, sentence), without_asides(sentence))
                is_fit = reads_as_meaning(said) if note.is_personal else says_what_it_is(said)
                is_fit = is_fit and not is_arrangement(term, said)
                if is_fit and not sentence.endswith(("?", ":")) and (question := _in_sentence(page, sentence, keys)):
                    yield _Found(block, question)


def _with_its_noun(term: str, sentence: str) -> tuple[str, ...]:
    """Often only the word that sets a term apart is stressed: "**Competitive** inhibitors are molecules that…"."""
    says_a_kind = r"(?:is|are) (?:(?:an?|the) |.{1,60} (?:that|which|whose) )"
    whole = re.match(rf"(?:(?:An?|The) )?({re.escape(term)} ([a-z]+)) {says_a_kind}", sentence)
    return (whole[1], term) if whole and is_noun(singular(whole[2])) and is_subject(whole[1]) else (term,)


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
            names = terms_in_name(name, " ".join(block.text for _, block in body[:_READ_FOR_NAME]), source.stem)
            if found := _defined(names, body[: _LINES_TO_FIRST + 2], note, is_own=True):
                yield found
                break
    for place, ((_, block), (_, following)) in enumerate(pairwise(pieces)):
        title = unbulleted(block.text).rstrip(":")
        if block.kind == "heading" and (note.is_short or block.purpose == "definition"):
            title = DEFINITION.sub("", title, count=1).strip(" .:()") if DEFINITION.match(title) else title
            found = _defined(_names(split_number(title)[1]), pieces[place + 1 : place + 3], note, is_own=False)
        elif block.kind == following.kind == "list" and following.depth > block.depth and not note.is_personal:
            found = _defined(_names(title), pieces[place + 1 : place + 2], note, is_own=False)
        else:
            continue
        yield from filter(None, [found])


def _names(heading: str) -> tuple[str, ...]:
    title = re.sub(r"^\W+", "", heading)  # it may open with an emoji
    return terms_in_name(title, "") if title.endswith(")") else (title,)


def _defined(names: Sequence[str], pieces: Sequence[PageBlock], note: Note, *, is_own: bool) -> _Found | None:
    """`is_own` is for the name of the note, which is more often a term than a heading is."""
    if not names or not is_subject(title := names[0]):
        return None
    keys = (*names, *(note.aliases if is_own else ()))
    is_announced = False
    for page, block in (piece for piece in pieces if piece.block.kind != "figure"):
        if block.kind == "heading" and (is_definition_label(block.text) or term_id(block.text) == term_id(title)):
            is_announced = bool(DEFINITION.match(block.text))
            continue
        if also := _ALSO_NAMED.fullmatch(line := unbulleted(block.text)):
            keys = (*keys, *filter(is_subject, re.split(r", (?:or )?| or | ?/ ?", also[1])))
            continue
        if is_own and len(line.split()) <= _REMARK_WORDS and is_personal(line):  # such as "from lecture 11"
            continue
        quoted = _QUOTED.fullmatch(line)
        if not block.is_quotable or not (parts := jotted_sentences(quoted[1] if quoted else line)):
            return None
        meaning = sentence = parts[0]
        is_announced |= block.purpose == "definition" and not is_own
        is_announced |= block.purpose == "definition" and not block.terms and block is pieces[0].block
        entry = _ENTRY.fullmatch(sentence)
        if entry and (is_definition_label(entry[1]) or term_id(entry[1]) in map(term_id, keys)):
            meaning, is_announced = entry[2], True
        elif entry and is_own and is_label(entry[1]):
            continue
        elif is_own and (fuller := _fuller_names(sentence, keys, block)):
            question = _in_sentence(page, sentence, fuller)
            return _Found(block, question) if question else None
        elif _is_about(sentence, keys, is_own=is_own):
            spelt_out = re.match(rf"{re.escape(title)} \(([^()]+)\)", sentence) if title.isupper() else None
            # The gap is for the word as the sentence has it, such as "drone" under the heading "Drones".
            stressed = [term for term in block.terms if term_id(term) == term_id(title) and term in sentence]
            keys = (*stressed[:1], *keys[bool(stressed) :])
            question = _in_sentence(page, sentence, (*keys, *(spelt_out.groups() if spelt_out else ())))
            return _Found(block, question) if question else None
        elif entry and is_subject(entry[1]):
            return None
        meaning = without_asides(meaning)
        is_fit = may_be_meaning(meaning) if is_announced else reads_as_meaning(meaning)
        is_fit = is_fit or says_what_is_done(title, meaning)
        if note.is_personal or not (is_fit or (is_own and is_noun_phrase(meaning))):
            return None
        if not (is_own or is_announced) and is_on_an_aspect(title, meaning):
            return None
        prompt = by_meaning(meaning, keys)
        return _Found(block, TermQuestion(_CERTAIN, page, prompt, keys, sentence, meaning))
    return None


def _fuller_names(sentence: str, keys: Sequence[str], block: Block) -> tuple[str, ...]:
    """The keys, if the sentence names the term more fully: a gap for the title would leave the rest on show."""
    if not (found := _SUBJECT.match(sentence)) or not is_subject(name := found[1]):
        return ()
    names = set(map(term_id, keys))
    if (short := found[2]) and abbreviates(short, name) and not names.isdisjoint(map(term_id, (name, short))):
        return tuple(dict.fromkeys([name, short, *keys]))
    first, _, last = name.rpartition(" ")
    is_compound = _is_stressed(block, name) or (term_id(first) in names and is_noun(last) and last == singular(last))
    is_longer = term_id(name) not in names and any(name.casefold().startswith(f"{key.casefold()} ") for key in keys)
    return (name,) if is_longer and is_compound else ()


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


def _stated(pieces: Sequence[PageBlock], note: Note) -> Iterator[_Found]:
    """A term that a sentence defines, in the languages that the rules for books leave out."""
    for page, block in (piece for piece in pieces if piece.block.is_quotable):
        is_chinese = "是" in block.text and note.is_short and not note.is_personal
        for sentence in sentences(unbulleted(block.text)) if block.terms or is_chinese else ():
            found = _STATED.match(sentence)
            term = found[1] if found and found[1] in block.terms else term_in_chinese(sentence) * is_chinese
            if term and is_subject(term) and (question := gap_question(page, sentence, (term,), _CERTAIN)):
                yield _Found(block, question)


def _listed(text: ChapterText, note: Note, pieces: Sequence[PageBlock]) -> Iterator[_Found]:
    """ "Term: meaning" and its kin. Among lines that are mostly something else, one must read as a meaning."""
    lines = [(piece, _ENTRY.fullmatch(unbulleted(piece.block.text))) for piece in pieces if piece.block.is_quotable]
    pairs = [(piece, found[1].strip(), found[2].strip()) for piece, found in lines if found and note.is_short]
    entries = [(piece, term, without_asides(meaning) or meaning) for piece, term, meaning in pairs]
    likely = [
        (piece, term, meaning)
        for piece, term, meaning in entries
        if is_subject(term)
        and not (is_arrangement(term, meaning) or is_on_an_aspect(term, meaning))
        and may_be_meaning(sentences(meaning)[0], 2 if _may_be_brief(piece.block, term, meaning) else 3)
    ]
    is_glossary = len(likely) > 1 and 2 * len(likely) > len(entries)
    for (page, block), term, meaning in likely:
        is_stressed = _is_stressed(block, term)
        if any(term_id(link.rpartition("/")[2]) == term_id(term) for link in block.links):
            # More often than not, it says how that other note bears on this one.
            is_fit = not note.is_personal and bool(links_built_on(block, text.title_over(block)))
            is_fit = is_fit and reads_as_meaning(sentences(meaning)[0])
        elif note.is_personal:
            is_fit = is_stressed and bool(re.match(r"(?i)(?:an?|the) ", meaning)) and reads_as_meaning(meaning)
        else:
            is_fit = is_stressed or is_glossary or reads_as_meaning(sentences(meaning)[0])
        keys = names_of(GlossaryEntry(term, meaning))
        if is_fit and ((prompt := by_meaning(meaning, keys)) or (is_stressed and says_what_it_is(meaning))):
            yield _Found(block, TermQuestion(_CERTAIN, page, prompt, keys, unbulleted(block.text), meaning))


def _is_stressed(block: Block, term: str) -> bool:
    return any(term == stressed.rstrip(": ") for stressed in block.terms) or block.purpose == "definition"


def _may_be_brief(block: Block, term: str, meaning: str) -> bool:
    """Two words will do for a stressed term, unless they are a value or an opinion."""
    return _is_stressed(block, term) and not re.search(r"\d", meaning) and says_what_it_is(meaning)


def _tabled(pieces: Sequence[PageBlock], note: Note) -> Iterator[_Found]:
    """A table whose second column is headed as the meanings of the first."""
    for page, block in pieces if note.is_short and not note.is_personal else ():
        heading, *rows = rows_in(block.text) or [[]] if block.kind == "table" else [[]]
        for term, meaning, *_ in rows if len(heading) > 1 and _SAYS_WHAT.match(heading[1]) else ():
            is_defined = is_subject(term) and not is_personal(without_asides(meaning))
            keys = names_of(GlossaryEntry(term, meaning)) if is_defined else ()
            if keys and len(content_terms(meaning)) > 1 and (prompt := by_meaning(meaning, keys)):
                yield _Found(block, TermQuestion(_CERTAIN, page, prompt, keys, CELL_BAR.join((term, meaning))))
