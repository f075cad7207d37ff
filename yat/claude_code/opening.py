"""From a conversation's folder to its lesson, for a hook or a script."""

from collections.abc import Iterator
from contextlib import contextmanager

from yat.claude_code.saved_lesson import Carried, Conversation
from yat.claude_code.tutor import HostedTutor
from yat.errors import YatError
from yat.home.env.env_file import env_names
from yat.home.harness.prompts import use_harness_of
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.study.learner import Desk
from yat.warehouse.connection import Warehouse

_PATIENCE = 30  # seconds


def desk_in(home: Home) -> Desk:
    use_harness_of(home)
    return Desk(home, Clock.of(load_settings(home)), Warehouse(home.warehouse))


def new_tutor(desk: Desk, env: str | None, start: str) -> HostedTutor:
    """`start` is the command that opens a lesson here."""
    chosen = desk.choose(env)
    if not chosen:
        names = ", ".join(env_names(desk.home))
        raise YatError(f"Today's block: none. It is a rest day. To study anyway, type {start} and one of: {names}.")
    return HostedTutor(desk, Carried(home=desk.home.root, env=chosen.name, last_heard=desk.clock.now()))


@contextmanager
def open_tutor(conversation: Conversation) -> Iterator[HostedTutor | None]:
    """None if no lesson is open. The model may run several scripts at once, so they take turns."""
    from filelock import FileLock

    if not conversation.load():
        yield None
        return
    with FileLock(conversation.folder / "lock", timeout=_PATIENCE):
        carried = conversation.load()
        desk = desk_in(Home(carried.home)) if carried else None
        progress = desk.state.envs.get(carried.env) if carried and desk else None
        if carried and desk and progress and carried.lesson in progress.opened:
            tutor = HostedTutor(desk, carried)
            tutor.resume()
            yield tutor
            return
        if carried and desk and carried.env in env_names(desk.home):
            desk.choose(carried.env)  # raises if its env.toml is broken, which the learner can mend
        conversation.leave()  # it was forgotten, so nothing may cite it
        yield None
