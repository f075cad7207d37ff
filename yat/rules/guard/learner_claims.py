"""Tells whether the learner has just stated the key, which may then be confirmed, or only guessed it, which may not."""

import re
from collections.abc import Callable, Iterable
from typing import Literal

from yat.extract.textbook.choices import lettered
from yat.rules.grading.negation import denials
from yat.rules.grading.numbers import plain
from yat.rules.guard.context import GuardContext
from yat.rules.guard.key_mentions import KeyMention, spoken_sentences
from yat.rules.guard.reply_parts import lines_and_sentences
from yat.text.patterns import regex
from yat.text.tokens import content_terms

Claim = Literal["stated", "guessed"]
Finder = Callable[[str], Iterable[KeyMention]]  # the key's mentions in one of `spoken_sentences`

# Learners leave out question marks.
_ASKS = regex(
    r"(?:(?:so|but|and|ok|okay|wait|hm+|please|just)\W+){0,3}"
    r"(?:is|are|was|does|do|did|could|can|would|should|what|how|why|tell|explain|show|say|give|define)\b"
)
_DOUBTS = regex(r"\b(?:maybe|perhaps|might|guess|wonder|not sure|no idea|idk|don't know)\b")
_SEEKS_A_YES = regex(r"\b(?:right|correct|ok|okay|yes|no|it)\?")
_ONE_OF_SEVERAL_BEFORE = regex(r"\bor(?: an?| the)? $")
_ONE_OF_SEVERAL_AFTER = regex(r"(?: \w+)?,? or\b|, \w+(?:,| or\b| and\b|\W*$)")
_CONFIRMS = regex(
    r"^\W*(?:yes|yep|yeah|exactly|correct|precisely|indeed|bingo|perfect|spot on|well done|right(?=[.!]))"
    r"(?: right)?(?![ -]?\w)"
    r"|\b(?:that's|that is|it's|it is|you're|you are|(?:guess|answer) is)(?: \w+ly)? (?:right|correct|it)(?! ?\w)"
    r"|\byou(?:'ve| have)? (?:got|nailed) it\b"
)
_LEAVES_OPEN = regex(r"\b(?:if|whether|why|think|sure|know|check)\b")  # "How do you know that it is right?"
_LEAD_IN = regex(rf"{_DOUBTS.pattern}|\b(?:think|believe|say|get|got|answer|therefore|thus)\b")


def latest_claim(context: GuardContext, find: Finder, *, is_number: bool = False) -> Claim | None:
    """What their latest message does with the key. Each of its lettered parts counts by itself."""
    message = context.latest_message
    claims = {_claim(part, find, is_number) for part in lettered(message)[1] or [message]}
    return "stated" if "stated" in claims else "guessed" if "guessed" in claims else None


def latest_statements(context: GuardContext) -> str:
    """Their latest message, without what it only asks or wonders."""
    sentences = lines_and_sentences(context.latest_message)
    return "\n".join(sentence for sentence in sentences if not _is_unsure(plain(sentence)))


def confirms(reply: str) -> bool:
    """Whether it tells the learner that they are right, which it can do without naming the key."""
    found = filter(None, map(_CONFIRMS.search, spoken_sentences(reply)))
    return any(not _LEAVES_OPEN.search(match.string, 0, match.start()) for match in found)


def _is_unsure(sentence: str) -> bool:
    return bool("?" in sentence or _ASKS.match(sentence) or _DOUBTS.search(sentence))


def _claim(message: str, find: Finder, is_number: bool) -> Claim | None:
    sentences = spoken_sentences(message)
    found = [(place, mention) for place, sentence in enumerate(sentences) for mention in find(sentence)]
    if not found:
        return None
    place, mention = found[-1]
    later = " ".join([mention.after, *sentences[place + 1 :]])
    is_listed = _ONE_OF_SEVERAL_BEFORE.search(mention.before) or _ONE_OF_SEVERAL_AFTER.match(mention.after)
    is_denied = mention.is_denied or denials(_DOUBTS.sub("", mention.clause.before))
    if is_listed or is_denied or (is_number and re.search(r"(?<![\w^])\d", later)):
        return None
    is_put_forward = mention.is_predicate or not content_terms(_LEAD_IN.sub("", mention.clause.before))
    if _is_unsure(sentences[place]) or _SEEKS_A_YES.search(later) or mention.is_supposed:
        return "guessed" if is_put_forward else None
    if is_number:  # which may be just a step of their working
        return "stated" if is_put_forward else None
    return "stated" if not place or mention.is_predicate or not content_terms(mention.clause.after) else None
