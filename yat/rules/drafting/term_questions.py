"""Finds the terms that a chapter defines, each with its question and the passage that answers it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from yat.extract.document import Page
from yat.extract.textbook.titles import is_glossary
from yat.rules.drafting.definitions import GlossaryEntry, entry_in, mentions_in, term_id, unbulleted
from yat.rules.drafting.passages import EXAMPLE_PARTS, Passage
from yat.rules.guard.key_masking import GAP, has_key, mask
from yat.text.dictionary import is_noun
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, content_terms, ends_sentence, sentences, words

_PER_PASSAGE = 2
_A_GLOSSARY = 3  # entries; with so many, the author has said which terms matter
_CLUE_WORDS = 4  # what a sentence must say, besides the term, for the term to be inferred
_SENTENCE_CHARS = 360
_COMES_BACK = 4  # passages
_MEANING_CHARS = 900
_ROOT = 6  # letters that a word shares with its relatives, at the least
_SAYS_AS_MUCH = 0.3  # of a glossary's meaning, in the sentence that teaches it
_SHORT_FORM = regex(r"\W? \((?:or ([\w -]{2,30})|([A-Z]{2,8}))s?\)")
_BRACKETED = regex(r"(.+?) ?\((?:or |also,? |plural\W+|singular\W+)?([^()]+)\)(.*)")
_OTHER_NAME = regex(r"\W{0,2} or (?:sometimes |simply |just )?(?:an? |the )?\W?([\w -]{3,25})\W?[.,]")
_ALSO_CALLED = regex(r"[;,] also (?:called|known as|referred to as) [^.]*\.?")
_ALSO_FIRST = regex(r"\(also,? (?:called |known as )?([^()]+)\) ")
_SEE = regex(r"(?:see|same as|another (?:name|term|word) for) (?:an? |the )?([\w -]+)\.?", re.IGNORECASE)
APPARATUS = regex(r"\b(?:[Ss]ee|page|[Cc]hapters?|[Ss]ection|[Ff]igure|[Ll]icen[sc]e|https?)\b|[\[\]{}=]")
_REFERS_BACK = regex(r"\W*(?:that|(?:\w+,? ){0,3}(?:this|these|those|such|it|they|them|call that))\b", re.I)
_ASKS_FOR_AN_ALIAS = regex(rf"^[^_]*also called[^.]*{GAP}|{GAP} \((?:the )?(?:plural|singular)")
_CITES = regex(r" \((?:see )?(?:Figure|Table|Fig\.) [^()]{1,20}\)")
_ON_ONE_CASE = regex(
    r"\b(?:(?:Figure|Table|Example) \d|(?:the|this|our) (?:\w+ )?(?:example|figure|table|diagram)s?\b|[Ff]or example"
    r"|(?:above|below)[.,)]|would say|[Ii]f you|this way)"
    r"|^(?:In (?:other words|th\w+ case)|That is|Thus|So|Here|However)\b"
    r"|\d,\d,|\b[Tt]he (?:two|three|last|first) (?:equation|formula|notation|line|expression)s?\b|^Similarly\b"
)


class TermQuestion(NamedTuple):
    strength: int
    page: Page
    prompt: str  # empty if its meaning would give the term away, or would not single it out
    keys: tuple[str, ...]
    evidence: str
    meaning: str = ""


def term_questions_in(
    passages: Sequence[Passage], glossary: Sequence[GlossaryEntry], at_the_back: Sequence[GlossaryEntry] = ()
) -> list[list[TermQuestion]]:
    """For each passage, the questions on the terms that it introduces. `glossary` is the chapter's own."""
    if len(glossary) >= _A_GLOSSARY:
        return _from_glossary(passages, glossary)
    meanings = {term_id(entry.term): entry.meaning for entry in glossary or at_the_back}
    defined = [list(_definitions(passage, meanings)) for passage in passages]
    return _best_per_term([some + list(_introduced(p, passages)) for some, p in zip(defined, passages, strict=True)])


