"""Replies of a drafting model, and a lesson that drafts in the background."""

import json
import threading

from tests.support.model_server import says
from yat.home.settings import load_settings
from yat.study.drafting.background import THREAD_NAME
from yat.tutor.lesson.opening import open_lesson


def drafts(*points):
    return says(json.dumps({"points": points}))


def fact(title, ask, answer, **fields):
    return {"title": title, "kind": "fact", "questions": [{"ask": ask, "answers": [answer]}], **fields}


def script_drafts_only(server):
    """The tutor's own turns then take no step of the script, and are left out of `requests`."""
    answer = server.answer
    server.answer = lambda request: says("Well reasoned.") if "tools" in request else answer(request)
    return server


def finish_drafting():
    for thread in threading.enumerate():
        if thread.name == THREAD_NAME:
            thread.join()


class Window:
    """A real lesson, with the setting that a learner has by default."""

    def __init__(self, learner, env="bees"):
        self._events = []
        settings = load_settings(learner.home, drafting="auto")
        self.tutor = open_lesson(learner.home, settings, "", env, self._events.append)
        self.opener = self._shown()

    def send(self, message):
        self.tutor.send(message)
        return self._shown()

    def answer(self, text):
        """And goes on to the next question."""
        return self.send(text) + self.send("")

    def _shown(self):
        assert self._events[-1].type == "done"
        text = "".join(event.content for event in self._events)
        self._events.clear()
        return text


class SlowModel:
    """Has the server hold each drafting request until `release`."""

    def __init__(self, server):
        self.is_asked, self._released, answer = threading.Event(), threading.Event(), server.answer

        def held(request):
            if "tools" not in request:
                self.is_asked.set()
                self._released.wait(60)
            return answer(request)

        server.answer = held

    def release(self):
        self._released.set()
        finish_drafting()
