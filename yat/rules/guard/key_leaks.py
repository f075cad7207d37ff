"""Tells whether a model's reply gives away a key that is a number or a term.

A key that nobody has said may not appear at all. One that the learner or the question has said may be asked about,
or used as an input, but never stated.
"""

import re
from collections.abc import Iterator

from yat.rules.grading.numbers import numbers_in, plain
from yat.rules.grading.quantities.amounts import is_equal_amount
from yat.rules.grading.quantities.reading import Quantity, normal, quantities_in
from yat.rules.guard.context import GuardContext
from yat.rules.guard.key_mentions import KeyMention, spoken_sentences
from yat.rules.guard.reply_parts import lines_and_sentences
from yat.text.tokens import STOP_WORDS, UNSPACED, singular, stems, words

_CONFIRMS = re.compile(r"\b(?:yes|right|correct|exactly|indeed|got it|well done|spot on)\b")
_BELOW_ZERO = re.compile(r"(?<![\w.,])(\d[\d.,]*(?: ?°\w?| [a-z]+){0,2}) below (?:zero|0|freezing)\b")
_IN_HALVES = re.compile(r"(?:starts|begins) with \W?(\w+).{1,40}?ends (?:with|in) \W{0,2}(\w+)")
_LETTER_RUN = re.compile(r"(?<![\w'])\w(?:(?:\W{1,4}|,? (?:then|and) )\w(?![\w']))+")


def _number_mentions(text: str, key: Quantity) -> Iterator[KeyMention]:
    for sentence in spoken_sentences(text):
        sentence = _BELOW_ZERO.sub(r"minus \1", sentence)
        # "8 out of 10" says 8 as well as 0.8.
        apart = re.sub(r" (?:out of|in) ", lambda match: match[0].upper(), sentence)
        for number in sorted({*numbers_in(sentence), *numbers_in(apart)}, key=lambda number: number.start):
            is_ordinal = sentence.startswith(("st", "nd", "rd", "th"), number.end)
            if (number.value == key.value or number.face == key.face) and not is_ordinal:
                yield KeyMention.at(sentence, number.start, number.end, number.spelled and number.face <= 2)


def reveals_number(reply: str, key: Quantity, context: GuardContext) -> bool:
    if _has_equal_amount(reply, key) and not any(_has_equal_amount(text, key) for _, text in context.history):
        return True
    mentions = [mention for mention in _number_mentions(reply, key) if not mention.is_everyday or mention.is_result]
    if not mentions:
        return False
    given = [mention for text in context.said_by("tutor") for mention in _number_mentions(text, key)]
    if not given and not any(True for text in context.said_by("learner") for _ in _number_mentions(text, key)):
        return True
    others = _other_things_counted(key, given, context)
    phrases = {phrase for mention in given for phrase in mention.phrases}

    def is_harmless(mention: KeyMention) -> bool:
        restates = bool(phrases & mention.phrases or (given and mention.refers_back))
        return restates or mention.noun in others or mention.is_input or mention.is_asked_about

    return any(mention.is_announced or not is_harmless(mention) for mention in mentions)


def _has_equal_amount(text: str, key: Quantity) -> bool:
    """In another unit or notation, or to more digits: 1.5 km for 1500 m."""
    found = (one for sentence in lines_and_sentences(text) for one in quantities_in(normal(sentence).replace("=", ";")))
    others = (one for one in found if one.is_scientific or (one.tail and key.tail and one.value != key.value))
    return any(is_equal_amount(one, key) for one in others)


def _other_things_counted(key: Quantity, given: list[KeyMention], context: GuardContext) -> set[str]:
    """The nouns that the same number counts elsewhere: the answer may be 6 plums, beside 6 pears."""
    worked = [mention for mention in _number_mentions(context.solution, key) if mention.before or mention.after]
    told = " ".join(context.said_by("tutor")).casefold()
    sought = {
        singular(word) for asked in re.findall(r"how (?:many|much) (\w+(?: \w+)?)", told) for word in words(asked)
    }
    return {mention.noun for mention in given + worked[:-1]} - {m.noun for m in worked[-1:]} - sought - {""}


def reveals_term(reply: str, key: str, context: GuardContext) -> bool:
    term = re.sub(r"^(?:an?|the) ", "", plain(key))
    parts = words(term)
    if not parts:
        return False
    if len(parts) == 1 and (term in STOP_WORDS or term in ("yes", "true", "false") or re.fullmatch("[a-z]", term)):
        return _points_at(reply, term)
    spelled = ("".join(word for word in words(run) if len(word) == 1) for run in _LETTER_RUN.findall(plain(reply)))
    if len(letters := "".join(parts)) > 2 and any(letters in run or letters[::-1] in run for run in spelled):
        return True
    if any(start + end == letters for start, end in _IN_HALVES.findall(plain(reply))):
        return True
    asked = [sentence for text in context.said_by("tutor") for sentence in spoken_sentences(text)]
    # The question may use a relative of the key: "What compiles a program?"
    relatives = {word for sentence in asked for word in words(sentence) if singular(word) != singular(term)}
    mentions = list(_term_mentions(spoken_sentences(reply), term, relatives))
    if not mentions:
        return False
    offered = {_neighbours(mention) for mention in _term_mentions(asked, term, relatives)}
    guessed = any(
        True for text in context.said_by("learner") for _ in _term_mentions(spoken_sentences(text), term, set())
    )
    may_ask = guessed and not _CONFIRMS.search(plain(reply))
    return not all(_neighbours(mention) in offered or (may_ask and mention.is_asked_about) for mention in mentions)


def _neighbours(mention: KeyMention) -> tuple[str, ...]:
    """The same neighbours mean that the question is being repeated, options and all."""
    return (*words(mention.before)[-1:], "", *words(mention.after)[:1])


def _term_mentions(sentences: list[str], term: str, relatives: set[str]) -> Iterator[KeyMention]:
    parts = words(term)
    joined = {"".join(stems(parts)), *stems(["".join(parts)]), singular("".join(parts))}
    for sentence in sentences:
        if re.search(f"[{UNSPACED}]", term):
            yield from (KeyMention.at(sentence, *match.span()) for match in re.finditer(re.escape(term), sentence))
            continue
        found = list(re.finditer(rf"[^\W{UNSPACED}]+(?:\+\+|#(?!\w))?", sentence))
        written = [match[0] for match in found]
        stemmed = stems(written)
        for start, first in enumerate(written):
            if first[0] != parts[0][0]:
                continue
            for end in range(start + 1, min(len(found), start + len(parts) + 1) + 1):
                forms = {"".join(stemmed[start:end]), singular("".join(written[start:end]))}
                if forms & joined and not (end - start == len(parts) == 1 and first in relatives):
                    yield KeyMention.at(sentence, found[start].start(), found[end - 1].end())


def _points_at(reply: str, word: str) -> bool:
    """Whether the reply names the word as an answer. No reply can avoid merely using "for", "no" or "a"."""
    word = re.escape(word)
    named = (
        rf"[`*\"“']{word}[.,]?[`*\"”']|\b{word}[ -](?:loop|statement|keyword|operator|clause)\b"
        rf"|\b(?:answer|keyword|word|option|choice|letter)(?: is| was|:) \(?{word}\b(?! \w)"
        rf"|\b(?:option|it's|it is) \(?{word}\b(?! ?[\w'])|(?:^|[.!?] ){word}(?:[.,!]| is (?:right|correct))"
    )
    in_code = any(re.search(rf"\b{word}\b", code) for code in re.findall(r"`([^`]+)`", reply.casefold()))
    return in_code or bool(re.search(named, plain(reply), re.MULTILINE))
