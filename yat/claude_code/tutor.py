"""Runs one step of a lesson inside Claude Code, where the model speaks only after this process has ended."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from yat.claude_code.command_names import on_screen
from yat.claude_code.model_client import MODEL, JudgementWanted, PromptCollector
from yat.claude_code.saved_lesson import SavedLesson
from yat.errors import YatError
from yat.home.env.env_file import Env
from yat.home.harness.prompts import harness_text
from yat.records.kinds import MARKED_AT_THE_END, LearnerSaid, TutorSaid
from yat.rules.guard.key_masking import GAP, masked
from yat.rules.guard.violations import Violation
from yat.study.learner import Learner
from yat.study.lesson import Lesson
from yat.study.project.plan import Project
from yat.study.quality.exchanges import talk_in
from yat.tutor.capabilities import project
from yat.tutor.capabilities.catalogue import CHAT, PROJECT, in_charge
from yat.tutor.lesson import feedback, next_step
from yat.tutor.turn import prompt
from yat.tutor.turn.context import Route, TurnContext
from yat.tutor.turn.events import Event
from yat.tutor.turn.guarded_stream import faults_in, record_block
from yat.tutor.turn.orchestrator import Orchestrator
from yat.tutor.turn.routing import is_command, is_to_question
from yat.tutor.views import questions

_SEALED = re.compile(r"<(key|evidence)>.*?</\1>", re.DOTALL)
_UNSEEN_CHARS = 4000  # so that a note stays under Claude Code's limit


class StepOutput(NamedTuple):
    screen: str  # the engine's words, for the learner
    note: str  # for the model; with none, the engine has answered alone
    after: str  # more of the engine's, to follow the model's reply


class HostedTutor(Orchestrator):
    def __init__(self, learner: Learner, saved: SavedLesson) -> None:
        self.saved, self._collector = saved, PromptCollector(self._keep_note)
        self._said: list[Event] = []
        self._note, self._before_note = "", 0
        super().__init__(learner, learner.choose(saved.env), self._collector, self._said.append)
        self.events.lesson, self.events.turn = saved.lesson, saved.turn

    @property
    def hosted(self) -> Lesson:
        assert self.lesson
        return self.lesson

    def attach(self, env: Env) -> Lesson:
        lesson = super().attach(env)
        assert self._dialogue
        self._dialogue.is_in_claude_code = True
        return lesson

    def resume(self) -> None:
        assert self._env
        lesson = self.attach(self._env)
        assert self._dialogue
        saved, progress = self.saved, lesson.progress
        saved.give_to(lesson)
        self._dialogue.screen.add(saved.unseen)
        offer = progress.project.offer if saved.awaits_yes else None
        if offer and (planned := Project(lesson).current) and planned.id == offer.subtask:
            self.last_turn = self._new_turn(lesson, Route(PROJECT, ""))
            self.last_turn.wait(partial(project.take_confirmation, planned), cites=(offer.record,))

    def briefing(self) -> str:
        saved = self.saved
        here = harness_text("claude-code/lesson.md", ontology=saved.ontology, stats=saved.stats)
        assert self._dialogue
        return f"{prompt.system_prompt(self.hosted, self._dialogue)}\n\n{here}"

    def take(self, message: str, *, is_for_yat: bool = False) -> None:
        """The learner's words, as the hook was given them. `is_for_yat`: they began with `yat`, as no answer does."""
        self.hosted.slash_is_command = is_for_yat
        lesson, shown = self.hosted, self.saved.question
        is_stale = (lesson.asked.record if lesson.asked else None) != shown and is_to_question(lesson, message)
        is_stale = is_stale and not (shown and lesson.keep_open(shown))
        asked = lesson.asked
        is_answer, self.saved.awaits_judgement = not is_command(lesson, message), False
        # The model can judge one fresh answer. For all else that needs a call, the engine does as it does with none.
        lesson.client = self._collector if asked and asked.purpose not in MARKED_AT_THE_END and is_answer else None
        if is_stale:
            self._run(self._new_turn(lesson, Route(CHAT, message)), _catch_up_with_others)
        else:
            self.send(message)
        assert self.last_turn
        self.saved.said = self.last_turn.said.id if self.last_turn.said else None

    def judge(self, quotes: Sequence[str] | None) -> None:
        """Takes the model's quotes on the answer that the hook recorded. With none, the learner is asked to judge."""
        lesson, asked, saved = self.hosted, self.hosted.asked, self.saved
        if not (saved.awaits_judgement and asked and asked.said and asked.said[-1].record == saved.said):
            saved.awaits_judgement = False
            if quotes is None:
                return
            raise YatError("No answer of the learner's is waiting to be judged.")
        self._collector.quotes, lesson.client = quotes, None if quotes is None else self._collector
        turn = self._new_turn(lesson, Route(in_charge(lesson), asked.said[-1].text))
        turn.said = next(record for record in talk_in(lesson) if record.id == saved.said)
        self._run(turn, lambda turn: feedback.take_answer(turn, asked))
        if errors := [event.content for event in self._said if event.type == "error"]:
            raise YatError(errors[0])
        saved.awaits_judgement = False

    def faults_before_display(self, text: str, earlier: str) -> list[Violation]:
        """What the guard finds in a message that would follow `earlier` on the screen. It records nothing."""
        turn = self._turn_of_reply()
        turn.shown = earlier
        return faults_in(turn, text)

    def record_held_back(self, text: str, found: list[Violation], attempt: int) -> None:
        """Records a reply that the learner never saw, and which is therefore no help."""
        record_block(self._turn_of_reply(), found, text, attempt)

    def record_reply(
        self, text: str, model: str = MODEL, *, complete: bool = True, attempt: int = 1
    ) -> list[Violation]:
        """Records a reply that the learner has seen, and returns what the guard finds in it."""
        lesson, turn = self.hosted, self._turn_of_reply()
        found = faults_in(turn, text)
        lesson.record(TutorSaid(text=text, model=model, complete=complete), turn.cites)
        if found:
            record_block(turn, found, text, attempt, shown=True)
        turn.is_on_other_topic = not found  # on any other, the note that asked for this reply was counted as help
        if questions.note_models_help(turn, text):
            self.events.say("note", questions.AFTER_TUTORS_HELP)
        questions.note_shown(turn, [text], "model")
        return found

    def _turn_of_reply(self) -> TurnContext:
        turn = self._new_turn(self.hosted, Route(CHAT, "".join(self.hosted.progress.lessons.learner_messages[-1:])))
        turn.rests_on += filter(None, [self.saved.said])
        return turn

    def step(self) -> StepOutput:
        """What has been said since the last call. It brings `saved` up to date."""
        split = self._before_note if self._note else len(self._said)
        step = StepOutput(on_screen(self._said[:split]), self._note, on_screen(self._said[split:]))
        self._said.clear()
        self._note = ""
        if self.hosted.is_reading:  # the stretch is still on the screen
            self.hosted.note_help("passage")
        self._update_saved()
        return step

    def _update_saved(self) -> None:
        assert self._dialogue
        lesson, saved = self.hosted, self.saved
        saved.turn = self.events.turn
        saved.take_from(lesson)
        saved.awaits_yes = bool(self.last_turn and self.last_turn.waiting)
        saved.unseen = self._dialogue.screen.unseen(_UNSEEN_CHARS)

    def _keep_note(self, note: str) -> None:
        lesson = self.hosted
        if lesson.sealed_question:  # Claude Code can show a reply past the guard, so the model does without the key
            note, count = _SEALED.subn(rf"<\1>{GAP}</\1>", note)
            note = note if count == 2 else masked(note, lesson.sealed())
        if not (self.last_turn and self.last_turn.is_on_other_topic):
            lesson.note_help("model")  # now, since no hook is told of a reply that the learner cuts short
        self._note, self._before_note = note, len(self._said)

    def _new_turn(self, lesson: Lesson, routed: Route) -> TurnContext:
        if routed.capability.needs_model:  # these mount tools of their own
            routed = routed._replace(capability=replace(routed.capability, run=_refuse))
        return super()._new_turn(lesson, routed)

    def _run(self, turn: TurnContext, owner: Callable[[TurnContext], object]) -> None:
        def until_judgement(turn: TurnContext) -> None:
            try:
                owner(turn)
            except JudgementWanted as wanted:
                task = {name: value for name, value in wanted.task.items() if name != "answer"}
                self._before_note, self.saved.awaits_judgement = len(self._said), True
                self._note = harness_text(
                    "claude-code/judge.md",
                    instructions=wanted.instructions,
                    task=prompt.quoted(json.dumps(task, ensure_ascii=False)),
                    ontology=self.saved.ontology,
                )

        super()._run(turn, until_judgement)
        self.saved.question = turn.lesson.asked.record if turn.lesson.asked else None


def _refuse(turn: TurnContext) -> None:
    raise YatError("That works only in yat's own chat, with a model: run `yat chat` in a shell.")


def _catch_up_with_others(turn: TurnContext) -> None:
    turn.said = turn.lesson.record(LearnerSaid(text=turn.message))
    asked = turn.lesson.asked
    way_on = "This question is open now." if asked else "/next goes on."
    turn.events.say("note", f"Another lesson has moved on since, so that was not graded. {way_on}")
    if asked:
        next_step.present(turn, asked)
