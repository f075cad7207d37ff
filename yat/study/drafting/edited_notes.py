"""Notices that a linked note was edited since the last run, so that a lesson does not ask what it used to say."""

from contextlib import suppress
from pathlib import Path

from yat.errors import YatError
from yat.home.env.env_file import Env
from yat.home.env.point_map import load_map
from yat.rules.drafting.course import is_under
from yat.sources.media import has_hash
from yat.study.learner import Learner


def has_edited_notes(learner: Learner, env: Env) -> bool:
    """Only the notes that have points are looked at, so a vault of any size costs little."""
    progress = learner.state.envs[env.name]
    course = progress.course
    folders = [folder for folder in course.folders if Path(folder).is_dir()]
    with suppress(YatError, OSError):  # a slip in the map is reported as the lesson opens
        asked = {*(mark.source for mark in load_map(env).drafted), *progress.cards.followed} if folders else set()
        for stem in asked & course.sources.keys():
            source = course.sources[stem]
            if any(is_under(source.origin, folder) for folder in folders):
                note, copy = Path(source.origin or ""), learner.home.media(env.name) / source.file
                if not note.exists():
                    return True
                touched = max(note.stat().st_mtime_ns, note.stat().st_ctime_ns)  # a sync may set the first back
                if touched > copy.stat().st_mtime_ns and not has_hash(note, source.sha256):
                    return True
    return False


def take_in_edits(learner: Learner, env: Env) -> None:
    """If that fails, the lesson goes on with the notes as they were, and the nightly run reports why."""
    from yat.study.drafting.sources import follow_folders  # which a lesson otherwise opens without

    with suppress(YatError, OSError):
        follow_folders(learner.home, learner.clock, env.name)
