"""Tells the fragments in a note that say what something is from those that only look alike, such as "Gym - legs"."""

import re

from yat.extract.notes.labels import is_label
from yat.rules.drafting.definitions import is_term
from yat.text.dictionary import is_noun, is_word
from yat.text.function_words import LATIN
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, UNSPACED, content_terms, ends_sentence, words

# The writer's own affairs, and what they tell themselves to do.
_PERSONAL = regex(
    r"(?:^|[,.;] |\b(?:and|but|that|so|because|when|if) )I\b|\bI['’](?:m|ve|ll|d)\b|!!|\?\?|\b\d\d?:\d\d\b|https?://"
    r"|(?i:\b(?:my|me|today|tomorrow|yesterday|tonight|(?:mon|tues|wednes|thurs|fri|satur|sun)day|todo|tbd|tbh|dr"
    r"|(?:last|next|this) (?:week|month|term|lecture)|(?:week|slide|page|pp?\.|chapter|sheet|lecture) \d+"
    r"|the (?:exam|lecture|slides)"
    r"|(?:goes|go) here|your own words|remember to|ask (?:in|at|about|the prof)|maybe)\b|^(?:need|want|have) to\b)"
)
_DETERMINER = r"(?:the|an?|each|every|its|their|all|some)"
_ORDER = regex(rf"(?i)(\w+)(?: (?:out|over|up|through|back|and \w+))? (?:{_DETERMINER}|it|them|this)\b")
_ITEM = r"[\w'’.-]++(?: [\w'’.-]++)??"
_LIST_OF_THINGS = regex(rf"{_ITEM}, (?:{_ITEM}, ){{0,20}}{_ITEM}(?:,| and| or) (?:\w+ )?{_ITEM}")
_CLAUSE = r"that|which|who|whose|where|when|whereby|how|what|if"
_MAIN_VERB = regex(
    rf"(?:(?!\b(?:{_CLAUSE})\b)[^,;(])*?\b(?:is|are|was|were|has|have|had|can|will|must|should|may|do|does|seems?"
    rf"|ist|sind|est|sont|es|son|é|são|è"
    rf"|(?<=[^\W\d] )(?!as\b|across\b|towards\b|plus\b|times\b)\w+[^s\W]s(?= {_DETERMINER} ))\b"
)
_HEAD = r"(?:(?!(?:the|an?|and)\b)[^\s,]+,? )"
_THING = regex(
    rf"(?i)(?:(?:an?|the|any) {_HEAD}{{1,4}}?"
    rf"(?:of|in|for|with|by|to|from|between|below|above|such|\w+ing|\w+ed|{_CLAUSE})"
    rf"|{_HEAD}{{1,3}}?(?:of|between|(?:over|under|above|below) \d+|in which|by which"
    rf"|\w{{3,}}ed (?:in|by|to|for|as|with|from|out)|{_CLAUSE})"
    r"|when|how|where|if|whether)\b"
)
_THIRD_PERSON = regex(rf"(?i)(\w+[^\Wsui])s (?:({_DETERMINER})\b)?")
_FOREIGN = frozenset().union(*LATIN.values()) - LATIN["english"]
_LONGEST_UNSPACED = 10


def is_personal(text: str) -> bool:
    return bool(_PERSONAL.search(text))


def is_subject(name: str) -> bool:
    """Whether a title, or the words before a colon, may name something to learn."""
    plain = re.sub(r"^(?i:the) |['’]s\b| (?:to|in|by)(?= )| \d+$| ?\([^()]*\)$", "", name)
    if re.search(f"[{UNSPACED}]", name) and len(name) > _LONGEST_UNSPACED:
        return False
    is_short_name = len(plain) == 2 and plain.isalpha() and (plain.isupper() or plain.lower() not in STOP_WORDS)
    is_numbered = name[-1:].isdigit() and len(plain.split()) > 1  # as "Linear algebra week 2" is
    is_named = is_term(plain) or is_short_name
    return is_named and not (is_numbered or is_label(name) or is_personal(name) or is_label(plain))


def may_be_meaning(text: str) -> bool:
    """It is no remark, order, name or list of things."""
    order = _ORDER.match(text)
    is_order = (
        order and _is_english(text) and order[1].lower() not in STOP_WORDS and not order[1].endswith(("s", "ing"))
    )
    is_name = all(word[0].isupper() for word in re.sub(r"\(.*", "", text).split()) and text.isascii()
    return len(words(re.sub(r"\(.*?\)", "", text))) >= 3 and not (
        is_order or is_name or is_personal(text) or text.endswith("?") or _LIST_OF_THINGS.fullmatch(text)
    )


def reads_as_meaning(text: str) -> bool:
    """As a dictionary would put it: it names a kind of thing or says what one does, and is no sentence by itself."""
    if not may_be_meaning(text) or len(content_terms(text)) < 3 or text.endswith(":"):
        return False
    if verb := _THIRD_PERSON.match(text):
        root = verb[1].lower()
        if verb[2] or (is_word(root + "s") and not (is_noun(root) or is_noun(root[:-1]) or is_noun(root + "s"))):
            return True
    # The verbs of other languages are not known, so there a full stop is taken for the sign of a sentence.
    is_fragment = bool(_THING.match(text)) if _is_english(text) else not (ends_sentence(text) or "是" in text)
    return is_fragment and not _MAIN_VERB.match(text.lower())


def _is_english(text: str) -> bool:
    found = words(text)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in found if not (word.isascii() and is_noun(word)))
    return foreign <= sum(word in STOP_WORDS for word in found)
