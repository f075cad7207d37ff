"""Adds and removes an env's sources, and revises its course to match."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

from yat.errors import YatError
from yat.extract.readers import OnProgress, unwatched
from yat.home.env.env_file import load_envs
from yat.home.env.point_map import map_path
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.rules.cards import history
from yat.rules.drafting import revisions
from yat.sources.adding.files import add_files, read_small_changes
from yat.sources.adding.report import Added
from yat.sources.removing import remove_files, retitle_file
from yat.study.exam.numbering import follow_chapters
from yat.study.learner import Learner
from yat.study.study import Study
from yat.text.cleaning import one_line
from yat.warehouse.connection import Warehouse

MAX_TITLE_CHARS = 120


def add_sources(
    home: Home,
    clock: Clock,
    env: str,
    places: Sequence[Path | str],
    encoding: str | None = None,
    watch: Callable[[Path], OnProgress] = unwatched,
    replaces: str = "",
) -> Added:
    """Adds the files, and revises the course. A file that fails is named in the result; the others are kept."""
    added = add_files(home, clock, env, places, encoding, watch, replaces)
    if added.stored or added.deleted:
        added.notices += revise_courses(home, clock, [env])
    return added


def follow_folders(home: Home, clock: Clock, env: str) -> None:
    """Takes in the small changes to the env's linked folders, while the learner waits."""
    added = read_small_changes(home, clock, env)
    if added.stored or added.deleted:
        revise_courses(home, clock, [env])


def remove_sources(home: Home, clock: Clock, env: str, stems: Sequence[str]) -> dict[str, Path]:
    """Returns where the copy of each is kept."""
    kept = remove_files(home, clock, env, stems)
    if Warehouse(home.warehouse).is_usable():
        revise_courses(home, clock, [env])  # another source may have their text
    return kept


def rename_source(home: Home, clock: Clock, env: str, stem: str, title: str) -> None:
    retitle_file(home, clock, env, stem, checked_title(title))


def checked_title(typed: str) -> str:
    if not 0 < len(title := one_line(typed)) <= MAX_TITLE_CHARS:
        raise YatError(f"A name has 1 to {MAX_TITLE_CHARS} characters.")
    return title


def revise_courses(home: Home, clock: Clock, envs: Collection[str], warehouse: Path | None = None) -> list[str]:
    """Revises the envs' maps after their sources changed. Returns a line for each that changed, or could not."""
    mapped = [env for env in load_envs(home)[0] if env.name in envs]
    if not mapped:
        return []
    learner, lines = Learner(home, clock, Warehouse(warehouse or home.warehouse)), list[str]()
    for env in mapped:
        # A slip in the map is reported by whatever reads it next.
        with suppress(YatError), learner.warehouse.held_open():
            study = Study(learner, env)
            revised = [*study.revised, *study.follow_sources(seek_lost=map_path(env).exists())]
            lines += revisions.in_words(revised) + history.in_words(study.card_changes, env.spec.reviews_per_day)
            follow_chapters(study)
            lines += study.course.cards_waiting() + study.notices
    return lines
