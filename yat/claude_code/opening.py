"""Opens or resumes the lesson of a conversation in Claude Code, for a hook or a script."""

from collections.abc import Iterator
from contextlib import contextmanager

from yat.claude_code.saved_lesson import Conversation, SavedLesson
from yat.claude_code.tutor import HostedTutor
from yat.errors import YatError
from yat.home.env.env_file import env_names
from yat.home.harness.prompts import use_harness_of
from yat.home.paths import Home
from yat.study.learner import Learner

_PATIENCE = 30  # seconds


def learner_in(home: Home) -> Learner:
    use_harness_of(home)
    return Learner.load(home)


def new_tutor(learner: Learner, env: str | None, start: str) -> HostedTutor:
    """A new lesson in the named env, or that of today's plan. `start` is the command that opens one here."""
    chosen = learner.choose(env)
    if not chosen:
        names = ", ".join(env_names(learner.home))
        raise YatError(f"Today's plan: none. It is a rest day. To study anyway, type {start} and one of: {names}.")
    return HostedTutor(learner, SavedLesson(home=learner.home.root, env=chosen.name, last_heard=learner.clock.now()))


@contextmanager
def open_tutor(conversation: Conversation) -> Iterator[HostedTutor | None]:
    """The conversation's lesson, or None. It is held under a lock, since the model may run scripts at once."""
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
