"""From a conversation's folder to its lesson, for a hook or a script."""

from collections.abc import Iterator
from contextlib import contextmanager

from yat.claude_code.saved_lesson import Conversation, SavedLesson
from yat.claude_code.tutor import HostedTutor
from yat.errors import YatError
from yat.home.env.env_file import env_names
from yat.home.harness.prompts import use_harness_of
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.study.learner import Learner
from yat.warehouse.connection import Warehouse

_PATIENCE = 30  # seconds


def learner_in(home: Home) -> Learner:
    use_harness_of(home)
    return Learner(home, Clock.of(load_settings(home)), Warehouse(home.warehouse))


def new_tutor(learner: Learner, env: str | None, start: str) -> HostedTutor:
    """`start` is the command that opens a lesson here."""
    chosen = learner.choose(env)
    if not chosen:
        names = ", ".join(env_names(learner.home))
        raise YatError(f"Today's plan: none. It is a rest day. To study anyway, type {start} and one of: {names}.")
    return HostedTutor(learner, SavedLesson(home=learner.home.root, env=chosen.name, last_heard=learner.clock.now()))


@contextmanager
def open_tutor(conversation: Conversation) -> Iterator[HostedTutor | None]:
    """None if no lesson is open. The model may run several scripts at once, so they take turns."""
    from filelock import FileLock

    if not conversation.load():
        yield None
        return
    with FileLock(conversation.folder / "lock", timeout=_PATIENCE):
        saved = conversation.load()
        learner = learner_in(Home(saved.home)) if saved else None
        progress = learner.state.envs.get(saved.env) if saved and learner else None
        if saved and learner and progress and saved.lesson in progress.lessons.opened:
            with learner.warehouse.held_open():
                tutor = HostedTutor(learner, saved)
                tutor.resume()
                yield tutor
            return
        if saved and learner and saved.env in env_names(learner.home):
            learner.choose(saved.env)  # raises if its env.toml is broken, which the learner can fix
        conversation.leave()  # it was forgotten, so nothing may cite it
        yield None
