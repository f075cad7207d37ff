"""Runs the guard on a model's words as they stream, so that a sentence is shown only once it has passed."""

from contextlib import suppress

from yat.errors import YatError
from yat.extract.document import Page
from yat.records.kinds import GuardBlocked
from yat.rules.forms.catalogue import form_of
from yat.rules.guard.context import GuardContext
from yat.rules.guard.model_steps import before_any_data, is_written_call
from yat.rules.guard.violations import Violation, releasable, violations
from yat.rules.project.meetings import ruled_out
from yat.rules.project.solving import results_ahead
from yat.study.guard.meaning_check import check_meaning, open_keys
from yat.study.read_along.steps import ReadAlong
from yat.tutor.turn.context import TurnContext
from yat.tutor.views import questions

_LATEST = 6  # of the latest replies and messages


def guard_context_of(turn: TurnContext) -> GuardContext:
    lesson, asked, lessons = turn.lesson, turn.lesson.asked, turn.lesson.progress.lessons
    sealed, solving = lesson.sealed_question, lesson.progress.solving if lesson.focus else None
    in_hand = lesson.page_in_hand()
    found = turn.sources

    def page(where: str) -> Page | None:
        with suppress(YatError):
            return lesson.library.locate(where)[1].reliable_part()
        return None

    def labelled(label: str) -> str | None:
        with suppress(YatError):
            return lesson.course.location_of(f"p{label}", next(iter(found), in_hand))
        return None

    history = [("tutor", text) for text in lessons.model_replies[-_LATEST:] if not sealed]
    parked = lesson.parked.question if lesson.parked else None
    history += [("tutor", parked.prompt)] if parked else []
    if asked:
        history += [("tutor", asked.question.prompt), *(("learner", words.text) for words in asked.said)]
    if solving:
        history += [("tutor", solving.problem), *(("tutor", step.task) for step in solving.steps)]
    if turn.dialogue and not sealed:  # their own work may be quoted back to them
        own = (*lessons.learner_messages[-_LATEST:], *turn.dialogue.learners_work)
        history += [("learner", text) for text in own]
    stretch = ReadAlong(lesson).stretch() if lesson.is_reading else None
    return GuardContext(
        stretch=stretch.texts if stretch else (),
        keys=[
            *(sealed.question.keys if sealed else ()),
            *(parked.keys if parked and not parked.options else ()),
            *results_ahead(solving, lessons.learner_messages),
        ],
        options=sealed.question.options if sealed else (),
        vocabulary=lesson.course.vocabulary,
        solution=sealed.question.why if sealed else "",
        history=history if asked else [*history, ("learner", turn.message)],
        targets=form_of(sealed.question).targets() if sealed else (),
        project=lesson.env.spec.mode == "project",
        ruled_out=ruled_out(lesson.briefing.agreements),
        page=page,
        near=[*filter(None, [in_hand]), *found, *{p.spot.location for p in (stretch.paragraphs if stretch else ())}],
        labelled=labelled,
    )


def faults_in(turn: TurnContext, text: str) -> list[Violation]:
    """The guard's findings on a model's words that reach the learner in some other way than its reply."""
    return violations(f"{turn.shown}\n\n{text}".lstrip(), guard_context_of(turn))


def all_faults_in(turn: TurnContext, *texts: str) -> list[Violation]:
    """The rules' findings on each text, or else those of the meaning check on them together."""
    return [one for text in texts for one in faults_in(turn, text)] or _faults_of_meaning(turn, "\n\n".join(texts))


def _faults_of_meaning(turn: TurnContext, text: str) -> list[Violation]:
    """What a second model finds in words that have passed the rules. Raises ModelError if it cannot be asked."""
    if not (turn.dialogue and text.strip() and needs_meaning_check(turn)):
        return []
    earlier, whole = turn.dialogue.replies_on(turn.lesson.asked), f"{turn.shown}\n\n{text}".strip()
    finding = check_meaning(turn.lesson, whole, turn.message, earlier)
    if finding == "gives":
        return [Violation("reveals-answer", "It gives the answer away in other words, or leaves no step to take.")]
    turn.finding = "helps" if turn.finding == "helps" else finding
    return []


def needs_meaning_check(turn: TurnContext) -> bool:
    dialogue = turn.dialogue
    return bool(
        dialogue and dialogue.client.checks_replies and not dialogue.is_in_claude_code and open_keys(turn.lesson)
    )


def need_clean(turn: TurnContext, *texts: str) -> None:
    """Raises if the guard finds fault with a text. It is for a tool, whose error goes to the model alone."""
    if found := all_faults_in(turn, *texts):
        record_block(turn, found, "\n\n".join(texts), attempt=1)
        raise YatError(" ".join(f"{violation.rule}: {violation.detail}" for violation in found))


def record_block(turn: TurnContext, found: list[Violation], text: str, attempt: int, *, shown: bool = False) -> None:
    rules = tuple(dict.fromkeys(violation.rule for violation in found))
    turn.lesson.record(GuardBlocked(rules=rules, text=text, attempt=attempt, shown=shown), turn.cites)


def show_reply(turn: TurnContext, text: str, step: str = "reply", **metadata: object) -> None:
    turn.shown += text
    questions.note_models_help(turn, turn.shown)
    turn.events.emit("content", text, style="markdown", step=step, **metadata)


class GuardedStream:
    """One call's text. After a fault the rest is swallowed, so that the call still ends as a whole message.

    While a key is open, nothing is shown until the whole has passed the meaning check too.
    """

    def __init__(self, turn: TurnContext) -> None:
        self._turn, self.guard_context = turn, guard_context_of(turn)
        self._earlier = turn.shown  # a key can be split between two calls
        self._waits = needs_meaning_check(turn)
        self.text = ""
        self.shown = 0
        self.violations: list[Violation] = []
        self.is_written_call = False

    def feed(self, text: str) -> None:
        self.text += text
        if not self._waits:
            self._release(min(releasable(self.text), before_any_data(self.text)))

    def finish(self) -> None:
        self._release(len(self.text))
        self.end_paragraph()

    def replay(self, text: str) -> None:
        """Shows a recorded reply unchecked: it is history, whether or not it would pass today."""
        self.text, self.shown = text, len(text)
        show_reply(self._turn, text + "\n\n")

    def end_paragraph(self) -> None:
        if self.shown:
            show_reply(self._turn, "\n\n")

    def _release(self, end: int) -> None:
        if end <= self.shown or self.violations or self.is_written_call:
            return
        self.is_written_call = is_written_call(self.text[:end], self._turn.tools)
        if not self.is_written_call:
            self.violations = violations(f"{self._earlier}{self.text[:end]}".lstrip(), self.guard_context)
            self.violations = self.violations or (_faults_of_meaning(self._turn, self.text) if self._waits else [])
            if not self.violations:
                show_reply(self._turn, self.text[self.shown : end])
                self.shown = end