def _from_glossary(passages: Sequence[Passage], glossary: Sequence[GlossaryEntry]) -> list[list[TermQuestion]]:
    found: list[list[tuple[int, TermQuestion]]] = [[] for _ in passages]
    in_glossary = [is_glossary(passage.section) for passage in passages]
    ends_of_glossaries = [place for place, pair in enumerate(pairwise(in_glossary)) if pair == (True, False)]
    pointers = [(term_id(see[1]), entry.term) for entry in glossary if (see := _SEE.fullmatch(entry.meaning))]
    listed_already: set[str] = set()  # under another of its names
    meanings: list[tuple[set[str], set[str]]] = []
    for entry in (entry for entry in glossary if not _SEE.fullmatch(entry.meaning)):
        names = names_of(entry)
        if term_id(names[0]) in listed_already:
            continue
        own, said = set(content_terms(entry.term)), set(content_terms(entry.meaning))
        if any(other <= own and its - own == said - own for other, its in meanings):  # "resultant vector"
            continue
        meanings.append((own, said))
        listed_already.update(map(term_id, names))
        keys = tuple(dict.fromkeys([*names, *(other for term, other in pointers if term == term_id(names[0]))]))
        meaning = _ALSO_FIRST.sub("", entry.meaning)
        mentions = list(_mentions_of(names, meaning, passages))
        # Each section may have a glossary, and then teaches the terms of its own.
        listed = next((place for _, place, *_ in mentions if is_glossary(passages[place].section)), len(passages))
        start = max((n for n in ends_of_glossaries if n < listed), default=-1)
        if taught := max(mentions, key=lambda one: one[0] + 0.5 * (start < one[1] <= listed), default=None):
            _, place, order, page, sentence = taught
            keys = tuple(dict.fromkeys([*keys, *_with_synonyms(names[0], sentence)]))
            found[place].append((order, TermQuestion(4, page, by_meaning(meaning, keys), keys, sentence, meaning)))
    return [[question for _, question in sorted(some, key=lambda pair: pair[0])] for some in found]


def names_of(entry: GlossaryEntry) -> tuple[str, ...]:
    """As in "gross domestic product (GDP)", and "(also, cytosol) the fluid …"."""
    parts, also = _BRACKETED.fullmatch(entry.term), _ALSO_FIRST.match(entry.meaning)
    names = [parts[1] + parts[3], parts[2] + parts[3], entry.term] if parts else [entry.term]
    if parts and parts[2].split()[0] in STOP_WORDS:  # "head (of a vector)"
        del names[1]
    return *names, *(also[1].split(" or ") if also else ()), *_with_synonyms(entry.term, entry.meaning)[1:]


def _mentions_of(
    names: Sequence[str], meaning: str, passages: Sequence[Passage]
) -> Iterator[tuple[float, int, int, Page, str]]:
    """How well each sentence that has the term teaches it, and where that is. The glossary's own is a last resort."""
    wanted, needed, ids = set(content_terms(meaning)), set(content_terms(names[0])), set(map(term_id, names))
    for place, passage in enumerate(passages):
        for order, (page, block) in enumerate(passage.pieces if needed <= passage.terms else ()):
            is_stressed = not ids.isdisjoint(map(term_id, block.terms))
            if not block.is_quotable:
                continue
            if is_glossary(passage.section):
                if meaning in " ".join(block.text.split()):
                    yield _SAYS_AS_MUCH, place, order * 100, page, unbulleted(block.text)
                continue
            for turn, sentence in enumerate(sentences(unbulleted(block.text))):
                if needed <= (terms := set(content_terms(sentence))) and has_key(sentence, names):
                    share = (2 * len(wanted & terms) + len(wanted & passage.terms)) / (3 * len(wanted) or 1)
                    is_recap = block.purpose == "summary" or block.purpose in EXAMPLE_PARTS
                    score = (share + 0.3 * is_stressed) * (0.45 if is_recap else 1) - 0.1 * (not is_stressed)
                    yield score, place, order * 100 + turn, page, " ".join(sentence.split())


