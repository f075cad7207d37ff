"""A card is a point that the learner made of one question of their own."""

from yat.home.env.point_map import Point
from yat.text.tokens import shorten

_TITLE_CHARS = 60


def title_for(wording: str) -> str:
    return shorten(wording, _TITLE_CHARS)


def is_own_card(point: Point) -> bool:
    is_bare = not (point.quote or point.by or point.is_card) and point.kind == "fact" and len(point.questions) == 1
    return is_bare and point.title == title_for(point.questions[0].ask)
