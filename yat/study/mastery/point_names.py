"""Splits a command's argument into the point that it names and the learner's own text after that."""

import re

from yat.errors import YatError
from yat.rules.mastery.mastery_map import PointStatus
from yat.study.study import Study
from yat.text.patterns import regex
from yat.text.tokens import STOP_WORDS, singular, words

_QUOTED = regex(r"""(?:"([^"\n]+)"|“([^”\n]+)”|'([^\n]+?)'(?=[\s:])):?""")
_LONGEST_NAME = 30  # words


def split_off_point(study: Study, text: str) -> tuple[PointStatus, str]:
    """The point that `text` opens with, by its id, its title or some words of that, and the text after it."""
    text = text.strip()
    if quoted := _QUOTED.match(text):
        return study.point(quoted[quoted.lastindex or 0]), text[quoted.end() :].strip()
    ends = [word.end() for word in re.finditer(r"\S+", text)][:_LONGEST_NAME]
    titles = {point.id: _words(point.title) for point in study.course.map.points}
    whole = {end: found for end in ends if (found := _named_by(study, titles, text[:end]))}
    end = max(whole, default=0)
    if not text[:end].endswith(":"):
        end = max([end, *(later for later in ends if later > end and _holding(titles, text[:later]))])
    end = next((first for first in whole if text[:first].endswith(":")), end)
    end = next((first for first in ends if _words(text[:first]) == _words(text[:end])), end) if end else 0
    name = text[:end].removesuffix(":")
    points = whole.get(end) or _holding(titles, name)
    if len(points) != 1:
        some = ", ".join(study.course.map.by_id[point].name for point in points[:8])
        near = f"Several points match {name!r}: {some}." if points else "No point's name opens that."
        raise YatError(f"{near} Put its title in quotes, or give its id. `yat mastery show all` lists them.")
    status = study.mastery[points[0]]
    shorter = [other for first, found in whole.items() if first < end for other in found if other != points[0]]
    if shorter and name != status.point.title:
        raise YatError(f"That may be {shorter[0]} or {status.point.id}. Put the point's name in quotes.")
    return status, re.sub(r"^:(?=\s)", "", text[end:].strip()).strip()


def _words(text: str) -> list[str]:
    return [singular(word) for word in words(text)]


def _named_by(study: Study, titles: dict[str, list[str]], name: str) -> list[str]:
    if status := study.mastery.find(name.removesuffix(":")):
        return [status.point.id]
    said = _words(name)
    return [point for point, title in titles.items() if said and said == title]


def _holding(titles: dict[str, list[str]], name: str) -> list[str]:
    """The points whose titles have these words in a row. A small word alone names nothing, nor ends a name."""
    said = _words(name)
    if not said or words(name)[-1] in STOP_WORDS:
        return []
    return [point for point, title in titles.items() if f" {' '.join(said)} " in f" {' '.join(title)} "]
