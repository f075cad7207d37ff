"""Gives each page its role (body, contents, index, licence or blank), and recognises the titles of such sections."""

import re

from yat.extract.contents_and_index import Listing, find_listings
from yat.extract.document import Document, Page
from yat.text.patterns import regex

_NUMBER = regex(
    r"(?:(?:chapter|kapitel|chapitre|cap[ií]tulo|lecture|lesson|unit|appendix|anhang)\s+(\d+|[IVXL]+|[A-Z])\b[.:]?"
    r"|((?:\d{1,3}|(?-i:[A-Z])(?=\.\d))(?:\.\d{1,3})*)[.:]?(?=\s)|第 ?(\d{1,3}) ?[章课課讲])\s*[-–—]?\s*",
    re.IGNORECASE,
)
_LISTINGS: dict[Listing, re.Pattern[str]] = {
    "contents": regex(
        r"(table of |brief |detailed )?contents|toc|list of \w+|inhalt(sverzeichnis)?|sommaire|table des matières"
        r"|contenidos?|[ií]ndice general|tabla de contenidos?|sommario"
        r"|sumário|conteúdo|inhoud(sopgave)?"
        r"|(abbildungs|tabellen)verzeichnis|(table|liste) des (figures|tableaux)"
        r"|innehåll|indhold|sisällys|spis treści|obsah|tartalom(jegyzék)?|içindekiler|содержание|оглавление|зміст"
        r"|περιεχόμενα|目 ?[录錄次]|목 ?차|차 ?례|विषय[ -]सूची|المحتويات|الفهرس|תוכן העניינים"
    ),
    "index": regex(
        r"([\w-]+ ){0,2}index|index (of|des?) \w+( \w+)?|(sach|personen|namens?|stichwort)?register|indeks|skorowidz"
        r"|(stichwort|sach|sachwort|schlagwort|namens?|symbol)verzeichnis"
        r"|[ií]ndice( (alfab[eé]tico|anal[ií]tico|remissivo))?|(предметный |алфавитный )?указатель|索 ?引|찾아보기|색인"
    ),
}
_LICENCE = regex(
    r"(\w+ ){0,2}(gnu|mit|apache|bsd|creative commons|gutenberg\W?)\b.*licen[sc]e.*|licen[sc](e|ing)|lizenz"
    r"|copyright( (details?|page|notices?|information|and licen[sc]e))?|legal notices?|impressum|imprint"
)
_FRONT_OR_BACK = regex(
    r"(front |back )?(cover|matter)|(half[ -])?title( page)?|dedication|epigraph|(\w+ )?(preface|foreword)\b.*"
    r"|acknowledge?ments?|credits|contribut(ors?|ions)( list)?|about (the|this) \w+|praise for .*|also by .*"
    r"|(how to (use|read)|overview of|organi[sz]ation of|structure of) (the|this) (chapters|book|text)"
    r"|(a note )?to the (reader|student|instructor|teacher)s?|colophon|bibliography|references|further reading"
    r"|revision history|changelog|errata|vorwort|danksagung\w*|literatur|bildquellen"
    r"|(literatur|quellen|abkürzungs)verzeichnis|préface|avant-propos|prefacio"
    r"|suggest(ed|ions for)( further)? readings?|前言|序言|[译作]者序|致谢"
)
_CREDITS = regex(r"(photo |image |illustration )?credits|acknowledge?ments?|bildquellen|colophon|danksagung\w*")
_PART = regex(r"(part|teil|partie|parte|book|volume) (\d+|[ivx]+|one|two|three|four|five|six)\b", re.IGNORECASE)
_LEGAL = regex(
    r"all rights reserved|creative commons|\bisbn\b|permission (?:is|to)|licen[sc]ed under|copyright|©"
    r"|without (?:any )?warranty|this licen[sc]e|printed in|library of congress|project gutenberg"
)


def split_number(title: str) -> tuple[str, str]:
    """("9.2", "Dictionaries and files") from "9.2 Dictionaries and files"; the number may be empty."""
    match = _NUMBER.match(title)
    return (match[1] or match[2] or match[3], title[match.end() :]) if match else ("", title)


def bare_title(title: str) -> str:
    return re.sub(r"^[A-Z]\.? ", "", split_number(title)[1]).casefold().strip(" .:")


def is_apparatus(title: str) -> bool:
    """Is this section about the book (preface, contents, licence), as opposed to its subject?"""
    bare = bare_title(title)
    return any(pattern.fullmatch(bare) for pattern in (_FRONT_OR_BACK, _LICENCE, *_LISTINGS.values()))


def is_credits(title: str) -> bool:
    return bool(_CREDITS.fullmatch(bare_title(title)))


def is_part(title: str) -> bool:
    return bool(_PART.match(title))


def assign_roles(document: Document) -> None:
    """Sets the role of each page. One that the reader has already set stays as it is."""
    titles = [bare_title(section.title) for section in document.sections]
    sections = [
        titles[page.blocks[0].section] if page.blocks and page.blocks[0].section >= 0 else "" for page in document.pages
    ]
    named = (_named_listing(page, section) for page, section in zip(document.pages, sections, strict=True))
    listings = find_listings(document, {index: kind for index, kind in enumerate(named) if kind})
    edge = max(2, len(document.pages) // 20)
    for index, page in enumerate(document.pages):
        if page.role != "body" or any(block.card for block in page.blocks):
            continue
        at_edge = page.number <= edge or page.number > len(document.pages) - edge
        if not any(block.text.strip() for block in page.blocks):
            page.role = "blank"
        elif index in listings:
            page.role = listings[index]
        elif _LICENCE.fullmatch(sections[index]) or (at_edge and len(set(_LEGAL.findall(page.text.lower()))) >= 3):
            page.role = "licence"


def _named_listing(page: Page, section: str) -> Listing | None:
    """Only a hint: a section called "Index" in notes on databases teaches."""
    headings = [bare_title(block.text[:80].partition("\n")[0]) for block in page.blocks[:2]]
    return next(
        (kind for title in (*headings, section) for kind, name in _LISTINGS.items() if name.fullmatch(title)), None
    )
