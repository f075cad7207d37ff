"""Stands between a model's stream and the learner: a sentence is shown only once it has passed the guard."""

from contextlib import suppress

from yat.errors import YatError
from yat.reading.document import Page
from yat.rules.guard import Scene, Violation, releasable, violations
from yat.study.read_along import ReadAlong
from yat.tutor.context import TurnContext

_HEARD = 6  # of the model's latest replies


def scene_of(turn: TurnContext) -> Scene:
    lesson, asked = turn.lesson, turn.lesson.asked
    sealed = asked if asked and asked.stage in ("answering", "discussing") else None
    in_hand = lesson.page_in_hand()
    found = [where for event in turn.events.this_turn for where in event.metadata.get("sources", ())]

    def page(where: str) -> Page | None:
        with suppress(YatError):
            return lesson.library.locate(where)[1]
        return None

    def labelled(label: str) -> str | None:
        with suppress(YatError):
            return lesson.course.location_of(f"p{label}", next(iter(found), in_hand))
        return None

    history = [("tutor", text) for text in lesson.progress.heard[-_HEARD:] if not sealed]
    if asked:
        history += [("tutor", asked.question.prompt), *(("learner", words.text) for words in asked.said)]
    stretch = ReadAlong(lesson).stretch() if lesson.progress.reading else None
    return Scene(
        stretch=stretch.texts if stretch else (),
        keys=sealed.question.keys if sealed else (),
        solution=sealed.question.why if sealed else "",
        history=history if asked else [*history, ("learner", turn.message)],
        targets=[idea.says for idea in sealed.question.ideas if idea.says] if sealed else (),
        project=lesson.env.spec.mode == "project",
        page=page,
        near=[*filter(None, [in_hand]), *found, *{p.spot.location for p in (stretch.paragraphs if stretch else ())}],
        labelled=labelled,
    )


class Guarded:
    """One call's text. After a violation the rest is swallowed, so that the call still ends as a whole message."""

    def __init__(self, turn: TurnContext) -> None:
        self._turn, self._scene = turn, scene_of(turn)
        self._earlier = turn.events.text("markdown")  # a key can be split between two calls
        self.text = ""
        self.shown = 0
        self.violations: list[Violation] = []

    def feed(self, text: str) -> None:
        self.text += text
        self._release(releasable(self.text))

    def finish(self) -> None:
        self._release(len(self.text))
        if self.shown:
            self._turn.events.emit("content", "\n\n", style="markdown")

    def _release(self, end: int) -> None:
        if end > self.shown and not self.violations:
            self.violations = violations(f"{self._earlier}\n\n{self.text[:end]}".lstrip(), self._scene)
            if not self.violations:
                self._turn.lesson.note_help("model")
                self._turn.events.emit("content", self.text[self.shown : end], style="markdown")
                self.shown = end
