"""Gives each turn to exactly one capability, and sees that it is recorded and that it ends."""

from collections.abc import Callable

from yat.errors import YatError, describe, wants_traceback
from yat.home.envs import Env
from yat.home.harness import prompt_version
from yat.model.client import ModelClient
from yat.reading.document import clean
from yat.records.journal import new_id
from yat.records.kinds import LearnerSaid, TutorSaid
from yat.study.desk import Desk
from yat.study.digest import CLOSING_PATIENCE, digest
from yat.study.lesson import Lesson
from yat.tutor import chat, commands, opener, wrap_up
from yat.tutor.context import Capability, Dialogue, TurnContext
from yat.tutor.events import EventStream, Sink
from yat.tutor.prompt import system_prompt

MAX_MESSAGE_CHARS = 20_000
_READ_LATER = "The lesson is saved, and the nightly flow reads it for memory."
CAPABILITIES: dict[str, Capability] = {"opener": opener.run, "chat": chat.run, "command": commands.run}


class Orchestrator:
    """One lesson from opener to close, for any front."""

    def __init__(self, desk: Desk, env: Env | None, client: ModelClient | None, sink: Sink) -> None:
        self.desk = desk
        self.events = EventStream(new_id(), sink)
        self.lesson: Lesson | None = None  # None on a rest day, until the learner picks an env
        self.ended = False
        self._env, self._client = env, client
        self._dialogue: Dialogue | None = None

    def open(self, command: str = "") -> None:
        """A `command` takes the place of the first question."""
        if self._env:
            self._begin(self._env, command)
        else:
            opener.offer_rest(self.desk, self.events)
            self.events.end_turn(status="completed")

    def send(self, message: str) -> None:
        message = message.strip()
        if self.lesson:
            self._turn(self.lesson, "command" if commands.is_command(message, self.lesson) else "chat", message)
        elif env := opener.picked_env(self.desk, message):
            self._begin(env)
        else:
            self.ended = message.lower() in ("/quit", "/exit", "/q")
            if not self.ended:
                opener.offer_rest(self.desk, self.events)
            self.events.end_turn(status="completed")

    def keep_draft(self, text: str) -> None:
        if self.lesson and text.strip():
            self.lesson.record(LearnerSaid(text=text, sent=False))

    def close(self) -> str:
        """Returns a parting line."""
        if not self.lesson:
            return ""
        self.lesson.close()
        return wrap_up.parting(self.lesson)

    def remember_lesson(self, on_call: Callable[[], object]) -> str:
        """After the close, and at best effort. Returns a warning, if there is one."""
        lesson = self.lesson
        unread = lesson.progress.unread.get(lesson.id) if lesson and lesson.client else None
        if not lesson or not unread:
            return ""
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
        lesson = Lesson(self.desk, env, self.events.lesson, self._client)
        if self._client:
            self._dialogue = Dialogue(self._client, system_prompt(lesson), prompt_version())
        last = lesson.progress.last_question()
        self.lesson, lesson.unit = lesson, last.unit if last else ""
        return lesson

    def _begin(self, env: Env, command: str = "") -> None:
        self._turn(self.attach(env), "opener", command or None)
        if self._client:
            self._client.warm_up()

    def _turn(self, lesson: Lesson, capability: str, message: str | None) -> None:
        if lesson.client and (reason := lesson.client.stop_reason()):
            lesson.client = self._dialogue = None
            self.events.emit("warning", f"{reason} This lesson goes on with no model.")
        turn = TurnContext(lesson, self.events, self._dialogue, clean(message or ""))

        def run() -> None:
            if message is not None and capability != "opener":
                is_to_question = capability == "chat" and lesson.closing is None
                turn.said = lesson.hear(message, to_question=is_to_question)  # before anything can go wrong
                if len(message) > MAX_MESSAGE_CHARS:
                    raise YatError(
                        f"That message is saved, but over the limit of {MAX_MESSAGE_CHARS:,} characters. "
                        "Send a part of it, or add it as a source with `yat add`."
                    )
            CAPABILITIES[capability](turn)

        interrupted = self._guarded(run)
        self._guarded(lambda: self._remember(turn))
        self.ended = turn.ends_lesson
        status = "interrupted" if interrupted else "failed" if self.events.has_failed else "completed"
        self.events.end_turn(status=status, capability=capability)

    def _guarded(self, step: Callable[[], None]) -> bool:
        """Whatever goes wrong in a turn ends that turn, and never the lesson. Returns whether it was Ctrl-C."""
        try:
            step()
        except KeyboardInterrupt:
            retry = " /retry sends it again." if self._dialogue and self._dialogue.unanswered else ""
            self.events.emit("warning", f"Stopped. Your message is saved.{retry}")
            return True
        except Exception as error:
            if isinstance(error, BrokenPipeError) or wants_traceback(error):
                raise
            if not self.events.has_failed:
                self.events.emit("error", describe(error))
        return False

    def _remember(self, turn: TurnContext) -> None:
        """Records the engine's words. A source's are cited by the question, and not copied."""
        cites = [turn.said.id] if turn.said else []
        if text := self.events.text("block", "plain", "question", "correct", "miss"):
            turn.lesson.record(TutorSaid(text=text), cites)
        if self._dialogue:
            shown = self.events.text(
                "block", "plain", "source", "passage", "code", "table", "question", "correct", "miss"
            )
            self._dialogue.unseen += filter(None, [shown])
