"""Fills in an Anki note type's templates, and works out what a card asks and which part of its back is the answer."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from yat.extract.cards.cloze import cloze_of, numbers_in
from yat.extract.cards.sides import Side, side_of

_TAG = re.compile(r"\{\{\s*([#^/]?)([^{}]{0,300})\}\}")
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)", re.DOTALL | re.IGNORECASE)
_ANSWER_LINE = re.compile(r"<hr\b[^<>]{0,200}\bid\s*=\s*[\"']?answer\b[^<>]{0,200}>", re.IGNORECASE)
_READING = re.compile(r" ?([^ >\[\]]{1,50})\[(?!sound:)([^\[\]]{1,100})\]")
_READ_AS = {"kanji": r"\1", "kana": r"\2", "furigana": r"\1 (\2)"}
# Where a back has several fields, only their names tell which is asked for. If they do not, all of them are.
_MAIN_FIELD = re.compile(r"back|answer|meaning|definition|translation|english", re.IGNORECASE)
_SIDE_FIELD = re.compile(r"extra|notes?\b|example|source|comment|remark|mnemonic|info|context|reference", re.IGNORECASE)


class Template(NamedTuple):
    front: str
    back: str


class Faces(NamedTuple):
    front: Side
    back: Side
    extra: str = ""
    hint: str = ""


class _Filled(NamedTuple):
    html: str
    fields: dict[str, str]  # those that it shows, as it shows them
    typed: list[str]  # those that the learner is to type in
    hints: list[str]
    gaps: list[str]  # the answers to them
    speaks: bool


def faces_of(template: Template, fields: Mapping[str, str], number: int, hidden: str = "") -> Faces:
    """A side that has nothing of the note's own on it is empty, whatever its template says around that."""
    asked = _fill(template.front, fields, number, is_front=True)
    front = side_of(asked.html, hidden)
    if len(asked.fields) != 1 or asked.html not in asked.fields.values():
        own = [side_of(value) for value in asked.fields.values()]
        front = front if any(side.is_shown for side in own) else Side("", (), front.has_sound or asked.speaks)
    # A style sheet may hide a field on the front, to show it on the back.
    may_hide = hidden or "hidden" in template.front or "none" in template.front
    seen = {name: value for name, value in asked.fields.items() if not may_hide or side_of(value).text in front.text}
    answered = _fill(_ANSWER_LINE.split(template.back)[-1], fields, number, is_front=False)
    if not answered.fields.keys() - seen.keys():  # the answer may stand above the line
        answered = _fill(template.back, fields, number, is_front=False)
    new = {name: side_of(value) for name, value in answered.fields.items() if seen.get(name) != value}
    has_sound = answered.speaks or any(side.has_sound for side in new.values())
    new = {name: side for name, side in new.items() if side.is_shown}
    if any(numbers_in(fields[name]) for name in asked.fields if fields[name] != asked.fields[name]):
        wanted, key = [], [side_of(gap) for gap in asked.gaps]
    else:
        wanted = [name for name in asked.typed if fields[name].strip()][:1] or _asked_for(new)
        key = [new.get(name) or side_of(fields[name]) for name in wanted]
    rest = {name: side for name, side in new.items() if name not in wanted}
    pictures = (
        picture for side in (*key, *rest.values()) for picture in side.pictures if picture not in front.pictures
    )
    text = _listed(dict(zip(wanted, key, strict=True))) if wanted else ", ".join(side.text for side in key if side.text)
    has_answer = any(side.is_shown for side in key)
    back = Side(text, tuple(dict.fromkeys(pictures)) * has_answer, has_sound or any(side.has_sound for side in key))
    return Faces(front, back, _listed(rest), " ".join(side_of(hint).text for hint in asked.hints).strip())


def _asked_for(fields: Mapping[str, Side]) -> list[str]:
    worded = [name for name, side in fields.items() if side.text]
    main = [name for name in worded if _MAIN_FIELD.fullmatch(name)]
    return main[:1] or [name for name in fields if not _SIDE_FIELD.search(name)] or list(fields)


def _listed(fields: Mapping[str, Side]) -> str:
    worded = {name: side.text for name, side in fields.items() if side.text}
    return "\n".join(f"{name}: {text}" if len(worded) > 1 else text for name, text in worded.items())


@lru_cache(maxsize=256)
def _parts(template: str) -> list[str]:
    """Its text, and between that the sign and the content of each tag. What only a script reads is not shown."""
    return _TAG.split(_UNSHOWN.sub("", template))


def _fill(template: str, fields: Mapping[str, str], number: int, *, is_front: bool) -> _Filled:
    parts, conditions = _parts(template), list[bool]()
    html, filled, speaks = [parts[0]], _Filled("", {}, [], [], [], speaks=False), False
    for sign, content, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        *filters, name = (part.strip() for part in content.split(":"))
        if sign == "/":
            conditions[-1:] = []
        elif sign:
            is_met = (name == f"c{number}" or _has_content(fields.get(name, ""))) == (sign == "#")
            conditions.append(is_met and all(conditions[-1:]))
        elif all(conditions[-1:]) and name in fields:  # so not the deck or the tags, which may name the answer
            if any(one.startswith("tts") for one in filters):
                speaks = True
            else:
                html.append(_field(name, fields[name], filters, number if is_front else 0, filled))
        html.append(text * all(conditions[-1:]))
    return filled._replace(html="".join(html), speaks=speaks)


def _has_content(value: str) -> bool:
    return bool(re.sub(r"</?(?:br|div) ?/?>", "", value).strip())


def _field(name: str, value: str, filters: list[str], number: int, filled: _Filled) -> str:
    """`number` is that of the card on its front, and 0 on its back."""
    if "type" in filters:
        filled.typed.extend([name] * ("cloze" not in filters))
        return ""
    if "hint" in filters and number:
        filled.hints.append(value)
        return ""
    if "cloze" in filters or "cloze-only" in filters:
        if not number or "cloze-only" in filters:  # the back has the same text, with its gaps filled
            return ""
        value, answers = cloze_of(value, number)
        filled.gaps.extend(answers * (name not in filled.fields))
    for pattern in filter(None, map(_READ_AS.get, filters)):
        value = _READING.sub(pattern, value)
    filled.fields[name] = value
    return value
