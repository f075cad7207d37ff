"""Runs a lesson turn by turn: records each message, gives it to one capability, and sees that the turn ends.

The opener needs no capability, command or tool, which are a fifth of a lesson's modules. They load with `routing`, at
the first message.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from yat.errors import YatError, describe, wants_traceback
from yat.home.env.env_file import Env
from yat.home.harness.prompts import prompt_version
from yat.home.home_lock import turn_in
from yat.model.client import ModelClient
from yat.records.journal import new_id
from yat.records.kinds import LearnerSaid, TutorSaid
from yat.records.redaction import without_api_keys
from yat.sources.env_library import NO_WAREHOUSE
from yat.study.learner import Learner
from yat.study.lesson import Lesson
from yat.study.quality.traces import Tracer
from yat.text.cleaning import clean
from yat.text.tokens import shorten
from yat.tutor.lesson import opener
from yat.tutor.lesson.drafting import DraftingBehind
from yat.tutor.turn.context import Capability, Handler, Route, TurnContext
from yat.tutor.turn.dialogue import Dialogue
from yat.tutor.turn.events import Event, EventStream, Sink, Style
from yat.tutor.views.scores import parting
from yat.warehouse.checksum import DamagedError, discarded

MAX_MESSAGE_CHARS = 20_000
_READ_LATER = "The lesson is saved, and the nightly run reads it for memory."
_ON_QUESTIONS = ("chat", "mastery", "read", "grill")  # a message that these take cites the open question
_ENGINES_STYLES: tuple[Style, ...] = ("block", "plain", "question", "correct", "miss")
_OPENER = Capability("opener", "", opener.run)


class Orchestrator:
    """One lesson from opener to close, for any front. One that takes a single turn sets `can_pause` false."""

    def __init__(
        self,
        learner: Learner,
        env: Env | None,
        client: ModelClient | None,
        sink: Sink | None,
        *,
        can_pause: bool = True,
    ) -> None:
        self.learner = learner
        self.events = EventStream(new_id(), sink)
        self.lesson: Lesson | None = None  # None on a rest day, until the learner picks an env
        self.last_turn: TurnContext | None = None
        self.ended = False
        self.drafting: DraftingBehind | None = None  # only a lesson that goes on for many turns has it
        self._env, self._client, self._can_pause = env, client, can_pause
        self._dialogue: Dialogue | None = None
        self._tracer = Tracer(learner.home)
        self._plugin_problems: set[str] = set()
        self.events.subscribe(lambda event: self._dialogue.watch(event) if self._dialogue else None)
        if client:
            client.on_request = self._tracer.note

    def open(self, command: str = "") -> None:
        """Runs the opener. A `command` takes the place of the first question."""
        if self._env:
            self._begin(self._env, command)
        else:
            opener.offer_rest(self.learner, self.events)
            self.events.end_turn()

    def send(
        self,
        message: str,
        capability: str | None = None,
        *,
        recorded_reply: str | None = None,
        photo: bytes | None = None,
    ) -> None:
        """Takes one turn. A `recorded_reply` is taken as what the model said, and no call is made."""
        message = (message if photo is None else f"/photo {message}").strip()
        if (struck := without_api_keys(message)) != message:
            self.events.emit("warning", "That message held an API key, which was neither saved nor sent.")
            message = struck
        if self.lesson:
            self.learner.warehouse.stay_open()
            with turn_in(self.lesson.env.folder):
                self._take(self.lesson, message, capability, recorded_reply, photo)
        elif env := opener.picked_env(self.learner, message):
            self._begin(env)
        else:
            self.ended = message.lower() in ("/quit", "/exit", "/q")
            if not self.ended:
                opener.offer_rest(self.learner, self.events)
            self.events.end_turn()

    def keep_draft(self, text: str) -> None:
        if self.lesson and text.strip():
            self.lesson.record(LearnerSaid(text=text, sent=False))

    def close(self) -> str:
        """Records the end of the lesson, and returns a parting line."""
        if not self.lesson:
            return ""
        self.let_go()
        self.lesson.close()
        return parting(self.lesson)

    def let_go(self) -> None:
        """Finishes the work in the background. With no `close`, the next lesson takes up the open question."""
        if self.drafting:
            self.drafting.stop()
        self.learner.warehouse.let_go()

    def remember_lesson(self, on_call: Callable[[], object]) -> str:
        """Has the model read the closed lesson for memory, at best effort. Returns a warning, or ""."""
        lesson = self.lesson
        unread = lesson.progress.memory.unread.get(lesson.id) if lesson and lesson.client else None
        if not lesson or not unread:
            return ""
        from yat.study.memory.lesson_digest import CLOSING_PATIENCE, digest

        try:
            on_call()
            digest(lesson, unread, CLOSING_PATIENCE)
        except KeyboardInterrupt:
            return f"Stopped. {_READ_LATER}"
        except Exception as error:  # the lesson is saved, and nothing here may take it down
            if wants_traceback(error):
                raise
            return f"{describe(error)} {_READ_LATER}"
        return ""

    def attach(self, env: Env) -> Lesson:
        """Takes up the env where it stands, with no opener."""
        lesson = Lesson(self.learner, env, self.events.lesson, self._client)
        if self._client:
            self._dialogue = Dialogue(self._client, prompt_version())
        last = lesson.progress.practice.last_question()
        self.lesson, lesson.unit = lesson, last.unit if last else ""
        return lesson

    def take_up(self, lesson_id: str, turn: int, shown: Iterable[tuple[str | None, Sequence[Event]]]) -> Lesson:
        """Goes on with a lesson that another process began. `shown` is its messages, each with its events."""
        assert self._env
        self.events.lesson, self.events.turn = lesson_id, turn
        lesson = self.attach(self._env)
        if dialogue := self._dialogue:
            for message, events in shown:
                if message is not None:
                    dialogue.screen.add_message(message)
                for event in events:
                    dialogue.screen.watch(event)
                dialogue.screen.add("".join(e.content for e in events if e.metadata.get("style") == "markdown"))
        return lesson

    def _begin(self, env: Env, command: str = "") -> None:
        lesson = self.attach(env)
        with turn_in(env.folder):  # or two windows that open at once would each seal a question
            lesson.catch_up()
            self._run(self._new_turn(lesson, Route(_OPENER, command)), opener.run)
        if self._client:
            self._client.warm_up()

    def _take(
        self, lesson: Lesson, message: str, wanted: str | None, recorded_reply: str | None, photo: bytes | None
    ) -> None:
        routed, turn = self._route(lesson, clean(message), wanted), self.last_turn
        lesson = self.lesson or lesson  # catching up may have found the warehouse damaged
        waiting = turn.waiting if turn else None
        owner: Handler
        cites: tuple[str, ...]
        if turn and waiting and routed.is_aside:
            turn.message, owner, cites = routed.message, partial(_keep_waiting, routed.capability.run), ()
        elif turn and waiting and not (routed.is_command or routed.is_named):
            turn.message, turn.waiting = routed.message, None
            owner, cites = waiting.then, waiting.cites
        else:
            if waiting:
                waiting.otherwise()
                self.events.next_turn()
                self.events.say("note", "That question is dropped, with no reply.")
            turn = self._new_turn(lesson, routed)
            is_reply = routed.capability.name in _ON_QUESTIONS and not routed.is_command and not lesson.closing
            owner, cites = _run_capability, (lesson.asked.record,) if lesson.asked and is_reply else ()
        turn.recorded_reply, turn.attachment = recorded_reply, photo
        if self._dialogue and not turn.steps:  # a reply to the model's own pause reaches it as a tool's result
            self._dialogue.screen.add_message(shorten(clean(message), MAX_MESSAGE_CHARS))

        def record_and_run(turn: TurnContext) -> None:
            try:
                turn.said = lesson.record(LearnerSaid(text=message), cites)  # before anything can go wrong
            except OSError as error:
                raise YatError(f"{describe(error)} That message was not saved: send it again afterwards.") from error
            if len(message) > MAX_MESSAGE_CHARS:
                raise YatError(
                    f"That message is saved, but over the limit of {MAX_MESSAGE_CHARS:,} characters. "
                    "Send a part of it, or add it as a source with `yat add`."
                )
            owner(turn)

        self._run(turn, record_and_run)

    def _route(self, lesson: Lesson, message: str, wanted: str | None) -> Route:
        from yat.tutor.turn.routing import is_to_question, rerouted, route

        moved_on: list[bool] = []
        on_screen = lesson.asked
        self._run_safely(lambda: moved_on.append(self._catch_up(lesson, lambda: is_to_question(lesson, message))))
        lesson = self.lesson or lesson
        routed = route(lesson, message, wanted)
        # This window offered to wrap up, and another has asked a question since: the message is no answer to that.
        if lesson.closing == "offered" and lesson.asked and not on_screen and routed.capability.name != "chat":
            lesson.closing = None
            moved_on.append(True)
        is_paused = self.last_turn and self.last_turn.waiting
        return rerouted(routed) if any(moved_on) and not is_paused else routed

    def _catch_up(self, lesson: Lesson, is_to_question: Callable[[], bool]) -> bool:
        """Returns whether the question on this screen is out of date."""
        if lesson.outlive_warehouse():
            self.events.emit("warning", NO_WAREHOUSE)
        shown = lesson.asked
        lesson.catch_up()
        if lesson.focus or lesson.closing:
            return False
        if shown and shown.stage == "answering" and (lesson.asked or is_to_question()):
            return not lesson.keep_open(shown.record)
        return (shown and (shown.record, shown.stage)) != (lesson.asked and (lesson.asked.record, lesson.asked.stage))

    def _new_turn(self, lesson: Lesson, routed: Route) -> TurnContext:
        if lesson.client and (reason := lesson.client.stop_reason()):
            lesson.client = self._dialogue = None
            self.events.emit("warning", f"{reason} This lesson goes on with no model.")
        capability, message, is_named, *_ = routed
        self.events.stage = "".join(capability.stages[:1])
        caller = self.last_turn.last_to_call_model if self.last_turn else None
        turn = TurnContext(lesson, self.events, self._dialogue, capability, message, is_named, self._can_pause, caller)
        if not _is_bare_opener(turn):
            from yat.tutor.turn.routing import actions_in

            turn.actions = actions_in(lesson)
        return turn

    def _run(self, turn: TurnContext, owner: Handler) -> None:
        self.last_turn = turn
        dialogue, asked = self._dialogue, turn.lesson.progress.practice.count
        unanswered = dialogue.unanswered if dialogue else None
        interrupted = self._run_safely(lambda: owner(turn))
        if dialogue and dialogue.unanswered is unanswered and asked != turn.lesson.progress.practice.count:
            dialogue.unanswered = None  # it was about an earlier question
        if self.drafting:
            self._run_safely(partial(self.drafting.after_turn, turn))
        self._run_safely(lambda: self._record_turn(turn))
        self.ended = turn.ends_lesson
        if not _is_bare_opener(turn):
            self._warn_of_plugins()
        status = "interrupted" if interrupted else "failed" if self.events.has_failed else "completed"
        if status != "completed" or not turn.can_pause:
            turn.waiting = None
        self.events.end_turn(status, turn.capability.name, turn.published, paused=turn.waiting is not None)

    def _warn_of_plugins(self) -> None:
        from yat.tutor.turn.routing import plugin_problems

        for problem in sorted(plugin_problems() - self._plugin_problems):
            self._plugin_problems.add(problem)
            self.events.emit("warning", problem)

    def _run_safely(self, step: Callable[[], object]) -> bool:
        """Whatever goes wrong in a turn ends that turn, and never the lesson. Returns whether it was Ctrl-C."""
        try:
            step()
        except KeyboardInterrupt:
            retry = " /retry sends it again." if self._dialogue and self._dialogue.unanswered else ""
            self.events.emit("warning", f"Stopped. Your message is saved.{retry}")
            return True
        except DamagedError as damage:
            self.events.emit("warning", f"{discarded(damage.warehouse)} This lesson goes on from your files.")
            return self._run_safely(self._go_on_from_the_records)
        except SystemExit:
            self.events.emit("error", "A plugin tried to exit, which ended this turn.")
        except Exception as error:
            if isinstance(error, BrokenPipeError) or wants_traceback(error):
                raise
            if not self.events.has_failed:
                self.events.emit("error", describe(error))
        return False

    def _go_on_from_the_records(self) -> None:
        from yat.tutor.capabilities import chat

        if self.lesson and (turn := self.last_turn):
            self.let_go()
            self.learner.reload()
            turn.lesson, turn.dialogue, turn.waiting = self.attach(self.lesson.env), self._dialogue, None
            chat.go_on(turn)

    def _record_turn(self, turn: TurnContext) -> None:
        """Records the engine's words. A source's are cited by the question, and not copied."""
        if text := self.events.text(*_ENGINES_STYLES):
            turn.lesson.record(TutorSaid(text=text), turn.cites)
        steps = [list[str](step.labels) for step in turn.steps]
        self._tracer.write(turn.lesson, self.events.turn, turn.capability.name, turn.said, turn.given, steps)


def _is_bare_opener(turn: TurnContext) -> bool:
    return turn.capability is _OPENER and not turn.message


def _keep_waiting(aside: Handler, turn: TurnContext) -> None:
    try:
        aside(turn)
    except YatError as error:
        turn.events.emit("warning", str(error))
    turn.events.say("note", "The question still waits for your reply.")


def _run_capability(turn: TurnContext) -> None:
    if turn.capability.needs_model and not turn.dialogue:
        raise YatError(
            f"/{turn.capability.name} needs a model, and this lesson has none. `yat model setup` sets one up. "
            "/lookup searches your sources without."
        )
    turn.capability.run(turn)
