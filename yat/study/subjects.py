"""Makes, renames and puts away a subject."""

from yat.errors import YatError
from yat.home.env.env_file import Env, create_env, env_names, install_starter, name_for, set_keys
from yat.home.paths import Home
from yat.home.settings import Clock
from yat.sources.media import media_files
from yat.study.drafting.sources import add_sources, checked_title


def free_name(home: Home, title: str) -> str:
    base, taken = name_for(title), {name.lower() for name in env_names(home)}
    return next(name for n in range(len(taken) + 1) if (name := f"{base}-{n + 1}" if n else base) not in taken)


def new_subject(home: Home, title: str) -> Env:
    return create_env(home, free_name(home, title := checked_title(title)), title)


def starter_subject(home: Home, clock: Clock) -> Env:
    env, sources = install_starter(home)
    if not media_files(home, env.name):
        add_sources(home, clock, env.name, sources).or_raise()
    return env


def rename(env: Env, title: str) -> None:
    """Its folder and its records keep their name."""
    set_keys(env.folder, {"title": checked_title(title)})


def set_status(env: Env, status: str) -> None:
    if status not in ("active", "archived"):
        raise YatError("A subject is active or archived.")
    set_keys(env.folder, {"status": status})
