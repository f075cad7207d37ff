"""Answers each of Claude Code's hooks. hook.sh calls this only in a lesson, or for one of yat's skills."""

import os
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from yat.claude_code import command_names, replies, transcript
from yat.claude_code.model_client import MODEL
from yat.claude_code.opening import learner_in, new_tutor, open_tutor
from yat.claude_code.permissions import Permission, permission_for
from yat.claude_code.plugin_folder import is_stale
from yat.claude_code.saved_lesson import Conversation
from yat.claude_code.tutor import HostedTutor, StepOutput
from yat.errors import YatError
from yat.home.env.env_file import load_env
from yat.home.harness.prompts import harness_files, harness_paths, harness_text, use_harness_of
from yat.home.harness.skills import descriptions, load_skill
from yat.home.paths import Home
from yat.model.request import Json
from yat.text.cleaning import clean
from yat.tutor.turn.routing import is_command

_LAPSES_AFTER = timedelta(hours=4)  # whoever comes back later may well have other work in mind
_OPENS = "session"
_SHADOWING = "memory"  # with no prefix, it hides a command of Claude Code's


class HookInput(BaseModel):
    """A hook's input."""

    hook_event_name: str
    session_id: str
    transcript_path: Path | None = None
    cwd: Path = Path()
    agent_id: str | None = None
    model: object = None
    source: str = ""
    reason: str = ""
    prompt: str = ""
    tool_name: str = ""
    tool_input: Json = {}
    last_assistant_message: str | None = None
    stop_hook_active: bool = False
    message_id: str = ""

    @classmethod
    def parse(cls, text: bytes) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"]), first["msg"]])
            raise YatError(f"That is not the input of a hook of Claude Code ({cause}).") from None


def answer(call: HookInput, home: Home) -> Json:
    """The hook's output. `home` is where a new lesson opens; one that is open keeps its own."""
    conversation = Conversation(call.session_id)
    saved = conversation.load()
    use_harness_of(Home(saved.home) if saved else home)
    if call.hook_event_name == "PreToolUse":
        return _before_tool(call, conversation)
    if call.hook_event_name == "MessageDisplay":
        shown = {"displayContent": replies.to_display(conversation, call.message_id)} if saved else {}
        return {"hookSpecificOutput": {"hookEventName": call.hook_event_name} | shown}
    conversation.held.wait_for_checks(is_reply_complete=call.hook_event_name == "Stop")
    if call.hook_event_name == "UserPromptSubmit":
        return _on_prompt(call, conversation, home)
    if not saved or (call.hook_event_name == "PostToolUse" and not saved.after_script):
        return {}
    with open_tutor(conversation) as tutor:
        handler = _IN_A_LESSON.get(call.hook_event_name)
        return handler(call, conversation, tutor) if tutor and handler else {}


def _plugin() -> Path | None:
    root = os.environ.get("CLAUDE_PLUGIN_ROOT")
    return Path(root) if root else None


def _start_command() -> str:
    return f"/yat:{_OPENS}" if _plugin() else f"/{_OPENS}"


def _output(call: HookInput, screen: str = "", context: str = "") -> Json:
    told = {"hookSpecificOutput": {"hookEventName": call.hook_event_name, "additionalContext": context}}
    return ({"systemMessage": clean(screen)} if screen else {}) | (told if context else {})


def _without_model(screen: str) -> Json:
    """Shows the text and ends the turn. Whatever the model said over a fresh question would count as help."""
    return {"continue": False, "stopReason": f"yat\n\n{clean(screen)}".strip()}


def _on_prompt(call: HookInput, conversation: Conversation, home: Home) -> Json:
    is_typed = command_names.is_typed(call.prompt) and not call.agent_id
    skill = command_names.skill_called(call.prompt, bare_too=not _plugin()) if is_typed else None
    had_lesson = bool(conversation.load())
    with open_tutor(conversation) as tutor:
        if tutor:
            _catch_up(call, conversation, tutor, complete=False)
            reopens = skill and skill[0] == _OPENS and not skill[1].split()[1:]
            if not (reopens or _has_lapsed(conversation, tutor)):
                return _take(call, conversation, tutor, skill, is_typed=is_typed)
            _close(conversation, tutor)
    if skill:
        return _open(call, conversation, home, *skill)
    if not had_lesson:
        return {}
    conversation.drop_briefing()
    over = f"The yat lesson has ended, so this message is not recorded. {_start_command()} opens a new one."
    return _output(call, over, harness_text("claude-code/over.md"))


