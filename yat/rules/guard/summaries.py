"""Detects a message that asks for a summary, and a reply that gives one. In a read-along that is the learner's job."""

import re
from collections.abc import Sequence

from yat.rules.guard.reply_parts import lines_and_sentences, without_code
from yat.text.patterns import regex
from yat.text.tokens import content_terms

_REQUEST = regex(
    r"^\W*(?:(?:ok(?:ay)?|please|just|now|so|can|could|would|will|you|i|want|need|give|write|make|me|us|a|the|quick"
    r"|short|brief|what'?s|what|is)\W+){0,7}(?:summari[sz]e|summary|sum (?:it |this |that )?up|tl;?dr|recap|gist)\b"
    r"(?![:,])|^fass\w* .*zusammen|^(?:请|帮我){0,2}(?:总结|概括)"
    r"|\b(?:(?:can|could|would|will) you|please|just) (?:summari[sz]e|sum \w+ up|give me (?:a|the) (?:summary|gist))",
    re.IGNORECASE,
)
_REQUEST_WORDS = 16
_ANNOUNCES = regex(
    r"\b(?:in (?:summary|short|a nutshell)|to (?:summari[sz]e|sum up|recap)|tl;?dr|here(?:'s| is) (?:a|the|my) "
    r"(?:\w+ )?(?:summary|recap|gist|overview)"
    r"|the (?:main|key) (?:points?|ideas?|takeaways?)\b(?: \w+){0,4} (?:is|are))\b",
    re.IGNORECASE,
)
_NEW_TERMS = 3  # that a sentence must take from one paragraph, beyond those that the learner has used
_MOSTLY = 0.6
_RESTATEMENTS = 3  # of one paragraph; an answer to the learner's question may need two


def asks_for_summary(message: str) -> bool:
    return len(message.split()) <= _REQUEST_WORDS and bool(_REQUEST.search(message.replace("’", "'")))


def summarises(reply: str, paragraphs: Sequence[str], given: Sequence[str]) -> bool:
    """Whether the reply announces a summary, or states (not asks) what two paragraphs say, or much of one."""
    statements = [
        sentence
        for sentence in lines_and_sentences(without_code(reply).replace("’", "'"))
        if paragraphs and not sentence.rstrip('*_"”) ').endswith(("?", "？"))
    ]
    known = set(content_terms(" ".join(given)))
    texts = [set(content_terms(paragraph)) for paragraph in paragraphs]
    whole, restated = set().union(*texts), []
    for sentence in statements:
        terms = set(content_terms(sentence))
        if _ANNOUNCES.search(sentence) and not re.search(r"\byour?\b", sentence, re.IGNORECASE):
            return True
        shared, place = max((len((terms - known) & text), -place) for place, text in enumerate(texts))
        if shared >= _NEW_TERMS and len(terms & whole) >= _MOSTLY * len(terms):
            restated.append(place)
    return len(set(restated)) > 1 or len(restated) >= _RESTATEMENTS
