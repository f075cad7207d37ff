"""The model's part of a turn: call it, check the step, run its tools, and call again until it has replied."""

from yat.model.request import Incomplete, Json, ModelError, Request, tokens_in
from yat.rules.guard.model_steps import FAULTS, StepFault, labels_of
from yat.tutor.tools.toolbox import BadCall, Toolbox, failure, result_block, unwrapped
from yat.tutor.turn import prompt
from yat.tutor.turn.context import ModelStep, Pause, ToolResult, TurnContext
from yat.tutor.turn.dialogue import Dialogue
from yat.tutor.turn.guarded_stream import GuardedStream, record_block

MAX_CALLS = 12  # the last one may use no tool, so it has to be the reply
MAX_REPAIRS = 2  # of replies that the guard blocked
MAX_MALFORMED = 3  # steps in a row, after which more tries would only cost money
MAX_TOOLS_AT_ONCE = 4


class ModelLoop:
    """Answers one message. The dialogue grows only by whole exchanges, so a failure leaves it valid."""

    def __init__(self, turn: TurnContext, dialogue: Dialogue) -> None:
        self._turn, self._dialogue, self._toolbox = turn, dialogue, Toolbox(turn)
        self._exchange: list[Json] = []
        self._next: list[Json] = []  # the message that the model gets next
        self._notes: list[Json] = []  # the engine's, which follow the tools' results in it
        self._uses: list[Json] = []  # that wait to be run
        self._calls = self._blocked = self._malformed = 0
        self._is_over = False
        self._has_read = False  # in this step, so the model has a result to act on
        self.pause: Pause | None = None
        self.was_held_back = False  # the guard let no reply through
        turn.tools = list(self._toolbox.tools)
        dialogue.mount(self._toolbox.definitions())

    def take_message(self, content: list[Json]) -> None:
        self._next = list(content)

    def run(self) -> None:
        """Until the model has replied, or a tool waits for the learner. Called again, it takes their reply."""
        if pause := self.pause:
            self.pause = None
            self._take(pause.resume(self._turn))
        while not self.pause:
            if self._uses:
                self._take(self._run_tool(self._uses[0]))
            elif self._is_over or not (self._next or self._notes):
                self.finish()
                return
            else:
                self._step()

    def finish(self) -> None:
        self._decline(self._uses)
        self._exchange += [{"role": "user", "content": self._next}] * bool(self._next)
        self._dialogue.exchanges.append(self._exchange)
        self._dialogue.screen.settle()
        self._dialogue.unanswered = None

    def _step(self) -> None:
        self._calls += 1
        is_last = self._calls == MAX_CALLS or self._malformed >= MAX_MALFORMED
        is_last = is_last or tokens_in([self._exchange, self._next]) > self._dialogue.turn_room
        content = [*self._next, *self._notes, *([prompt.last_call()] if is_last else [])]
        self._exchange.append({"role": "user", "content": content})
        self._next, self._notes = [], []
        guarded = GuardedStream(self._turn)
        blocks, fault = self._call(guarded, tools_allowed=not is_last)
        uses = [block for block in blocks if block["type"] == "tool_use"]
        calls = list(map(unwrapped, uses))
        self._turn.steps.append(ModelStep(labels_of(blocks, calls), guarded.text, calls, guarded.guard_context))
        self._exchange += [{"role": "assistant", "content": blocks}] * bool(blocks)
        if guarded.violations:
            self._decline(uses)
            self._block(guarded, is_last=is_last)
        elif fault == "empty" and self._turn.has_acted:
            self._is_over = True
        elif is_last and (fault or (uses and not guarded.shown)):
            last = FAULTS[fault] if fault else "The model was still calling tools."
            raise ModelError(f"After {self._calls} calls the model gave no reply. {last}")
        elif fault:
            self._decline(uses)
            self._notes.append(self._repair(fault, guarded.text[: guarded.shown]))
        else:
            self._has_read = any(map(self._toolbox.reads, uses))
            self._uses, self._is_over = sorted(uses, key=self._toolbox.moves_on), is_last

    def _call(self, guarded: GuardedStream, *, tools_allowed: bool) -> tuple[list[Json], StepFault | None]:
        dialogue, turn = self._dialogue, self._turn
        if turn.recorded_reply is not None:
            guarded.replay(turn.recorded_reply)
            return [{"type": "text", "text": turn.recorded_reply}], None
        messages = dialogue.messages + self._exchange
        request = Request("chat", dialogue.prompt_version, dialogue.system, messages, dialogue.tools, tools_allowed)
        turn.events.emit("thinking", step="think")
        try:
            blocks = dialogue.client.stream(request, guarded.feed, turn.lesson.trace)
        except Incomplete as incomplete:
            guarded.end_paragraph()
            shown = guarded.text[: guarded.shown].strip()
            return [{"type": "text", "text": shown}] * bool(shown), incomplete.fault
        guarded.finish()
        return blocks, "call-as-text" if guarded.is_written_call else None

    def _block(self, guarded: GuardedStream, *, is_last: bool) -> None:
        self._blocked += 1
        record_block(self._turn, guarded.violations, guarded.text[guarded.shown :], self._blocked)
        self._is_over = self.was_held_back = is_last or self._blocked > MAX_REPAIRS
        self._notes.append(prompt.repair_message(guarded.violations, guarded.text[: guarded.shown]))

    def _repair(self, fault: StepFault, shown: str = "") -> Json:
        self._malformed += 1
        self._turn.events.emit("warning", f"{FAULTS[fault]} It was asked to try again.", fault=fault)
        return prompt.protocol_repair(fault, shown)

    def _run_tool(self, use: Json) -> ToolResult:
        if self._is_over or len(self._next) >= MAX_TOOLS_AT_ONCE:
            return failure("not run: the turn had ended" if self._is_over else "not run: too many calls at once")
        later = self._uses[1 : MAX_TOOLS_AT_ONCE - len(self._next)]
        self._turn.has_more_to_do = self._has_read or any(map(self._toolbox.moves_on, later))
        try:
            result = self._toolbox.call(use)
        except BadCall as bad:
            if not self._notes:  # one warning and one repair for a step
                self._notes.append(self._repair(bad.fault))
            return failure(bad.fault, **bad.details)
        finally:
            self._turn.has_more_to_do = False
        self._malformed = 0
        return result

    def _take(self, result: ToolResult) -> None:
        if result.pause and self._turn.can_pause:
            self.pause = result.pause
        else:
            self._next.append(result_block(self._uses.pop(0), result, self._dialogue.new_pictures(result.pictures)))
            self._is_over |= result.ends_turn

    def _decline(self, uses: list[Json]) -> None:
        """The API wants a result for every call."""
        self._next += (result_block(use, failure("not run")) for use in uses)
