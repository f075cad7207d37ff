"""`/skill`: lists the skills, or asks the model to follow one. A skill is text, and changes no rule of the turn."""

from yat.home.harness.skills import Manifest, descriptions, load_skill
from yat.study.mastery import grills
from yat.tutor.turn import teaching
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.dialogue import Dialogue
from yat.tutor.views import questions


def command(turn: TurnContext, argument: str) -> None:
    if not argument:
        _list(turn)
        return
    manifest = load_skill(argument.split()[0]).manifest
    if turn.dialogue:
        _follow(turn, turn.dialogue, manifest.name)
    else:
        _name_commands(turn, manifest)


def _list(turn: TurnContext) -> None:
    questions.table(turn.events, [[name, description] for name, description in descriptions().items()])
    if turn.dialogue:
        turn.events.say("note", "/skill NAME has the model follow one. Say what you want after the name.")
    else:
        turn.events.say("note", "Following a skill needs a model. /skill NAME names the commands that work without.")


def _name_commands(turn: TurnContext, manifest: Manifest) -> None:
    lines = [f"Following the {manifest.name} skill needs a model, and none is set up."]
    for where, commands in (("here", manifest.api.chat), ("in a shell", manifest.api.cli)):
        if commands:
            lines.append(f"These work without one, {where}: {', '.join(commands)}.")
    turn.events.say("plain", "\n".join(lines))


def _follow(turn: TurnContext, dialogue: Dialogue, name: str) -> None:
    lesson, asked = turn.lesson, turn.lesson.asked
    grills.need_none_open(lesson)
    if not teaching.talk(turn, "skill", lesson.sealed_question) or turn.waiting:
        return
    if not dialogue.is_in_claude_code and not _has_loaded(dialogue, name):
        turn.events.emit("warning", f"The model replied without reading the {name} skill. Its server may drop tools.")
    # Whoever answers the model's question must not be given a miss on the engine's. Elsewhere, sorting sees to that.
    if dialogue.is_in_claude_code and ((asked and asked.stage != "discussing") or lesson.is_wrapping_up):
        turn.events.say("note", f"A plain reply answers yat's open question. To reply to this, use /skill {name} TEXT.")


def _has_loaded(dialogue: Dialogue, name: str) -> bool:
    blocks = (block for message in dialogue.messages for block in message["content"])
    calls = (block["input"] for block in blocks if block["type"] == "tool_use" and block["name"] == "skill")
    return any(
        isinstance(call, dict) and str(call.get("name")).lower() == name and not call.get("reference") for call in calls
    )
