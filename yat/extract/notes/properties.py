"""Recognises the lines in which a note keeps its own records, such as its date, its tags and its status."""

from collections.abc import Sequence

from yat.extract.notes.labels import BOOKKEEPING, is_property_name
from yat.extract.notes.lines import Line
from yat.text.patterns import regex

_PROPERTY = regex(r"([^:：]{1,40})[:：](?!//)(.*)")
_STAMP = regex(r".*\b20\d\d\b.* \d\d?:\d\d(?: [AP]M)?(?: \(.*\))?|.*\.md\)")  # as Notion writes a time or a relation
_MEANING = regex(r"(?i:an?|the|how|what|when) \w|(?:\S+ ){4}")


def without_properties(lines: Sequence[Line]) -> list[Line]:
    """For a paragraph at the top of a note, where Notion lists a page's properties as "Key: value"."""
    found = [_PROPERTY.fullmatch(line.text.strip()) for line in lines]
    pairs = [(one[1].strip(), one[2].strip(), line) for one, line in zip(found, lines, strict=True) if one]
    filing = [key for key, value, _ in pairs if is_property_name(key) and not _MEANING.match(value)]
    is_stamped = any(_STAMP.fullmatch(value[:300]) for _, value, _ in pairs)
    # A value may have line breaks, but only Notion's own stamp makes that sure.
    is_mixed = len(pairs) < sum(bool(line.text.strip()) for line in lines)
    if is_mixed and not (is_stamped and found[0] and found[-1]):
        return list(lines)
    if not (is_stamped or len(filing) > min(1, len(pairs) - 1) or any(map(BOOKKEEPING.fullmatch, filing))):
        return list(lines)
    # A column of a database may hold what the page is there to say.
    return [
        line
        for key, value, line in pairs
        if _MEANING.match(value) and not (_STAMP.fullmatch(value[:300]) or BOOKKEEPING.fullmatch(key))
        if not (is_property_name(key) and value[0].isupper() and not value.endswith(".")) and not line.links
    ]
