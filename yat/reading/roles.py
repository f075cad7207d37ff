"""Tells the pages and sections that teach from those that only surround them."""

import re

from yat.reading.document import Document, Page, Role
from yat.reading.tokens import ends_sentence

_NUMBER = re.compile(
    r"(?:(?:chapter|kapitel|chapitre|cap[ií]tulo|lecture|lesson|unit|appendix|anhang)\s+(\d+|[IVXL]+|[A-Z])\b[.:]?"
    r"|((?:\d{1,3}|(?-i:[A-Z])(?=\.\d))(?:\.\d{1,3})*)[.:]?(?=\s))\s*[-–—]?\s*",
    re.IGNORECASE,
)
_LISTINGS: dict[Role, re.Pattern[str]] = {
    "contents": re.compile(
        r"(table of |brief |detailed )?contents|toc|list of \w+|inhalt(sverzeichnis)?|sommaire|table des matières"
        r"|contenidos?|目录|目次"
    ),
    "index": re.compile(r"([\w-]+ ){0,2}index|\w+verzeichnis|register|índice|索引"),
}
_LICENCE = re.compile(
    r"(\w+ ){0,2}(gnu|mit|apache|bsd|creative commons|gutenberg\W?)\b.*licen[sc]e.*|licen[sc](e|ing)|lizenz"
    r"|copyright( (details?|page|notices?|information|and licen[sc]e))?|legal notices?|impressum|imprint"
)
_FRONT_OR_BACK = re.compile(
    r"(front |back )?(cover|matter)|(half[ -])?title( page)?|dedication|epigraph|(\w+ )?(preface|foreword)\b.*"
    r"|acknowledge?ments?|credits|contribut(ors?|ions)( list)?|about (the|this) \w+|praise for .*|also by .*"
    r"|(how to (use|read)|overview of|organi[sz]ation of|structure of) (the|this) (chapters|book|text)"
    r"|(a note )?to the (reader|student|instructor|teacher)s?|colophon|bibliography|references|further reading"
    r"|revision history|changelog|errata|vorwort|danksagung\w*|literatur|bildquellen|préface|avant-propos|prefacio"
    r"|前言|序言|致谢|(solutions?|answers) (to|of) .*|lösungen\b.*"
)
_EXERCISES = re.compile(r"exercises|problems|review questions|übung(en|saufgaben)|aufgaben|exercices|ejercicios")
_GLOSSARY = re.compile(r"glossary|key terms|vocabulary|definitions|glossar|glossaire|glosario|术语表")
_PART = re.compile(r"(part|teil|partie|parte|book|volume) (\d+|[ivx]+|one|two|three|four|five|six)\b", re.IGNORECASE)
_LEADER = re.compile(r"(?:[.·] ?){5}\s*[\divxl]+\b")
_INDEX_ENTRY = re.compile(r"[^\W\d]\S{0,3}, \d+(?:[–-]\d+)?(?=,|\s|$)")
_LEGAL = re.compile(
    r"all rights reserved|creative commons|\bisbn\b|permission (?:is|to)|licen[sc]ed under|copyright|©"
    r"|without (?:any )?warranty|this licen[sc]e|printed in|library of congress|project gutenberg",
    re.IGNORECASE,
)


def split_number(title: str) -> tuple[str, str]:
    """("9.2", "Dictionaries and files") from "9.2 Dictionaries and files"; the number may be empty."""
    match = _NUMBER.match(title)
    return (match[1] or match[2], title[match.end() :]) if match else ("", title)


def _bare(title: str) -> str:
    return re.sub(r"^[A-Z]\.? ", "", split_number(title)[1]).casefold().strip(" .:")


def is_apparatus(title: str) -> bool:
    """Is this section about the book (preface, contents, licence), as opposed to its subject?"""
    bare = _bare(title)
    return any(pattern.fullmatch(bare) for pattern in (_FRONT_OR_BACK, _LICENCE, *_LISTINGS.values()))


def is_exercises(title: str) -> bool:
    return bool(_EXERCISES.fullmatch(_bare(title)))


def is_glossary(title: str) -> bool:
    return bool(_GLOSSARY.fullmatch(_bare(title)))


def is_part(title: str) -> bool:
    return bool(_PART.match(title))


def assign_roles(document: Document) -> None:
    titles = [_bare(section.title) for section in document.sections]
    edge = max(2, len(document.pages) // 20)
    for page in document.pages:
        if page.role != "body":  # its reader knew better
            continue
        at_edge = page.number <= edge or page.number > len(document.pages) - edge
        section = page.blocks[0].section if page.blocks else -1
        page.role = _role(page, titles[section] if section >= 0 else "", at_edge)


def _role(page: Page, title: str, at_edge: bool) -> Role:
    text = page.text
    if not text.strip():
        return "blank"
    prose = sum(len(block.text) for block in page.blocks if block.kind == "prose" and ends_sentence(block.text))
    # A section called "Index" in notes on databases is prose, and stays.
    if prose < len(text) / 2:
        title = title or _bare(text.partition("\n")[0])
        for role, pattern in _LISTINGS.items():
            if pattern.fullmatch(title):
                return role
        if len(_LEADER.findall(text)) >= 4:
            return "contents"
        if len(_INDEX_ENTRY.findall(text)) >= max(12, len(text) / 60):
            return "index"
    if _LICENCE.fullmatch(title) or (at_edge and len({m.lower() for m in _LEGAL.findall(text)}) >= 3):
        return "licence"
    return "body"
