"""Finds what was agreed with a mentor in meeting notes, and the replies that advise against it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from yat.rules.guard.reply_parts import lines_and_sentences
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, content_terms, sentences, shorten, singular

_LABELS = r"action items?|actions?|decisions?|decided|agreed|agreements?|next steps|to-?dos?|homework"
_LABEL = regex(rf"\b(?:{_LABELS})\b", re.IGNORECASE)
_HEADING = regex(rf"#+ .*|\*\*[^*]+\*\*:?|[\w ]{{1,30}}:|{_LABELS}|notes|discussion|summary|transcript", re.IGNORECASE)
_OTHER_HEADING = regex(r"\b(?:notes|discussion|summary|transcript|questions)\b", re.IGNORECASE)
_LABELLED = regex(rf"\W*(?:{_LABELS})\W{{0,2}}:[*\s]*(.+)|\s*[-*]\s*\[ ?\]\s*(.+)", re.IGNORECASE)
_BULLET = regex(r"^\s*(?:[-*•]|\d+[.)])\s*")
_SETTLES = regex(
    r"\b(?:we(?:'ve| have)? (?:agreed?|decided)|let'?s (?:use|go with|stick|keep|not|skip|drop|stay)"
    r"|(?:we(?:'ll| will)|i(?:'d| would)|going to|gonna) (?:use|go with|stick|keep|not|skip|drop|avoid)"
    r"|you(?:'ll| will| should| need to| must)|i(?:'ll| will) \w+|i(?: want|'d like) you to|stick (?:with|to)"
    r"|(?<!\bi )(?:don'?t|do not|never|not to) (?:use|add)|by (?:next )?(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b",
    re.IGNORECASE,
)
_SMALL_TALK = regex(
    r"\b(?:(?:my|your) (?:screen|mic\w*|camera|audio)|(?:un)?mute|(?:the |start )recording|right back|coffee"
    r"|(?:see|hear|let|talk to) (?:you|me)|you(?:'ll| will) (?:see|be fine|notice|find|like|love)|be honest)\b",
    re.IGNORECASE,
)
_SPEAKER = regex(r"\b[A-Z][\w'’-]*(?: [A-Z][\w'’-]*){0,2}: ")
_TABLE_RULE = regex(r"\|?(?: ?:?-+:? ?\|)+(?: ?:?-+:?)?")
_THING = r"(?:(?:an?|the|any|some) )?[`*]*(\w[\w+#-]{0,60}(?:\.\w+)?)"
_RULES_OUT = regex(
    r"(?:\b(?:(?:instead of|rather than|avoid|skip|drop|stop|no|without|(?:switch|move|migrate|away) from)"
    rf"(?: using| adding)?|(?:not(?: to)?|never|don'?t|won'?t) (?:use|add|touch))|(?:,|\band) not) {_THING}",
    re.IGNORECASE,
)
_ADVISES = regex(
    r"\b(?:us(?:e|ing)|(?:switch|mov|migrat)(?:e|ing)? (?:over |from \S+ )?to|go(?:ing)? (?:with|for)|try|reach for"
    rf"|add(?:ing)?|pick|choose|adopt|recommend|suggest|consider|install|prefer)(?= {_THING})"
    rf"|\b{_THING}[`*]* (?:is|would be|might be|seems) (?:the way to go|(?:an? |the )?(?:much )?(?:better|best)\b"
    r"|(?:an?|the) (?:good|great|right) (?:choice|fit|option|idea))",
    re.IGNORECASE,
)
_HEEDS = regex(r"\b(?:not|never|avoid|against|mentor|agreed?|ruled)\b|n['’]t\b", re.IGNORECASE)
_CHARS = 200
_TABLE_RANK = 9
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Agreement(NamedTuple):
    text: str
    file: str


def agreed_in(text: str, file: str) -> Iterator[Agreement]:
    """Items under a heading such as "Action items", labelled lines, and a transcript's sentences that settle things."""
    listed_under = 0  # the rank of the heading whose items are agreements
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    speakers = [label for label, times in Counter(_SPEAKER.findall(text)).items() if times > 1]
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        found = []
        if rank := _heading_rank(line, below):
            is_below = 0 < listed_under < rank and not _OTHER_HEADING.search(line)
            listed_under = listed_under if is_below else rank * bool(_LABEL.search(line))
        elif labelled := _LABELLED.fullmatch(line):
            found = [labelled[1] or labelled[2]]
        elif listed_under and (listed_under != _TABLE_RANK or "|" in line):
            found = [", ".join(filter(None, map(str.strip, _BULLET.sub("", line).split("|"))))]
        else:
            found = [one for one in sentences(_unbroken(_BULLET.sub("", line), speakers)) if _settles(one)]
        yield from (Agreement(shorten(one, _CHARS), file) for one in found if content_terms(one))


def _heading_rank(line: str, below: str) -> int:
    """The lower, the more that it covers. 0 for a line that is no heading."""
    if "|" in line and _TABLE_RULE.fullmatch(below):
        return _TABLE_RANK
    if not _HEADING.fullmatch(line):
        return 0
    return len(line) - len(line.lstrip("#")) or (7 if line.startswith("**") else 8)


def _unbroken(line: str, speakers: Sequence[str]) -> str:
    """Captions name the speaker again at each cue, also in the middle of a sentence."""
    return _SPEAKER.sub(
        lambda label: "" if label[0] in speakers and line[: label.start()][-2:-1] not in ".!?" else label[0], line
    )


def _settles(sentence: str) -> bool:
    sentence = sentence.replace("’", "'")
    return bool(_SETTLES.search(sentence)) and not sentence.endswith("?") and not _SMALL_TALK.search(sentence)


def day_named(file: str, year: int) -> str:
    """The ISO date in a file's name, as in 2027-02-26, 20270226, 26 February or Feb 26, 2027; else ""."""
    if found := re.search(r"(20\d\d)[-_.]?([01]\d)[-_.]?([0-3]\d)", file):
        return "-".join(found.groups())
    month = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})[a-z]*"
    day, gap = r"(?<!\d)(?P<day>\d\d?)(?!\d)(?:st|nd|rd|th)?", r"[-_., ]*"
    for order in (month + gap + day, day + gap + month):
        if found := re.search(rf"{order}(?:{gap}(?P<year>20\d\d))?", file.lower()):
            return f"{found['year'] or year}-{_MONTHS.index(found['month']) + 1:02}-{int(found['day']):02}"
    return ""


def most_relevant(agreements: Sequence[Agreement], about: str) -> list[Agreement]:
    """The agreements, by how many words they share with `about`. Ties keep their order."""
    terms = set(content_terms(about))
    return sorted(agreements, key=lambda agreement: -len(terms.intersection(content_terms(agreement.text))))


def ruled_out(agreements: Sequence[Agreement]) -> dict[str, Agreement]:
    """Each thing that was ruled out, with its agreement. Pass the latest first, so that a change of mind wins."""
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
    things = (found[found.lastindex or 0].casefold() for found in pattern.finditer(text))
    return (singular(thing) for thing in things if thing not in STOP_WORDS)
