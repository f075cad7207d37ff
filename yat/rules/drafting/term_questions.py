"""Finds the terms of a chapter that are worth a question, each with the passage that answers it.

They are the terms that the author defines, and in a text that defines none, the words that it turns on.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yat.extract.document import Page
from yat.extract.textbook.titles import is_glossary
from yat.rules.drafting.chapters import Chapter
from yat.rules.drafting.definitions import GlossaryEntry, entry_in, mentions_in, term_id, unbulleted
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.topic_words import clue_score, topic_words
from yat.rules.guard.key_masking import GAP, mask
from yat.text.tokens import content_terms, ends_sentence, sentences, words

KEY_WORD = 0  # the strength of a question on a word that the text uses and does not define
_PER_PASSAGE = 2
_ENOUGH = 3  # a chapter that yields fewer questions than this gets weaker ones too
_KEY_WORD_QUESTIONS = 10  # to a chapter
_CLUE_WORDS = 4  # what a sentence must say, besides the term, for the term to be inferred
_SENTENCE_CHARS = 360
_SHORT_FORM = re.compile(r"\W? \((?:or ([\w -]{2,30})|([A-Z]{2,8}))s?\)")
_OTHER_NAME = re.compile(r"\W{0,2} or (?:sometimes |simply |just )?(?:an? |the )?\W?([\w -]{3,25})\W?[.,]")
_ALSO_CALLED = re.compile(r"[;,] also called [^.]*\.?")
APPARATUS = re.compile(r"\b(?:[Ss]ee|page|[Cc]hapters?|[Ss]ection|[Ff]igure|[Ll]icen[sc]e|https?)\b|[\[\]{}=]")
_REFERS_BACK = re.compile(r"\W*(?:that|(?:\w+,? ){0,3}(?:this|these|those|such|it|they|them|call that))\b", re.I)


class TermQuestion(NamedTuple):
    strength: int
    page: Page
    prompt: str
    keys: tuple[str, ...]
    evidence: str


def term_questions_in(
    chapter: Chapter, passages: list[Passage], glossary: Sequence[GlossaryEntry]
) -> list[list[TermQuestion]]:
    """For each passage, the questions on the terms that it introduces."""
    meanings = {term_id(entry.term): entry.meaning for entry in glossary}
    found = [list(_definitions(passage, meanings)) for passage in passages]
    drafts = _best_per_term([[draft for draft in some if draft.strength > 1] for some in found])
    enough = min(_ENOUGH, math.ceil(len(passages) / 8))
    if sum(map(len, drafts)) < enough:
        drafts = _best_per_term(found)
    if sum(map(len, drafts)) < enough:
        drafts = _best_per_term(_with_key_words(chapter, passages, drafts))
    return drafts


def glossary_in(pages: Sequence[Page], section: int) -> list[GlossaryEntry]:
    blocks = [block for page in pages for block in page.blocks if block.section == section and block.is_quotable]
    return [entry for block in blocks if (entry := entry_in(block, in_glossary=True))]


def _best_per_term(drafts: list[list[TermQuestion]]) -> list[list[TermQuestion]]:
    """Each term is asked once, where it is defined best, and weaker ones only while their passage has room."""
    ranked = sorted(
        ((place, draft) for place, found in enumerate(drafts) for draft in found), key=lambda item: -item[1].strength
    )
    kept: list[list[TermQuestion]] = [[] for _ in drafts]
    asked: set[str] = set()
    for place, draft in ranked:
        is_plainly_defined = draft.strength >= 3
        # Two gaps in one sentence would each give the other away.
        has_room = all(other.evidence != draft.evidence for some in kept for other in some) and (
            is_plainly_defined or len(kept[place]) < _PER_PASSAGE
        )
        if has_room and term_id(draft.keys[0]) not in asked:
            asked.add(term_id(draft.keys[0]))
            kept[place].append(draft)
    return [sorted(found, key=drafts[place].index) for place, found in enumerate(kept)]


def _definitions(passage: Passage, meanings: dict[str, str]) -> Iterator[TermQuestion]:
    prose = [piece for piece in passage.pieces if piece.block.is_quotable]
    in_glossary = is_glossary(passage.section)
    entries = [entry_in(block, in_glossary=in_glossary) for _, block in prose]
    for (page, block), entry in zip(prose, entries, strict=True):
        # One line with a colon is just a sentence; several are a list of terms.
        if entry and (in_glossary or entry.term in block.terms or len(list(filter(None, entries))) > 1):
            keys = _with_synonyms(entry.term, entry.meaning)
            if prompt := _by_meaning(entry.meaning, keys):
                yield TermQuestion(2 if in_glossary else 4, page, prompt, keys, unbulleted(block.text))
            continue
        for context, sentence in whole_sentences(block.text):
            for term, strength in mentions_in(sentence, block.terms):
                meaning = meanings.get(term_id(term), "")
                keys = _with_synonyms(term, sentence)
                if prompt := _by_meaning(meaning, keys, "Which term on that page does the glossary define like this?"):
                    also = _with_synonyms(term, meaning)[1:]
                    yield TermQuestion(min(3, strength + 2), page, prompt, tuple(dict.fromkeys(keys + also)), context)
                elif strength and (prompt := gap_in(context, keys)):
                    yield TermQuestion(strength, page, prompt, keys, context)


def _with_key_words(
    chapter: Chapter, passages: list[Passage], drafts: list[list[TermQuestion]]
) -> list[list[TermQuestion]]:
    """Adds a question on each of the words that the chapter comes back to most, where it says most about them."""
    prose = [[piece for piece in passage.pieces if piece.block.is_quotable] for passage in passages]
    wanted = topic_words(
        [[sentence for _, block in pieces for sentence in sentences(block.text)] for pieces in prose],
        on_screen=f"{chapter.source.title} {chapter.title}",
    )[: 2 * _KEY_WORD_QUESTIONS]
    usable = [
        (place, page, context, {term_id(word) for word in words(sentence)})
        for place, pieces in enumerate(prose)
        for page, block in pieces
        for context, sentence in whole_sentences(block.text)
        if not drafts[place] and not APPARATUS.search(sentence)
    ]
    added: dict[int, list[TermQuestion]] = {}
    used = {question.evidence for some in drafts for question in some}  # slides repeat their sentences
    for word in wanted:
        options = [
            (clue_score(context, word, wanted), place, TermQuestion(KEY_WORD, page, prompt, (word,), context))
            for place, page, context, held in usable
            if place not in added and context not in used and held.issuperset(map(term_id, words(word)))
            if (prompt := gap_in(context, (word,), "word or name"))
        ]
        score, place, question = max(options, key=lambda option: option[0], default=(0, 0, None))
        if question and (score >= 0 or not added) and len(added) < _KEY_WORD_QUESTIONS:
            added[place] = [question]
            used.add(question.evidence)
    return [added.get(place, some) for place, some in enumerate(drafts)]


def whole_sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each usable sentence as (context, sentence). The context adds the sentence before, if this refers to it."""
    parts = [" ".join(sentence.split()) for sentence in sentences(unbulleted(text))]
    for before, sentence in zip(["", *parts], parts, strict=False):
        is_cut = len(parts) > 1 and (sentence[0].islower() or not ends_sentence(sentence))
        if is_cut or len(sentence) > _SENTENCE_CHARS or sentence.endswith("?"):
            continue
        if not _REFERS_BACK.match(sentence):
            yield sentence, sentence
        elif before and not before[0].islower() and len(before) <= _SENTENCE_CHARS:
            yield f"{before} {sentence}", sentence
        elif len(content_terms(sentence)) >= 3 * _CLUE_WORDS:
            yield sentence, sentence


