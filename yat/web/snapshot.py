"""Keeps the learner's state from one page to the next, for as long as nothing that it was loaded from has changed."""

import threading
from contextlib import suppress

from yat.errors import YatError
from yat.home.env.env_file import Env, load_envs
from yat.home.home_lock import vacate
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.records.journal import growing_files
from yat.study.learner import Learner
from yat.study.study import Study
from yat.warehouse.connection import Warehouse

_QUIET_SECONDS = 0.7  # after a turn, while the learner reads its reply


class Snapshot:
    """Whoever uses it holds `lock`, since neither the state nor its warehouse is for two threads."""

    def __init__(self, home: Home) -> None:
        self._home, self.lock = home, threading.RLock()
        self._learner: Learner | None = None
        self._studies: dict[str, Study] = {}
        self._stamp: object = None
        self._timer: threading.Timer | None = None

    def learner(self) -> Learner:
        home, clock = self._home, Clock.of(load_settings(self._home))
        files = [path.stat() for path in (home.warehouse, home.tracker) if path.exists()]
        changes = [(status.st_ino, status.st_ctime_ns, status.st_mtime_ns) for status in files]
        stamp = clock, clock.today(), changes, growing_files(home.tracker, clock.today()), load_envs(home)
        if not self._learner or stamp != self._stamp:
            self._learner, self._studies, self._stamp = Learner(home, clock, Warehouse(home.warehouse)), {}, stamp
            vacate(self._learner)  # or `yat forget` would wait for the server to stop
        return self._learner

    def study(self, learner: Learner, env: Env) -> Study:
        study = Study(learner, env)
        if earlier := self._studies.get(env.name):
            study.reuse_mastery_of(earlier)
        self._studies[env.name] = study
        return study

    def load(self) -> None:
        """Ahead of the page that will want it, which reports any failure."""
        with self.lock, suppress(YatError, OSError):
            learner = self.learner()
            with learner.warehouse.read():
                for env in (env for env in learner.envs if env.spec.status != "archived"):
                    self.study(learner, env).due_today()

    def load_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(_QUIET_SECONDS, self.load)
        self._timer.daemon = True
        self._timer.start()

    def drop(self) -> None:
        if self._timer:
            self._timer.cancel()
        with self.lock:
            self._learner, self._studies = None, {}
