"""Tells whether a message after a miss is the learner's correction line, or something that they ask of the tutor."""

from yat.records.kinds import Question
from yat.text.patterns import regex
from yat.text.tokens import content_terms, lowered, search_terms, stems, words

_LEAD_IN = r"(?:(?:hm+|ok(?:ay)?|so|but|and|wait|sorry|well|now|just|actually|please|pls|no|yes|thanks)\W+)*"
# What a tutor is told to do. A learner tells themselves to remember, check, count or read.
_TOLD_TO = (
    r"explain|tell|show|give|help|teach|quiz|test|ask|repeat|rephrase|reword|clarify|elaborate|simplify|define"
    r"|describe|summari[sz]e|translate|walk|talk|remind|skip|switch|search|look up|move on|go (?:on|to|back|over)"
)
_REQUEST = regex(
    rf"{_LEAD_IN}(?:(?:{_TOLD_TO})\b(?! (?:is|are|was|means?|has)\b)|let'?s\b|let (?:me|us)\b"
    r"|(?:can|could|would|will|may|shall|should|do|does|did|is|are|was|isn'?t|aren'?t|wasn'?t) "
    r"(?:you|i|we|it|that|this|there|they|my|an?|the)\b"
    r"|(?:why|how|what|where|when|who|which)(?:'s| (?:\w+ )?(?:do|does|did|can|should|would|about|come|not))\b"
    r"|(?:why|how|what|where|when|who|which) (?:is|are|was|were)\b"
    r"|i(?:'d| would) (?:like|rather|prefer)\b|i (?:want|need) (?!to (?:remember|recall|check|keep|learn|read))"
    r"|i (?:still |really )?(?:do not|don'?t) (?:really |quite )?(?:understand|get|follow|see|agree)\b"
    r"|i(?:'?m| am) (?:\w+ )?(?:lost|stuck|confused|done|tired)\b|(?:i was|my answer (?:is|was)) (?:right|correct)\b)"
)
_TO_THE_TUTOR = regex(rf"\bplease\W*$|^please\b|[?？]$|\b(?:for today|for now)\W*$|^{_LEAD_IN}\w+ (?:me|us)\b")
_ORDER = regex(
    rf"{_LEAD_IN}(?:(?:{_TOLD_TO}|go|take) (?:me|us|to (?:the next |chapter|section|page))|let(?:'?s| me) \w+ "
    r"|i(?:'d| would) (?:like|rather|prefer) |i (?:have|want) to (?:go|stop|leave)\b|.* for me\W*$"
    r"|(?:slow down|go (?:slower|easier)|make it (?:easier|harder))\W*$)"
)
# With these a learner speaks of the lesson, and not of what it teaches.
_OF_THE_LESSON = frozenset(stems(words("question answer example passage hint lesson hard easy easier unfair more pls")))
_SENTENCE_WORDS = 7  # a request with none of the marks above is a fragment, such as "in Spanish"
_TO_ONESELF = regex(r"\b(?:remember|forg[eo]t|thought|mixed|confused|check|read|next time|not|never|always)\b")
_WORKS = regex(r"(?:add|subtract|multiply|divide|count|convert|square|round|draw|write|use|watch|include) \w")
# Marks of a statement, or of advice to oneself.
_STATES = regex(
    r"\b(?:is|are|was|were|means?|has|have|not|never|always|only|because|instead|before|first|remember|forg[eo]t"
    r"|think|thought|mixed|confused|check|must|should)\b|n't\b|^(?:it|they|i)\b|[=≠→:]"
)


def is_request(text: str) -> bool:
    return bool(is_order(text) or _REQUEST.match(lowered(text)) or _TO_THE_TUTOR.search(lowered(text)))


def is_order(text: str) -> bool:
    """Whether it is so plainly an order, as "quiz me on chapter 2" is, that it answers no question."""
    return bool(_ORDER.match(lowered(text)))


def is_correction(text: str, question: Question, answer: str) -> bool:
    """Whether it shows itself to be a correction line, by speaking of what was missed or stating something."""
    if is_request(text):
        return False
    missed = " ".join([question.prompt, question.evidence, question.why, answer, *question.secrets])
    is_on_it, states = not set(content_terms(missed)).isdisjoint(content_terms(text)), _STATES.search(lowered(text))
    if _OF_THE_LESSON.intersection(search_terms(text)).difference(search_terms(missed)):
        return bool((is_on_it and states) or _TO_ONESELF.search(lowered(text)))
    return is_on_it or bool(states or _WORKS.match(lowered(text))) or len(words(text)) >= _SENTENCE_WORDS