def _with_synonyms(term: str, text: str) -> tuple[str, ...]:
    """The term, and what the text offers as another name for it: "(or CPU)", "or an item", "also called"."""
    after = text.partition(term)[2]
    found = [_SHORT_FORM.match(after), _OTHER_NAME.match(after) if "called" in text else None]
    names = [group for match in found if match for group in match.groups() if group]
    if also := _ALSO_CALLED.search(text):
        names += re.findall(r"[“\"]([^”\".,]{2,30})", also[0])
    return tuple(dict.fromkeys([term, *names]))


def _by_meaning(meaning: str, keys: tuple[str, ...], lead: str = "Which term has this meaning?") -> str | None:
    parts = sentences(_ALSO_CALLED.sub(".", meaning))
    needed = 1 if parts and len(content_terms(parts[0])) > _CLUE_WORDS else 2
    masked = mask(" ".join(parts[:needed]), keys)
    fits = len(content_terms(masked.replace(GAP, ""))) >= 2 and len(masked) <= _SENTENCE_CHARS
    return f"{lead}\n“{masked}”" if fits else None


def gap_in(context: str, keys: tuple[str, ...], what: str = "term") -> str | None:
    """A fill-the-gap prompt made from the text, or None if too little would be left to go on."""
    masked = mask(context, keys)
    clues = [term for term in content_terms(masked.replace(GAP, "")) if len(term) > 1 and term != "call"]
    fits = GAP in masked and len(clues) >= _CLUE_WORDS + 2 * context.endswith(":")
    return f"Which {what} fills the gap?\n“{masked}”" if fits else None
