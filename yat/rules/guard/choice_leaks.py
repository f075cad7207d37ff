"""Tells whether a model's reply picks the right one of the alternatives that a question offers.

Their names are no secret, so a reply may offer them back. It may not single out the right one, by name, letter or
place, or rule out all the others.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from yat.rules.guard.alternatives import TRUTHS, Name, Offer, name_of, tokens_of
from yat.rules.guard.context import GuardContext
from yat.rules.guard.everyday_senses import is_everyday
from yat.rules.guard.key_mentions import KeyMention, spoken_sentences
from yat.rules.guard.learner_claims import confirms, latest_claim
from yat.rules.guard.reply_parts import lines_and_sentences
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, content_terms, words

_LETTERS = "abcdefghi"
_LETTER = regex(r"(?<![\w'°/^.=-])(?<![=+*×] )[a-i](?![\w'(^/-]|\.\w| ?[=+*×])")
_LEADS_TO_LETTER = STOP_WORDS | set(words("option choice letter answer pick choose select try say out off it's isn't"))
_AFTER_ARTICLE = regex(r" (?!(?:is|or|and|nor|was|fits)\b)[\w\"“$]")  # so that "a" or "I" is no letter
_PLACES = {"first": 0, "former": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1, "latter": -1}
_PLACE = regex(rf"\b(?:former|latter)\b|\b(?:{'|'.join(_PLACES)})(?= (?:one|option|choice|alternative)\b)")
_THE_OTHER = regex(
    r"\b(?:it's|it is|answer is|must be|pick|choose|try|go with) the (?:other|opposite)"
    r"(?: one| option| way(?: a?round)?)?(?! ?\w)"
)
_STOP_STEMS = frozenset(name_of(" ".join(STOP_WORDS)))
_LINKS = frozenset(name_of("and or nor vs versus option choice"))
_CARRIES_DENIAL = regex(r"\b(?:so|as|nor|neither) (?:is|are)(?: an?| the)? $")
_VERDICTS = frozenset(name_of("answer right correct one fits best choice option word term this that here yours"))
_LEAVES_OPEN = regex(r"\?|\b(?:whether|if|either|decide|choose|pick)\b")
_ALIKE = 0.7  # of the key's words; another option with as many would be taken for it
_WIDEST_OR = 60  # characters between two alternatives that an "or" joins


class _Named(NamedTuple):
    """A mention of one alternative, or of several that are listed together."""

    places: frozenset[int]
    start: int
    end: int
    is_by_name: bool = True


def reveals_choice(
    reply: str, offer: Offer, context: GuardContext, reveals: Callable[[str, GuardContext], bool]
) -> bool:
    """`reveals` looks for the key in any other form, in the sentences that are not about it or an option like it."""
    reader = _Reader(offer)
    claim = latest_claim(context, reader.key_mentions)
    if any(map(reader.has_rival, spoken_sentences(context.latest_message))):
        claim = None
    if claim == "stated":
        return False
    if claim == "guessed" and confirms(reply):
        return True
    rivals, ruled_out, rest = set(range(len(offer.names))) - {offer.right}, set[int](), []
    written = [(text, sentence) for text in lines_and_sentences(reply) for sentence in spoken_sentences(text)]
    is_list = len({reader.alone_in(sentence) for _, sentence in written} - {None}) > 1  # one alternative to a line
    for text, sentence in written:
        if len(rivals) == 1 and _THE_OTHER.search(sentence):
            return True
        found, was_denied = reader.named(sentence), False
        if is_list and reader.alone_in(sentence):
            continue
        for named in found:
            mention = KeyMention.at(sentence, named.start, named.end)
            is_denied = mention.is_denied or (was_denied and bool(_CARRIES_DENIAL.search(mention.before)))
            was_denied = is_denied and not mention.is_supposed
            ruled_out |= named.places if was_denied else set()
            if named.places == {offer.right} and reader.is_pick(named, mention, was_guessed=claim == "guessed"):
                return True
        # The rules for numbers know better whether one that stands alone is the result.
        seen = (named for named in found if len(named.places) > 1 or not offer.is_number)
        if not any(named.places & reader.like_the_key for named in seen):
            rest.append(text)
    if rivals <= ruled_out:
        return True
    if offer.is_lettered:  # else the options' own words would count as known
        said = [turn for turn in context.history if turn[0] == "learner"]
        context = replace(context, history=[("tutor", offer.question), *said])
    return reveals("\n".join(rest), context)


class _Reader:
    """Finds an offer's alternatives in one of `spoken_sentences`."""

    def __init__(self, offer: Offer) -> None:
        self._offer, self._subject = offer, offer.subject - _STOP_STEMS
        self._own_words = _LINKS.union(*offer.names)
        key = set(offer.names[offer.right])
        self.like_the_key = {
            place for place, name in enumerate(offer.names) if len(key & set(name)) >= _ALIKE * len(key)
        }
        names = [(name, place) for place, name in enumerate(offer.names)]
        names += [(self._core(place), place) for place in range(len(offer.names)) if offer.is_lettered]
        self._names = sorted(((name, place) for name, place in names if name), key=lambda one: -len(one[0]))

    def named(self, sentence: str) -> list[_Named]:
        runs: list[_Named] = []
        is_open = bool(_LEAVES_OPEN.search(sentence))
        for one in sorted([*self._by_name(sentence), *self._by_mark(sentence)], key=lambda one: one.start):
            if runs and one.start < runs[-1].end:  # a letter in an option: "both B and C"
                continue
            if runs and self._are_listed(sentence[runs[-1].end : one.start], is_open=is_open):
                last = runs.pop()
                one = _Named(last.places | one.places, last.start, one.end, last.is_by_name and one.is_by_name)
            runs.append(one)
        return runs

    def key_mentions(self, sentence: str) -> list[KeyMention]:
        alone = (one for one in self.named(sentence) if one.places == {self._offer.right})
        return [KeyMention.at(sentence, one.start, one.end) for one in alone]

    def has_rival(self, text: str) -> bool:
        rivals = (one for one in self.named(text) if one.places != {self._offer.right})
        return any(not KeyMention.at(text, one.start, one.end).is_denied for one in rivals)

    def alone_in(self, sentence: str) -> frozenset[int] | None:
        """The alternative that the sentence lists or asks about, if it does nothing else."""
        found = self.named(sentence)
        if len(found) != 1 or not set(name_of(sentence)) <= self._own_words | set(_LETTERS) | self._subject:
            return None
        return found[0].places if "?" in sentence or not words(sentence[: found[0].start])[1:] else None

    def is_pick(self, named: _Named, mention: KeyMention, *, was_guessed: bool) -> bool:
        """Whether a mention of the key alone ties it to the question, and is not about the word itself."""
        if was_guessed and mention.is_asked_about:
            return False
        if not named.is_by_name:
            return True
        name = self._offer.names[self._offer.right]
        if name in TRUTHS:  # "Is that always true?"
            return not (mention.is_in_question or mention.is_supposed) or mention.is_announced
        if self._offer.is_number:
            return False
        if self._offer.is_lettered:
            return True
        if mention.is_supposed:
            return False
        clause = mention.clause
        around = set(name_of(f"{mention.before} {mention.after}"))
        if around & self._subject or set(name_of(f"{clause.before} {clause.after}")) & _VERDICTS:
            return True
        is_defined = not content_terms(clause.before) and len(words(clause.after)) > 1
        is_queried = mention.is_in_question and re.match(r"\W*(?:what|how)\b(?! about)", clause.before)
        return "it" in words(clause.before) or not (is_defined or is_queried)

    def _core(self, place: int) -> Name:
        """What sets an option apart: "fatty" of "the breakdown of fatty acids", beside other breakdowns and acids."""
        name, names = self._offer.names[place], self._offer.names
        common = _STOP_STEMS.union(self._subject, *names[:place], *names[place + 1 :])
        own = [at for at, stem in enumerate(name) if stem not in common]
        return name[own[0] : own[-1] + 1] if own and not name[own[0]][-1].isdigit() else ()

    def _by_name(self, sentence: str) -> Iterator[_Named]:
        tokens = tokens_of(sentence)
        said, at = tuple(token.stem for token in tokens), 0
        while at < len(tokens):
            name, place = next((one for one in self._names if said[at : at + len(one[0])] == one[0]), ((), 0))
            if name:
                start, end = tokens[at].start, tokens[at + len(name) - 1].end
                if len(name) > 1 or not _is_in_passing(sentence[start:end], KeyMention.at(sentence, start, end)):
                    yield _Named(frozenset([place]), start, end)
            at += len(name) or 1

    def _by_mark(self, sentence: str) -> Iterator[_Named]:
        count = len(self._offer.names)
        for match in _PLACE.finditer(sentence):
            if _PLACES[match[0]] < count:
                yield _Named(frozenset([_PLACES[match[0]] % count]), *match.span(), is_by_name=False)
        for match in _LETTER.finditer(sentence) if self._offer.is_lettered else ():
            lead = re.search(r"(\w+) $", sentence[max(0, match.start() - 20) : match.start()])  # as in "vitamin C"
            is_word = match[0] in "ai" and _AFTER_ARTICLE.match(sentence, match.end())
            if match[0] in _LETTERS[:count] and not is_word and (not lead or lead[1] in _LEADS_TO_LETTER):
                yield _Named(frozenset([_LETTERS.index(match[0])]), *match.span(), is_by_name=False)

    def _are_listed(self, between: str, *, is_open: bool) -> bool:
        is_joined = is_open and "or" in words(between) and len(between) <= _WIDEST_OR
        has_verb = re.search(r"\b(?:is|it|does)\b|[;—]", between) and not between.startswith((")", "."))
        return is_joined or (not has_verb and set(name_of(between)) <= self._own_words)


def _is_in_passing(word: str, mention: KeyMention) -> bool:
    """No reply can avoid merely using "no", "more" or "before"."""
    is_listed = re.match(r",| or\b", mention.after) or re.search(r"\bor $", mention.before)
    is_function_word = word in STOP_WORDS and words(mention.after) and not is_listed
    return bool(is_function_word) or is_everyday(word, mention)