def _open(call: HookInput, conversation: Conversation, home: Home, skill: str, words: str) -> Json:
    if skill == _SHADOWING and not _plugin():  # a developer who meant Claude Code's own must not be recorded
        return _without_model(
            f"In this checkout /{skill} is the tutor's skill, and needs a lesson. /{_OPENS} opens one."
        )
    is_plain = skill == _OPENS and not words.split()[1:]
    try:
        tutor = new_tutor(learner_in(home), words if is_plain and words else None, _start_command())
    except YatError as error:
        return _without_model(str(error)) if is_plain else _output(call, f"No lesson was opened. {error}")
    conversation.sweep_others()
    tutor.open("" if is_plain else "/today")  # a question would only lose its credit to the talk that follows
    tutor.saved.read_to = transcript.end_of(call.transcript_path)
    conversation.owe_briefing(tutor.briefing())
    notes = ["All that you type here is part of the lesson, and is recorded, until you type `yat quit`."]
    if (plugin := _plugin()) and is_stale(plugin, home):
        notes.append("yat or your harness has changed since the plugin was installed. `yat install` refreshes it.")
    lead = "\n\n".join([*notes, tutor.step().screen])
    if is_plain:
        conversation.save(tutor.saved)
        return _without_model(lead)
    return _take(call, conversation, tutor, (skill, words), is_typed=True, lead=lead)


def _take(
    call: HookInput,
    conversation: Conversation,
    tutor: HostedTutor,
    skill: tuple[str, str] | None,
    *,
    is_typed: bool,
    lead: str = "",
) -> Json:
    saved = tutor.saved
    message = command_names.as_message(call.prompt) if is_typed else None
    if skill and (lead or message is None):
        message = f"/skill {' '.join(skill)}"
    if message is None and is_typed and not is_command(tutor.hosted, call.prompt.strip()):
        message = call.prompt.strip() if ":" not in call.prompt.split()[0] else None  # an answer such as /etc
    if message is None:  # not the learner's words to the tutor, but the model will speak all the same
        tutor.hosted.note_help("model")
        conversation.save(saved)
        return {}
    saved.last_heard, saved.after_script = tutor.learner.clock.now(), ""
    tutor.take(message, is_for_yat=command_names.is_for_yat(call.prompt))
    step = tutor.step()
    screen = "\n\n".join(filter(None, [lead, step.screen, command_names.shell_hint(message)]))
    saved.after_reply = step.after
    if tutor.ended:
        return _without_model(f"{screen}\n\n{_close(conversation, tutor)} Nothing more is recorded.".strip())
    saved.reply_is_due = bool(step.note)
    conversation.save(saved)
    if not step.note:
        if not skill:  # the briefing stays in the conversation with a plain message, though the model is not called
            conversation.drop_briefing()
        return _without_model(screen)
    return _output(call, screen, "\n\n".join(filter(None, [step.note, _integrations(skill[0]) if skill else ""])))


def _has_lapsed(conversation: Conversation, tutor: HostedTutor) -> bool:
    return conversation.was_left() or tutor.learner.clock.now() - tutor.saved.last_heard > _LAPSES_AFTER


def _close(conversation: Conversation, tutor: HostedTutor) -> str:
    conversation.leave()
    return tutor.close()


def _catch_up(
    call: HookInput, conversation: Conversation, tutor: HostedTutor, *, complete: bool = True
) -> replies.Recorded:
    return replies.catch_up(
        conversation,
        tutor,
        call.transcript_path,
        (call.last_assistant_message or "").strip(),
        model=call.model if isinstance(call.model, str) else MODEL,
        complete=complete,
        attempt=1 + call.stop_hook_active,
    )


