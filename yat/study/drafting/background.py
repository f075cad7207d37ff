"""Drafts on a thread while a lesson goes on. It reads and writes the home as a second window would."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from yat.errors import describe, wants_traceback
from yat.home.env.env_file import load_env
from yat.home.home_lock import turn_in
from yat.home.paths import Home
from yat.home.settings import Clock, Settings
from yat.model.client import ModelClient
from yat.model.request import Request
from yat.records.kinds import ModelCalled
from yat.rules.drafting.chapters import Chapter
from yat.study.drafting import topic
from yat.study.drafting.chapter_points import draft_chapters
from yat.study.learner import Learner
from yat.study.model_calls.client import open_model
from yat.study.study import Study
from yat.warehouse.connection import Warehouse

THREAD_NAME = "drafting"
_EXIT_SECONDS = 3


class _StoppedError(Exception):
    pass


class _Drafter(Study):
    is_idle: threading.Event

    def trace(self, call: ModelCalled) -> None:
        self.is_idle.clear()
        super().trace(call)


class BackgroundDraft:
    """One chapter, or with none, a topic's next unit. Each reply is a record as soon as it is in."""

    def __init__(self, home: Home, settings: Settings, api_key: str, env: str, chapter: Chapter | None) -> None:
        self.problem = ""
        self._home, self._settings, self._api_key, self._env = home, settings, api_key, env
        # By name: a chapter reads its outline through the lesson's warehouse, which is not for two threads.
        self._wanted = chapter and (chapter.source.stem, chapter.title)
        self._is_stopped = False
        self._client: ModelClient | None = None
        self._is_idle = threading.Event()  # it only waits for the model, or has ended
        self._thread = threading.Thread(target=self._run, name=THREAD_NAME, daemon=True)
        atexit.register(self._at_exit)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """Returns at once. No further call is made, and a later lesson or night goes on from the replies so far."""
        self._is_stopped = True

    def _at_exit(self) -> None:
        """Python kills the thread wherever it is, which should not be between a reply and its record."""
        self.stop()
        if self._client and self._client.cancel():  # so that the call is ended, and its cost recorded
            self._thread.join(_EXIT_SECONDS)
        self._is_idle.wait(_EXIT_SECONDS)

    def _before_call(self, _: Request) -> None:
        if self._is_stopped:
            raise _StoppedError
        self._is_idle.set()

    def _run(self) -> None:
        try:
            self._draft()
        except (_StoppedError, KeyboardInterrupt):
            pass
        except Exception as error:  # the lesson reports it, and goes on with the map as it is
            if wants_traceback(error):
                raise
            self.problem = f"Drafting in the background has stopped. {describe(error)}"
        finally:
            self._is_idle.set()
            atexit.unregister(self._at_exit)

    def _draft(self) -> None:
        learner = Learner(self._home, Clock.of(self._settings), Warehouse(self._home.warehouse))
        if not (client := open_model(learner, self._settings, [], self._api_key)):
            return  # the lesson meets the same cause, and names it
        client.on_request, self._client = self._before_call, client
        with learner.warehouse.held_open():
            study = _Drafter(learner, load_env(self._home, self._env), client)
            study.is_idle, study.notices = self._is_idle, []
            if self._wanted:
                chapters = [one for one in study.course.chapters if (one.source.stem, one.title) == self._wanted]
                draft_chapters(study, chapters, unasked=True, holding=lambda: _between_turns(study))
            else:
                topic.draft_ahead(study, unasked=True)
        self.problem = "".join(study.notices[:1])


@contextmanager
def _between_turns(study: Study) -> Iterator[None]:
    """With the lesson's latest records, so that no point is replaced that the learner has begun meanwhile."""
    with turn_in(study.env.folder):
        study.reload()
        yield
