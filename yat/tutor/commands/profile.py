"""The /commands on the profile, and the two things that a learner may say about it in plain words."""

from yat.errors import YatError
from yat.study.memory.profile import Profile
from yat.tutor.turn.context import TurnContext
from yat.tutor.views import memory, questions

_LATEST_RECORDS = 5


def profile(turn: TurnContext, argument: str) -> None:
    action, _, rest = argument.partition(" ")
    action, name, lines = action.lower(), rest.strip(), Profile(turn.lesson.learner)
    if not action:
        memory.show_profile(turn.events, lines.lines(), "/profile")
    elif action == "why":
        why(turn, name)
    elif action == "prefer":
        prefer(turn, name)
    elif action in ("accept", "reject", "delete"):
        row = {"accept": lines.accept, "reject": lines.reject, "delete": lines.delete}[action](name)
        turn.events.say("plain", memory.decided(row), private=True)
    else:
        raise YatError("/profile takes why, accept, reject or delete, and then a line's number.")


def why(turn: TurnContext, name: str = "") -> None:
    turn.lesson.need_open_book("looking back")
    rows = Profile(turn.lesson.learner).why(name)
    memory.show_profile_evidence(turn.events, rows, _LATEST_RECORDS)
    shown = (row for line in rows for row in line["evidence"][-_LATEST_RECORDS:])
    questions.note_shown(turn, [f"{row['question']} {row['words']}" for row in shown], "why")


def prefer(turn: TurnContext, text: str) -> None:
    if text:
        Profile(turn.lesson.learner).state(text)
    lines = [f"{number}. {line}" for number, line in _stated(turn).items()]
    lead = "Your preferences, which a model reads at the start of every lesson:"
    turn.events.say("plain", "\n".join([lead, *lines]) if lines else "You have stated none. /prefer TEXT adds one.")


def _stated(turn: TurnContext) -> dict[str, str]:
    return {
        str(row["number"]): row["text"] for row in Profile(turn.lesson.learner).lines() if row["status"] == "stated"
    }


def unprefer(turn: TurnContext, number: str) -> None:
    if number not in _stated(turn):
        raise YatError("Give the number of a preference, as in /unprefer 1. /prefer lists them.")
    Profile(turn.lesson.learner).delete(number)
    prefer(turn, "")


def take_preference(turn: TurnContext, text: str) -> None:
    is_new = Profile(turn.lesson.learner).state(text)
    saved = "Saved in your profile" if is_new else "That is in your profile already"
    turn.events.say("plain", f"{saved}: “{text}” /profile lists and deletes lines.")


def mnemonic(turn: TurnContext, text: str) -> None:
    """Only confirms it: the fold saves the mnemonic from the message itself."""
    if not text:
        raise YatError("Write it after the command, as in /mnemonic Stalactites hold tight to the ceiling.")
    turn.events.say("plain", "Kept in this subject's memory. `yat memory` lists it.")
