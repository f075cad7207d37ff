"""What was agreed with a mentor, and does a reply advise against it?"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from yat.reading.tokens import STOP_WORDS, content_terms, sentences, shorten, singular
from yat.rules.markup import lines_and_sentences

_LABELS = r"action items?|actions?|decisions?|decided|agreed|agreements?|next steps|to-?dos?|homework"
_LABEL = re.compile(rf"\b(?:{_LABELS})\b", re.IGNORECASE)
_HEADING = re.compile(
    rf"#+ .*|\*\*[^*]+\*\*:?|[\w ]{{1,30}}:|{_LABELS}|notes|discussion|summary|transcript", re.IGNORECASE
)
_LABELLED = re.compile(rf"\W*(?:{_LABELS})\W{{0,2}}:[*\s]*(.+)|\s*[-*]\s*\[ ?\]\s*(.+)", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s*")
_SETTLES = re.compile(
    r"\b(?:we(?:'ve| have)? (?:agreed?|decided)|let'?s (?:use|go|stick|keep|not|skip|drop|stay)|we(?:'ll| will) "
    r"(?:use|go|stick|keep|not|skip)|you(?:'ll| will| should| need to| must)|i(?:'ll| will) \w+|stick (?:with|to)"
    r"|(?:don'?t|do not|never) (?:use|add)|by (?:next )?(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b",
    re.IGNORECASE,
)
_THING = r"(?:(?:an?|the|any|some) )?[`*]*(\w[\w+#-]*(?:\.\w+)?)"
_RULES_OUT = re.compile(
    r"(?:\b(?:(?:instead of|rather than|avoid|skip|drop|stop|no|without)(?: using| adding)?"
    rf"|(?:not|never|don'?t|won'?t) (?:use|add|touch))|(?:,|\band) not) {_THING}",
    re.IGNORECASE,
)
_ADVISES = re.compile(
    r"\b(?:us(?:e|ing)|(?:switch|mov(?:e|ing)|migrat(?:e|ing))(?:ing)? (?:over )?to|go(?:ing)? (?:with|for)|try"
    rf"|add(?:ing)?|pick|choose|adopt|recommend|suggest|consider)(?= {_THING})",
    re.IGNORECASE,
)
_HEEDS = re.compile(r"\b(?:not|never|avoid|against|mentor|agreed?|ruled)\b|n['’]t\b", re.IGNORECASE)
_CHARS = 200


class Agreement(NamedTuple):
    text: str
    file: str


def agreed_in(text: str, file: str) -> Iterator[Agreement]:
    """Items under a heading such as "Action items", labelled lines, and a transcript's sentences that settle things."""
    is_listed = False
    for line in filter(None, map(str.strip, text.splitlines())):
        if _HEADING.fullmatch(line):
            is_listed, found = bool(_LABEL.search(line)), []
        elif labelled := _LABELLED.fullmatch(line):
            found = [labelled[1] or labelled[2]]
        elif is_listed:
            found = [_BULLET.sub("", line)]
        else:
            spoken = sentences(_BULLET.sub("", line))
            found = [one for one in spoken if _SETTLES.search(one.replace("’", "'")) and not one.endswith("?")]
        yield from (Agreement(shorten(one, _CHARS), file) for one in found if content_terms(one))


def most_relevant(agreements: Sequence[Agreement], about: str) -> list[Agreement]:
    """Given the latest meeting first, which is also how ties are left."""
    terms = set(content_terms(about))
    return sorted(agreements, key=lambda agreement: -len(terms.intersection(content_terms(agreement.text))))


def ruled_out(agreements: Sequence[Agreement]) -> dict[str, Agreement]:
    """By the thing. Given the latest meeting first, so that a change of mind wins."""
    refused: dict[str, Agreement] = {}
    chosen = set[str]()
    for agreement in agreements:
        things = set(_things(_RULES_OUT, agreement.text.replace("’", "'")))
        refused = dict.fromkeys(things - chosen, agreement) | refused
        chosen |= set(_things(_ADVISES, agreement.text)) - things
    return refused


def contradicted(reply: str, refused: Mapping[str, Agreement]) -> Iterator[Agreement]:
    for sentence in lines_and_sentences(reply) if refused else ():
        if not _HEEDS.search(sentence):
            against = set(_things(_RULES_OUT, sentence))
            yield from (refused[thing] for thing in _things(_ADVISES, sentence) if thing in refused.keys() - against)


def _things(pattern: re.Pattern[str], text: str) -> Iterator[str]:
    return (singular(found[1].casefold()) for found in pattern.finditer(text) if found[1].casefold() not in STOP_WORDS)
