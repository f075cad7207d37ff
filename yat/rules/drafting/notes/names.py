"""Finds the term in a note's name, which may also say where the file is kept or which version it is."""

import re

from yat.rules.drafting.definitions import term_id
from yat.rules.drafting.notes.wording import MONTH
from yat.rules.grading.terms.short_forms import abbreviates
from yat.rules.guard.key_masking import has_key
from yat.text.patterns import regex

_DATE = r"(?:20\d\d[-_.]?\d\d[-_.]?\d\d|\d\d?[-_.]\d\d?[-_.](?:20)?\d\d)(?:[-_. T]?\d\d[-_.]?\d\d(?:[-_.]?\d\d)?)?"
_BEFORE = regex(
    rf"[^\w(]+|(?:{_DATE}|0\d+|\d+(?:\.\d+)+|\d+(?=[.)_]| -))[-_.) ]+(?=\D)"
    r"|(?i:copy of |(?:notes?|wip|draft|old) ?[-_:] ?)|(?:FINAL|DRAFT|OLD|NEW|WIP) (?=.*[a-z])"
    r"|(?i:(?:lec(?:ture)?|week|wk|ch(?:ap(?:ter)?)?|topic|unit|module|lesson|seminar)[. ]{0,2}\d+(?:\.\d+)*[a-z]?)"
    r"(?:[-–_.:) ]+(?=[A-Z])| ?[-–_:] ?)"
)
_AFTER = regex(
    rf"(?:[-_. ]+(?:{_DATE}|(?:\d\d? )?{MONTH} (?:\d\d?,? )?20\d\d|\d\d? {MONTH}|{MONTH} \d\d?|v\.? ?\d+(?:\.\d+)*"
    r"|(?i:(?:version|rev|copy|draft|final) ?\d+|wip|revised|updated|edited)"
    r"|FINAL|DRAFT|OLD|NEW|COPY|REVISE|TODO|DONE|(?:DESKTOP|LAPTOP)-\w+)"
    r"|(?: - |_)(?i:copy|kopie|copie|copia|final|draft|old|new|notes|backup)|(?i:-[\w'’]+-(?:macbook|imac|pc)[\w-]*)"
    r"|[._ -]+(?i:sync-conflict|conflicted copy|conflict-\d).*| ?\[[^\[\]]*\]|[^\w+#')]+)$"
)
# These end real terms too: "Photosystem 2", "Area V1", "Deep copy" and "Bank draft".
_MAYBE_AFTER = regex(r"[- ](V?\d{1,4}|(?i:copy|draft|final|old|new|notes|summary|backup))$")
# A lecture's number or a course's code, but also as in "L2 Cache" and "IEEE 754 Format".
_MAYBE_BEFORE = regex(r"(?:[LW]\d\d?|[A-Z]{2,4} ?\d{3,4}[A-Z]?)[-–_.: ]+(?=[A-Z])")
_BRACKETED = regex(r"(.+?) ?\(([^()]*)\)")


def terms_in_name(name: str, text: str, first_name: str = "") -> tuple[str, ...]:
    """The likeliest comes first. `first_name` is what the note was called when it was added."""
    name = name.replace("_", " ") if "_" in name and name not in text and not _AFTER.search(name) else name
    while name and not has_key(text, [name]):
        if (bracketed := _BRACKETED.fullmatch(name)) and _are_one_term(bracketed[1], bracketed[2], text):
            break
        before = _BEFORE.match(name)
        bare = name[before.end() :] if before else bracketed[1] if bracketed else _AFTER.sub("", name)
        if bare != name:
            name = bare
        elif label := _MAYBE_BEFORE.match(name):
            return (*terms_in_name(name[label.end() :], text, first_name), name)
        elif (doubtful := _MAYBE_AFTER.search(name)) and not (doubtful[1].isalpha() and has_key(text, [doubtful[1]])):
            shorter = terms_in_name(name[: doubtful.start()], text, first_name)
            is_added = doubtful[1].isalpha() or len(doubtful[1]) > 3 or term_id(first_name) in map(term_id, shorter)
            return (*shorter, name) if is_added or has_key(text, shorter) else (name, *shorter)
        else:
            break
    bracketed = _BRACKETED.fullmatch(name)
    return (*bracketed.groups(), name) if bracketed and bracketed[2] else (name,) if name else ()


def _are_one_term(name: str, other: str, text: str) -> bool:
    """As in "Gross domestic product (GDP)", and unlike "Cell (biology)" or "Lysosome (old)"."""
    is_said = re.search(rf"(?i)\b(?:called|known as|aka) (?:the )?{re.escape(other)}\b", text)
    return bool(other) and bool(is_said or abbreviates(name, other) or abbreviates(other, name))
