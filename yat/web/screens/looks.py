"""Asks before it shows what would cost a question of the open lesson its credit."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from starlette.responses import Response

from yat.study.mastery import looking
from yat.study.mastery.looking import Stake
from yat.study.study import Study
from yat.web.routes import Routes
from yat.web.visit import Visit

routes = Routes()


class Cover(NamedTuple):
    env: str
    stake: Stake | None  # None in a test, which has no way past it
    seen: str = ""  # the version of the lesson's screen
    test: str = ""


def over_text(visit: Visit, paragraphs: Sequence[str], study: Study | None = None) -> Cover | None:
    env = study.env.name if study else visit.env.name
    if not (screen := visit.site.screen_of(env)):
        return None
    if screen.controls.closed_book:
        return Cover(env, None, test=screen.controls.closed_book)
    stake = looking.stake_in_text(study or visit.study, paragraphs, is_set_reading=screen.latest.is_being_read)
    return None if stake.is_free else Cover(env, stake, screen.version)


def over_points(visit: Visit, points: Iterable[str]) -> Cover | None:
    if not (screen := visit.site.screen_of(visit.env.name)):
        return None
    if screen.controls.closed_book:
        return Cover(visit.env.name, None, test=screen.controls.closed_book)
    stake = looking.stake_in_points(visit.study, points)
    return None if stake.is_free else Cover(visit.env.name, stake, screen.version)


def coming(visit: Visit) -> set[str]:
    """The points that are about to be asked, whose notes and answers a list folds away."""
    return {status.point.id for status in visit.study.coming()}


@routes.post("/subjects/{env}/look")
def look(visit: Visit) -> Response:
    if thread := visit.site.lesson_in(visit.env.name):
        with thread.between_turns(visit.given("seen")) as lesson:
            others = filter(None, map(lesson.mastery.find, visit.all_given("point")))
            looking.accept(lesson, Stake(bool(visit.given("open")), list(others)), "page")
    return visit.go_back()