def _best_per_term(drafts: list[list[TermQuestion]]) -> list[list[TermQuestion]]:
    """Each term is asked once, where it is defined best, and weaker ones only while their passage has room."""
    ranked = sorted(
        ((place, draft) for place, found in enumerate(drafts) for draft in found), key=lambda item: -item[1].strength
    )
    kept: list[list[TermQuestion]] = [[] for _ in drafts]
    asked: set[str] = set()
    for place, draft in ranked:
        is_plainly_defined = draft.strength >= 3 or not draft.prompt
        # Two gaps in one sentence would each give the other away.
        has_room = all(other.evidence != draft.evidence for some in kept for other in some) and (
            is_plainly_defined or len(kept[place]) < _PER_PASSAGE
        )
        if has_room and term_id(draft.keys[0]) not in asked:
            asked.add(term_id(draft.keys[0]))
            kept[place].append(draft)
    return [sorted(found, key=drafts[place].index) for place, found in enumerate(kept)]


def _definitions(passage: Passage, meanings: dict[str, str]) -> Iterator[TermQuestion]:
    prose = [piece for piece in passage.pieces if piece.block.is_quotable and piece.block.purpose not in EXAMPLE_PARTS]
    in_glossary = is_glossary(passage.section)
    entries = [entry_in(block, in_glossary=in_glossary) for _, block in prose]
    for (page, block), entry in zip(prose, entries, strict=True):
        # One line with a colon is just a sentence; several are a list of terms.
        if entry and (in_glossary or entry.term in block.terms or len(list(filter(None, entries))) > 1):
            keys = names_of(entry)
            if prompt := by_meaning(entry.meaning, keys):
                yield TermQuestion(2 if in_glossary else 4, page, prompt, keys, unbulleted(block.text))
            continue
        for context, sentence in whole_sentences(block.text):
            for term, strength in mentions_in(sentence, block.terms):
                meaning = meanings.get(term_id(term), "")
                keys = _with_synonyms(term, sentence)
                if prompt := by_meaning(meaning, keys):
                    also = _with_synonyms(term, meaning)[1:]
                    yield TermQuestion(min(3, strength + 2), page, prompt, tuple(dict.fromkeys(keys + also)), context)
                elif strength > 1 and (question := gap_question(page, context, keys, strength)):
                    yield question


def gap_question(
    page: Page, context: str, keys: tuple[str, ...], strength: int, clue_words: int = _CLUE_WORDS
) -> TermQuestion | None:
    if _ON_ONE_CASE.search(_CITES.sub("", context)) or not (prompt := gap_in(context, keys, clue_words)):
        return None
    prompt = "" if _gives_away(mask(context, keys), keys[0]) else prompt
    return TermQuestion(strength, page, prompt, keys, context, context)


def _introduced(passage: Passage, chapter: Sequence[Passage]) -> Iterator[TermQuestion]:
    """Terms that the author stresses and goes on using, with no one sentence that defines them."""
    for place, (page, block) in enumerate(passage.pieces):
        parts = sentences(block.text) if block.terms and block.is_quotable and not block.purpose else []
        for turn, sentence in enumerate(parts):
            for term, strength in mentions_in(sentence, block.terms):
                stems = set(content_terms(term))
                uses = [other for other in chapter if stems <= other.terms]
                is_new = any(other is passage for other in uses[:3])
                is_stressed = strength and term in block.terms and term.islower()
                if is_stressed and is_new and len(uses) >= _COMES_BACK and _says_what_it_is(sentence, term):
                    texts = [*parts[turn:], *(b.text for _, b in passage.pieces[place + 1 : place + 3] if b.reliable)]
                    is_equation_next = any(b.kind == "equation" for _, b in passage.pieces[place + 1 : place + 2])
                    texts = texts[: 4 if turn + 2 >= len(parts) and is_equation_next else min(2, len(parts) - turn)]
                    meaning = " ".join([*parts[max(0, turn - 1) : turn], *texts])
                    if len(meaning) <= _MEANING_CHARS:
                        yield TermQuestion(1, page, "", (term,), " ".join(sentence.split()), meaning)


