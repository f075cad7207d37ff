"""Whatever button a lesson offers, in whatever state, pressing it does something, and that is no error."""

import random
import shutil
from collections import Counter

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.faults.scale import SEED, size
from tests.support.books import COLONY, EXPLANATION, FILLER
from tests.support.course_book import FIRST_CHAPTER, TERMS

STUDY = "subjects/bees/study"
_LEAVING = ("Finish the lesson", "End the", "Stop reading along", "Never ask this")


class Walk:
    """Prefers the button that it has pressed least in the state at hand, and now and then types.

    It presses each `wanted` button as soon as it sees it, so that reaching one does not depend on the seed.
    """

    def __init__(self, learner, visitor, seed, wanted):
        self.wanted = wanted
        self.learner, self.visitor, self.rng = learner, visitor, random.Random(seed)
        self.pressed, self.trail, self.faults = Counter(), [], []
        self._copy = shutil.copytree(learner.home.root, learner.folder / "before")

    @property
    def thread(self):
        return self.visitor.site.last_lesson_in("bees")

    def start(self, command):
        """From the home as it was before the first walk."""
        self.visitor.site.close()
        shutil.rmtree(self.learner.home.root)
        shutil.copytree(self._copy, self.learner.home.root)
        first, *others = command.split("\n")
        self.visitor.post(f"{STUDY}/start", command=first)
        self.trail = [f"start {command!r}"]
        self._look()
        for message in others:
            self._send(press=message)

    def _look(self):
        assert self.thread.wait(60)
        self.page = self.visitor.get(STUDY, headers={"X-Part": "yes"})
        pane = self.visitor.get(f"{STUDY}/book")
        self.pane = pane.text()
        found = [*self.page.css("button[name]"), *pane.css("button[form=say]")] * (not self.thread.is_over)
        self.buttons = {_label(button): button.attributes for button in found}

    def _send(self, **fields):
        seen = self.page.css_first("[name=seen]").attributes["value"]
        answer = self.visitor.client.post(f"{STUDY}/say", data={"seen": seen, **fields}, headers={"X-Part": "yes"})
        assert answer.status_code == 200, (self.trail, answer.text)
        self._look()
        return [notice.text() for notice in LexborHTMLParser(answer.text).css("#told [role=alert]")]

    def step(self):
        state = frozenset(label for label in self.buttons if not label.startswith("choice"))
        if self.rng.random() < 0.1:
            self.visitor.site.set_lessons_aside()  # as a restart of the server does
            self._look()
        due = [label for label in self.buttons if label in self.wanted and not self.pressed[label]]
        if not due and self.page.css_first("[data-wants-focus]") and (self.rng.random() < 0.4 or not self.buttons):
            return self._type()
        shuffled = self.rng.sample(due or list(self.buttons), len(due or self.buttons))
        label = min(
            shuffled, key=lambda one: (self.pressed[one] > 0, self.pressed[state, one], one.startswith(_LEAVING))
        )
        self.pressed.update([label, (state, label)])
        return self._press(label)

    def _type(self):
        asked = self.learner.records("question_asked")[-1:]
        keys = [key for one in asked for key in one["data"]["question"].get("keys", ())]
        message = self.rng.choice([*keys[:1] * 3, "fondant", "9 m/s", EXPLANATION])
        self.trail.append(f"type {message}")
        self._send(message=message)

    def _press(self, label):
        button, before, records = self.buttons[label], self._standing(), self._records()
        self.trail.append(label)
        count = self.thread.screen.count
        problems = self._send(**{button["name"]: button["value"] or "", "at": button.get("data-at") or "", "idea": "1"})
        events = self.thread.screen.latest.events * (self.thread.screen.count > count)
        problems += [event.content for event in events if event.type == "error"]
        has_news = any(event.type == "content" and event.content not in before[0] for event in events)
        is_shown_again = label.startswith(("List the commands", "Show the text again", "Put it another way"))
        if not (has_news or is_shown_again or self._records() != records or self._standing()[1:] != before[1:]):
            problems.append(f"nothing came of it but {[event.content for event in events if event.content]}")
        self.faults += [f"{' > '.join(self.trail[-6:])}: {problem}" for problem in problems]

    def _standing(self):
        screen = self.thread.screen
        shown = {event.content for event in screen.latest.events}
        return shown, list(self.buttons), screen.controls.question, self.pane, self.thread.is_over

    def _records(self):
        return [one["id"] for one in self.learner.records() if one["kind"] not in ("learner_said", "tutor_said")]


def _label(button):
    for key in button.css("kbd"):
        key.decompose()
    return (
        f"choice {button.attributes['value']}" if "choice" in (button.attributes.get("class") or "") else button.text()
    )


@pytest.fixture
def story_reader(learner):
    """Their book has nothing to ask about, so each passage is retold."""
    learner.add_notes("# A year\n" + "".join(f"\n## {season}\n\n{FILLER * 4}\n" for season in ("Spring", "Summer")))
    return learner


@pytest.fixture
def tutored(student, model):
    return student


@pytest.mark.parametrize("round_", range(size(1, 4)))
@pytest.mark.parametrize(
    ("book", "earlier", "command", "must_press"),
    [
        ("reader", (), "", {"Cover it and ask me", "Keep it open, as practice", "Hint", "Look at the page"}),
        ("reader", COLONY, "", {"Skip", "Show the answer"}),
        ("reader", COLONY, "/wrap", {"Keep it", "Drop it", "Decide later"}),
        ("reader", (), "/read", {"I have read it", "Skip this passage", "Stop reading along"}),
        ("story_reader", (), "/read\n\n", {"Show the text again"}),
        ("student", TERMS, "\n/skip\n/skip", {"Show the step", "Show all steps", "Go to the question"}),
        ("student", FIRST_CHAPTER, "/quiz", {"Hint", "End the quiz"}),
        ("student", FIRST_CHAPTER, "/test", {"Skip", "End the test"}),
        ("student", (), "/problems 2", {"choice a"}),
        ("student", (), "/mock 5", {"Skip"}),
        ("tutored", TERMS, "", {"Hint", "Put it another way"}),
        ("builder", (), "", {"Hint", "Check my work", "It is done"}),
    ],
    ids=[
        "lesson",
        "reviews",
        "wrap-up",
        "read-along",
        "retelling",
        "example",
        "quiz",
        "test",
        "exercises",
        "mock",
        "model",
        "project",
    ],
)
def test_no_button_is_dead(request, visitor, book, earlier, command, must_press, round_):
    learner = request.getfixturevalue(book)
    learner.chat(*earlier)
    learner.on(2)
    walk = Walk(learner, visitor, f"{SEED} {round_} {command}", must_press)
    for _ in range(5):
        walk.start(command)
        for _ in range(size(14, 40)):
            if not walk.thread.is_over:
                walk.step()
    assert walk.faults == [], "\n".join(walk.faults)
    assert must_press <= walk.pressed.keys()