def _on_stop(call: HookInput, conversation: Conversation, tutor: HostedTutor) -> Json:
    conversation.drop_briefing()
    saved, recorded = tutor.saved, _catch_up(call, conversation, tutor)
    if recorded.was_shown and not saved.reply_is_due:  # as after a `!` command, which no hook is told of
        tutor.hosted.note_help("model")
    if recorded.correction and not call.stop_hook_active:  # once, since Claude Code may show each further try
        conversation.save(saved)
        return {"decision": "block", "reason": recorded.correction}
    saved.reply_is_due = False
    tutor.judge(None)
    screen = "\n\n".join(filter(None, [saved.after_script, tutor.step().screen, saved.after_reply]))
    saved.after_script = saved.after_reply = ""
    conversation.save(saved)
    return _output(call, screen)


def _after_tool(call: HookInput, conversation: Conversation, tutor: HostedTutor) -> Json:
    """Shows the verdict that a script has just recorded."""
    conversation.drop_briefing()
    saved = tutor.saved
    screen, saved.after_script = saved.after_script, ""
    conversation.save(saved)
    return _without_model(screen) if saved.ends_turn else _output(call, screen)


def take_judgement(conversation: Conversation, tutor: HostedTutor, quotes: list[str]) -> StepOutput:
    tutor.judge(quotes)
    saved, step = tutor.saved, tutor.step()
    saved.after_script, saved.ends_turn, saved.after_reply = step.screen, not step.note, step.after
    conversation.save(saved)
    return step


def _on_start(call: HookInput, conversation: Conversation, tutor: HostedTutor) -> Json:
    if _has_lapsed(conversation, tutor):
        _catch_up(call, conversation, tutor, complete=False)
        _close(conversation, tutor)
        return _output(call, f"The yat lesson in this conversation has ended. {_start_command()} opens a new one.")
    if call.source != "compact":
        return _output(call, "A yat lesson is open in this conversation. Type `yat` to go on, or `yat quit` to end it.")
    conversation.owe_briefing(tutor.briefing())  # with the next message; the guardrails cannot wait for it
    return _output(call, context="\n\n".join(map(harness_text, harness_files("guardrails"))))


def _on_end(call: HookInput, conversation: Conversation, tutor: HostedTutor) -> Json:
    _catch_up(call, conversation, tutor, complete=False)
    if call.reason == "other":  # as after each `claude -p`, which --continue takes up again
        conversation.save(tutor.saved)
    else:
        _close(conversation, tutor)
    return {}


def _before_tool(call: HookInput, conversation: Conversation) -> Json:
    saved, context = conversation.load(), ""
    skill = str(call.tool_input.get("skill", "")).removeprefix("yat:")
    ruling: Permission | None
    if call.tool_name == "Skill" and skill in descriptions():
        refusal = harness_text("claude-code/refusals/no-lesson.md", start=_start_command())
        ruling, context = (Permission("allow"), _integrations(skill)) if saved else (Permission("deny", refusal), "")
    elif saved:
        env = load_env(Home(saved.home), saved.env)
        ruling = permission_for(call.tool_name, call.tool_input, call.cwd, env, saved)
    else:
        ruling = None
    if not ruling:
        return {}
    decision = {"permissionDecision": ruling.decision, "permissionDecisionReason": ruling.reason}
    told = {"additionalContext": context} if context else {}
    return {"hookSpecificOutput": {"hookEventName": call.hook_event_name} | decision | told}


def _integrations(skill: str) -> str:
    """What the skill requires of `plugins/` and `tool-guidance/`."""
    known = harness_paths("plugins/*.md") | harness_paths("tool-guidance/*.md")
    parts = [harness_text(part) for part in load_skill(skill).manifest.requires if part in known]
    return harness_text("claude-code/skill.md", parts="\n\n".join(parts)) if parts else ""


_IN_A_LESSON: dict[str, Callable[[HookInput, Conversation, HostedTutor], Json]] = {
    "SessionStart": _on_start,
    "PostToolUse": _after_tool,
    "Stop": _on_stop,
    "SessionEnd": _on_end,
}
