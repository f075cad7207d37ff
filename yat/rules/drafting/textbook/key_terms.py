"""Picks the terms of a section that a teacher would list, and the figure that shows each."""

import math
import re
from collections.abc import Sequence

from yat.extract.document import Exercise
from yat.extract.textbook.choices import letter_of
from yat.home.env.point_map import WrittenQuestion
from yat.rules.drafting.chapter_text import ChapterText
from yat.rules.drafting.passages import Passage
from yat.rules.drafting.textbook.exercises import figures_in
from yat.rules.drafting.textbook.sections import BookSection
from yat.rules.guard.key_masking import has_key
from yat.text.patterns import regex
from yat.text.tokens import content_terms, sentences, words

_FEWEST, _MOST = 5, 20
_PASSAGES_TO_A_TERM = 6
_EVERYDAY = 0.25  # of the chapter's passages
_PLAIN_WORD = 8  # letters; "equilibrium" on every page is what the chapter is about
_SLACK = 1  # a list that is only this much too long is kept whole
_CAPTION_WORDS, _OPENING_WORDS = 16, 10
_SHARED = 3  # words of the term's meaning, in a caption that explains it
_CREDIT = regex(r"\s*\((?:credit|source|photo)\b.*", re.IGNORECASE | re.DOTALL)


def key_terms(terms: Sequence[str], section: BookSection, text: ChapterText) -> set[str]:
    """Those that its exercises, objectives and summary name. A word that is on every other page needs no question."""
    room = min(_MOST, max(_FEWEST, len(section.passages) // _PASSAGES_TO_A_TERM))
    summary = [block.text for p in section.passages for _, block in p.pieces if block.purpose == "summary"]
    tasks = [f"{one.question} {one.key or ''}" for one in section.exercises]
    right = [option for one in section.exercises for option in _right_option(one)]
    texts = [f" {' '.join(content_terms(' '.join(some)))} " for some in (right, section.objectives, tasks, summary)]

    def importance(term: str) -> float:
        stems = content_terms(term)
        named = sum(worth for worth, said in zip((4, 3, 1, 2), texts, strict=True) if f" {' '.join(stems)} " in said)
        uses = sum(passage.terms.issuperset(stems) for passage in text.passages)
        is_plain_word = len(stems) == 1 and len(term) <= _PLAIN_WORD
        is_everyday = (is_plain_word and uses > _EVERYDAY * len(text.passages)) or has_key(
            text.chapter.source.title, [term]
        )
        return (named + math.log1p(min(uses, 6)) + len(term) / 20) * (0.3 if is_everyday else 1)

    return set(terms if len(terms) <= room + _SLACK else sorted(terms, key=importance, reverse=True)[:room])


def _right_option(exercise: Exercise) -> list[str]:
    letter = letter_of(exercise.key or "")
    return [] if letter is None else (exercise.choices or [])[letter : letter + 1]


def figure_question(term: str, meaning: str, passage: Passage, text: ChapterText) -> WrittenQuestion | None:
    """A figure of the term's own subsection, to be explained with its caption covered."""
    for piece in text.pieces:
        block = piece.block
        if block.kind == "figure" and block.section == passage.pieces[0].block.section and block.label:
            caption = _CREDIT.sub("", block.text.removeprefix(block.label)).strip(" .:") + "."
            caption = " ".join(one for one in sentences(caption) if "?" not in one) or "."
            shared = set(content_terms(caption)) & set(content_terms(meaning)) - set(content_terms(term))
            opening = " ".join(sentences(caption)[0].split()[:_OPENING_WORDS])
            is_about_it = has_key(opening, [term]) and len(words(caption)) >= _CAPTION_WORDS and len(shared) >= _SHARED
            if block.has_picture and block.reliable and is_about_it:
                ask = f"What does the figure below show about “{term}”?"
                return WrittenQuestion(
                    ask=ask, answers=(caption,), label=block.label, figures=figures_in([piece], text)
                )
    return None