def _says_what_it_is(sentence: str, term: str) -> bool:
    """It stands by itself, and the term is its subject or the name that it gives."""
    name = rf"\W?{re.escape(term)}\W?"
    is_subject = rf"{name}(?: (?:of|between|in|for) [^,.]{{0,60}}?)? (?:is|are|means?) "
    defines = re.search(rf"{is_subject}|\bcall\w* [^.]*{name}|\bis the {name} of", sentence)
    is_whole = sentence[:1].isupper() and not _REFERS_BACK.match(sentence) and not _ON_ONE_CASE.search(sentence)
    return bool(defines) and is_whole


def whole_sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each usable sentence as (context, sentence). The context adds the sentence before, if this refers to it."""
    parts = [" ".join(sentence.split()) for sentence in sentences(unbulleted(text))]
    for before, sentence in zip(["", *parts], parts, strict=False):
        is_cut = len(parts) > 1 and (sentence[0].islower() or not ends_sentence(sentence))
        is_cut |= sentence.count("(") > sentence.count(")")
        if is_cut or len(sentence) > _SENTENCE_CHARS or sentence.endswith("?"):
            continue
        if not _REFERS_BACK.match(sentence):
            yield sentence, sentence
        elif before and not before[0].islower() and len(before) <= _SENTENCE_CHARS and not _REFERS_BACK.match(before):
            yield f"{before} {sentence}", sentence


def _with_synonyms(term: str, text: str) -> tuple[str, ...]:
    """The term, and what the text offers as another name for it: "(or CPU)", "or an item", "also called"."""
    after = text.partition(term)[2]
    found = [_SHORT_FORM.match(after), _OTHER_NAME.match(after) if "called" in text else None]
    names = [group for match in found if match for group in match.groups() if group]
    if also := _ALSO_CALLED.search(text):
        bare = re.split(
            r",? or (?:an? |the )?|, ", re.sub(r"^. also (?:called|[a-z ]+ as) (?:an? |the )?|\.$", "", also[0])
        )
        names += re.findall(r"[“\"]([^”\".,]{2,30})", also[0]) or [name for name in bare if 1 < len(name) <= 30]
    return tuple(dict.fromkeys([term, *names]))


def by_meaning(meaning: str, keys: tuple[str, ...]) -> str:
    """A prompt that gives the meaning and asks for the term, or "" if the meaning would give it away."""
    parts = sentences(_ALSO_CALLED.sub(".", meaning))
    needed = 1 if parts and len(content_terms(parts[0])) > _CLUE_WORDS else 2
    masked = mask(" ".join(parts[:needed]), keys)
    fits = len(content_terms(masked.replace(GAP, ""))) >= 2 and len(masked) <= _SENTENCE_CHARS and masked.count(GAP) < 2
    return f"Which term has this meaning?\n“{masked}”" if fits and not _gives_away(masked, keys[0]) else ""


def _gives_away(clue: str, term: str) -> bool:
    """It has every word of the term or a relative of each, or a gap that is part of a longer word."""
    said = content_terms(clue)
    has_all = all(any(word.startswith(own[: max(_ROOT, len(own) - 2)]) for word in said) for own in content_terms(term))
    return has_all or _has_its_root(words(clue), term.lower()) or f"-{GAP}" in clue


def _has_its_root(clue: list[str], term: str) -> bool:
    """As "separation" has that of "Separatists". Half of a compound, such as "ground" of "groundspeed", tells less."""
    relatives = (word for word in clue if len(word) >= _ROOT and (word in term or word[:_ROOT] == term[:_ROOT]))
    return " " not in term and any(not is_noun(term.replace(word, "")) or word not in term for word in relatives)


def gap_in(context: str, keys: tuple[str, ...], clue_words: int = _CLUE_WORDS) -> str | None:
    """A fill-the-gap prompt made from a definition, or None if too little would be left to go on."""
    masked = mask(_CITES.sub("", context), keys)
    clues = [term for term in content_terms(masked.replace(GAP, "")) if len(term) > 1 and term != "call"]
    is_an_aside = GAP not in re.sub(r"\([^()]*\)", "", masked) or _ASKS_FOR_AN_ALIAS.search(masked)
    fits = GAP in masked and not is_an_aside and len(clues) >= clue_words + 2 * context.endswith(":")
    return f"Which term fills the gap?\n“{masked}”" if fits else None
