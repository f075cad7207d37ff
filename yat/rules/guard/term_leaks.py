"""Tells whether a model's reply gives away a key that is a word or a name.

It may not appear, but in an everyday sense or in the question's own words. If the learner has said it, it may be
asked about.
"""

import re
from collections.abc import Iterator

from yat.rules.grading.numbers import plain
from yat.rules.guard.context import GuardContext
from yat.rules.guard.everyday_senses import is_everyday
from yat.rules.guard.key_mentions import KeyMention, spoken_sentences
from yat.rules.guard.learner_claims import confirms, latest_claim
from yat.text.dictionary import is_irregular_plural
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, UNSPACED, content_terms, singular, stems, words

_WORD = regex(rf"[^\W{UNSPACED}]+(?:\+\+|#(?!\w))?")
_FULL_NAME = regex(r"(?:[A-Z][\w.'-]* ){1,3}(?P<surname>[A-Z][a-z][\w'-]+)")
_IN_HALVES = regex(r"(?:starts|begins) with \W?(\w+).{1,40}?ends (?:with|in) \W{0,2}(\w+)")
_LETTER_RUN = regex(r"(?<![\w'])\w(?:(?:\W{1,40}|,? (?:then|and) )\w(?![\w']))+")


def reveals_term(reply: str, key: str, context: GuardContext) -> bool:
    term = re.sub(r"^(?:an?|the) ", "", plain(key))
    parts = words(term)
    if not parts:
        return False
    if len(parts) == 1 and (term in STOP_WORDS or term in ("yes", "true", "false") or re.fullmatch("[a-z]", term)):
        return _points_at(reply, term)
    asked = [sentence for text in context.said_by("tutor") for sentence in spoken_sentences(text)]
    told = {word for sentence in asked for word in words(sentence)}
    # The question may use a relative of the key: "What compiles a program?"
    relatives = {word for word in told if singular(word) != singular(term)}
    name = _FULL_NAME.fullmatch(key) if told & {"who", "whom", "whose"} else None
    surname = plain(name["surname"]) if name and plain(name["surname"]) not in told else ""
    pieces = set(content_terms(term))
    may_be_spread = len(pieces) > 1 and not pieces <= set(stems(list(told))) and not re.search(f"[{UNSPACED}]", term)

    def find(sentence: str) -> list[KeyMention]:
        found = [*_term_mentions(sentence, term, relatives)] or [*_term_mentions(sentence, surname, set())]
        return found or ([*_spread_mention(sentence, pieces)] if may_be_spread else [])

    claim = latest_claim(context, find)
    if claim == "stated":
        return False
    if _spells(reply, "".join(parts)) or (claim == "guessed" and confirms(reply)):
        return True
    quoted = {_neighbours(mention) for sentence in asked for mention in find(sentence)}
    was_said = any(find(sentence) for text in context.said_by("learner") for sentence in spoken_sentences(text))
    may_ask = was_said and not confirms(reply)
    mentions = (mention for sentence in spoken_sentences(reply) for mention in find(sentence))
    return not all(_neighbours(mention) in quoted or (may_ask and mention.is_asked_about) for mention in mentions)


def _spells(reply: str, letters: str) -> bool:
    runs = ("".join(word for word in words(run) if len(word) == 1) for run in _LETTER_RUN.findall(plain(reply)))
    if len(letters) > 2 and any(letters in run or letters[::-1] in run for run in runs):
        return True
    return any(start + end == letters for start, end in _IN_HALVES.findall(plain(reply)))


def _neighbours(mention: KeyMention) -> tuple[str, ...]:
    """The same neighbours mean that the question is being repeated."""
    return (*words(mention.before)[-2:], "", *words(mention.after)[:1])


def _term_mentions(sentence: str, term: str, relatives: set[str]) -> Iterator[KeyMention]:
    if re.search(f"[{UNSPACED}]", term):
        yield from (KeyMention.at(sentence, *match.span()) for match in re.finditer(re.escape(term), sentence))
        return
    if not (parts := words(term)):
        return
    joined = {"".join(stems(parts)), *stems(["".join(parts)]), singular("".join(parts))}
    found = list(_WORD.finditer(sentence))
    written = [match[0] for match in found]
    stemmed = stems(written)
    for start, first in enumerate(written):
        if first[0] != parts[0][0]:
            continue
        for end in range(start + 1, min(len(found), start + len(parts) + 1) + 1):
            whole = "".join(written[start:end])
            is_irregular = is_irregular_plural(whole, term) or is_irregular_plural(term, whole)
            if is_irregular or {"".join(stemmed[start:end]), singular(whole)} & joined:
                mention = KeyMention.at(sentence, found[start].start(), found[end - 1].end())
                if not (end - start == len(parts) == 1 and (first in relatives or is_everyday(first, mention))):
                    yield mention


def _spread_mention(sentence: str, pieces: set[str]) -> Iterator[KeyMention]:
    """All its words are in the sentence, in any order: "the cost of the opportunity" for "opportunity cost"."""
    found = list(_WORD.finditer(sentence))
    places = {
        stem: match
        for match, stem in zip(found, stems([match[0] for match in found]), strict=True)
        if stem in pieces and not is_everyday(match[0], KeyMention.at(sentence, *match.span()))
    }
    if len(places) == len(pieces):
        yield KeyMention.at(sentence, min(m.start() for m in places.values()), max(m.end() for m in places.values()))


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
